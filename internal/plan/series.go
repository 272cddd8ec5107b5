package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A body factorises when, as a function of a count k out of n, it is a sum of
//
//	inᵏ · outⁿ⁻ᵏ · (c₀ + c₁k + c₂k² + …).
//
// Such sums are closed under sums and products, and take in exp of a linear
// function. Both powers are kept, rather than their ratio, since either base may
// be zero.

// maxTerms bounds a series, which products of sums would blow up.
const maxTerms = 16

// A series is a term in that form.
type series struct {
	typ   *term.Type
	terms []geometric
	// needs is when the form is valid. Inf and NaN do not obey the
	// distributive law, and an Int has no negative powers.
	needs *term.Term
	// fragile is when its exponents are not negative. They are sizes of classes,
	// so that goes without saying, unless the term stood for a member of a class
	// whose size is k: then a factor of k, or a test on k, kept it from being used.
	fragile *term.Term
}

// made returns a series whose parts have been put together from those of others.
func (e *expander) made(typ *term.Type, terms []geometric, others ...*series) *series {
	f := &series{typ, terms, e.True, e.True}
	for _, g := range others {
		f.needs, f.fragile = e.And(f.needs, g.needs), e.And(f.fragile, g.fragile)
	}
	return f
}

// needing returns f, valid only when c holds too.
func (e *expander) needing(f *series, c *term.Term) *series {
	if f == nil {
		return nil
	}
	return &series{f.typ, f.terms, e.And(f.needs, c), f.fragile}
}

func (f *series) hasFactorOfK() bool {
	return slices.ContainsFunc(f.terms, func(g geometric) bool { return len(g.coefs) > 1 })
}

type geometric struct {
	in, out *term.Term
	coefs   []*term.Term
}

func (g geometric) isPolynomial() bool { return g.in.Equals(1) && g.out.Equals(1) }

type expander struct {
	*planner
	k, n *term.Term
	memo map[*term.Term]*series
}

// seriesOf returns t as a series in k, which lies in [0, n], or nil.
func (p *planner) seriesOf(t, k, n *term.Term) *series {
	return (&expander{p, k, n, map[*term.Term]*series{}}).of(t)
}

func (e *expander) of(t *term.Term) *series {
	f, ok := e.memo[t]
	if !ok {
		e.Spend(1)
		if f = e.expandAnew(t); f != nil && (len(f.terms) > maxTerms ||
			slices.ContainsFunc(f.terms, func(g geometric) bool { return len(g.coefs) > maxDegree })) {
			f = nil
		}
		e.memo[t] = f
	}
	return f
}

func (e *expander) polynomial(needs *term.Term, coefs ...*term.Term) *series {
	one := e.Number(coefs[0].Type, 1)
	return e.needing(e.made(one.Type, []geometric{{one, one, coefs}}), needs)
}

func (e *expander) expandAnew(t *term.Term) *series {
	switch kind := t.Kind(); {
	case !kind.Exact() && kind != term.Real || t.Is(term.MaybeEmpty):
		return nil
	case !t.Uses(e.k):
		return e.polynomial(e.finite(t), t)
	case t == e.k:
		return e.polynomial(e.True, e.Int(0), e.Int(1))
	}
	switch t.Op {
	case term.Add, term.Mul:
		f := e.of(t.Args[0])
		for _, arg := range t.Args[1:] {
			if t.Op == term.Add {
				f = e.plus(f, e.of(arg))
			} else {
				f = e.times(f, e.of(arg))
			}
		}
		return f
	case term.Neg:
		return e.times(e.polynomial(e.True, e.Number(t.Type, -1)), e.of(t.Args[0]))
	case term.Times:
		return e.times(e.of(t.Args[0]), e.converted(e.of(t.Args[1]), t.Type))
	case term.Convert:
		if t.Args[0].Kind().Exact() && t.Kind() != term.Int {
			return e.converted(e.of(t.Args[0]), t.Type)
		}
	case term.Quo:
		if t.Kind() != term.Int {
			return e.times(e.of(t.Args[0]), e.reciprocal(e.of(t.Args[1])))
		}
	case term.Exp:
		return e.exp(t.Args[0])
	case term.Pow:
		return e.power(t.Args[0], t.Args[1])
	case term.If:
		return e.choice(t)
	case term.Fold:
		return e.linearFold(t)
	}
	return nil
}

func (e *expander) plus(f, g *series) *series {
	if f == nil || g == nil {
		return nil
	}
	total := e.made(f.typ, slices.Clone(f.terms), f, g)
	for _, u := range g.terms {
		i := slices.IndexFunc(total.terms, func(v geometric) bool { return u.in == v.in && u.out == v.out })
		if i < 0 {
			total.terms = append(total.terms, u)
			continue
		}
		total.terms[i].coefs = e.zip(total.terms[i].coefs, u.coefs, func(x, y *term.Term) *term.Term { return e.Add(x, y) })
	}
	return total
}

