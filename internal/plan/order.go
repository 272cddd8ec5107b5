package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// An inner loop over y < x leaves counts of the individuals before x. Summed
// over x, those are counts of pairs in order:
//
//	Before(A, B) = |{y < x : y ∈ A, x ∈ B}|
//
// These depend on more than the sizes of the sets. But
//
//	Before(A, B) + Before(B, A) = |A|·|B| - |A ∩ B|,
//
// so if the body treats a pair alike in either order, they all cancel.

func isPrefixCount(x *term.Term) func(*term.Term) bool {
	return func(t *term.Term) bool { return t.Op == term.Card && t.Args[0].Uses(x) }
}

func hasOrderedPairs(t *term.Term) (found bool) {
	term.Walk(t, func(t *term.Term) bool {
		found = found || t.Op == term.Before
		return !found && varies(t)
	})
	return found
}

// maxOffset bounds how far from an individual its neighbours may be. A sweep
// has a state for each way to fill a window that wide.
const maxOffset = 12

// prefixCount writes a count of those before x+d as one of those before x.
func (p *planner) prefixCount(count, x *term.Term) *term.Term {
	coef, rest, ok := p.Affine(p.unclamped(count.Args[0], count.Args[1:]), x)
	if !ok || !coef.Equals(1) {
		return count
	}
	d, ok := rest.Int64()
	if !ok || d < -maxOffset || d > maxOffset {
		return count
	}
	members := class{lo: p.Int(0), hi: count.Args[0], in: count.Args[1:]}
	total := p.Card(x, members.in...)
	for i := min(d, 0); i < max(d, 0); i++ {
		members.hi = p.Plus(x, i+1)
		member := p.Indicator(p.contains(members, p.Plus(x, i)))
		if d < 0 {
			member = p.Neg(member)
		}
		total = p.Add(total, member)
	}
	return total
}

// unclamped drops from a cut the bounds that every count within the sets has anyway.
func (p *planner) unclamped(cut *term.Term, sets []*term.Term) *term.Term {
	if cut.Op != term.Min && cut.Op != term.Max || cut.Is(term.MaybeEmpty) {
		return cut
	}
	var kept []*term.Term
	for _, t := range cut.Args {
		isSize := slices.ContainsFunc(sets, func(set *term.Term) bool { return term.WorldOf(set) != nil && term.WorldOf(set).Domain.Args[0] == t })
		if cut.Op == term.Max && !t.Equals(0) || cut.Op == term.Min && !isSize {
			kept = append(kept, p.unclamped(t, sets))
		}
	}
	if len(kept) == 0 || slices.ContainsFunc(kept, maybeEmpty) {
		return cut
	}
	return p.Combine(cut.MonoidOf(), kept...)
}

// byRank folds over the members of a set a body that knows only how many members
// come before each, or returns nil. That number is just an index into the set.
func (t *table) byRank(c class, body *term.Term) *term.Term {
	if len(c.in) == 0 || len(c.out) > 0 || len(t.roster.named) > 0 || !c.lo.Equals(0) {
		return nil
	}
	rank := t.Element("rank", t.Population(term.Range, t.sizeOf(c)))
	ranked := t.Replace(body, map[*term.Term]*term.Term{t.Card(t.x, c.in...): rank}, t.x)
	if ranked.Uses(t.x) {
		return nil
	}
	return t.individuals(t.m, rank, ranked, false)
}

// pairCount sums over all of c an Int that is linear in x and in counts of those
// before x, or returns nil.
func (t *table) pairCount(c class, f *term.Term) *term.Term {
	if f.Kind() != term.Int || !c.lo.NonNegative() {
		return nil
	}
	if len(c.out) > 0 {
		rest := class{c.lo, c.hi, c.in, c.out[1:]}
		all, some := t.pairCount(rest, f), t.pairCount(rest.within(c.out[0], true), f)
		if all == nil || some == nil {
			return nil
		}
		return t.Sub(all, some)
	}
	expanded := t.expand(f, map[*term.Term]polynomial{})
	if expanded == nil {
		return nil
	}
	total := t.Int(0)
	for _, m := range expanded.sorted() {
		coef, count := t.BigInt(m.coef.Num()), (*term.Term)(nil)
		for _, factor := range m.factors {
			switch {
			case !factor.Uses(t.x):
				coef = t.Mul(coef, factor)
			case count != nil:
				return nil
			case factor == t.x:
				count = t.Sub(t.before(t.Max(c.lo, c.hi), nil, c.in), t.before(c.lo, nil, c.in))
			case factor.Op == term.Card && factor.Args[0] == t.x && !t.Tuple(factor.Args[1:]...).Uses(t.x):
				count = t.Sub(t.before(t.Max(c.lo, c.hi), factor.Args[1:], c.in), t.before(c.lo, factor.Args[1:], c.in))
			default:
				return nil
			}
		}
		if count == nil {
			count = t.sizeOf(c)
		}
		total = t.Add(total, t.Mul(coef, count))
	}
	return total
}

// before returns Before(A, B) within [0, n), where A and B are intersections of sets.
func (p *planner) before(n *term.Term, a, b []*term.Term) *term.Term {
	size := func(sets ...*term.Term) *term.Term { return p.sizeOf(class{lo: p.Int(0), hi: n, in: sets}) }
	a, b = distinct(slices.Clone(a)), distinct(slices.Clone(b))
	switch order := slices.CompareFunc(a, b, term.ByID); {
	case n.Equals(0):
		return n
	case order == 0:
		return p.Node(term.Falling, term.IntType, term.Attr{N: 2}, size(a...))
	case order > 0:
		return p.Sub(p.Sub(p.Mul(size(a...), size(b...)), size(slices.Concat(a, b)...)), p.before(n, b, a))
	}
	return p.Node(term.Before, term.IntType, term.Attr{N: len(a)}, slices.Concat([]*term.Term{p.Size(n)}, a, b)...)
}
