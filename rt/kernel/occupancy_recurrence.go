package kernel

import (
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// If g = fᴹ then fg′ = Mf′g, and comparing coefficients gives Miller's rule,
//
//	n f₀ gₙ = Σ ((M+1)k - n) fₖ gₙ₋ₖ, over k = 1..n,
//
// whose cost does not depend on M. It divides by f₀, so it needs the lowest
// term of f to be a single entry whose sums can be undone. Its load and its
// sums are taken out of every term first, and put back M times at the end.
//
// If M ≥ n, every factor (M+1)k - n is positive. So nothing cancels in a Real,
// and an entry is present just if some way leads to it. Otherwise the rule is
// used only for exact weights where it is plain which entries are present.

// spare returns the individuals that are left when each bin has its least load.
func (p *powering[T]) spare() int64 {
	return num.I(p.N).Sub(num.I(p.M).Mul(num.I(p.kinds[0].terms[0].load))).Int64()
}

func (p *powering[T]) priceRecurrence() quote {
	first, spare := p.kinds[0], p.spare()
	lowest := first.terms[0]
	gapless := len(p.kinds) == 1 && first.terms[len(first.terms)-1].load-lowest.load < int64(len(first.terms))
	if spare < 0 || !p.invertible(lowest.weight) || p.M < spare && (!p.exact || !gapless) {
		return unsuited
	}
	for _, other := range p.kinds[1:] {
		if other.terms[0].load == lowest.load {
			return unsuited
		}
	}
	for i, k := range p.Keys {
		for _, other := range p.kinds {
			p.tick()
			base, v := first.sums[i], other.sums[i]
			switch {
			case k.Max && v < base, !k.Max && k.Cap > 0 && base != 0, !k.Max && math.Abs(difference(v, base)) > maxAxis:
				return unsuited
			}
		}
	}
	cells := p.rowsOf(p.M) * (float64(spare) + 1)
	return quote{ops: cells * (p.terms + float64(len(p.kinds))*hashCost/cellCost), cells: cells}
}

// relative returns the kinds with the lowest term taken out of them, and the
// limits on their sums.
func (p *powering[T]) relative() (kinds []kind[T], lim limits) {
	base, least := p.kinds[0].sums, p.kinds[0].terms[0].load
	for _, k := range p.kinds {
		rel := kind[T]{sums: k.sums}
		for i, key := range p.Keys {
			if !key.Max {
				rel.sums[i] -= base[i]
			}
		}
		for _, t := range k.terms {
			if p.tick(); t.load > least {
				rel.terms = append(room(p.r, rel.terms, 1), term[T]{t.load - least, t.weight})
			}
		}
		kinds = append(room(p.r, kinds, 1), rel)
	}
	for i, key := range p.Keys {
		rises, falls := false, false
		for _, k := range kinds {
			rises, falls = rises || k.sums[i] > 0, falls || k.sums[i] < 0
		}
		lim.lo[i], lim.hi[i] = math.MinInt64, math.MaxInt64
		if !key.Max && !rises && key.Lo > math.MinInt64 {
			lim.lo[i] = num.I(key.Lo).Sub(p.taken(i)).Int64()
		}
		if !key.Max && !falls && key.Hi < math.MaxInt64 {
			lim.hi[i] = num.I(key.Hi).Sub(p.taken(i)).Int64()
		}
	}
	return kinds, lim
}

// taken returns what the lowest term adds to a key in M bins.
func (p *powering[T]) taken(key int) num.Int { return num.I(p.kinds[0].sums[key]).Mul(num.I(p.M)) }

// A powerRow is the coefficients of g that have the same sums.
type powerRow[T any] struct {
	sums totals
	cellRun[T]
}

func (p *powering[T]) byRecurrence() *layer[T] {
	kinds, lim := p.relative()
	lowest, spare := p.kinds[0].terms[0], p.spare()
	if most := p.f.strips[len(p.f.strips)-1].sums[p.load]; float64(p.M)*float64(most) < float64(p.N) {
		return p.result()
	}
	var rows []powerRow[T]
	index := map[totals]int{}
	row := func(sums totals) cellRun[T] {
		i, ok := index[sums]
		if !ok {
			i = len(rows)
			index[sums], rows = i, append(room(p.r, rows, 1), powerRow[T]{sums, p.absent(spare + 1)})
		}
		return rows[i].cellRun
	}
	weight, factorial := p.raw(lowest)
	row(kinds[0].sums).include(0, p.quo(p.mul(p.unit, p.pow(weight, num.I(p.M))), p.pow(factorial, num.I(p.M))), p.add)

	var scaled []term[T]
	bins := p.from(num.I(p.M).Add(one))
	for n := int64(1); n <= spare; n++ {
		known, minus := rows, p.count(-n)
		for _, k := range kinds {
			scaled = scaled[:0]
			for _, t := range k.terms {
				if p.tick(); t.load > n {
					break
				}
				scaled = append(room(p.r, scaled, 1), term[T]{t.load, p.mul(t.weight, p.add(p.mul(bins, p.count(t.load)), minus))})
			}
			for i := range known {
				p.tick()
				if sum, ok := p.dot(scaled, known[i].cellRun, n); ok {
					if sums, ok := p.join(&known[i].sums, &k.sums, &lim, p.load); ok {
						row(sums).include(n, sum, p.add)
					}
				}
			}
		}
		divisor := p.mul(lowest.weight, p.count(n))
		for _, g := range rows {
			if p.tick(); g.filled[n] {
				g.cells[n] = p.quo(g.cells[n], divisor)
			}
		}
	}

	result := p.result()
	for _, g := range rows {
		if p.tick(); g.filled[spare] && p.restore(&g.sums) {
			p.finish(result, g.sums, g.cells[spare])
		}
	}
	return result
}

// dot returns the coefficient of zⁿ in terms times g, and whether it has one.
func (p *powering[T]) dot(terms []term[T], g cellRun[T], n int64) (sum T, ok bool) {
	for _, t := range terms {
		if p.tick(); !g.filled[n-t.load] {
			continue
		}
		x := p.mul(t.weight, g.cells[n-t.load])
		if ok {
			x = p.add(sum, x)
		}
		sum, ok = x, true
	}
	return sum, ok
}

// restore puts the lowest term back into sums, and reports false if that takes
// one beyond both int64 and its limit.
func (p *powering[T]) restore(sums *totals) bool {
	for i, k := range p.Keys {
		if k.Max {
			continue
		}
		v := num.I(sums[i]).Add(p.taken(i))
		if sums[i] = v.Int64(); !v.Eq(num.I(sums[i])) {
			if sums[i] < k.Lo || sums[i] > k.Hi {
				return false
			}
			sumTooLarge()
		}
	}
	return true
}
