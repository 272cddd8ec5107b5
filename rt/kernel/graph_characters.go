package kernel

import (
	"math"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

// If a vertex only asks whether a count k is positive, and for its remainder by p, then
// its weight is a sum of characters, with ω a p-th root of 1:
//
//	w(k) = a·[k = 0] + Σ b_j ω^(jk), over j < p.
//
// A character of a count is a product over the pairs that add to it. So with a cell for each
// character, no vertex counts its edges. With p = 1, that is "some" as "any" less "none".

// byCharacters returns the sum over all graphs, if no counter has a Cap above 1.
func byCharacters[E any](s *solver[E]) E {
	order, scale := int64(1), one
	for _, c := range s.Counters {
		order = num.I(order).Mul(num.I(c.Period).Quo(num.I(order).GCD(num.I(c.Period)))).Int64()
		scale = scale.Mul(s.r.Pow(num.I(c.Period), num.I(s.vertices)))
	}
	if order <= 2 {
		signs := [2]E{s.one, s.neg(s.one)}
		return s.quo(s.independent(signs[:order]).all(), scale)
	}
	// Work with polynomials in ω. The result is rational, so it is the mean of its conjugates.
	s.r.Reserve(float64(order)*float64(order), s.size)
	cyclic, roots := cyclicRing(s.ring, int(order)), square[E](int(order))
	for k := range roots {
		copy(roots[k], cyclic.zero)
		roots[k][k] = s.one
	}
	constant := func(x E) []E { return append([]E{x}, cyclic.zero[1:]...) }
	total := s.zero
	for k, x := range (&solver[[]E]{reweighed(s.model, constant, constant), cyclic, s.r}).independent(roots).all() {
		if trace := traceOf(int64(k), order); trace > 0 {
			total = s.add(total, s.mul(x, s.choose(trace, 1)))
		} else if trace < 0 {
			total = s.sub(total, s.mul(x, s.choose(-trace, 1)))
		}
	}
	return s.quo(total, scale.Mul(num.I(traceOf(0, order))))
}

// traceOf returns the sum of the k-th powers of the primitive n-th roots of 1.
func traceOf(k, n int64) int64 {
	sum := 0.0
	for a := range n {
		if num.I(a).GCD(num.I(n)).Eq(one) {
			sum += math.Cos(2 * math.Pi * float64(a*k%n) / float64(n))
		}
	}
	return int64(math.Round(sum))
}

// cyclicRing returns the ring of polynomials modulo xⁿ - 1. It has no quo.
func cyclicRing[E any](g *ring[E], n int) *ring[[]E] {
	zero := slices.Repeat([]E{g.zero}, n)
	each := func(f func(i int) E) []E {
		z := make([]E, n)
		for i := range z {
			z[i] = f(i)
		}
		return z
	}
	return &ring[[]E]{
		zero: zero, one: append([]E{g.one}, zero[1:]...), exact: g.exact,
		add: func(x, y []E) []E { return each(func(i int) E { return g.add(x[i], y[i]) }) },
		neg: func(x []E) []E { return each(func(i int) E { return g.neg(x[i]) }) },
		mul: func(x, y []E) []E {
			return each(func(i int) E {
				total := g.zero
				for j := range x {
					total = g.add(total, g.mul(x[j], y[(i+n-j)%n]))
				}
				return total
			})
		},
		choose: func(n, k int64) []E { return append([]E{g.choose(n, k)}, zero[1:]...) },
		same:   func(x, y []E) bool { return slices.EqualFunc(x, y, g.same) },
		cost:   g.cost * float64(n*n), size: g.size * float64(n),
	}
}

// independent returns the model with a cell for each character, and each vertex's weight
// times the periods. Characters are numbered as tallies are: for each counter, j
// from 0 to p-1, and then [k = 0] if it has a Cap.
func (s *solver[E]) independent(roots []E) *independent[E] {
	root := func(j, k, period int64) E { return roots[j*(k%period)%period*(int64(len(roots))/period)] }
	type variant struct {
		cell       int
		characters Sums
	}
	in := &independent[E]{solver: s, classes: make([][]int, len(s.sizes))}
	var variants []variant
	for c, cell := range s.cells {
		for number, w := range s.coefficients(cell.weights, root) {
			if !s.isZero(w) {
				in.classes[cell.class] = append(in.classes[cell.class], len(variants))
				variants, in.weights = append(variants, variant{c, s.countsOf(number)}), append(in.weights, w)
			}
		}
	}
	seenBy := func(w E, v *variant, increments *Sums) E {
		for i, c := range s.Counters {
			if j := v.characters[i]; increments[i] > 0 && j == c.Period {
				return s.zero
			} else if increments[i] > 0 && j > 0 {
				w = s.mul(w, root(j, increments[i], c.Period))
			}
		}
		return w
	}
	s.afford(float64(len(variants)*len(variants)), float64(len(variants)*len(variants)))
	in.pairs = square[E](len(variants))
	for i, x := range variants {
		s.r.Poll()
		for j, y := range variants {
			in.pairs[i][j] = s.zero
			for _, l := range s.links[x.cell][y.cell] {
				in.pairs[i][j] = s.add(in.pairs[i][j], seenBy(seenBy(l.weight, &x, &l.forX), &y, &l.forY))
			}
		}
	}
	return in
}

// coefficients turns the weights by tally into those by character, one counter at a time.
func (s *solver[E]) coefficients(weights []E, root func(j, k, period int64) E) []E {
	stride := 1
	for i, c := range s.Counters {
		next := make([]E, len(weights))
		for number := range weights {
			j, p := s.countsOf(number)[i], c.Period
			at := func(k int64) E { return weights[number+int(k-j)*stride] }
			if next[number] = s.zero; j == p {
				if !s.same(at(0), at(p)) {
					next[number] = s.mul(s.sub(at(0), at(p)), s.choose(p, 1))
				}
				continue
			}
			for k := c.Cap; k < c.Cap+p; k++ {
				next[number] = s.add(next[number], s.mul(at(k), root((p-j)%p, k, p)))
			}
		}
		weights, stride = next, stride*int(c.Cap+c.Period)
	}
	return weights
}
