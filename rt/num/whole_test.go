package num

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt"
)

func TestWhole(t *testing.T) {
	blurred := func(n Int, blur float64) (got Int, passes int, err error) {
		_, passes, err = eval(func(r *Run) Real {
			got = r.Whole(r.IntReal(n).Add(nothing(r).Mul(r.Real(blur))))
			return Real{}
		})
		return got, passes, err
	}
	for _, n := range []Int{I(0), I(-7), I(math.MinInt64), U(math.MaxUint64), U(math.MaxUint64).Neg()} {
		for blur, want := range map[float64]int{1: 1, 1e50: 2, 1e300: 3} {
			got, passes, err := blurred(n, blur)
			require.NoError(t, err)
			require.Equal(t, n.String(), got.String())
			require.Equal(t, want, passes)
		}
	}
	for _, n := range []Int{U(math.MaxUint64).Add(one), new(Run).Pow(I(-3), I(100001))} {
		_, passes, err := blurred(n, 1)
		require.ErrorIs(t, err, rt.ErrOverflow)
		require.ErrorContains(t, err, "use *big.Int")
		require.Equal(t, 1, passes)
	}
}
