package randprog

import (
	"math"
	"slices"
)

// This file has the worlds that relate individuals, and what a body may say of a pair.

var (
	markedChance = ofMarks(pairChance, times(pairChance, chance))
	pairWeights  = of(pairChance, pairEnergy, markedChance, times(pairEnergy, ofMarks(pairEnergy, energy)), exponential(pairCount))
	edgeWeights  = of(pairChance, exponential(edgeCount), edgeChance, pairEnergy, markedChance)
	// webEvidence goes with any statistic of a web.
	webEvidence = of(ofMarks(namedPair, namedIsMarked, markedCount), namedPair)
	webTotals   = anyOutcome(someTotals, modelCount, exactMass, someTotals)
)

// A web is what the loops over graphs and relations in one nest have in common.
// Their pairs are of a row, who is of the world's population, and a column.
type web struct {
	columns   population
	relations []variable // the innermost is last
	// rowMarks and columnMarks are outer loops over subsets or assignments, or nil.
	rowMarks, columnMarks *world
	// alike is whether pairs have neither an order nor weights of their own, as
	// degrees and shapes need.
	alike  bool
	square bool // whether the rows are the columns
}

// A layout says which webs a family has.
type layout struct{ alike, square bool }

// maxBits is the logarithm of the most worlds that a source goes through.
const maxBits = 13

func (l layout) world(g *gen) *world {
	rows := g.population()
	b := &web{columns: rows, alike: l.alike, square: l.square || !g.oneIn(3)}
	switch {
	case b.square:
	case g.oneIn(4):
		hosts := g.param("hosts", sliceOf(recordType))
		b.columns = population{g, length(hosts), hosts, true}
	default:
		b.columns = population{gen: g, size: g.param("cols", intType)}
	}
	var w *world
	enclose := func(inner *world) *world {
		inner.outer, w = w, inner
		return w
	}
	if g.oneIn(2) {
		b.rowMarks = enclose(marksOn(rows))
	}
	if b.square {
		b.columnMarks = b.rowMarks
	} else if g.oneIn(3) {
		b.columnMarks = enclose(marksOn(b.columns))
	}
	for range pick(g, 1, 1, 2, 1, 1) {
		enclose(b.relation(rows))
	}
	for !b.fits(w, g.maxSize) {
		g.maxSize--
	}
	return w
}

// marksOn returns subsets of p, or assignments of a few values to it.
func marksOn(p population) *world {
	if p.oneIn(3) {
		return assignmentsOf(p, p.valueCount())
	}
	return subsetsOf(p)
}

func (b *web) relation(rows population) *world {
	w := &world{population: rows, web: b}
	if b.square && !rows.oneIn(3) {
		w.v, w.over = w.fresh("g", graphType), apply("", "rt.Graphs", rows.size)
	} else {
		w.v, w.over = w.fresh("r", relationType), apply("", "rt.Relations", rows.size, b.columns.size)
	}
	if b.rowMarks != nil {
		w.marked = b.rowMarks.marked
	}
	b.relations = append(b.relations, w.v)
	return w
}

// most returns the largest that p is on inputs of a size.
func (p population) most(size int) float64 {
	if _, isLength := p.size.(call); isLength {
		size++
	}
	return float64(size)
}

// fits reports whether the loops down to w have few enough worlds on inputs of a size.
func (b *web) fits(w *world, size int) bool {
	var bits float64
	for ; w != nil; w = w.outer {
		switch n := w.most(size); w.v.t {
		case graphType:
			bits += n * (n - 1) / 2
		case relationType:
			bits += n * b.columns.most(size)
		case assignType:
			bits += n * math.Log2(float64(max(size, 3)))
		default:
			bits += n
		}
	}
	return bits <= maxBits
}

func related(r, x, y expr) expr { return call{r, "Has", []expr{x, y}, boolType} }

func (w *world) anyRelation() variable { return pick(w.gen, w.web.relations...) }

// link asks a relation about a row and a column, at times the other way round.
func (w *world) link(x, y expr) expr {
	if w.web.square && w.oneIn(4) {
		x, y = y, x
	}
	return related(w.anyRelation(), x, w.whom(y))
}

// A side is the rows or the columns of a web.
type side struct {
	population
	marks *world
}

func (w *world) rows() side    { return side{w.population, w.web.rowMarks} }
func (w *world) columns() side { return side{w.web.columns, w.web.columnMarks} }

// test returns a test of x that asks no relation.
func (s side) test(x expr) expr {
	switch {
	case s.marks != nil && !s.oneIn(4):
		return s.marks.marked(x)
	case s.hasData && !s.oneIn(4):
		return s.trait(x)
	case s.oneIn(3):
		return s.order(x, s.bound())
	}
	return s.equality(x, s.named())
}

