package randprog

var (
	valueCounts  = []statistic{markedCount, markedWithin, namedIsMarked}
	valueWeights = []statistic{chance, valueChance, exponential(markedCount)}
	valueSweeps  = []statistic{valueFold, valueNeighbours, markedNeighbours, markedFold, markedCount}
)

func assignmentsOf(p population, values expr) *world {
	p.limitSize(4)
	w := &world{population: p, v: p.fresh("f", assignType), values: values, over: apply("", "rt.Assignments", p.size, values)}
	w.marked = func(x expr) expr {
		return p.equality(at(w.v, x), p.either(func() expr { return num(p.between(0, 2)) }, p.named))
	}
	return w
}

func (g *gen) valueCount() expr {
	if g.oneIn(3) {
		return num(g.between(2, 3))
	}
	return g.param("m", intType)
}

func assignments(g *gen) *world { return assignmentsOf(g.population(), g.valueCount()) }
func bins(g *gen) *world        { return assignmentsOf(g.anonymous(), g.valueCount()) }

// describedBins has data for each value.
func describedBins(g *gen) *world {
	return assignmentsOf(g.anonymous(), length(g.capacities()))
}

func (g *gen) capacities() expr { return g.param("capacity", sliceOf(intType)) }

func valueFold(w *world) stat {
	op := pick(w.gen, sum, most, least, sum)
	return w.local("amount", w.start(kind{intType, op}), func(v variable) stmt {
		return w.each(func(x variable) []stmt {
			value := at(w.v, w.whom(x))
			if w.hasData && w.oneIn(2) {
				return block(fold{v, op, mul(value, w.intOf(x))})
			}
			return block(fold{v, op, pick(w.gen, value, add(value, num(1)), mul(value, value))})
		})
	})
}

func valueNeighbours(w *world) stat {
	l, x, y := w.neighbours()
	return w.howMany(l, pick(w.gen, w.equality, w.order)(at(w.v, x), at(w.v, y)))
}

// valueChance multiplies a float for each individual's value.
func valueChance(w *world) stat {
	return w.local("w", unit, func(v variable) stmt {
		return w.each(func(x variable) []stmt {
			return block(fold{v, product, element{w.param("share", sliceOf(floatType)), at(w.v, x)}})
		})
	})
}

// overLoads returns a stat of the loads that a loop goes through. The loop's
// body declares load, if its clause does not.
func (w *world) overLoads(l loop, load, limit expr) stat {
	with := func(s stmt) stmt {
		l.body = append(l.body, s)
		return l
	}
	switch w.between(0, 3) {
	case 0:
		found := w.fresh("found", boolType)
		return stat{block(search{found, l, w.compare(load, limit)}), found}
	case 1:
		return w.local("count", num(0), func(c variable) stmt { return with(when(w.compare(load, limit), increment(c))) })
	}
	op := pick(w.gen, most, sum, least)
	return w.local("amount", w.start(kind{intType, op}), func(v variable) stmt {
		return with(fold{v, op, pick(w.gen, load, apply(intType, "max", sub(load, limit), num(0)), mul(load, load))})
	})
}

// loads counts the individuals that have each value, and holds that against a limit.
func (w *world) loads(limit func(value expr) expr) stat {
	value := w.fresh("v", intType)
	load := w.local("load", num(0), func(c variable) stmt {
		return w.each(func(x variable) []stmt { return block(when(eq(at(w.v, w.whom(x)), value), increment(c))) })
	})
	return w.overLoads(upTo(value, w.values, load.steps...), load.value, limit(value))
}

func occupancy(w *world) stat { return w.loads(func(expr) expr { return w.bound() }) }

func overCapacity(w *world) stat {
	return w.loads(func(value expr) expr { return element{w.capacities(), value} })
}

func collisions(w *world) stat {
	return w.local("pairs", num(0), func(c variable) stmt {
		return w.each(func(x variable) []stmt {
			y := w.individual()
			same := w.equality(at(w.v, x), at(w.v, w.whom(y)))
			if w.oneIn(2) {
				return block(upTo(y, x, when(same, increment(c))))
			}
			return block(upTo(y, w.size, when(and(ne(x, y), same), increment(c))))
		})
	})
}
