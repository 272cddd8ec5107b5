package family

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

const expanding = "expanding a polynomial of degree %.3g"

// Expand returns the coefficients, lowest first, of the polynomial
//
//	Π (Σⱼ coefs[j]·uʲ)^power
//
// over the factors 0 to n-1. There are 1 + Σ power·(len(coefs)-1) of them, even if
// the last are zero. Each power must be a natural number.
func Expand(r *num.Run, n int64, factor func(i int64) (coefs []num.Real, power num.Real)) []num.Real {
	groups := collect(r, n, factor)
	var degree, shift num.Int
	for _, g := range groups {
		degree = degree.Add(g.power.Mul(num.I(int64(len(g.coefs) - 1))))
	}
	length := degree.Estimate() + 1
	r.Admit(expanding, length-1, 4*length*productCost(r), 3*length*realBytes(r))

	// Zeros at either end of a factor, and constant factors, need no polynomial.
	scale := r.Real(1)
	var linear, others []group
	for _, g := range groups {
		coefs, low := trim(g.coefs)
		g.coefs, shift = coefs, shift.Add(g.power.Mul(num.I(int64(low))))
		switch len(coefs) {
		case 0:
			return make([]num.Real, int(length))
		case 1:
			scale = scale.Mul(coefs[0].PowInt(g.power))
		case 2:
			linear = append(linear, g)
		default:
			others = append(others, g)
		}
	}
	product := multiply(r, linear, others)
	result := make([]num.Real, int(length))
	for k, c := range product {
		result[int(shift.Int64())+k] = c.Mul(scale)
	}
	return result
}

// A group is a power of a polynomial.
type group struct {
	coefs []num.Real
	power num.Int
}

func (g group) degree() int { return int(g.power.Int64()) * (len(g.coefs) - 1) }

// collect returns the factors, with the equal ones merged.
func collect(r *num.Run, n int64, factor func(i int64) ([]num.Real, num.Real)) []group {
	var (
		groups []group
		index  = map[string]int{}
		ids    = numbering{map[num.Real]uint64{}, map[string]uint64{}}
		key    []byte
	)
	outer := r.Enter(float64(max(n, 0)), 4*productCost(r))
	for i := range n {
		r.Poll()
		coefs, power := factor(i)
		whole := r.Floor(power)
		require(finite(r, power) && r.Equal(whole, power) && r.LessEq(zero, whole), "a power is not a natural number")
		count := r.Trunc(whole)
		if count.Sign() == 0 {
			continue
		}
		require(len(coefs) > 0, "a factor has no coefficients")
		key = key[:0]
		for _, c := range coefs {
			require(finite(r, c), "a coefficient is not finite")
			key = binary.AppendUvarint(key, ids.of(r, c))
		}
		if at, ok := index[string(key)]; ok {
			groups[at].power = groups[at].power.Add(count)
			continue
		}
		index[string(key)] = len(groups)
		groups = append(groups, group{slices.Clone(coefs), count})
	}
	r.Leave(outer)
	return groups
}

// A numbering gives equal balls equal numbers. Keys are slow to make, and in the
// first pass the balls themselves can stand in for them.
type numbering struct {
	balls map[num.Real]uint64
	keys  map[string]uint64
}

func (n numbering) of(r *num.Run, x num.Real) uint64 {
	if id, ok := n.balls[x]; ok {
		return id
	}
	key := x.Key()
	id, ok := n.keys[key]
	if !ok {
		id = uint64(len(n.keys))
		n.keys[key] = id
	}
	if !r.Rerun() {
		n.balls[x] = id
	}
	return id
}

// trim returns coefs without the zeros at its ends, and how many came first.
func trim(coefs []num.Real) (_ []num.Real, low int) {
	for low < len(coefs) && isZero(coefs[low]) {
		low++
	}
	high := len(coefs)
	for high > low && isZero(coefs[high-1]) {
		high--
	}
	return coefs[low:high], low
}

