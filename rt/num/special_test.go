package num

import (
	"math"
	"math/big"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

var specialFunctions = []struct {
	name string
	ball func(Real) Real
	math func(float64) float64
}{
	{"Sin", Real.Sin, math.Sin},
	{"Cos", Real.Cos, math.Cos},
	{"Atan", Real.Atan, math.Atan},
	{"Erf", Real.Erf, math.Erf},
	{"Erfc", Real.Erfc, math.Erfc},
	{"Gamma", Real.Gamma, math.Gamma},
	{"Lgamma", Real.Lgamma, func(x float64) float64 { y, _ := math.Lgamma(x); return y }},
}

// oracleSeries sums x^from and, for k = from+2, from+4, …, the last term times
// -x² p/q.
func oracleSeries(x *big.Float, from float64, next func(k float64) (p, q float64)) *big.Float {
	term, z := oraclePow(x, int64(from)), oracle().Mul(x, x)
	sum := oracle()
	for k := from + 2; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-oraclePrec; k += 2 {
		sum.Add(sum, term)
		p, q := next(k)
		term.Quo(term.Mul(term.Mul(term, z), big.NewFloat(-p)), big.NewFloat(q))
	}
	return sum
}

// oracleSine returns sin x if from is 1, and cos x if it is 0.
func oracleSine(x *big.Float, from float64) *big.Float {
	return oracleSeries(x, from, func(k float64) (p, q float64) { return 1, k * (k - 1) })
}

// oraclePi iterates x + sin x, which triples the correct digits.
var oraclePi = sync.OnceValue(func() *big.Float {
	x := exactly(math.Pi)
	for range 4 {
		x.Add(x, oracleSine(x, 1))
	}
	return x
})

func oracleErf(x *big.Float) *big.Float {
	y := oracleSeries(x, 1, func(k float64) (p, q float64) { return k - 2, k * (k - 1) / 2 })
	return y.Quo(y.Add(y, y), oracle().Sqrt(oraclePi()))
}

func TestSpecialFunctionsMatchOracle(t *testing.T) {
	for _, prec := range []int32{0, 256, 700} {
		r, random := atPrecision(prec), seeded()
		check := func(name string, got Real, want *big.Float, f float64) {
			requireEncloses(t, got, want, name, f, prec)
			require.Less(t, got.err().LogBound()-got.LogBound(), 25-0.75*float64(r.Precision()), "%s(%v), %d bits", name, f, prec)
		}
		check("Pi", r.Pi(), oraclePi(), 0)
		for range 25 {
			f := math.Ldexp(2*random.Float64()-1, 4-random.IntN(1<<random.IntN(6)))
			x, a := r.Real(f), exactly(f)
			sin, cos, erf := oracleSine(a, 1), oracleSine(a, 0), oracleErf(a)
			check("Sin", x.Sin(), sin, f)
			check("Cos", x.Cos(), cos, f)
			check("Erf", x.Erf(), erf, f)
			check("Erfc", x.Erfc(), erf.Sub(exactly(1), erf), f)
			if math.Abs(f) < math.Pi/2 {
				check("Atan", x.Sin().Quo(x.Cos()).Atan(), a, f)
			}

			// Γ(n+½) = √π ½·(3/2)·…·(n-½), and so on downwards.
			n := random.IntN(1<<random.IntN(11)) * (1 - 2*random.IntN(2))
			gamma := oracle().Sqrt(oraclePi())
			for i := range n {
				gamma.Mul(gamma, big.NewFloat(float64(i)+0.5))
			}
			for i := range -n {
				gamma.Quo(gamma, big.NewFloat(-float64(i)-0.5))
			}
			f = float64(n) + 0.5
			check("Gamma", r.Real(f).Gamma(), gamma, f)
			check("Lgamma", r.Real(f).Lgamma(), oracleLog(gamma.Abs(gamma)), f)
		}
	}
}

// A precise rerun at a point of a ball is the oracle for the whole ball.
func TestSpecialFunctionsEnclose(t *testing.T) {
	precise := atPrecision(500).rerun()
	for _, prec := range []int32{0, 256} {
		r, random := atPrecision(prec), seeded()
		for range 500 {
			x, a := randomBall(r, random)
			exp := a.MantExp(a) - oraclePrec
			mant, _ := scaled(a, oraclePrec).Int(nil)
			point := precise.round(mant, int64(exp), Real{})
			for _, f := range specialFunctions {
				if (f.name == "Gamma" || f.name == "Erfc") && x.LogBound() > 12 { // beyond big.Float
					r.Try(f.ball, x)
					continue
				}
				got, want := f.ball(x), f.ball(point)
				require.Equal(t, r.Rerun(), got.fine() != nil, "%s%v changes precision", f.name, x)
				switch {
				case got.isUnknown():
					require.False(t, f.name == "Lgamma" && x.hi > 0 && !x.straddles(), x)
				case want.isUnknown(): // too near a pole even for the oracle
				case got.Finite():
					d := want.Sub(got)
					require.True(t, d.Finite() && d.least() <= 0, "%s%v = %v, want %v", f.name, x, got, want)
				default:
					require.Equal(t, math.Float64bits(want.hi), math.Float64bits(got.hi), "%s%v", f.name, x)
				}
			}
		}
	}
}

func TestSpecialFunctionsFollowMath(t *testing.T) {
	values := []float64{math.NaN(), math.Inf(1), 0, 1e-300, 1e-9, 0.3, 1, 2, 2.5, 3, 3.7, 6, 20, 24, 25.1, 100.25, 171, 1e22, 1e300}
	for _, f := range specialFunctions {
		for _, v := range values {
			for _, v := range []float64{v, 0 - v} {
				if f.name == "Gamma" && v > 171 && !math.IsInf(v, 1) {
					continue
				}
				got, _, err := eval(func(r *Run) Real { return f.ball(r.Real(v)) })
				require.NoError(t, err, "%s(%v)", f.name, v)
				want := f.math(v)
				ok := got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got/want-1) < 1e-10
				require.True(t, ok, "%s(%v) = %v, want %v", f.name, v, got, want)
			}
		}
	}
}

