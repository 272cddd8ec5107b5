package family

import (
	"math"
	"sort"

	"github.com/liftgen/liftgen/rt/num"
)

// If a polynomial is shorter than this, too few terms are negligible to look for them.
const shortPolynomial = 64

// convolve returns the product of two polynomials, whose first and last
// coefficients are not exactly zero.
func convolve(r *num.Run, a, b []num.Real) []num.Real {
	c := make([]num.Real, len(a)+len(b)-1)
	windows := make([]window, len(c))
	for k := range windows {
		windows[k] = window{max(0, k-len(b)+1), min(k+1, len(a)), -inf}
	}
	if min(len(a), len(b)) >= shortPolynomial {
		narrow(r, windows, a, b)
	}
	products := 0.0
	for _, w := range windows {
		products += float64(w.to - w.from)
	}
	r.Admit(expanding, float64(len(c)-1), products*productCost(r), 0)

	for k, w := range windows {
		r.Poll()
		var sum num.Real
		for i := w.from; i < w.to; i++ {
			sum = sum.Add(a[i].Mul(b[k-i]))
		}
		c[k] = widen(sum, w.rest)
	}
	return c
}

// A window is the terms a[i]·b[k-i] of one coefficient that are worth adding up.
type window struct {
	from, to int     // the range of i
	rest     float64 // log₂ of a bound on the sum of the others
}

// narrow shrinks each window to the terms that matter. Of n terms that is about
// 10√n, if the polynomials are products of positive linear factors.
//
// Concave bounds on the logarithms of a and b add up to a concave bound on the
// terms. So those that may be above a floor are a range around its peak.
func narrow(r *num.Run, windows []window, a, b []num.Real) {
	roofA, roofB := roof(a), roof(b)
	peak := 0
	for k, w := range windows {
		r.Poll()
		bound := func(i int) float64 { return roofA[i] + roofB[k-i] }
		for peak = max(peak, w.from); peak+1 < w.to && bound(peak+1) >= bound(peak); {
			peak++
		}
		// The floor goes by a real term, so that a sum of zeros stays exact.
		term := a[peak].Mul(b[k-peak])
		if isZero(term) || !term.Finite() {
			continue
		}
		rest := negligible(r, term)
		floor := rest - math.Log2(float64(w.to-w.from)) - 1 - math.Abs(rest)*0x1p-48 // less the roofs' rounding
		from := w.from + sort.Search(peak-w.from, func(j int) bool { return bound(w.from+j) >= floor })
		to := peak + sort.Search(w.to-peak, func(j int) bool { return bound(peak+j) < floor })
		if from > w.from || to < w.to {
			windows[k] = window{from, to, rest}
		}
	}
}

// roof returns the least concave sequence that bounds log₂|p[i]|: the upper hull.
func roof(p []num.Real) []float64 {
	logs := make([]float64, len(p))
	slope := func(i, j int) float64 { return (logs[j] - logs[i]) / float64(j-i) }
	var corners []int
	for i, x := range p {
		if logs[i] = x.LogBound(); math.IsInf(logs[i], -1) {
			continue
		}
		for n := len(corners); n > 1 && slope(corners[n-2], corners[n-1]) <= slope(corners[n-1], i); n-- {
			corners = corners[:n-1]
		}
		corners = append(corners, i)
	}
	for n := 1; n < len(corners); n++ {
		i, j := corners[n-1], corners[n]
		for k := i + 1; k < j; k++ {
			logs[k] = logs[i] + slope(i, j)*float64(k-i)
		}
	}
	return logs
}
