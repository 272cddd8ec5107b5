package ssaeval

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// This file gives the meaning of package rt.

// LoopsOverWorlds reports whether fn is one of package rt's iterators over worlds.
func LoopsOverWorlds(fn *types.Func) bool {
	return fn.Pkg() != nil && fn.Pkg().Path() == RuntimePath && slices.Contains([]string{"Subsets", "Combinations", "Assignments", "Permutations", "Graphs", "Relations"}, fn.Name())
}

// world evaluates a call of package rt, or returns nil.
func (ev *evaluator) world(st *state, fn *types.Func, args []value) value {
	arg := func(i int) *term.Term { return ev.termOf(st, args[i]) }
	switch name := fn.Name(); {
	case LoopsOverWorlds(fn) || name == "All":
		seq := &sequence{name: name}
		for i := range args {
			seq.args = append(seq.args, arg(i))
		}
		return seq
	case fn.Signature().Recv() != nil && ev.scalar(fn.Signature().Recv().Type()) == term.GraphType:
		return ev.ofGraph(st, name, arg(0), args[1:])
	case name == "Has":
		return ev.Has(arg(0), arg(1))
	case name == "Len":
		return ev.size(arg(0))
	case name == "At":
		return ev.ValueOf(arg(0), arg(1))
	}
	return nil
}

// ofGraph evaluates a method of a Graph or a Relation.
func (ev *evaluator) ofGraph(st *state, method string, g *term.Term, args []value) *term.Term {
	switch method {
	case "Has":
		return ev.Edge(g, ev.termOf(st, args[0]), ev.termOf(st, args[1]))
	case "Len":
		return ev.OfGraph(term.Edges, g)
	case "Connected":
		return ev.OfGraph(term.Connected, g)
	}
	ev.fault(st, ev.isLopsided(g), "Acyclic of a relation between populations of different sizes")
	return ev.OfGraph(term.Acyclic, g)
}

// isLopsided returns whether the two populations of a relation differ in size.
func (ev *evaluator) isLopsided(g *term.Term) *term.Term {
	switch {
	case g.Op == term.If:
		return ev.If(g.Args[0], ev.isLopsided(g.Args[1]), ev.isLopsided(g.Args[2]))
	case g.IsWorld():
		return ev.Not(ev.Eq(ev.Size(g.Domain.Args[0]), ev.Size(g.Domain.Args[1])))
	}
	return ev.False
}

func (ev *evaluator) size(set *term.Term) *term.Term {
	if set.Op == term.If {
		return ev.If(set.Args[0], ev.size(set.Args[1]), ev.size(set.Args[2]))
	}
	return ev.Card(ev.population(set), set)
}

// iterate evaluates a call of one of package rt's iterators.
func (fr *frame) iterate(st *state, seq *sequence, yield value) {
	var syntax ast.Node
	if c, ok := yield.(*closure); ok {
		syntax, _ = c.fn.Syntax().(ast.Stmt)
	}
	l := loop{id: loopID{path: fr.here()}, site: fr.loopSite(syntax)}
	n, member := seq.args[0].(*term.Term), fr.True
	switch seq.name {
	case "Subsets":
		l.index = fr.Element("", fr.Population(term.Subsets, n))
	case "Combinations":
		l.index = fr.Element("", fr.Population(term.Subsets, n))
		member = fr.Eq(fr.size(l.index), seq.args[1].(*term.Term))
	case "Assignments":
		l.index = fr.Element("", fr.Assignments(n, seq.args[1].(*term.Term)))
	case "Permutations":
		l.index = fr.Element("", fr.Pairs(term.Permutations, n, n))
	case "Graphs":
		l.index = fr.Element("", fr.Pairs(term.Graphs, n, n))
	case "Relations":
		l.index = fr.Element("", fr.Pairs(term.Relations, n, seq.args[1].(*term.Term)))
	case "All":
		l.index = fr.Element("", fr.Population(term.Range, fr.population(n)))
		member = fr.Has(n, l.index)
	}
	l.turn = func(st state, _ record) (back, out []edge) {
		outer := fr.within
		fr.within = l.site
		defer func() { fr.within = outer }()
		if member != fr.True {
			back = append(back, edge{state: fr.fork(&st, fr.Not(member)), values: record{}})
			st.guard = member
		}
		for _, e := range fr.apply(st, yield, []value{l.index}) {
			more := fr.decide(&e.state, fr.termOf(&e.state, e.values[0]))
			if more != fr.True {
				out = append(out, edge{state: fr.fork(&e.state, fr.Not(more)), values: record{}})
			}
			if more != fr.False {
				back = append(back, edge{state: state{fr.And(e.guard, more), e.heap}, values: record{}})
			}
		}
		return back, out
	}
	out, exhausted := fr.evaluate(l, *st, record{})
	*st = fr.joinOrDie(append(out, exhausted...), st).state
}

// population returns the size of the population that a set is drawn from.
func (ev *evaluator) population(set *term.Term) *term.Term {
	switch {
	case set.Op == term.If:
		return ev.If(set.Args[0], ev.population(set.Args[1]), ev.population(set.Args[2]))
	case set.Op == term.Zero:
		return ev.Int(0)
	case set.Op == term.Unliftable:
		return ev.Unliftable(term.IntType, ev.Why(set))
	case set.Domain == nil:
		ev.refuse(term.Order, "this set was kept from an earlier turn, and the order of the worlds is unspecified; keep its size or its score instead")
	}
	return set.Domain.Args[0]
}
