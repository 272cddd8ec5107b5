package inversions

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, subspaces, Subspaces, check.Ints(0, 8), check.Of(int64(0), int64(1), int64(3)))
	check.Big(t, Subspaces(9, 2), 23, 8283458)
}

func TestLarge(t *testing.T) {
	check.Big(t, Subspaces(300, 2), 22503, 1532092873012411793)
}
