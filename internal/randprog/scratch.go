package randprog

import "go/token"

// This file has the statistics that keep a slice or a map inside each world.

// tally returns a slice or map that counts the keys of the individuals of a loop.
func (w *world) tally(start expr, over func(func(variable) []stmt) loop, key func(x expr) expr) stat {
	return w.local("tally", start, func(t variable) stmt {
		return over(func(x variable) []stmt { return block(increment(element{t, key(x)})) })
	})
}

func (w *world) valueOf(x expr) expr { return at(w.v, w.whom(x)) }

// read returns a stat of a tally.
func (w *world) read(tally stat) stat {
	t := tally.value
	var s stat
	switch isSlice := t.typ() == sliceOf(intType); {
	case w.oneIn(2):
		// A map's keys come in any order, which overLoads does not depend on.
		load := w.fresh("load", intType)
		s = w.overLoads(loop{x: w.fresh("key", intType), over: sequence{t, load}}, load, w.bound())
	case isSlice:
		fullest, emptiest := apply(intType, "slices.Max", t), apply(intType, "slices.Min", t)
		s.value = w.either(
			func() expr { return fullest },
			func() expr { return apply(boolType, "slices.Contains", t, w.bound()) },
			func() expr { return emptiest },
			func() expr { return apply(intType, "cmp.Compare", fullest, w.bound()) },
			func() expr { return sub(fullest, emptiest) },
			func() expr { return element{t, num(0)} },
		)
	case w.oneIn(3):
		s.value = element{t, w.named()}
	default:
		s.value = length(t)
	}
	return stat{append(tally.steps, s.steps...), s.value}
}

func loadSlice(w *world) stat {
	return w.read(w.tally(makeSlice(intType, w.values), w.each, w.valueOf))
}
func loadMap(w *world) stat { return w.read(w.tally(empty(mapOf(intType)), w.each, w.valueOf)) }

// flags returns an empty set of an assignment's values.
func (w *world) flags() expr {
	return pick(w.gen, empty(mapOf(boolType)), makeSlice(boolType, w.values))
}

// seen returns the set of the values that the first n individuals have.
func (w *world) seen(start, n expr) stat {
	return w.local("seen", start, func(seen variable) stmt {
		x := w.individual()
		return upTo(x, n, assign{element{seen, w.valueOf(x)}, yes})
	})
}

func distinct(w *world) stat {
	s := w.seen(empty(mapOf(boolType)), w.size)
	return stat{s.steps, length(s.value)}
}

// repeats reads a set of values as it fills.
func repeats(w *world) stat {
	start := w.flags()
	seen, x := w.fresh("seen", start.typ()), w.individual()
	flag := element{seen, w.valueOf(x)}
	v, first := w.fresh("repeats", intType), num(0)
	test := when(w.perhapsNot(flag), increment(v))
	if w.oneIn(2) {
		v.t, first = boolType, no
		test = when(flag, assign{v, yes}, jump{token.BREAK, x})
	}
	return stat{block(compute{v, first, block(let{seen, start}, upTo(x, w.size, test, assign{flag, yes}))}), v}
}

// probedBins has two more individuals than n, who probe a filter.
func probedBins(g *gen) *world {
	p := g.anonymous()
	p.size = add(p.size, num(2))
	w := assignmentsOf(p, g.valueCount())
	g.limitSize(3)
	return w
}

// filter sets a flag for each of the first n individuals, and then looks some up.
func filter(w *world) stat {
	n, x := w.param("n", intType), w.individual()
	filled := w.seen(w.flags(), n)
	probes, flag := loop{x: x, over: span{from: n, to: w.size}}, element{filled.value, at(w.v, x)}
	if w.oneIn(3) {
		probes, flag.index = upTo(x, w.bound()), x
	}
	s := w.howMany(probes, w.perhapsNot(flag))
	return stat{append(filled.steps, s.steps...), s.value}
}

// grid returns subsets of rows·d individuals, who fall into groups by i/d and by i%d.
func grid(g *gen) *world {
	g.limitSize(3)
	return subsetsOf(population{gen: g, size: mul(g.param("rows", intType), g.param("d", intType))})
}

// grouping returns the number of groups in a grid, and how to find someone's.
func (w *world) grouping() (groups expr, of func(x expr) expr) {
	rows, d := w.param("rows", intType), w.param("d", intType)
	if w.oneIn(2) {
		return rows, func(x expr) expr { return quo(w.whom(x), d) }
	}
	return d, func(x expr) expr { return rem(w.whom(x), d) }
}

func groupTally(w *world) stat {
	groups, of := w.grouping()
	return w.read(w.tally(pick(w.gen, empty(mapOf(intType)), makeSlice(intType, groups)), w.eachMarked, of))
}

func groupLoads(w *world) stat {
	groups, of := w.grouping()
	group := w.fresh("group", intType)
	load := w.local("load", num(0), func(c variable) stmt {
		return w.eachMarked(func(x variable) []stmt { return block(when(eq(of(x), group), increment(c))) })
	})
	return w.overLoads(upTo(group, groups, load.steps...), load.value, w.bound())
}

// racks returns a subset of a grid inside a subset of its rows.
func racks(g *gen) *world {
	w := grid(g)
	w.outer = subsetsOf(population{gen: g, size: g.param("rows", intType)})
	return w
}

func inMarkedRack(w *world) stat {
	x := w.individual()
	return w.howMany(upTo(x, w.size), pick(w.gen, or, and)(w.marked(x), w.outer.marked(quo(x, w.param("d", intType)))))
}
