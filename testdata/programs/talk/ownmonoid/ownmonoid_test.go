package ownmonoid

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, best, Best, check.Ints(0, 5), check.Ints(-1, 5))
}

func TestLarge(t *testing.T) {
	check.Value(t, Best(1_000_000_000, 3), Cheapest{4, 1999999998})
	check.Value(t, Best(1_000_000_000, -1), Cheapest{9, 999999999000000000})
}
