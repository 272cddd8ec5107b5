package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// This file finds the comparisons of a pair, however they are spelt.

// comparison reads t as a comparison of a key of y with one of x, or returns nil.
func (j *joiner) comparison(t *term.Term) *comparison {
	if t.Op != term.Eq && t.Op != term.Less && t.Op != term.LessEq || !j.mixed(t) || t.Is(term.Partial|term.Looping) {
		return nil
	}
	key, probe, relation := t.Args[0], t.Args[1], map[term.Op]string{term.Eq: "Equal", term.Less: "Less", term.LessEq: "LessEq"}[t.Op]
	flip := func() {
		relation = map[string]string{"Equal": "Equal", "Less": "Greater", "LessEq": "GreaterEq"}[relation]
	}
	if key.Kind() == term.Int {
		if t.Op == term.Less && probe.Equals(1) {
			probe, relation = j.Int(0), "LessEq"
		}
		key = j.Int(0)
		for _, part := range term.Operands(term.Add, t.Args[0]) {
			if part.Uses(j.y) {
				key = j.Add(key, part)
			} else {
				probe = j.Sub(probe, part)
			}
		}
		if j.Linear(key).Parts[0].Coef.Sign() < 0 {
			key, probe = j.Neg(key), j.Neg(probe)
			flip()
		}
	} else if probe.Uses(j.y) {
		key, probe = probe, key
		flip()
	}
	ordered := key.Kind() == term.Int || key.Kind() == term.Float || key.Kind() == term.String
	if key.Uses(j.x) || probe.Uses(j.y) || !ordered && (key.Kind() != term.Opaque || relation != "Equal") || key.Kind() == term.Int && mayBeHuge(t.Args[0]) {
		return nil
	}
	return &comparison{key, probe, relation}
}

// signed is comparison for an atom or its negation. Floats have no opposite
// comparison, because of NaN.
func (j *joiner) signed(t *term.Term) *comparison {
	if t.Op != term.If {
		return j.comparison(t)
	}
	c := j.comparison(t.Top())
	if c == nil || c.relation == "Equal" || c.key.Kind() == term.Float {
		return nil
	}
	c.relation = map[string]string{"Less": "GreaterEq", "LessEq": "Greater", "Greater": "LessEq", "GreaterEq": "Less"}[c.relation]
	return c
}

// expose is the rule that turns what depends on the order of a pair into tests of it.
func (j *joiner) expose(t *term.Term, expose func(*term.Term) *term.Term) *term.Term {
	if !j.mixed(t) {
		return t
	}
	switch t = j.Map(t, expose); {
	case t.Op == term.Cmp:
		return j.If(expose(j.Less(t.Args[0], t.Args[1])), j.Int(-1), j.Indicator(expose(j.Less(t.Args[1], t.Args[0]))))
	case t.Op == term.Abs:
		if negative := j.exactly(t.Args[0], j.ZeroOf(t.Type)); negative != nil {
			return j.If(expose(negative), j.Neg(t.Args[0]), t.Args[0])
		}
	case t.Op >= term.Min && t.Op <= term.MathMax && len(t.Args) == 2 && !slices.ContainsFunc(t.Args, maybeEmpty):
		if u, v := t.Args[0], t.Args[1]; j.exactly(u, v) != nil {
			if t.Op == term.Min || t.Op == term.MathMin {
				return j.If(expose(j.exactly(u, v)), u, v)
			}
			return j.If(expose(j.exactly(u, v)), v, u)
		}
	case t.Op == term.Eq || t.Op == term.Less || t.Op == term.LessEq:
		if c := j.bySigns(t); c != nil {
			return c
		}
	}
	return t
}

// exactly returns u < v for Ints, or for Reals that are data or their difference.
// Data is compared just as well on the machine, as long as it is finite.
func (j *joiner) exactly(u, v *term.Term) *term.Term {
	if u.Kind() == term.Int {
		return j.Less(u, v)
	}
	if v.Equals(0) && u.Op == term.Add && u.Args[1].Op == term.Neg {
		u, v = u.Args[0], u.Args[1].Args[0]
	} else if v.Equals(0) && u.Op == term.Convert && u.Args[0].Kind() == term.Int {
		return j.Less(u.Args[0], j.Int(0))
	}
	if u.Kind() != term.Real || u.Op != term.Convert || v.Op != term.Convert || u.Args[0].Type != v.Args[0].Type || j.mixed(u) || j.mixed(v) {
		return nil
	}
	j.needs = append(j.needs, j.finite(u), j.finite(v))
	return j.Less(u.Args[0], v.Args[0])
}

