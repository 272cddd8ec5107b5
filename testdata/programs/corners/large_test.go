package corners

import (
	"math"
	"testing"

	"github.com/liftgen/liftgen/rt"
	"programs/check"
)

func TestLarge(t *testing.T) {
	check.Value(t, Likely(2000, 1000), true)
	check.Value(t, Likely(2000, 1100), false)
	check.Value(t, Majorities(1_000_001), uint64(0))
	check.Value(t, BestCut(1_000_000), Choice{250_000_000_000, 500_000})
	check.Value(t, LogSum(100, 4), 100*math.Log1p(math.Exp(0.5)))
	check.Value(t, Walk(100, 1), math.Pow(math.Cos(1), 100))
	check.Value(t, AllWithin(1_000_000_000_000, 6), -math.Expm1(-1e12*math.Erfc(6)))
	check.Panics(t, rt.ErrOverflow, func() { Distinct(1_000_000_000_000) })
}
