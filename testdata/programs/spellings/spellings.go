// Package spellings has loops that the manual promises to lift, in the less usual
// ways of writing them.
package spellings

import (
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/rt"
)

//lift:gen RatMin // O(1)
func ratMin(n, a int) *big.Rat {
	best := big.NewRat(7, 1)
	for x := range n {
		if v := big.NewRat(int64(a), 1); x != 1 && v.Cmp(best) < 0 {
			best.Set(v)
		}
	}
	return best
}

// The twin multiplies two constants, which must wrap.
//
//lift:gen UnsignedProduct // O(m·n·log m + m·n·log n)
func unsignedProduct(n, m, k int) uint64 {
	total := uint64(1)
	for f := range rt.Assignments(n, m) {
		c := 0
		for x := range n {
			if f.At(x) == 0 {
				c++
			}
		}
		if f.At(k) != 1 && c >= 2 {
			total *= uint64(c) * 0x9e3779b97f4a7c15
		}
	}
	return total
}

//lift:gen MaxTwice // O(1)
func maxTwice(n, k int) (best int) {
	for s := range rt.Subsets(n) {
		c := s.Len()
		if c != k && c > best {
			best = c
		}
		if c > best {
			best = c
		}
	}
	return best
}

// One branch spreads a NaN, and the other skips it.
//
//lift:gen TwoMaxima // O(len(ws))
func twoMaxima(ws []float64, k int, start float64) float64 {
	best := start
	for x, w := range ws {
		if x != k {
			best = max(best, w)
		} else if w > best {
			best = w
		}
	}
	return best
}

//lift:gen FullestTwice // O(n²·sums²)
func fullestTwice(n, m int) (best int) {
	for f := range rt.Assignments(n, m) {
		load := make([]int, m)
		for x := range n {
			load[f.At(x)]++
		}
		if slices.Max(load) > best {
			best = slices.Max(load)
		}
	}
	return best
}

//lift:gen Repeats // O(len(xs))
func repeats(xs []int) (c int) {
	for x := range xs {
		found := false
		for y := range x {
			found = found || xs[x] == xs[y]
		}
		if found {
			c++
		}
	}
	return c
}

//lift:gen EarlyZero // O(len(xs))
func earlyZero(xs []int, k int) (found bool) {
	for x := 0; x < len(xs); x++ {
		for y := x + 1; y < len(xs); y++ {
			if y <= k {
				found = found || xs[x] == 0
			}
		}
	}
	return found
}

// Whether it panics depends on whether a flag was set in time.
//
//lift:gen Latches // O(len(xs))
func latches(xs, ys []int, d int) (found, all bool) {
	all = true
	for x := range xs {
		found = found || ys[x] == xs[x]
		all = all && (found || xs[x]%d == 0)
	}
	return found, all
}
