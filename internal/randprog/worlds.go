package randprog

import "slices"

// A world is the variable of a loop over worlds, and what its body knows of it.
type world struct {
	population
	v      variable
	over   expr   // the iterator
	values expr   // of an assignment, how many there are
	outer  *world // that of the loop around this one, if any
	web    *web   // of a graph or a relation, what its pairs are
	// marked returns a test of what the world gives x. It lets one statistic
	// serve all worlds that give each individual something.
	marked func(x expr) expr
}

// A stat is something that a body works out about its world.
type stat struct {
	steps []stmt
	value expr // an int or a bool, a float if it is a weight, or nil if the steps only skip worlds
}

// A statistic draws a stat.
type statistic func(*world) stat

// An outcome draws what a body does with its view of a world. It declares the results.
type outcome func(*world, view) []stmt

// A survey is a family of loops over worlds.
type survey struct {
	world   func(*gen) *world
	lead    []statistic // one of these is always taken
	others  []statistic // and perhaps some of these
	weights []statistic
	outcome outcome // by default, some totals
	safe    bool    // whether nothing may panic
	weighed bool    // whether one of weights is always taken
	alone   bool    // whether two of lead would not go together, as rows and columns do not
}

func (s survey) draw(g *gen) stmt {
	g.safe = s.safe
	w := s.world(g)
	stats := []stat{pick(g, s.lead...)(w)}
	if !s.alone {
		s.others = slices.Concat(s.others, s.lead)
	}
	for range min(pick(g, 0, 1, 1, 2, 0), len(s.others)) {
		stats = append(stats, pick(g, s.others...)(w))
	}
	weight := stat{value: unit}
	if s.weighed || s.weights != nil && g.oneIn(2) {
		weight = pick(g, s.weights...)(w)
	}

	var body []stmt
	var conds []expr
	v := w.view(stats, weight.value)
	for _, st := range stats {
		if body = append(body, st.steps...); st.value != nil {
			conds = append(conds, w.testOf(st.value))
		}
	}
	body = append(body, weight.steps...)
	if s.outcome == nil {
		s.outcome = someTotals
	}
	rest := s.outcome(w, v)
	if weight.value != unit {
		rest = append(w.weigh(weight.value, &body), rest...)
	}
	if conds != nil { // so that every statistic matters
		rest = block(when(g.connect(conds...), rest...))
	}
	return w.loop(append(body, rest...))
}

func (w *world) loop(body []stmt) stmt {
	l := loop{w.v, sequence{of: w.over}, body}
	if w.outer != nil {
		return w.outer.loop(block(l))
	}
	return l
}

// weigh declares the weight of the worlds that count, and returns its update.
// At times it is a share of that of all worlds, whose update it adds to body.
func (w *world) weigh(weight expr, body *[]stmt) []stmt {
	mass := w.declare("mass", decimal("0.0"))
	var result expr = mass
	if w.oneIn(2) {
		all := w.declare("all", decimal("0.0"))
		*body = append(*body, fold{all, sum, weight})
		result = quo(mass, all)
	}
	w.results = append(w.results, result)
	return block(fold{mass, sum, weight})
}

func (w *world) testOf(value expr) expr {
	switch {
	case value.typ() == boolType:
		return w.perhapsNot(value)
	case w.oneIn(8):
		return w.equality(rem(value, num(2)), num(0))
	}
	return w.compare(value, w.bound())
}

func (w *world) view(stats []stat, weight expr) view {
	var values, numbers []expr
	for _, st := range stats {
		if st.value == nil {
			continue
		}
		if values = append(values, st.value); st.value.typ() == intType {
			numbers = append(numbers, st.value)
		}
	}
	number := func() expr {
		if numbers == nil {
			return w.small()
		}
		return pick(w.gen, numbers...)
	}
	v := view{level: number, factor: func() expr { return w.either(number, w.small) }}
	v.test = func() expr {
		if values == nil || w.oneIn(4) {
			return w.compare(number(), w.named())
		}
		return w.testOf(pick(w.gen, values...))
	}
	v.term = func() expr {
		return pick(w.gen, num(1), number(), mul(number(), number()), sub(number(), number()), num(1))
	}
	v.real = func() expr { // never a negative multiple, as the weight may be rounded
		n := number()
		return pick(w.gen, weight, mul(weight, convert(floatType, mul(n, n))), weight)
	}
	return v
}

func someTotals(w *world, v view) []stmt { return w.updates(w.totals(boundedKinds), v) }

// anyWorld returns as soon as a world suits. It needs a safe survey.
func anyWorld(w *world, _ view) []stmt {
	w.results = append(w.results, no)
	return block(leave{[]expr{yes}})
}

// entry returns what a world adds to an entry of a table.
func (w *world) entry(v view) expr {
	if w.oneIn(3) {
		return num(1)
	}
	return v.real()
}

// table fills a slice by a statistic.
func table(w *world, v view) []stmt {
	value := w.entry(v)
	dist := w.declare("dist", makeSlice(value.typ(), add(w.size, num(1))))
	w.results = append(w.results, dist)
	return block(fold{element{dist, v.level()}, sum, value})
}
