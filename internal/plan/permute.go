package plan

import (
	"cmp"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// permuted lifts the fold of body over the worlds with something else in place of the permutation
// worlds[i]: a few values, a set or a code, if that is all that body sees of it, or else a relation.
func (p *planner) permuted(m term.Monoid, worlds []*term.Term, i int, body *term.Term, lift func(*term.Term) *term.Term) *term.Term {
	if t := p.asValues(m, worlds[i], body, nil, nil); t != nil {
		return lift(p.overAll(m, slices.Delete(slices.Clone(worlds), i, i+1), t))
	} else if t := p.byIndividual(m, worlds, body, lift); t != nil {
		return t
	}
	for _, simpler := range []func(m term.Monoid, w, body *term.Term) (world, rewritten *term.Term){p.asChoice, p.asCode} {
		if w, t := simpler(m, worlds[i], body); w != nil {
			return lift(p.overAll(m, slices.Replace(slices.Clone(worlds), i, i+1, w), t))
		}
	}
	return lift(p.asRelation(m, worlds, i, body))
}

func isValueOf(w *term.Term) func(*term.Term) bool {
	return func(t *term.Term) bool { return t.Op == term.ValueOf && t.Args[0] == w }
}

// shuffled returns the fold of t over the ways to order some groups of the given sizes.
func (p *planner) shuffled(m term.Monoid, t *term.Term, sizes ...*term.Term) *term.Term {
	typ := term.IntType
	if m == sum {
		typ = t.Type
	}
	ways := p.Number(typ, 1)
	for _, n := range sizes {
		ways = p.Mul(ways, p.share("factorial", []*term.Term{n, p.ZeroOf(typ)}, func() *term.Term {
			i := p.Element("i", p.Population(term.Range, n))
			return p.Plain(product, i, p.Convert(p.Plus(i, 1), typ), nil)
		}))
	}
	switch {
	case m == sum:
		return p.scaled(p.True, ways, t)
	case m.Idempotent():
		return t
	}
	return p.Repeat(m, t, ways)
}

// namedValue returns a value in t of an individual that t does not choose, or nil.
func namedValue(t, w *term.Term) *term.Term {
	return term.Find(t, w, func(u *term.Term) bool { return isValueOf(w)(u) && !u.Args[1].Uses(w) && outside(u, t, nil) })
}

// maxNamedValues bounds the named individuals whose values are looped over.
const maxNamedValues = 4

// asValues returns the fold of t over the permutations w that give the named these
// values, if t only sees the values of a few named individuals. Otherwise it returns nil.
func (p *planner) asValues(m term.Monoid, w, t *term.Term, named, values []*term.Term) *term.Term {
	n := w.Domain.Args[0]
	if !t.Uses(w) {
		return p.shuffled(m, t, p.Plus(n, int64(-len(named))))
	}
	value := namedValue(t, w)
	if value == nil || len(named) == maxNamedValues {
		return nil
	}
	who, v, isNew := value.Args[1], p.Element("value", p.Population(term.Range, n)), p.True
	with := func(v *term.Term) *term.Term { return p.Replace(t, map[*term.Term]*term.Term{value: v}, w) }
	all := p.asValues(m, w, with(v), append(slices.Clip(named), who), append(slices.Clip(values), v))
	if all == nil {
		return nil
	}
	for _, other := range values {
		isNew = p.And(isNew, p.Not(p.Eq(v, other)))
	}
	all = p.Fold(m, v, p.If(isNew, all, p.Identity(m, t.Type)))
	unless := func(c, known *term.Term) {
		if c != p.False {
			all = p.If(c, p.asValues(m, w, p.Assume(with(known), c), named, values), all)
		}
	}
	for i, other := range named {
		unless(p.Eq(who, other), values[i])
	}
	unless(p.Not(p.InRange(who, n)), p.Int(0))
	return all
}

// asChoice returns a set, and body in terms of it, if body only folds over the values of
// the first k individuals and over those of the rest. Each set stands for k! (n-k)! permutations.
func (p *planner) asChoice(m term.Monoid, w, body *term.Term) (set, rewritten *term.Term) {
	n := w.Domain.Args[0]
	set = p.Element(w.Name, p.Population(term.Subsets, n))
	var cut *term.Term
	rewritten = p.Rewrite(body, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(w) {
			return t
		} else if t.Op != term.Fold || t.Args[0].Op != term.Range || t.Args[0].Uses(w) {
			return nil
		}
		x, population, each := p.align(t.Vars[0], t.Args[1])
		v, identity := p.Element(x.Name, p.Population(term.Range, n)), p.Identity(t.MonoidOf(), t.Type)
		at := p.Element(x.Name, v.Domain)
		inside := p.If(p.contains(population, at), p.Subst(each, x, at), identity)
		inside = p.Replace(inside, map[*term.Term]*term.Term{p.Node(term.ValueOf, term.IntType, term.Attr{}, w, at): v}, w)
		ts, given := p.testsOn(at, inside), [2]map[*term.Term]*term.Term{{}, {}}
		for _, atom := range ts.splits {
			if test, ok := p.Solve(atom, at); ok && test.Op == term.Less && outside(test.Value, body, w) && cmp.Or(cut, test.Value) == test.Value {
				cut, given[0][atom], given[1][atom] = test.Value, p.Bool(test.Holds), p.Bool(!test.Holds)
			}
		}
		inside = p.If(p.Has(set, v), p.Replace(inside, given[0], at), p.Replace(inside, given[1], at))
		outsider := p.If(p.InRange(x, n), identity, p.Assume(each, p.Not(p.InRange(x, n))))
		if inside.Uses(at, w) || outsider.Uses(w) {
			return t
		}
		_, _, who := p.align(t.Vars[0], p.Tuple(t.Args[1], t.Vars[0]))
		sign, offset, _ := p.Affine(p.Proj(who, 1), x)
		back := p.Mul(sign, p.Sub(t.Vars[0], offset))
		return p.Combine(t.MonoidOf(), term.Named(p.Fold(t.MonoidOf(), v, inside), t.Name), p.Fold(t.MonoidOf(), t.Vars[0], p.Subst(outsider, x, back)))
	})
	if rewritten.Uses(w) {
		return nil, nil
	}
	k := p.Size(p.Min(cmp.Or(cut, n), n))
	return set, p.If(p.Eq(p.Card(n, set), k), p.shuffled(m, rewritten, k, p.Sub(n, k)), p.Identity(m, body.Type))
}