// weight returns a float that may be x's own.
func (s side) weight(x expr) expr {
	if s.hasData && s.oneIn(2) {
		return s.floatOf(x)
	}
	return s.either(s.rate, func() expr { return decimal("0.5") }, s.rate)
}

// symmetricTest returns a test of two individuals of one population that asks no
// relation, and means the same with them exchanged.
func (w *world) symmetricTest(x, y expr) expr {
	switch marks := w.web.rowMarks; {
	case marks != nil && marks.v.t == assignType:
		return w.equality(at(marks.v, x), at(marks.v, y))
	case marks != nil:
		return pick(w.gen, eq, and, ne, or)(has(marks.v, x), has(marks.v, y))
	case w.hasData:
		return w.equality(w.field(x, "Kind", intType, "xs"), w.field(y, "Kind", intType, "xs"))
	}
	someone := w.named()
	return or(eq(x, someone), eq(y, someone))
}

// aside returns something else that a test of a pair may ask.
func (w *world) aside(x, y expr) expr {
	tests := []maker{func() expr { return w.rows().test(x) }, func() expr { return w.columns().test(y) }}
	if w.web.square || len(w.web.relations) > 1 {
		tests = append(tests, func() expr { return w.perhapsNot(w.link(x, y)) })
	}
	if w.web.square {
		tests = append(tests, func() expr { return w.symmetricTest(x, y) }, func() expr { return w.equality(x, y) })
	}
	if w.web.square && (!w.web.alike || w.slips()) {
		tests = append(tests, func() expr { return w.order(x, y) })
	}
	return w.either(tests...)
}

// pairTest returns a test of a row and a column that asks a relation.
func (w *world) pairTest(x, y expr) expr {
	conds := []expr{w.perhapsNot(w.link(x, y))}
	for range pick(w.gen, 0, 1, 1, 2, 0) {
		conds = slices.Insert(conds, w.between(0, len(conds)), w.aside(x, y))
	}
	return w.connect(conds...)
}

// A pairing is a nest of two loops, and a test and a weight that suit its pairs.
type pairing struct {
	x, y         variable
	rows, across span
	test, weight maker
}

func (p pairing) inner(body ...stmt) loop { return loop{p.y, p.across, body} }
func (p pairing) loop(body ...stmt) loop  { return loop{p.x, p.rows, block(p.inner(body...))} }

// pairing goes through all pairs, or through each unordered pair once.
func (w *world) pairing() pairing {
	x, y := w.individual(), w.individual()
	p := pairing{x: x, y: y, rows: span{to: w.size}, across: span{to: w.web.columns.size}}
	p.test = func() expr { return w.pairTest(x, y) }
	p.weight = func() expr {
		if !w.web.alike && w.oneIn(6) {
			return element{element{w.param("coupling", sliceOf(sliceOf(floatType))), x}, y}
		}
		return w.either(func() expr { return w.rows().weight(x) }, func() expr { return w.columns().weight(y) })
	}
	if !w.web.square || w.web.alike && w.v.t != graphType || w.oneIn(2) {
		w.limitSize(4) // so that a product over them is exact
		return p
	}
	p.across = pick(w.gen, span{to: x}, span{from: add(x, num(1)), to: w.size})
	if w.web.alike { // the order of x and y must not matter
		p.weight = w.rate
		p.test = func() expr {
			if w.oneIn(2) {
				return w.connect(w.perhapsNot(related(w.v, x, y)), w.symmetricTest(x, y))
			}
			return related(w.v, x, y)
		}
	}
	return p
}

// namedPair asks about two named individuals.
func namedPair(w *world) stat {
	return stat{value: w.link(w.named(), w.either(w.named, func() expr { return num(0) }))}
}

// ofMarks takes one of some statistics of the outer world that marks the rows, if there is one.
func ofMarks(otherwise statistic, statistics ...statistic) statistic {
	return func(w *world) stat {
		if w.marked == nil {
			return otherwise(w)
		}
		return pick(w.gen, statistics...)(w)
	}
}

// pairChance multiplies a float for each pair.
func pairChance(w *world) stat {
	return w.local("w", unit, func(v variable) stmt {
		pairs := w.pairing()
		p := pairs.weight()
		return pairs.loop(branch{pairs.test(), block(fold{v, product, p}), pick(w.gen, block(fold{v, product, sub(unit, p)}), nil)})
	})
}

