package family

import (
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// The integrals here take parameters of any sign, and are +Inf if they diverge.
// Each is multiplied by exp(scale), before that or the rest can overflow.

// integrateExp returns the integral of exp(scale + c·u) from lo to hi.
func integrateExp(r *num.Run, scale, c, lo, hi num.Real) num.Real {
	at := func(u num.Real) num.Real { return c.Mul(u).Add(scale).Exp() }
	width := hi.Sub(lo)
	if !finite(r, width) && r.Equal(c, zero) {
		return width
	}
	x := c.Mul(width)
	if x.LogBound() > -8 {
		return at(hi).Sub(at(lo)).Quo(c)
	}
	// That would cancel, but (eˣ-1)/x = Σ xᵏ/(k+1)! does not.
	sum := r.Real(1)
	for term, k := sum, 2.0; ; k++ {
		term = term.Mul(x).Quo(r.Real(k))
		if rest := term.LogBound() + 1; rest < negligible(r, sum) {
			return widen(sum, rest).Mul(width).Mul(at(lo))
		}
		sum = sum.Add(term)
	}
}

// incompleteGamma returns the integral of exp(scale)·zᵃ⁻¹·exp(-c·z) from lo to hi,
// for 0 ≤ lo < hi.
func incompleteGamma(r *num.Run, scale, a, c, lo, hi num.Real) num.Real {
	endless := !finite(r, hi)
	switch {
	case isZero(c), endless && r.Equal(c, zero):
		return integrateExp(r, scale, a, lo.Log(), hi.Log())
	case isZero(lo) && r.LessEq(a, zero), endless && r.Less(c, zero):
		return r.Real(inf)
	case isZero(lo) && endless:
		return a.Lgamma().Sub(a.Mul(c.Log())).Add(scale).Exp()
	}
	return integrand{r: r, scale: scale, a: a, c: c}.add(r.Real(0), lo, hi)
}

// A fraction is a point x of [0, 1] with 1-x beside it, as either may be tiny.
type fraction struct{ x, rest num.Real }

func fractionOf(r *num.Run, x num.Real) fraction { return fraction{x, r.Real(1).Sub(x)} }

// withOdds returns the fraction for which x/(1-x) is odds.
func withOdds(r *num.Run, odds num.Real) fraction {
	if !finite(r, odds) {
		return fraction{r.Real(1), r.Real(0)}
	}
	total := plus(r, odds, 1)
	return fraction{odds.Quo(total), r.Real(1).Quo(total)}
}

// incompleteBeta returns the integral of exp(scale)·xᵃ⁻¹·(1-x)ᵇ⁻¹ from lo to hi.
func incompleteBeta(r *num.Run, scale, a, b num.Real, lo, hi fraction) num.Real {
	switch {
	case isZero(hi.x), isZero(lo.rest):
		return r.Real(0)
	case isZero(lo.x) && r.LessEq(a, zero), isZero(hi.rest) && r.LessEq(b, zero):
		return r.Real(inf)
	case isZero(lo.x) && isZero(hi.rest):
		return logBeta(a, b).Add(scale).Exp()
	}
	// Each half is measured from its own pole. The heavier goes first, so that
	// most of the other may be negligible.
	if atLeast(a, b) {
		a, b, lo, hi = b, a, fraction{hi.rest, hi.x}, fraction{lo.rest, lo.x}
	}
	middle, one := r.Real(0.5), r.Real(1)
	sum := integrand{r, scale, a, b.Sub(one), one}.add(r.Real(0), lo.x, hi.x.Min(middle))
	return integrand{r, scale, b, a.Sub(one), one}.add(sum, hi.rest, lo.rest.Min(middle))
}

// An integrand is h(z) = exp(scale)·zᵃ⁻¹·g(z), where (1-s·z)·g′ = -c·g and g(0) = 1.
// Either s is 0 and g is exp(-c·z), or s is 1, g is (1-z)ᶜ and z is at most ½.
//
// It is integrated piece by piece, by its power series. Every piece is positive
// and a bounded number of them matter, however large a and c are. The usual series
// and continued fractions take √a terms near the mode, need a > 0, and give a
// bounded interval only as a difference.
type integrand struct {
	r              *num.Run
	scale, a, c, s num.Real
}

// add returns sum plus the integral from lo to hi, if lo < hi. That must converge.
func (h integrand) add(sum, lo, hi num.Real) num.Real {
	r := h.r
	if atLeast(lo, hi) {
		return sum
	}
	// Up to cut, |c·z| ≤ 2.
	twos := min(math.Floor(1-h.c.LogBound()), -bottomless)
	cut := r.Real(2).PowInt(num.Trunc(twos))
	if atLeast(cut, hi) {
		return h.addPole(sum, lo, hi)
	}

	// The slope of z·h(z) has the sign of a - (c + s·a)·z, so it turns at most
	// once: at a peak if a and c are positive, and at a trough if both are negative.
	start := lo.Max(cut)
	turn := func(a num.Real) num.Real { return a.Quo(h.c.Add(h.s.Mul(a))).Max(start).Min(hi) }
	if r.Less(zero, h.c) {
		peak := turn(h.a.Max(zero))
		sum = h.addSlope(h.addSlope(sum, peak, start, -1), peak, hi, +1)
	} else {
		trough := turn(h.a.Min(zero))
		sum = h.addSlope(h.addSlope(sum, hi, trough, -1), start, trough, +1)
	}
	if atLeast(lo, cut) {
		return sum
	}
	return h.addPole(sum, lo, cut.Min(hi))
}

// addPole returns sum plus the integral from lo to hi, where |c|·hi ≤ 2.
//
// It integrates zᵃ⁻¹·Σ gₖ·zᵏ term by term, where (k+1)·gₖ₊₁ = (s·k - c)·gₖ. Term
// k+1 is at most (k/2 + 2)/(k+1) times term k, so no tail is 2⁵ times its first term.
func (h integrand) addPole(sum, lo, hi num.Real) num.Real {
	r := h.r
	lo, hi = lo.Log(), hi.Log()
	for g, k := r.Real(1), 0; ; k++ {
		r.Poll()
		term := g.Mul(integrateExp(r, h.scale, plus(r, h.a, k), lo, hi))
		if !term.Finite() || !sum.Finite() {
			return unknown(r)
		}
		if rest := term.LogBound() + 5; rest < negligible(r, sum) {
			return widen(sum, rest)
		}
		sum = sum.Add(term)
		g = g.Mul(h.s.Mul(r.Real(float64(k))).Sub(h.c)).Quo(r.Real(float64(k + 1)))
	}
}
