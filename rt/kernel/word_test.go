package kernel

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt/num"
)

func TestSumWordWrapsSumInt(t *testing.T) {
	var run num.Run
	for _, n := range []num.Int{zero, one, num.I(7), num.I(64), num.I(300), run.Pow(num.I(2), num.I(70))} {
		for lo := range int64(4) {
			lo, hi, in := num.I(lo*lo-1), num.I(200), num.I(-3)
			want := SumInt(&run, n, lo, hi, in, one, func(k num.Int) num.Int { return k.Mul(k).Add(one) })
			got := SumWord(&run, n, lo, hi, in, one, func(k num.Int) uint64 { return k.Uint64()*k.Uint64() + 1 })
			require.Equal(t, want.Uint64(), got, "n = %v, lo = %v", n, lo)
		}
	}
}
