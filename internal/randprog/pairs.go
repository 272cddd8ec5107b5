package randprog

// A pair is two individuals with data, of one population or of two.
type pair struct {
	*gen
	left, right population
	x, y        variable
	// grouped is set if no join answers the tests. The manual then promises
	// functions of their data only.
	grouped bool
}

// A pairTest is a kind of condition on a pair.
type pairTest func(pair) expr

// pairs returns a family of loops over pairs that have the first kind of test,
// and perhaps the rest.
func pairs(tests ...pairTest) func(*gen) stmt { return pairLoops(false, tests) }

// groupedPairs is pairs for tests that no join answers.
func groupedPairs(tests ...pairTest) func(*gen) stmt { return pairLoops(true, tests) }

func pairLoops(grouped bool, tests []pairTest) func(*gen) stmt {
	return func(g *gen) stmt {
		left := g.described("people")
		p := pair{g, left, left, g.individual(), g.individual(), grouped}
		inner := span{to: left.size}
		switch g.between(0, 3) {
		case 1:
			p.right = g.described("others")
			inner.to = p.right.size
		case 2:
			inner.to = p.x
		case 3:
			inner.from = add(p.x, num(1))
		}
		test := func() expr { return pick(g, tests...)(p) }
		v := view{test: test, term: p.term, level: p.level, factor: p.level, real: p.real, weight: p.weight}
		cond, totals := tests[0](p), g.totals(allKinds)
		if g.oneIn(2) {
			cond = g.connect(cond, test())
		}
		if g.oneIn(5) {
			return upTo(p.x, left.size, p.perRecord(inner, cond, totals)...)
		}
		return upTo(p.x, left.size, loop{p.y, inner, block(when(cond, g.updates(totals, v)...))})
	}
}

// perRecord returns a body that asks whether x has partners, or how many.
func (p pair) perRecord(inner span, cond expr, totals []total) []stmt {
	v := nest{p.left, []feature{data}, []variable{p.x}}.view()
	if p.oneIn(2) {
		found := p.fresh("found", boolType)
		return block(search{found, loop{x: p.y, over: inner}, cond}, when(p.perhapsNot(found), p.updates(totals, v)...))
	}
	c := p.fresh("count", intType)
	v.term = func() expr { return pick[expr](p.gen, c, mul(c, c)) }
	v.level = func() expr { return c }
	partners := compute{c, num(0), block(loop{p.y, inner, block(when(cond, increment(c)))})}
	return block(partners, when(p.compare(c, p.bound()), p.updates(totals, v)...))
}

func (p pair) ints() (a, b expr)   { return p.left.intOf(p.x), p.right.intOf(p.y) }
func (p pair) floats() (a, b expr) { return p.left.floatOf(p.x), p.right.floatOf(p.y) }
func (p pair) texts() (a, b expr)  { return p.left.nameOf(p.x), p.right.nameOf(p.y) }
func (p pair) keys() (a, b expr)   { return pick(p.gen, p.ints, p.floats, p.texts, p.ints)() }

func (p pair) sameKey() expr {
	if p.oneIn(4) {
		return eq(pick(p.gen, add, sub)(p.ints()), p.bound())
	}
	return p.equality(p.keys())
}

func (p pair) inOrder() expr { return p.order(p.keys()) }

func (p pair) oneSided() expr {
	return p.either(
		func() expr { return p.left.trait(p.x) },
		func() expr { return p.compare(p.x, p.y) },
		func() expr { return p.right.trait(p.y) },
	)
}

// tangled returns a test that no join answers.
func (p pair) tangled() expr {
	return p.either(
		func() expr { return lt(apply(floatType, "math.Abs", sub(p.floats())), p.rate()) },
		func() expr { return p.compare(mul(p.ints()), p.bound()) },
		func() expr {
			a, b := p.ints()
			return element{element{p.param("table", sliceOf(sliceOf(boolType))), a}, b}
		},
		func() expr { return eq(rem(add(p.ints()), num(3)), num(0)) },
	)
}

func (p pair) level() expr {
	a, b := p.ints()
	return pick(p.gen, sub(a, b), a, add(a, b), b, num(2))
}

func (p pair) term() expr {
	a, b := p.ints()
	gap := sub(p.x, p.y)
	if p.grouped {
		gap = sub(a, b)
	}
	return pick(p.gen, num(1), mul(a, b), mul(sub(a, b), sub(a, b)), apply(intType, "min", a, b), gap, add(a, b), num(1))
}

func (p pair) real() expr {
	a, b := p.floats()
	return pick(p.gen, apply(floatType, "math.Abs", sub(a, b)), mul(a, b), mul(sub(a, b), sub(a, b)), apply(floatType, "max", a, b), sub(a, b), unit)
}

func (p pair) weight() expr {
	a, b := p.floats()
	return pick(p.gen, a, sub(a, b), b)
}
