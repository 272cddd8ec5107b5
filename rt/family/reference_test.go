package family

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/liftgen/liftgen/rt/num"
)

func reals(r *num.Run, xs ...float64) []num.Real {
	balls := make([]num.Real, len(xs))
	for i, x := range xs {
		balls[i] = r.Real(x)
	}
	return balls
}

func value(f func(r *num.Run) num.Real) (y float64) {
	var r num.Run
	r.Refine(func() { y = r.Float64(f(&r)) })
	return y
}

func failure(f func(r *num.Run)) (err error) {
	defer num.Recover(&err)
	var r num.Run
	r.Refine(func() { f(&r) })
	return nil
}

func assertClose(t *testing.T, want, got, tolerance float64, what ...any) {
	t.Helper()
	switch {
	case math.IsNaN(want):
		assert.True(t, math.IsNaN(got), "%v: got %v", what, got)
	case want == 0 || math.IsInf(want, 0):
		assert.Equal(t, want, got+0, "%v", what)
	default:
		assert.InEpsilon(t, want, got, tolerance, "%v: want %v, got %v", what, want, got)
	}
}

// assertEncloses checks that f's first ball is narrow, and holds its value in a rerun.
func assertEncloses(t *testing.T, f func(r *num.Run) num.Real, what ...any) {
	t.Helper()
	var r num.Run
	first := f(&r)
	assert.Less(t, first.Quo(first).Sub(r.Real(1)).LogBound(), -36.0, "%v is wide: %v", what, first)
	r.Refine(func() {
		if !r.Rerun() {
			r.IsNaN(unknown(&r))
		}
		second := f(&r)
		assert.Less(t, second.Quo(second).Sub(r.Real(1)).LogBound(), -170.0, "%v stays wide: %v", what, second)
		gap := first.Sub(second)
		assert.False(t, !isZero(gap) && r.Real(1).Quo(gap).Finite(), "%v: %v misses %v", what, first, second)
	})
}

// An instance is a family with its parameters, and a range.
type instance struct {
	name   string
	params []float64
	lo, hi float64
}

func (c instance) integral(m int) func(r *num.Run) num.Real {
	return func(r *num.Run) num.Real {
		return Named(c.name).Integral(r, reals(r, c.params...), m, r.Real(c.lo), r.Real(c.hi))
	}
}

func (c instance) logKernel(z float64) float64 {
	return value(func(r *num.Run) num.Real { return Named(c.name).LogKernel(r, reals(r, c.params...), r.Real(z)) })
}

func lgamma(x float64) float64 {
	log, _ := math.Lgamma(x)
	return log
}

// kernels repeats the comments of Table.
var kernels = map[string]func(p []float64, z float64) float64{
	"Uniform":      func([]float64, float64) float64 { return 1 },
	"Exponential":  func(p []float64, z float64) float64 { return math.Exp(-p[0] * z) },
	"Normal":       func(p []float64, z float64) float64 { return bell((z - p[0]) / p[1]) },
	"Pareto":       func(p []float64, z float64) float64 { return math.Pow(z, -p[0]-1) },
	"Power":        func(p []float64, z float64) float64 { return math.Pow(z, p[0]-1) },
	"Beta":         func(p []float64, z float64) float64 { return math.Pow(z, p[0]-1) * math.Pow(1-z, p[1]-1) },
	"Gamma":        func(p []float64, z float64) float64 { return math.Pow(z, p[0]-1) * math.Exp(-p[1]*z) },
	"InverseGamma": func(p []float64, z float64) float64 { return math.Pow(z, -p[0]-1) * math.Exp(-p[1]/z) },
	"GeneralizedGamma": func(p []float64, z float64) float64 {
		return math.Pow(z, p[0]*p[2]-1) * math.Exp(-p[1]*math.Pow(z, p[2]))
	},
	"LogNormal": func(p []float64, z float64) float64 { return bell((math.Log(z)-p[0])/p[1]) / z },
	"BetaPrime": func(p []float64, z float64) float64 { return math.Pow(z, p[0]-1) * math.Pow(1+z, -p[0]-p[1]) },
	"StudentsT": func(p []float64, z float64) float64 { return math.Pow(1+z*z/p[0], -(p[0]+1)/2) },
	"Poisson":   func(p []float64, z float64) float64 { return math.Exp(-p[0]-lgamma(z+1)) * math.Pow(p[0], z) },
	"Binomial": func(p []float64, z float64) float64 {
		if z > p[0] {
			return 0
		}
		return math.Exp(lgamma(p[0]+1)-lgamma(z+1)-lgamma(p[0]-z+1)) * math.Pow(p[1], z) * math.Pow(1-p[1], p[0]-z)
	},
	"NegativeBinomial": func(p []float64, z float64) float64 {
		return math.Exp(lgamma(z+p[0])-lgamma(z+1)-lgamma(p[0])) * math.Pow(p[1], z) / math.Pow(1+p[1], z+p[0])
	},
}

func bell(u float64) float64 { return math.Exp(-u * u / 2) }

// quadrature integrates a function that is smooth from lo to hi.
func quadrature(f func(float64) float64, lo, hi float64) float64 {
	const panels = 100
	var x, w [20]float64
	quad.Legendre{}.FixedLocations(x[:], w[:], 0, 1)
	sum, width := 0.0, (hi-lo)/panels
	for i := range panels {
		for j := range x {
			sum += w[j] * width * f(lo+(float64(i)+x[j])*width)
		}
	}
	return sum
}
