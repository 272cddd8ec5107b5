package poker

import (
	"math/big"
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, fullHouse, FullHouse, check.Ints(0, 4), check.Ints(0, 4))
	check.Value(t, FullHouse(4, 4), big.NewRat(6, 91))
}

func TestLarge(t *testing.T) {
	check.Value(t, FullHouse(13, 4), big.NewRat(6, 4165))
	check.Value(t, FullHouse(2000, 32), big.NewRat(768415600, 698941445973200001))
}
