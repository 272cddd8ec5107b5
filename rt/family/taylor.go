package family

import (
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// This file integrates an integrand away from its pole, by Taylor's series.

// room returns 1 - s·z.
func (h integrand) room(z num.Real) num.Real { return h.r.Real(1).Sub(h.s.Mul(z)) }

// height returns z·h(z), which is the integrand as a function of log z.
func (h integrand) height(z num.Real) num.Real {
	logG := h.c.Mul(z).Neg()
	if !isZero(h.s) {
		logG = h.c.Mul(h.room(z).Log())
	}
	return h.a.Mul(z.Log()).Add(logG).Add(h.scale).Exp()
}

// shape returns the slope z·h′/h at z, and a bend that is about -z²·(log h)″ where
// that slope is small.
func (h integrand) shape(z num.Real) (slope, bend num.Real) {
	a, odds := plus(h.r, h.a, -1), z.Quo(h.room(z))
	return a.Sub(h.c.Mul(odds)), h.c.Add(h.s.Mul(a)).Mul(odds)
}

// addSlope returns sum plus the integral between z and end, which lies in the
// given direction. The height must fall all the way there.
func (h integrand) addSlope(sum, z, end num.Real, direction float64) num.Real {
	r := h.r
	arrived := func(z num.Real) bool { return atLeast(z.Sub(end).Mul(r.Real(direction)), zero) }
	if arrived(z) {
		return sum
	}
	// A step changes log h by about twice reach, or z by two fifths. So far fewer
	// steps than bits are needed, unless the balls are too wide to steer by.
	reach := float64(r.Precision()) / 12
	span := end.Quo(z).Log()
	for range r.Precision() {
		r.Poll()
		slope, bend := h.shape(z)
		if !end.Finite() {
			// The log of the height is concave in log z, so it is below its tangent.
			span = r.Real(1).Quo(plus(r, slope, 1))
		}
		if rest := h.height(z).Mul(span).LogBound(); rest < negligible(r, sum) {
			return widen(sum, rest)
		}
		step := min(0.2, reach/size(slope), math.Sqrt(reach/size(bend)))
		next := z.Mul(plus(r, r.Real(2*step*direction), 1))
		if arrived(next) {
			return sum.Add(h.piece(z, end))
		}
		if direction > 0 {
			next = next.Min(end)
		} else {
			next = next.Max(end)
		}
		if sum, z = sum.Add(h.piece(z, next)), next; !sum.Finite() {
			break
		}
	}
	return unknown(r)
}

// piece returns the integral between two points that are close together.
//
// Let z be their middle and ρ half their distance, and p = ρ/z and q = s·ρ/(1-s·z).
// Then H(t) = h(z+ρt)/h(z) solves
//
//	(1+pt)·(1-qt)·H′ = (A - Bt)·H,  A = slope·p,  B = bend·p²,
//
// so its coefficients follow from H₀ = 1 and
//
//	(k+1)·Hₖ₊₁ = (A - (p-q)·k)·Hₖ + (pq·(k-1) - B)·Hₖ₋₁.
//
// From k on, each is at most γ = (|A|+|B|)/(k+1) + |p-q| + pq times the larger of the
// last two. If γ ≤ ⅞, they sum to at most 14 times that. The integral of H from -1
// to 1 is 2·Σ Hₖ/(k+1) over the even k.
func (h integrand) piece(from, to num.Real) num.Real {
	r := h.r
	z, rho := half(r, from.Add(to)), half(r, to.Sub(from)).Abs()
	p, q := rho.Quo(z), h.s.Mul(rho).Quo(h.room(z))
	slope, bend := h.shape(z)
	A, B, diff, prod := slope.Mul(p), bend.Mul(p).Mul(p), p.Sub(q), p.Mul(q)

	limit := size(diff) + size(prod)
	settled := (size(A) + size(B)) / (0.875 - limit) // γ ≤ ⅞ from this k on
	if !(limit < 0.5 && settled < 4*float64(r.Precision())) {
		return unknown(r)
	}

	// The factors u and v of the recurrence step along with k.
	u, v := A, prod.Add(B).Neg()
	last, coef, sum := zero, r.Real(1), r.Real(1)
	for k := 1; ; k++ {
		last, coef = coef, u.Mul(coef).Add(v.Mul(last)).Quo(r.Real(float64(k)))
		u, v = u.Sub(diff), v.Add(prod)
		if k%2 == 0 {
			sum = sum.Add(coef.Quo(r.Real(float64(k + 1))))
		}
		if k%8 != 0 || float64(k) < settled {
			continue
		}
		r.Poll()
		rest := max(coef.LogBound(), last.LogBound()) + math.Log2(14/float64(k))
		if rest < negligible(r, sum) {
			return widen(sum, rest).Mul(p.Add(p)).Mul(h.height(z))
		}
	}
}
