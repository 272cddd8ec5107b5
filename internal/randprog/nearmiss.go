package randprog

import "go/token"

// This file has the programs that look liftable and need not be.

// orderOfWorlds returns a loop whose result surely depends on the order of its worlds.
func orderOfWorlds(g *gen) stmt {
	w, v := anonymousSubsets(g), g.declare("result", num(0))
	g.results = append(g.results, v)
	w.over = apply("", "rt.Subsets", w.size) // some combinations are all alike
	count := pick(g, setSize, markedCount)(w)
	if g.oneIn(3) {
		w = assignmentsOf(w.population, g.valueCount())
		count = w.local("amount", num(0), func(c variable) stmt {
			return w.each(func(x variable) []stmt { return block(fold{c, sum, at(w.v, x)}) })
		})
	}
	c := count.value
	enough := ge(c, g.param("k", intType))
	return w.loop(append(count.steps, pick(g,
		block(assign{v, c}),
		block(when(enough, assign{v, c})),
		block(when(enough, jump{token.BREAK, w.v}), fold{v, sum, pick(g, num(1), c)}),
		block(when(enough, leave{[]expr{c}})),
		block(increment(v), when(enough, leave{})),
		block(assign{v, sub(c, v)}),
		block(when(lt(v, g.param("k", intType)), fold{v, sum, c})),
	)...))
}

// writes returns a loop that changes an argument.
func writes(g *gen) stmt {
	g.writes = true
	target := g.param("xs", sliceOf(intType))
	p, t := population{gen: g, size: length(target), hasData: true}, g.total(kind{intType, sum})
	switch g.between(0, 3) {
	case 1:
		target = g.declare("alias", target)
	case 2:
		target = g.param("stock", mapOf(intType))
	}
	body := func(x variable) []stmt {
		cell := pick[expr](g, element{target, x}, element{target, num(0)})
		if g.oneIn(5) {
			cell = pointee{g.param("out", "*"+intType)}
		}
		write := pick(g, increment(cell), stmt(assign{cell, g.named()}), when(p.trait(x), increment(cell)))
		return block(fold{t.target, sum, element{target, x}}, write)
	}
	w := subsetsOf(p)
	if g.oneIn(2) {
		return w.each(body)
	}
	return w.loop(block(w.eachMarked(body)))
}

// unalike returns a loop in which no two individuals are alike.
func unalike(g *gen) stmt {
	if g.oneIn(2) {
		return survey{world: anonymousSubsets, lead: []statistic{coupled, scattered}, others: setCounts, weights: setWeights}.draw(g)
	}
	x := g.individual()
	v := nest{g.anonymous(), []feature{naming, ordering}, []variable{x}}.view()
	v.factor = func() expr {
		return pick[expr](g, rem(mul(x, x), num(7)), binary{x, token.XOR, g.named()}, x, quo(g.named(), add(x, num(1))), binary{x, token.AND, num(5)})
	}
	v.term, v.level = v.factor, v.factor
	v.real = func() expr { // never negative, as these round
		return pick(g, quo(unit, convert(floatType, x)), apply(floatType, "math.Sqrt", convert(floatType, x)))
	}
	return upTo(x, g.param("n", intType), g.updates(g.totals(allKinds), v)...)
}

func coupled(w *world) stat {
	coupling := w.param("coupling", sliceOf(sliceOf(intType)))
	return w.local("amount", num(0), func(v variable) stmt {
		return w.eachMarked(func(x variable) []stmt {
			return block(w.eachMarked(func(y variable) []stmt { return block(fold{v, sum, element{element{coupling, x}, y}}) }))
		})
	})
}

// scattered asks about two individuals who are no fixed way apart.
func scattered(w *world) stat {
	x := w.individual()
	partner := pick(w.gen, mul(num(2), x), sub(sub(w.size, num(1)), x), mul(x, x), add(x, w.named()))
	return w.howMany(upTo(x, w.size), and(w.marked(x), w.marked(partner)))
}

// entangled returns a loop over individuals whose totals read each other.
func entangled(g *gen) stmt {
	n := nest{g.population(), []feature{naming, ordering}, []variable{g.individual()}}
	if n.hasData {
		n.features = append(n.features, data)
	}
	first, second := g.total(kind{intType, pick(g, sum, most, sum)}), g.total(kind{intType, pick(g, sum, most, least, bitXor)})
	a, b := first.target, second.target
	reader := pick(g,
		stmt(fold{b, second.op, a}),
		when(g.compare(a, g.bound()), g.update(second, n.view())),
		when(g.order(a, b), assign{a, num(0)}, increment(b)),
		stmt(assign{b, sub(a, b)}),
		stmt(assign{b, add(mul(num(2), b), a)}),
	)
	body := append(g.updates([]total{first}, n.view()), reader)
	if g.oneIn(2) {
		body[0], body[1] = body[1], body[0]
	}
	return upTo(n.innermost(), n.size, body...)
}

// narrow returns a loop with a float32 total.
func narrow(g *gen) stmt {
	t := g.result(g.declare("total", convert(float32Type, num(1))), pick(g, sum, most, sum))
	n := nest{population: g.anonymous(), features: []feature{naming, ordering}}
	if g.oneIn(2) {
		return n.loop([]total{t}, g.between(1, 2))
	}
	outcome := func(w *world, v view) []stmt { return w.updates([]total{t}, v) }
	return survey{world: subsets, lead: setCounts, outcome: outcome}.draw(g)
}

// mutant returns a family of programs that are one slip away from those of others.
func mutant(families []Family) func(*gen) stmt {
	return func(g *gen) stmt {
		for {
			*g = *newGen(g.t)
			g.mutable = true
			// A slip may bring a panic, which a safe program must not have.
			if s := pick(g, families...).draw(g); !g.mutable && !g.safe {
				return s
			}
		}
	}
}
