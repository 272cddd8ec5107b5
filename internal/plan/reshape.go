package plan

import (
	"cmp"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// These rules write a loop over assignments as one over simpler worlds, and bring
// the loops inside it into a shape for that.

// coarsened returns a fold over assignments that only puts one test to each value
// as one over the subsets that pass it, or nil. If a of the values pass and b fail,
// a subset of k stands for aᵏ bⁿ⁻ᵏ assignments.
func (p *planner) coarsened(t *term.Term) *term.Term {
	m, w, body := t.MonoidOf(), t.Vars[0], t.Args[1]
	if t.Args[0].Op != term.Assignments {
		return nil
	}
	n := w.Domain.Args[0]
	s, v := p.Element(w.Name, p.Population(term.Subsets, n)), p.Element("value", p.Population(term.Range, w.Domain.Args[1]))
	var test *term.Term
	coarse := p.Rewrite(body, func(u *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
		if !u.Uses(w) {
			return u
		} else if u.Kind() != term.Bool {
			return nil
		}
		isValue := func(u *term.Term) bool { return u.Op == term.ValueOf && u.Args[0] == w }
		inScope := func(part *term.Term) bool {
			return !slices.ContainsFunc(part.Free(), func(x *term.Term) bool { return !u.Uses(x) })
		}
		with := func(old, value *term.Term) *term.Term { return p.Replace(u, map[*term.Term]*term.Term{old: value}, w) }
		if choice := term.Find(u, w, func(c *term.Term) bool { return c.Op == term.If && slices.ContainsFunc(c.Args, isValue) && inScope(c) }); choice != nil {
			return p.If(choice.Args[0], rewrite(with(choice, choice.Args[1])), rewrite(with(choice, choice.Args[2])))
		}
		value := term.Find(u, w, isValue)
		if value == nil || !inScope(value) || value.Args[1].Uses(w) {
			return nil
		}
		c := with(value, v)
		if !outside(c, p.Tuple(body, v), w) || test != nil && c != test && c != p.Not(test) {
			return nil
		} else if test == nil {
			test = c
		}
		passes, present := p.Eq(p.Has(s, value.Args[1]), p.Bool(c == test)), p.InRange(value.Args[1], n)
		if p.Assume(c, present) != c { // the test answers for an outsider too, who is in no subset
			return p.If(present, passes, with(value, p.Int(0)))
		}
		return passes
	})
	// A census counts named values as they are, and a sweep needs no keys for a few.
	if test == nil || coarse.Uses(w) || !usesWorld(test) && (p.Pinned(test, v) != nil || p.Pinned(p.Not(test), v) != nil || w.Domain.Args[1].Op == term.Const) {
		return nil
	}
	passing := term.Named(p.Fold(sum, v, p.Indicator(test)), "passing")
	k := p.Card(n, s)
	powers := []power{{p.Size(passing), k}, {p.Size(p.Sub(p.Size(w.Domain.Args[1]), passing)), p.Sub(p.Size(n), k)}}
	return term.Named(p.Fold(m, s, p.weigh(m, census{body: coarse, powers: powers})), t.Name)
}

// bySplitting lifts a fold over assignments as two, over the individuals below a
// cut and the rest, if each question is plainly on one side. Otherwise it returns nil.
func (p *planner) bySplitting(t *term.Term, lift func(*term.Term) *term.Term) *term.Term {
	m, w, body := t.MonoidOf(), t.Vars[0], t.Args[1]
	if w.Kind() != term.Assignment {
		return nil
	}
	n, values := w.Domain.Args[0], w.Domain.Args[1]
	var cuts []*term.Term
	term.Walk(body, func(u *term.Term) bool {
		if u.Op == term.Fold && u.Args[0].Op == term.Range && u.Args[0].Args[0] != n && outside(u.Args[0], body, w) && asksOnly(u, w) {
			cuts = append(cuts, u.Args[0].Args[0])
		}
		return u.Uses(w)
	})
	for _, cut := range distinct(cuts) {
		low, high := p.Element(w.Name, p.Assignments(p.Min(cut, n), values)), p.Element(w.Name, p.Assignments(p.Sub(n, p.Size(cut)), values))
		split := p.Rewrite(body, func(u *term.Term, _ func(*term.Term) *term.Term) *term.Term {
			switch {
			case !u.Uses(w):
				return u
			case u.Op != term.ValueOf || u.Args[0] != w:
				return nil
			case p.Less(u.Args[1], cut) == p.True:
				return p.Like(u, low, u.Args[1])
			case p.Less(u.Args[1], cut) == p.False:
				return p.Like(u, high, p.Sub(u.Args[1], p.Size(cut)))
			}
			return u
		})
		if split.Uses(w) {
			continue
		}
		for _, order := range [][2]*term.Term{{low, high}, {high, low}} {
			inner := p.Fold(m, order[1], split)
			if inner.Op == term.Fold {
				inner = cmp.Or(p.coarsened(inner), inner)
			}
			if lifted := lift(p.Fold(m, order[0], inner)); p.check(lifted) == nil {
				return lifted
			}
		}
	}
	return nil
}

// flattened returns two nested loops over x and y as one, if the body knows only
// x·k + y, where k is the number of turns of the inner. Otherwise it returns nil.
func (p *planner) flattened(t *term.Term) *term.Term {
	m, x, inner := t.MonoidOf(), t.Vars[0], t.Args[1]
	if inner.Op != term.Fold || inner.MonoidOf() != m || inner.IsTurn() || inner.Args[0].Op != term.Range || inner.Args[0].Uses(x) || !inner.Uses(x) {
		return nil
	}
	n, k := t.Args[0].Args[0], inner.Args[0].Args[0]
	i := p.Element(x.Name, p.Population(term.Range, p.Mul(n, k)))
	body := p.Subst(inner.Args[1], inner.Vars[0], p.Sub(i, p.Mul(x, k)))
	if body.Uses(x) {
		return nil
	}
	return p.If(p.And(p.Less(p.Int(0), n), p.Less(p.Int(0), k)), term.Named(p.Fold(m, i, body), t.Name), p.Identity(m, t.Type))
}
