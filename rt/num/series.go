package num

import "math"

// This file is what the special functions share. They are written in ball
// arithmetic, so the same code serves every pass, and each has only to bound
// what it leaves out.

// precision is like [Run.Precision], for the pass of m.
func (m *meter) precision() int {
	if m == nil {
		return firstPrec
	}
	return m.prec
}

// run returns a Run in the pass of m, for a method of Real that needs one.
func (m *meter) run() *Run { return &Run{budget: m.budget, shared: m, prec: int32(m.prec)} }

// series returns Σ tₖ, where t₀ = first and tₖ = tₖ₋₁ z p/q with p, q = ratio(k).
// From k = from on, the sum of tₖ and all later terms must be at most 2|tₖ|.
// That holds if they alternate and shrink, or if each is at most half the last.
func series(first, z Real, from float64, ratio func(k float64) (p, q float64)) Real {
	prec := int64(rerunOf(first, z).precision())
	sum, term := first, first
	for k := 1.0; ; k++ {
		p, q := ratio(k)
		if term = term.Mul(z).Quo(Real{hi: q}); p != 1 {
			term = term.Mul(Real{hi: p})
		}
		if k >= from && (term.least() <= 0 || term.top() < sum.top()-prec) {
			return sum.Add(term.spread().scale(1))
		}
		sum = sum.Add(term)
	}
}

// leastAbs returns a lower bound on |x|, for a finite x.
func (x Real) leastAbs() float64 {
	lo, _ := x.Abs().bounds()
	return min(max(lo, 0), math.MaxFloat64)
}
