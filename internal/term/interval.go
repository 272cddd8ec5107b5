package term

import (
	"go/types"
	"math/big"
)

// An Interval holds the values that an Int can take. A nil end is infinite.
// Intervals decide comparisons, and tell the emitter where an int64 will do.
type Interval struct{ Lo, Hi *big.Int }

// maxBoundBits keeps the ends small: past it, a bound is of no use.
const maxBoundBits = 512

// Int64s is the range of int64.
var Int64s = signed(64)

// Bounds returns an interval that holds the Int t.
func (t *Term) Bounds() Interval { return t.bounds }

// NonNegative reports whether the Int t is known to be at least 0.
func (t *Term) NonNegative() bool { return t.bounds.nonNegative() }

func (iv Interval) nonNegative() bool { return iv.Lo != nil && iv.Lo.Sign() >= 0 }
func (iv Interval) bounded() bool     { return iv.Lo != nil && iv.Hi != nil }

// Within reports whether iv lies inside outer.
func (iv Interval) Within(outer Interval) bool {
	return (outer.Lo == nil || iv.Lo != nil && iv.Lo.Cmp(outer.Lo) >= 0) &&
		(outer.Hi == nil || iv.Hi != nil && iv.Hi.Cmp(outer.Hi) <= 0)
}

// atMost reports whether no value of iv exceeds any value of other.
func (iv Interval) atMost(other Interval) bool {
	return iv.Hi != nil && other.Lo != nil && iv.Hi.Cmp(other.Lo) <= 0
}

func span(lo, hi int64) Interval { return Interval{big.NewInt(lo), big.NewInt(hi)} }

func signed(bits int) Interval {
	half := unsigned(bits - 1).Hi
	return Interval{new(big.Int).Not(half), half}
}

func unsigned(bits int) Interval {
	one := big.NewInt(1)
	return Interval{new(big.Int), new(big.Int).Sub(new(big.Int).Lsh(one, uint(bits)), one)}
}

// upTo is [0, n+offset] for the greatest n in iv.
func upTo(iv Interval, offset int64) Interval {
	return Interval{new(big.Int), greater(plus(iv.Hi, big.NewInt(offset)), new(big.Int), nil)}
}

// widths gives the least and greatest size of an integer type on any platform.
func widths(t types.Type) (least, most int, isUnsigned bool) {
	basic, ok := t.Underlying().(*types.Basic)
	if !ok {
		return 8, 64, false // a type parameter
	}
	isUnsigned = basic.Info()&types.IsUnsigned != 0
	switch basic.Kind() {
	case types.Int8, types.Uint8:
		return 8, 8, isUnsigned
	case types.Int16, types.Uint16:
		return 16, 16, isUnsigned
	case types.Int32, types.Uint32:
		return 32, 32, isUnsigned
	case types.Int64, types.Uint64:
		return 64, 64, isUnsigned
	}
	return 32, 64, isUnsigned
}

// ValuesOf returns an interval that holds every value of the integer type t.
// If t is a type parameter, class says whether it is Unsigned.
func ValuesOf(t types.Type, class string) Interval {
	_, most, isUnsigned := widths(t)
	if isUnsigned || class == Unsigned {
		return unsigned(most)
	}
	return signed(most)
}

// surelyFits returns an interval that the Go type t holds on every platform.
func surelyFits(t types.Type) Interval {
	least, _, isUnsigned := widths(t)
	if _, generic := types.Unalias(t).(*types.TypeParam); generic {
		return unsigned(least - 1)
	}
	if isUnsigned {
		return unsigned(least)
	}
	return signed(least)
}

// Fits reports whether the Int t is known to be a value of the Go type typ.
func (t *Term) Fits(typ types.Type) bool { return t.bounds.Within(surelyFits(typ)) }

func plus(x, y *big.Int) *big.Int {
	if x == nil || y == nil {
		return nil
	}
	return new(big.Int).Add(x, y)
}

func negated(x *big.Int) *big.Int {
	if x == nil {
		return nil
	}
	return new(big.Int).Neg(x)
}

// greater and lesser compare two ends. If either is infinite they return ifNil.
func greater(x, y, ifNil *big.Int) *big.Int {
	switch {
	case x == nil || y == nil:
		return ifNil
	case x.Cmp(y) > 0:
		return x
	}
	return y
}

func lesser(x, y, ifNil *big.Int) *big.Int {
	return negated(greater(negated(x), negated(y), negated(ifNil)))
}

func finite(x, y *big.Int) *big.Int {
	if x != nil {
		return x
	}
	return y
}

func (iv Interval) neg() Interval { return Interval{negated(iv.Hi), negated(iv.Lo)} }

func (iv Interval) add(o Interval) Interval { return Interval{plus(iv.Lo, o.Lo), plus(iv.Hi, o.Hi)} }

// Hull returns the least interval that holds both iv and o.
func (iv Interval) Hull(o Interval) Interval {
	return Interval{lesser(iv.Lo, o.Lo, nil), greater(iv.Hi, o.Hi, nil)}
}

func (iv Interval) meet(o Interval) Interval {
	return Interval{greater(iv.Lo, o.Lo, finite(iv.Lo, o.Lo)), lesser(iv.Hi, o.Hi, finite(iv.Hi, o.Hi))}
}

func (iv Interval) mul(o Interval) Interval {
	switch {
	case iv.bounded() && o.bounded():
		by := func(x *big.Int) Interval {
			p, q := new(big.Int).Mul(x, o.Lo), new(big.Int).Mul(x, o.Hi)
			return Interval{p, p}.Hull(Interval{q, q})
		}
		return by(iv.Lo).Hull(by(iv.Hi))
	case iv.nonNegative() && o.nonNegative():
		return Interval{Lo: new(big.Int).Mul(iv.Lo, o.Lo)}
	case iv.neg().nonNegative() && !iv.nonNegative():
		return iv.neg().mul(o).neg()
	case o.neg().nonNegative() && !o.nonNegative():
		return iv.mul(o.neg()).neg()
	}
	return Interval{}
}

