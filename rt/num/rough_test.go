package num

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRoughEncloses(t *testing.T) {
	var q Quick
	random := seeded()
	number := func() Rough {
		span := []int{1, 10, 60, 1080}[random.IntN(4)]
		return q.Real(math.Ldexp(random.NormFloat64(), min(random.IntN(2*span)-span, 1020)))
	}
	mid := func(x Rough) *big.Float { return oracle().Add(exactly(x.hi), exactly(x.lo)) }
	pick := func() (Rough, *big.Float) {
		x := number()
		switch random.IntN(6) {
		case 0:
			x = q.Real(float64(random.IntN(5) - 2))
		case 1, 2:
			x = x.Add(q.Real(float64(2*random.IntN(2) - 1)))
		case 3:
			x = x.Add(number())
		}
		if random.IntN(2) == 0 {
			x.rad = math.Ldexp(math.Abs(x.hi), 1-random.IntN(110))
		}
		return x, oracle().Add(mid(x), exactly(x.rad*float64(random.IntN(3)-1)))
	}
	check := func(got Rough, want *big.Float, about ...any) {
		if got.reach() <= math.MaxFloat64 {
			miss := oracle().Sub(mid(got), want)
			rad := oracle().Add(exactly(got.rad), scaled(exactly(1), 400-oraclePrec))
			require.LessOrEqual(t, miss.Abs(miss).Cmp(rad), 0, "%v: %v", about, got)
		}
	}
	for i := range 10000 {
		x, a := pick()
		y, b := pick()
		check(x.Sub(y), oracle().Sub(a, b), "Sub", x, y)
		check(x.Mul(y), oracle().Mul(a, b), "Mul", x, y)
		check(x.Abs(), oracle().Abs(a), "Abs", x)
		if b.Sign() != 0 {
			check(x.Quo(y), oracle().Quo(a, b), "Quo", x, y)
		}
		n := I(random.Int64() >> random.IntN(63)).Mul(I(random.Int64N(9) - 4))
		check(q.IntReal(n), oracle().SetInt(n.Big()), n)
		check(x.Times(n.Abs()), oracle().Mul(a, oracle().SetInt(n.Abs().Big())), "Times", x, n)
		if i%20 == 0 { // the oracle is slow
			if math.Abs(x.hi) < 1e4 {
				check(x.Exp(), oracleExp(a), "Exp", x)
			}
			if a.Sign() > 0 {
				check(x.Log(), oracleLog(a), "Log", x)
				check(x.Sqrt(), oracle().Sqrt(a), "Sqrt", x)
			}
			if k := random.Int64N(40) - 10; a.Sign() != 0 {
				check(x.PowInt(I(k)), oraclePow(a, k), "PowInt", x, k)
			}
		}
		if a.Cmp(b) > 0 {
			a, b = b, a
		}
		check(x.Min(y), a, "Min", x, y)
		check(x.Max(y), b, "Max", x, y)
	}
}

// The error of Log is greatest at the edges of its table's cells near 1.
func TestRoughLogEncloses(t *testing.T) {
	var q Quick
	r, random := new(Run), seeded()
	for range 100000 {
		f := math.Ldexp(random.NormFloat64(), -4-random.IntN(12))
		got := q.Real(1).Add(q.Real(f)).Log()
		miss := r.Real(1).Add(r.Real(f)).Log().Sub(r.Real(got.hi))
		require.LessOrEqual(t, miss.LogBound(), math.Log2(got.rad), f)
	}
}

func TestQuickFails(t *testing.T) {
	r := new(Quick).Real
	huge, inf := r(math.MaxFloat64), r(math.Inf(1))
	for name, x := range map[string]Rough{
		"overflow":      r(1).Quo(huge.Mul(huge)),
		"sum overflows": huge.Add(huge),
		"underflow":     r(-800).Exp().Mul(r(1e300)),
		"tiny product":  r(1e-200).Mul(r(1e-200)),
		"cancellation":  r(1e-12).Exp().Sub(r(1)),
		"log of zero":   r(0).Log(),
		"root of -1":    r(-1).Sqrt(),
		"negative base": r(-1).PowInt(I(101)),
		"zero by zero":  r(0).Quo(r(0)),
		"zero to -1":    r(0).PowInt(I(-1)),
		"NaN":           r(math.NaN()).Min(r(1)),
		"Inf":           inf,
		"Inf by zero":   inf.Mul(r(0)),
		"huge integer":  r(1).Times(new(Run).Pow(I(10), I(400))),
	} {
		var q Quick
		q.Float64(x)
		q.Float64(r(1))
		require.False(t, q.OK(), name)
	}
}

func TestQuickSucceeds(t *testing.T) {
	r := new(Quick).Real
	for name, c := range map[string]struct {
		x    Rough
		want float64
	}{
		"huge power": {r(1).Sub(r(1e-12)).PowInt(I(1e9)), math.Exp(-1e-3)},
		"two steps":  {r(1).Sub(r(1e-30)).Sub(r(1e-30)).Log(), -2e-30},
		"no copies":  {r(math.Inf(1)).Times(I(0)), 0},
		"no factors": {r(math.NaN()).PowInt(I(0)), 1},
		"zero":       {r(1).Log().Mul(r(3)).Quo(r(7)).Sqrt().PowInt(I(100)), 0},
	} {
		var q Quick
		require.InDelta(t, c.want, q.Float64(c.x), 1e-10*math.Abs(c.want), name)
		require.True(t, q.OK(), name)
	}
}
