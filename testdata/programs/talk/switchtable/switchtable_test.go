package switchtable

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, weight, Weight, check.Ints(-1, 5), check.Ints(-1, 5), check.Ints(-1, 5))
	check.Big(t, Weight(9, 0, 1), 19, 312500)
}

func TestLarge(t *testing.T) {
	check.Big(t, Weight(1_000_000, 17, 3), 2321926, 1587963041849208351)
}
