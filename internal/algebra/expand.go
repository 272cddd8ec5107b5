package algebra

import (
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A Series is a term as a sum, in which no two summands have the same Shape and When.
type Series []Summand

// A Summand is Coef·Shape where When holds, and 0 elsewhere. Coef uses none of the
// variables of the expansion. Shape is 1 or a product of powers of atoms, which all
// use some: the variables themselves, and functions of them that do not come apart.
type Summand struct{ When, Shape, Coef *term.Term }

// An expander expands terms in some variables.
type expander struct {
	*Algebra
	vars []*term.Term
	// factoring is set if the one variable is positive, and the polynomials in
	// logarithms are to be factored.
	factoring bool
	unsigned  bool // whether a logarithm is that of its argument's magnitude
	memo      map[*term.Term]Series
}

// Expand returns t as a series in vars.
func (a *Algebra) Expand(t *term.Term, vars ...*term.Term) Series {
	return (&expander{a, vars, false, false, map[*term.Term]Series{}}).expand(t)
}

// Factor is Expand in one variable z, which also takes log z, log(1-z), log(1+z) and
// log(1+z²) out of the logarithm of any polynomial that has those factors.
func (a *Algebra) Factor(t, z *term.Term) Series {
	return (&expander{a, []*term.Term{z}, true, false, map[*term.Term]Series{}}).expand(t)
}

// Join returns a series as a term.
func (a *Algebra) Join(s Series) *term.Term {
	parts := make([]*term.Term, len(s))
	for i, u := range s {
		parts[i] = a.Only(u.When, a.Product(u.Coef, u.Shape))
	}
	return a.Sum(parts...)
}

// Coef returns the coefficient of a shape.
func (a *Algebra) Coef(s Series, shape *term.Term) *term.Term {
	if i := slices.IndexFunc(s, func(u Summand) bool { return u.Shape == shape && u.When == a.True }); i >= 0 {
		return s[i].Coef
	}
	return a.Zero
}

// Polynomial returns the coefficients of s if it is x^lowest times a polynomial in x.
func (a *Algebra) Polynomial(s Series, x *term.Term) (coefs []*term.Term, lowest int, ok bool) {
	var degrees []int
	for _, u := range s {
		switch powers := a.Powers(u.Shape); {
		case u.When != a.True:
			return nil, 0, false
		case len(powers) == 0:
			degrees = append(degrees, 0)
		case len(powers) > 1 || powers[0].Base != x || !powers[0].Exponent.IsInt() || powers[0].Exponent.Num().BitLen() > 6:
			return nil, 0, false
		default:
			degrees = append(degrees, int(powers[0].Exponent.Num().Int64()))
		}
	}
	if len(s) == 0 {
		return []*term.Term{a.Zero}, 0, true
	}
	lowest = slices.Min(degrees)
	coefs = slices.Repeat([]*term.Term{a.Zero}, slices.Max(degrees)-lowest+1)
	for i, degree := range degrees {
		coefs[degree-lowest] = s[i].Coef
	}
	return coefs, lowest, true
}

func (e *expander) constant(t *term.Term) Series { return e.add(Series{{e.True, e.One, t}}) }
func (e *expander) atom(t *term.Term) Series     { return Series{{e.True, t, e.One}} }

func (e *expander) expand(t *term.Term) Series {
	s, ok := e.memo[t]
	if !ok {
		outer := e.Site
		if t.Site != nil && t.Op != term.Var {
			e.Site = t.Site
		}
		s = e.expandAnew(t)
		e.memo[t], e.Site = s, outer
	}
	return s
}

func (e *expander) expandAnew(t *term.Term) Series {
	if !t.Uses(e.vars...) {
		return e.constant(t)
	}
	if p := e.factors(t); t.Op != term.Add && (len(p.powers) != 1 || p.powers[0].Base != t) {
		fixed, varying := p.split(e.vars...)
		all := e.constant(e.build(fixed))
		for _, f := range varying.powers {
			all = e.multiply(all, e.raised(f.Base, f.Exponent))
		}
		return all
	}
	switch t.Op {
	case term.Add:
		return e.add(e.expand(t.Args[0]), e.expand(t.Args[1]))
	case term.If:
		return e.choose(t.Args[0], e.expand(t.Args[1]), e.expand(t.Args[2]))
	case term.Convert:
		if sum := e.unconverted(t.Args[0]); sum != nil {
			return e.expand(sum)
		}
	case term.Fold:
		if t.Monoid == term.Add && !t.Args[0].Uses(e.vars...) {
			return e.sumOver(t.Vars[0], e.expand(t.Args[1]))
		} else if t.Monoid == term.Add && !t.Args[1].Uses(t.Vars[0]) {
			return e.expand(e.Total(t.Vars[0], t.Args[1]))
		}
	case term.Mix, term.MixOver:
		return e.log(e.antilog(t))
	case term.Log:
		return e.log(t.Args[0])
	case term.Abs:
		if e.Sign(t.Args[0]) != 0 {
			return e.expand(e.Magnitude(t.Args[0]))
		}
	case term.Exp, term.Pow, term.Special:
		if s, ok := e.byCases(t); ok {
			return s
		} else if t.Op != term.Special {
			return e.exponential(t)
		}
		return e.atom(e.Like(t, e.Join(e.expand(t.Args[0]))))
	}
	return e.atom(t)
}

// unconverted returns the Int n with its sums and products done in Reals, or nil if it has none.
func (e *expander) unconverted(n *term.Term) *term.Term {
	if n.Kind() != term.Int {
		return nil
	}
	var args []*term.Term
	for _, arg := range n.Args {
		if arg.Kind() == term.Int {
			args = append(args, e.AsReal(arg))
		}
	}
	switch {
	case n.Op == term.Add:
		return e.Sum(args...)
	case n.Op == term.Mul:
		return e.Product(args...)
	case n.Op == term.If:
		return e.If(n.Args[0], args[0], args[1])
	case n.Op == term.Max && len(args) == 2 && args[0] == e.Zero && n.Args[1].NonNegative():
		return args[1]
	}
	return nil
}

// byCases expands a function of a choice as a choice of functions.
func (e *expander) byCases(t *term.Term) (Series, bool) {
	choice := e.choiceIn(t, e.vars...)
	if choice == nil {
		return nil, false
	}
	side := func(i int) Series {
		return e.expand(e.Replace(t, map[*term.Term]*term.Term{choice: choice.Args[i]}, e.vars...))
	}
	return e.choose(choice.Args[0], side(1), side(2)), true
}

// add collects like summands, and drops those that vanish.
func (e *expander) add(series ...Series) (sum Series) {
	var coefs [][]*term.Term
	for _, u := range slices.Concat(series...) {
		e.Spend(1 + len(sum)/8)
		if i := slices.IndexFunc(sum, func(v Summand) bool { return v.When == u.When && v.Shape == u.Shape }); i >= 0 {
			coefs[i] = append(coefs[i], u.Coef)
		} else if u.When != e.False {
			sum, coefs = append(sum, u), append(coefs, []*term.Term{u.Coef})
		}
	}
	for i := range sum {
		if len(coefs[i]) > 1 {
			sum[i].Coef = e.Sum(coefs[i]...)
		}
	}
	return slices.DeleteFunc(sum, func(u Summand) bool { return e.IsZero(u.Coef) })
}

func (e *expander) multiply(s, t Series) Series {
	var all Series
	hasRoot := func(shape *term.Term) bool {
		return slices.ContainsFunc(e.Powers(shape), func(f Power) bool { return !f.Exponent.IsInt() })
	}
	for _, u := range s {
		for _, v := range t {
			w := Summand{e.And(u.When, v.When), e.Product(u.Shape, v.Shape), e.Product(u.Coef, v.Coef)}
			if hasRoot(u.Shape) && hasRoot(v.Shape) && !hasRoot(w.Shape) { // what was under the root may come apart
				all = append(all, e.multiply(Series{{w.When, e.One, w.Coef}}, e.expand(w.Shape))...)
			} else {
				all = append(all, w)
			}
		}
	}
	return e.add(all)
}

func (e *expander) choose(c *term.Term, then, els Series) Series {
	var all Series
	for _, side := range []struct {
		when *term.Term
		Series
	}{{c, then}, {e.Not(c), els}} {
		for _, u := range side.Series {
			i := slices.IndexFunc(all, func(v Summand) bool { return v.When == u.When && v.Shape == u.Shape })
			switch {
			case c.Uses(e.vars...):
				all = append(all, Summand{e.And(side.when, u.When), u.Shape, u.Coef})
			case i >= 0:
				all[i].Coef = e.If(c, e.Peel(all[i].Coef, c), u.Coef)
			default:
				all = append(all, Summand{u.When, u.Shape, e.Only(side.when, u.Coef)})
			}
		}
	}
	return e.add(all)
}

// sumOver sums a series over i. A summand whose shape differs from turn to turn stays a loop.
func (e *expander) sumOver(i *term.Term, body Series) Series {
	var all Series
	for _, u := range body {
		if u.Shape.Uses(i) || u.When.Uses(i) {
			loop := e.Fold(term.Monoid{Op: term.Add}, i, e.Join(Series{u}))
			loop.Site = u.Shape.Site
			all = append(all, Summand{e.True, loop, e.One})
		} else {
			all = append(all, Summand{u.When, u.Shape, e.Total(i, u.Coef)})
		}
	}
	return e.add(all)
}

// raised expands baseⁿ.
func (e *expander) raised(base *term.Term, n *big.Rat) Series {
	s := e.expand(base)
	if times := n.Num().Int64(); n.IsInt() && times > 0 && (times <= maxMultiplied || len(s) == 1 && times <= maxExponent) {
		all := s
		for range times - 1 {
			all = e.multiply(all, s)
		}
		return all
	}
	if cases, ok := e.byCases(e.Raise(base, n)); ok {
		return cases
	}
	if fraction := e.together(s); fraction != nil && n.IsInt() {
		return e.expand(e.Raise(fraction, n))
	}
	if len(s) != 1 || s[0].When != e.True {
		return e.atomPower(e.Join(s), n)
	}
	coef, powers := s[0].Coef, e.Powers(s[0].Shape)
	if !n.IsInt() && (e.Sign(coef) < 0 || slices.ContainsFunc(powers, e.hidesSign)) {
		return e.atomPower(e.Join(s), n)
	}
	all := e.constant(e.Raise(coef, n))
	for _, f := range powers {
		if exponent := new(big.Rat).Mul(f.Exponent, n); exponent.IsInt() && exponent.Sign() > 0 {
			all = e.multiply(all, e.raised(f.Base, exponent))
		} else {
			all = e.multiply(all, e.atomPower(f.Base, exponent))
		}
	}
	return all
}

// maxMultiplied is the highest power of a sum that is multiplied out.
const maxMultiplied = 8

// hidesSign reports whether f is an even power of what may be negative.
func (e *expander) hidesSign(f Power) bool {
	return f.Exponent.Num().Bit(0) == 0 && e.Sign(f.Base) <= 0
}

func (e *expander) atomPower(base *term.Term, n *big.Rat) Series {
	fixed, varying := e.raise(base, n).split(e.vars...)
	return Series{{e.True, e.build(varying), e.build(fixed)}}
}
