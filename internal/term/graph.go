package term

// Pairs returns the domain Graphs, Relations or Permutations. All have two sizes,
// which are the same but for Relations.
func (b *Builder) Pairs(op Op, n, m *Term) *Term {
	return b.Node(op, domainType, Attr{}, unsized(n), unsized(m))
}

// Edge reports whether a graph or a relation has the pair (x, y).
func (b *Builder) Edge(g, x, y *Term) *Term {
	switch {
	case g.Op == If:
		return b.ite(g.Args[0], b.Edge(g.Args[1], x, y), b.Edge(g.Args[2], x, y))
	case g.Op == Zero:
		return b.False
	case !g.IsWorld():
	case b.And(b.InRange(x, g.Domain.Args[0]), b.InRange(y, g.Domain.Args[1])) == b.False, g.Domain.Op == Graphs && x == y:
		return b.False
	case g.Domain.Op == Graphs && y.id < x.id:
		x, y = y, x
	}
	return b.Node(Edge, BoolType, Attr{}, g, x, y)
}

// OfGraph returns op(g), where op is Edges, Connected or Acyclic.
func (b *Builder) OfGraph(op Op, g *Term) *Term {
	switch {
	case g.Op == If:
		return b.If(g.Args[0], b.OfGraph(op, g.Args[1]), b.OfGraph(op, g.Args[2]))
	case g.Op == Zero && op == Edges:
		return b.Int(0)
	case g.Op == Zero:
		return b.True
	case op == Edges:
		return b.Node(op, IntType, Attr{}, g)
	}
	return b.Node(op, BoolType, Attr{}, g)
}
