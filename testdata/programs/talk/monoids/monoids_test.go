package monoids

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, folds, Folds, check.Ints(0, 3), check.Ints(0, 3), check.Ints(-1, 3), check.Ints(-1, 3))
	check.Same(t, hasStranger, HasStranger, check.Ints(0, 4), check.Ints(-1, 3), check.Ints(-1, 3))
}

func TestLarge(t *testing.T) {
	lo, hi, parity, hash, found := Folds(1_000_000_001, 1_000_000_000, 7, 9)
	check.Value(t, []any{lo, hi, parity, hash, found}, []any{2, 11, uint8(9), uint64(5390348974702954051), true})
}
