package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// Sums of integers have many more laws than other folds: they subtract, and so
// include and exclude. Any fold of a few fixed values is such a sum for each
// value, of how often it comes up.

// A tally says how often each of a few values comes up in one turn.
type tally struct {
	values, counts []*term.Term
	rest           *term.Term // what else the turn contributes
}

// gather lifts a fold by counting its fixed values, or returns nil if it has none.
func (p *planner) gather(m term.Monoid, x, body *term.Term) *term.Term {
	if m == sum && body.Kind().Exact() || m.Idempotent() && m != or || body.Kind() == term.Bool && m != or && m.Op != term.Xor {
		return nil
	}
	if m.Op == term.Xor {
		bit := p.gather(term.Monoid{Op: term.BitXor}, x, p.Indicator(body))
		if bit == nil {
			return nil
		}
		return p.Not(p.Eq(bit, p.Int(0)))
	}
	if m == or {
		if body.Op != term.If && term.Find(body, x, isPrefixCount(x)) != nil || term.Asks(body, x) {
			return nil
		}
		return p.Less(p.Int(0), p.individuals(sum, x, p.Indicator(body), false))
	}
	// Memberships are settled first, since they may hide deep inside a value.
	var split func(t *term.Term, atoms []*term.Term) *term.Term
	split = func(t *term.Term, atoms []*term.Term) *term.Term {
		if len(atoms) == 0 || len(atoms) > maxSplits {
			return t
		}
		return p.If(atoms[0], split(p.Assume(t, atoms[0]), atoms[1:]), split(p.Assume(t, p.Not(atoms[0])), atoms[1:]))
	}
	g := &gatherer{p, m, x, p.Identity(m, body.Type), map[*term.Term]tally{}}
	t := g.of(split(body, slices.DeleteFunc(p.testsOn(x, body).splits, func(atom *term.Term) bool { return atom.Op != term.Has })))
	if len(t.values) == 0 || len(t.values) > maxClasses {
		return nil
	}
	all := g.identity
	for i, v := range t.values {
		all = p.Combine(m, all, p.Repeat(m, v, p.individuals(sum, x, t.counts[i], false)))
	}
	if t.rest == g.identity {
		return all
	}
	return p.Combine(m, all, p.individuals(m, x, t.rest, false))
}

// byCounts is gather where counting is likely to help: for remainders, for the
// counts of inner loops, and for tests that compare x's data with that of an outer
// individual.
func (p *planner) byCounts(m term.Monoid, x, body *term.Term) *term.Term {
	if term.Asks(body, x) || readsData(body, x) && !varies(p.Fold(m, x, body)) {
		return nil
	}
	if !readsData(body, x) && term.Find(body, x, isDivision) == nil { // another rule may want the fold as it is
		start := p.Fresh(x)
		if t := p.gather(m, x, body); t != nil && !unliftedSince(t, start) {
			return t
		}
		return nil
	}
	if !m.Idempotent() || m == or {
		return p.gather(m, x, body)
	}
	var all func(t, when *term.Term) *term.Term
	all = func(t, when *term.Term) *term.Term {
		if t.Op != term.If {
			if t.Uses(x) {
				return nil
			}
			return p.If(p.individuals(or, x, when, false), t, p.Identity(m, t.Type))
		}
		then, els := all(t.Args[1], p.And(when, t.Args[0])), all(t.Args[2], p.And(when, p.Not(t.Args[0])))
		if p.Spend(1); then == nil || els == nil {
			return nil
		}
		return p.Combine(m, then, els)
	}
	if body.Kind() == term.Bool {
		return nil
	}
	return all(body, p.True)
}

type gatherer struct {
	*planner
	m           term.Monoid
	x, identity *term.Term
	memo        map[*term.Term]tally
}

func (g *gatherer) of(t *term.Term) tally {
	result, ok := g.memo[t]
	if ok {
		return result
	}
	result.rest = g.identity
	switch parts := g.m.Operands(t); {
	case t == g.identity:
	case len(parts) > 1:
		for _, part := range parts {
			result = g.join(result, g.of(part), func(a, b *term.Term) *term.Term { return g.Add(a, b) }, g.Combine(g.m, result.rest, g.of(part).rest))
		}
	case isRepetition(g.m, t):
		result = g.of(t.Args[0])
		result = g.join(result, tally{}, func(a, _ *term.Term) *term.Term { return g.Mul(a, t.Args[1]) }, g.Repeat(g.m, result.rest, t.Args[1]))
	case !t.Uses(g.x) && !t.Is(term.MaybeEmpty):
		result.values, result.counts = []*term.Term{t}, []*term.Term{g.Int(1)}
	case g.m == sum && t.Op == term.Convert && t.Args[0].Kind() == term.Int && t.Args[0].NonNegative():
		result.values, result.counts = []*term.Term{g.Number(t.Type, 1)}, t.Args
	case t.Op == term.If && g.m.Op == term.BitXor && slices.ContainsFunc(term.Atoms(t.Args[0]), isParity(g.x)):
		// Only the parity of a count matters, and [n is odd] has that of n.
		atoms := term.Atoms(t.Args[0])
		isEven := atoms[slices.IndexFunc(atoms, isParity(g.x))]
		n, even, odd := isEven.Args[0].Args[1], g.of(g.Assume(t, isEven)), g.of(g.Assume(t, g.Not(isEven)))
		result = g.join(even, odd, func(a, b *term.Term) *term.Term { return g.Add(a, g.Mul(n, g.Sub(b, a))) }, g.If(isEven, even.rest, odd.rest))
	case t.Op == term.If:
		c, then, els := t.Args[0], g.of(t.Args[1]), g.of(t.Args[2])
		result = g.join(then, els, func(a, b *term.Term) *term.Term { return g.If(c, a, b) }, g.If(c, then.rest, els.rest))
	default:
		result.rest = t
	}
	g.memo[t] = result
	return result
}

// join combines the counts of each value in two tallies by f.
func (g *gatherer) join(a, b tally, f func(a, b *term.Term) *term.Term, rest *term.Term) tally {
	joined := tally{values: distinct(slices.Concat(a.values, b.values)), rest: rest}
	count := func(t tally, v *term.Term) *term.Term {
		if i := slices.Index(t.values, v); i >= 0 {
			return t.counts[i]
		}
		return g.Int(0)
	}
	for _, v := range joined.values {
		joined.counts = append(joined.counts, f(count(a, v), count(b, v)))
	}
	return joined
}

// isParity returns the test for the atoms n&1 == 0 whose n depends on x.
func isParity(x *term.Term) func(*term.Term) bool {
	return func(atom *term.Term) bool {
		if atom.Op != term.Eq || !atom.Args[1].Equals(0) || !atom.Uses(x) {
			return false
		}
		bit := atom.Args[0]
		return bit.Op == term.BitAnd && len(bit.Args) == 2 && bit.Args[0].Equals(1)
	}
}
