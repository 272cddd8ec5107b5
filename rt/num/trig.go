package num

import "math"

var firstPi = Real{hi: 0x1.921fb54442d18p1, lo: math.Pi - 0x1.921fb54442d18p1, rad: 0x1p-106}

// Pi returns π.
func (r *Run) Pi() Real { return r.rerun().pi() }

func (m *meter) pi() Real {
	if m == nil {
		return firstPi
	}
	if m.knownPi.isZero() {
		m.run().Once(func() { m.knownPi = m.lift(unit).atanNarrow().Mul(Real{hi: 4}) })
	}
	return m.knownPi
}

func (m *meter) halfPi() Real { return m.pi().Mul(Real{hi: 0.5}) }

// Sin returns the sine of x.
func (x Real) Sin() Real { return x.sine(0) }

// Cos returns the cosine of x.
func (x Real) Cos() Real { return x.sine(1) }

// sine returns sin(x + quarters×π/2).
//
// With x = kπ/2 + t, that is ±sin t or ±cos t, where |t| is about π/4 at most.
// Wherever Taylor's series of these is cut off, the error is less than the
// first term left out. Their slope is at most 1, so the radius carries over.
func (x Real) sine(quarters uint64) Real {
	m := x.rerun()
	if !x.Finite() {
		return special(x, x, math.NaN(), false)
	}
	t := x.mid()
	if size := t.LogBound(); size > float64(m.precision()) || x.err().LogBound() >= 0 {
		return m.lift(ulp(0))
	} else if size > -0.5 {
		quarter := m.halfPi()
		k, ok := t.Quo(quarter).nearestInt()
		if !ok {
			return m.lift(ulp(0))
		}
		t, quarters = t.Sub(quarter.Mul(m.integer(k))), quarters+k.Uint64()
	}
	first, degree := t, 1.0
	if quarters&1 != 0 {
		first, degree = m.lift(unit), 0
	}
	if quarters&2 != 0 {
		first = first.Neg()
	}
	return series(first, t.Mul(t).Neg(), 0, func(k float64) (p, q float64) {
		return 1, (2*k + degree - 1) * (2*k + degree)
	}).Add(x.err())
}

// Atan returns the arctangent of x.
//
// For x > 1 that is π/2 - atan(1/x). Elsewhere the slope is at most 1.
func (x Real) Atan() Real {
	m := x.rerun()
	switch {
	case x.Undefined():
		return x
	case x.hi < 0:
		return x.Neg().Atan().Neg()
	case !x.Finite():
		return m.halfPi()
	case x.leastAbs() > 1 && !x.wide():
		return m.halfPi().Sub(unit.Quo(x).Atan())
	case x.leastAbs() > 1: // it rises towards π/2
		return m.lift(ball(x.leastAbs(), 0, 0, 0).Atan().hull(firstPi.scale(-1)))
	case x.err().LogBound() >= 1:
		return m.lift(ulp(1))
	}
	return x.mid().atanNarrow().Add(x.err())
}

// atanNarrow returns atan x, for a narrow x of moderate size. It halves the
// angle until the series converges quickly:
//
//	atan x = 2 atan(x/(1 + √(1+x²))) = Σ (-1)ᵏ x²ᵏ⁺¹/(2k+1).
func (x Real) atanNarrow() Real {
	small := -math.Sqrt(float64(x.rerun().precision())) / 4
	var halvings int64
	for ; x.LogBound() > small; halvings++ {
		x = x.Quo(x.Mul(x).Add(unit).Sqrt().Add(unit))
	}
	return series(x, x.Mul(x).Neg(), 0, func(k float64) (p, q float64) {
		return 2*k - 1, 2*k + 1
	}).Mul(unit.scale(halvings))
}
