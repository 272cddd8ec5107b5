package randprog

import "go/token"

// overMap returns a loop over a Go map, which no total's value depends on the order of.
func overMap(g *gen) stmt {
	g.safe = true
	key, value := g.fresh("key", intType), g.fresh("value", intType)
	m := g.param("stock", mapOf(intType))
	return loop{key, sequence{m, value}, g.updates(g.totals(boundedKinds), g.viewOfEntry(key, value))}
}

// intoMap returns a loop over individuals that looks each one up.
func intoMap(g *gen) stmt {
	p, x := g.population(), g.individual()
	entry := element{g.param("stock", mapOf(intType)), x}
	if p.hasData {
		entry.index = p.intOf(x)
	}
	value, ok := g.fresh("value", intType), g.fresh("ok", boolType)
	body := g.updates(g.totals(allKinds), g.viewOfEntry(x, value))
	if g.oneIn(2) {
		return upTo(x, p.size, lookUp{value, ok, entry}, when(g.perhapsNot(ok), body...))
	}
	return upTo(x, p.size, let{value, entry}, when(g.compare(value, g.bound()), body...))
}

func (g *gen) viewOfEntry(key, value expr) view {
	number := func() expr { return value }
	return view{
		test:   func() expr { return g.compare(pick(g, value, key), g.bound()) },
		term:   func() expr { return pick(g, value, num(1), mul(key, value)) },
		real:   func() expr { return mul(g.rate(), convert(floatType, value)) },
		level:  number,
		factor: number,
	}
}

func mapInput(g *gen) stmt { return pick(g, overMap, intoMap)(g) }

// evidence holds a world against what a map says of some individuals.
func evidence(w *world) stat {
	x := w.individual()
	actual := at(w.v, x)
	if w.v.t == setType {
		actual = has(w.v, x)
	}
	known, is := w.param("known", mapOf(actual.typ())), w.fresh("is", actual.typ())
	if w.oneIn(2) {
		return w.howMany(loop{x: x, over: sequence{known, is}}, ne(actual, is))
	}
	ok := w.fresh("ok", boolType)
	return stat{steps: block(upTo(x, w.size, lookUp{is, ok, element{known, x}}, when(and(ok, ne(actual, is)), jump{token.CONTINUE, w.v})))}
}

// histogram fills a map by a statistic.
func histogram(w *world, v view) []stmt {
	value := w.entry(v)
	hist := w.declare("hist", empty(mapOf(value.typ())))
	w.results = append(w.results, hist)
	if value.typ() == floatType && w.oneIn(3) {
		key := w.fresh("key", intType)
		w.after = append(w.after, loop{key, sequence{of: hist}, block(fold{element{hist, key}, product, decimal("0.5")})})
	}
	return block(fold{element{hist, v.level()}, sum, value})
}

// marginals fills a slice with an entry for each individual.
func marginals(w *world, v view) []stmt {
	value := w.entry(v)
	marginal := w.declare("marginal", makeSlice(value.typ(), w.size))
	w.results = append(w.results, marginal)
	body := block(w.eachMarked(func(x variable) []stmt { return block(fold{element{marginal, x}, sum, value}) }))
	if value.typ() == floatType && w.oneIn(2) {
		z, x := w.declare("z", decimal("0.0")), w.individual()
		body = append(body, fold{z, sum, value})
		w.after = append(w.after, upTo(x, w.size, assign{element{marginal, x}, quo(element{marginal, x}, z)}))
	}
	return body
}
