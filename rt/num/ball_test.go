package num

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// The oracle is big.Float, with far more bits than the balls under test, and
// an exponential and a logarithm that share no code with theirs.
const oraclePrec = 3000

func oracle() *big.Float { return new(big.Float).SetPrec(oraclePrec) }

func exactly(f float64) *big.Float { return oracle().SetFloat64(f) }

func oracleExp(x *big.Float) *big.Float {
	halvings := max(x.MantExp(nil)+50, 0)
	t := oracle().SetMantExp(x, -halvings)
	sum, term := exactly(1), exactly(1)
	for k := 1.0; k < 60; k++ {
		sum.Add(sum, term.Quo(term.Mul(term, t), big.NewFloat(k)))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// oracleLog is Halley's iteration, which triples the correct digits.
func oracleLog(x *big.Float) *big.Float {
	mant := new(big.Float)
	exp := x.MantExp(mant)
	f, _ := mant.Float64()
	y := exactly(math.Log(2*f) + float64(exp-1)*math.Ln2)
	for range 5 {
		e := oracleExp(y)
		step := oracle().Quo(oracle().Sub(x, e), oracle().Add(x, e))
		y.Add(y, step.Add(step, step))
	}
	return y
}

func scaled(x *big.Float, exp int64) *big.Float { return x.SetMantExp(x, int(exp)) }

// parts returns the midpoint and radius of a finite ball.
func parts(x Real) (mid, rad *big.Float) {
	if f := x.fine(); f != nil {
		return scaled(oracle().SetInt(f.mant), f.exp), scaled(exactly(f.err.rad), f.err.exp())
	}
	return scaled(oracle().Add(exactly(x.hi), exactly(x.lo)), x.exp()), scaled(exactly(x.rad), x.exp())
}

func requireEncloses(t *testing.T, x Real, want *big.Float, about ...any) {
	t.Helper()
	if x.isUnknown() {
		return
	}
	if !x.Finite() || !x.isZero() && !inScale(math.Abs(x.hi)+x.rad) || math.Abs(x.lo) > math.Abs(x.hi)*0x1p-53 {
		t.Fatalf("%v: malformed result %v", about, x)
	}
	for _, b := range []Real{x, x.coarse()} {
		mid, rad := parts(b)
		rad.Add(rad, scaled(oracle().Abs(want), 400-oraclePrec)) // the oracle's own error
		if miss := mid.Abs(mid.Sub(mid, want)); miss.Cmp(rad) > 0 {
			t.Fatalf("%v: %v misses by %.5g, with radius %.5g", about, x, miss, rad)
		}
	}
}

// atPrecision returns a Run in a pass of the given bits, 0 being the first.
func atPrecision(prec int32) *Run {
	r := &Run{prec: prec, refining: true}
	r.meter().prec = int(prec)
	return r
}

// randomBall returns a ball, and its midpoint or one of its ends.
func randomBall(r *Run, random *rand.Rand) (Real, *big.Float) {
	among := func(ns ...int) int { return random.IntN(ns[random.IntN(len(ns))]) }
	var x Real
	switch random.IntN(5) {
	case 0:
		x = r.Real(float64(random.IntN(9) - 4))
	case 1:
		x = r.Real(1).Add(r.Real(math.Ldexp(random.NormFloat64(), -among(20, 120, 1074))))
	case 2:
		x = r.Real(random.NormFloat64()).Quo(r.Real(random.Float64()))
	default:
		x = r.Real(random.NormFloat64()).Add(r.Real(math.Ldexp(random.NormFloat64(), -among(60, 60, 1074))))
	}
	if random.IntN(3) == 0 {
		x = x.Add(ulp(int64(2 - among(8, 130, 1100))))
	}
	if random.IntN(2) == 0 {
		up, down := among(4, 24, 300, 3000), among(4, 24, 300, 3000)
		x = x.Mul(unit.scale(int64(up - down)))
	}
	mid, rad := parts(x)
	return x, mid.Add(mid, rad.Mul(rad, exactly(float64(random.IntN(3)-1))))
}

func TestArithmeticEncloses(t *testing.T) {
	for _, prec := range []int32{0, 256} {
		r, random := atPrecision(prec), seeded()
		for range 20000 {
			x, a := randomBall(r, random)
			y, b := randomBall(r, random)
			if random.IntN(8) == 0 { // near a tie
				y, b = x.Add(y.Mul(unit.scale(-100))), b.Add(a, scaled(b, -100))
			}
			requireEncloses(t, x.Add(y), oracle().Add(a, b), "Add", x, y)
			requireEncloses(t, x.Sub(y), oracle().Sub(a, b), "Sub", x, y)
			requireEncloses(t, x.Mul(y), oracle().Mul(a, b), "Mul", x, y)
			requireEncloses(t, x.Abs(), oracle().Abs(a), "Abs", x)
			requireEncloses(t, x.hull(y), a, "hull", x, y)
			if b.Sign() != 0 {
				requireEncloses(t, x.Quo(y), oracle().Quo(a, b), "Quo", x, y)
			}
			if a.Sign() > 0 && random.IntN(4) == 0 {
				requireEncloses(t, x.Sqrt(), oracle().Sqrt(a), "Sqrt", x)
			}
			if a.Cmp(b) > 0 {
				a, b = b, a
			}
			requireEncloses(t, x.Min(y), a, "Min", x, y)
			requireEncloses(t, x.Max(y), b, "Max", x, y)
		}
	}
}

func TestAlignmentUnderflowsOnlyTheRadius(t *testing.T) {
	x, y := Real{hi: 1, lo: 0x1p-60, rad: 0x1p-600}, unit.scale(500)
	requireEncloses(t, x.Add(y), oracle().Add(exactly(0x1p500), oracle().Add(exactly(1), exactly(0x1p-60))))
}

func oraclePow(x *big.Float, n int64) *big.Float {
	if n < 0 {
		return oracle().Quo(exactly(1), oraclePow(x, -n))
	}
	if n == 0 {
		return exactly(1)
	}
	z := oraclePow(x, n/2)
	if z.Mul(z, z); n%2 == 1 {
		z.Mul(z, x)
	}
	return z
}

func TestFunctionsEnclose(t *testing.T) {
	for _, prec := range []int32{0, 256, 1300} {
		r, random := atPrecision(prec), seeded()
		for range 400 {
			x, a := randomBall(r, random)
			if x.LogBound() < 26 {
				requireEncloses(t, x.Exp(), oracleExp(a), "Exp", x)
			}
			if a.Sign() > 0 {
				log := oracleLog(a)
				requireEncloses(t, x.Log(), log, "Log", x)
				if y, b := randomBall(r, random); y.LogBound() < 10 {
					requireEncloses(t, x.Pow(y), oracleExp(log.Mul(log, b)), "Pow", x, y)
				}
			}
			if n := random.Int64N(1000) - 300; a.Sign() != 0 || n >= 0 {
				want, width := oraclePow(a, n), random.Int64N(50)
				requireEncloses(t, x.PowInt(I(n)), want, "PowInt", x, n)
				requireEncloses(t, x.PowCount(r.Between(n, n+width)), want, "PowCount", x, n, width)
				requireEncloses(t, x.PowCount(r.Between(n-width, n)), want, "PowCount", x, n, -width)
			}
		}
	}
}

// The first pass's error bounds are tightest at the edges of its tables. A
// rerun, checked above, is a quick enough oracle to visit them all.
func TestTablesEnclose(t *testing.T) {
	first, rerun, random := new(Run), atPrecision(256), seeded()
	check := func(f func(Real) Real, x Real, tight float64) {
		got, fine := f(x), f(rerun.rerun().lift(x)).fine()
		want := scaled(oracle().SetInt(fine.mant), fine.exp-got.exp())
		got.extra = nil // big.Float's exponent is too short
		requireEncloses(t, got, want, x)
		require.LessOrEqual(t, got.rad, tight*math.Abs(got.hi), x)
	}
	near := func(f float64) Real {
		return first.Real(f).Add(first.Real(f * random.NormFloat64() * 0x1p-50)).mid()
	}
	for i := -2.0 * steps; i < 2*steps; i++ {
		check(Real.Exp, near((i+0.5)*math.Ln2/steps), 0x1p-82)
		check(Real.Exp, near(math.Ldexp(random.NormFloat64(), random.IntN(58))), 0x1p-40)
		for _, scale := range []float64{0.5, 1, 1e100} {
			check(Real.Log, near(scale*(1+(math.Abs(i)+0.5)/(2*steps))), 0x1p-69)
		}
		check(Real.Log, near(1.5).scale(random.Int64N(1<<60)>>random.IntN(60)), 0x1p-80)
	}
}

func TestRealChooseEncloses(t *testing.T) {
	for _, prec := range []int32{0, 256, 700} {
		r, random := atPrecision(prec), seeded()
		for range 100 {
			k := I(random.Int64N(1 << random.IntN(16)))
			n := k.Add(I(random.Int64N(1 << random.IntN(24))))
			got := r.RealChoose(n, k)
			requireEncloses(t, got, oracle().SetInt(new(Run).Choose(n, k).Big()), n, k)
			require.Less(t, got.err().LogBound()-got.LogBound(), float64(50-r.Precision()), "%v, %v", n, k)
		}
	}
}
