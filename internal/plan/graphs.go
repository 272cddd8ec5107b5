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
	if why != nil || len(net.counters) > 0 || m == or && len(worlds) > 1 {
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
	graphs := slices.DeleteFunc(slices.Clone(net.worlds), func(w *term.Term) bool { return !isEdgeWorld(w) })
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
	case len(others) > 0 && slices.Equal(net.worlds[len(others):], graphs):
		return nil, nil
	case len(others) > 0:
		t = lift(net.overAll(net.m, slices.Concat(others, graphs), net.body))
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