// zip combines two lists of coefficients, the shorter padded with zeros.
func (e *expander) zip(xs, ys []*term.Term, f func(x, y *term.Term) *term.Term) []*term.Term {
	at := func(ts []*term.Term, i int) *term.Term {
		if i < len(ts) {
			return ts[i]
		}
		return e.ZeroOf(ts[0].Type)
	}
	zipped := make([]*term.Term, max(len(xs), len(ys)))
	for i := range zipped {
		zipped[i] = f(at(xs, i), at(ys, i))
	}
	return zipped
}

func (e *expander) times(f, g *series) *series {
	if f == nil || g == nil || len(f.terms)*len(g.terms) > 4*maxTerms {
		return nil
	}
	h := e.made(f.typ, nil, f, g)
	if f.hasFactorOfK() || g.hasFactorOfK() {
		h = e.needing(h, h.fragile)
	}
	for _, u := range f.terms {
		for _, v := range g.terms {
			coefs := slices.Repeat([]*term.Term{e.ZeroOf(f.typ)}, len(u.coefs)+len(v.coefs)-1)
			for i, x := range u.coefs {
				for j, y := range v.coefs {
					if !x.Equals(0) && !y.Equals(0) {
						coefs[i+j] = e.Add(coefs[i+j], e.Mul(x, y))
					}
				}
			}
			h = e.plus(h, e.made(f.typ, []geometric{{e.Mul(u.in, v.in), e.Mul(u.out, v.out), coefs}}))
		}
	}
	return h
}

// mapped applies h, which must respect products, to every part of f.
func (e *expander) mapped(f *series, typ *term.Type, h func(*term.Term) *term.Term) *series {
	result := e.made(typ, nil, f)
	for _, g := range f.terms {
		u := geometric{in: h(g.in), out: h(g.out)}
		for _, c := range g.coefs {
			u.coefs = append(u.coefs, h(c))
		}
		result.terms = append(result.terms, u)
	}
	return result
}

func (e *expander) converted(f *series, typ *term.Type) *series {
	if f == nil {
		return nil
	}
	return e.mapped(f, typ, func(t *term.Term) *term.Term { return e.Convert(t, typ) })
}

func (f *series) isProduct() bool { return f != nil && len(f.terms) == 1 && len(f.terms[0].coefs) == 1 }

// linear returns the coefficients of f if it is β + αk.
func (e *expander) linear(f *series) (alpha, beta *term.Term, ok bool) {
	if f == nil || len(f.terms) != 1 || !f.terms[0].isPolynomial() || len(f.terms[0].coefs) > 2 {
		return nil, nil, false
	}
	coefs := append(slices.Clip(f.terms[0].coefs), e.ZeroOf(f.typ))
	return coefs[1], coefs[0], true
}

func (e *expander) reciprocal(f *series) *series {
	if !f.isProduct() {
		return nil
	}
	needs := e.And(f.needs, f.fragile)
	inverse := e.mapped(f, f.typ, func(t *term.Term) *term.Term {
		needs = e.And(needs, e.nonzero(t))
		return e.Quo(e.Number(f.typ, 1), t)
	})
	inverse.needs = needs
	return inverse
}

func (e *expander) exp(x *term.Term) *series {
	f := e.of(x)
	alpha, beta, ok := e.linear(f)
	if !ok {
		return nil
	}
	return e.made(f.typ, []geometric{{e.Unary(term.Exp, alpha), e.Number(f.typ, 1), []*term.Term{e.Unary(term.Exp, beta)}}}, f)
}

func (e *expander) power(base, exponent *term.Term) *series {
	if exponent.Kind() == term.Real {
		whole := e.wholeNumber(exponent)
		if whole == nil { // this needs a positive base, for its logarithm to be finite
			return e.exp(e.Mul(exponent, e.Unary(term.Log, base)))
		}
		exponent = whole
	}
	if base.Uses(e.k) {
		return e.powerOfSeries(e.of(base), exponent)
	}
	f := e.of(exponent)
	alpha, beta, ok := e.linear(f)
	if !ok {
		return nil
	}
	// A falling exponent is counted from k = n, so that no part of it is negative.
	down := e.Size(e.Neg(alpha))
	rest := e.compact(e.Assume(e.Sub(beta, e.Mul(down, e.n)), e.known))
	g := geometric{e.Pow(base, e.Size(alpha)), e.Pow(base, down), []*term.Term{e.Pow(base, rest)}}
	power := e.needing(e.made(base.Type, []geometric{g}, f), e.finite(base))
	if base.Kind() == term.Real { // the power of 0 may be Inf, and 0·Inf is not 0
		return e.needing(power, e.mayRaise(base, rest))
	}
	power.fragile = e.And(power.fragile, e.mayRaise(base, rest))
	return power
}

