package gradient

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, logZ, LogZ, check.Ints(0, 4), check.Of([2]float64{0.3, -0.7}))
	check.Value(t, LogZ(5, [2]float64{0.3, 0.01}), []float64{11.2788986068293, 2.87586896279851, 7.57469848431013})
}

func TestLarge(t *testing.T) {
	check.Value(t, LogZ(20_000, [2]float64{0.3, 0.0001}), []float64{138654804.518483, 12839.2454899622, 154027209.360657})
}
