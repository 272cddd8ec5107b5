package scratch

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, hotShard, HotShard, check.Ints(0, 5), check.Ints(0, 4), check.Ints(0, 3))
	check.Same(t, collision, Collision, check.Ints(0, 5), check.Ints(0, 5))
	check.Value(t, HotShard(7, 4, 3), 0.2822265625)
	check.Value(t, Collision(4, 9), 0.539094650205761)
}

func TestLarge(t *testing.T) {
	check.Value(t, HotShard(1000, 64, 30), 0.0218314833244942)
	check.Value(t, Collision(2000, 1<<32), 0.000465320233834148)
}
