package num

import "math"

// Pow returns x^y, with the special cases of [math.Pow].
func (x Real) Pow(y Real) Real {
	m := rerunOf(x, y)
	x, y = m.lift(x), m.lift(y)
	if x.is(1) || y.isZero() {
		return m.lift(unit)
	}
	if !y.Finite() || x.Undefined() {
		return powSpecial(x, y)
	}
	n, near := y.nearestInt()
	fractional := false
	if near {
		d := y.Sub(m.integer(n))
		if d.isZero() {
			return x.PowInt(n)
		}
		fractional = !d.straddles()
	}
	if x.hi < 0 && !x.straddles() {
		switch {
		case !fractional:
			return m.lift(unknown)
		case x.Finite():
			return m.lift(nan)
		}
		x = x.Neg()
	}
	if y.is(0.5) {
		return x.Sqrt() // which can be exact
	}
	return x.powPositive(y)
}

// powSpecial returns x^y where x is undefined or y is not finite.
func powSpecial(x, y Real) Real {
	m := rerunOf(x, y)
	switch {
	case x.isNaN() && y.straddles(), y.isNaN() && x.Sub(unit).straddles():
		return m.lift(unknown) // it may be NaN⁰ or 1^NaN, which are 1
	case x.Undefined() || y.Undefined():
		return special(x, y, 0, true)
	}
	// For an infinite y, all that matters is how |x| compares with 1.
	d := x.Abs().Sub(unit)
	if d.isZero() {
		return m.lift(unit)
	}
	return special(x, y, math.Pow(1+math.Copysign(0.5, d.hi), y.hi), d.straddles())
}

func (x Real) powPositive(y Real) Real { return x.Log().Mul(y).Exp() }

// PowInt returns xⁿ. For n = 0 that is 1, whatever x is.
func (x Real) PowInt(n Int) Real { return x.powInt(n, nil) }

// A logCache holds ln|x| for one x, from when it is first needed.
// A nil logCache holds nothing.
type logCache struct {
	log   Real
	known bool
}

// pow returns |x|^y.
func (c *logCache) pow(x, y Real) Real {
	if x.hi < 0 {
		x = x.Neg()
	}
	if c == nil {
		return x.powPositive(y)
	}
	if !c.known {
		c.log, c.known = x.Log(), true
	}
	return c.log.Mul(y).Exp()
}

// Squaring keeps exact what can be, but in the first pass a logarithm and an
// exponential cost less beyond this many squarings.
const firstSquarings = 7

func (x Real) powInt(n Int, log *logCache) Real {
	m := x.rerun()
	if n.small == 0 {
		return m.lift(unit)
	}

	squarings := firstSquarings
	if m != nil {
		squarings = 128
	}
	if n.bitLen() > squarings && x.Finite() && x.least() > 0 {
		z, ok := x.powOfTwo(n)
		if !ok {
			z = log.pow(x, m.integer(n))
		}
		if x.hi < 0 && n.Bit(0) {
			return z.Neg()
		}
		return z
	}
	if n.small < 0 {
		x, n = unit.Quo(x), n.Neg()
	}
	z := x
	for i := n.bitLen() - 2; i >= 0; i-- {
		z = z.Mul(z)
		if n.Bit(i) {
			z = z.Mul(x)
		}
	}
	return z
}

// powOfTwo returns |x|ⁿ exactly, if |x| is a power of two.
func (x Real) powOfTwo(n Int) (_ Real, ok bool) {
	if x.rad != 0 || x.lo != 0 || math.Float64bits(x.hi)<<12 != 0 {
		return Real{}, false
	}
	exp := n.Mul(I(int64(math.Ilogb(x.hi)) + x.exp())).small
	return x.rerun().lift(unit.scale(min(max(exp, -2*maxExp), 2*maxExp))), true
}

// PowCount is like PowInt, for a ball n that stands for integers only.
func (x Real) PowCount(n Real) Real { return x.powCount(n, nil) }

func (x Real) powCount(n Real, log *logCache) Real {
	m := rerunOf(x, n)
	x, n = m.lift(x), m.lift(n)
	if k, ok := n.nearestInt(); ok {
		return x.powInt(k, log)
	}
	least, _ := n.bounds()
	switch {
	case !n.Finite():
		return x.Pow(n)
	case x.hi > 0 && !x.straddles(), x.isZero() && !n.straddles():
		return log.pow(x, n)
	case x.isNaN() && !n.straddles():
		return x
	case !x.Finite():
	case x.least() > 0: // negative, so that the sign alternates
		return m.lift(log.pow(x, n).spread())
	case least > -1 && x.isZero():
		return m.lift(Real{}.hull(unit))
	case least > -1: // |x|ⁿ grows with |x|
		return m.lift(x.spread().radius().powPositive(n.coarse()).spread())
	}
	return m.lift(unknown)
}
