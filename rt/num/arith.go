package num

import (
	"math"
	"math/big"
)

// Add, Mul and Quo compute the usual case first: two finite balls of the
// first pass. Infinities and NaNs flow through that harmlessly, and give a
// result that is not in scale.

// Add returns x+y.
func (x Real) Add(y Real) Real {
	if x.extra != y.extra || x.fine() != nil {
		return addUnlike(x, y)
	}
	hi, lo := twoSum(x.hi, y.hi)
	rad := x.rad + y.rad
	if x.lo != 0 || y.lo != 0 {
		t, e := twoSum(x.lo, y.lo)
		u, f := twoSum(lo, t)
		hi, lo = twoSum(hi, u)
		rad += math.Abs(e) + math.Abs(f)
	}
	rad *= slack
	switch {
	case inScale(math.Abs(hi) + rad):
		return Real{hi, lo, rad, x.extra}
	case math.Abs(hi)+rad <= math.MaxFloat64:
		return ball(hi, lo, rad, x.exp())
	}
	return addUnlike(x, y)
}

func addUnlike(x, y Real) Real {
	switch {
	case !x.Finite() || !y.Finite():
		return special(x, y, x.hi+y.hi, false)
	case x.fine() != nil || y.fine() != nil:
		return rerunOf(x, y).add(x, y)
	case x.isZero():
		return y
	case y.isZero():
		return x
	case x.exp() < y.exp():
		x, y = y, x
	}
	y = y.shift(y.exp() - x.exp())
	y.extra = x.extra
	return x.Add(y)
}

// special returns the result of an operation on x and y that is not finite
// or has such an operand. That is f, unless it depends on a sign in doubt.
func special(x, y Real, f float64, inDoubt bool) Real {
	m := rerunOf(x, y)
	switch {
	case x.isNaN() || y.isNaN():
		return m.lift(nan)
	case x.isUnknown() || y.isUnknown() || inDoubt:
		return m.lift(unknown)
	}
	return m.float(f)
}

// Sub returns x-y.
func (x Real) Sub(y Real) Real {
	if y.fine() != nil {
		return x.Add(y.Neg())
	}
	return x.Add(Real{-y.hi, -y.lo, y.rad, y.extra})
}

// Neg returns -x.
func (x Real) Neg() Real {
	x.hi, x.lo = -x.hi, -x.lo
	if f := x.fine(); f != nil {
		return x.with(fine{new(big.Int).Neg(f.mant), f.exp, f.err, f.meter})
	}
	return x
}

// Abs returns |x|.
func (x Real) Abs() Real {
	if x.hi < 0 {
		return x.Neg()
	}
	return x
}

// Mul returns x×y.
//
//	(a ± r)(b ± s) ⊆ ab ± (|a|s + |b|r + rs)
func (x Real) Mul(y Real) Real {
	hi, lo := twoProd(x.hi, y.hi)
	rad := 0.0
	switch {
	case x.rad != 0 || y.rad != 0 || x.lo != 0 && y.lo != 0:
		hi, lo = quickTwoSum(hi, lo+(x.hi*y.lo+x.lo*y.hi))
		rad = (math.Abs(x.hi)*y.rad + (math.Abs(y.hi)+y.rad)*x.rad + math.Abs(hi)*0x1p-102) * slack
	case x.lo != 0:
		hi, lo, rad = addProduct(hi, lo, x.lo, y.hi)
	case y.lo != 0:
		hi, lo, rad = addProduct(hi, lo, y.lo, x.hi)
	}
	switch ok := inScale(math.Abs(hi) + rad); {
	case ok && y.extra == nil && x.fine() == nil:
		return Real{hi, lo, rad, x.extra}
	case ok && x.extra == nil && y.fine() == nil:
		return Real{hi, lo, rad, y.extra}
	case ok && x.fine() == nil && y.fine() == nil && magnitude(x.exp()+y.exp()) < maxExp/2:
		return Real{hi, lo, rad, scaleOf(x.exp() + y.exp())}
	case !x.Finite() || !y.Finite():
		return special(x, y, x.hi*y.hi, x.straddles() || y.straddles())
	case x.fine() != nil || y.fine() != nil:
		return rerunOf(x, y).mul(x, y)
	}
	return ball(hi, lo, rad, x.exp()+y.exp())
}

// addProduct returns hi+lo + ab, where ab is about as small as lo, with a
// radius that is zero if nothing was lost.
func addProduct(hi, lo, a, b float64) (_, _, rad float64) {
	p, e := twoProd(a, b)
	lo, f := twoSum(lo, p)
	rad = math.Abs(e) + math.Abs(f)
	if math.Abs(p) < 0x1p-900 { // e may have underflowed
		rad += math.Abs(hi) * 0x1p-400
	}
	hi, lo = quickTwoSum(hi, lo)
	return hi, lo, rad * slack
}

