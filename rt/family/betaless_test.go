package family

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/liftgen/liftgen/rt"
	"github.com/liftgen/liftgen/rt/num"
)

func betaLess(a1, b1, a2, b2 float64) func(r *num.Run) num.Real {
	return func(r *num.Run) num.Real { return BetaLess(r, r.Real(a1), r.Real(b1), r.Real(a2), r.Real(b2)) }
}

func TestBetaLessByFiniteSum(t *testing.T) {
	sizes := []float64{1e-3, 0.5, 1, 7, 300}
	for _, a1 := range sizes {
		for _, b1 := range sizes {
			for _, b2 := range sizes {
				for _, a2 := range []float64{1, 4, 200} {
					want := 0.0
					for i := 0.0; i < a2; i++ {
						want += math.Exp(mathext.Lbeta(a1+i, b1+b2)-mathext.Lbeta(1+i, b2)-mathext.Lbeta(a1, b1)) / (b2 + i)
					}
					assertClose(t, want, value(betaLess(a1, b1, a2, b2)), 1e-10, a1, b1, a2, b2)
				}
			}
		}
	}
}

func TestBetaLessByQuadrature(t *testing.T) {
	x, y := distuv.Beta{Alpha: 12.3, Beta: 7.7}, distuv.Beta{Alpha: 5.1, Beta: 9.4}
	want := quadrature(func(z float64) float64 { return x.CDF(z) * y.Prob(z) }, 0, 1)
	assertClose(t, want, value(betaLess(x.Alpha, x.Beta, y.Alpha, y.Beta)), 1e-10)
}

func TestBetaLessAtExtremes(t *testing.T) {
	for _, p := range [][2]float64{{1e7, 1e7}, {1e-3, 1e7}, {1e7, 0.5}, {1e-3, 1e-3}} {
		assertClose(t, 0.5, value(betaLess(p[0], p[1], p[0], p[1])), 1e-13, p)
	}
	// The greatest of n uniform numbers is below the least of n more.
	log := value(func(r *num.Run) num.Real { return betaLess(1e7, 1, 1, 1e7)(r).Log() })
	assertClose(t, 2*lgamma(1e7+1)-lgamma(2e7+1), log, 1e-12)

	assertEncloses(t, betaLess(400.5, 1600, 410, 1590.25))
	assertEncloses(t, betaLess(1e3, 0.1, 1e5, 1e3))
	assert.ErrorIs(t, failure(func(r *num.Run) { betaLess(1, 0, 1, 1)(r) }), errors.ErrUnsupported)
	assert.ErrorIs(t, failure(func(r *num.Run) { betaLess(1e25, 1e25, 1e25, 1e25)(r) }), rt.ErrTooLarge)
}

func BenchmarkBetaLess(b *testing.B) {
	for b.Loop() {
		value(betaLess(1e7, 1e7, 1e7+1000, 1e7))
	}
}
