package quorum

import (
	"testing"

	"programs/check"
)

func rates(n int) []float64 {
	return check.Fill(n, func(i int) float64 { return float64(i%997+1) / 8192 })
}

func TestSmall(t *testing.T) {
	check.Same(t, unavailable, Unavailable, check.Of(rates(0), rates(5), []float64{0, 1, 0.5}), check.Ints(0, 6))
	check.Value(t, Unavailable(rates(11), 6), 4.40254626967335e-17)
}

func TestLarge(t *testing.T) {
	check.Value(t, Unavailable(rates(3000), 2600), 1.0746941632792e-49)
}
