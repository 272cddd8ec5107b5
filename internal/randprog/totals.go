package randprog

import (
	"fmt"
	"slices"
)

// A view is what the body of a loop can see. Folds differ in what the manual
// lets them take: x*y has a closed sum, but no closed product.
type view struct {
	test   maker // a condition
	term   maker // an integer to add up
	level  maker // an integer to take the least or most of
	factor maker // an integer for any fold
	real   maker // a float to add up
	weight maker // a float to multiply by; nil if so many factors could overflow
}

// A total is a fold's target.
type total struct {
	target expr
	op     foldOp
}

// A kind is a type of total, with one of its operations.
type kind struct {
	t  typ
	op foldOp
}

func kindsOf(t typ, ops ...foldOp) (kinds []kind) {
	for _, op := range ops {
		kinds = append(kinds, kind{t, op})
	}
	return kinds
}

var (
	sums = []kind{{intType, sum}, {floatType, sum}, {bigIntType, sum}, {uint8Type, sum}, {uint64Type, sum}, {bigRatType, sum}, {floatType, sum}, {intType, sum}}
	// boundedKinds do not grow much, however many turns there are.
	boundedKinds = slices.Concat(
		kindsOf(intType, most, least, bitXor, bitOr, bitAnd), kindsOf(boolType, some, every, some),
		kindsOf(uint8Type, product, bitXor, most), kindsOf(uint64Type, product, bitXor, bitAnd, bitOr, least),
		kindsOf(floatType, most, least), kindsOf(bigIntType, most), kindsOf(bigRatType, least), kindsOf(intType, least, most))
	allKinds = slices.Concat(boundedKinds, []kind{{intType, product}, {floatType, product}, {bigIntType, product}, {bigRatType, product}})
)

// totals declares a few totals as results: sums, and some of the other kinds.
func (g *gen) totals(others []kind) (totals []total) {
	for range pick(g, 1, 2, 1, 3, 1) {
		k := pick(g, sums...)
		if g.oneIn(2) {
			k = pick(g, others...)
		}
		totals = append(totals, g.total(k))
	}
	if len(totals) > 1 && g.oneIn(2) {
		g.ratio(totals[0], totals[1])
	}
	return totals
}

// total declares a total as a result.
func (g *gen) total(k kind) total {
	start := g.start(k)
	var target expr
	switch home := g.between(0, 12); {
	case home == 5:
		box := g.declare("box", empty(typ(fmt.Sprintf("struct{ sum %s }", k.t))))
		target = selection{box, "sum", k.t}
	case home == 6:
		target = element{g.declare("cells", empty("[2]"+k.t)), num(1)}
	case home == 7 && !k.t.isBig():
		target = pointee{g.declare("ptr", literal{"new(" + string(k.t) + ")", "*" + k.t})}
	default:
		return g.result(g.declare("total", start), k.op)
	}
	g.before = append(g.before, assign{target, start})
	return g.result(target, k.op)
}

func (g *gen) result(target expr, op foldOp) total {
	g.results = append(g.results, target)
	return total{target, op}
}

// declare adds a variable ahead of the main loop.
func (g *gen) declare(stem string, start expr) variable {
	v := g.fresh(stem, start.typ())
	g.before = append(g.before, let{v, start})
	return v
}

// start returns a total's first value, which is not always its identity.
func (g *gen) start(k kind) expr {
	switch {
	case k.op == some:
		return no
	case k.op == every:
		return yes
	case k.t == floatType && k.op == most && g.oneIn(2):
		return apply(floatType, "math.Inf", num(-1))
	case k.op == least || k.op == bitAnd:
		return convert(k.t, num(pick(g, 127, 7)))
	case k.t != floatType && g.oneIn(8):
		return convert(k.t, g.param("k", intType))
	case k.op == product:
		return convert(k.t, num(1))
	}
	return convert(k.t, num(0))
}

// ratio adds the quotient of two totals as a result, if both are sums.
func (g *gen) ratio(x, y total) {
	isPlainSum := func(t total) bool { return t.op == sum && (t.target.typ() == intType || t.target.typ() == floatType) }
	switch {
	case !isPlainSum(x) || !isPlainSum(y):
	case x.target.typ() == intType && y.target.typ() == intType && !g.safe && g.oneIn(2):
		g.results = append(g.results, apply(bigRatType, "big.NewRat", convert(int64Type, x.target), convert(int64Type, y.target)))
	default:
		g.results = append(g.results, quo(convert(floatType, x.target), convert(floatType, y.target)))
	}
}

// update returns a statement that folds something in view into t.
func (g *gen) update(t total, v view) stmt {
	value := g.operand(t, v)
	switch {
	case !value.typ().isBig() && g.slips():
		return assign{t.target, value}
	case value.typ() == floatType && (t.op == least || t.op == most) && g.oneIn(2):
		return improve(t.target, t.op, value)
	}
	return fold{t.target, t.op, value}
}

// spread holds odd multipliers that make unsigned totals wrap even on small inputs.
var spread = map[typ]expr{uint8Type: literal{"37", uint8Type}, uint64Type: literal{"0x9e3779b97f4a7c15", uint64Type}}

func (g *gen) operand(t total, v view) expr {
	typ := t.target.typ()
	switch {
	case typ == boolType:
		return g.formula(v.test)
	case typ == floatType && t.op == product && v.weight == nil:
		return decimal("-1.0")
	case typ == floatType && t.op == product:
		return v.weight()
	case typ == floatType && t.op == sum:
		return v.real()
	case t.op == least || t.op == most:
		if typ == floatType && v.weight != nil && g.oneIn(2) {
			return v.weight()
		} else if spread[typ] == nil { // converting to unsigned would spoil the order
			return convert(typ, v.level())
		}
	}
	value := v.factor
	if t.op == sum {
		value = v.term
	}
	switch {
	case typ == bigRatType:
		return apply(typ, "big.NewRat", convert(int64Type, value()), g.small())
	case spread[typ] != nil && g.oneIn(2):
		return mul(convert(typ, value()), spread[typ])
	}
	return convert(typ, value())
}

// updates returns statements that update each total, under random conditions.
func (g *gen) updates(totals []total, v view) (body []stmt) {
	for i, t := range totals {
		s := g.update(t, v)
		switch g.between(0, 5) {
		case 0, 1, 4:
			s = when(g.formula(v.test), s)
		case 2:
			s = branch{g.formula(v.test), block(s), block(g.update(pick(g, totals...), v))}
		}
		if other := totals[(i+1)%len(totals)]; other.target.typ() == intType && other.op != product && g.slips() {
			s = when(g.compare(other.target, g.bound()), s)
		}
		body = append(body, s)
	}
	return body
}
