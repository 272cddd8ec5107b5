package smokers

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, bobSmokes, BobSmokes, check.Ints(1, 4), check.Ints(0, 1), check.Ints(0, 2), check.Of(2.0), check.Of(1.5))
	check.Value(t, BobSmokes(5, 0, 1, 2, 1.5), 0.486450773414599)
}

func TestLarge(t *testing.T) {
	check.Value(t, BobSmokes(200_000, 0, 1, 2, 1.5), 0.266102085614113)
}
