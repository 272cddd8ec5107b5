package family

import (
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// BetaLess returns P(X < Y), for independent X from Beta(a1, b1) and Y from
// Beta(a2, b2).
func BetaLess(r *num.Run, a1, b1, a2, b2 num.Real) num.Real {
	for _, p := range [...]num.Real{a1, b1, a2, b2} {
		require(finite(r, p) && r.Less(zero, p), "a parameter of Beta is not positive and finite")
	}
	if atLeast(a1.Mul(b2), a2.Mul(b1)) { // X has the greater mean
		return betaUpset(r, a1, b1, a2, b2)
	}
	return r.Real(1).Sub(betaUpset(r, a2, b2, a1, b1))
}

// betaUpset is BetaLess, for an X whose mean is about Y's or more.
//
// Let h = B(a1+a2, b1+b2) / B(a1,b1)·B(a2,b2), and S be the sum of the parameters.
// By parts, raising a1 by one takes h/a1 off the probability, and raising b2 takes
// h/b2 off. Raising them in turn takes it to zero, so it is the sum of those steps.
// With D = a1·b2 - a2·b1, they multiply h by
//
//	(a1+a2)·(a1+b1)/(a1·S) = 1 - D/(a1·S)  and  (b2+b1)·(b2+a2)/(b2·S) = 1 - D/(b2·S).
//
// Once D > 0, a pair of steps divides h by at least 1+u, where
//
//	u = D/(a1·S) + D/(b2·S) = (a1+b2)/S · (1 - a2·b1/(a1·b2)).
//
// That only grows, so what is left is at most h·(1/a1 + 1/b2)·(1 + 1/u).
func betaUpset(r *num.Run, a1, b1, a2, b2 num.Real) num.Real {
	one, total := r.Real(1), a1.Add(b1).Add(a2).Add(b2)
	decay := func() num.Real {
		return a1.Add(b2).Quo(total).Mul(one.Sub(a2.Mul(b1).Quo(a1.Mul(b2))))
	}
	bits := float64(r.Precision())
	pairs := min(math.Sqrt(bits*size(total)), bits/size(decay()))
	r.Admit("comparing two Beta distributions in %.3g steps", pairs, pairs*10*productCost(r), 0)

	// The first h is a factor of every step, and is left until the end.
	first := logBeta(a1.Add(a2), b1.Add(b2)).Sub(logBeta(a1, b1)).Sub(logBeta(a2, b2)).Exp()
	h, sum := one, zero
	step := func(p num.Real) num.Real {
		term := h.Quo(p)
		sum, h = sum.Add(term), term.Mul(p.Add(a2)).Mul(p.Add(b1)).Quo(total)
		total = total.Add(one)
		return p.Add(one)
	}
	for sum.Finite() {
		r.Poll()
		for range 16 {
			a1 = step(a1)
			b2 = step(b2)
		}
		u := decay()
		rest := h.Quo(a1).Add(h.Quo(b2)).Mul(one.Add(one.Quo(u))).LogBound()
		if atLeast(u, zero) && rest < negligible(r, sum) {
			return widen(sum, rest).Mul(first)
		}
	}
	return unknown(r)
}