// Quo returns x/y.
//
//	(a ± r)/(b ± s) ⊆ a/b ± (r + |a/b|s)/(|b| - s)
func (x Real) Quo(y Real) Real {
	least := y.least()
	if !(least > 0 && least <= maxScale) || !x.Finite() {
		return quoSpecial(x, y)
	}
	if x.fine() != nil || y.fine() != nil {
		return rerunOf(x, y).quo(x, y)
	}
	// Long division with two digits. The remainders by FMA are exact.
	q := x.hi / y.hi
	rest, lost := twoSum(math.FMA(-q, y.hi, x.hi), x.lo)
	next := (rest - q*y.lo) / y.hi
	rad := 0.0
	if x.rad != 0 || y.rad != 0 {
		rad = (x.rad + math.Abs(q)*y.rad) / least
	}
	exact := x.rad == 0 && y.rad == 0 && y.lo == 0 && lost == 0 &&
		(rest == 0 || math.Abs(rest) > 0x1p-600 && math.FMA(-next, y.hi, rest) == 0)
	if !exact {
		rad = (rad + math.Abs(q)*0x1p-101) * slack
	}
	hi, lo := quickTwoSum(q, next)
	if y.extra == nil && inScale(math.Abs(hi)+rad) {
		return Real{hi, lo, rad, x.extra}
	}
	return ball(hi, lo, rad, x.exp()-y.exp())
}

func quoSpecial(x, y Real) Real {
	if y.isZero() {
		return special(x, y, x.hi*math.Inf(1), x.straddles())
	}
	return special(x, y, x.hi/y.hi, y.straddles())
}

// Sqrt returns √x.
//
//	√(a ± r) ⊆ √a ± r/(√a + √(a-r))
func (x Real) Sqrt() Real {
	m := x.rerun()
	switch {
	case x.straddles() && m.tied(x, 0):
		// The root of a difference that cancels, such as a variance of zero.
		return m.lift(Real{}.Widen(x.LogBound() / 2))
	case !x.Finite() || x.straddles() || x.hi <= 0:
		return special(x, x, math.Sqrt(x.hi), x.straddles())
	case m != nil && !x.wide():
		return m.sqrt(x)
	}
	s := math.Sqrt(x.hi)
	rest := math.FMA(-s, s, x.hi) + x.lo
	rad := 0.0
	if rest != 0 || x.rad != 0 {
		rad = (x.rad/(s+math.Sqrt(max(x.least(), 0))) + s*0x1p-102) * slack
	}
	hi, lo := quickTwoSum(s, rest/(2*s))
	return m.lift(ball(hi, lo, rad, x.exp()/2))
}

// Min returns the lesser of x and y, or NaN if either is.
func (x Real) Min(y Real) Real {
	m := rerunOf(x, y)
	switch {
	case x.Undefined() || y.Undefined():
		return special(x, y, 0, true)
	case !x.Finite() || !y.Finite():
		if y.hi < x.hi {
			x = y
		}
		return m.lift(x)
	}
	if d := x.Sub(y); !d.straddles() {
		if d.hi > 0 {
			x = y
		}
		return m.lift(x)
	}
	// The balls overlap. Their minimum is as close to that of the midpoints
	// as the wider ball is to its own. Adding the radii instead would double
	// them at each tie.
	a, b, err := x.mid(), y.mid(), x.err()
	if e := y.err(); err.radius().Sub(e.radius()).hi < 0 {
		err = e
	}
	d := a.Sub(b)
	if d.hi > 0 {
		a = b
	}
	if d.straddles() {
		a = a.Add(d.spread())
	}
	return m.lift(a).Add(err)
}

// Max returns the greater of x and y, or NaN if either is.
func (x Real) Max(y Real) Real { return x.Neg().Min(y.Neg()).Neg() }

// MathMin is like Min, but as in [math.Min], -Inf beats NaN.
func (x Real) MathMin(y Real) Real {
	switch {
	case math.IsInf(x.hi, -1):
		return x
	case math.IsInf(y.hi, -1):
		return y
	case x.isUnknown() || y.isUnknown(): // it may be -Inf
		return rerunOf(x, y).lift(unknown)
	}
	return x.Min(y)
}

// MathMax is like Max, but as in [math.Max], +Inf beats NaN.
func (x Real) MathMax(y Real) Real { return x.Neg().MathMin(y.Neg()).Neg() }

// Times returns the sum of n ≥ 0 copies of x. For n = 0 that is 0, even if x
// is not finite.
func (x Real) Times(n Int) Real {
	m := x.rerun()
	if n.small == 0 {
		return m.lift(Real{})
	}
	return x.Mul(m.integer(n))
}

// TimesCount is like Times, for a ball n that stands for integers only.
func (x Real) TimesCount(n Real) Real {
	if x.Finite() || !n.straddles() && !n.isZero() {
		return x.Mul(n)
	}
	if n.LogBound() < 0 {
		return rerunOf(x, n).lift(Real{})
	}
	return rerunOf(x, n).lift(unknown)
}
