package friends

import (
	"math/big"
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, partition, Partition, check.Ints(0, 4), check.Of(big.NewRat(27, 10), big.NewRat(0, 1), big.NewRat(-1, 2)))
	{
		z := Partition(5, big.NewRat(27, 10))
		check.Big(t, z.Num(), 127, 1374748775182895250)
		check.Big(t, z.Denom(), 80, 1252352628254581450)
	}
}

func TestLarge(t *testing.T) {
	{
		z := Partition(130, big.NewRat(27, 10))
		check.Big(t, z.Num(), 88615, 1585859988522848642)
		check.Big(t, z.Denom(), 56012, 774426191604655170)
	}
}
