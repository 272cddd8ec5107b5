package family

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/liftgen/liftgen/rt"
	"github.com/liftgen/liftgen/rt/num"
)

// expand takes each factor as its power, and then its coefficients.
func expand(r *num.Run, factors ...[]float64) []num.Real {
	return Expand(r, int64(len(factors)), func(i int64) ([]num.Real, num.Real) {
		return reals(r, factors[i][1:]...), r.Real(factors[i][0])
	})
}

func assertExpands(t *testing.T, factors ...[]float64) {
	t.Helper()
	var r num.Run
	want := reals(&r, 1)
	for _, f := range factors {
		for range int(f[0]) {
			next := make([]num.Real, len(want)+len(f)-2)
			for j, c := range reals(&r, f[1:]...) {
				for i, w := range want {
					next[i+j] = next[i+j].Add(w.Mul(c))
				}
			}
			want = next
		}
	}
	got := expand(&r, factors...)
	if !assert.Len(t, got, len(want), "%v", factors) {
		return
	}
	for k, w := range want {
		if gap := got[k].Sub(w); !isZero(gap) && gap.LogBound() > w.LogBound()-60 {
			t.Errorf("coefficient %d of %v is %v, not %v", k, factors, got[k], w)
			return
		}
	}
}

func TestExpand(t *testing.T) {
	assertExpands(t)
	assertExpands(t, []float64{0}, []float64{0, inf, 1}, []float64{2, 3})
	assertExpands(t, []float64{3, 1, -1}, []float64{2, 2, 1})
	assertExpands(t, []float64{200, 0.9, 0.2}, []float64{300, 0.1, 0.8})
	assertExpands(t, []float64{200, 1, 1}, []float64{200, 2, 2})
	assertExpands(t, []float64{200, 1e-200, 1}, []float64{300, 1, 1e-200})
	assertExpands(t, []float64{300, 0.9, 0.2}, []float64{300, 0.1, 0.8}, []float64{300, 0.5, 0.4})
	assertExpands(t, []float64{300, 1, 0, 2}, []float64{100, 1, 1e-30, 1e-10, 5})
	assertExpands(t, []float64{500, 1, 0, 2})

	rng := rand.New(rand.NewPCG(3, 4))
	var distinct [][]float64
	for range 700 {
		distinct = append(distinct, []float64{1, rng.Float64(), rng.Float64()})
	}
	assertExpands(t, distinct...)
	for range 300 {
		factors := make([][]float64, rng.IntN(6))
		for i := range factors {
			factors[i] = []float64{float64(rng.IntN(6))}
			for range 1 + (1+rng.IntN(4))/2 {
				factors[i] = append(factors[i], float64(rng.IntN(4))/10)
			}
		}
		assertExpands(t, factors...)
	}
}

func TestExpandEncloses(t *testing.T) {
	for _, k := range []int{2000, 8000} {
		assertEncloses(t, func(r *num.Run) num.Real {
			return expand(r, []float64{2000, 0.9, 0.2}, []float64{8000, 0.1, 0.8})[k]
		})
	}
	assertEncloses(t, func(r *num.Run) num.Real {
		return expand(r, []float64{200, 0.9, 0.2}, []float64{200, 0.1, 0.8}, []float64{300, 1, 1})[350]
	})
}

func TestExpandFails(t *testing.T) {
	for _, f := range [][]float64{{-1, 1, 1}, {0.5, 1, 1}, {inf, 1, 1}, {1, inf, 1}, {1}} {
		assert.ErrorIs(t, failure(func(r *num.Run) { expand(r, f) }), errors.ErrUnsupported, "%v", f)
	}
	assert.ErrorIs(t, failure(func(r *num.Run) { expand(r, []float64{1e30, 1, 1}) }), rt.ErrTooLarge)
	assert.ErrorIs(t, failure(func(r *num.Run) { expand(r, []float64{2e7, 1, 1, 1}) }), rt.ErrTooLarge)

	ctx, cancel := context.WithCancel(t.Context())
	r := num.Start(ctx)
	cancel()
	assert.ErrorIs(t, failure(func(*num.Run) { expand(&r, []float64{5, 1, 1}) }), context.Canceled)
}

func BenchmarkExpand(b *testing.B) {
	for _, c := range [][2]int{{2000, 2}, {100_000, 2}, {30_000, 3}, {2000, 2000}} {
		factors := make([][]float64, c[0])
		for i := range factors {
			p := 0.1 + 0.8*float64(i%max(c[1], 5)%c[1])/float64(c[1])
			factors[i] = []float64{1, p, 1 - p}
		}
		b.Run(fmt.Sprintf("%d factors of %d kinds", c[0], c[1]), func(b *testing.B) {
			for b.Loop() {
				expand(new(num.Run), factors...)
			}
		})
	}
}
