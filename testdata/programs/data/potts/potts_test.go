package potts

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, logZ, LogZ, check.Ints(0, 6), check.Of(-1.5, 2.0), check.Of([3]float64{0.5, -1, 0.25}))
	check.Value(t, LogZ(7, 1.5, [3]float64{0.125}), 11.917813046506)
}

func TestLarge(t *testing.T) {
	check.Value(t, LogZ(2000, 1.5, [3]float64{0.125}), 3466.2824111525)
}
