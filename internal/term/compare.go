package term

import (
	"cmp"
	"math/big"
	"slices"
)

// A comparison of Ints is Less(l, c) or Eq(l, c), or the negation of one,
// where c is a constant and l is a linear form with no constant, coprime
// coefficients and a positive first one. So x < y, y > x and !(x+1 > y) are
// one atom, and atoms with the same l bound one another.

// Eq returns x == y.
func (b *Builder) Eq(x, y *Term) *Term { return b.compare(Eq, x, y) }

// Less returns x < y.
func (b *Builder) Less(x, y *Term) *Term { return b.compare(Less, x, y) }

// LessEq returns x <= y.
func (b *Builder) LessEq(x, y *Term) *Term {
	if x.Kind().Floating() {
		return b.compare(LessEq, x, y)
	}
	return b.Not(b.Less(y, x))
}

// InRange returns 0 <= x && x < n.
func (b *Builder) InRange(x, n *Term) *Term { return b.And(b.LessEq(b.Int(0), x), b.Less(x, n)) }

// Cmp returns -1, 0 or +1 as x is less than, equal to or greater than y.
// They must not be floats.
func (b *Builder) Cmp(x, y *Term) *Term {
	less, greater := b.Less(x, y), b.Less(y, x)
	if less.Op == Const || greater.Op == Const {
		return b.If(less, b.Int(-1), b.Indicator(greater))
	}
	return b.Node(Cmp, IntType, Attr{}, x, y)
}

func (b *Builder) compare(op Op, x, y *Term) *Term {
	if x.Type != y.Type || x.Is(MaybeEmpty) || y.Is(MaybeEmpty) {
		panic("comparison of " + x.String() + " and " + y.String())
	}
	k := key{op: op, first: [3]*Term{x, y}}
	t, ok := b.compares[k]
	if !ok {
		t = b.compareAnew(op, x, y)
		b.compares[k] = t
	}
	return t
}

func (b *Builder) compareAnew(op Op, x, y *Term) *Term {
	switch {
	case x.Kind() == Bool:
		return b.ite(x, y, b.Not(y))
	case x.Kind() == Int:
		return b.compareInts(op, b.Linear(b.Sub(x, y)))
	case x.Op == Const && y.Op == Const:
		return b.Bool(compareConstants(op, x, y))
	case y.Op == Const && isTable(x):
		return b.ite(x.Args[0], b.compare(op, x.Args[1], y), b.compare(op, x.Args[2], y))
	case x.Op == Const && isTable(y):
		return b.ite(y.Args[0], b.compare(op, x, y.Args[1]), b.compare(op, x, y.Args[2]))
	case x == y && (x.Kind() == Rat || x.Kind() == String):
		return b.Bool(op == Eq)
	case x == y && x.Kind().Floating():
		return b.And(b.Bool(op != Less), b.Not(b.IsNaN(x)))
	case x.Kind() == Rat && b.asInt(x) != nil && b.asInt(y) != nil:
		return b.compare(op, b.asInt(x), b.asInt(y))
	case op == Eq && (x.Op == Const || y.Op != Const && y.id < x.id):
		x, y = y, x
	}
	return b.Node(op, BoolType, Attr{}, x, y)
}

// asInt returns the Int that the Rat x plainly is, or nil.
func (b *Builder) asInt(x *Term) *Term {
	if x.Op == Const && x.Num.IsInt() || x.Op == Convert && x.Args[0].Kind() == Int {
		return b.Convert(x, IntType)
	}
	return nil
}

// isTable reports whether t chooses among constants.
func isTable(t *Term) bool {
	all := t.Op == If
	Walk(t, func(u *Term) bool {
		if u.Type == t.Type && u.Op != If && u.Op != Const {
			all = false
		}
		return all && u.Type == t.Type
	})
	return all
}

func compareConstants(op Op, x, y *Term) bool {
	if u, ok := x.Float64(); ok {
		v, _ := y.Float64()
		return op != Eq && u < v || op != Less && u == v
	}
	order := cmp.Compare(x.Text, y.Text)
	if x.Num != nil {
		order = x.Num.Cmp(y.Num)
	}
	return op == Less && order < 0 || op == Eq && order == 0
}

