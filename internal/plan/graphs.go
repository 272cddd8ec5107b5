package plan

import (
	"cmp"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A fold over graphs is read as a network (network.go), and then takes one of two ways.
//
//   - If its totals only have a term for each pair, the graph is a subset of the
//     pairs, and those fall into a few classes. A census of them gives closed forms,
//     which the loops around can lift in turn (edges.go).
//   - If individuals count their pairs, or it asks whether the graph is connected or
//     acyclic, a kernel sums over it and over the loops around it (vertices.go).
//
// A permutation is a relation in which each individual has one pair each way (permute.go).

func isOverPairs(w *term.Term) bool { return isEdgeWorld(w) || w.Domain.Op == term.Permutations }

// liftGraphs is overGraphs for a fold that has not yet been tried. It explains only the result.
func (p *planner) liftGraphs(t *term.Term, lift func(*term.Term) *term.Term) *term.Term {
	site, explaining := p.Site, p.explaining
	p.worlds, p.explaining = true, false
	result := p.overGraphs(t, false, lift)
	if p.Site, p.explaining = site, explaining; result != nil && explaining {
		p.explain(t, t.Args[1], result)
	}
	return result
}

// overGraphs lifts the fold t over worlds, as the source has it, if it or a loop
// inside it is over graphs. It returns nil if the inner loops are to be lifted
// first, which it prefers unless that has failed.
func (p *planner) overGraphs(t *term.Term, failed bool, lift func(*term.Term) *term.Term) *term.Term {
	m, site := t.MonoidOf(), p.Site
	worlds, body := p.joint(t, maxJointGraphs)
	if i := slices.IndexFunc(worlds, func(w *term.Term) bool { return w.Domain.Op == term.Permutations }); i >= 0 {
		return p.permuted(m, worlds, i, body, lift)
	} else if !slices.ContainsFunc(worlds, isEdgeWorld) {
		return nil
	}
	net, why := p.networkOf(m, worlds, body)
	if why != nil || len(net.counters) > 0 {
		if each := p.byIndividual(m, worlds, body, lift); each != nil {
			return each
		}
	}
	if why == nil {
		var lifted *term.Term
		reachable := net.inReach(lift)
		if reachable == p.False {
			return reachable
		} else if lifted, why = net.lifted(failed, lift); lifted != nil {
			return p.If(reachable, p.If(net.needs, lifted, p.Trap(t.Type, infiniteWeight)), p.Identity(m, t.Type))
		}
	}
	if why == nil || !isEdgeWorld(worlds[0]) {
		return nil
	}
	why.Loop = cmp.Or(why.Loop, site)
	return p.Unliftable(t.Type, why)
}

// maxJointGraphs is the most nested loops over worlds that are taken together with a graph.
const maxJointGraphs = 6

// lifted picks the way. It returns neither result if the inner loops are to go first.
func (net *network) lifted(failed bool, lift func(*term.Term) *term.Term) (*term.Term, *term.Refusal) {
	others := slices.DeleteFunc(slices.Clone(net.worlds), isEdgeWorld)
	counts := slices.ContainsFunc(net.counters, func(c *degree) bool { return !net.onlySearches(c) })
	if failed || counts || len(net.traits) > 0 || len(net.shapes) > 0 || len(net.counters) > 0 && net.m != sum {
		return net.byVertices(false, lift)
	}
	// The kernel merges like kinds of vertex and keeps exact numbers short, but it is slow with many sums.
	if len(net.counters) > 0 || len(others) > 0 && net.body.Kind().Exact() || slices.ContainsFunc(others, func(w *term.Term) bool { return w.Kind() == term.Assignment }) {
		if t, _ := net.byVertices(true, lift); t != nil {
			return t, nil
		}
	}
	var t *term.Term
	switch {
	case len(others) > 0 && !isEdgeWorld(net.worlds[0]) && !slices.ContainsFunc(net.worlds[len(others):], func(w *term.Term) bool { return !isEdgeWorld(w) }):
		return nil, nil
	case len(others) > 0:
		t = lift(net.overAll(net.m, slices.Concat(others, slices.DeleteFunc(slices.Clone(net.worlds), func(w *term.Term) bool { return !isEdgeWorld(w) })), net.body))
	case len(net.counters) > 0:
		t = net.ifFinite(lift(net.withoutSearches()))
	default:
		t = net.byEdges(lift)
	}
	if t != nil && net.refusalIn(t, net.worlds[0]) == nil {
		return t, nil
	}
	return net.byVertices(false, lift)
}

// inReach returns a quick test that a search passes if any values of the totals end it.
// The search for a panic seldom does, where a count is the index of a table.
func (net *network) inReach(lift func(*term.Term) *term.Term) *term.Term {
	if net.m != or {
		return net.True
	}
	most := net.Rewriter(func(t *term.Term, most func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Uses(net.worlds...):
			return t
		case t.Op == term.Edges:
			pairs, _ := net.digitsOfWorld(t.Args[0], sum, t)
			return pairs
		case t.Op == term.Card:
			return net.Size(t.Args[0])
		case t.Op == term.If && t.Args[0].Uses(net.worlds...):
			return net.Max(most(t.Args[1]), most(t.Args[2]))
		case t.Op == term.If, t.Op == term.Add, t.Op == term.Fold && t.MonoidOf() == sum:
			return nil
		}
		return t
	})
	values, counts := map[*term.Term]*term.Term{}, []*term.Term{}
	for _, t := range net.totals {
		if t.of.Kind() == term.Int && t.of.NonNegative() && !most(t.of).Uses(net.worlds...) {
			counts = append(counts, net.Element("count", net.Population(term.Range, net.Plus(lift(most(t.of)), 1))))
			values[t.of] = counts[len(counts)-1]
		}
	}
	test := net.with(values)
	for _, w := range net.worlds {
		test = net.Forget(test, w)
	}
	if test = lift(net.overAll(or, counts, test)); test.Is(term.Looping | term.Partial | term.Ordered) {
		return net.True
	}
	return test
}

