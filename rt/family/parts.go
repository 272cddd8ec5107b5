package family

import (
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

// Parts is an immutable list of values with positive weights, such as the
// components of a mixture. The zero Parts is empty.
type Parts[L any] struct {
	logWeights []num.Real
	values     []L
}

// Single returns the list of part() alone. If its weight is zero the list is
// empty, and part is not called.
func Single[L any](r *num.Run, logWeight num.Real, part func() L) Parts[L] {
	if !finite(r, logWeight) {
		require(r.Less(logWeight, zero), "a weight is infinite or NaN")
		return Parts[L]{}
	}
	return Parts[L]{[]num.Real{logWeight}, []L{part()}}
}

// Join returns a followed by b.
func Join[L any](r *num.Run, a, b Parts[L]) Parts[L] {
	r.Poll()
	switch {
	case len(a.values) == 0:
		return b
	case len(b.values) == 0:
		return a
	}
	return Parts[L]{slices.Concat(a.logWeights, b.logWeights), slices.Concat(a.values, b.values)}
}

// Each returns f(0), …, f(n-1), joined.
func Each[L any](r *num.Run, n int64, f func(k int64) Parts[L]) Parts[L] {
	var all Parts[L]
	outer := r.Enter(float64(max(n, 0)), productCost(r))
	for k := range n {
		r.Poll()
		p := f(k)
		all.logWeights, all.values = append(all.logWeights, p.logWeights...), append(all.values, p.values...)
		if held := float64(len(all.values)); k%1024 == 1023 {
			r.Admit("a mixture of %.3g parts", held, 0, 4*held*realBytes(r))
		}
	}
	r.Leave(outer)
	return all
}

// Values returns the values, in the order of [Parts.Weights].
func (p Parts[L]) Values() []L { return slices.Clone(p.values) }

// Weights returns the weights, scaled to sum to 1. One that is too small for a
// float64 is 0.
func (p Parts[L]) Weights(r *num.Run) []float64 {
	if len(p.values) == 0 {
		return nil
	}
	top := p.logWeights[0]
	for _, w := range p.logWeights {
		top = top.Max(w)
	}
	var total num.Real
	scaled := make([]num.Real, len(p.values))
	for i, w := range p.logWeights {
		r.Poll()
		scaled[i] = w.Sub(top).Exp()
		total = total.Add(scaled[i])
	}
	weights := make([]float64, len(scaled))
	for i, w := range scaled {
		weights[i] = r.Float64(w.Quo(total))
	}
	return weights
}
