package algebra

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// Log returns log x.
func (a *Algebra) Log(x *term.Term) *term.Term {
	p := a.factors(x)
	switch {
	case p.coef.Sign() == 0:
		return a.Never
	case x.Op == term.Exp:
		return x.Args[0]
	case x.Op == term.If:
		return a.If(x.Args[0], a.Log(x.Args[1]), a.Log(x.Args[2]))
	case len(p.powers) == 1 && isOne(p.coef) && p.powers[0].Base != x && p.powers[0].Exponent.Num().Bit(0) == 1:
		return a.Product(a.Fraction(p.powers[0].Exponent), a.Log(p.powers[0].Base))
	}
	return a.Unary(term.Log, a.build(p))
}

// Exp returns eˣ. It undoes logarithms, so that a probability stays a product.
func (a *Algebra) Exp(x *term.Term) *term.Term {
	var factors, rest []*term.Term
	for _, p := range a.summands(x) {
		if f := a.expOf(p); f != nil {
			factors = append(factors, f)
		} else {
			rest = append(rest, a.build(p))
		}
	}
	return a.Product(append(factors, a.Unary(term.Exp, a.Sum(rest...)))...)
}

// expOf returns eᵖ if that needs no exponential, and otherwise nil.
func (a *Algebra) expOf(p product) *term.Term {
	if t := a.build(p); t == a.Never {
		return a.Zero
	} else if t.Op == term.Trap {
		return t
	}
	for i, f := range p.powers {
		t, times := f.Base, a.build(product{p.coef, slices.Delete(slices.Clone(p.powers), i, i+1)})
		switch whole := a.Rational(times); {
		case !isOne(f.Exponent):
		case t.Op == term.If:
			return a.If(t.Args[0], a.Exp(a.Product(t.Args[1], times)), a.Exp(a.Product(t.Args[2], times)))
		case t.Op == term.Fold && t.Monoid == term.Add && slices.ContainsFunc(t.Free(), (*term.Term).IsWorld):
			return a.Fold(term.Monoid{Op: term.Mul}, t.Vars[0], a.Exp(a.Product(t.Args[1], times)))
		case whole != nil && whole.IsInt() && a.antilog(t) != nil:
			return a.Raise(a.antilog(t), whole)
		case t.Op == term.Log && a.Whole(times) != nil:
			return a.Pow(t.Args[0], a.Whole(times))
		}
	}
	return nil
}

// antilog returns what t is the logarithm of, or nil.
func (a *Algebra) antilog(t *term.Term) *term.Term {
	switch t.Op {
	case term.Log:
		return t.Args[0]
	case term.Mix:
		var parts []*term.Term
		for _, arg := range t.Args {
			parts = append(parts, a.Exp(arg))
		}
		return a.Sum(parts...)
	case term.MixOver:
		return a.Fold(term.Monoid{Op: term.Add}, t.Vars[0], a.Exp(t.Args[1]))
	}
	return nil
}

// Whole returns the Int that the Real t plainly is, or nil.
func (a *Algebra) Whole(t *term.Term) *term.Term {
	total := a.Int(0)
	for _, p := range a.summands(t) {
		if !p.coef.IsInt() {
			return nil
		}
		n := a.BigInt(p.coef.Num())
		for _, f := range p.powers {
			if !isOne(f.Exponent) || f.Base.Op != term.Convert || f.Base.Args[0].Kind() != term.Int {
				return nil
			}
			n = a.Mul(n, f.Base.Args[0])
		}
		total = a.Add(total, n)
	}
	return total
}
