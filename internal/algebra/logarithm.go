package algebra

import (
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// This file expands logarithms and exponentials.

// log expands log t. A product comes apart as if its factors were positive, but for
// those known not to be. If that is wrong, some part is NaN.
func (e *expander) log(t *term.Term) Series {
	if !t.Uses(e.vars...) {
		return e.logOfConstant(t)
	}
	if s, ok := e.byCases(e.Unary(term.Log, t)); ok {
		return s
	}
	if p := e.factors(t); t.Op != term.Add && (len(p.powers) != 1 || p.powers[0].Base != t) {
		return e.logOfProduct(p)
	}
	switch {
	case t.Op == term.Exp:
		return e.expand(t.Args[0])
	case t.Op == term.Abs && e.factoring: // z, 1-z and 1+z are positive where a family has their logarithms
		return (&expander{e.Algebra, e.vars, true, true, map[*term.Term]Series{}}).log(t.Args[0])
	case t.Op == term.Pow:
		return e.multiply(e.expand(e.AsReal(t.Args[1])), e.log(t.Args[0]))
	case t.Op == term.Fold && t.Monoid == term.Mul && !t.Args[0].Uses(e.vars...):
		return e.sumOver(t.Vars[0], e.log(t.Args[1]))
	}
	s := e.expand(t)
	whole := e.Join(s)
	if len(s) == 1 && s[0].When == e.True && s[0].Shape != t {
		return e.log(whole)
	} else if len(s) == 0 {
		return e.constant(e.Never)
	}
	if fraction := e.together(s); fraction != nil {
		return e.log(fraction)
	}
	if coefs, lowest, ok := e.Polynomial(s, e.vars[0]); ok && e.factoring && len(s) > 1 {
		return e.add(Series{{e.True, e.Unary(term.Log, e.vars[0]), e.Real(float64(lowest))}}, e.logOfPolynomial(coefs))
	}
	return e.atom(e.Unary(term.Log, whole))
}

func (e *expander) logOfConstant(t *term.Term) Series {
	if e.unsigned {
		t = e.Magnitude(t)
	}
	return e.constant(e.Log(t))
}

// together returns a series over one of the sums that it divides by, or nil if there is none.
func (e *expander) together(s Series) *term.Term {
	for _, u := range s {
		for _, f := range e.Powers(u.Shape) {
			if len(s) == 1 || f.Base.Op != term.Add || !f.Exponent.IsInt() || f.Exponent.Sign() > 0 {
				continue
			}
			above := e.Zero
			for _, v := range s {
				above = e.Sum(above, e.Only(v.When, e.Product(v.Coef, v.Shape, f.Base)))
			}
			return e.Ratio(e.Join(e.expand(above)), f.Base)
		}
	}
	return nil
}

func (e *expander) logOfProduct(p product) Series {
	fixed, varying := p.split(e.vars...)
	rest := e.build(fixed)
	negate := func(i int) {
		f := &varying.powers[i]
		if f.Base = e.Negative(f.Base); f.Exponent.Num().Bit(0) == 1 {
			rest = e.Negative(rest)
		}
	}
	for i, f := range varying.powers {
		if f.Exponent.IsInt() && e.Sign(f.Base) < 0 {
			negate(i)
		}
	}
	if e.Sign(rest) < 0 && !e.unsigned {
		if i := slices.IndexFunc(varying.powers, func(f Power) bool {
			return f.Exponent.IsInt() && f.Exponent.Num().Bit(0) == 1 && e.Sign(f.Base) == 0
		}); i >= 0 {
			negate(i)
		}
	}
	all := e.logOfConstant(rest)
	for _, f := range varying.powers {
		if f.Exponent.IsInt() && e.hidesSign(f) {
			f.Base = e.Unary(term.Abs, f.Base)
		}
		part := e.atom(e.Unary(term.Log, f.Base))
		if f.Base.Op != term.Neg { // which would come apart again
			part = e.log(f.Base)
		}
		all = e.add(all, e.multiply(e.constant(e.Fraction(f.Exponent)), part))
	}
	return all
}

// logOfPolynomial takes out the factors that the families have. It is NaN if what
// is left of the polynomial is a negative constant.
func (e *expander) logOfPolynomial(coefs []*term.Term) (all Series) {
	z := e.vars[0]
	for _, factor := range [][]*term.Term{{e.One, e.Real(-1)}, {e.One, e.One}, {e.One, e.Zero, e.One}} {
		for quotient := e.divided(coefs, factor); quotient != nil; quotient = e.divided(coefs, factor) {
			coefs, all = quotient, e.add(all, e.atom(e.Unary(term.Log, e.Evaluate(factor, z))))
		}
	}
	if len(coefs) == 1 {
		return e.add(all, e.logOfConstant(coefs[0]))
	}
	return e.add(all, e.atom(e.Unary(term.Log, e.Evaluate(coefs, z))))
}

// divided returns p/q for a q that starts with 1, or nil if that leaves a remainder.
func (a *Algebra) divided(p, q []*term.Term) (quotient []*term.Term) {
	if len(p) < len(q) {
		return nil
	}
	rest := slices.Clone(p)
	for i := range len(p) - len(q) + 1 {
		quotient = append(quotient, rest[i])
		for j, c := range q {
			rest[i+j] = a.Minus(rest[i+j], a.Product(quotient[i], c))
		}
	}
	if slices.ContainsFunc(rest, func(c *term.Term) bool { return !a.IsZero(c) }) {
		return nil
	}
	return quotient
}

// Evaluate returns the value of a polynomial at x.
func (a *Algebra) Evaluate(coefs []*term.Term, x *term.Term) *term.Term {
	parts := make([]*term.Term, len(coefs))
	for i, c := range coefs {
		parts[i] = a.Product(c, a.Raise(x, big.NewRat(int64(i), 1)))
	}
	return a.Sum(parts...)
}

// exponential expands an Exp, or a Pow whose exponent is no simple fraction.
func (e *expander) exponential(t *term.Term) Series {
	if t.Op == term.Exp {
		all := e.constant(e.One)
		for _, u := range e.expand(t.Args[0]) {
			switch n := e.Rational(u.Coef); {
			case u.When != e.True:
				return e.atom(t)
			case u.Shape == e.One:
				all = e.multiply(all, e.constant(e.Exp(u.Coef)))
			case u.Shape.Op == term.Log && n != nil:
				all = e.multiply(all, e.raised(u.Shape.Args[0], n))
			case u.Shape.Op == term.Log:
				all = e.multiply(all, e.atom(e.Pow(u.Shape.Args[0], u.Coef)))
			case n != nil:
				all = e.multiply(all, e.atomPower(e.Unary(term.Exp, u.Shape), n))
			default:
				all = e.multiply(all, e.atom(e.Unary(term.Exp, e.Product(u.Coef, u.Shape))))
			}
		}
		return all
	}
	s, exponent := e.expand(t.Args[0]), e.AsReal(t.Args[1])
	if exponent.Uses(e.vars...) || len(s) != 1 || s[0].When != e.True || e.Sign(s[0].Coef) < 0 || slices.ContainsFunc(e.Powers(s[0].Shape), e.hidesSign) {
		return e.atom(t)
	}
	all := e.constant(e.Pow(s[0].Coef, exponent))
	for _, f := range e.Powers(s[0].Shape) {
		all = e.multiply(all, e.atomPower(e.Pow(f.Base, exponent), f.Exponent))
	}
	return all
}
