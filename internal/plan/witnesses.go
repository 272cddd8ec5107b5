package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// Whether an inner loop finds someone is a test of quotients and remainders, and
// each such test doubles the outer loop's switch table. How many it finds is only
// a polynomial in them. So a nest that divides its individuals counts first, and
// tests once: ∃x ∃y φ is Σx Σy [φ] > 0.

// counted returns a nest of searches that divides its individuals as a test of
// a nest of counts, or nil.
func (p *planner) counted(t *term.Term) *term.Term {
	if t.MonoidOf() != or || t.Args[0].Op != term.Range || usesWorld(t) || p.searchIn(t.Args[1], t.Vars[0]) == nil {
		return nil
	}
	divides, reads := false, false
	term.Walk(t, func(u *term.Term) bool {
		if u.Op == term.Fold {
			x := u.Vars[0]
			divides = divides || u != t && term.Find(u.Args[1], x, isDivision) != nil
			reads = reads || readsData(u.Args[1], x) || u.Args[0].Op != term.Range
		}
		return u.Is(term.Looping)
	})
	if !divides || reads {
		return nil
	}
	return p.Less(p.Int(0), p.overWitnesses(t))
}

// overWitnesses returns a count that is positive if the search t succeeds, and otherwise 0.
func (p *planner) overWitnesses(t *term.Term) *term.Term {
	x := t.Vars[0]
	var witnesses func(c *term.Term) *term.Term
	witnesses = func(c *term.Term) *term.Term {
		search := p.searchIn(c, x)
		if search == nil {
			return p.Indicator(c)
		}
		found, missed := p.Restrict(c, search), p.Restrict(c, p.Not(search))
		return p.Add(witnesses(missed), p.If(p.And(found, p.Not(missed)), p.overWitnesses(search), p.Int(0)))
	}
	return term.Named(p.Fold(sum, x, witnesses(t.Args[1])), "witnesses")
}

// searchIn returns an inner search that depends on x and whose success can only
// help c to hold, or nil.
func (p *planner) searchIn(c, x *term.Term) *term.Term {
	atoms := term.Atoms(c)
	i := slices.IndexFunc(atoms, func(t *term.Term) bool {
		return t.Op == term.Fold && t.MonoidOf() == or && t.Args[0].Op == term.Range && t.Uses(x) && p.Implies(p.Restrict(c, p.Not(t)), p.Restrict(c, t))
	})
	if i < 0 {
		return nil
	}
	return atoms[i]
}
