package spellings

//lift:gen FloatPolynomial // O(1)
func floatPolynomial(n, a int, p float64) (total float64) {
	for x := range n {
		if x != a {
			total += p * float64(x)
		}
	}
	return total
}

//lift:gen LabelledMin // O(1)
func labelledMin(n, b int) int {
	best := 7
rows:
	for x := range n {
		for y := range n {
			if y != x {
				best = min(best, x)
			}
			if y != x || y == b {
				continue rows
			}
		}
	}
	return best
}

//lift:gen QuotientMax // O(1)
func quotientMax(n, d int) (best int) {
	for x := range n {
		for y := range n {
			if x/d == y/d {
				best = max(best, y)
			}
		}
	}
	return best
}

//lift:gen RemainderMin // O(1)
func remainderMin(n, d, a int) int {
	best := 127
	for x := range n {
		if x%d != a%d {
			best = min(best, x)
		}
	}
	return best
}

//lift:gen XorTriangle // O(1)
func xorTriangle(n, b int) (total int) {
	for x := range n {
		for y := x + 1; y < n; y++ {
			if y != b {
				total ^= 1
			}
		}
	}
	return total
}

//lift:gen Remainders // O(1)
func remainders(n, limit, d, a, b, k int) (found bool) {
	for x := range n {
		if x >= k || x/d != a/d {
			for y := range x {
				if y%d == 1 || (y-b)%d != 0 {
					found = found || y >= limit
				}
			}
		}
	}
	return found
}

//lift:gen Spread // O(1)
func spread(n int, mean, scale float64) (total float64) {
	for x := range n {
		for y := range x {
			d := float64(y) - mean
			total += d * d / scale
		}
	}
	return total
}

//lift:gen OddPairs // O(1)
func oddPairs(n, k int) (odd bool) {
	for x := range n {
		for y := range x {
			odd = odd != (y > k)
		}
	}
	return odd
}

// The dividends cross zero.
//
//lift:gen Shifted // O(1)
func shifted(n, a, d int) (total int) {
	for x := range n {
		total += (x-a)/d + (a-x)%d
	}
	return total
}

//lift:gen Backward // O(1)
func backward(n, d, k int) (total int) {
	for x := n - 1; x >= 1; x-- {
		if x/d < k {
			total += x
		}
	}
	return total
}

//lift:gen LeastOther // O(1)
func leastOther(n, a, d int) int {
	best := 127
	for x := range n {
		if x != a && x%d == 1 {
			best = min(best, x)
		}
	}
	return best
}

//lift:gen Twelfths // O(1)
func twelfths(n int) (c int) {
	for x := range n {
		for y := range x {
			if y%4 == x%4 || y%3 == 0 {
				c++
			}
		}
	}
	return c
}

//lift:gen ThreeBefore // O(1)
func threeBefore(n, b int, p float64) (total float64) {
	for x := range n {
		count := 0
		for y := range x {
			if y != b {
				count++
			}
		}
		if count == 3 {
			total += p
		}
	}
	return total
}
