package num

import "math"

// Gamma returns Γ(x). As in package math, that is +Inf at 0, and NaN at the
// other poles and at -Inf.
func (x Real) Gamma() Real {
	m := x.rerun()
	if !x.Finite() || x.isZero() {
		return special(x, x, math.Gamma(x.hi), false)
	}
	if x.isNatural(float64(m.precision() / 2)) {
		return x.factorialBelow()
	}
	if x.hi > 0 {
		return x.Lgamma().Exp()
	}
	switch factor := x.reflection(); {
	case factor.Finite():
		return factor.Mul(unit.Sub(x).Lgamma().Neg().Exp())
	case factor.isUnknown():
		return factor
	}
	return m.lift(nan)
}

// Lgamma returns ln|Γ(x)|. As in package math, that is +Inf at the poles, and
// x itself if x is infinite.
func (x Real) Lgamma() Real {
	m := x.rerun()
	switch {
	case !x.Finite():
		return x
	case x.straddles():
		return m.lift(unknown)
	case x.hi <= 0:
		return x.reflection().Abs().Log().Sub(unit.Sub(x).Lgamma())
	case x.wide():
		return m.lift(x.coarse().lgammaWide())
	}

	// Stirling's series needs a large argument: Γ(x) = Γ(x+n) / x(x+1)…(x+n-1).
	large := float64(firstLarge)
	if m != nil {
		large = float64(m.prec / 2)
	}
	n := math.Ceil(large - ldexp(x.hi, x.exp()))
	switch {
	case n <= 0:
		return x.lgammaLarge()
	case x.isNatural(large): // so that ln Γ(1) and ln Γ(2) are exactly 0
		return x.factorialBelow().Log()
	}
	return x.Add(Real{hi: n}).lgammaLarge().Sub(x.rising(n).Log())
}

// isNatural reports whether x is exactly one of the integers from 1 to most.
func (x Real) isNatural(most float64) bool {
	return x.hi >= 1 && x.hi <= most && x.is(math.Floor(x.hi))
}

// factorialBelow returns (x-1)!, for a small natural x, exactly if it can.
func (x Real) factorialBelow() Real { return x.rerun().lift(unit).rising(x.hi - 1) }

// rising returns x(x+1)…(x+n-1). It pairs the factors from both ends, as
//
//	(x+i)(x+n-1-i) = x(x+n-1) + i(n-1-i).
func (x Real) rising(n float64) Real {
	z, ends := x.rerun().lift(unit), x.Mul(x.Add(Real{hi: n - 1}))
	i := 0.0
	for ; i < n-1-i; i++ {
		z = z.Mul(ends.Add(Real{hi: i * (n - 1 - i)}))
	}
	if i == n-1-i {
		z = z.Mul(x.Add(Real{hi: i}))
	}
	return z
}

// reflection returns Γ(x)Γ(1-x) = π/sin πx, for a finite x. At a pole that is
// infinite. With x = n+d, sin πx = (-1)ⁿ sin πd, which keeps a small d accurate.
func (x Real) reflection() Real {
	m := x.rerun()
	n, ok := x.nearestInt()
	switch {
	case !ok && x.err().isZero(): // so large that it has no fraction
		return m.float(math.Inf(1))
	case !ok:
		return m.lift(unknown)
	}
	pi := m.pi()
	return pi.Quo(pi.Mul(x.Sub(m.integer(n))).sine(2 * n.Uint64()))
}

// lgammaWide returns ln Γ(x), for a positive x of the first pass. The function
// is convex, so its extremes are at the ends of x, or at its minimum of
// -0.12148… at 1.4616….
func (x Real) lgammaWide() Real {
	mid, rad := x.mid(), x.err().radius()
	a, b := mid.Sub(rad).Lgamma(), mid.Add(rad).Lgamma()
	if lo, hi := x.bounds(); lo < 1.47 && hi > 1.46 {
		a, b = Real{hi: -0.1215}, a.Max(b)
	}
	return a.hull(b)
}

// lgammaLarge returns ln Γ(x) = (x-½) ln x - x + ln √2π + tail(x), for a narrow
// x that is large enough for the tail of Stirling's series.
func (x Real) lgammaLarge() Real {
	var rest Real
	if m := x.rerun(); m != nil {
		s := m.run().stirling()
		rest = s.constant.Add(s.tail(x))
	} else {
		s := firstStirling()
		rest = s.constant.Add(s.shortTail(x))
	}
	return x.Sub(Real{hi: 0.5}).Mul(x.Log()).Add(rest.Sub(x))
}

// The first pass uses Stirling's series from about here on.
const firstLarge = 24

// shortTail is a quicker tail, for a narrow x ≥ firstLarge of the first pass.
//
// The terms after the first sum to less than 2⁻²², so they need only a float64,
// whose roundings come to under 2⁻⁴⁹ of them. Those after the eighth are below
// 2⁻⁵⁷ of them. As they go like x⁻³, they have under four times the relative
// radius of x.
func (s *stirling) shortTail(x Real) Real {
	if x.extra != nil {
		return s.tail(x)
	}
	inverse := 1 / x.hi
	square, sum := inverse*inverse, 0.0
	for j := 7; j > 0; j-- {
		sum = sum*square + s.coeffs[j].hi
	}
	sum *= square * inverse
	return s.coeffs[0].Quo(x).Add(ball(sum, 0, math.Abs(sum)*(0x1p-49+4*x.rad*inverse), 0))
}
