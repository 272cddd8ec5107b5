package deep

import (
	"math/big"
	"testing"

	"programs/check"
)

func TestChromaticPolynomials(t *testing.T) {
	const k = 1_000_000_000
	check.Value(t, Clique(k), new(big.Int).MulRange(k-9, k))
	cycle := new(big.Int).Exp(big.NewInt(k-1), big.NewInt(10), nil)
	check.Value(t, Cycle(k), cycle.Add(cycle, big.NewInt(k-1)))
	check.Value(t, Petersen(10), big.NewInt(2055598560))
}
