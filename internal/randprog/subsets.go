package randprog

import "slices"

var (
	setCounts  = []statistic{setSize, markedWithin, namedIsMarked, markedCount}
	setWeights = []statistic{chance, exponential(setSize, markedWithin), energy}
	// setSweeps can all be had in one pass along the population.
	setSweeps = slices.Concat(setCounts, []statistic{markedFold, markedNeighbours, orderedPairs})
)

// subsetsOf returns the world of a loop over all subsets of p, or those of one size.
func subsetsOf(p population) *world {
	w := &world{population: p, v: p.fresh("s", setType), over: apply("", "rt.Subsets", p.size)}
	if p.oneIn(4) {
		w.over = apply("", "rt.Combinations", p.size, p.bound())
	}
	w.marked = func(x expr) expr { return p.perhapsNot(has(w.v, x)) }
	return w
}

func subsets(g *gen) *world          { return subsetsOf(g.population()) }
func anonymousSubsets(g *gen) *world { return subsetsOf(g.anonymous()) }
func describedSubsets(g *gen) *world { return subsetsOf(g.described("people")) }

func twoSubsets(g *gen) *world {
	g.limitSize(4)
	outer, w := anonymousSubsets(g), anonymousSubsets(g)
	w.outer = outer
	return w
}

func setSize(w *world) stat      { return stat{value: sizeOf(w.v)} }
func outerSetSize(w *world) stat { return setSize(w.outer) }

func overlap(w *world) stat {
	x := w.individual()
	return w.howMany(upTo(x, w.size), pick(w.gen, and, or, ne, and)(w.marked(x), w.outer.marked(w.whom(x))))
}

func orderedPairs(w *world) stat {
	return w.local("pairs", num(0), func(c variable) stmt {
		return w.each(func(x variable) []stmt {
			y := w.individual()
			cond := and(w.marked(y), w.marked(w.whom(x)))
			if w.oneIn(2) {
				return block(upTo(y, x, when(cond, increment(c))))
			}
			return block(upTo(y, w.size, when(and(lt(y, x), cond), increment(c))))
		})
	})
}

// pointedAt asks about the individuals that the data of another population names.
func pointedAt(w *world) stat {
	disks, x := w.described("disks"), w.individual()
	cond := w.marked(disks.intOf(x))
	if w.oneIn(3) {
		cond = and(cond, disks.trait(x))
	}
	return w.howMany(upTo(x, disks.size), cond)
}

// floatSum tests a sum of floats, which is exact on the test's inputs.
func floatSum(w *world) stat {
	s := w.local("score", decimal("0.0"), func(v variable) stmt {
		return w.eachMarked(func(x variable) []stmt { return block(fold{v, sum, w.floatOf(x)}) })
	})
	return stat{s.steps, w.order(s.value, w.rate())}
}

// coupledByKind counts the pairs of members whose data match.
func coupledByKind(w *world) stat {
	return w.local("pairs", num(0), func(c variable) stmt {
		return w.eachMarked(func(x variable) []stmt {
			return block(w.eachMarked(func(y variable) []stmt {
				return block(when(w.compare(w.intOf(x), w.intOf(y)), increment(c)))
			}))
		})
	})
}

// expectedCut is linear in a sum over edges.
func expectedCut(w *world, v view) []stmt {
	edges, e := w.param("edges", sliceOf(recordType)), w.individual()
	end := func(name string) expr { return w.marked(selection{element{edges, e}, name, intType}) }
	cut := w.local("cut", num(0), func(c variable) stmt {
		return upTo(e, length(edges), when(pick(w.gen, ne, and, or)(end("Age"), end("Kind")), increment(c)))
	})
	value := w.entry(v)
	t := w.total(kind{value.typ(), sum})
	return append(cut.steps, fold{t.target, sum, mul(value, convert(value.typ(), cut.value))})
}
