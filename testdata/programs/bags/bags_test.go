package bags

import (
	"testing"

	"programs/check"
)

func TestWrapping(t *testing.T) {
	check.Same(t, checksums, Checksums, check.Of([]uint64{1 << 63, 1 << 63, 2, 1<<64 - 1}, []uint64{1, 1, 2}), check.Of(uint64(1), uint64(2)))
}

func TestLarge(t *testing.T) {
	items := check.Fill(300, func(i int) Item { return Item{Weight: 2, Value: i} })
	check.Value(t, Knapsack(items, 201), (200+299)*100/2)
	check.Value(t, SignedRank(101, 101*102/4+1), 0.5)
}
