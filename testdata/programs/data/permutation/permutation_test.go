package permutation

import (
	"testing"

	"programs/check"
)

func scores(n, treated int) []int {
	return check.Fill(n, func(i int) int {
		if i < treated {
			return i*i*7%101 - 20
		}
		return i*i*7%101 - 30
	})
}

func TestSmall(t *testing.T) {
	check.Same(t, pValue, PValue, check.Of(scores(6, 3), scores(9, 4), []int{1 << 50, -3, 1 << 40, 7}), check.Ints(0, 7))
	check.Value(t, PValue(scores(12, 5), 5), 0.965909090909091)
}

func TestLarge(t *testing.T) {
	check.Value(t, PValue(scores(160, 70), 70), 0.0120781338059506)
}