// compareInts returns d < 0 or d == 0.
func (b *Builder) compareInts(op Op, d Linear) *Term {
	if len(d.Parts) == 0 {
		return b.Bool(op == Less && d.Const.Sign() < 0 || op == Eq && d.Const.Sign() == 0)
	}
	if d.Parts[0].Coef.Sign() < 0 {
		d = d.Scaled(big.NewRat(-1, 1))
		if op == Less { // -d < 0 is !(d - 1 < 0)
			d.Const.Sub(d.Const, ratOne)
			return b.Not(b.compareInts(op, d))
		}
	}
	gcd := new(big.Int)
	for _, p := range d.Parts {
		gcd.GCD(nil, nil, gcd, p.Coef.Num())
	}
	floor, rest := new(big.Int).DivMod(d.Const.Num(), gcd, new(big.Int))
	if op == Eq && rest.Sign() != 0 {
		return b.False
	}
	d = d.Scaled(new(big.Rat).SetFrac(big.NewInt(1), gcd))
	l, c := b.FromLinear(IntType, Linear{ratZero, d.Parts}), b.BigInt(floor.Neg(floor))

	if t := decide(op, Interval{negated(b.upperBound(b.Neg(l), proofDepth)), b.upperBound(l, proofDepth)}, c); t != 0 {
		return b.Bool(t > 0)
	}
	switch {
	case isTable(l):
		return b.ite(l.Args[0], b.compare(op, l.Args[1], c), b.compare(op, l.Args[2], c))
	case l.Op == Cmp:
		return b.compareOrder(op, l.Args[0], l.Args[1], c)
	case op == Less && l.bounds.Lo != nil && b.Plus(c, -1) == b.BigInt(l.bounds.Lo) && l.Op == Max && len(l.Args) == 2 && l.Args[0].Op == Const && !l.Args[1].Is(MaybeEmpty):
		return b.Less(l.Args[1], c) // max(0, n) < 1 is n < 1
	}
	return b.Node(op, BoolType, Attr{}, l, c)
}

// compareOrder returns op(Cmp(x, y), c) for a c that leaves it undecided.
func (b *Builder) compareOrder(op Op, x, y, c *Term) *Term {
	switch {
	case op == Eq && c.Equals(0):
		return b.Eq(x, y)
	case op == Eq && c.Equals(1):
		return b.Less(y, x)
	case op == Less && c.Equals(1):
		return b.LessEq(x, y)
	}
	return b.Less(x, y)
}

// decide returns +1 if op(l, c) holds for every l in iv, -1 if for none, or 0.
func decide(op Op, iv Interval, c *Term) int {
	v := c.Num.Num()
	below := iv.Hi != nil && iv.Hi.Cmp(v) < 0
	switch {
	case op == Less && below, op == Eq && iv.Within(c.bounds):
		return +1
	case op == Less && c.bounds.atMost(iv), below, iv.Lo != nil && iv.Lo.Cmp(v) > 0:
		return -1
	}
	return 0
}

// proofDepth is how many symbolic bounds a proof may chain, as in y < x < n.
const proofDepth = 3

// upperBound bounds the Int t, or returns nil. It does better than t's interval
// by replacing a part with a term that bounds it, in the hope that parts cancel.
func (b *Builder) upperBound(t *Term, depth int) *big.Int {
	best := t.bounds.Hi
	if depth == 0 || t.Op != Add || len(t.Args) > 6 {
		return best
	}
	parts := b.Linear(t).Parts
	for _, p := range parts {
		for _, limit := range b.limits(p) {
			if !slices.ContainsFunc(parts, func(q Part) bool { return q != p && overlaps(q.Term, limit) }) {
				continue
			}
			gain := b.Mul(b.exact(IntType, p.Coef), b.Sub(limit, p.Term))
			hi := b.upperBound(b.Add(t, gain), depth-1)
			best = lesser(best, hi, finite(best, hi))
		}
	}
	return best
}

