package algebra

import (
	"math"
	"math/big"

	"github.com/liftgen/liftgen/internal/term"
)

// A Span holds the values that a Real can take, ends included.
type Span struct{ Lo, Hi float64 }

var (
	// Anywhere is the span of which nothing is known.
	Anywhere = Span{math.Inf(-1), math.Inf(1)}
	// Positive is the span of a number that is never negative.
	Positive = Span{0, math.Inf(1)}
)

// Know records that t stays within s.
func (a *Algebra) Know(t *term.Term, s Span) {
	if old, ok := a.known[t]; ok {
		s = s.meet(old)
	}
	a.known[t] = s
	clear(a.spans)
}

// Sign returns +1 if t is never negative, -1 if it is never positive, and otherwise 0.
func (a *Algebra) Sign(t *term.Term) int {
	switch s := a.SpanOf(t); {
	case s.Lo >= 0:
		return +1
	case s.Hi <= 0:
		return -1
	}
	return 0
}

// SpanOf bounds t. Rounding may move an end by a little, but not across 0.
func (a *Algebra) SpanOf(t *term.Term) Span {
	s, ok := a.spans[t]
	if !ok {
		if s = a.spanAnew(t); math.IsNaN(s.Lo) || math.IsNaN(s.Hi) {
			s = Anywhere
		}
		if known, ok := a.known[t]; ok {
			s = s.meet(known)
		}
		a.spans[t] = s
	}
	return s
}

func (a *Algebra) spanAnew(t *term.Term) Span {
	arg := func(i int) Span { return a.SpanOf(t.Args[i]) }
	switch v := constantValue(t); {
	case v != nil:
		f, _ := v.Float64()
		return Span{f, f}
	case t.Op == term.Const:
		f, _ := t.Float64()
		return Span{f, f}
	case t.Op == term.Drawn:
		return arg(0)
	case t.Kind() == term.Int:
		return Span{endOf(t.Bounds().Lo, -1), endOf(t.Bounds().Hi, +1)}
	case t.Kind() != term.Real:
		return Anywhere
	}
	switch t.Op {
	case term.Pi:
		return Span{3, 4}
	case term.Convert:
		return arg(0)
	case term.Add:
		return Span{arg(0).Lo + arg(1).Lo, arg(0).Hi + arg(1).Hi}
	case term.If:
		return arg(1).hull(arg(2))
	case term.Exp:
		return Span{math.Exp(arg(0).Lo), math.Exp(arg(0).Hi)}
	case term.Log:
		return Span{math.Log(max(arg(0).Lo, 0)), math.Log(arg(0).Hi)}
	case term.Abs:
		return arg(0).abs()
	case term.Max, term.Min:
		s := arg(0)
		for i := range t.Args {
			pick := map[term.Op]func(x, y float64) float64{term.Max: math.Max, term.Min: math.Min}[t.Op]
			s = Span{pick(s.Lo, arg(i).Lo), pick(s.Hi, arg(i).Hi)}
		}
		return s
	case term.Fold:
		if t.Monoid == term.Add {
			return arg(1).times(Positive)
		}
	}
	p := a.factors(t)
	if len(p.powers) == 1 && p.powers[0].Base == t {
		if t.Op == term.Pow && arg(0).Lo >= 0 {
			return Positive
		}
		return Anywhere
	}
	coef, _ := p.coef.Float64()
	s := Span{coef, coef}
	for _, f := range p.powers {
		s = s.times(a.SpanOf(f.Base).raised(f.Exponent))
	}
	return s
}

// constantValue returns the exact value of arithmetic on constants, or nil.
func constantValue(t *term.Term) *big.Rat {
	if f, ok := t.Float64(); ok {
		return new(big.Rat).SetFloat64(f)
	} else if len(t.Free()) > 0 || t.Kind() != term.Real || len(t.Args) == 0 || term.Size(t) > maxExponent {
		return t.Num
	}
	x, y := constantValue(t.Args[0]), constantValue(t.Args[len(t.Args)-1])
	switch {
	case x == nil || y == nil:
	case t.Op == term.Convert:
		return x
	case t.Op == term.Neg:
		return new(big.Rat).Neg(x)
	case t.Op == term.Add:
		return new(big.Rat).Add(x, y)
	case t.Op == term.Mul:
		return new(big.Rat).Mul(x, y)
	case t.Op == term.Quo && y.Sign() != 0:
		return new(big.Rat).Quo(x, y)
	}
	return nil
}

func endOf(n *big.Int, side int) float64 {
	if n == nil {
		return math.Inf(side)
	}
	f, _ := n.Float64()
	return f
}

func (s Span) hull(t Span) Span { return Span{min(s.Lo, t.Lo), max(s.Hi, t.Hi)} }
func (s Span) meet(t Span) Span { return Span{max(s.Lo, t.Lo), min(s.Hi, t.Hi)} }
func (s Span) abs() Span        { return Span{max(0, s.Lo, -s.Hi), max(s.Hi, -s.Lo)} }

func (s Span) times(t Span) Span {
	corner := func(x, y float64) Span {
		if x == 0 || y == 0 {
			return Span{}
		}
		p := math.Copysign(max(math.Abs(x*y), math.SmallestNonzeroFloat64), x*y)
		return Span{p, p}
	}
	return corner(s.Lo, t.Lo).hull(corner(s.Lo, t.Hi)).hull(corner(s.Hi, t.Lo)).hull(corner(s.Hi, t.Hi))
}

func (s Span) raised(e *big.Rat) Span {
	switch {
	case !e.IsInt():
		s = s.meet(Positive)
	case e.Num().Bit(0) == 0:
		s = s.abs()
	case s.Lo < 0 && s.Hi <= 0:
		return s.abs().raised(e).times(Span{-1, -1})
	case s.Lo < 0 && e.Sign() < 0:
		return Anywhere
	}
	f, _ := e.Float64()
	x, y := math.Pow(s.Lo+0, f), math.Pow(s.Hi, f)
	if s.Lo == 0 && f < 0 { // -0 would give -Inf
		x = math.Inf(1)
	}
	return Span{min(x, y), max(x, y)}
}

// Magnitude returns |x|.
func (a *Algebra) Magnitude(x *term.Term) *term.Term {
	signed, unknown := product{coef: new(big.Rat).Abs(a.factors(x).coef)}, product{coef: one}
	for _, f := range a.Powers(x) {
		part := product{one, []Power{f}}
		switch a.Sign(a.build(part)) {
		case 0:
			unknown = a.times(unknown, a.power(a.Unary(term.Abs, f.Base), f.Exponent))
			continue
		case -1:
			part = a.raise(a.Negative(f.Base), f.Exponent)
		}
		signed = a.times(signed, part)
	}
	return a.build(a.times(signed, unknown))
}
