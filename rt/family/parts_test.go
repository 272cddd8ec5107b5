package family

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/liftgen/liftgen/rt/num"
)

func TestParts(t *testing.T) {
	r := new(num.Run)
	none := Single(r, r.Real(-inf), func() int64 { panic("a part without weight was made") })
	assert.Empty(t, none.Weights(r))
	assert.Empty(t, none.Values())

	// The weights are k·exp(-1e9).
	var some []Parts[int64]
	for k := range int64(4) {
		some = append(some, Single(r, r.Real(float64(k)).Log().Sub(r.Real(1e9)), func() int64 { return k }))
	}
	light := Single(r, r.Real(-2e9), func() int64 { return -1 })
	all := Join(r, []Parts[int64]{none, Join(r, some), light, none})
	assert.Equal(t, []int64{1, 2, 3, -1}, all.Values())
	assert.InDeltaSlice(t, []float64{1.0 / 6, 2.0 / 6, 3.0 / 6, 0}, all.Weights(r), 1e-15)

	Join(r, []Parts[int64]{all, light})
	assert.Equal(t, []int64{1, 2, 3, -1}, all.Values(), "a list does not change")

	for _, w := range []float64{inf, math.NaN()} {
		err := failure(func(r *num.Run) { Single(r, r.Real(w), func() int { return 0 }) })
		assert.ErrorIs(t, err, errors.ErrUnsupported)
	}
}
