package term

import (
	"math"
	"math/big"
	"slices"
)

// A Monoid is an associative and commutative operation.
type Monoid struct {
	Op   Op
	Func *Func // for User
}

// MonoidOf returns the monoid of a Fold, or of a term that applies one.
func (t *Term) MonoidOf() Monoid {
	switch t.Op {
	case Fold:
		return Monoid{t.Monoid, t.Func}
	case Repeat:
		return Monoid{User, t.Func}
	}
	return Monoid{t.Op, t.Func}
}

// Idempotent reports whether x ⊕ x is always x.
func (m Monoid) Idempotent() bool {
	switch m.Op {
	case Min, Max, MathMin, MathMax, BitAnd, BitOr, And, Or:
		return true
	}
	return m.Op == User && m.Func.Twice.Body == m.Func.Twice.Params[0]
}

func (m Monoid) hasIdentity(typ *Type) bool {
	return m.Op != User && (m.Op != Min && m.Op != Max || typ.Kind.Floating())
}

// Identity returns the value that a fold of nothing has.
func (b *Builder) Identity(m Monoid, typ *Type) *Term {
	if !m.hasIdentity(typ) {
		return b.Node(Empty, typ, Attr{})
	}
	switch m.Op {
	case Mul:
		return b.Number(typ, 1)
	case BitAnd:
		return b.Number(typ, -1)
	case And:
		return b.True
	case Min, MathMin:
		return b.Floating(typ, math.Inf(+1))
	case Max, MathMax:
		return b.Floating(typ, math.Inf(-1))
	}
	return b.ZeroOf(typ)
}

// Combine returns x₀ ⊕ x₁ ⊕ … for one or more operands.
func (b *Builder) Combine(m Monoid, xs ...*Term) *Term {
	switch m.Op {
	case Add:
		return b.Add(xs...)
	case Mul:
		return b.Mul(xs...)
	case And:
		return b.And(xs...)
	case Or:
		return b.Or(xs...)
	case Xor:
		odd := b.False
		for _, x := range xs {
			odd = b.ite(x, b.Not(odd), odd)
		}
		return odd
	}
	typ := xs[0].Type
	identity := b.Identity(m, typ)
	constant := identity
	var args []*Term
	for _, x := range xs {
		for _, y := range m.Operands(x) {
			switch {
			case y == identity:
			case y.Op != Const:
				args = append(args, y)
			case constant == identity:
				constant = y
			default:
				constant = b.combineConstants(m.Op, constant, y)
			}
		}
	}
	slices.SortFunc(args, ByID)
	if m.Idempotent() {
		args = slices.Compact(args)
	}
	if constant != identity {
		args = slices.Insert(args, 0, constant)
	}
	if typ.Kind == Int && (m.Op == Min || m.Op == Max) {
		args = b.undominated(m.Op, args)
	}
	switch len(args) {
	case 0:
		return identity
	case 1:
		return args[0]
	}
	return b.Node(m.Op, typ, Attr{Func: m.Func}, args...)
}

// Operands returns the terms that m combines to give t: t alone, if no others.
func (m Monoid) Operands(t *Term) []*Term {
	if t.Op != m.Op || t.Func != m.Func {
		return []*Term{t}
	}
	return t.Args
}

func (b *Builder) combineConstants(op Op, x, y *Term) *Term {
	if u, ok := x.Float64(); ok {
		v, _ := y.Float64()
		return b.Floating(x.Type, map[Op]float64{Min: min(u, v), Max: max(u, v), MathMin: math.Min(u, v), MathMax: math.Max(u, v)}[op])
	}
	if op == Min || op == Max {
		if compareConstants(Less, x, y) == (op == Min) {
			return x
		}
		return y
	}
	bitwise := map[Op]func(z, x, y *big.Int) *big.Int{BitAnd: (*big.Int).And, BitOr: (*big.Int).Or, BitXor: (*big.Int).Xor}
	return b.exact(x.Type, new(big.Rat).SetInt(bitwise[op](new(big.Int), x.Num.Num(), y.Num.Num())))
}

// undominated drops the operands of a Min or Max that another always beats.
func (b *Builder) undominated(op Op, args []*Term) []*Term {
	beats := func(x, y *Term) bool {
		if x == y || x.Is(MaybeEmpty) {
			return false
		}
		if op == Min {
			x, y = y, x
		}
		if x.Is(MaybeEmpty) || y.Is(MaybeEmpty) || len(args) > 4 {
			return y.bounds.atMost(x.bounds)
		}
		hi := b.upperBound(b.Sub(y, x), proofDepth)
		return hi != nil && hi.Sign() <= 0
	}
	for i := 0; i < len(args); i++ {
		if slices.ContainsFunc(args, func(x *Term) bool { return beats(x, args[i]) }) {
			args = slices.Delete(args, i, i+1)
			i--
		}
	}
	return args
}

// Min returns the least of xs.
func (b *Builder) Min(xs ...*Term) *Term { return b.Combine(Monoid{Op: Min}, xs...) }

// Max returns the greatest of xs.
func (b *Builder) Max(xs ...*Term) *Term { return b.Combine(Monoid{Op: Max}, xs...) }

// Repeat returns n ≥ 0 copies of x, combined. This is where a loop over a
// class of like individuals becomes O(log n).
func (b *Builder) Repeat(m Monoid, x, n *Term) *Term {
	identity := b.Identity(m, x.Type)
	some := b.Less(b.Int(0), n)
	var t *Term
	switch {
	case x == identity || n.Equals(1):
		return x
	case m.Idempotent():
		return b.If(some, x, identity)
	case m.Op == Xor || m.Op == BitXor:
		return b.If(b.Eq(b.Combine(Monoid{Op: BitAnd}, n, b.Int(1)), b.Int(0)), identity, x)
	case m.Op == User:
		if some == b.False {
			return identity
		}
		return b.Node(Repeat, x.Type, Attr{Func: m.Func}, x, n)
	case m.Op == Add:
		t = b.Times(x, n)
	default:
		t = b.Pow(x, n)
	}
	if x.Is(Partial | Looping) { // a case that no individual falls into is never run
		return b.If(some, t, identity)
	}
	return t
}

// Support returns a condition outside which t is the identity of m.
func (b *Builder) Support(m Monoid, t *Term) *Term {
	identity := b.Identity(m, t.Type)
	if t.Kind() == Bool {
		return b.ite(identity, b.Not(t), t)
	}
	return b.Rewrite(t, func(t *Term, support func(*Term) *Term) *Term {
		each := func(ts []*Term) (conditions []*Term) {
			for _, x := range ts {
				conditions = append(conditions, support(x))
			}
			return conditions
		}
		switch {
		case t == identity:
			return b.False
		case t.Op == If:
			return b.ite(t.Args[0], support(t.Args[1]), support(t.Args[2]))
		case t.Op == m.Op && t.Func == m.Func:
			return b.Or(each(t.Args)...)
		case m.Op == Add && t.Op == Mul && t.Kind().Exact():
			return b.And(each(t.Args)...)
		case m.Op == Add && t.Op == Convert && t.Args[0].Kind().Exact():
			return b.Support(m, t.Args[0])
		case m.Op == Add && (t.Op == Neg || t.Op == Times), m.Op == Mul && t.Op == Pow, t.Op == Repeat && t.Func == m.Func:
			return support(t.Args[0])
		}
		return b.True
	})
}