// pairEnergy is the exponential of a sum over pairs.
func pairEnergy(w *world) stat {
	e := w.local("energy", decimal("0.0"), func(v variable) stmt {
		pairs := w.pairing()
		var body []stmt
		for range pick(w.gen, 1, 2, 1) {
			body = append(body, when(pairs.test(), fold{v, sum, mul(decimal("0.25"), pairs.weight())}))
		}
		return pairs.loop(body...)
	})
	return stat{e.steps, apply(floatType, "math.Exp", e.value)}
}

// times returns the product of two weights. If one rounds, the other must not be negative.
func times(first, second statistic) statistic {
	return func(w *world) stat {
		a, b := first(w), second(w)
		return stat{slices.Concat(a.steps, b.steps), mul(a.value, b.value)}
	}
}

func pairCount(w *world) stat {
	return w.local("count", num(0), func(c variable) stmt {
		pairs := w.pairing()
		return pairs.loop(when(pairs.test(), increment(c)))
	})
}

func edgeCount(w *world) stat { return stat{value: sizeOf(w.anyRelation())} }

// edgesAgainstSize compares the number of pairs with that of the individuals.
func edgesAgainstSize(w *world) stat {
	return stat{value: w.compare(edgeCount(w).value, pick(w.gen, sub(w.size, num(1)), w.size, sub(w.size, w.bound())))}
}

// edgeChance is the chance of a relation in which each pair is as likely as any other.
func edgeChance(w *world) stat {
	all, p, v := mul(w.size, w.web.columns.size), w.rate(), w.fresh("w", floatType)
	if w.v.t == graphType {
		all = quo(mul(w.size, sub(w.size, num(1))), num(2))
	}
	power := func(base, n expr) expr { return apply(floatType, "math.Pow", base, convert(floatType, n)) }
	return stat{block(let{v, mul(power(p, sizeOf(w.v)), power(sub(unit, p), sub(all, sizeOf(w.v))))}), v}
}

// shape asks whether the innermost world is connected or acyclic.
func shape(w *world) stat {
	connected, acyclic := call{w.v, "Connected", nil, boolType}, call{w.v, "Acyclic", nil, boolType}
	if w.v.t == relationType {
		return stat{value: acyclic}
	}
	return stat{value: pick[expr](w.gen, connected, acyclic, and(connected, acyclic), and(connected, eq(sizeOf(w.v), sub(w.size, num(1)))), connected)}
}

// anyOutcome returns one of some outcomes.
func anyOutcome(outcomes ...outcome) outcome {
	return func(w *world, v view) []stmt { return pick(w.gen, outcomes...)(w, v) }
}

// exactTypes are those in which worlds are counted without rounding.
var exactTypes = []typ{bigIntType, intType, bigRatType}

// modelCount counts the worlds.
func modelCount(w *world, _ view) []stmt {
	t := pick(w.gen, exactTypes...)
	return block(fold{w.total(kind{t, sum}).target, sum, convert(t, num(1))})
}

// exactMass adds up an exact product over pairs. Its factors are too small for an int to overflow.
func exactMass(w *world, _ view) []stmt {
	t := pick(w.gen, exactTypes...)
	factor := func() expr {
		if t.isBig() && w.oneIn(2) {
			return w.param("odds", t)
		}
		return convert(t, w.either(w.small, w.bound))
	}
	weight := w.local("w", convert(t, num(1)), func(v variable) stmt {
		pairs := w.pairing()
		return pairs.loop(when(pairs.test(), fold{v, product, factor()}))
	})
	return append(weight.steps, fold{w.total(kind{t, sum}).target, sum, weight.value})
}

// expectedCounts fills an array with the weighted sums of some counts.
func expectedCounts(w *world, v view) []stmt {
	value := w.entry(v)
	counts, sums := w.fresh("counts", "[2]"+value.typ()), w.declare("expected", empty("[2]"+value.typ()))
	w.results = append(w.results, sums)
	body := block(let{counts, empty(counts.t)})
	for i := range 2 {
		count := pick(w.gen, pairCount, edgeCount, ofMarks(pairCount, markedCount))(w)
		body = append(append(body, count.steps...), assign{element{counts, num(i)}, convert(value.typ(), count.value)})
	}
	i := w.fresh("i", intType)
	return append(body, upTo(i, num(2), fold{element{sums, i}, sum, mul(value, element{counts, i})}))
}

// edgeTable fills a slice by the number of pairs.
func edgeTable(w *world, v view) []stmt {
	value := w.entry(v)
	dist := w.declare("dist", makeSlice(value.typ(), add(mul(w.size, w.web.columns.size), num(1))))
	w.results = append(w.results, dist)
	return block(fold{element{dist, sizeOf(w.v)}, sum, value})
}
