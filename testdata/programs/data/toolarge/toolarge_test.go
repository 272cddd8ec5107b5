package toolarge

import (
	"errors"
	"math"
	"testing"

	"github.com/liftgen/liftgen/rt"
	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, balanced, Balanced, check.Of(t.Context()), check.Of([]float64{}, []float64{1, 2.5, 1, 2.5, 0.3}))
}

func TestLarge(t *testing.T) {
	got, err := Balanced(t.Context(), check.Fill(600, func(i int) float64 { return 1 + float64(i%2)/2 }))
	check.Value(t, err, nil)
	check.Value(t, got, 1.62930858946743e+179)
	_, err = Balanced(t.Context(), check.Fill(60, func(i int) float64 { return math.Sqrt(float64(i) + 0.3) }))
	check.Value(t, errors.Is(err, rt.ErrTooLarge), true)
}
