package randprog

import (
	"go/token"
	"slices"
)

// A feature is a row of the manual's table on individuals.
type feature int

const (
	naming feature = iota
	ordering
	polynomials
	remainders
	data
	exits
)

// A nest is the loops over individuals that are around a statement.
type nest struct {
	population
	features []feature
	xs       []variable
}

// individuals returns a family of nested loops that use the first feature, and
// perhaps any of the rest.
func individuals(first feature, rest ...feature) func(*gen) stmt {
	return func(g *gen) stmt {
		features := []feature{first}
		for _, f := range rest {
			if g.oneIn(2) {
				features = append(features, f)
			}
		}
		g.safe = slices.Contains(features, exits) // a race with a panic has its own family
		if first == remainders {
			g.maxSize = 13 // more than one period of any two divisors
		}
		if slices.Contains(features, data) {
			return g.nested(g.described("people"), features)
		}
		return g.nested(g.anonymous(), features)
	}
}

func (g *gen) nested(p population, features []feature) stmt {
	return nest{population: p, features: features}.loop(g.totals(allKinds), pick(g, 1, 2, 2, 1, 3, 2))
}

func (n nest) uses(f feature) bool { return slices.Contains(n.features, f) }
func (n nest) anyone() expr        { return n.whom(pick(n.gen, n.xs...)) }
func (n nest) innermost() variable { return n.xs[len(n.xs)-1] }

func (n nest) loop(totals []total, depth int) stmt {
	over := n.span()
	n.xs = append(slices.Clone(n.xs), n.individual())
	var body []stmt
	switch {
	case depth == 1:
		body = n.updates(totals, n.view())
	case n.oneIn(5):
		body = n.summary(totals)
	default:
		body = block(n.loop(totals, depth-1))
		if n.oneIn(4) {
			body = block(when(n.formula(n.test), body...))
		}
		if n.oneIn(4) {
			body = append(body, n.update(pick(n.gen, totals...), n.view()))
		}
	}
	if n.uses(exits) && (depth == 1 || n.oneIn(3)) {
		body = slices.Insert(body, n.between(0, len(body)), when(n.formula(n.test), n.exit()...))
	}
	return loop{n.innermost(), over, body}
}

func (n nest) span() span {
	s := span{to: n.size, backward: n.oneIn(10)}
	switch {
	case len(n.xs) == 0:
		if n.oneIn(8) {
			s.from = num(1)
		}
	case n.uses(ordering) && n.oneIn(2):
		if n.oneIn(2) {
			s.to = n.innermost()
		} else {
			s.from = add(n.innermost(), num(1))
		}
	case n.oneIn(4):
		s.to = n.param("m", intType)
	}
	return s
}

// summary returns a body that sees its inner loop only through a local.
func (n nest) summary(totals []total) []stmt {
	inner, over, v := n, n.span(), n.view()
	inner.xs = append(slices.Clone(n.xs), n.individual())
	if n.oneIn(2) {
		found := n.fresh("found", boolType)
		s := search{found, loop{x: inner.innermost(), over: over}, n.formula(inner.test)}
		return block(s, when(n.perhapsNot(found), n.updates(totals, v)...))
	}
	c := n.fresh("count", intType)
	s := compute{c, num(0), block(loop{inner.innermost(), over, block(when(n.formula(inner.test), increment(c)))})}
	return block(s, when(n.compare(c, n.bound()), n.updates(totals, v)...))
}

// exit leaves a loop or a turn. If it leaves them all, it may record who caused that.
func (n nest) exit() []stmt {
	if !n.oneIn(3) {
		return block(jump{pick(n.gen, token.BREAK, token.CONTINUE), pick(n.gen, n.xs...)})
	}
	out := pick[stmt](n.gen, leave{}, jump{token.BREAK, n.xs[0]})
	if n.oneIn(2) {
		return block(out)
	}
	first := n.declare("first", num(-1))
	n.results = append(n.results, first)
	return block(assign{first, n.anyone()}, out)
}

// other returns someone to compare the innermost individual with.
func (n nest) other(otherwise maker) expr {
	if len(n.xs) > 1 && n.oneIn(2) {
		return pick(n.gen, n.xs[:len(n.xs)-1]...)
	}
	return otherwise()
}

func (n nest) test() expr {
	x := n.whom(n.innermost())
	switch pick(n.gen, n.features...) {
	case ordering, polynomials:
		if n.oneIn(5) {
			x = add(x, n.small())
		}
		return n.order(x, n.other(n.bound))
	case remainders:
		return n.remainderTest(x)
	case data: // that of two individuals makes a pair
		return n.trait(n.xs[0])
	}
	if n.oneIn(5) {
		return n.equality(n.anyone(), pick(n.gen, num(0), sub(n.size, num(1))))
	}
	return n.equality(x, n.other(n.named))
}

func (n nest) remainderTest(x expr) expr {
	d := n.divisor()
	y := n.other(n.named)
	return n.either(
		func() expr { return n.equality(rem(x, d), num(n.between(0, 1))) },
		func() expr { return n.equality(quo(x, d), quo(y, d)) },
		func() expr { return n.equality(rem(sub(x, y), d), num(0)) },
		func() expr { return n.equality(rem(x, d), rem(y, d)) },
		func() expr { return n.compare(pick(n.gen, quo, rem)(x, d), n.bound()) },
	)
}

func (n nest) view() view {
	v := view{test: n.test, term: n.term, level: n.level, factor: n.factor}
	v.real = func() expr {
		if n.oneIn(2) {
			return n.weight()
		}
		return mul(n.weight(), convert(floatType, n.term()))
	}
	if len(n.xs) == 1 || len(n.xs) == 2 && !n.uses(remainders) {
		v.weight = n.weight
	}
	return v
}

func (n nest) factor() expr {
	if n.uses(data) && n.oneIn(2) {
		return n.intOf(n.xs[0])
	}
	return n.either(n.small, n.named, n.small)
}

func (n nest) level() expr {
	if !n.uses(ordering) && !n.uses(polynomials) || n.oneIn(4) {
		return n.factor()
	}
	return n.either(n.anyone, func() expr { return pick(n.gen, add, sub)(n.anyone(), n.other(n.bound)) })
}

func (n nest) term() expr {
	switch pick(n.gen, n.features...) {
	case polynomials:
		e := mul(n.anyone(), n.either(n.anyone, n.level, n.factor))
		if n.oneIn(3) {
			e = pick(n.gen, add, sub, mul)(e, n.level())
		}
		return e
	case remainders:
		if n.oneIn(2) {
			return pick(n.gen, rem, quo)(n.anyone(), n.divisor())
		}
	}
	return n.either(func() expr { return num(1) }, n.level)
}

func (n nest) weight() expr {
	if n.uses(data) && n.oneIn(2) {
		return n.floatOf(n.xs[0])
	}
	return n.either(n.rate, func() expr { return sub(unit, n.rate()) }, func() expr { return decimal("0.5") })
}

// forestalled returns a loop that may be left before it reaches a turn that would panic.
func forestalled(g *gen) stmt {
	p := population{gen: g, size: g.param("n", intType), hasData: true}
	n := nest{population: p, features: []feature{data, exits, pick(g, naming, ordering, remainders, data)}}
	return n.loop(g.totals(allKinds), pick(g, 1, 1, 2, 1))
}
