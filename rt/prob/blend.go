package prob

import (
	"fmt"
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// A blend is a Mixture or a Law, ready for use. The heaviest share comes first.
type blend []share

type share struct {
	*component
	weight float64 // positive
}

// evaluate returns f's result, which it works out to whatever precision that takes.
func evaluate(f func(r *num.Run) num.Real) (y float64) {
	var r num.Run
	r.Refine(func() { y = round(&r, f(&r)) })
	return y
}

// round is r.Float64(x), but overflows as a float64 does.
func round(r *num.Run, x num.Real) float64 {
	if limit := r.Real(math.MaxFloat64); x.Finite() && x.LogBound() > 1023 && r.Less(limit, x.Abs()) {
		x = x.Mul(r.Real(math.Inf(1)))
	}
	return r.Float64(x) + 0 // never -0
}

// totalWeight returns what to divide n weights by to make them probabilities. That
// is 1 if they already are but for rounding, so that they keep their values.
func totalWeight(weights []float64, n int) float64 {
	if len(weights) != n {
		panic(fmt.Sprintf("prob: there are %d weights for %d alternatives", len(weights), n))
	}
	total := 0.0
	for _, w := range weights {
		if !(w >= 0) {
			panic(fmt.Sprintf("prob: a weight is %v", w))
		}
		total += w
	}
	switch {
	case total == 0 || !isFinite(total):
		panic(fmt.Sprintf("prob: the weights sum to %v", total))
	case math.Abs(total-1) < 1e-14:
		return 1
	}
	return total
}

// moments returns the mean, and the variance if that is wanted. Every share counts:
// a light one may be far away.
func (b blend) moments(r *num.Run, both bool) (mean, variance num.Real) {
	if len(b) == 1 {
		return b[0].moments(r, both)
	}
	return pool(r, len(b), func(i int) (weight float64, mean, variance num.Real) {
		mean, variance = b[i].moments(r, both)
		return b[i].weight, mean, variance
	})
}

// pool returns the mean and variance of a mixture, from those of its n parts. It
// measures from the first mean, so that what the means share does not cancel.
func pool(r *num.Run, n int, part func(i int) (weight float64, mean, variance num.Real)) (mean, variance num.Real) {
	var origin, total, first, second num.Real
	for i := range n {
		weight, mean, variance := part(i)
		if weight == 0 {
			continue
		}
		if i == 0 && mean.Finite() {
			origin = mean
		}
		w, d := r.Real(weight), mean.Sub(origin)
		total, first, second = total.Add(w), first.Add(w.Mul(d)), second.Add(w.Mul(variance.Add(d.Mul(d))))
	}
	if first = first.Quo(total); !first.Finite() {
		return first, first.Abs()
	}
	return origin.Add(first), second.Quo(total).Sub(first.Mul(first))
}

func (b blend) mean() float64 {
	mean := evaluate(func(r *num.Run) num.Real {
		mean, _ := b.moments(r, false)
		return mean
	})
	lo, hi := b.support()
	return min(max(mean, lo), hi) // which rounding could take it out of
}

func (b blend) variance() float64 {
	return evaluate(func(r *num.Run) num.Real {
		_, variance := b.moments(r, true)
		return variance
	})
}

func (b blend) stdDev() float64 {
	return evaluate(func(r *num.Run) num.Real {
		_, variance := b.moments(r, true)
		return variance.Sqrt()
	})
}

// support returns the least and the greatest value, or limit of values.
func (b blend) support() (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, s := range b {
		lo, hi = min(lo, s.bottom.x), max(hi, s.top.x)
	}
	return lo, hi
}

// tail returns P(X > x) if upper is set, and otherwise P(X ≤ x).
func (b blend) tail(x float64, upper bool) float64 {
	switch lo, hi := b.support(); {
	case math.IsNaN(x):
		return x
	case upper && x < lo, !upper && x >= hi: // whatever the weights round to
		return 1
	}
	return min(evaluate(func(r *num.Run) num.Real { return b.tailBall(r, x, upper) }), 1)
}

// tailBall leaves out the shares that together could not change a float64.
func (b blend) tailBall(r *num.Run, x float64, upper bool) num.Real {
	var sum num.Real
	for i, s := range b {
		if math.Log2(s.weight*float64(len(b)-i)) < sum.LogBound()-54 {
			break
		}
		sum = sum.Add(s.tail(r, x, upper).Mul(r.Real(s.weight)))
	}
	return sum
}

// isAtom reports whether x has positive probability.
func (b blend) isAtom(x float64) bool {
	for _, s := range b {
		if _, ok := s.atom(x); ok {
			return true
		}
	}
	return false
}

func (b blend) logProb(x float64) float64 {
	return evaluate(func(r *num.Run) num.Real { return b.logProbBall(r, x) })
}

func (b blend) prob(x float64) float64 {
	return evaluate(func(r *num.Run) num.Real { return b.logProbBall(r, x).Exp() })
}

func (b blend) logProbBall(r *num.Run, x float64) num.Real {
	if math.IsNaN(x) {
		return r.Real(x)
	}
	var logs []num.Real
	top, atom := r.Real(math.Inf(-1)), b.isAtom(x)
	for _, s := range b {
		if s.discrete() == atom {
			log := s.logProb(r, x).Add(r.Real(s.weight).Log())
			logs, top = append(logs, log), top.Max(log)
		}
	}
	if len(logs) == 1 || !top.Finite() {
		return top
	}
	var sum num.Real
	for _, log := range logs {
		sum = sum.Add(log.Sub(top).Exp())
	}
	return sum.Log().Add(top)
}
