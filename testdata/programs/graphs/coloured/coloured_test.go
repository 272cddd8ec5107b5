package coloured

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, count, Count, check.Ints(0, 4), check.Ints(0, 4))
	check.Big(t, Count(5, 3), 16, 35043)
}

func TestLarge(t *testing.T) {
	check.Big(t, Count(4000, 2), 4003995, 2215412590398731326)
	check.Big(t, Count(1200, 3), 481894, 379161802878685611)
	check.Big(t, Count(770, 4), 223867, 2256352296588866156)
}
