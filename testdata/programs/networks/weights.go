// Package networks has loops over graphs and relations, in many styles.
package networks

import (
	"math"
	"math/big"

	"github.com/liftgen/liftgen/rt"
)

func chance(n int, g rt.Graph, p float64) float64 {
	return math.Pow(p, float64(g.Len())) * math.Pow(1-p, float64(n*(n-1)/2-g.Len()))
}

//lift:gen EdgeCounts // O(n²)
func edgeCounts(n int) []int {
	counts := make([]int, max(n*(n-1)/2, 0)+1)
	for g := range rt.Graphs(n) {
		counts[g.Len()]++
	}
	return counts
}

//lift:gen MeanEdges // O(log n)
func meanEdges(n int, p float64) (mean float64) {
	for g := range rt.Graphs(n) {
		mean += float64(g.Len()) * chance(n, g, p)
	}
	return mean
}

//lift:gen Acquainted // O(log n)
func acquainted(n, alice, bob int, p float64) (sum float64) {
	for g := range rt.Graphs(n) {
		if g.Has(alice, bob) {
			sum += chance(n, g, p)
		}
	}
	return sum
}

//lift:gen Reciprocity // O(log n)
func reciprocity(n int, edge, mutual float64) float64 {
	z, both := 0.0, 0.0
	for r := range rt.Relations(n, n) {
		pairs := 0
		for x := range n {
			for y := range x {
				if r.Has(x, y) && r.Has(y, x) {
					pairs++
				}
			}
		}
		w := math.Exp(edge*float64(r.Len()) + mutual*float64(pairs))
		z += w
		both += w * float64(pairs)
	}
	return both / z
}

//lift:gen Tournaments // O(log n)
func tournaments(n int) *big.Int {
	total := new(big.Int)
relations:
	for r := range rt.Relations(n, n) {
		for x := range n {
			for y := range n {
				if x == y && r.Has(x, y) || x != y && r.Has(x, y) == r.Has(y, x) {
					continue relations
				}
			}
		}
		total.Add(total, big.NewInt(1))
	}
	return total
}

//lift:gen Forward // O(1)
func forward(n, k int) (total int) {
	for r := range rt.Relations(n, n) {
		ok := r.Len() == k
		for x := range n {
			for y := range n {
				ok = ok && (x < y || !r.Has(x, y))
			}
		}
		if ok {
			total++
		}
	}
	return total
}

//lift:gen Nested // O(log n)
func nested(n int, w float64) (z float64) {
	for friends := range rt.Graphs(n) {
		for close := range rt.Graphs(n) {
			weight := 1.0
			for x := range n {
				for y := range x {
					switch {
					case close.Has(x, y) && !friends.Has(x, y):
						weight = 0
					case close.Has(x, y):
						weight *= w
					}
				}
			}
			z += weight
		}
	}
	return z
}

//lift:gen OwnChances // O(len(p)²·sums)
func ownChances(p []float64, k int) (sum float64) {
	for g := range rt.Graphs(len(p)) {
		w := 1.0
		for x := range p {
			for y := range x {
				if g.Has(x, y) {
					w *= p[x] * p[y]
				} else {
					w *= 1 - p[x]*p[y]
				}
			}
		}
		if g.Len() >= k {
			sum += w
		}
	}
	return sum
}

//lift:gen BlockModel // O(len(team) + log matches[…])
func blockModel(team []int, within, across float64) (cut float64) {
	n := len(team)
	for g := range rt.Graphs(n) {
		w, crossing := 1.0, 0
		for x := range n {
			for y := x + 1; y < n; y++ {
				p := across
				if team[x] == team[y] {
					p = within
				}
				if !g.Has(x, y) {
					p = 1 - p
				} else if team[x] != team[y] {
					crossing++
				}
				w *= p
			}
		}
		cut += w * float64(crossing)
	}
	return cut
}

//lift:gen Ising // O(n·log n)
func ising(n int, bond, field float64) float64 {
	z := 0.0
	for g := range rt.Graphs(n) {
		for up := range rt.Subsets(n) {
			energy := field * float64(up.Len())
			for x := range n {
				for y := range x {
					if g.Has(x, y) && up.Has(x) != up.Has(y) {
						energy += bond
					}
				}
			}
			z += math.Exp(-energy)
		}
	}
	return math.Log(z)
}

//lift:gen Attends // O(histograms + (courses+students))
func attends(students, courses int, w *big.Rat) *big.Rat {
	z := new(big.Rat)
	for keen := range rt.Subsets(students) {
		for hard := range rt.Subsets(courses) {
			for takes := range rt.Relations(students, courses) {
				weight := big.NewRat(1, 1)
				for s := range students {
					for c := range courses {
						if !takes.Has(s, c) || !hard.Has(c) || keen.Has(s) {
							weight.Mul(weight, w)
						}
					}
				}
				z.Add(z, weight)
			}
		}
	}
	return z
}

//lift:gen MostEdges // O(1)
func mostEdges(n, left int) (most int) {
	for g := range rt.Graphs(n) {
		ok := true
		for x := range n {
			for y := range n {
				if g.Has(x, y) && (x < left) == (y < left) {
					ok = false
				}
			}
		}
		if ok {
			most = max(most, g.Len())
		}
	}
	return most
}

//lift:gen Independent // O(n·log n)
func independent(n, k int, p float64) (mean float64) {
	for g := range rt.Graphs(n) {
		sets := 0
		for s := range rt.Combinations(n, k) {
			inside := false
			for x := range s.All() {
				for y := range s.All() {
					inside = inside || g.Has(x, y)
				}
			}
			if !inside {
				sets++
			}
		}
		mean += float64(sets) * chance(n, g, p)
	}
	return mean
}

//lift:gen OneSided // O(n²)
func oneSided(n int, c [][]float64) float64 {
	total := 0.0
	for s := range rt.Subsets(n) {
		for g := range rt.Relations(n, n) {
			w := 1.0
			for x := range n {
				for y := range n {
					if g.Has(x, y) && s.Has(y) {
						w *= c[x][y]
					}
				}
			}
			total += w
		}
	}
	return total
}

//lift:gen Offers // O(len(price) + (hosts+len(price))·hosts + hosts·sums)
func offers(price [][]float64, hosts, k int) (z float64) {
	for open := range rt.Combinations(hosts, k) {
	relations:
		for uses := range rt.Relations(len(price), hosts) {
			cost := 0.5 * float64(uses.Len())
			for x := range price {
				for y := range hosts {
					if uses.Has(x, y) && !open.Has(y) {
						continue relations
					} else if uses.Has(x, y) {
						cost += price[x][y]
					}
				}
			}
			z += math.Exp(-cost)
		}
	}
	return z
}
