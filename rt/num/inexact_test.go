package num

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt"
)

func bessel(r *Run) Real { return r.Inexact(math.J0(1), "math.J0") }

func TestInexactIsBlamed(t *testing.T) {
	for name, f := range map[string]func(r *Run) Real{
		"cancellation": func(r *Run) Real { return bessel(r).Sub(r.Real(0.76519768655)) },
		"huge power":   func(r *Run) Real { return bessel(r).Quo(r.Real(math.J0(1))).PowInt(I(1e9)) },
		"tie":          func(r *Run) Real { return truth(r, r.Less(bessel(r), bessel(r))) },
		"by zero":      func(r *Run) Real { return r.Real(1).Quo(bessel(r).Sub(bessel(r))) },
	} {
		_, passes, err := eval(f)
		require.ErrorIs(t, err, rt.ErrTooLarge, name)
		require.ErrorContains(t, err, "math.J0", name)
		require.Equal(t, 3, passes, name)
	}
}

func TestInexactIsNotBlamedForOtherCancellation(t *testing.T) {
	got, _, err := eval(func(r *Run) Real { return bessel(r).Mul(r.Real(-5000).Exp().Add(third(r)).Sub(third(r)).Log()) })
	require.NoError(t, err)
	require.InEpsilon(t, -5000*math.J0(1), got, 1e-10)
}

func TestInexactRadius(t *testing.T) {
	for _, prec := range []int32{0, 256} {
		r := atPrecision(prec)
		require.InDelta(t, -48, r.Inexact(-1, "f").err().LogBound(), 0.01)
		require.True(t, r.Inexact(0, "f").isZero())
		require.True(t, r.Inexact(math.NaN(), "f").isNaN())
		require.True(t, math.IsInf(r.Float64(r.Inexact(math.Inf(-1), "f")), -1))
	}
}
