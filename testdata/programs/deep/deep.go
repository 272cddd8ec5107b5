// Package deep nests ten loops.
package deep

import "math/big"

//lift:gen Clique
func clique(n int) *big.Int {
	total, one := new(big.Int), big.NewInt(1)
	for a := range n {
		for b := range n {
			if a == b {
				continue
			}
			for c := range n {
				if a == c || b == c {
					continue
				}
				for d := range n {
					if a == d || b == d || c == d {
						continue
					}
					for e := range n {
						if a == e || b == e || c == e || d == e {
							continue
						}
						for f := range n {
							if a == f || b == f || c == f || d == f || e == f {
								continue
							}
							for g := range n {
								if a == g || b == g || c == g || d == g || e == g || f == g {
									continue
								}
								for h := range n {
									if a == h || b == h || c == h || d == h || e == h || f == h || g == h {
										continue
									}
									for i := range n {
										if a == i || b == i || c == i || d == i || e == i || f == i || g == i || h == i {
											continue
										}
										for j := range n {
											if a == j || b == j || c == j || d == j || e == j || f == j || g == j || h == j || i == j {
												continue
											}
											total.Add(total, one)
										}
									}
								}
							}
						}
					}
				}
			}
		}
	}
	return total
}

//lift:gen Cycle
func cycle(n int) *big.Int {
	total, one := new(big.Int), big.NewInt(1)
	for a := range n {
		for b := range n {
			for c := range n {
				for d := range n {
					for e := range n {
						for f := range n {
							for g := range n {
								for h := range n {
									for i := range n {
										for j := range n {
											if a != b && b != c && c != d && d != e && e != f && f != g && g != h && h != i && i != j && j != a {
												total.Add(total, one)
											}
										}
									}
								}
							}
						}
					}
				}
			}
		}
	}
	return total
}

//lift:gen Petersen
func petersen(n int) *big.Int {
	total, one := new(big.Int), big.NewInt(1)
	for a := range n {
		for b := range n {
			if a == b {
				continue
			}
			for c := range n {
				if b == c {
					continue
				}
				for d := range n {
					if c == d {
						continue
					}
					for e := range n {
						if d == e || e == a {
							continue
						}
						for f := range n {
							if a == f {
								continue
							}
							for g := range n {
								if b == g {
									continue
								}
								for h := range n {
									if c == h || f == h {
										continue
									}
									for i := range n {
										if d == i || g == i || i == f {
											continue
										}
										for j := range n {
											if e == j || h == j || j == g {
												continue
											}
											total.Add(total, one)
										}
									}
								}
							}
						}
					}
				}
			}
		}
	}
	return total
}

//lift:gen Anchored
func anchored(n, from, to int) *big.Int {
	total, one := new(big.Int), big.NewInt(1)
	for a := range n {
		if a == from {
			continue
		}
		for b := range n {
			if a == b {
				continue
			}
			for c := range n {
				if b == c {
					continue
				}
				for d := range n {
					if c == d {
						continue
					}
					for e := range n {
						if d == e || e == from {
							continue
						}
						for f := range n {
							if e == f {
								continue
							}
							for g := range n {
								if f == g {
									continue
								}
								for h := range n {
									if g == h {
										continue
									}
									for i := range n {
										if h == i {
											continue
										}
										for j := range n {
											if i == j || j == to {
												continue
											}
											total.Add(total, one)
										}
									}
								}
							}
						}
					}
				}
			}
		}
	}
	return total
}

//lift:gen Tangled
func tangled(n, who int) *big.Int {
	total, one := new(big.Int), big.NewInt(1)
	for a := range n {
		for b := range n {
			if a == b {
				continue
			}
			for c := range n {
				if b == c || c == who {
					continue
				}
				for d := range n {
					if a == d {
						continue
					}
					for e := range n {
						if b == e || d == e {
							continue
						}
						for f := range n {
							if d == f {
								continue
							}
							for g := range n {
								if a == g || b == g {
									continue
								}
								for h := range n {
									if a == h || c == h || d == h || e == h || g == h || h == who {
										continue
									}
									for i := range n {
										if b == i || f == i {
											continue
										}
										for j := range n {
											if a == j || e == j || f == j || g == j || h == j {
												continue
											}
											total.Add(total, one)
										}
									}
								}
							}
						}
					}
				}
			}
		}
	}
	return total
}

//lift:gen Weighted
func weighted(n int) float64 {
	total := 0.0
	for a := range n {
		for b := range n {
			if a == b {
				continue
			}
			for c := range n {
				if b == c {
					continue
				}
				for d := range n {
					if c == d {
						continue
					}
					for e := range n {
						if d == e {
							continue
						}
						for f := range n {
							if e == f {
								continue
							}
							for g := range n {
								if f == g {
									continue
								}
								for h := range n {
									if g == h {
										continue
									}
									for i := range n {
										if h == i {
											continue
										}
										for j := range n {
											if i == j {
												continue
											}
											w := 1.0
											if a == c {
												w *= 1.125
											}
											if a == d {
												w *= 1.1875
											}
											if a == e {
												w *= 1.25
											}
											if a == f {
												w *= 1.3125
											}
											if a == g {
												w *= 1.375
											}
											if a == h {
												w *= 1.4375
											}
											if a == i {
												w *= 1.5
											}
											if a == j {
												w *= 1.5625
											}
											if b == f {
												w *= 1.375
											}
											if b == i {
												w *= 1.5625
											}
											if c == f {
												w *= 1.4375
											}
											if c == i {
												w *= 1.625
											}
											if d == f {
												w *= 1.5
											}
											if d == g {
												w *= 1.5625
											}
											if d == h {
												w *= 1.625
											}
											if d == i {
												w *= 1.6875
											}
											if d == j {
												w *= 1.75
											}
											if e == i {
												w *= 1.75
											}
											if f == i {
												w *= 1.8125
											}
											if g == i {
												w *= 1.875
											}
											if g == j {
												w *= 1.9375
											}
											total += w
										}
									}
								}
							}
						}
					}
				}
			}
		}
	}
	return total
}
