package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A body that treats the two of a pair alike does not need them in order: the
// pairs y < x are half of the pairs y ≠ x. That saves a sweep by position, or with
// two orders a factor of log n, and it lets a world's members be counted by group.

// unordered returns a fold over the pairs y < x as one over all pairs, where that
// gains something, and otherwise nil.
func (p *planner) unordered(t *term.Term) *term.Term {
	m := t.MonoidOf()
	n, pair := p.orderedPairs(t)
	if pair == nil {
		return nil
	}
	u, v := p.Element(t.Vars[0].Name, p.Population(term.Range, n)), p.Element("other", p.Population(term.Range, n))
	j := &joiner{planner: p, window: window{y: v}, x: u}
	body, identity := pair(u, v), p.Identity(m, t.Type)
	exposed := p.Rewrite(body, j.expose)
	var keys []*term.Term
	compares := false
	term.Walk(exposed, func(atom *term.Term) bool {
		c := j.comparison(atom)
		if compares = compares || c != nil && readsData(c.key, v); c != nil && c.relation != "Equal" {
			keys = append(keys, c.key)
		}
		return true
	})
	gains := term.Asks(body, v) || m == sum && len(distinct(keys)) != 1
	if !compares || !gains || !j.sameFunction(exposed, p.Rewrite(pair(v, u), j.expose)) {
		return nil
	}
	overAll := func(m term.Monoid, body *term.Term) *term.Term {
		return term.Named(p.Fold(m, u, p.Fold(m, v, p.If(p.Eq(u, v), p.Identity(m, body.Type), body))), t.Name)
	}
	switch when := p.Support(m, body); {
	case m.Idempotent():
		return overAll(m, body)
	case m == sum:
		return p.Quo(overAll(m, body), p.Number(t.Type, 2))
	case body.Kind() != term.Bool && !p.Assume(body, when).Uses(u, v) && !identity.Is(term.MaybeEmpty):
		return p.Repeat(m, p.Assume(body, when), p.Size(p.Quo(overAll(sum, p.Indicator(when)), p.Int(2))))
	}
	return nil
}

// orderedPairs reads t as a fold over the pairs of [0, n) that takes each once,
// and returns its body as a function of the two. Otherwise that is nil.
func (p *planner) orderedPairs(t *term.Term) (n *term.Term, pair func(a, b *term.Term) *term.Term) {
	m, x := t.MonoidOf(), t.Vars[0]
	guard, inner := p.True, t.Args[1]
	if identity := p.Identity(m, t.Type); inner.Op == term.If {
		guard = p.Support(m, inner)
		if inner.Kind() == term.Bool { // the fold is one of the conjuncts
			inner = term.Find(inner, x, func(u *term.Term) bool { return u.Op == term.Fold })
			if inner == nil || m != or || p.And(p.Restrict(guard, inner), inner) != guard {
				return nil, nil
			}
			guard = p.Restrict(guard, inner)
		} else if inner = p.Assume(inner, guard); p.If(guard, inner, identity) != t.Args[1] {
			return nil, nil
		}
	}
	if t.IsTurn() || inner.Op != term.Fold || inner.MonoidOf() != m || t.Args[0].Op != term.Range || inner.Args[0].Op != term.Range || !readsData(inner, x) {
		return nil, nil
	}
	w, ok := p.windowOf(inner.Vars[0], inner.Args[1])
	n = t.Args[0].Args[0]
	when := p.Support(m, w.body)
	switch {
	case !ok:
		return nil, nil
	case w.lo.Equals(0) && w.hi == x:
	case w.lo == p.Plus(x, 1) && (w.hi == n || w.hi == p.Plus(n, 1)): // the last x has no pairs, and may be left out
		n = w.hi
	case !w.lo.Equals(0) || w.hi != n:
		return nil, nil
	case p.Implies(when, p.Less(x, w.y)):
		w.body = p.Assume(w.body, p.Less(x, w.y))
	case p.Implies(when, p.Less(w.y, x)):
		w.body = p.Assume(w.body, p.Less(w.y, x))
	default:
		return nil, nil
	}
	body := p.If(guard, w.body, p.Identity(m, t.Type))
	return n, func(a, b *term.Term) *term.Term { return p.Substitution(map[*term.Term]*term.Term{x: a, w.y: b})(body) }
}

// sameFunction reports whether two terms agree for every way that their
// comparisons can turn out.
func (j *joiner) sameFunction(s, t *term.Term) bool {
	j.Spend(10)
	atom := term.Find(j.Tuple(s, t), j.y, func(u *term.Term) bool { return j.comparison(u) != nil })
	if s == t || atom == nil {
		return s == t
	}
	return !slices.ContainsFunc([]*term.Term{j.And(atom, j.exclusions(atom)), j.Not(atom)}, func(c *term.Term) bool {
		return !j.sameFunction(j.Assume(s, c), j.Assume(t, c))
	})
}
