package num

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt"
)

// eval returns the float64 of f, and how many passes that took.
func eval(f func(r *Run) Real) (v float64, passes int, err error) {
	var r Run
	defer Recover(&err)
	r.Refine(func() {
		passes++
		v = r.Float64(f(&r))
	})
	return v, passes, nil
}

func third(r *Run) Real { return r.Real(1).Quo(r.Real(3)) }

// nothing is zero, but no precision shows it.
func nothing(r *Run) Real { return third(r).Mul(r.Real(3)).Sub(r.Real(1)) }

func truth(r *Run, b bool) Real {
	if b {
		return r.Real(1)
	}
	return r.Real(0)
}

func TestRefine(t *testing.T) {
	for name, c := range map[string]struct {
		f      func(r *Run) Real
		want   float64
		passes int
	}{
		"exact zero": {func(r *Run) Real {
			x := r.Real(0.1)
			return x.Times(I(7)).Times(I(3)).Quo(r.Real(21)).Sub(x)
		}, 0, 1},
		"inexact zero":  {nothing, 0, 3},
		"root of zero":  {func(r *Run) Real { return nothing(r).Sqrt() }, 0, 4},
		"beyond range":  {func(r *Run) Real { return r.Real(1e15).Exp().Add(r.Real(1)).Log() }, 1e15, 1},
		"underflow":     {func(r *Run) Real { return r.Real(-1e300).Exp() }, 0, 1},
		"subnormal":     {func(r *Run) Real { return r.Real(0.5).PowInt(I(1074)) }, 0x1p-1074, 1},
		"huge power":    {func(r *Run) Real { return r.Real(1).Sub(r.Real(1e-15)).PowInt(I(1e15)) }, 1 / math.E, 1},
		"huger power":   {func(r *Run) Real { return r.Real(1).Add(third(r).PowInt(I(200))).PowInt(r.Pow(I(3), I(200))) }, math.E, 1},
		"cancellation":  {func(r *Run) Real { return r.Real(-5000).Exp().Add(third(r)).Sub(third(r)).Log() }, -5000, 5},
		"near the cap":  {func(r *Run) Real { return r.Real(-30000).Exp().Add(r.Real(3)).Log().Sub(r.Real(3).Log()).Log() }, -30000 - math.Log(3), 6},
		"exact tie":     {func(r *Run) Real { return truth(r, r.Equal(r.Real(0.1).Times(I(4)), r.Real(0.4))) }, 1, 1},
		"inexact tie":   {func(r *Run) Real { return truth(r, r.Equal(nothing(r), r.Real(0))) }, 1, 3},
		"near tie":      {func(r *Run) Real { return truth(r, r.Less(third(r), third(r).Add(r.Real(1e-300)))) }, 1, 3},
		"floor at tie":  {func(r *Run) Real { return r.Floor(nothing(r).Add(r.Real(5))) }, 5, 3},
		"floor":         {func(r *Run) Real { return r.Floor(third(r).Neg()) }, -1, 1},
		"floor of huge": {func(r *Run) Real { return r.Floor(r.Real(1e9).Exp()).Log() }, 1e9, 1},
		"trunc": {func(r *Run) Real {
			n := r.Pow(I(-10), I(101))
			return r.IntReal(r.Trunc(third(r).Mul(r.IntReal(n))).Mul(I(3)).Sub(n))
		}, 1, 3},
		"many ties": {func(r *Run) Real {
			x := third(r)
			for range 1000 {
				x = x.Max(third(r))
			}
			return x
		}, 1.0 / 3, 1},
	} {
		t.Run(name, func(t *testing.T) {
			got, passes, err := eval(c.f)
			require.NoError(t, err)
			require.InDelta(t, c.want, got, 1e-10*math.Abs(c.want))
			require.Equal(t, c.passes, passes)
		})
	}
}

func TestRealFailures(t *testing.T) {
	for name, c := range map[string]struct {
		f    func(r *Run) Real
		want error
	}{
		"result":    {func(r *Run) Real { return r.Real(710).Exp() }, rt.ErrOverflow},
		"Exp":       {func(r *Run) Real { return r.Real(1e19).Exp() }, rt.ErrTooLarge},
		"PowInt":    {func(r *Run) Real { return r.Real(4).PowInt(I(math.MaxInt64)) }, rt.ErrTooLarge},
		"precision": {func(r *Run) Real { return r.Real(1).Quo(nothing(r)) }, rt.ErrTooLarge},
		"Trunc":     {func(r *Run) Real { return r.IntReal(r.Trunc(r.Real(math.Inf(1)))) }, rt.ErrOverflow},
	} {
		_, _, err := eval(c.f)
		require.ErrorIs(t, err, c.want, name)
	}
}

func TestSpecialCasesFollowMath(t *testing.T) {
	values := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, 1, -1, 0.5, -0.5, 2, -2, 3, -3, 2.5, 201}
	for _, prec := range []int32{0, 256} {
		r := atPrecision(prec)
		for _, a := range values {
			for _, b := range values {
				x, y := r.Real(a), r.Real(b)
				check := func(name string, got Real, want float64) {
					require.Equal(t, r.Rerun(), got.fine() != nil, "%s(%v, %v) changes precision", name, a, b)
					if math.IsInf(want, 0) && got.Finite() && math.Abs(a) == 201 {
						return // overflow
					}
					f := r.Nearest(got)
					ok := f == want || f != f && want != want || math.Abs(f/want-1) < 1e-13
					require.True(t, ok, "%s(%v, %v) = %v, want %v", name, a, b, f, want)
				}
				check("Add", x.Add(y), a+b)
				check("Sub", x.Sub(y), a-b)
				check("Mul", x.Mul(y), a*b)
				check("Quo", x.Quo(y), a/b)
				check("Min", x.Min(y), min(a, b))
				check("Max", x.Max(y), max(a, b))
				check("Pow", x.Pow(y), math.Pow(a, b))
				check("Exp", x.Exp(), math.Exp(a))
				check("Log", x.Log(), math.Log(a))
				check("Sqrt", x.Sqrt(), math.Sqrt(a))
				check("Floor", r.Floor(x), math.Floor(a))
				check("Times", x.Times(I(0)), 0)
				check("TimesCount", x.TimesCount(r.Real(0)), 0)
				check("TimesCount", x.TimesCount(r.Between(2, 2)), 2*a)
				require.Equal(t, []bool{a < b, a <= b, a == b}, []bool{r.Less(x, y), r.LessEq(x, y), r.Equal(x, y)})
			}
		}
	}
}

func TestWideBalls(t *testing.T) {
	for _, prec := range []int32{0, 256} {
		r := atPrecision(prec)
		require.InDelta(t, 6000*math.Log2E, r.Between(4000, 6000).Exp().LogBound(), 1)
		require.InDelta(t, -4000, r.Real(-0.5).PowCount(r.Between(4000, 6000)).LogBound(), 1)
		require.InDelta(t, 0, r.Real(0).PowCount(r.Between(0, 6000)).LogBound(), 1)
		require.True(t, r.Real(0).PowCount(r.Between(1, 6000)).isZero())
		require.True(t, r.Real(math.NaN()).TimesCount(r.Between(0, 5)).isUnknown())
		require.True(t, r.Try(Real.Exp, r.Real(1e30)).isUnknown())
	}
}
