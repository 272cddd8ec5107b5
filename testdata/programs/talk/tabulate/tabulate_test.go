package tabulate

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, failures, Failures, check.Ints(0, 9), check.Of(0.0, 0.25, 1.0))
	check.Value(t, Failures(9, 0.5)[5], 0.328125)
}

func TestLarge(t *testing.T) {
	check.Value(t, Failures(100_000, 0.5)[50_100], 0.0027566716522115)
}
