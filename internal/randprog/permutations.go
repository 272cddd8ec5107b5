package randprog

// This file has the worlds that give each individual another of the same population.

var mappingTotals = anyOutcome(someTotals, modelCount, table, someTotals)

// mappingsOf returns the world of a loop over such assignments, at times inside one
// over subsets. The population has at most maxSize individuals.
func mappingsOf(p population, over expr, maxSize int) *world {
	w := &world{population: p, v: p.fresh("f", assignType), values: p.size, over: over}
	if p.oneIn(4) {
		w.outer = subsetsOf(p)
		w.marked = w.outer.marked
		maxSize--
	}
	for p.most(p.maxSize) > float64(maxSize) {
		p.maxSize--
	}
	return w
}

func permutations(g *gen) *world {
	p := g.population()
	return mappingsOf(p, apply("", "rt.Permutations", p.size), 5)
}

func selfAssignments(g *gen) *world {
	p := g.population()
	return mappingsOf(p, apply("", "rt.Assignments", p.size, p.size), 4)
}

// A move draws a test of where a world takes x.
type move func(w *world, x expr) expr

func stays(w *world, x expr) expr   { return w.equality(at(w.v, w.whom(x)), x) }
func returns(w *world, x expr) expr { return w.equality(at(w.v, at(w.v, x)), x) }
func settles(w *world, x expr) expr { return w.equality(at(w.v, at(w.v, x)), at(w.v, x)) }
func rises(w *world, x expr) expr   { return w.order(at(w.v, x), x) }

// crosses compares the kind of x with that of its image.
func crosses(w *world, x expr) expr {
	if w.hasData && w.oneIn(2) {
		return w.equality(w.field(x, "Kind", intType, "xs"), w.field(at(w.v, x), "Kind", intType, "xs"))
	}
	everyone := side{w.population, w.outer}
	return pick(w.gen, and, eq, or, ne, and)(everyone.test(x), everyone.test(at(w.v, x)))
}

// whoMoves returns the statistic that puts one of some tests to everyone, or to some.
func whoMoves(moves ...move) statistic {
	return func(w *world) stat {
		x := w.individual()
		cond := pick(w.gen, moves...)(w, x)
		if w.oneIn(4) {
			cond = and(side{w.population, w.outer}.test(x), cond)
		}
		return w.howMany(upTo(x, w.size), cond)
	}
}

// moveChance returns the weight that has a factor for each individual who passes one of some tests.
func moveChance(moves ...move) statistic {
	return func(w *world) stat {
		return w.local("w", unit, func(v variable) stmt {
			return w.each(func(x variable) []stmt {
				return block(when(pick(w.gen, moves...)(w, x), fold{v, product, side{population: w.population}.weight(x)}))
			})
		})
	}
}

func namedMoves(w *world) stat { return stat{value: w.compare(at(w.v, w.named()), w.named())} }

// firstPositions looks at who is in the first few places.
func firstPositions(w *world) stat {
	x, k := w.individual(), w.bound()
	if w.oneIn(2) {
		k = apply(intType, "min", k, w.size)
	}
	return w.howMany(upTo(x, k), side{w.population, w.outer}.test(at(w.v, x)))
}

func inversions(w *world) stat {
	return w.local("pairs", num(0), func(c variable) stmt {
		return w.each(func(x variable) []stmt {
			y := w.individual()
			cond := w.order(at(w.v, x), at(w.v, y))
			if w.oneIn(3) {
				return block(upTo(y, w.size, when(and(lt(x, y), cond), increment(c))))
			}
			return block(loop{y, pick(w.gen, span{to: x}, span{from: add(x, num(1)), to: w.size}), block(when(cond, increment(c)))})
		})
	})
}
