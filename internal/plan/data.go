package plan

import (
	"go/types"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A population's size need not be the length of the slices that hold its data.
// Where it can, the twin visits only those who have data. Otherwise it visits all,
// which is one pass over the data unless the source never reads the last of them.

// withinData lifts a fold that may run past the end of the slices that it reads, or
// returns nil. Out there the source has panicked or left, and every element is zero.
func (p *planner) withinData(m term.Monoid, x, body *term.Term) *term.Term {
	n := x.Domain.Args[0]
	if p.passesOverData(n) || varies(n) || term.Asks(body, x) || outerIndividual(p.Fold(m, x, body)) != nil {
		return nil
	}
	var ends []*term.Term
	beyond := p.Rewrite(body, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(x) {
			return t
		} else if !isElement(t) || t.Args[0].Op == term.Kernel || varies(t.Args[0]) {
			return nil
		}
		coef, d, ok := p.Affine(t.Args[1], x)
		if !ok || !coef.Equals(1) || varies(d) {
			return nil
		}
		ends = append(ends, p.Sub(p.Len(t.Args[0]), d))
		return p.ZeroOf(t.Type)
	})
	if len(ends) == 0 || readsData(beyond, x) || p.LessEq(n, p.Max(ends...)) == p.True || p.worlds {
		return nil
	}
	end := p.Size(p.Min(n, p.Max(ends...)))
	p.tables = append(p.tables, end)
	y, z := p.Element(x.Name, p.Population(term.Range, end)), p.Element(x.Name, p.Population(term.Range, p.Sub(n, end)))
	rest := p.individuals(m, z, p.Subst(beyond, x, p.Add(end, z)), false)
	if unliftedSince(rest, z) {
		return nil
	}
	return p.Combine(m, p.individuals(m, y, p.Subst(body, x, y), false), rest)
}

func isSlice(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
}

// isElement reports whether t is an element of a Go slice.
func isElement(t *term.Term) bool {
	return t.Op == term.Index && t.Args[0].Kind() == term.Opaque && isSlice(t.Args[0].Type.Go)
}

// readsOwn reports whether each turn of the Fold t has an element of its own to
// read: in a slice, or among the answers of a join.
func (p *planner) readsOwn(t *term.Term) bool {
	x := t.Vars[0]
	return t.Op == term.Fold && term.Find(t.Args[1], x, func(u *term.Term) bool {
		if u.Op != term.Index || u.Args[0].Uses(x) || !isElement(u) && u.Args[0].Op != term.Kernel {
			return false
		}
		coef, _, ok := p.Affine(u.Args[1], x)
		return ok && !coef.Equals(0)
	}) != nil
}

// outOfData returns a quick condition under which the condition for a panic c holds
// whatever the data are. A population far larger than its data then panics at
// once, as the source does, rather than being too large to join.
func (p *planner) outOfData(c *term.Term, lift func(*term.Term) *term.Term) *term.Term {
	outruns := false
	surely := p.Rewrite(c, func(t *term.Term, surely func(*term.Term) *term.Term) *term.Term {
		if t.Op == term.Const {
			return t
		}
		atom := t.Top()
		then, els := p.Branches(t, atom)
		regardless := p.And(surely(then), surely(els))
		switch {
		case atom.Op == term.Fold && atom.MonoidOf() == or && atom.Args[0].Op == term.Range:
			x := atom.Vars[0]
			outruns = outruns || readsData(atom.Args[1], x) && !p.passesOverData(atom.Args[0].Args[0])
			return p.Or(regardless, p.And(p.Fold(or, x, surely(atom.Args[1])), surely(then)))
		case atom.Is(term.Costly|term.Partial) || slices.ContainsFunc(atom.Free(), func(v *term.Term) bool { return !isParameter(v) && readsData(atom, v) }):
			return regardless
		}
		return p.If(atom, surely(then), surely(els))
	})
	if !outruns || varies(surely) {
		return p.False
	}
	defer func(explaining bool, lifted []*term.Term) { p.explaining, p.lifted = explaining, lifted }(p.explaining, p.lifted)
	p.explaining = false
	if surely = lift(surely); surely.Is(term.Looping) {
		return p.False
	}
	return surely
}
