package auc

import (
	"math"
	"testing"

	"programs/check"
)

func sample(n int) ([]float64, []bool) {
	positive := check.Fill(n, func(i int) bool { return i%3 == 0 })
	return check.Fill(n, func(i int) float64 {
		if positive[i] {
			return float64(i*7919%1000003 + 300000)
		}
		return float64(i * 7919 % 1000003)
	}), positive
}

func TestSmall(t *testing.T) {
	check.Same(t, area, Area, check.Of([]float64{}, []float64{1, 1, 2, 0}, []float64{math.NaN(), math.NaN(), 0, math.Copysign(0, -1)}), check.Of([]bool{true, false, true, false}, []bool{false, true, true, true, false}, []bool{true}))
	check.Value(t, Area(sample(2000)), 0.758267527901466)
}

func TestLarge(t *testing.T) {
	check.Value(t, Area(sample(2_000_000)), 0.754999142012434)
}
