package family

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mat"

	"github.com/liftgen/liftgen/rt"
	"github.com/liftgen/liftgen/rt/num"
)

func TestFactor(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		n, density := 1+rng.IntN(12), rng.Float64()
		a, b, c := mat.NewSymDense(n, nil), make([]float64, n), make([]float64, n)
		for k := range n {
			a.SetSym(k, k, float64(n))
			b[k], c[k] = float64(rng.IntN(3)), rng.NormFloat64()
			for l := range k {
				if rng.Float64() < density {
					a.SetSym(k, l, 2*rng.Float64()-1)
				}
			}
		}
		var x mat.VecDense
		assert.NoError(t, x.SolveVec(a, mat.NewVecDense(n, c)))

		r := new(num.Run)
		f := Factor(r, int64(n), func(k, l int64) num.Real {
			assert.LessOrEqual(t, l, k)
			return r.Real(a.At(int(k), int(l)))
		})
		assert.InDelta(t, math.Log(mat.Det(a)), r.Float64(f.LogDet()), 1e-12)
		got := Dot(r, f.Solve(reals(r, b...)), f.Solve(reals(r, c...)))
		assert.InDelta(t, mat.Dot(mat.NewVecDense(n, b), &x), r.Float64(got), 1e-12)
	}
}

// chain has the determinant n+1.
func chain(r *num.Run, n int64) *Cholesky {
	return Factor(r, n, func(k, l int64) num.Real { return r.Real([]float64{2, -1, 0}[min(k-l, 2)]) })
}

func TestFactorBanded(t *testing.T) {
	for _, n := range []int64{0, 2000} {
		assertClose(t, math.Log(float64(n+1)), value(func(r *num.Run) num.Real { return chain(r, n).LogDet() }), 1e-12)
	}
}

func TestFactorFails(t *testing.T) {
	for _, entry := range []float64{3, 0, -1, inf, math.NaN()} {
		err := failure(func(r *num.Run) { Factor(r, 2, func(_, _ int64) num.Real { return r.Real(entry) }) })
		assert.ErrorIs(t, err, errors.ErrUnsupported, "%v", entry)
	}
	for _, n := range []int64{1e5, 1e9} {
		err := failure(func(r *num.Run) { Factor(r, n, func(_, _ int64) num.Real { return r.Real(1) }) })
		assert.ErrorIs(t, err, rt.ErrTooLarge, "%v", n)
	}
}

func BenchmarkFactor(b *testing.B) {
	b.Run("chain of 2000", func(b *testing.B) {
		for b.Loop() {
			chain(new(num.Run), 2000)
		}
	})
	b.Run("dense 200", func(b *testing.B) {
		for b.Loop() {
			value(func(r *num.Run) num.Real {
				return Factor(r, 200, func(k, l int64) num.Real { return r.Real(1 / float64(1+k-l)) }).LogDet()
			})
		}
	})
}
