package chromatic

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, colourings, Colourings, check.Ints(0, 7))
	check.Big(t, Colourings(6), 14, 8520)
}

func TestLarge(t *testing.T) {
	check.Big(t, Colourings(1_000_000_000_000), 240, 2021939079113973597)
}
