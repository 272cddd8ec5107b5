package placement

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, covered, Covered, check.Ints(0, 3), check.Ints(0, 3), check.Ints(0, 7))
	check.Value(t, Covered(4, 3, 6), 0.564935064935065)
}

func TestLarge(t *testing.T) {
	check.Value(t, Covered(120, 40, 400), 0.0195845698059817)
}
