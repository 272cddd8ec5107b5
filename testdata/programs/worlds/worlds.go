// Package worlds loops over subsets.
package worlds

import (
	"math"
	"math/bits"

	"github.com/liftgen/liftgen/rt"
)

func chance(s rt.Set, n int, p float64) float64 {
	w := 1.0
	for x := range n {
		if s.Has(x) {
			w *= p
		} else {
			w *= 1 - p
		}
	}
	return w
}

//lift:gen Moments // O(log n)
func moments(n int, p float64) (mean, square float64) {
	for s := range rt.Subsets(n) {
		k := float64(s.Len())
		mean += chance(s, n, p) * k
		square += chance(s, n, p) * k * k
	}
	return mean, square
}

//lift:gen AtLeastTwo // O(log n)
func atLeastTwo(n int, p float64) (total float64) {
	for s := range rt.Subsets(n) {
		if s.Len() >= 2 && s.Len() != n {
			total += chance(s, n, p)
		}
	}
	return total
}

//lift:gen Energy // O(log n)
func energy(n, a int, field, extra float64) float64 {
	z := 0.0
	for s := range rt.Subsets(n) {
		e := 0.0
		for x := range s.All() {
			e += field
			if x == a {
				e += extra
			}
		}
		z += math.Exp(-e)
	}
	return math.Log(z)
}

//lift:gen Overlap // O(log n)
func overlap(n, a int, p, q float64) (z float64) {
	for s := range rt.Subsets(n) {
		for t := range rt.Subsets(n) {
			w := 1.0
			for x := range n {
				switch {
				case s.Has(x) && t.Has(x):
					w *= p
				case s.Has(x) || x == a:
					w *= q
				}
			}
			z += w
		}
	}
	return z
}

//lift:gen Chains // O(log n)
func chains(n int) (c int) {
	for s := range rt.Subsets(n) {
	supersets:
		for t := range rt.Subsets(n) {
			for x := range s.All() {
				if !t.Has(x) {
					continue supersets
				}
			}
			c++
		}
	}
	return c
}

//lift:gen Quorums // O(n³)
func quorums(n, q int) (c int) {
	for r := range rt.Subsets(n) {
		for w := range rt.Subsets(n) {
			both := 0
			for x := range r.All() {
				if w.Has(x) {
					both++
				}
			}
			if r.Len() >= q && w.Len() >= q && both*both < w.Len() {
				c++
			}
		}
	}
	return c
}

//lift:gen TwoSizes
func twoSizes(n, m, a int) (c int) {
	for s := range rt.Subsets(n) {
		for t := range rt.Subsets(m) {
			w := 1
			for x := range n + 1 {
				if s.Has(x) != t.Has(x) && x != a {
					w *= 2
				}
			}
			c += w
		}
	}
	return c
}

//lift:gen Crowding // O(n·log n)
func crowding(n int, p float64) (z float64) {
	for s := range rt.Subsets(n) {
		w := 1.0
		for x := range n {
			risk := 1 - math.Pow(1-p, float64(s.Len()))
			if s.Has(x) {
				w *= risk
			} else {
				w *= 1 / float64(1+s.Len())
			}
		}
		z += w
	}
	return z
}

//lift:gen Likeliest // O(log n)
func likeliest(n int, p float64) (best, worst float64) {
	worst = math.Inf(1)
	for s := range rt.Subsets(n) {
		if w := chance(s, n, p); w > best {
			best = w
		}
		worst = min(worst, chance(s, n, p))
	}
	return best, worst
}

//lift:gen Profit // O(1)
func profit(n, boss, gain, limit int) int {
	best := math.MinInt
	for s := range rt.Subsets(n) {
		if s.Len() > limit {
			continue
		}
		total := 0
		for x := range n {
			switch {
			case !s.Has(x):
				total--
			case x == boss:
				total -= 5
			default:
				total += gain
			}
		}
		best = max(best, total)
	}
	return best
}

//lift:gen FromOne // O(log n)
func fromOne(n, a int) (c int) {
	for s := range rt.Subsets(n) {
		w := 1
		for i := n; i >= 1; i-- {
			if s.Has(i-1) && i != a {
				w *= 3
			}
		}
		c += w
	}
	return c
}

//lift:gen ManyNamed // O(log n)
func manyNamed(n, a, b, c, d int) (total int) {
	for s := range rt.Subsets(n) {
		if s.Has(a) == s.Has(b) || s.Has(0) {
			w := 1
			for x := range s.All() {
				if x == c || x == d {
					w *= 3
				} else {
					w *= 2
				}
			}
			total += w
		}
	}
	return total
}

func factorial(k int) int {
	if k <= 1 {
		return 1
	}
	return k * factorial(k-1)
}

func fibonacci(k int) int {
	a, b := 0, 1
	for range k {
		a, b = b, a+b
	}
	return a
}

func harmonic(k int) (h float64) {
	for i := 1; i <= k; i++ {
		h += 1 / float64(i)
	}
	return h
}

func collatz(k int) (steps int) {
	for ; k > 1; steps++ {
		if k%2 == 0 {
			k /= 2
		} else {
			k = 3*k + 1
		}
	}
	return steps
}

//lift:gen FunctionsOfCounts
func functionsOfCounts(n int) (a, b, c, d int, e, f float64) {
	for s := range rt.Subsets(n) {
		k := s.Len()
		a += factorial(k)
		b += fibonacci(k)
		c += collatz(k)
		d += bits.OnesCount(uint(k)) + k%3 + int(math.Sqrt(float64(k)))
		e += harmonic(k)
		lg, _ := math.Lgamma(float64(k + 1))
		f += math.Sin(float64(k)) + math.Log1p(lg) + math.Tanh(float64(k))
	}
	return
}

//lift:gen OtherMonoids
func otherMonoids(n, a int) (hash uint64, parity uint8, product float64, every bool) {
	hash, product, every = 1, 1, true
	for s := range rt.Subsets(n) {
		hash *= uint64(2*s.Len() + 1)
		if s.Has(a) {
			parity ^= uint8(s.Len())
		}
		product *= 1 + float64(s.Len())/64
		every = every && s.Len() != a
	}
	return
}

//lift:gen Wrapped // O(log n)
func wrapped(n int) (sum uint32) {
	for s := range rt.Subsets(n) {
		w := uint32(1)
		for range s.All() {
			w *= 1000003
		}
		sum += w
	}
	return sum
}

//lift:gen Wedges
func wedges(n, a int) (total int) {
	for s := range rt.Subsets(n) {
		for w := range n {
			for x := range n {
				for y := range s.All() {
					for z := range n {
						if w != x && x != y && y != z && z != a && s.Has(w) != s.Has(z) {
							total++
						}
					}
				}
			}
		}
	}
	return total
}

//lift:gen LeaveOneOut // O(log n)
func leaveOneOut(n int, p float64) (z float64) {
	for s := range rt.Subsets(n) {
		for x := range s.All() {
			w := 1.0
			for y := range s.All() {
				if y != x {
					w *= p
				}
			}
			z += w
		}
	}
	return z
}

//lift:gen Conflict // O(log n)
func conflict(n, a, b int, p float64) (z float64) {
	for s := range rt.Subsets(n) {
		w := 1.0
		for x := range s.All() {
			if x == a && s.Has(b) {
				w = 0
			}
			w *= 1.5
		}
		z += w * float64(int(p))
	}
	return z
}

//lift:gen Threshold
func threshold(n int, share float64) (c int) {
	for s := range rt.Subsets(n) {
		if float64(s.Len())*0.1 > share*0.1*float64(n) {
			c++
		}
	}
	return c
}
