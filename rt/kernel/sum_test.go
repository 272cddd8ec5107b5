package kernel

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt/num"
)

func TestSumsAgreeWithTheirDefinition(t *testing.T) {
	random := seeded()
	small := func() num.Int { return num.I(random.Int64N(9) - 4) }
	for range 400 {
		r := new(num.Run)
		size := random.Int64N(1 << random.IntN(9))
		n, lo, hi := num.I(size), num.I(random.Int64N(size+4)/2-2), num.I(random.Int64N(2*size+4)-1)
		in, out, step := num.Frac(small(), small()), num.Frac(small(), small()), small()
		f := func(k num.Int) num.Rat { return num.Frac(k.Mul(k).Sub(num.I(7)), k.Mul(step).Add(num.I(3))) }

		var wantRat, wantReal num.Rat
		var wantInt num.Int
		next := max(lo.Int64(), 0)
		for k, c := range Binomials(r, n, lo, hi) {
			require.Equal(t, next, k.Int64())
			require.Zero(t, new(big.Int).Binomial(size, next).Cmp(c.Big()))
			next++
			wantReal = wantReal.Add(c.Rat().Mul(f(k)))
			wantRat = wantRat.Add(c.Rat().Mul(f(k)).Mul(r.RatPow(in, k)).Mul(r.RatPow(out, n.Sub(k))))
			wantInt = wantInt.Add(c.Mul(f(k).Num()).Mul(r.Pow(in.Num(), k)).Mul(r.Pow(out.Num(), n.Sub(k))))
		}
		require.Equal(t, max(min(hi.Int64(), size+1), lo.Int64(), 0), next)
		require.Equal(t, wantRat.String(), SumRat(r, n, lo, hi, in, out, f).String())
		gotInt := SumInt(r, n, lo, hi, in.Num(), out.Num(), func(k num.Int) num.Int { return f(k).Num() })
		require.Equal(t, wantInt.String(), gotInt.String())
		r.Refine(func() {
			got := r.Float64(SumReal(r, n, lo, hi, func(k num.Int) num.Real { return r.RatReal(f(k)) }))
			require.InDelta(t, wantReal.Float64(), got, 1e-10*math.Abs(got))
		})
	}
}

// magnet is the weight of k spins up among n in the Curie–Weiss model.
func magnet(r *num.Run, size int64, coupling, field float64) func(k num.Real) num.Real {
	return func(k num.Real) num.Real {
		n := r.IntReal(num.I(size))
		down := n.Sub(k)
		pairs := r.Real(2).Mul(k).Sub(n).Mul(k.Sub(down)).Sub(n).Quo(r.Real(2))
		return r.Real(coupling).Mul(pairs).Quo(n).Add(r.Real(field).Mul(k.Sub(down))).Exp()
	}
}

func TestSumSmoothAgreesWithSumReal(t *testing.T) {
	const size = 5000
	r, n := new(num.Run), num.I(size)
	for name, f := range map[string]func(k num.Real) num.Real{
		"one peak":  magnet(r, size, 1.5, 0.1875),
		"two peaks": magnet(r, size, 1.5, 0),
		"critical":  magnet(r, size, 1, 0),
		"at an end": func(k num.Real) num.Real { return r.Real(1e-9).PowCount(k) },
		"zero base": func(k num.Real) num.Real { return r.Real(0).PowCount(k) },
		"pole":      func(k num.Real) num.Real { return r.Real(1).Quo(k.Sub(r.Real(20)).Abs()) },
		"NaN":       func(k num.Real) num.Real { return k.Sub(r.Real(20)).Sqrt() },
		"zero":      func(k num.Real) num.Real { return k.Mul(r.Real(0)) },
	} {
		for _, w := range [][2]int64{{-1, size + 5}, {10, 2000}, {2600, 4000}} {
			lo, hi := num.I(w[0]), num.I(w[1])
			want := r.Nearest(SumReal(r, n, lo, hi, func(k num.Int) num.Real { return f(r.IntReal(k)) }).Log())
			got := r.Nearest(SumSmooth(r, n, lo, hi, f).Log())
			require.Equal(t, fmt.Sprintf("%.13g", want), fmt.Sprintf("%.13g", got), "%s in %v", name, w)
		}
	}
}

func TestSumSmoothConvergesUnderCancellation(t *testing.T) {
	r, n := new(num.Run), num.I(4000)
	r.Refine(func() {
		f := magnet(r, 4000, 1.5, 0)
		odd := SumSmooth(r, n, zero, n.Add(one), func(k num.Real) num.Real { return k.Sub(r.Real(2000)).Mul(f(k)) })
		require.Zero(t, r.Float64(odd.Quo(SumSmooth(r, n, zero, n.Add(one), f))))
	})
}

func TestSumSmoothSkips(t *testing.T) {
	r, n, calls := new(num.Run), num.I(1e9), 0
	p := r.Real(0.3)
	total := SumSmooth(r, n, zero, n.Add(one), func(k num.Real) num.Real {
		calls++
		return p.PowCount(k).Mul(r.Real(1).Sub(p).PowCount(r.IntReal(n).Sub(k)))
	})
	require.InDelta(t, 1, r.Float64(total), 1e-10)
	require.Less(t, calls, 1_000_000)
}

func BenchmarkSumSmooth(b *testing.B) {
	for _, size := range []int64{1e6, 1e10} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				var r num.Run
				r.Float64(SumSmooth(&r, num.I(size), zero, num.I(size+1), magnet(&r, size, 1.5, 0.1875)).Log())
			}
		})
	}
}

func BenchmarkSumInt(b *testing.B) {
	for _, size := range []int64{20, 60, 200, 2000, 20000} {
		n := num.I(size)
		b.Run(fmt.Sprint("kernel/", size), func(b *testing.B) {
			for b.Loop() {
				SumInt(new(num.Run), n, zero, n.Add(one), num.I(3), one, func(k num.Int) num.Int { return k })
			}
		})
		b.Run(fmt.Sprint("by hand/", size), func(b *testing.B) {
			for b.Loop() {
				var sum, term, word, rem big.Int
				weight := big.NewInt(1)
				for k := range size + 1 {
					sum.Add(&sum, term.Mul(weight, word.SetInt64(k)))
					term.Mul(weight, word.SetInt64(3*(size-k)))
					weight.QuoRem(&term, word.SetInt64(k+1), &rem)
				}
			}
		})
	}
}
