package plan

import (
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// This file computes Σₖ C(n,k) f(k), where n is the size of a cell and k its count.

const (
	// maxEdge is how many values of k at either end may be exceptions to a closed form.
	maxEdge = 4
	// maxPieces is how many tests on k may each split a sum of floats in two.
	// The runtime skips the tails of a piece that has no tests left.
	maxPieces = 2
)

// closedForm returns the fold of t over the subsets of c with no loop, or nil.
func (s *summation) closedForm(c cell, t *term.Term) *term.Term {
	switch {
	case t.Uses(c.count):
	case s.m.Idempotent():
		return t
	case s.m == sum && t.Kind() == term.Real:
		return s.Mul(t, s.Pow(s.Number(t.Type, 2), c.size))
	default:
		return s.Repeat(s.m, t, s.Pow(s.Int(2), c.size))
	}
	if s.m != sum || s.plainly {
		return nil
	}
	usual, exceptions := s.exceptions(c, t)
	r := s.rosterOf(class{lo: s.Int(0), hi: s.Plus(c.size, 1)}, exceptions)
	total, needs := s.ZeroOf(t.Type), s.True
	if !usual.Equals(0) {
		f := s.seriesOf(usual, c.count, c.size)
		if f != nil && usual != t {
			f.needs = s.And(f.needs, f.fragile)
		}
		if !s.factorise {
			return nil
		} else if f == nil || f.needs == s.False {
			return s.absorb(c, t)
		}
		total, needs, s.factorised = s.binomialTheorem(f, c.size), f.needs, true
	}
	for i, k := range exceptions {
		excess := s.Sub(s.Subst(t, c.count, k), s.Subst(usual, c.count, k))
		total = s.Add(total, s.scaled(r.counts[i], s.ways(t.Type, c, k), s.Assume(excess, r.counts[i])))
	}

	local := s.True
	for _, l := range conjuncts(s.Builder, needs) {
		if l.Uses(s.vars()...) || l.Is(term.Partial) {
			local = s.And(local, l)
		} else {
			s.needs = s.And(s.needs, l)
		}
	}
	if local != s.True {
		total = s.If(local, total, s.Fallback(s.window(c, s.Int(0), s.Plus(c.size, 1), t, 0)))
	}
	if usual.Is(term.Partial) { // the weight of a cell with nobody in it is never computed
		total = s.If(s.Less(s.Int(0), c.size), total, s.Subst(t, c.count, s.Int(0)))
	}
	return total
}

// scaled returns t times a finite factor if when holds, and otherwise 0. The tests
// on which t is 0 stay in sight, for the sums around it.
func (p *planner) scaled(when, factor, t *term.Term) *term.Term {
	support := p.Support(sum, t)
	return p.If(p.And(when, support), p.Mul(factor, p.Assume(t, support)), p.ZeroOf(t.Type))
}

// ways returns C(n,k) for the size n of c, which is never negative.
func (p *planner) ways(typ *term.Type, c cell, k *term.Term) *term.Term {
	switch rest := p.Sub(c.size, k); {
	case k.Equals(0) || rest.Equals(0):
		return p.Number(typ, 1)
	case k.Equals(1) || rest.Equals(1):
		return p.Convert(c.size, typ)
	}
	return p.Choose(typ, c.size, k)
}

// absorb returns a closed form for k·g(k) or (n-k)·g(k), or nil. Such a term comes
// of picking one member, and g may then make no sense where there is none.
//
//	Σₖ C(n,k) k g(k) = n Σₖ C(n-1,k) g(k+1),   Σₖ C(n,k) (n-k) g(k) = n Σₖ C(n-1,k) g(k)
func (s *summation) absorb(c cell, t *term.Term) *term.Term {
	if !t.Kind().Exact() {
		return nil
	}
	factors := term.Operands(term.Mul, t)
	for shift, picked := range []*term.Term{s.Sub(c.size, c.count), c.count} {
		i := slices.Index(factors, s.Convert(picked, t.Type))
		if i < 0 || len(factors) == 1 {
			continue
		}
		fewer := cell{s.Plus(c.size, -1), s.Element(c.count.Name, s.Population(term.Range, c.size))}
		g := s.Subst(s.Mul(slices.Delete(slices.Clone(factors), i, i+1)...), c.count, s.Plus(fewer.count, int64(shift)))
		if rest := s.closedForm(fewer, g); rest != nil {
			return s.If(s.Less(s.Int(0), c.size), s.Times(rest, c.size), s.ZeroOf(t.Type))
		}
	}
	return nil
}

// conjuncts returns conditions whose conjunction is c.
func conjuncts(b *term.Builder, c *term.Term) (parts []*term.Term) {
	for _, l := range b.Implied(c) {
		parts = append(parts, b.Literal(l))
	}
	return append(parts, b.Restrict(c, b.And(parts...)))
}

// exceptions returns what t is for all k but a few, and those few.
func (s *summation) exceptions(c cell, t *term.Term) (usual *term.Term, exceptions []*term.Term) {
	ts := s.testsOn(c.count, t)
	exceptions = ts.named
	settled := map[*term.Term]*term.Term{}
	for _, atom := range ts.equals {
		settled[atom] = s.False
	}
	edge := func(t *term.Term) (int64, bool) {
		hi := t.Bounds().Hi
		if hi == nil || hi.Cmp(big.NewInt(maxEdge)) > 0 || !hi.IsInt64() {
			return 0, false
		}
		return hi.Int64(), true
	}
	for _, atom := range ts.splits {
		test, isCut := s.Solve(atom, c.count)
		if !isCut {
			continue
		}
		if few, ok := edge(test.Value); ok {
			settled[atom] = s.Bool(!test.Holds)
			for k := range few {
				exceptions = append(exceptions, s.Int(k))
			}
		} else if few, ok := edge(s.Plus(s.Sub(c.size, test.Value), 1)); ok {
			settled[atom] = s.Bool(test.Holds)
			for k := range few {
				exceptions = append(exceptions, s.Plus(c.size, -k))
			}
		}
	}
	return s.Replace(t, settled, c.count), distinct(exceptions)
}

// binomialTheorem sums f over the subsets of n individuals. Differentiating
//
//	Σₖ C(n,k) aᵏ bⁿ⁻ᵏ = (a+b)ⁿ
//
// j times in a gives the sum with a factor of k(k-1)…(k-j+1):
//
//	n(n-1)…(n-j+1) aʲ (a+b)ⁿ⁻ʲ.
//
// Powers of k are sums of such factors, with Stirling numbers of the second kind.
func (p *planner) binomialTheorem(f *series, n *term.Term) *term.Term {
	total := p.ZeroOf(f.typ)
	for _, g := range f.terms {
		stirling := []int64{1}                      // S(i, j) for the current power i
		falling := make([]*term.Term, len(g.coefs)) // the coefficient of each factor
		for i, coef := range g.coefs {
			falling[i] = p.ZeroOf(f.typ)
			for j, ways := range stirling {
				if ways != 0 && !coef.Equals(0) {
					falling[j] = p.Add(falling[j], p.Mul(p.Number(f.typ, ways), coef))
				}
			}
			stirling = append(stirling, 0)
			for j := i + 1; j >= 0; j-- {
				if stirling[j] *= int64(j); j > 0 {
					stirling[j] += stirling[j-1]
				}
			}
		}
		ways := p.Int(1) // zero wherever the exponent is negative
		for j, coef := range falling {
			rest := p.Plus(n, int64(-j))
			if !coef.Equals(0) {
				total = p.Add(total, p.Times(p.Mul(coef, p.Pow(g.in, p.Int(int64(j))), p.Pow(p.Add(g.in, g.out), rest)), ways))
			}
			ways = p.Mul(ways, rest)
		}
	}
	return total
}

// window returns the sum of C(n,k) t over lo ≤ k < hi, as a loop.
func (s *summation) window(c cell, lo, hi, t *term.Term, pieces int) *term.Term {
	k, zero := c.count, s.ZeroOf(t.Type)
	support := s.Support(sum, t)
	if only := s.Pinned(support, k); only != nil {
		when := s.And(s.LessEq(lo, only), s.Less(only, hi))
		return s.scaled(when, s.ways(t.Type, c, only), s.Subst(t, k, only))
	}
	guard := s.Forget(support, k)
	t = s.Assume(t, guard)
	for _, l := range s.Implied(support) {
		if test, ok := s.Solve(l.Atom, k); ok && test.Op == term.Less {
			if t = s.Assuming(s.Literal(l), k)(t); test.Holds == l.Holds {
				hi = s.Min(hi, test.Value)
			} else {
				lo = s.Max(lo, test.Value)
			}
		}
	}
	if t == zero || guard == s.False {
		return zero
	}
	if ts := s.testsOn(k, t); t.Kind() == term.Real && len(ts.equals) == 0 && 0 < len(ts.splits) && len(ts.splits) <= pieces && !t.Is(term.Looping) {
		atom := ts.splits[0]
		return s.If(guard, s.Add(
			s.window(c, lo, hi, s.If(atom, t, zero), pieces-1),
			s.window(c, lo, hi, s.If(atom, zero, t), pieces-1)), zero)
	}
	in, out := s.Number(t.Type, 1), s.Number(t.Type, 1)
	if t.Kind().Exact() {
		in, out, t = s.geometricPart(c, t)
	}
	index := s.Element(k.Name, s.Binomials(c.size, lo, hi, in, out))
	return s.If(guard, s.Fold(sum, index, s.Subst(t, k, index)), zero)
}

// geometricPart writes t as inᵏ outⁿ⁻ᵏ rest. The runtime steps those powers
// rather than compute each anew.
func (s *summation) geometricPart(c cell, t *term.Term) (in, out, rest *term.Term) {
	zero := s.ZeroOf(t.Type)
	if t.Op == term.If && slices.Contains(t.Args[1:], zero) {
		when, value := t.Args[0], t.Args[1]
		if value == zero {
			when, value = s.Not(when), t.Args[2]
		}
		in, out, rest = s.geometricPart(c, value)
		return in, out, s.If(when, rest, zero)
	}
	in, out, rest = s.Number(t.Type, 1), s.Number(t.Type, 1), s.Number(t.Type, 1)
	for _, factor := range term.Operands(term.Mul, t) {
		f := s.seriesOf(factor, c.count, c.size)
		if f != nil && f.needs == s.True && f.fragile == s.True && len(f.terms) == 1 && len(f.terms[0].coefs) == 1 && !factor.Is(term.Partial) {
			g := f.terms[0]
			in, out, factor = s.Mul(in, g.in), s.Mul(out, g.out), g.coefs[0]
		}
		rest = s.Mul(rest, factor)
	}
	return in, out, rest
}
