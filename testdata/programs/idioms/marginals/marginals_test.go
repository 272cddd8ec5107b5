package marginals

import (
	"testing"

	"programs/check"
)

var known = map[int]bool{0: true, 1: false, 4: true}

func TestSmall(t *testing.T) {
	check.Same(t, infected, Infected, check.Ints(0, 7), check.Of(map[int]bool(nil), known, map[int]bool{-3: false, 2: true}), check.Of(-0.5), check.Of(0.25))
	check.Value(t, Infected(9, known, -0.5, 0.25)[2], 0.375374962792677)
}

func TestLarge(t *testing.T) {
	got := Infected(200_000, known, -0.5, 1e-5)
	check.Value(t, got[:3], []float64{1, 0, 0.115120526720083})
}
