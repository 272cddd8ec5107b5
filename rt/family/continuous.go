package family

import "github.com/liftgen/liftgen/rt/num"

// This file has the families on a half line or an interval. A change of variable
// makes each integral an elementary one, or an incomplete gamma or beta function.

func uniformLog(r *num.Run, _ []num.Real, _ num.Real) num.Real { return r.Real(0) }

func uniformIntegral(r *num.Run, _ []num.Real, m int, lo, hi num.Real) num.Real {
	width := hi.Sub(lo)
	switch m {
	case 0:
		return width
	case 1:
		return width.Mul(half(r, lo.Add(hi)))
	}
	return width.Mul(lo.Mul(lo.Add(hi)).Add(hi.Mul(hi))).Quo(r.Real(3))
}

func exponentialLog(_ *num.Run, p []num.Real, z num.Real) num.Real { return p[0].Mul(z).Neg() }

func exponentialIntegral(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	if m == 0 {
		return integrateExp(r, zero, p[0].Neg(), lo, hi)
	}
	return incompleteGamma(r, zero, r.Real(float64(m+1)), p[0], lo, hi)
}

func paretoLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	return timesLog(r, plus(r, p[0], 1).Neg(), z)
}

func paretoIntegral(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	return integrateExp(r, zero, plus(r, p[0].Neg(), m), lo.Log(), hi.Log())
}

func powerLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	return timesLog(r, plus(r, p[0], -1), z)
}

func powerIntegral(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	return integrateExp(r, zero, plus(r, p[0], m), lo.Log(), hi.Log())
}

func betaLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	return powerLog(r, p, z).Add(powerLog(r, p[1:], r.Real(1).Sub(z)))
}

func betaIntegral(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	return incompleteBeta(r, zero, plus(r, p[0], m), p[1], fractionOf(r, lo), fractionOf(r, hi))
}

func gammaLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	return powerLog(r, p, z).Sub(p[1].Mul(z))
}

func gammaIntegral(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	return incompleteGamma(r, zero, plus(r, p[0], m), p[1], lo, hi)
}

func inverseGammaLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	return generalizedGammaLog(r, []num.Real{p[0], p[1], r.Real(-1)}, z)
}

func inverseGammaIntegral(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	return generalizedGammaIntegral(r, []num.Real{p[0], p[1], r.Real(-1)}, m, lo, hi)
}

func generalizedGammaLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	alpha, beta, k := p[0], p[1], p[2]
	power, w := timesLog(r, plus(r, alpha.Mul(k), -1), z), z.Pow(k)
	switch {
	case finite(r, w):
		return power.Sub(beta.Mul(w))
	case r.Equal(beta, zero):
		return power
	}
	return beta.Mul(w).Neg() // at the pole, the exponential outweighs any power
}

// With w = z^K, the integrand is w^(Alpha+m/K-1)·exp(-Beta·w)/|K|.
func generalizedGammaIntegral(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	alpha, beta, k := p[0], p[1], p[2]
	require(!r.Equal(k, zero), "GeneralizedGamma's K is zero")
	if r.Less(k, zero) {
		lo, hi = hi, lo
	}
	alpha = alpha.Add(r.Real(float64(m)).Quo(k))
	return incompleteGamma(r, zero, alpha, beta, lo.Pow(k), hi.Pow(k)).Quo(k.Abs())
}

func betaPrimeLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	return powerLog(r, p, z).Sub(timesLog(r, p[0].Add(p[1]), plus(r, z, 1)))
}

// With x = z/(1+z), the integrand is x^(Alpha+m-1)·(1-x)^(Beta-m-1).
func betaPrimeIntegral(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	return incompleteBeta(r, zero, plus(r, p[0], m), plus(r, p[1], -m), withOdds(r, lo), withOdds(r, hi))
}