// multiply returns the product of the groups.
func multiply(r *num.Run, linear, others []group) []num.Real {
	// The two largest linear groups are free. The rest of the degree sets the cost.
	slices.SortStableFunc(linear, func(g, h group) int { return h.power.Cmp(g.power) })
	var degree, rest float64
	for i, g := range slices.Concat(linear, others) {
		if degree += float64(g.degree()); i >= min(2, len(linear)) {
			rest += float64(g.degree())
		}
	}
	r.Admit(expanding, degree, degree*min(rest, 10*math.Sqrt(rest))*productCost(r), 0)

	var polys [][]num.Real
	for len(linear) > 0 {
		// The recurrence cancels unless the coefficients are positive.
		if len(linear) > 1 && linear[0].positive(r) && linear[1].positive(r) && linear[0].degree() > 1 {
			polys, linear = append(polys, twoBinomials(r, linear[0], linear[1])), linear[2:]
		} else {
			polys, linear = append(polys, oneBinomial(r, linear[0])), linear[1:]
		}
	}
	for _, g := range others {
		polys = append(polys, raise(r, g.coefs, g.power.Int64()))
	}
	if len(polys) == 0 {
		return []num.Real{r.Real(1)}
	}

	// Multiply like with like, as in a balanced tree.
	for len(polys) > 1 {
		slices.SortStableFunc(polys, func(p, q []num.Real) int { return cmp.Compare(len(p), len(q)) })
		var next [][]num.Real
		for len(polys) > 1 && (next == nil || len(polys[1]) <= len(next[0])) {
			next, polys = append(next, convolve(r, polys[0], polys[1])), polys[2:]
		}
		polys = append(next, polys...)
	}
	return polys[0]
}

// positive reports whether both coefficients of a linear group are surely positive.
func (g group) positive(r *num.Run) bool {
	one := r.Real(1)
	return atLeast(one.Quo(g.coefs[0]), zero) && atLeast(one.Quo(g.coefs[1]), zero)
}

// raise returns pⁿ, for n > 0.
func raise(r *num.Run, p []num.Real, n int64) []num.Real {
	switch {
	case n == 1:
		return p
	case n%2 == 1:
		return convolve(r, p, raise(r, p, n-1))
	}
	root := raise(r, p, n/2)
	return convolve(r, root, root)
}

// oneBinomial returns (a + bu)ⁿ. It does not divide by a or b, which may be zero
// for all that their balls can tell.
func oneBinomial(r *num.Run, g group) []num.Real {
	n, a, b := g.degree(), g.coefs[0], g.coefs[1]
	f := make([]num.Real, n+1)
	f[0] = r.Real(1)
	for k := range n {
		r.Poll()
		f[k+1] = f[k].Mul(b).Mul(r.Real(float64(n - k))).Quo(r.Real(float64(k + 1)))
	}
	for k, power := n-1, a; k >= 0; k, power = k-1, power.Mul(a) {
		r.Poll()
		f[k] = f[k].Mul(power)
	}
	return f
}

// twoBinomials returns f = (a + bu)ᵐ·(c + du)ⁿ in linear time, for positive a, b, c
// and d. With p = b/a and q = d/c, (1+pu)·(1+qu)·f′ = (mp + nq + pq·(m+n)·u)·f, so
//
//	(k+1)·fₖ₊₁ = ((m-k)·p + (n-k)·q)·fₖ + pq·(m+n-k+1)·fₖ₋₁.
//
// The middle factor falls with k. While it is positive the recurrence only adds.
// After that it only adds if run backwards, from the highest coefficient.
func twoBinomials(r *num.Run, g, h group) []num.Real {
	m, n := g.degree(), h.degree()
	p, q := g.coefs[1].Quo(g.coefs[0]), h.coefs[1].Quo(h.coefs[0])
	pq := p.Mul(q)
	whole := func(k int) num.Real { return r.Real(float64(k)) }
	middle := func(k int) num.Real { return p.Mul(whole(m - k)).Add(q.Mul(whole(n - k))) }

	f := make([]num.Real, m+n+1)
	f[0] = g.coefs[0].PowInt(g.power).Mul(h.coefs[0].PowInt(h.power))
	f[m+n] = g.coefs[1].PowInt(g.power).Mul(h.coefs[1].PowInt(h.power))
	known := 0
	for k, before := 0, zero; k+1 < m+n; k++ {
		r.Poll()
		factor := middle(k)
		if !atLeast(factor, zero) {
			break
		}
		f[k+1] = factor.Mul(f[k]).Add(pq.Mul(whole(m + n - k + 1)).Mul(before)).Quo(whole(k + 1))
		before, known = f[k], k+1
	}
	for k, after := m+n, zero; k-1 > known; k-- {
		r.Poll()
		f[k-1] = whole(k + 1).Mul(after).Sub(middle(k).Mul(f[k])).Quo(pq.Mul(whole(m + n - k + 1)))
		after = f[k]
	}
	return f
}
