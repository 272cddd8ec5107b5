package nested

import (
	"testing"

	"github.com/liftgen/liftgen/rt"
	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, pairs, Pairs, check.Ints(-1, 5), check.Ints(-1, 5), check.Ints(-1, 5))
	check.Value(t, Report(4), "9 pairs")
}

func TestLarge(t *testing.T) {
	check.Value(t, Pairs(3_000_000_000, 0, 1), 8999999994000000001)
	check.Panics(t, rt.ErrOverflow, func() { Pairs(4_000_000_000, 0, 1) })
}