// asCode returns an assignment, and body in terms of it, if body only counts for each x
// how many of those before it have a greater value. By Lehmer's code, those counts are
// independent, and that for x is any of 0..x. The same holds for those after it. The
// values fall from x to x+1 just if the count of those before rises.
func (p *planner) asCode(m term.Monoid, w, body *term.Term) (code, rewritten *term.Term) {
	n := w.Domain.Args[0]
	code = p.Element(w.Name, p.Assignments(n, p.Max(n, p.Int(1))))
	var after []bool
	others := func(x *term.Term) *term.Term {
		if after[0] {
			return p.Size(p.Plus(p.Sub(n, x), -1))
		}
		return p.Size(x)
	}
	valueOf := func(w, x *term.Term) *term.Term { return p.Node(term.ValueOf, term.IntType, term.Attr{}, w, x) }
	rewritten = p.Rewrite(body, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(w) {
			return t
		} else if x, falls, ok := p.descentIn(t, w); ok {
			after = append(after, false)
			if after[0] || p.And(p.InRange(x, n), p.InRange(p.Plus(x, 1), n)) != p.True {
				return t
			}
			return p.Eq(p.Less(valueOf(code, x), valueOf(code, p.Plus(x, 1))), p.Bool(falls))
		} else if t.Op != term.Fold || t.Args[0].Op != term.Range {
			return nil
		}
		own := term.Find(t.Args[1], t.Vars[0], isValueOf(w))
		outer := term.Find(t.Args[1], w, func(u *term.Term) bool { return isValueOf(w)(u) && !u.Uses(t.Vars[0]) })
		if own == nil || outer == nil || !t.Uses(outer.Free()...) || !outside(outer, t, nil) {
			return nil
		}
		x, identity := outer.Args[1], p.Identity(t.MonoidOf(), t.Type)
		y, population, each := p.align(t.Vars[0], p.Replace(t.Args[1], map[*term.Term]*term.Term{outer: p.anyone}, w))
		if p.Less(population.lo, p.Int(0)) != p.False || p.Less(p.Size(n), population.hi) != p.False && population.hi != n {
			return nil
		}
		at := p.Element(y.Name, p.Population(term.Range, n))
		each = p.If(p.contains(population, at), p.Subst(each, y, at), identity)
		below, above := p.Assume(each, p.Less(at, x)), p.Assume(each, p.Less(x, at))
		isAfter := below == identity
		if isAfter {
			below, above = above, below
		}
		greater, less := p.Assume(below, p.Less(p.anyone, valueOf(w, at))), p.Assume(below, p.Less(valueOf(w, at), p.anyone))
		self := p.Subst(p.Subst(each, at, x), p.anyone, outer)
		if after = append(after, isAfter); above != identity || after[0] != isAfter || p.Tuple(greater, less, self).Uses(at, w, p.anyone) {
			return t
		}
		count := valueOf(code, x)
		return p.Combine(t.MonoidOf(), self, p.Repeat(t.MonoidOf(), greater, count), p.Repeat(t.MonoidOf(), less, p.Size(p.Sub(others(x), count))))
	})
	if rewritten.Uses(w) || len(after) == 0 {
		return nil, nil
	}
	x := p.Element("x", p.Population(term.Range, n))
	return code, p.If(p.Fold(or, x, p.Less(others(x), valueOf(code, x))), p.Identity(m, body.Type), rewritten)
}

