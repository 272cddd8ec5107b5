package ranges

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, count, Count, check.Ints(0, 6), check.Ints(-2, 7), check.Ints(-2, 7))
	check.Value(t, Count(50, 3, 20), 211)
}

func TestLarge(t *testing.T) {
	check.Value(t, Count(3_000_000_001, 5, 2_000_000_000), 1999999993500000018)
}
