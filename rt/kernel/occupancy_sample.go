package kernel

import (
	"math"
	"slices"
)

// The price of a fold depends on its moves, and to survey them all can take
// many seconds and gigabytes. But more moves do not make a fold cheaper. So
// ever larger samples of them are priced first, and one that is already too
// much ends the call. Together they add at most a third to the survey.
const firstSample, sampleGrowth = 1 << 12, 4 // in calls of the step

// sample fails if a part of the given calls of the step shows that the fold is
// too large.
func (o *occupancy[T]) sample(step func(bin, load, variant int64) (T, Sums), calls float64) {
	if o.M == 1 {
		return
	}
	// What a limit leaves to some bins depends on all the others.
	limited := slices.ContainsFunc(o.Keys, func(k Key) bool { return k.Lo > math.MinInt64 || k.Hi < math.MaxInt64 })
	for size := int64(firstSample); float64(size)*sampleGrowth <= calls; size *= sampleGrowth {
		bins, _ := o.differing()
		pairs := size / o.Variants // of a bin and a load
		if !limited {
			bins = min(bins, max(pairs/(o.N+1), int64(math.Sqrt(float64(pairs))), 1))
		}
		if loads := min(pairs/bins, o.N+1); loads > 1 {
			o.priceSample(step, bins, loads)
		}
	}
}

// priceSample fails if the fold is too large even by the moves of its first
// bins, with the given number of loads each.
func (o *occupancy[T]) priceSample(step func(bin, load, variant int64) (T, Sums), bins, loads int64) {
	s := *o
	s.folder = newFolder(&survey{r: o.r, keys: o.keys}, o.unit, o.sum, o.prod)
	s.axis, s.stride = o.axis, o.stride
	all, each := o.differing()
	for bin := range bins {
		for load := range loads - 1 {
			s.surveyLoad(step, bin, load, o.unit)
		}
		// Without a full bin, the loads might not reach N, and all would be pruned.
		s.surveyLoad(step, bin, o.N, o.unit)
		s.endStretch(bin, each)
	}
	if o.Alike {
		s.planAlike()
		return
	}
	// A later bin meets a bag that is no smaller.
	ops, cells := s.priceUnlike()
	s.afford(ops*float64(all)/float64(bins), cells)
}
