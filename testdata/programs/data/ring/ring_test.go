package ring

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, survives, Survives, check.Ints(0, 9), check.Of(0.25, 1.0))
	check.Value(t, Survives(10, 0.125), 0.867928697727621)
}

func TestLarge(t *testing.T) {
	check.Value(t, Survives(1_000_000_000_000, 1.0/(1<<20)), 0.402728019516451)
}