func TestLgammaFirstPass(t *testing.T) {
	r, precise, random := new(Run), atPrecision(256).rerun(), seeded()
	for range 1000 {
		x := r.Real(math.Ldexp(random.Float64(), random.IntN(1<<random.IntN(9)))).Quo(r.Real(0.7)).mid()
		got := x.Lgamma()
		want, _ := parts(precise.lift(x).Lgamma())
		requireEncloses(t, got, want, x)
		require.Less(t, got.err().LogBound()-max(got.LogBound(), 0), -70.0, x)
	}
	lo, hi := r.Between(1000, 2000).Lgamma().bounds()
	require.InDelta(t, 5905.2, lo, 0.1)
	require.InDelta(t, 13198.9, hi, 0.1)
}

func TestSpecialFunctionsInFormulas(t *testing.T) {
	for name, c := range map[string]struct {
		f      func(r *Run) Real
		want   float64
		passes int
	}{
		"inclusion-exclusion": {func(r *Run) Real {
			sum, x := r.Real(0), r.Real(1).Cos().Sub(r.Real(1))
			for k := range int64(101) {
				sum = sum.Add(r.IntReal(r.Choose(I(100), I(k))).Mul(x.PowInt(I(k))))
			}
			return sum
		}, math.Pow(math.Cos(1), 100), 2},
		"huge power": {func(r *Run) Real { return r.Real(6).Erf().PowInt(I(1e12)) }, math.Exp(-1e12 * math.Erfc(6)), 1},
		"far tail":   {func(r *Run) Real { return r.Real(1e6).Erfc().Log().Add(r.Real(1e12)) }, -math.Log(1e6 * math.SqrtPi), 1},
		"Lgamma":     {func(r *Run) Real { return r.Real(1e7 + 1.5).Lgamma().Sub(r.Real(1e7 + 0.5).Lgamma()).Exp() }, 1e7 + 0.5, 1},
		"Gamma":      {func(r *Run) Real { return r.Real(-1e6 + 0.5).Gamma().Quo(r.Real(-1e6 - 0.5).Gamma()) }, -1e6 - 0.5, 1},
		"factorial":  {func(r *Run) Real { return r.Floor(r.Real(21).Gamma()) }, 2432902008176640000, 1},
		"sin π":      {func(r *Run) Real { return r.Pi().Sin() }, 0, 3},
	} {
		got, passes, err := eval(c.f)
		require.NoError(t, err, name)
		require.InDelta(t, c.want, got, 1e-10*math.Abs(c.want), name)
		require.Equal(t, c.passes, passes, name)
	}
}

func BenchmarkSpecial(b *testing.B) {
	for _, f := range specialFunctions {
		for name, x := range map[string]Real{"small": {hi: 2.3}, "large": {hi: 1e7 + 0.3}} {
			b.Run(f.name+"/"+name, func(b *testing.B) {
				for range b.N {
					sinkReal = f.ball(x)
				}
			})
		}
	}
}
