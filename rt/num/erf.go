package num

import "math"

// Erf returns the error function of x.
func (x Real) Erf() Real {
	erf, _ := x.errorFunctions()
	return erf
}

// Erfc returns 1 - erf x, with its relative accuracy kept for a large x.
func (x Real) Erfc() Real {
	_, erfc := x.errorFunctions()
	return erfc
}

// Beyond this, e^-x² is below the range of exponents.
const erfHorizon = 0x1p32

// errorFunctions returns erf x and erfc x. It computes one at the midpoint,
// and widens it by the radius times the greatest slope, (2/√π) e^-x².
func (x Real) errorFunctions() (erf, erfc Real) {
	m := x.rerun()
	switch {
	case x.Undefined():
		return x, x
	case x.hi < 0:
		erf, _ = x.Neg().errorFunctions()
		return erf.Neg(), unit.Add(erf)
	case !x.Finite():
		return m.lift(unit), m.lift(Real{})
	}
	least, err := x.leastAbs(), x.err()
	if least > erfHorizon {
		erfc = m.lift(ulp(-maxExp))
		return unit.Sub(erfc), erfc
	}
	if !err.isZero() {
		a := ball(least, 0, 0, 0)
		err = err.Mul(a.Mul(a).Neg().Exp()).Mul(Real{hi: 1.13}).spread()
	}
	if err.LogBound() >= 0 || x.LogBound() > 64 {
		erf = m.lift(ulp(0))
		return erf, unit.Sub(erf)
	}

	x = x.mid()
	square := x.Mul(x)
	bell := square.Neg().Exp().Quo(m.pi().Sqrt())
	// The series is the quicker for a small x, where 1 - erf x loses less
	// than a fifth of the bits.
	if _, most := square.bounds(); most < float64(m.precision())/8 {
		erf = bell.Mul(erfSeries(x, square, most)).Add(err)
		return erf, unit.Sub(erf)
	}
	erfc = bell.Quo(erfcFraction(x)).Add(err)
	return unit.Sub(erfc), erfc
}

// erfSeries returns √π e^x² erf x, given x² and an upper bound on it:
//
//	2x Σ (2x²)ᵏ / (3·5·…·(2k+1)).
//
// From k = 2x² on, each term is less than half the last.
func erfSeries(x, square Real, most float64) Real {
	return series(x.Add(x), square, 2*most, func(k float64) (p, q float64) { return 1, k + 0.5 })
}

// erfcFraction returns e^-x²/(√π erfc x), for x > 1, as Laplace's fraction
//
//	x + ½/(x + 1/(x + (3/2)/(x + …))).
//
// All its parts are positive, so the value lies between any two successive
// convergents. Level k brings them closer by about 2k/(x + √(x²+2k))², which
// only chooses the depth.
func erfcFraction(x Real) Real {
	f, depth := x.leastAbs(), 0.0
	for bits := 0.0; bits < float64(x.rerun().precision()); {
		depth++
		root := f + math.Sqrt(f*f+2*depth)
		bits += math.Log2(root * root / (2 * depth))
	}
	convergent := func(depth float64) Real {
		y := x
		for k := depth; k > 0; k-- {
			y = x.Add(Real{hi: k / 2}.Quo(y))
		}
		return y
	}
	y := convergent(depth + 1)
	return y.Add(y.Sub(convergent(depth)).spread())
}
