package random

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, noneIsolated, NoneIsolated, check.Ints(0, 5), check.Of(0.0, 0.25, 1.0))
	check.Same(t, connected, Connected, check.Ints(0, 5), check.Of(0.0, 0.25, 1.0))
	check.Value(t, NoneIsolated(6, 0.125), 0.0425506706298222)
	check.Value(t, Connected(6, 0.125), 0.0156988510350402)
}

func TestLarge(t *testing.T) {
	check.Value(t, NoneIsolated(1000, 1.0/1024), 5.58402982489025e-162)
	check.Value(t, Connected(300, 1.0/1024), 3.92506766814836e-180)
}
