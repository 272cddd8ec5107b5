package kernel

import (
	"math"
	"slices"
	"sort"

	"github.com/liftgen/liftgen/rt/num"
)

// polynomials has the arithmetic of bags, whose sums are the exponents.
type polynomials[E any] struct {
	r    *num.Run
	g    *ring[E]
	keys []Key
}

// span guesses how many terms a polynomial has.
func (p polynomials[E]) span(m *model[[]bagEntry[E]]) float64 {
	terms, n := 1.0, float64(m.vertices)
	for i, k := range p.keys {
		width := 1.0
		widen := func(steps float64) func([]bagEntry[E]) bool {
			return func(entries []bagEntry[E]) bool {
				if slices.ContainsFunc(entries, func(e bagEntry[E]) bool { return e.sums[i] != k.start() }) {
					width = max(width, steps)
				}
				return true
			}
		}
		if reweighed(m, widen(n), widen(n*n/2)); k.Cap > 0 {
			width = min(width, float64(k.Cap))
		}
		terms = max(terms, width)
	}
	return terms
}

func (p polynomials[E]) ring(start Sums, terms float64) *ring[[]bagEntry[E]] {
	type poly = []bagEntry[E]
	return &ring[poly]{
		one: poly{{start, p.g.one}}, add: p.add, mul: p.mul, exact: p.g.exact,
		neg:    func(x poly) poly { return withWeights(x, p.g.neg) },
		quo:    func(x poly, y num.Int) poly { return withWeights(x, func(w E) E { return p.g.quo(w, y) }) },
		choose: func(n, k int64) poly { return poly{{start, p.g.choose(n, k)}} },
		same: func(x, y poly) bool {
			return slices.EqualFunc(x, y, func(a, b bagEntry[E]) bool { return a.sums == b.sums && p.g.same(a.weight, b.weight) })
		},
		cost: p.g.cost * terms, size: p.g.size * math.Sqrt(terms),
	}
}

// A collector adds up terms with the same sums, and keeps them in order.
type collector[E any] struct {
	polynomials[E]
	terms []bagEntry[E]
}

// add adds a term, and returns the place after it, which is where to look first for the next.
func (c *collector[E]) add(hint int, sums *Sums, weight E) int {
	n := len(c.keys)
	i, found := hint, hint < len(c.terms) && slices.Equal(c.terms[hint].sums[:n], sums[:n])
	if !found {
		i = sort.Search(len(c.terms), func(i int) bool { return slices.Compare(c.terms[i].sums[:n], sums[:n]) >= 0 })
		found = i < len(c.terms) && slices.Equal(c.terms[i].sums[:n], sums[:n])
	}
	if found {
		c.terms[i].weight = c.g.add(c.terms[i].weight, weight)
	} else {
		c.terms = slices.Insert(room(c.r, c.terms, 1), i, bagEntry[E]{*sums, weight})
	}
	return i + 1
}

func (c *collector[E]) result() []bagEntry[E] {
	return slices.DeleteFunc(c.terms, func(e bagEntry[E]) bool { return c.g.isZero(e.weight) })
}

// collect returns the polynomial with the given terms.
func (p polynomials[E]) collect(terms []bagEntry[E]) []bagEntry[E] { return p.add(nil, terms) }

func (p polynomials[E]) add(x, terms []bagEntry[E]) []bagEntry[E] {
	if len(terms) == 0 {
		return x
	}
	c, at := collector[E]{p, append(make([]bagEntry[E], 0, max(len(x), len(terms))+1), x...)}, 0
	for i := range terms {
		at = c.add(at, &terms[i].sums, terms[i].weight)
	}
	return c.result()
}

func (p polynomials[E]) mul(x, y []bagEntry[E]) []bagEntry[E] {
	if len(x) > len(y) {
		x, y = y, x
	}
	c := collector[E]{polynomials: p, terms: make([]bagEntry[E], 0, len(y))}
	if len(x) > 1 {
		p.r.Leave(p.r.Enter(float64(len(x))*float64(len(y)), p.g.cost))
	}
	for i := range x {
		p.r.Poll()
		at := 0
		for j := range y {
			sums := y[j].sums
			for k, key := range p.keys {
				sums[k], _ = key.join(x[i].sums[k], sums[k], math.MinInt64, math.MaxInt64)
			}
			if mayBeWanted(p.keys, &sums) {
				at = c.add(at, &sums, p.g.mul(x[i].weight, y[j].weight))
			}
		}
	}
	return c.result()
}