// byIndividual lifts a sum or a search over worlds that distributes over one over
// individuals, or other worlds, as one for each, in which that one is named. Otherwise it returns nil.
func (p *planner) byIndividual(m term.Monoid, worlds []*term.Term, body *term.Term, lift func(*term.Term) *term.Term) *term.Term {
	net := &network{planner: p, worlds: worlds}
	distributes := func(loop *term.Term) bool {
		return m == sum && isLinear(body, loop) || m == or && body == p.And(p.Restrict(body, loop), loop)
	}
	var loop *term.Term
	term.Walk(body, func(t *term.Term) bool {
		if loop == nil && t.Op == term.Fold && t.MonoidOf() == m && (net.isLoop(t) || t.Vars[0].IsWorld() && t.Uses(worlds...)) && !t.Args[0].Uses(worlds...) && outside(t, body, nil) && distributes(t) {
			loop = t
		}
		return t.Uses(worlds...) && len(t.Vars) == 0
	})
	if loop == nil {
		return nil
	}
	each := p.Replace(body, map[*term.Term]*term.Term{loop: loop.Args[1]}, worlds...)
	t := p.Fold(m, loop.Vars[0], p.overAll(m, worlds, each))
	if body.Kind() == term.Real && !loop.Vars[0].IsWorld() { // 0·Inf is NaN
		none := p.overAll(m, worlds, p.Replace(body, map[*term.Term]*term.Term{loop: p.ZeroOf(loop.Type)}, worlds...))
		t = p.If(p.Less(p.Int(0), loop.Args[0].Args[0]), t, none)
	}
	if t = lift(t); p.check(t) == nil {
		return p.ifFinite(t)
	}
	return nil
}

// onlySearches reports whether all that matters of a count is whether it is 0.
func (net *network) onlySearches(c *degree) bool {
	limit, period := net.limitOf(c)
	return limit != nil && limit.Equals(1) && period.Equals(0)
}

