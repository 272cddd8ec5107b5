package interacting

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, total, Total, check.Ints(0, 8), check.Ints(-1, 3))
	check.Big(t, Total(9, 5), 85, 1176324368056276571)
}

func TestLarge(t *testing.T) {
	check.Big(t, Total(1000, 5), 1000004, 691103569165096959)
}