func (e *expander) powerOfSeries(f *series, exponent *term.Term) *series {
	if n, ok := exponent.Int64(); ok && 0 < n && n < maxDegree && !f.isProduct() {
		power := f
		for range n - 1 {
			power = e.times(power, f)
		}
		return power
	}
	if !f.isProduct() || exponent.Uses(e.k) {
		return nil
	}
	needs := f.needs
	power := e.mapped(f, f.typ, func(t *term.Term) *term.Term {
		if t.Kind() == term.Real {
			needs = e.And(needs, e.mayRaise(t, exponent))
		}
		return e.Pow(t, exponent)
	})
	power.needs = needs
	return power
}

// choice expands an If whose test does not depend on k.
func (e *expander) choice(t *term.Term) *series {
	c, needs := t.Args[0], e.True
	for _, atom := range term.Atoms(c) {
		if (atom.Op == term.IsNaN || atom.Op == term.Finite) && atom.Uses(e.k) {
			if f := e.of(atom.Args[0]); f != nil { // a series is finite
				c, needs = e.Restrict(c, e.Literal(term.Literal{Atom: atom, Holds: atom.Op == term.Finite})), e.And(needs, f.needs)
			}
		}
	}
	if c.Uses(e.k) {
		return nil
	}
	if c.Op == term.Const {
		return e.needing(e.of(e.If(c, t.Args[1], t.Args[2])), needs)
	}
	f, g := e.branch(c, t.Args[1]), e.branch(e.Not(c), t.Args[2])
	if f == nil || g == nil {
		return nil
	}
	either := &series{t.Type, nil, e.And(needs, e.eitherNeeds(t, f.needs, g.needs)), e.If(c, f.fragile, g.fragile)}
	pick := func(x, y *term.Term) *term.Term { return e.If(c, x, y) }
	for i := range max(len(f.terms), len(g.terms)) {
		u, v := e.termAt(f, g, i), e.termAt(g, f, i)
		either.terms = append(either.terms, geometric{pick(u.in, v.in), pick(u.out, v.out), e.zip(u.coefs, v.coefs, pick)})
	}
	return either
}

// branch expands t where c holds. Only a power can make use of that.
func (e *expander) branch(c, t *term.Term) *series {
	if f := e.of(t); f == nil || !f.needs.Uses(c.Free()...) || !t.Is(term.Costly) {
		return f
	}
	outer := e.known
	e.known = e.And(outer, c)
	defer func() { e.known = outer }()
	return e.seriesOf(t, e.k, e.n)
}

// termAt returns f's term at i. Where f has none, or a zero, it borrows the
// bases of the other branch, so that they stay free of the test.
func (e *expander) termAt(f, other *series, i int) geometric {
	if i < len(f.terms) && (len(f.terms[i].coefs) > 1 || !f.terms[i].coefs[0].Equals(0) || i >= len(other.terms)) {
		return f.terms[i]
	}
	g := other.terms[i]
	if one := e.Number(f.typ, 1); g.in.Is(term.Partial) || g.out.Is(term.Partial) {
		g.in, g.out = one, one
	}
	g.coefs = []*term.Term{e.ZeroOf(f.typ)}
	return g
}

// eitherNeeds asks for the needs of both branches of t, which frees them of its
// test, unless finding out could fail.
func (p *planner) eitherNeeds(t, then, els *term.Term) *term.Term {
	if both := p.And(then, els); !both.Is(term.Partial) && both != p.False {
		return both
	}
	return p.If(t.Args[0], then, els)
}

// linearFold expands a sum whose range and bases do not depend on k.
func (e *expander) linearFold(t *term.Term) *series {
	if t.Monoid != term.Add || t.Args[0].Uses(e.k) {
		return nil
	}
	f := e.of(t.Args[1])
	if f == nil || f.needs.Uses(t.Vars...) {
		return nil
	}
	total := e.made(f.typ, nil, f)
	if f.fragile.Uses(t.Vars...) {
		total.fragile = e.False
	}
	for _, g := range f.terms {
		if g.in.Uses(t.Vars...) || g.out.Uses(t.Vars...) {
			return nil
		}
		u := geometric{in: g.in, out: g.out}
		for _, c := range g.coefs {
			u.coefs = append(u.coefs, e.Rebuild(t, []*term.Term{t.Args[0], c}))
		}
		total.terms = append(total.terms, u)
	}
	return total
}
