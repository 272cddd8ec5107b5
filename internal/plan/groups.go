package plan

import (
	"go/types"
	"math"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// Individuals whose data agree in all that a body reads are alike to it. The
// twin finds those groups in one pass, and computes the body once for each.
// This is the last resort for a loop over data: how much it gains depends on how
// few the groups are, so the twin estimates that before it starts.

// readsOf returns the values that body reads of x, each as a term in p.anyone. A
// read uses no variable for which inner is true. If body tells x from others in
// any other way, but for tests of equality and those that skip accepts, ok is false.
func (p *planner) readsOf(x, body *term.Term, inner, skip func(*term.Term) bool) (reads []*term.Term, ok bool) {
	ok = true
	term.Walk(body, func(t *term.Term) bool {
		if !t.Uses(x) || skip(t) {
			return false
		}
		if !slices.ContainsFunc(t.Free(), func(v *term.Term) bool { return v != x && inner(v) }) {
			if isKey(t) && !t.Is(term.Partial|term.Looping) && !t.Uses(p.anyone) && (t.Kind() == term.Bool || readsData(t, x) || isDivision(t)) {
				reads = append(reads, p.Subst(t, x, p.anyone))
				return false
			}
		} else if test, solved := p.Solve(t, x); solved && test.Op == term.Eq && test.Value.Op == term.Var {
			return false
		}
		ok = ok && t != x
		return ok
	})
	return distinct(reads), ok
}

// isKey reports whether t can be the key of a Go map.
func isKey(t *term.Term) bool {
	if maybeEmpty(t) {
		return false
	}
	switch t.Kind() {
	case term.Int:
		return fitKeys(t)
	case term.Opaque:
		_, isBasic := t.Type.Go.Underlying().(*types.Basic)
		return isBasic && t.Type.Go.Underlying().(*types.Basic).Info()&(types.IsFloat|types.IsComplex) == 0
	}
	return t.Kind() == term.Bool || t.Kind() == term.String || t.Kind() == term.Float
}

var uint64s = term.ValuesOf(types.Typ[types.Uint64], "")

// fitKeys reports whether one Go type holds all the values of ts.
func fitKeys(ts ...*term.Term) bool {
	within := func(values term.Interval) bool {
		return !slices.ContainsFunc(ts, func(t *term.Term) bool { return !t.Bounds().Within(values) })
	}
	return ts[0].Kind() != term.Int || within(term.Int64s) || within(uint64s)
}

// clamped returns the int64 nearest to t.
func (p *planner) clamped(t *term.Term) *term.Term {
	return p.Max(p.Int(math.MinInt64), p.Min(p.Int(math.MaxInt64), t))
}

// asKeys returns terms of one kind as values of one Go type, clamped unless they [fitKeys].
func (p *planner) asKeys(ts ...*term.Term) []*term.Term {
	if ts[0].Kind() != term.Int {
		return ts
	}
	typ, class := types.Typ[types.Int64], term.Signed
	if !slices.ContainsFunc(ts, func(t *term.Term) bool { return !t.Bounds().Within(uint64s) }) {
		typ, class = types.Typ[types.Uint64], term.Unsigned
	}
	keys := make([]*term.Term, len(ts))
	for i, t := range ts {
		if class == term.Signed {
			t = p.clamped(t)
		}
		keys[i] = p.Export(t, typ, class)
	}
	return keys
}

// groupsOf returns the kernel.Groups of [0, n) by the given reads.
func (p *planner) groupsOf(n *term.Term, reads []*term.Term) *term.Term {
	return p.share("groups", append(slices.Clip(reads), n), func() *term.Term {
		var labels []*term.Term
		for _, read := range reads {
			key := p.asKeys(read)[0]
			if read.Kind() == term.Float { // NaN is like itself, and -0 unlike 0
				key = p.Node(term.Kernel, p.GoType(types.Typ[types.Uint64]), term.Attr{Text: "Bits", N: 1}, p.Population(term.Range, p.Int(1)), key)
			}
			labels = append(labels, p.Kernel(p.HandleOf("*Labels"), "Label", "n", n, p.ToInt64(n), p.ForEach(n, p.anyone, key)))
		}
		return term.Named(p.Kernel(p.HandleOf("*Groups"), "Group", "n", n, p.ToInt64(n), p.List(p.ArrayOf(p.HandleOf("*Labels")), labels...)), "groups")
	})
}

// eachGroup returns a variable over the groups.
func (p *planner) eachGroup(groups *term.Term) *term.Term {
	n := p.IntMethod(groups, "Len")
	term.Named(n.Args[0], "groups")
	return p.Element("group", p.Population(term.Range, n))
}

// A share of a group is some of its individuals, who give one answer to a world.
type share struct {
	size    *term.Term
	answers map[*term.Term]*term.Term // for the questions about x
	// has reports whether an individual of the group is in this share.
	has func(who *term.Term) *term.Term
}

// overGroups folds body over the x in population, group by group. The individuals
// that x is compared with are taken out of their groups.
func (p *planner) overGroups(m term.Monoid, x, body, groups *term.Term, population class, isNamed func(*term.Term) bool, shares func(group *term.Term) []share) *term.Term {
	identity, ts := p.Identity(m, body.Type), p.testsOn(x, body)
	settled := map[*term.Term]*term.Term{}
	for _, atom := range ts.equals {
		if test, _ := p.Solve(atom, x); isNamed(test.Value) {
			settled[atom] = p.False
		}
	}
	r := p.rosterOf(population, slices.DeleteFunc(ts.named, func(t *term.Term) bool { return !isNamed(t) }))
	group, each := p.eachGroup(groups), identity
	for _, sh := range shares(group) {
		for i, who := range r.named {
			sh.size = p.Sub(sh.size, p.Indicator(p.And(r.counts[i], p.Eq(p.IntMethod(groups, "Of", who), group), sh.has(who))))
		}
		value := p.Subst(p.Replace(p.Replace(body, settled, x), sh.answers, x), x, term.Named(p.IntMethod(groups, "First", group), x.Name))
		each = p.Combine(m, each, p.Repeat(m, value, sh.size))
	}
	all := p.Plain(m, group, each, nil)
	for i, who := range r.named {
		all = p.Combine(m, all, p.If(r.counts[i], p.Subst(body, x, who), identity))
	}
	return all
}

// byGroups lifts a fold over data that would be repeated for each turn of an
// outer loop, or that repeats such a fold itself. Otherwise it returns nil.
func (p *planner) byGroups(m term.Monoid, x, body *term.Term) *term.Term {
	repeats := term.Find(body, x, func(t *term.Term) bool { return t.IsPlain() && p.Why(t) == nil && len(turnsOf(t.Args[0])) > 0 }) != nil
	if term.Asks(body, x) || !readsData(body, x) || outerIndividual(p.Fold(m, x, body)) == nil && !repeats {
		return nil
	}
	w, ok := p.windowOf(x, body)
	if !ok || p.startsInside(w) != p.True {
		return nil
	}
	return p.windowByGroups(m, w)
}

// windowByGroups is byGroups for a window, which it splits wherever an outer
// individual cuts it.
func (p *planner) windowByGroups(m term.Monoid, w window) *term.Term {
	if !w.body.Uses(w.y) {
		return p.Repeat(m, w.body, p.sizeOf(w.class))
	}
	for _, atom := range p.testsOn(w.y, w.body).splits {
		if test, _ := p.Solve(atom, w.y); varies(test.Value) {
			all := p.Identity(m, w.body.Type)
			for _, holds := range []bool{true, false} {
				body := p.Assuming(p.Literal(term.Literal{Atom: atom, Holds: holds}), w.y)(w.body)
				half := p.windowByGroups(m, window{p.below(w.class, test.Value, holds == test.Holds), w.y, w.whole, body})
				if half == nil {
					return nil
				}
				all = p.Combine(m, all, half)
			}
			return all
		}
	}
	reads, ok := p.readsOf(w.y, w.body, func(v *term.Term) bool { return !isParameter(v) }, func(*term.Term) bool { return false })
	if !ok {
		return nil
	}
	groups := p.groupsOf(w.whole, reads)
	return p.overGroups(m, w.y, w.body, groups, w.class, varies, func(group *term.Term) []share {
		size := p.IntMethod(groups, "Count", group, w.lo, w.hi)
		if w.lo.Equals(0) && w.hi == w.whole {
			size = p.IntMethod(groups, "Size", group)
		}
		return []share{{size: size, has: func(*term.Term) *term.Term { return p.True }}}
	})
}

// byChoices folds body over the subsets s by trying each choice of how many to
// take from each group. If it cannot, it returns nil and perhaps the reason.
func (p *planner) byChoices(m term.Monoid, s, body *term.Term) (*term.Term, *term.Refusal) {
	if s.Kind() != term.Set {
		return nil, nil
	}
	body = p.countsAsFolds(s, body)
	inner := func(v *term.Term) bool { return !outside(v, body, s) }
	n, reads, why := p.readsForChoices(s, body, inner)
	if why != nil {
		return nil, why
	}
	groups := p.groupsOf(n, reads)
	choices := term.Named(p.Method(term.IntType, groups, "Choices"), "choices")
	choice := p.Element("choice", p.Population(term.Range, choices))
	taken := func(group *term.Term) *term.Term { return p.IntMethod(groups, "Taken", choice, group) }
	member := func(who *term.Term) *term.Term { return p.Has(s, who) }

	t := p.Rewrite(body, func(t *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Uses(s):
			return t
		case t.Op == term.Has && t.Args[0] == s && outside(t.Args[1], body, s): // a group of one
			return p.Less(p.Int(0), taken(p.IntMethod(groups, "Of", t.Args[1])))
		case t.Op != term.Fold || !t.IsPlain() || !asksOnly(t, s):
			return nil
		}
		x, population := t.Vars[0], class{lo: p.Int(0), hi: t.Args[0].Args[0]}
		return rewrite(p.overGroups(t.MonoidOf(), x, rewrite(t.Args[1]), groups, population, func(who *term.Term) bool { return !outside(who, body, s) }, func(group *term.Term) []share {
			within := func(size *term.Term) *term.Term {
				return p.If(p.Less(p.IntMethod(groups, "First", group), p.Min(n, population.hi)), size, p.Int(0))
			}
			if population.hi == n {
				within = func(size *term.Term) *term.Term { return size }
			}
			return []share{
				{within(taken(group)), map[*term.Term]*term.Term{member(x): p.True}, member},
				{within(p.Sub(p.IntMethod(groups, "Size", group), taken(group))), map[*term.Term]*term.Term{member(x): p.False}, func(who *term.Term) *term.Term { return p.Not(member(who)) }},
			}
		}))
	})
	if t.Uses(s) {
		return nil, nil
	}

	typ, group := term.IntType, p.eachGroup(groups)
	if m == sum {
		typ = t.Type
	}
	if n != s.Domain.Args[0] { // nobody outside the population is taken
		stray := p.And(p.Less(p.Int(0), taken(group)), p.Not(p.Less(p.IntMethod(groups, "First", group), s.Domain.Args[0])))
		t = p.If(p.Plain(or, group, stray, nil), p.Identity(m, t.Type), t)
	}
	ways := p.Plain(product, group, p.Choose(typ, p.IntMethod(groups, "Size", group), taken(group)), nil)
	switch when := p.Support(m, t); {
	case m == sum:
		t = p.If(when, p.Mul(p.Assume(t, when), ways), p.ZeroOf(typ))
	case !m.Idempotent():
		t = p.Repeat(m, t, ways)
	}
	return p.Plain(m, choice, t, nil), nil
}

