package shards

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, overflow, Overflow, check.Ints(0, 5), check.Ints(1, 4), check.Ints(0, 3))
	check.Value(t, Overflow(7, 4, 3), 0.2822265625)
}

func TestLarge(t *testing.T) {
	check.Value(t, Overflow(2000, 100, 35), 0.0729544354148601)
	check.Value(t, Overflow(2000, 100, 70), 4.11064593338471e-17)
}
