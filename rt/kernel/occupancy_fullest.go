package kernel

import (
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// If the only key is a maximum that never falls as the load rises, the fullest
// bin decides it. So deal out the loads in ascending order. Let V(i,n) be the
// coefficient of zⁿ for M-i bins that have only the loads dealt so far. Giving
// the next load t to j of them adds
//
//	C(M-i, j) fₜʲ V(i+j, n-jt)
//
// to V(i,n), and what it adds to V(0,N) is the ways whose fullest bin holds t.
// The other i bins are to hold more than t each, so only i ≤ (N-n)/(t+1)
// matters. That keeps the work to about N³/10, whatever M is, with no subtraction.

func (p *powering[T]) priceFullest() quote {
	if len(p.Keys) != 1 || !p.Keys[0].Max || p.N == 0 {
		return unsuited
	}
	n, last := float64(p.N), place{sums: totals{math.MinInt64, -1}}
	q := quote{cells: (float64(min(p.M, p.N)) + 1) * (n + 1)}
	for at := range p.each(p.f) {
		t := at.sums[p.load]
		if at.sums[0] < last.sums[0] || t == last.sums[p.load] {
			return unsuited
		}
		bins := float64(min(p.M, p.N/max(t, 1))) + 1
		q.ops, last = q.ops+bins*bins*n/4, at
	}
	return q
}

func (p *powering[T]) byFullest() *layer[T] {
	v := make([]cellRun[T], min(p.M, p.N)+1)
	for i := range v {
		v[i] = p.absent(p.N + 1)
	}
	if p.M <= p.N {
		v[p.M].include(0, p.unit, p.add)
	}
	result := p.result()
	for at, scaled := range p.each(p.f) {
		t := at.sums[p.load]
		weight, factorial := p.raw(term[T]{t, scaled})
		if t == 0 {
			for i := range min(p.M-1, p.N) + 1 {
				p.tick()
				v[i].include(0, p.mul(p.unit, p.pow(weight, num.I(p.M-i))), p.add)
			}
			continue
		}
		// Rows give only to earlier ones, so ascending order needs no copy.
		for i := int64(1); i <= min(p.M, p.N/t); i++ {
			p.deal(v, i, t, weight, factorial)
		}
		if v[0].filled[p.N] {
			p.finish(result, at.sums, v[0].cells[p.N])
			v[0].filled[p.N] = false
		}
	}
	return result
}

// deal gives the load t to each number of the i bins that row i of v has left.
func (p *powering[T]) deal(v []cellRun[T], i, t int64, weight, factorial T) {
	// From j-1 bins to j, the term gains the factor up/down.
	up, down := make([]T, i+1), make([]T, i+1)
	for j := int64(1); j <= i; j++ {
		p.tick()
		up[j], down[j] = p.mul(weight, p.count(p.M-i+j)), p.mul(factorial, p.count(j))
		if !p.exact {
			up[j] = p.quo(up[j], down[j])
		}
	}
	for n := range p.N - i*t + 1 {
		if p.tick(); !v[i].filled[n] {
			continue
		}
		x := v[i].cells[n]
		for j := int64(1); j <= i; j++ {
			p.tick()
			if x = p.mul(x, up[j]); p.exact {
				x = p.quo(x, down[j])
			}
			v[i-j].include(n+j*t, x, p.add)
		}
	}
}