// bySigns rewrites a comparison of a difference, or of a product of two, with
// zero. It returns nil for any other atom.
func (j *joiner) bySigns(atom *term.Term) *term.Term {
	t, zero, op := atom.Args[0], atom.Args[1], atom.Op
	swapped := t.Equals(0)
	if swapped {
		t, zero = zero, t
	} else if op == term.Less && zero.Equals(1) && t.Kind() == term.Int {
		zero, op = j.Int(0), term.LessEq
	}
	if !zero.Equals(0) || t.Op != term.Mul && t.Kind() != term.Float {
		return nil
	}
	negative, positive := j.signs(t)
	if negative == nil {
		return nil
	} else if swapped {
		negative, positive = positive, negative
	}
	return map[term.Op]*term.Term{term.Less: negative, term.LessEq: j.Not(positive), term.Eq: j.Not(j.Or(negative, positive))}[op]
}

// signs returns when t is negative and when it is positive, or nils.
func (j *joiner) signs(t *term.Term) (negative, positive *term.Term) {
	switch {
	case t.Op == term.Mul && len(t.Args) == 2 && (t.Kind() == term.Int || t.Args[0].Op == term.Add && t.Args[1].Op == term.Add):
		n0, p0 := j.signs(t.Args[0])
		n1, p1 := j.signs(t.Args[1])
		if n0 == nil || n1 == nil {
			return nil, nil
		}
		return j.Or(j.And(n0, p1), j.And(p0, n1)), j.Or(j.And(n0, n1), j.And(p0, p1))
	case t.Kind() == term.Int:
		return j.Less(t, j.Int(0)), j.Less(j.Int(0), t)
	case t.Kind() != term.Float || t.Op != term.Add || t.Args[1].Op != term.Neg:
		return nil, nil
	}
	u, v := t.Args[0], t.Args[1].Args[0]
	if j.mixed(u) || j.mixed(v) {
		return nil, nil
	}
	// Between these sizes, no product of two differences overflows or underflows.
	for _, key := range []*term.Term{u, v} {
		size := j.Unary(term.Abs, key)
		j.needs = append(j.needs, j.And(j.Less(size, j.Floating(key.Type, 0x1p400)), j.Or(j.Less(j.Floating(key.Type, 0x1p-400), size), j.Eq(key, j.ZeroOf(key.Type)))))
	}
	return j.Less(u, v), j.Less(v, u)
}

// halved returns a sum over the pairs y < x as half of one over all pairs, if the
// body treats them alike and compares two keys by order, or none. That saves a
// sweep by position, or with two orders a factor of log n. Otherwise it returns nil.
func (p *planner) halved(t *term.Term) *term.Term {
	inner := t.Args[1]
	if t.MonoidOf() != sum || inner.Op != term.Fold || inner.MonoidOf() != sum || t.Args[0].Op != term.Range || inner.Args[0].Op != term.Range {
		return nil
	}
	x, n := t.Vars[0], t.Args[0].Args[0]
	if !inner.Args[0].Uses(x) || term.Asks(inner, x) || !readsData(inner, x) {
		return nil
	}
	w, ok := p.windowOf(inner.Vars[0], inner.Args[1])
	if !ok {
		return nil
	}
	below := w.lo.Equals(0) && w.hi == x
	above := w.lo == p.Plus(x, 1) && (w.hi == n || w.hi == p.Plus(n, 1)) // the last x has no pairs, and may be left out
	if above {
		n = w.hi
	} else if !below {
		return nil
	}
	u, v := p.Element(x.Name, p.Population(term.Range, n)), p.Element(w.y.Name, p.Population(term.Range, n))
	j := &joiner{planner: p, window: window{y: v}, x: u}
	pair := func(a, b *term.Term) *term.Term {
		return p.Substitution(map[*term.Term]*term.Term{x: a, w.y: b})(w.body)
	}
	exposed := p.Rewrite(pair(u, v), j.expose)
	var keys []*term.Term
	compares := false
	term.Walk(exposed, func(atom *term.Term) bool {
		c := j.comparison(atom)
		if compares = compares || c != nil; c != nil && c.relation != "Equal" {
			keys = append(keys, c.key)
		}
		return true
	})
	if !compares || len(distinct(keys)) == 1 || !j.sameFunction(exposed, p.Rewrite(pair(v, u), j.expose)) {
		return nil
	}
	all := p.Fold(sum, u, p.Fold(sum, v, p.If(p.Eq(u, v), p.ZeroOf(t.Type), pair(u, v))))
	return p.Quo(all, p.Number(t.Type, 2))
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