// countsAsFolds turns each count of the world w into questions about the variable of a fold.
func (p *planner) countsAsFolds(w, body *term.Term) *term.Term {
	return p.Rewrite(body, func(t *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(w) {
			return t
		} else if t.Op != term.Card {
			return nil
		}
		x := p.Element("x", p.Population(term.Range, rewrite(t.Args[0])))
		return p.Plain(sum, x, p.Indicator(p.contains(class{lo: p.Int(0), hi: x.Domain.Args[0], in: t.Args[1:]}, x)), &term.Refusal{
			Category: term.Order, Site: t.Site, Reason: "it counts members between bounds that move with an individual, in a way that liftgen cannot follow; ask about neighbours at fixed offsets, or about all those before it"})
	})
}

// readsForChoices returns the population that holds everyone whom body asks s
// about, and the reads that tell its groups apart.
func (p *planner) readsForChoices(s, body *term.Term, inner func(*term.Term) bool) (n *term.Term, reads []*term.Term, why *term.Refusal) {
	ends := []*term.Term{s.Domain.Args[0]}
	var loops []*term.Term
	term.Walk(body, func(t *term.Term) bool {
		switch {
		case t.Op == term.Has && t.Args[0] == s && outside(t.Args[1], body, s):
			reads = append(reads, p.Eq(p.anyone, t.Args[1]))
		case t.IsPlain() && asksOnly(t, s):
			loops = append(loops, t)
		}
		return t.Uses(s)
	})
	slices.SortFunc(loops, term.ByID) // the innermost has the best reason
	for _, loop := range loops {
		x := loop.Vars[0]
		more, ok := p.readsOf(x, loop.Body()[0], inner, func(t *term.Term) bool { return t == p.Has(s, x) })
		other := term.Find(loop, s, func(t *term.Term) bool { return t.Op == term.Has && t.Args[1] != x && t.Args[1].Uses(x) })
		if !ok || other != nil || loop.Op != term.Fold || !outside(loop.Args[0], body, s) {
			if p.Why(loop) == nil {
				return nil, nil, p.whyUncounted(loop, s)
			}
			refusal := *p.Why(loop)
			return nil, nil, &refusal
		}
		reads, ends = append(reads, more...), append(ends, loop.Args[0].Args[0])
	}
	n = p.Max(ends...)
	for _, end := range ends {
		if end != n {
			reads = append(reads, p.Less(p.anyone, end))
		}
	}
	return n, distinct(reads), nil
}
