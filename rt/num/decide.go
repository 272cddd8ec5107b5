package num

import (
	"cmp"
	"math"
	"math/big"
)

// This file is where balls become facts. Each method of Run here abandons
// the pass if its ball cannot tell.

// No precision can show that inexact numbers are equal, so those that agree
// to tieBits count as equal. That is more than the range of float64 below 1.
const tieBits = 1200

// tied reports whether d, a ball around zero, is to count as zero beside
// numbers of about 2^scale.
func (m *meter) tied(d Real, scale float64) bool {
	return m != nil && m.prec >= tieBits && d.LogBound() <= scale-tieBits
}

// compare returns a number with the sign of x-y, or NaN if either is.
func (r *Run) compare(x, y Real) float64 {
	switch {
	case x.isNaN() || y.isNaN():
		return math.NaN()
	case x.isUnknown() || y.isUnknown():
		r.abandon(math.Inf(1))
	case !x.Finite() || !y.Finite():
		return float64(cmp.Compare(x.hi, y.hi))
	}
	d := x.Sub(y)
	if !d.straddles() {
		return d.hi
	}
	scale := 0.0 // if both may be zero, they have no size to go by
	if x.least() > 0 || y.least() > 0 {
		scale = max(x.LogBound(), y.LogBound())
	}
	if !r.rerun().tied(d, scale) {
		r.abandon(tieBits + max(d.LogBound()-scale, -float64(r.prec)))
	}
	return 0
}

// Less reports whether x < y.
func (r *Run) Less(x, y Real) bool { return r.compare(x, y) < 0 }

// LessEq reports whether x ≤ y.
func (r *Run) LessEq(x, y Real) bool { return r.compare(x, y) <= 0 }

// Equal reports whether x = y.
func (r *Run) Equal(x, y Real) bool { return r.compare(x, y) == 0 }

// IsNaN reports whether x is NaN.
func (r *Run) IsNaN(x Real) bool {
	if x.isUnknown() {
		r.abandon(math.Inf(1))
	}
	return x.isNaN()
}

// nearestInt returns the integer nearest to the midpoint of x, if the radius
// is below ¼ and x is not too large to write out.
func (x Real) nearestInt() (_ Int, ok bool) {
	if x.exp() == 0 && math.Abs(x.hi) < 1<<62 && x.rad < 0.25 {
		n := math.RoundToEven(x.hi)
		return I(int64(n) + int64(math.RoundToEven(x.hi-n+x.lo))), true
	}
	if x.LogBound() > 1<<24 || x.err().LogBound() >= -2 {
		return Int{}, false
	}
	f := x.fine()
	if f == nil {
		f = (&meter{prec: secondPrec}).lift(x).fine()
	}
	z := new(large)
	z.Rsh(z.Add(shifted(f.mant, f.exp+1), big.NewInt(1)), 1)
	return z.seal(), true
}

// floor returns ⌊x⌋, if nearestInt finds an integer near x.
func (r *Run) floor(x Real) (_ Int, ok bool) {
	n, ok := x.nearestInt()
	if !ok {
		return Int{}, false
	}
	// Comparing the difference keeps the tie rule absolute for a large x.
	if r.Less(x.Sub(r.IntReal(n)), Real{}) {
		n = n.Sub(one)
	}
	return r.Track(n), true
}

// Floor returns ⌊x⌋.
func (r *Run) Floor(x Real) Real {
	if !x.Finite() {
		return x
	}
	if n, ok := r.floor(x); ok {
		return r.IntReal(n)
	}
	if x.err().isZero() { // so large that it has no fraction
		return x
	}
	return x.Add(ulp(0))
}

// Trunc returns x without its fraction. It fails for NaN and the infinities.
func (r *Run) Trunc(x Real) Int {
	if !x.Finite() && !x.isUnknown() {
		return Trunc(x.hi)
	}
	n, ok := r.floor(x.Abs())
	if !ok {
		r.abandon(x.LogBound() - float64(r.prec))
	}
	if x.hi < 0 {
		return n.Neg()
	}
	return n
}

// resultTolerance is the relative radius that a float64 result may have.
const resultTolerance = 0x1p-34

// modelTolerance uses most of the 1e-9 that is promised, which spares long data a second pass.
const modelTolerance = 0x1.8p-31

// Float64 returns x to within 1e-10 relatively (1e-9 in a model) or 2⁻¹⁰⁷⁴ absolutely, and
// fails if it is finite but too large.
func (r *Run) Float64(x Real) float64 {
	if x.exp() == 0 && x.rad <= resultTolerance*math.Abs(x.hi) {
		return x.hi
	}
	if r.isModel {
		return r.result(x, modelTolerance)
	}
	return r.result(x, resultTolerance)
}

// Nearest is like Float64, but good to about one unit in the last place.
func (r *Run) Nearest(x Real) float64 { return r.result(x, 0x1p-54) }

func (r *Run) result(x Real, tolerance float64) float64 {
	if x.isUnknown() {
		r.abandon(math.Inf(1))
	}
	if !x.Finite() {
		return x.hi
	}
	if x.top() < -1076 { // as most of a long distribution is
		return 0
	}
	size := math.Abs(x.hi)
	if math.IsInf(ldexp(size-x.rad, x.exp()), 1) {
		overflowFloat(x.LogBound())
	}
	if x.rad > tolerance*size {
		lacks := x.err().LogBound() + 1076
		if lacks > 0 {
			if !x.straddles() {
				lacks = math.Log2(x.rad / (tolerance * size))
			}
			r.abandon(lacks)
		}
	}
	return min(max(ldexp(x.hi, x.exp()), -math.MaxFloat64), math.MaxFloat64)
}