// symmetric is the least interval around 0 that holds iv and its negation.
func (iv Interval) symmetric() Interval { return iv.Hull(iv.neg()) }

func boundsOf(t *Term) Interval {
	iv := rawBounds(t)
	if t.Op == Const {
		return iv
	}
	if iv.Lo != nil && iv.Lo.BitLen() > maxBoundBits {
		iv.Lo = lesser(iv.Lo, new(big.Int), nil)
		if iv.Lo.Sign() < 0 {
			iv.Lo = nil
		}
	}
	if iv.Hi != nil && iv.Hi.BitLen() > maxBoundBits {
		iv.Hi = nil
	}
	return iv
}

func rawBounds(t *Term) Interval {
	arg := func(i int) Interval { return t.Args[i].bounds }
	zero, naturals := span(0, 0), Interval{Lo: new(big.Int)}
	switch t.Op {
	case Const:
		return Interval{t.Num.Num(), t.Num.Num()}
	case Import:
		return importBounds(t)
	case Wrap:
		_, most, _ := widths(t.Go)
		return unsigned(most)
	case Convert:
		if t.Args[0].Kind() == Word {
			return unsigned(t.N)
		}
	case If:
		return hullOf(t.Args[1:])
	case Add, Mul:
		iv := arg(0)
		for _, x := range t.Args[1:] {
			if t.Op == Add {
				iv = iv.add(x.bounds)
			} else {
				iv = iv.mul(x.bounds)
			}
		}
		return iv
	case Sub:
		return arg(0).add(arg(1).neg())
	case NonEmpty, Drawn:
		return arg(0)
	case Min, Max:
		return extremeBounds(t)
	case BitAnd, BitOr, BitXor:
		return bitBounds(t.Op, t.Args)
	case Quo, Div, Shr:
		if t.Op == Shr || arg(1).nonNegative() {
			return arg(0).Hull(zero)
		}
		return arg(0).symmetric()
	case Rem, Mod:
		iv := arg(1).symmetric()
		if t.Args[1].Op == Const && !t.Args[1].Equals(0) {
			iv = Interval{plus(iv.Lo, big.NewInt(1)), plus(iv.Hi, big.NewInt(-1))}
		}
		if t.Op == Mod {
			return iv.meet(naturals)
		}
		return iv.meet(arg(0).Hull(zero))
	case Abs:
		return arg(0).symmetric().meet(naturals)
	case Pow:
		if arg(0).nonNegative() {
			return naturals
		}
	case Cmp:
		return span(-1, 1)
	case Len, Cap, BitLen:
		return unsigned(63)
	case Card:
		return upTo(arg(0), 0)
	case ValueOf:
		if domain := t.Args[0].Domain; domain != nil {
			return upTo(domain.Args[1].bounds, -1)
		}
	case Edges, Choose, GCD, Sqrt, Denom, PowMod:
		return naturals
	case Fold:
		return foldBounds(t)
	case Proj:
		if loop := t.Args[0]; loop.Op == Iterate {
			if t.N == 0 {
				return loop.Vars[0].bounds.add(span(0, 1))
			}
			return loop.Vars[t.N].bounds
		} else if loop.Op == Totals {
			return unsigned(63)
		}
	}
	return Interval{}
}

func importBounds(t *Term) Interval {
	typ := t.Args[0].Type.Go
	if _, isBig := typ.Underlying().(*types.Struct); isBig {
		return Interval{}
	}
	if t.Text == Count {
		return unsigned(63)
	}
	return ValuesOf(typ, t.Text)
}

// hullOf bounds the values that any of ts takes when it is not Empty.
func hullOf(ts []*Term) (iv Interval) {
	first := true
	for _, t := range ts {
		switch {
		case t.Op == Empty:
		case first:
			iv, first = t.bounds, false
		default:
			iv = iv.Hull(t.bounds)
		}
	}
	return iv
}

func extremeBounds(t *Term) Interval {
	iv := hullOf(t.Args)
	for _, x := range t.Args {
		switch {
		case x.Is(MaybeEmpty):
		case t.Op == Max:
			iv = iv.meet(Interval{Lo: x.bounds.Lo})
		default:
			iv = iv.meet(Interval{Hi: x.bounds.Hi})
		}
	}
	return iv
}

// bitBounds uses that a bitwise result needs no more bits than its operands.
func bitBounds(op Op, args []*Term) (iv Interval) {
	if all := hullOf(args); all.nonNegative() && all.Hi != nil {
		iv = unsigned(all.Hi.BitLen())
	} else if all.bounded() {
		iv = signed(1 + max(new(big.Int).Not(all.Lo).BitLen(), all.Hi.BitLen()))
	}
	for _, x := range args {
		if op == BitAnd && x.NonNegative() {
			iv = iv.meet(upTo(x.bounds, 0))
		}
	}
	return iv
}

func foldBounds(t *Term) Interval {
	domain, body := t.Args[0], t.Args[1]
	switch t.Monoid {
	case Min, Max:
		return body.bounds
	case BitOr, BitXor:
		return bitBounds(t.Monoid, t.Body()).Hull(span(0, 0))
	case Add:
		if domain.Op == Range {
			return upTo(domain.Args[0].bounds, 0).mul(body.bounds)
		}
	}
	return Interval{}
}
