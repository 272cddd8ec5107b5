package epidemic

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, bobSick, BobSick, check.Ints(0, 6), check.Ints(-1, 3), check.Ints(-1, 3))
	check.Value(t, BobSick(3, 0, 1), 0.11)
}

func TestLarge(t *testing.T) {
	check.Value(t, BobSick(25, 0, 1), 0.100000002649095)
	check.Value(t, BobSick(8_000_000_000, 0, 1), 0.1)
}
