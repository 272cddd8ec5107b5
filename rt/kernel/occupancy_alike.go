package kernel

import (
	"cmp"
	"math"
	"slices"
)

// A term is one coefficient of the series of a bin.
type term[T any] struct {
	load   int64
	weight T
}

// A kind is the terms of a series that have the same sums, in order of load.
type kind[T any] struct {
	sums  totals // with no load
	terms []term[T]
}

// A powering is the job of raising the series of a bin to the power M.
type powering[T any] struct {
	*occupancy[T]
	g     *gauge
	f     *layer[T]
	kinds []kind[T] // in order of their least loads
	terms float64
}

// unsuited is the price of a method that does not apply.
var unsuited = quote{ops: math.Inf(1), cells: math.Inf(1)}

// planAlike returns the cheapest way to the Mth power of the series of a bin,
// and fails if even that is too much.
func (o *occupancy[T]) planAlike() func() *layer[T] {
	best := slices.MinFunc(o.methods(), func(a, b powerMethod[T]) int { return cmp.Compare(a.ops, b.ops) })
	o.afford(best.ops, best.cells)
	return best.run
}

// A powerMethod is one way to do a powering, and its price.
type powerMethod[T any] struct {
	quote
	run func() *layer[T]
}

func (o *occupancy[T]) methods() []powerMethod[T] {
	o.holdTerms()
	p := &powering[T]{occupancy: o, g: o.gauge(), f: o.series(o.stretches[0])}
	if p.sortTerms(); len(p.kinds) == 0 {
		return []powerMethod[T]{{run: p.result}}
	}
	t := p.tariff(p.rowsOf, p.terms)
	return []powerMethod[T]{
		{t.squaring(o.M), func() *layer[T] { return p.power(p.f, 1, o.M) }},
		{t.stepping(o.M), p.byStepping},
		{p.priceRecurrence(), p.byRecurrence},
		{p.priceBinomial(), p.byBinomial},
		{p.priceFullest(), p.byFullest},
		{p.priceArrivals(), p.byArrivals},
		{p.priceComplement(), p.byComplement},
	}
}

// holdTerms fails if there is no room for the series of a bin and its kinds,
// which take far more for each term than the survey does.
func (o *occupancy[T]) holdTerms() {
	each := o.reachOf(o.stretches[0])
	lim, start, terms := o.limits(&each), o.start(), 0.0
	for m := range o.moves {
		o.pollAt(m)
		var sums totals
		copy(sums[:], o.move(m))
		if _, ok := o.join(&start, &sums, &lim, noAxis); ok {
			terms++
		}
	}
	o.hold(terms, 2*(stripBytes+sizeOf[T]()))
}

// sortTerms sorts the terms of f, which ascend by load, into kinds.
func (p *powering[T]) sortTerms() {
	index := map[totals]int{}
	for at, weight := range p.each(p.f) {
		load := at.sums[p.load]
		at.sums[p.load] = 0
		i, ok := index[at.sums]
		if !ok {
			i = len(p.kinds)
			index[at.sums], p.kinds = i, append(room(p.r, p.kinds, 1), kind[T]{sums: at.sums})
		}
		p.kinds[i].terms = append(room(p.r, p.kinds[i].terms, 1), term[T]{load, weight})
		p.terms++
	}
}

// rowsOf bounds the vectors of sums, loads aside, of m bins.
func (p *powering[T]) rowsOf(m int64) float64 {
	covered := p.extend(&reach{}, &p.f.reach, m)
	return min(p.rows(p.g, &covered, m), multisets(float64(m), float64(len(p.kinds))))
}

// loadsOf bounds the total loads of m bins.
func (p *powering[T]) loadsOf(m int64) float64 {
	least, most := p.f.strips[0].sums[p.load], p.f.strips[len(p.f.strips)-1].sums[p.load]
	// The other bins must be able to take the rest.
	return min(float64(min(m, p.M-m))*float64(most-least), float64(p.N)) + 1
}

// tariff prices powers of a series with the given terms and rows.
func (p *powering[T]) tariff(rows func(m int64) float64, terms float64) *tariff {
	size := func(m int64) float64 { return rows(m) * p.loadsOf(m) }
	return &tariff{origins: 1, states: 1, fan: terms, after: size, power: func(m int64) float64 {
		if m == 1 {
			return terms
		}
		return size(m)
	}}
}

func (p *powering[T]) byStepping() *layer[T] {
	c := chain[T]{folder: p.folder, now: p.identity(1)}
	for range p.M {
		c.push(p.f)
	}
	return c.now
}

// result returns an empty layer, in which to put the coefficient of zᴺ.
func (p *powering[T]) result() *layer[T] { return p.identity(0) }

// finish adds an entry to the coefficient of zᴺ.
func (p *powering[T]) finish(result *layer[T], sums totals, weight T) {
	sums[p.load] = p.N
	p.put(result, place{sums: sums}, weight)
}

// raw returns the weight of a term as the step gave it, and load!.
func (p *powering[T]) raw(t term[T]) (weight, factorial T) {
	factorial = p.count(1)
	for k := range t.load {
		p.tick()
		factorial = p.mul(factorial, p.count(k+1))
	}
	return p.quo(p.mul(t.weight, factorial), p.unit), factorial
}