// overlaps reports whether x and y may be related through their variables.
func overlaps(x, y *Term) bool {
	related := func(x, y *Term) bool {
		return slices.ContainsFunc(x.free, func(v *Term) bool { return y.Uses(v) || v.Domain != nil && y.Uses(v.Domain.free...) })
	}
	return related(x, y) || related(y, x) || len(x.free)+len(y.free) == 0
}

// limits returns terms that, in place of p.Term, make p no smaller.
func (b *Builder) limits(p Part) []*Term {
	t, up := p.Term, p.Coef.Sign() > 0
	switch {
	case t.Op == Min && up, t.Op == Max && !up:
		return slices.DeleteFunc(slices.Clone(t.Args), func(x *Term) bool { return x.Is(MaybeEmpty) })
	case !up:
	case t.Op == Card:
		return []*Term{b.Size(t.Args[0])}
	case t.Op == ValueOf && t.Args[0].Domain != nil:
		return []*Term{b.Plus(t.Args[0].Domain.Args[1], -1)}
	case (t.Op == Rem || t.Op == Mod) && t.Args[1].bounds.nonNegative():
		return []*Term{b.Size(b.Plus(t.Args[1], -1))}
	case t.Domain == nil:
	case t.Domain.Op == Range || t.Domain.Op == Classes:
		return []*Term{b.Plus(t.Domain.Args[0], -1)}
	case t.Domain.Op == Binomials:
		return []*Term{t.Domain.Args[0]}
	}
	return nil
}

// A Test is a comparison solved for a variable x.
type Test struct {
	Op    Op    // Eq or Less
	Value *Term // what x is compared with
	// Holds is, for Less, the truth of the atom when x < Value.
	Holds bool
	// When is, for Eq, whether there is a solution at all.
	When *Term
}

// Solve reads an atom as x == t or x < t, for a t that does not use x.
func (b *Builder) Solve(atom, x *Term) (Test, bool) {
	if atom.Op != Eq && atom.Op != Less || atom.Args[0].Kind() != Int {
		return Test{}, false
	}
	coef, rest, ok := b.Affine(atom.Args[0], x)
	if !ok || coef.Equals(0) {
		return Test{}, false
	}
	r := b.Sub(atom.Args[1], rest) // the atom compares coef·x with r
	up := coef.Num.Sign() > 0
	if !up {
		coef, r = b.Neg(coef), b.Neg(r)
	}
	switch {
	case atom.Op == Eq:
		return Test{Op: Eq, Value: b.Binary(Div, r, coef), When: b.Eq(b.Binary(Mod, r, coef), b.Int(0))}, true
	case up: // a·x < r is x < ⌈r/a⌉
		return Test{Op: Less, Value: b.Binary(Div, b.Plus(b.Add(r, coef), -1), coef), Holds: true}, true
	}
	// a·x > r is !(x < ⌊r/a⌋ + 1)
	return Test{Op: Less, Value: b.Plus(b.Binary(Div, r, coef), 1)}, true
}

// Affine reads the Int t as coef·x + rest, for a constant coef and a rest that
// does not use x.
func (b *Builder) Affine(t, x *Term) (coef, rest *Term, ok bool) {
	l := b.Linear(t)
	coef = b.Int(0)
	others := Linear{Const: l.Const}
	for _, p := range l.Parts {
		switch {
		case p.Term == x:
			coef = b.exact(IntType, p.Coef)
		case p.Term.Uses(x):
			return nil, nil, false
		default:
			others.Parts = append(others.Parts, p)
		}
	}
	return coef, b.FromLinear(IntType, others), true
}

// Pinned returns the one value that x can have when c holds, or nil.
func (b *Builder) Pinned(c, x *Term) *Term {
	if !c.Uses(x) {
		return nil
	}
	for _, l := range b.Implied(c) {
		if !l.Holds || l.Atom.Op != Eq {
			continue
		}
		if test, ok := b.Solve(l.Atom, x); ok {
			return test.Value
		}
		if i := slices.Index(l.Atom.Args, x); i >= 0 && (x.Kind() == String || x.Kind() == Opaque) && !l.Atom.Args[1-i].Uses(x) {
			return l.Atom.Args[1-i]
		}
	}
	return nil
}
