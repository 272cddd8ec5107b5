package birthday

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, shared, Shared, check.Ints(0, 5), check.Ints(0, 5))
	check.Value(t, Shared(5, 7), 0.85006247396918)
}

func TestLarge(t *testing.T) {
	check.Value(t, Shared(23, 365), 0.507297234323985)
	check.Value(t, Shared(1000, 1<<62), 1.08311797031296e-13)
}
