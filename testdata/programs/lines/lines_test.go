package lines

import (
	"math/big"
	"testing"

	"programs/check"
)

func TestLarge(t *testing.T) {
	check.Value(t, Independent(100_000), new(big.Int).And(NoTwoAdjacent(100_000), new(big.Int).SetUint64(1<<64-1)).Uint64())
	// These are Fibonacci numbers, whose period modulo 2¹⁶ divides 3·2²⁸.
	check.Value(t, uint16(Independent(3<<28+10)), uint16(144))
}
