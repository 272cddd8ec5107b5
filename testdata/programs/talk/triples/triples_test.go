package triples

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, logPartition, LogPartition, check.Ints(1, 8), check.Of(-1.5, 2.0))
	check.Value(t, LogPartition(9, 2), 7.94672448834248)
}

func TestLarge(t *testing.T) {
	check.Value(t, LogPartition(100_000, 2), 96289.2219077472)
}
