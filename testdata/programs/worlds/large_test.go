package worlds

import (
	"math"
	"testing"

	"github.com/liftgen/liftgen/rt"
	"programs/check"
)

const trillion = 1_000_000_000_000

func TestFactorised(t *testing.T) {
	mean, square := Moments(trillion, 0.25)
	check.Value(t, []float64{mean, square}, []float64{0.25 * trillion, 0.1875*trillion + 0.0625*trillion*trillion})
	check.Value(t, AtLeastTwo(trillion, 1.0/trillion), 1-2/math.E)
	check.Value(t, Energy(trillion, -1, 0.5, 0), trillion*math.Log1p(math.Exp(-0.5)))
	check.Value(t, Profit(trillion, 0, 3, trillion/2), 3*trillion/2-trillion/2)
	check.Value(t, Chains(39), 4052555153018976267)
}

func TestFailures(t *testing.T) {
	check.Panics(t, rt.ErrOverflow, func() { Chains(40) })
	check.Panics(t, rt.ErrOverflow, func() { Chains(trillion) })
	check.Panics(t, rt.ErrTooLarge, func() { Threshold(trillion, 0.5) })
}
