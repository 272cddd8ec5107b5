package num

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt"
)

func TestLimits(t *testing.T) {
	under := func(l rt.Limits, f func(r *Run)) error {
		r := Start(rt.WithLimits(t.Context(), l))
		return attempt(func() { f(&r) })
	}
	power := func(r *Run) { r.Pow(I(3), I(100_000)) }
	require.NoError(t, under(rt.Limits{}, power))
	require.ErrorIs(t, under(rt.Limits{Memory: 1000}, power), rt.ErrTooLarge)
	require.ErrorIs(t, under(rt.Limits{Time: time.Microsecond}, power), rt.ErrTooLarge)

	require.EqualError(t, under(rt.Limits{Memory: 1 << 20}, func(r *Run) { r.Pow(I(2), I(1<<40)) }),
		"liftgen: too large: a power of 1.1e+12 bits would need about 128 GiB, over the limit of 1 MiB; "+
			"use a smaller input, or raise the limit with rt.WithLimits")

	// Plain methods know of the limits, and of the loops around them.
	require.ErrorContains(t, under(rt.Limits{}, func(r *Run) {
		x := r.Pow(I(3), I(100_000))
		r.Enter(1e9, 1)
		x.Mul(x)
	}), "repeated 1e+09 times")
}

func TestCancelInsideOneOperation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r := Start(ctx)
	x := r.Pow(I(2), I(1<<24)).Quo(I(7))
	ended := make(chan time.Time, 1)
	time.AfterFunc(10*time.Millisecond, func() { ended <- time.Now(); cancel() })

	require.ErrorIs(t, attempt(func() { x.Mul(x.Add(one)) }), context.Canceled)
	require.Less(t, time.Since(<-ended), 100*time.Millisecond)
	require.ErrorIs(t, attempt(func() { Start(ctx) }), context.Canceled)
}

func TestOtherPanicsPass(t *testing.T) {
	var r Run
	require.PanicsWithValue(t, "mine", func() {
		_ = attempt(func() { r.Refine(func() { panic("mine") }) })
	})
}

func TestArgumentsAreNotKept(t *testing.T) {
	var r Run
	arg := Parse("100000000000000000000").Big()
	x := r.Int(arg)
	arg.Neg(arg.Add(arg, arg))
	x.Big().SetInt64(7)
	require.Equal(t, "100000000000000000000", x.String())
}
