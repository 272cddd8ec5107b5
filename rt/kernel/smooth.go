package kernel

import (
	"container/heap"
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// SumSmooth sums by branch and bound.
//
// Ball arithmetic on a k that spans a block bounds |f| all over it, and so
// the block's sum. The block with the highest bound is halved, or summed once
// it is short, until all the rest together are too small to matter. Their
// bounds then widen the result, so it is an enclosure whatever was skipped.
//
// A binomial times a smooth function mostly has peaks some √n wide. Falling
// like a Gaussian, they lose b bits within about √(nb) terms.

const (
	// A shorter block is summed: that costs little more than bounding its
	// halves and starting each from a fresh binomial.
	leafTerms = 24

	// A shorter window has too little to skip.
	directTerms = 256

	// The first pass keeps enough bits for a float64 and for a little
	// cancellation. Reruns keep all that they have, and so converge.
	firstPassBits = 60
)

// SumSmooth returns Σ C(n,k) f(k) over each k in 0..n with lo ≤ k < hi.
// The function f must enclose its values when k is a wide ball.
func SumSmooth(r *num.Run, n, lo, hi num.Int, f func(k num.Real) num.Real) num.Real {
	w := clip(n, lo, hi)
	if w.len() <= directTerms || bitLen(w.hi) > 62 {
		return SumReal(r, n, lo, hi, func(k num.Int) num.Real { return f(r.IntReal(k)) })
	}
	s := search{sum: r.Real(0), largest: math.Inf(-1), bits: firstPassBits, pending: new(blocks)}
	if r.Rerun() {
		s.bits = float64(r.Precision())
	}
	s.outer = r.Enter(1, 0)
	s.plan(r, min(w.len(), 2*math.Sqrt(n.Estimate()*s.bits)))
	if w.len() > 1<<20 {
		s.plan(r, max(s.planned, s.sample(r, f, w)))
	}

	s.consider(r, f, w)
	for len(*s.pending) > 0 && !s.sum.Undefined() {
		if rest := (*s.pending)[0].bound + math.Log2(float64(len(*s.pending))); rest < s.largest-s.bits {
			s.sum = s.sum.Widen(roundUp(rest))
			break
		}
		b := s.pending.pop()
		s.open(r, f, window{n, num.I(b.lo), num.I(b.hi)})
	}
	r.Leave(s.outer)
	return s.sum
}

// A search is the state of SumSmooth. Magnitudes are logarithms to base 2.
// The Run and f are passed beside it, or they would escape with its contents.
type search struct {
	bits    float64  // how far below the largest block a block still matters
	sum     num.Real // of the blocks summed so far
	largest float64  // of those blocks
	pending *blocks

	outer         float64 // from Enter
	planned, done float64 // calls of f
}

// plan announces the number of calls of f that the search now expects.
func (s *search) plan(r *num.Run, calls float64) {
	s.planned = calls
	r.Leave(s.outer)
	r.Reserve(calls/leafTerms, 24)
	r.Enter(calls, 2*termCost)
}

// sample estimates how many terms cannot be skipped, from short blocks spread
// evenly over w. Up to a few of those may just have hit a peak.
func (s *search) sample(r *num.Run, f func(num.Real) num.Real, w window) float64 {
	const samples, peaks = 64, 4
	var bounds [samples]float64
	largest := math.Inf(-1)
	stride := w.hi.Sub(w.lo).Quo(num.I(samples))
	for i := range bounds {
		k := w.lo.Add(stride.Mul(num.I(int64(i))))
		bounds[i] = bound(r, f, window{w.n, k, k.Add(num.I(leafTerms))})
		term := r.Try(f, r.IntReal(k))
		if term.Undefined() {
			return 0 // the search will end there
		}
		largest = max(largest, term.LogBound()+num.LogChoose(w.n, k))
	}
	live := 0.0
	for _, b := range bounds {
		if math.IsInf(b, 1) || b > largest-s.bits {
			live++
		}
	}
	return (live - peaks) / samples * w.len()
}

// bound returns an upper bound on the magnitude of the sum over w.
func bound(r *num.Run, f func(num.Real) num.Real, w window) float64 {
	r.Poll()
	most := r.Try(f, r.Between(w.lo.Int64(), w.last().Int64())).LogBound()
	if math.IsInf(most, 0) {
		return most
	}
	return roundUp(most + roundUp(num.LogChoose(w.n, w.peak())+math.Log2(w.len())))
}

// roundUp allows for the rounding of a sum of logarithms.
func roundUp(log float64) float64 { return log + math.Abs(log)*0x1p-51 + 0x1p-30 }

// consider queues w. If it has no bound it can never be skipped, and opening
// it at once keeps the queue short.
func (s *search) consider(r *num.Run, f func(num.Real) num.Real, w window) {
	if s.sum.Undefined() {
		return
	}
	s.done++
	switch b := bound(r, f, w); {
	case math.IsInf(b, 1):
		s.open(r, f, w)
	case !math.IsInf(b, -1):
		s.pending.push(block{w.lo.Int64(), w.hi.Int64(), b})
	}
}

// open sums w if it is short, and otherwise considers its halves.
func (s *search) open(r *num.Run, f func(num.Real) num.Real, w window) {
	if s.done > 2*s.planned {
		s.plan(r, s.done)
	}
	if w.len() > leafTerms {
		left, right := w.halves()
		s.consider(r, f, left)
		s.consider(r, f, right)
		return
	}
	s.done += w.len()
	// Weights that start from 1 keep an ordinary size, which is quicker.
	part := sumReal(r, w, r.Real(1), func(k num.Int) num.Real { return f(r.IntReal(k)) })
	r.Once(func() { part = part.Mul(r.RealChoose(w.n, w.lo)) })
	s.sum, s.largest = s.sum.Add(part), max(s.largest, part.LogBound())
}

// A block is the terms lo ≤ k < hi, whose sum is at most 2^bound in magnitude.
type block struct {
	lo, hi int64
	bound  float64
}

// blocks is a heap with the highest bound on top.
type blocks []block

func (h blocks) Len() int           { return len(h) }
func (h blocks) Less(i, j int) bool { return h[i].bound > h[j].bound }
func (h blocks) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }

// Push and Pop only resize the heap, so that no block is boxed.
func (h *blocks) Push(any) {}
func (h *blocks) Pop() any { *h = (*h)[:len(*h)-1]; return nil }

func (h *blocks) push(b block) {
	*h = append(*h, b)
	heap.Push(h, nil)
}

func (h *blocks) pop() block {
	top := (*h)[0]
	heap.Pop(h)
	return top
}
