package derangements

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, count, Count, check.Ints(0, 4))
	check.Big(t, Count(4), 4, 9)
}

func TestLarge(t *testing.T) {
	check.Big(t, Count(254), 1667, 1381199864869866120)
}
