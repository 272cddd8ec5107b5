package outgrow

import (
	"errors"
	"math"
	"testing"

	"github.com/liftgen/liftgen/rt"
	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, share, Share, check.Ints(0, 6), check.Ints(-1, 3))
	check.Same(t, power, Power, check.Ints(0, 5), check.Of(-2.0, 0.0, math.Inf(1)))
	check.Same(t, narrow, Narrow, check.Of(0, 32767))
}

func TestLarge(t *testing.T) {
	check.Value(t, Share(5000, 7), 0.5)
	check.Value(t, Power(1<<50, 1+1.0/(1<<50)), 2.71828182845904)
	check.Value(t, Power(5000, 0.5), 0.0)
	check.Panics(t, rt.ErrOverflow, func() { Power(5000, 2) })
	_, err := Narrow(32768)
	check.Value(t, errors.Is(err, rt.ErrOverflow), true)
}