// limitOf returns a number from which on only the remainder of a count by period matters.
// A period of 0 is none. If there is no such number, it returns nils.
func (net *network) limitOf(c *degree) (limit, period *term.Term) {
	var vertices []*term.Term
	for _, t := range net.totals {
		vertices = append(vertices, t.vertex)
	}
	period = net.Int(0)
	uses := net.Rewrite(net.Tuple(vertices...), func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if t.Op != term.Rem && t.Op != term.Mod || !t.Uses(c.v) || !t.Args[0].NonNegative() || !net.isFixed(t.Args[1]) {
			return nil
		} else if _, _, ok := net.Affine(t.Args[0], c.v); !ok {
			return nil
		}
		if k := net.Unary(term.Abs, t.Args[1]); period.Equals(0) || period == k {
			period = k
		} else {
			period = net.Mul(period, k)
		}
		return net.NewVar("", term.IntType)
	})
	limit, onlyCompared := net.pastComparisons(c.v, uses, func(t *term.Term) bool {
		return !t.Uses(net.degrees()...) && (!t.Uses(net.worlds...) || t.Bounds().Within(term.Int64s)) && outside(t, net.Tuple(append(net.worlds, net.body, net.x)...), nil)
	})
	switch {
	case !onlyCompared:
		return nil, nil
	case limit.Uses(net.worlds...):
		limit = net.BigInt(limit.Bounds().Hi)
	case limit.Uses(net.x):
		limit = net.Max(net.Int(1), net.individuals(term.Monoid{Op: term.Max}, net.x, limit, false))
	}
	return limit, period
}

// isFixed reports whether t is the same for every individual and world.
func (net *network) isFixed(t *term.Term) bool {
	return !t.Uses(net.worlds...) && outside(t, net.body, nil)
}

func (net *network) degrees() (vs []*term.Term) {
	for _, c := range net.counters {
		vs = append(vs, c.v)
	}
	return vs
}

// withoutSearches returns the fold with no "exists" inside a loop. For each individual,
// "has such a pair" is "may have any" less "has none". So there is a set of those
// that have none, each of whom weighs -1 if the body takes it to have one.
func (net *network) withoutSearches() *term.Term {
	x, typ := net.x, net.body.Type
	vertices, sign, forbidden := map[*total]*term.Term{}, net.Int(0), net.False
	for _, t := range net.totals {
		vertices[t] = t.vertex
	}
	var sets []*term.Term
	for _, c := range net.counters {
		users := slices.DeleteFunc(slices.Clone(net.totals), func(t *total) bool { return !t.vertex.Uses(c.v) })
		none := net.Element("none", net.Population(term.Subsets, net.n))
		if must := net.mustHave(c, users); must != nil { // the body is 0 unless they all have one
			if test, ok := net.Solve(must, x); ok && test.Op == term.Less && test.Holds {
				none = net.Element("none", net.Population(term.Subsets, net.Min(test.Value, net.n)))
			} else {
				forbidden = net.Or(forbidden, net.Fold(or, x, net.And(net.Has(none, x), net.Not(must))))
			}
			vertices[users[0]], sign = net.Subst(vertices[users[0]], c.v, net.Int(1)), net.Add(sign, net.Card(net.n, none))
		} else {
			some := net.Element("some", net.Population(term.Subsets, net.n))
			for _, t := range users {
				vertices[t] = net.If(net.Has(some, x), net.Subst(vertices[t], c.v, net.Int(1)), net.Subst(vertices[t], c.v, net.Int(0)))
			}
			forbidden = net.Or(forbidden, net.Fold(or, x, net.Not(net.Or(net.Has(some, x), net.Has(none, x)))))
			sets, sign = append(sets, some), net.Add(sign, net.Card(net.n, some, none))
		}
		sets = append(sets, none)
		forbidden = net.Or(forbidden, net.Fold(or, x, net.Fold(or, net.y, net.And(net.Has(none, x), net.Less(net.Int(0), c.each)))))
	}
	values := map[*term.Term]*term.Term{}
	for _, t := range net.totals {
		if vertices[t] != t.vertex {
			values[t.of] = net.Combine(t.m, net.Fold(t.m, x, vertices[t]), net.Fold(t.m, x, net.Fold(t.m, net.y, t.pair)))
		}
	}
	inner := net.overAll(sum, net.worlds, net.If(forbidden, net.ZeroOf(typ), net.with(values)))
	return net.overAll(sum, sets, net.Mul(net.Pow(net.Number(typ, -1), sign), inner))
}

// mustHave returns who must have a positive count, if that is all that the body asks of it, or nil.
func (net *network) mustHave(c *degree, users []*total) *term.Term {
	if len(users) != 1 || !net.forbids(users[0]) {
		return nil
	}
	lacks, has := net.Subst(users[0].vertex, c.v, net.Int(0)), net.Subst(users[0].vertex, c.v, net.Int(1))
	must := net.Restrict(lacks, net.Not(has))
	if !net.Implies(has, lacks) || must.Uses(net.degrees()...) {
		return nil
	}
	return must
}
