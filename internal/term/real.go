package term

import (
	"go/types"
	"math"
	"math/big"
)

// chain applies Add or Mul from left to right, to floats or to Words.
func (b *Builder) chain(op Op, xs []*Term) *Term {
	t := xs[0]
	for _, x := range xs[1:] {
		t = b.arithmetic(op, t, x)
	}
	return t
}

// arithmetic returns op(x, y) for floats or Words. It applies only identities
// that hold for Inf and NaN, both in real arithmetic and on the machine.
func (b *Builder) arithmetic(op Op, x, y *Term) *Term {
	switch {
	case op == Add && x.Equals(0), op == Mul && x.Equals(1):
		if x.Kind() != Float || op == Mul { // on the machine, 0 + -0 is not -0
			return y
		}
	case op == Add && y.Equals(0), op == Mul && y.Equals(1):
		if x.Kind() != Float || op == Mul {
			return x
		}
	}
	if op == Add && x.Is(Accumulated) && y.Op == Neg && y.Args[0] == x { // as balls, these would not cancel
		return b.If(b.Finite(x), b.ZeroOf(x.Type), b.Floating(x.Type, math.NaN()))
	}
	if x.Op == Const && y.Op == Const {
		if t := b.foldConstants(op, x, y); t != nil {
			return t
		}
	}
	if op == Mul && x.Kind() == Real && y.id < x.id && y.Op != Const || op == Mul && x.Op == Const { // one spelling, with a constant last
		x, y = y, x
	}
	return b.Node(op, x.Type, Attr{}, x, y)
}

// foldConstants returns op(x, y) as a constant, or nil if a Real would round.
func (b *Builder) foldConstants(op Op, x, y *Term) *Term {
	if x.Kind() == Word {
		u, v := x.Num.Num().Uint64(), y.Num.Num().Uint64()
		if op == Add {
			return b.Number(WordType, int64(u+v))
		}
		return b.Number(WordType, int64(u*v))
	}
	u, _ := x.Float64()
	v, _ := y.Float64()
	rounded, exactly := u+v, (*big.Rat).Add
	switch op {
	case Mul:
		rounded, exactly = u*v, (*big.Rat).Mul
	case Quo:
		rounded, exactly = u/v, (*big.Rat).Quo
	}
	p, q, r := ratOf(u), ratOf(v), ratOf(rounded)
	special := p == nil || q == nil || op == Quo && v == 0
	if x.Kind() == Float || special || r != nil && exactly(p, p, q).Cmp(r) == 0 {
		return b.Floating(x.Type, rounded)
	}
	return nil
}

// ratOf returns nil for Inf and NaN.
func ratOf(f float64) *big.Rat { return new(big.Rat).SetFloat64(f) }

func (b *Builder) negFloat(x *Term) *Term {
	if f, ok := x.Float64(); ok {
		return b.Floating(x.Type, -f)
	}
	if x.Op == Neg {
		return x.Args[0]
	}
	return b.Node(Neg, x.Type, Attr{}, x)
}

// Unary returns op(x), where op is Abs, Sqrt, Exp, Log, Floor, BitLen, Numer or Denom.
func (b *Builder) Unary(op Op, x *Term) *Term {
	switch {
	case op == Abs && x.Kind() == Int && x.NonNegative():
		return x
	case op == Abs && x.Num != nil:
		return b.exact(x.Type, new(big.Rat).Abs(x.Num))
	case op == Abs && x.Equals(0):
		return b.Number(x.Type, 0)
	case op == Exp && x.Equals(0):
		return b.Number(x.Type, 1)
	case op == Log && x.Equals(1):
		return b.Number(x.Type, 0)
	case op == Numer && x.Op == Convert && x.Args[0].Kind() == Int:
		return x.Args[0]
	case op == BitLen || op == Numer || op == Denom:
		return b.Node(op, IntType, Attr{}, x)
	}
	return b.Node(op, x.Type, Attr{}, x)
}

