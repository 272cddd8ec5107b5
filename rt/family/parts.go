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

// Join returns the lists one after another.
func Join[L any](r *num.Run, lists []Parts[L]) (all Parts[L]) {
	for _, p := range lists {
		r.Poll()
		all.logWeights, all.values = append(all.logWeights, p.logWeights...), append(all.values, p.values...)
	}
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
