package kernel

import (
	"math"
	"slices"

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
		one: poly{{start, p.g.one}}, mul: p.mul, exact: p.g.exact,
		add: func(x, y poly) poly { return p.collect(slices.Concat(x, y)) },
		neg: func(x poly) poly {
			x = slices.Clone(x)
			for i := range x {
				x[i].weight = p.g.neg(x[i].weight)
			}
			return x
		},
		choose: func(n, k int64) poly { return poly{{start, p.g.choose(n, k)}} },
		same: func(x, y poly) bool {
			return slices.EqualFunc(x, y, func(a, b bagEntry[E]) bool { return a.sums == b.sums && p.g.same(a.weight, b.weight) })
		},
		cost: p.g.cost * terms, size: p.g.size * math.Sqrt(terms),
	}
}

// A collector adds up terms with the same sums.
type collector[E any] struct {
	polynomials[E]
	terms []bagEntry[E]
	index map[Sums]int // nil while the terms are few
}

const fewTermsToSearch = 8

func (c *collector[E]) add(sums Sums, weight E) {
	i, ok := c.index[sums]
	if c.index == nil {
		i = slices.IndexFunc(c.terms, func(e bagEntry[E]) bool { return e.sums == sums })
		ok = i >= 0
	}
	if ok {
		c.terms[i].weight = c.g.add(c.terms[i].weight, weight)
		return
	}
	if c.terms = append(room(c.r, c.terms, 1), bagEntry[E]{sums, weight}); len(c.terms) > fewTermsToSearch {
		if c.index == nil {
			c.index = map[Sums]int{}
		}
		for j := len(c.index); j < len(c.terms); j++ {
			c.index[c.terms[j].sums] = j
		}
	}
}

func (c *collector[E]) result() []bagEntry[E] {
	return slices.DeleteFunc(c.terms, func(e bagEntry[E]) bool { return c.g.isZero(e.weight) })
}

func (p polynomials[E]) collect(terms []bagEntry[E]) []bagEntry[E] {
	c := collector[E]{polynomials: p}
	for _, e := range terms {
		c.add(e.sums, e.weight)
	}
	return c.result()
}

func (p polynomials[E]) mul(x, y []bagEntry[E]) []bagEntry[E] {
	p.r.Leave(p.r.Enter(float64(len(x))*float64(len(y)), p.g.cost))
	c := collector[E]{polynomials: p}
	for i := range x {
		p.r.Poll()
		for j := range y {
			var sums Sums
			for k, key := range p.keys {
				sums[k], _ = key.join(x[i].sums[k], y[j].sums[k], math.MinInt64, math.MaxInt64)
			}
			if mayBeWanted(p.keys, &sums) {
				c.add(sums, p.g.mul(x[i].weight, y[j].weight))
			}
		}
	}
	return c.result()
}