// Times returns the sum of n copies of x. The count is an Int, or a Real that
// stands for one.
func (b *Builder) Times(x, n *Term) *Term {
	switch {
	case x.Kind() != Real:
		return b.Mul(x, b.Convert(n, x.Type))
	case n.Equals(0) || x.Equals(0):
		return b.Number(RealType, 0)
	case n.Equals(1):
		return x
	case n.Op == If && n.Args[1].Op == Const && n.Args[2].Op == Const:
		return b.If(n.Args[0], b.Times(x, n.Args[1]), b.Times(x, n.Args[2]))
	}
	return b.Node(Times, RealType, Attr{}, x, n)
}

// Convert returns the number x as a number of another type. To Int it rounds
// toward zero, and to Float to the nearest.
func (b *Builder) Convert(x *Term, typ *Type) *Term {
	from, to := x.Kind(), typ.Kind
	switch {
	case from == to:
		return x
	case x.Op == Const:
		if t := b.convertConstant(x, typ); t != nil {
			return t
		}
	case x.Op == Convert && x.Args[0].Kind() == Float && from == Real:
		return b.Convert(x.Args[0], typ)
	case x.Op == Convert && x.Args[0].Kind() == Int && from == Rat:
		return b.Convert(x.Args[0], typ)
	}
	return b.Node(Convert, typ, Attr{}, x)
}

func (b *Builder) convertConstant(x *Term, typ *Type) *Term {
	v := x.Num
	if f, ok := x.Float64(); ok {
		if typ.Kind.Floating() {
			return b.Floating(typ, f)
		}
		if v = ratOf(f); v == nil {
			return nil
		}
	}
	switch typ.Kind {
	case Rat:
		return b.exact(typ, v)
	case Int:
		return b.BigInt(new(big.Int).Quo(v.Num(), v.Denom()))
	case Word:
		return b.exact(typ, new(big.Rat).SetInt(new(big.Int).And(v.Num(), unsigned(64).Hi)))
	}
	if f, exact := v.Float64(); exact || typ.Kind == Float && !math.IsInf(f, 0) {
		return b.Floating(typ, f)
	}
	return nil
}

// FromWord returns as an Int the bits of the Word x that the type typ holds.
func (b *Builder) FromWord(x *Term, typ types.Type) *Term {
	_, most, _ := widths(typ)
	return b.Node(Convert, IntType, Attr{N: most, Go: typ}, x)
}

// Machine returns the Real x as Go computes it, rounding at every step.
// A value from a float accumulator has no such history, so it is rounded once.
func (b *Builder) Machine(x *Term) *Term {
	if x.Is(Accumulated) {
		return b.Convert(x, FloatType)
	}
	return b.Rewrite(x, func(t *Term, machine func(*Term) *Term) *Term {
		switch {
		case t.Kind() != Real:
			return t
		case t.Op == Const:
			return b.Convert(t, FloatType)
		case t.Op == Convert, t.Op == Inexact:
			return b.Convert(t.Args[0], FloatType)
		case t.Op == Math:
			args := make([]*Term, len(t.Args))
			for i, arg := range t.Args {
				args[i] = machine(arg)
			}
			if results := t.Obj.Type().(*types.Signature).Results(); results.Len() == 2 { // math.Lgamma
				return b.Proj(b.Node(Call, b.RecordOf(FloatType, b.GoType(results.At(1).Type())), t.Attr, args...), 0)
			}
			return b.Node(Math, FloatType, t.Attr, args...)
		}
		return nil
	})
}

// IsNaN reports whether the float x is NaN.
func (b *Builder) IsNaN(x *Term) *Term {
	if b.Finite(x) == b.True {
		return b.False
	}
	if f, ok := x.Float64(); ok {
		return b.Bool(math.IsNaN(f))
	}
	return b.Node(IsNaN, BoolType, Attr{}, x)
}

// Finite reports whether the float x is neither infinite nor NaN.
func (b *Builder) Finite(x *Term) *Term {
	if f, ok := x.Float64(); ok {
		return b.Bool(ratOf(f) != nil)
	}
	if x.Kind() == Real && x.Op == Quo && x.Args[0].Op == Const && x.Args[1].Op == Const { // the rest have been folded
		return b.True
	}
	if x.Kind() == Real && x.Op == Convert && x.Args[0].Kind().Exact() {
		return b.True
	}
	return b.Node(Finite, BoolType, Attr{}, x)
}
