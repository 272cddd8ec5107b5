package family

import "github.com/liftgen/liftgen/rt/num"

// This file has the families that are symmetric in some variable.

// evenMoment returns the integral of uᵐ·h(u) from lo to hi, for an even h, given
// that integral for 0 ≤ lo < hi. For an odd m it leaves out the parts that cancel.
func evenMoment(r *num.Run, m int, lo, hi num.Real, right func(lo, hi num.Real) num.Real) num.Real {
	if m%2 == 0 {
		switch {
		case atLeast(lo, zero):
			return right(lo, hi)
		case atLeast(zero, hi):
			return right(hi.Neg(), lo.Neg())
		}
		// An end may yet be a hair beyond zero, which right must allow for.
		return right(r.Real(0), lo.Neg()).Add(right(r.Real(0), hi))
	}
	lo, hi = lo.Abs(), hi.Abs()
	switch {
	case r.Less(lo, hi):
		return right(lo, hi)
	case r.Less(hi, lo):
		return right(hi, lo).Neg()
	case lo.Finite():
		return r.Real(0)
	}
	return right(r.Real(0), hi).Mul(zero) // NaN if each half diverges
}

// standardize returns (z-Mu)/Sigma.
func standardize(r *num.Run, p []num.Real, z num.Real) num.Real {
	require(r.Less(zero, p[1]), "a normal kernel's Sigma is not positive")
	return z.Sub(p[0]).Quo(p[1])
}

func normalLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	u := standardize(r, p, z)
	return half(r, u.Mul(u)).Neg()
}

// With z = Mu + Sigma·u, zᵐ is a polynomial in u.
func normalIntegral(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	mu, sigma := p[0], p[1]
	lo, hi = standardize(r, p, lo), standardize(r, p, hi)
	var sum num.Real
	for j := range m + 1 {
		c := mu.PowInt(num.I(int64(m - j))).Mul(sigma.PowInt(num.I(int64(j + 1))))
		if isZero(c) {
			continue
		}
		moment := evenMoment(r, j, lo, hi, func(lo, hi num.Real) num.Real { return gaussian(r, j, lo, hi) })
		sum = sum.Add(c.Mul(moment).Times(r.Choose(num.I(int64(m)), num.I(int64(j)))))
	}
	return sum
}

// remoteNormalLog returns a ball around the logarithm of a normal kernel's integral,
// if the range is far from Mu. With its near end at u and a width of w ≤ 1, in
// units of Sigma, the integral is from w·exp(-(u+1)²/2) to exp(-u²/2).
//
// The ball is wider than that. It shows that the mass is nothing beside another, but
// cannot be the whole evidence, as a prob.Law cut to such a range would be of no use.
func remoteNormalLog(r *num.Run, p []num.Real, lo, hi num.Real) (_ num.Real, ok bool) {
	u := standardize(r, p, lo).Max(standardize(r, p, hi).Neg())
	logWidth := hi.Sub(lo).Quo(p[1]).Min(r.Real(1)).Log()
	if !atLeast(u, r.Real(64)) || !finite(r, logWidth) {
		return zero, false
	}
	square := u.Mul(u)
	log := p[1].Log().Sub(half(r, square))
	return widen(widen(log, square.LogBound()-4), logWidth.LogBound()), true
}

// gaussian returns the integral of uᵐ·exp(-u²/2) from lo to hi, for 0 ≤ lo < hi.
// By parts, that for m > 0 is -uᵐ⁻¹·exp(-u²/2) plus m-1 times that for m-2.
func gaussian(r *num.Run, m int, lo, hi num.Real) num.Real {
	edge := func(u num.Real) num.Real {
		if !finite(r, u) {
			return zero
		}
		return half(r, u.Mul(u)).Neg().Exp().Mul(u.PowInt(num.I(int64(m - 1))))
	}
	switch m {
	case 1:
		return edge(lo).Sub(edge(hi))
	case 2:
		return edge(lo).Sub(edge(hi)).Add(gaussian(r, 0, lo, hi))
	}
	scale, root := half(r, r.Pi()).Sqrt(), r.Real(2).Sqrt()
	lo, hi = lo.Quo(root), hi.Quo(root)
	if size(lo) < 0.5 {
		return hi.Erf().Sub(lo.Erf()).Mul(scale)
	}
	return lo.Erfc().Sub(hi.Erfc()).Mul(scale)
}

func logNormalLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	if isZero(z) {
		return r.Real(-inf)
	}
	u := z.Log()
	return normalLog(r, p, u).Sub(u)
}

// With u = log z, the factor exp(m·u) moves a normal kernel by m·Sigma², and
// scales it by exp(m·Mu + m²·Sigma²/2).
func logNormalIntegral(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	mu, sigma, times := p[0], p[1], num.I(int64(m))
	move := sigma.Mul(sigma).Times(times)
	scale := mu.Add(half(r, move)).Times(times).Exp()
	return normalIntegral(r, []num.Real{mu.Add(move), sigma}, 0, lo.Log(), hi.Log()).Mul(scale)
}

// degrees returns Student's Nu.
func degrees(r *num.Run, p []num.Real) num.Real {
	require(r.Less(zero, p[0]), "StudentsT's Nu is not positive")
	return p[0]
}

func studentsTLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	nu := degrees(r, p)
	return timesLog(r, half(r, plus(r, nu, 1)).Neg(), plus(r, z.Mul(z).Quo(nu), 1))
}

// With x = z²/(Nu+z²) and a = (m+1)/2, the integrand on either side of zero is
// Nuᵃ/2 · xᵃ⁻¹·(1-x)^((Nu-m)/2-1).
func studentsTIntegral(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	nu := degrees(r, p)
	a, b := r.Real(float64(m+1)/2), half(r, plus(r, nu, -m))
	at := func(z num.Real) fraction {
		if z.Finite() && r.Equal(z, zero) {
			z = zero
		}
		return withOdds(r, z.Mul(z).Quo(nu))
	}
	return evenMoment(r, m, lo, hi, func(lo, hi num.Real) num.Real {
		return half(r, incompleteBeta(r, a.Mul(nu.Log()), a, b, at(lo), at(hi)))
	})
}
