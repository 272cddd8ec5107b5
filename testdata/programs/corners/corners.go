// Package corners has the corners of Go and of arithmetic where a twin could go wrong.
package corners

import (
	"math"

	"github.com/liftgen/liftgen/rt"
)

//lift:gen Around // O(1)
func around(a, b uint8) (turns int) {
	for i := a; i != b; i++ {
		turns++
	}
	return turns
}

//lift:gen Capped // O(n)
func capped(n, limit int) (total int) {
	for s := range rt.Subsets(n) {
		c := 0
		for range s.All() {
			if c++; c >= limit {
				break
			}
		}
		total += c
	}
	return total
}

//lift:gen Reachable // O(n)
func reachable(n, a int) []bool {
	sizes := make([]bool, n+1)
	for s := range rt.Subsets(n) {
		sizes[s.Len()] = sizes[s.Len()] || s.Has(a)
	}
	return sizes
}

//lift:gen Compound // O(log years)
func compound(years, bad int, rate float64) float64 {
	balance := 100.0
	for year := range years {
		if year == bad {
			balance -= balance / 4
		} else {
			balance += balance * rate
		}
	}
	return balance
}

//lift:gen Distinct // O(log n)
func distinct(n int) (c int) {
	for a := range rt.Subsets(n) {
		for b := range rt.Subsets(n) {
			if a != b {
				c++
			}
		}
	}
	return c
}

//lift:gen Likely
func likely(n, k int) bool {
	hits, all := 0, 0
	for s := range rt.Subsets(n) {
		if all++; s.Len() > k {
			hits++
		}
	}
	return float64(hits)/float64(all) > 0.25
}

//lift:gen Majorities // O(n)
func majorities(n int) (c uint64) {
	for s := range rt.Subsets(n) {
		if 2*s.Len() > n {
			c++
		}
	}
	return c
}

//lift:gen Cheapest
func cheapest(n int, price float64) float64 {
	best, found := 0.0, false
	for s := range rt.Subsets(n) {
		if v := price + float64(s.Len()); !found || v < best {
			best, found = v, true
		}
	}
	return best
}

type Choice struct{ Score, Size int }

//lift:monoid
func better(a, b Choice) Choice {
	if a.Score > b.Score || a.Score == b.Score && a.Size < b.Size {
		return a
	}
	return b
}

//lift:gen BestCut // O(n)
func bestCut(n int) (best Choice) {
	for s := range rt.Subsets(n) {
		best = better(best, Choice{s.Len() * (n - s.Len()), s.Len()})
	}
	return best
}

//lift:monoid
func logAdd(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	if math.IsInf(b, -1) {
		return a
	}
	return a + math.Log1p(math.Exp(b-a))
}

//lift:gen LogSum
func logSum(n, eighths int) float64 {
	z := math.Inf(-1)
	for s := range rt.Subsets(n) {
		z = logAdd(z, float64(eighths*s.Len())/8)
	}
	return z
}

// walk is cos(t)ⁿ, with much cancellation on the way.
//
//lift:gen Walk
func walk(n int, t float64) (mean float64) {
	for right := range rt.Subsets(n) {
		mean += math.Cos(t*float64(2*right.Len()-n)) / math.Exp2(float64(n))
	}
	return mean
}

//lift:gen AllWithin
func allWithin(n int, z float64) float64 {
	p := 1.0
	for range n {
		p *= math.Erf(z)
	}
	return 1 - p
}

//lift:gen Functions
func functions(n int, x float64) (sums [12]float64) {
	for range n {
		lg, sign := math.Lgamma(x)
		sin, cos := math.Sincos(x)
		for i, v := range [...]float64{
			math.Tan(x), math.Asin(x), math.Acos(x), math.Atan(x), math.Asinh(x), math.Acosh(x), math.Atanh(x),
			math.Erfc(x), lg * float64(sign), sin - cos, math.Cbrt(x) + math.Dim(x, 0.5), math.J0(x),
		} {
			sums[i] += v
		}
	}
	return sums
}
