package kernel

import (
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

// This file picks the ring for a sum over graphs.

// exactGraphs sums in integers. Every graph has as many vertices and pairs as any
// other, so their common denominators and factors are taken out first.
func exactGraphs[T any](r *num.Run, m *model[[]bagEntry[T]], rat func(T) num.Rat, frac func(a, b num.Int) T) *Bag[T] {
	var factors, denominators, totals [2]num.Int // of the vertices and of the pairs
	denominators = [2]num.Int{one, one}
	note := func(i int) func([]bagEntry[T]) bool {
		return func(entries []bagEntry[T]) bool {
			for _, e := range entries {
				x := rat(e.weight)
				factors[i], denominators[i] = factors[i].GCD(x.Num()), denominators[i].Mul(x.Denom().Quo(denominators[i].GCD(x.Denom())))
			}
			return true
		}
	}
	reweighed(m, note(0), note(1))
	scale := func(i int) func([]bagEntry[T]) []bagEntry[dyadic] {
		factors[i] = factors[i].Max(one)
		return func(entries []bagEntry[T]) []bagEntry[dyadic] {
			return withWeights(entries, func(weight T) dyadic {
				x := rat(weight).Num().Quo(factors[i]).Mul(denominators[i].Quo(rat(weight).Denom()))
				totals[i] = totals[i].Max(x.Abs())
				return newDyadic(x.Big(), 0)
			})
		}
	}
	whole := reweighed(m, scale(0), scale(1))
	n := num.I(m.vertices)
	pairs := n.Mul(n.Sub(one)).Quo(num.I(2))
	bits := n.Estimate() * (bitLen(totals[0]) + bitLen(n))
	if !slices.ContainsFunc(m.Counters, func(c Counter) bool { return c.Cap > 1 }) || bitLen(totals[1]) > 1 {
		bits += pairs.Estimate() * bitLen(totals[1])
	}
	entries := sumGraphs(r, whole, dyadicRing(r, bits))
	above, below := r.Pow(factors[0], n).Mul(r.Pow(factors[1], pairs)), r.Pow(denominators[0], n).Mul(r.Pow(denominators[1], pairs))
	bag := new(Bag[T])
	for _, e := range entries {
		bag.entries = append(bag.entries, bagEntry[T]{e.sums, frac(e.weight.whole(r).Mul(above), below)})
	}
	return bag
}

// realGraphs sums in Reals. Where inclusion and exclusion cancel a weight altogether,
// no precision would show that, so the graphs are counted exactly to find the sums that they have.
func realGraphs(r *num.Run, m *model[[]bagEntry[num.Real]]) *Bag[num.Real] {
	trace := tracer(r)
	weigh := func(entries []bagEntry[num.Real]) []bagEntry[traced] { return withWeights(entries, trace) }
	entries := withWeights(sumGraphs(r, reweighed(m, weigh, weigh), realRing(r)), func(x traced) num.Real { return x.Real })
	unsure := func(e bagEntry[num.Real]) bool { return !e.weight.Quo(e.weight).Finite() }
	if slices.ContainsFunc(entries, unsure) && (len(entries) > 1 || r.Precision() > longestUnsure) {
		ones := func(entries []bagEntry[num.Real]) []bagEntry[num.Int] {
			return withWeights(entries, func(x num.Real) num.Int { return num.I(Count(trace(x).print != 0)) })
		}
		present := map[Sums]bool{}
		for _, e := range exactGraphs(r, reweighed(m, ones, ones), num.Int.Rat, func(x, _ num.Int) num.Int { return x }).entries {
			present[e.sums] = true
		}
		entries = slices.DeleteFunc(entries, func(e bagEntry[num.Real]) bool { return !present[e.sums] })
	}
	return &Bag[num.Real]{entries}
}

func withWeights[V, W any](entries []bagEntry[V], f func(V) W) []bagEntry[W] {
	others := make([]bagEntry[W], len(entries))
	for i, e := range entries {
		others[i] = bagEntry[W]{e.sums, f(e.weight)}
	}
	return others
}

// longestUnsure is the precision past which a lone weight that may be 0 likely is.
const longestUnsure = 4096

// sumGraphs returns the weight of each wanted vector of sums that is not plainly 0.
// It uses polynomials only if some graph's sums can differ from another's.
func sumGraphs[E any](r *num.Run, m *model[[]bagEntry[E]], g *ring[E]) (entries []bagEntry[E]) {
	add := func(sums, answers Sums, weight E) {
		all := totalsOf(sums, len(m.Keys))
		for i := range m.Keys {
			all[i] += answers[i]
		}
		if wanted(m.Keys, &all) && !g.isZero(weight) {
			entries = append(entries, bagEntry[E]{Sums(all[:maxKeys]), weight})
		}
	}
	var start Sums
	for i, k := range m.Keys {
		start[i] = k.start()
	}
	constant := true
	scalar := func(terms []bagEntry[E]) E {
		total := g.zero
		for _, e := range terms {
			total, constant = g.add(total, e.weight), constant && slices.Equal(e.sums[:len(m.Keys)], start[:len(m.Keys)])
		}
		return total
	}
	if scalars := reweighed(m, scalar, scalar); constant {
		byShape(&solver[E]{scalars, g, r}, func(answers Sums, total E) { add(start, answers, total) })
	} else {
		p := polynomials[E]{r, g, m.Keys}
		byShape(&solver[[]bagEntry[E]]{reweighed(m, p.collect, p.collect), p.ring(start, p.span(m)), r}, func(answers Sums, total []bagEntry[E]) {
			for _, e := range total {
				add(e.sums, answers, e.weight)
			}
		})
	}
	slices.SortFunc(entries, func(a, b bagEntry[E]) int { return slices.Compare(a.sums[:], b.sums[:]) })
	return entries
}
