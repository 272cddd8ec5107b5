package term

import "slices"

// Assignments returns the domain of the ways to give n individuals m values.
func (b *Builder) Assignments(n, m *Term) *Term {
	return b.Node(Assignments, domainType, Attr{}, unsized(n), unsized(m))
}

// WorldOf returns the world that a set is part of, or nil if it is no world's.
func WorldOf(set *Term) *Term {
	if set.Op == Preimage {
		set = set.Args[0]
	}
	if set.IsWorld() {
		return set
	}
	return nil
}

// Has reports whether the individual x is in a set.
func (b *Builder) Has(set, x *Term) *Term {
	switch world := WorldOf(set); {
	case set.Op == If:
		return b.ite(set.Args[0], b.Has(set.Args[1], x), b.Has(set.Args[2], x))
	case set.Op == Filter:
		return b.Subst(set.Args[1], set.Args[0], x)
	case set.Op == Zero, world != nil && b.InRange(x, world.Domain.Args[0]) == b.False:
		return b.False
	}
	return b.Node(Has, BoolType, Attr{}, set, x)
}

// ValueOf returns the value that an assignment gives x, or -1 if x is not in its population.
func (b *Builder) ValueOf(assignment, x *Term) *Term {
	value := b.Node(ValueOf, IntType, Attr{}, assignment, x)
	switch {
	case assignment.Op == If:
		return b.If(assignment.Args[0], b.ValueOf(assignment.Args[1], x), b.ValueOf(assignment.Args[2], x))
	case assignment.Op == Zero:
		return b.Int(-1)
	case assignment.IsWorld():
		return b.If(b.InRange(x, assignment.Domain.Args[0]), value, b.Int(-1))
	}
	return value
}

// Preimage returns the set of the individuals to which an assignment gives a value.
func (b *Builder) Preimage(assignment, value *Term) *Term {
	return b.Node(Preimage, SetType, Attr{}, assignment, value)
}

// Card returns how many of [0, n) are in every one of the sets.
func (b *Builder) Card(n *Term, sets ...*Term) *Term {
	if len(sets) == 0 {
		return b.Size(n)
	}
	sets = slices.Clone(sets)
	slices.SortFunc(sets, ByID)
	sets = slices.Compact(sets)
	limits := []*Term{unsized(n)}
	for i, s := range sets {
		if world := WorldOf(s); world != nil {
			limits = append(limits, world.Domain.Args[0])
		}
		if slices.ContainsFunc(sets[:i], func(other *Term) bool { return b.disjoint(s, other) }) {
			return b.Int(0)
		}
	}
	if n = b.Min(limits...); b.Less(b.Int(0), n) == b.False {
		return b.Int(0)
	}
	return b.Node(Card, IntType, Attr{}, slices.Concat([]*Term{n}, sets)...)
}

func (b *Builder) disjoint(s, t *Term) bool {
	return s.Op == Preimage && t.Op == Preimage && s.Args[0] == t.Args[0] && b.Eq(s.Args[1], t.Args[1]) == b.False
}

// Asks reports whether t asks a world about an individual or a value that depends
// on x, or about all those before such an individual.
func Asks(t, x *Term) bool {
	return Find(t, x, func(t *Term) bool {
		return (t.Op == Has || t.Op == ValueOf || t.Op == Preimage) && t.Args[1].Uses(x) || t.Op == Card && t.Args[0].Uses(x) ||
			t.Op == Filter || t.Op == Edge || t.IsPlain() && t.Args[0].Uses(x) && slices.ContainsFunc(t.Body(), func(u *Term) bool { return Asks(u, t.Vars[0]) })
	}) != nil
}
