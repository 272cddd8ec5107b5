package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// The expectation of a sum is the sum of the expectations:
//
//	Σ_w weight(w) · Σ_x f(w, x) = Σ_x Σ_w weight(w) · f(w, x).
//
// On the right x is a named individual, and so is anyone that its data points at.

// exchanged lifts a sum over worlds that is linear in a plain sum, or returns nil.
func (p *planner) exchanged(m term.Monoid, w, body *term.Term) *term.Term {
	inner := term.Find(body, w, func(t *term.Term) bool {
		return t.Op == term.Fold && t.IsPlain() && t.MonoidOf() == sum && asksOnly(t, w) && outside(t.Args[0], body, w) && isLinear(body, t)
	})
	if m != sum || inner == nil {
		return nil
	}
	with := func(t *term.Term) *term.Term { return p.Replace(body, map[*term.Term]*term.Term{inner: t}, w) }
	x := p.Element(inner.Vars[0].Name, inner.Args[0])
	each := p.overWorlds(m, w, with(p.Subst(inner.Args[1], inner.Vars[0], x)))
	infinite := p.False // Inf·(a+b) is not Inf·a + Inf·b
	if body.Kind() == term.Real {
		infinite = p.overWorlds(or, w, p.Not(p.finite(with(p.Number(inner.Type, 1)))))
	}
	if p.refusalIn(p.Tuple(each, infinite), w) != nil {
		return nil
	}
	return p.If(infinite, p.Trap(body.Type, infiniteWeight), p.individuals(sum, x, each, false))
}

// isLinear reports whether t is v times something that does not depend on v.
func isLinear(t, v *term.Term) bool {
	mentions := func(t *term.Term) (found bool) {
		term.Walk(t, func(u *term.Term) bool { found = found || u == v; return !found && u.ID() > v.ID() })
		return found
	}
	i := slices.IndexFunc(t.Args, mentions)
	switch {
	case t == v || t.Equals(0):
		return true
	case i < 0:
		return false
	case t.Op == term.If:
		return i > 0 && isLinear(t.Args[1], v) && isLinear(t.Args[2], v)
	case t.Op == term.Mul, t.Op == term.Times, t.Op == term.Neg, t.Op == term.Quo && t.Kind() != term.Int && i == 0,
		t.Op == term.Convert && t.Args[0].Kind().Exact() && (t.Kind() == term.Real || t.Kind() == term.Rat):
		return isLinear(t.Args[i], v) && !slices.ContainsFunc(t.Args[i+1:], mentions)
	}
	return false
}