// descentIn reports whether t compares the values of x and x+1, and whether it says that they fall.
func (p *planner) descentIn(t, w *term.Term) (x *term.Term, falls, ok bool) {
	if t.Op != term.Less || !isIntTest(t) {
		return nil, false, false
	}
	parts := p.Linear(t.Args[0]).Parts
	if len(parts) != 2 || !isValueOf(w)(parts[0].Term) || !isValueOf(w)(parts[1].Term) {
		return nil, false, false
	}
	first, second := parts[0].Term, parts[1].Term
	if p.Sub(first.Args[1], second.Args[1]).Equals(1) {
		first, second = second, first
	}
	falls = t == p.Less(second, first) || t == p.LessEq(second, first)
	rises := t == p.Less(first, second) || t == p.LessEq(first, second)
	return first.Args[1], falls, (falls || rises) && p.Sub(second.Args[1], first.Args[1]).Equals(1) && !first.Args[1].Uses(w)
}

// asRelation returns the fold of body over the worlds, with the assignment or permutation
// worlds[i] as a relation from each individual to its value.
func (p *planner) asRelation(m term.Monoid, worlds []*term.Term, i int, body *term.Term) *term.Term {
	w, identity := worlds[i], p.Identity(m, body.Type)
	n, values := w.Domain.Args[0], w.Domain.Args[1]
	with := func(t, value, v *term.Term) *term.Term { return p.Replace(t, map[*term.Term]*term.Term{value: v}, w) }
	r := p.Element(w.Name, p.Pairs(term.Relations, n, values))
	// overValue folds what f makes of t over the one value that is paired with an individual.
	overValue := func(m term.Monoid, t, value *term.Term, f func(t, paired *term.Term) *term.Term) *term.Term {
		y, present := p.Element("value", p.Population(term.Range, values)), p.InRange(value.Args[1], n)
		all := p.Fold(m, y, f(with(t, value, y), p.Edge(r, value.Args[1], y)))
		if present == p.True {
			return all
		}
		return p.If(present, all, f(with(t, value, p.Int(0)), p.True))
	}
	related := p.Rewriter(func(t *term.Term, related func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Uses(w):
			return t
		case t.Op == term.Eq && isIntTest(t):
			for _, part := range p.Linear(t.Args[0]).Parts {
				v := p.NewVar("", term.IntType)
				if test, ok := p.Solve(with(t, part.Term, v), v); ok && isValueOf(w)(part.Term) && test.When == p.True && !p.Tuple(test.Value, part.Term.Args[1]).Uses(w) {
					return p.Edge(r, part.Term.Args[1], test.Value)
				}
			}
		case t.Op == term.Fold:
			x, inner := t.Vars[0], related(t.Args[1])
			value := term.Find(inner, x, func(u *term.Term) bool { return isValueOf(w)(u) && !u.Args[1].Uses(w) && outside(u, inner, nil) })
			if value != nil {
				inner = overValue(t.MonoidOf(), inner, value, func(each, paired *term.Term) *term.Term {
					return p.If(paired, related(each), p.Identity(t.MonoidOf(), t.Type))
				})
			}
			return p.Rebuild(t, []*term.Term{t.Args[0], inner})
		}
		return nil
	})
	x, y := p.Element("x", p.Population(term.Range, n)), p.Element("y", p.Population(term.Range, values))
	wrong := p.Fold(or, x, p.Not(p.Eq(p.Fold(sum, y, p.Indicator(p.Edge(r, x, y))), p.Int(1))))
	if w.Domain.Op == term.Permutations {
		wrong = p.Or(wrong, p.Fold(or, y, p.Not(p.Eq(p.Fold(sum, x, p.Indicator(p.Edge(r, x, y))), p.Int(1)))))
	}
	worlds = slices.Replace(slices.Clone(worlds), i, i+1, r)
	var named func(t *term.Term, depth int) *term.Term // takes the values of named individuals one by one
	named = func(t *term.Term, depth int) *term.Term {
		t = related(t)
		value := namedValue(t, w)
		switch {
		case value != nil && depth < maxTraits:
			return overValue(m, t, value, func(each, paired *term.Term) *term.Term { return named(p.If(paired, each, identity), depth+1) })
		case t.Uses(w):
			return p.Unliftable(t.Type, &term.Refusal{Category: term.Individual, Site: cmp.Or(term.Find(t, w, isValueOf(w)), t).Site, Loop: p.Site,
				Reason: "it follows the assignment from one individual to a second and on to a third, or carries a value from turn to turn; look at two individuals at a time, as f.At(f.At(x)) == x does"})
		}
		return p.overAll(m, worlds, p.If(wrong, identity, t))
	}
	return named(body, 0)
}
