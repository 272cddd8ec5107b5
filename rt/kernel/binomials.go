package kernel

import (
	"iter"

	"github.com/liftgen/liftgen/rt/num"
)

// A window is the sizes lo ≤ k < hi of some subsets of n individuals.
type window struct{ n, lo, hi num.Int }

// clip returns the part of lo ≤ k < hi that lies in 0..n.
func clip(n, lo, hi num.Int) window {
	lo = lo.Max(zero)
	return window{n, lo, hi.Min(n.Add(one)).Max(lo)}
}

func (w window) len() float64  { return w.hi.Sub(w.lo).Estimate() }
func (w window) last() num.Int { return w.hi.Sub(one) }

// peak returns the k at which C(n,k) is largest in w, which is not empty.
func (w window) peak() num.Int { return w.n.Rsh(one).Max(w.lo).Min(w.last()) }

// halves splits w, which has at least two sizes.
func (w window) halves() (left, right window) {
	mid := w.lo.Add(w.hi).Rsh(one)
	return window{w.n, w.lo, mid}, window{w.n, mid, w.hi}
}

// Binomials yields k and C(n,k) for each k in 0..n with lo ≤ k < hi.
func Binomials(r *num.Run, n, lo, hi num.Int) iter.Seq2[num.Int, num.Int] {
	return func(yield func(num.Int, num.Int) bool) { binomials(r, clip(n, lo, hi), yield) }
}

func binomials(r *num.Run, w window, yield func(k, c num.Int) bool) {
	if w.len() == 0 {
		return
	}
	// A step is a product and a quotient: some 4 ns for each word.
	cost := float64(rangeCost)
	if w.len() > fewTerms {
		cost += num.LogChoose(w.n, w.peak()) / 16
	}
	r.Leave(r.Enter(w.len(), cost))
	c := r.Choose(w.n, w.lo)

	outer := r.Enter(w.len(), cost)
	for k := w.lo; yield(k, c); {
		next := k.Add(one)
		if next.Eq(w.hi) {
			break
		}
		r.Poll()
		k, c = next, r.Track(c.Mul(w.n.Sub(k))).Quo(next)
	}
	r.Leave(outer)
}

// SumReal returns Σ C(n,k) f(k) over each k in 0..n with lo ≤ k < hi.
func SumReal(r *num.Run, n, lo, hi num.Int, f func(k num.Int) num.Real) num.Real {
	w := clip(n, lo, hi)
	if w.len() == 0 {
		return r.Real(0)
	}
	first := r.RealChoose(n, w.lo)
	outer := r.Enter(w.len(), termCost)
	sum := sumReal(r, w, first, f)
	r.Leave(outer)
	return sum
}

// sumReal sums f over w, which is not empty, with weights that start from c
// and change as the binomials do.
func sumReal(r *num.Run, w window, c num.Real, f func(k num.Int) num.Real) num.Real {
	var sum num.Real
	for k := w.lo; ; {
		r.Poll()
		sum = sum.Add(c.Mul(f(k)))
		next := k.Add(one)
		if next.Eq(w.hi) {
			return sum
		}
		k, c = next, c.Mul(r.IntReal(w.n.Sub(k))).Quo(r.IntReal(next))
	}
}
