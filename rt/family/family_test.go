package family

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mathext"

	"github.com/liftgen/liftgen/rt"
	"github.com/liftgen/liftgen/rt/num"
)

func TestBoundedIntegrals(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	choose := func(xs ...float64) float64 { return xs[rng.IntN(len(xs))] }
	for _, f := range Table {
		if f.Discrete() {
			continue
		}
		for turn := range 60 {
			c := instance{name: f.Name}
			for _, p := range f.Params {
				switch p.Name {
				case "Sigma", "Nu":
					c.params = append(c.params, choose(1, 2, 2.5, 30))
				case "K":
					c.params = append(c.params, choose(-1, -0.5, 0.3, 1, 1.25))
				default:
					c.params = append(c.params, choose(-12.5, -3, -1, -0.3, 0, 1e-3, 0.5, 1, 2, 3.7, 12))
				}
			}
			from, width := max(f.Min, -4)+0.1, min(f.Max, 8)-max(f.Min, -4)-0.2
			c.lo = from + width*rng.Float64()
			c.hi = c.lo + (from+width-c.lo)*choose(1, 1, rng.Float64(), 1e-6)
			assertClose(t, kernels[c.name](c.params, c.lo), math.Exp(c.logKernel(c.lo)), 1e-11, c)
			for m := range 3 {
				want := quadrature(func(z float64) float64 { return math.Pow(z, float64(m)) * kernels[c.name](c.params, z) }, c.lo, c.hi)
				assertClose(t, want, value(c.integral(m)), 1e-10, c, m)
			}
			if turn%4 == 0 && c.hi-c.lo > 1e-3 {
				assertEncloses(t, c.integral(turn%3), c)
			}
		}
	}
}

func TestUnboundedIntegrals(t *testing.T) {
	for name, params := range map[string][]float64{
		"Exponential": {0.7}, "Normal": {1.5, 2}, "Pareto": {4.5}, "Gamma": {0.6, 3}, "InverseGamma": {4, 2},
		"GeneralizedGamma": {3, 2, -1.5}, "LogNormal": {0.3, 0.8}, "BetaPrime": {0.8, 5}, "StudentsT": {5},
	} {
		// The variable is log |z - origin|, in which every tail is light.
		side := func(m int, origin, sign, from, to float64) float64 {
			return quadrature(func(u float64) float64 {
				z := origin + sign*math.Exp(u)
				return math.Pow(z, float64(m)) * kernels[name](params, z) * math.Exp(u)
			}, from, to)
		}
		for m := range 3 {
			below, above := side(m, 3, -1, -40, 20), side(m, 3, 1, -40, 20)
			if origin := Named(name).Min; origin > -inf {
				below = side(m, origin, 1, -60, math.Log(3-origin))
			}
			whole := below + above
			if name == "StudentsT" && m == 1 {
				whole = 0
			}
			assertClose(t, below, value(instance{name, params, -inf, 3}.integral(m)), 1e-9, name, m)
			assertClose(t, above, value(instance{name, params, 3, inf}.integral(m)), 1e-9, name, m)
			assertClose(t, whole, value(instance{name, params, -inf, inf}.integral(m)), 1e-9, name, m)
		}
	}
}

func TestSums(t *testing.T) {
	for name, cases := range map[string][][]float64{
		"Poisson":          {{0}, {1e-3}, {2.5}, {45}},
		"Binomial":         {{0, 0.3}, {1, 0.3}, {2, 0.5}, {7, 0}, {7, 1}, {12, 0.9}, {140, 0.4}},
		"NegativeBinomial": {{3, 0}, {1e-3, 1.5}, {1, 1}, {40.5, 2.0 / 3}},
	} {
		for _, params := range cases {
			for _, ends := range [][2]float64{{-inf, inf}, {0, 0}, {0.5, 7}, {2.2, 2.8}, {1, inf}, {-3, 35.5}, {3, 40}, {20, 90}, {70, 120}, {100, inf}} {
				c := instance{name, params, ends[0], ends[1]}
				for m := range 3 {
					want := 0.0
					for z := math.Ceil(max(c.lo, 0)); z <= min(c.hi, 180); z++ {
						want += math.Pow(z, float64(m)) * kernels[name](params, z)
					}
					assertClose(t, want, value(c.integral(m)), 1e-9, c, m)
				}
			}
			c := instance{name: name, params: params}
			for _, z := range []float64{0, 1, 7, 13} {
				assertClose(t, kernels[name](params, z), math.Exp(c.logKernel(z)), 1e-11, c, z)
			}
			assert.Equal(t, -inf, c.logKernel(0.5))
		}
	}
}

func TestSpecialValues(t *testing.T) {
	for _, c := range []struct {
		instance
		want [3]float64
	}{
		{instance{"Uniform", nil, -5, 5}, [3]float64{1, 0.5, 1.0 / 3}},
		{instance{"Beta", []float64{2, 2}, 0.3, 0.3}, [3]float64{}},
		{instance{"Gamma", []float64{-1, 1}, -2, 0}, [3]float64{}},
		{instance{"Normal", []float64{0, 1}, inf, inf}, [3]float64{}},
		{instance{"Poisson", []float64{1}, inf, inf}, [3]float64{}},
		{instance{"Exponential", []float64{0}, 1, inf}, [3]float64{inf, inf, inf}},
		{instance{"Exponential", []float64{-1}, 1, inf}, [3]float64{inf, inf, inf}},
		{instance{"Pareto", []float64{1}, 0, inf}, [3]float64{1, inf, inf}},
		{instance{"Power", []float64{-1}, 0, 2}, [3]float64{inf, inf, 2}},
		{instance{"Power", []float64{-1}, 0, inf}, [3]float64{inf, inf, inf}},
		{instance{"Gamma", []float64{-1, 2}, 0, inf}, [3]float64{inf, inf, 0.5}},
		{instance{"Gamma", []float64{-2, 0}, 1, inf}, [3]float64{0.5, 1, inf}},
		{instance{"Beta", []float64{0, 1}, 0, 0.5}, [3]float64{inf, 0.5, 0.125}},
		{instance{"InverseGamma", []float64{2, 1}, 0, inf}, [3]float64{1, 1, inf}},
		{instance{"BetaPrime", []float64{1, 1}, 0, inf}, [3]float64{1, inf, inf}},
		{instance{"StudentsT", []float64{1}, -inf, inf}, [3]float64{math.Pi, math.NaN(), inf}},
		{instance{"StudentsT", []float64{1}, -inf, 0}, [3]float64{math.Pi / 2, -inf, inf}},
		{instance{"StudentsT", []float64{1}, -1, 1}, [3]float64{math.Pi / 2, 0, 2 - math.Pi/2}},
		{instance{"StudentsT", []float64{1}, 0, 1e300}, [3]float64{math.Pi / 2, 300 * math.Ln10, 1e300}},
	} {
		for m, want := range c.want {
			assertClose(t, want, value(c.integral(m)), 1e-12, c.instance, m)
		}
	}
	for _, c := range []struct {
		instance
		want float64
	}{
		{instance{name: "Beta", params: []float64{1, 3}}, 0},
		{instance{name: "Beta", params: []float64{0.5, 3}}, inf},
		{instance{name: "Gamma", params: []float64{2, 3}}, -inf},
		{instance{name: "InverseGamma", params: []float64{2, 3}}, -inf},
		{instance{name: "InverseGamma", params: []float64{-1, 0}}, 0},
		{instance{name: "LogNormal", params: []float64{0, 1}}, -inf},
		{instance{name: "Pareto", params: []float64{2}}, -inf},
	} {
		assert.Equal(t, c.want, c.logKernel(0), "%v at 0", c.instance)
	}
}

// Whatever the parameters, the tails are accurate at once, and add up to the whole.
func TestExtremeTails(t *testing.T) {
	sizes := []float64{1e-3, 0.7, 30, 1e4, 1e8}
	check := func(name string, params []float64, x, cdf float64) {
		lower, upper := instance{name, params, -inf, x}, instance{name, params, x, inf}
		share := func(r *num.Run, c instance) num.Real {
			return c.integral(0)(r).Quo(instance{name, params, -inf, inf}.integral(0)(r))
		}
		assertEncloses(t, lower.integral(0), lower)
		assertEncloses(t, upper.integral(0), upper)
		assertClose(t, 1, value(func(r *num.Run) num.Real { return share(r, lower).Add(share(r, upper)) }), 1e-13, lower)
		if cdf > 1e-290 && params[0]+params[1] < 1e5 && params[1] > 0.1 { // where gonum converges
			assertClose(t, cdf, value(func(r *num.Run) num.Real { return share(r, lower) }), 1e-8, lower)
		}
	}
	for _, a := range sizes {
		for _, x := range []float64{1e-300, a / 2, a, a + 3*math.Sqrt(a), 2*a + 2000} {
			check("Gamma", []float64{a, 1}, x, mathext.GammaIncReg(a, x))
		}
		for _, b := range sizes {
			for _, x := range []float64{1e-200, a / (a + b), 0.5, 1 - 0x1p-53} {
				check("Beta", []float64{a, b}, x, mathext.RegIncBeta(a, b, x))
			}
		}
	}
}

func TestLogIntegralBeyondFloat64(t *testing.T) {
	for _, c := range []struct {
		instance
		want float64
	}{
		{instance{"Gamma", []float64{2, 1}, 1e6, inf}, math.Log(1e6+1) - 1e6},
		{instance{"Gamma", []float64{2, -1}, 0, 1e6}, math.Log(1e6-1) + 1e6},
		{instance{"Beta", []float64{1, 1e8}, 0.75, 1}, -1e8*math.Log(4) - math.Log(1e8)},
		{instance{"Beta", []float64{1, -1e8}, 0, 0.75}, 1e8*math.Log(4) - math.Log(1e8)},
		{instance{"Normal", []float64{0, 1}, -inf, -1e4}, -0.5e8 - math.Log(1e4) - 1e-8},
		{instance{"Binomial", []float64{1e6, 0.5}, 1e6 - 1, inf}, math.Log(1e6+1) - 1e6*math.Ln2},
		{instance{"NegativeBinomial", []float64{1, 1}, 1e8, inf}, -1e8 * math.Ln2},
		{instance{"Poisson", []float64{3}, 1, 1e300}, math.Log1p(-math.Exp(-3))},
	} {
		assertClose(t, c.want, value(func(r *num.Run) num.Real {
			return LogIntegral(r, c.name, r.Real(c.lo), r.Real(c.hi), reals(r, c.params...)...)
		}), 1e-13, c.instance)
	}
	err := failure(func(r *num.Run) { LogIntegral(r, "Gamma", r.Real(1e19), r.Real(inf), r.Real(2), r.Real(1)) })
	assert.ErrorIs(t, err, rt.ErrTooLarge)
}

func TestRemoteNormalTail(t *testing.T) {
	for _, ends := range [][2]float64{{3e9, inf}, {1e200, inf}, {-inf, -1e200}, {1e12, 1e12 + 0.5}, {-2e300, -1e300}} {
		log := func(r *num.Run) num.Real {
			return LogIntegral(r, "Normal", r.Real(ends[0]), r.Real(ends[1]), r.Real(0), r.Real(1))
		}
		assert.Zero(t, value(func(r *num.Run) num.Real { return log(r).Exp() }), "%v", ends)
		assert.NoError(t, failure(func(r *num.Run) {
			u := r.Real(max(ends[0], -ends[1]))
			mills := half(r, u.Mul(u)).Add(u.Log()).Neg()
			assert.False(t, r.Real(1).Quo(log(r).Sub(mills)).Finite(), "%v: %v misses %v", ends, log(r), mills)
		}))
		err := failure(func(r *num.Run) { r.RefineModel(func() { r.Float64(log(r)) }) })
		assert.True(t, errors.Is(err, rt.ErrTooLarge) || errors.Is(err, rt.ErrOverflow), "%v: %v", ends, err)
	}
}

// Generated code passes balls, and some are equal without being able to show it.
func TestInexactTies(t *testing.T) {
	ball := func(r *num.Run, x float64) num.Real {
		return r.Real(x + 1).Quo(r.Real(3)).Mul(r.Real(3)).Sub(r.Real(1))
	}
	for _, c := range []instance{
		{"Beta", []float64{1, 1}, 0, 1}, {"Beta", []float64{9, 10}, 0.5, 1}, {"Gamma", []float64{0, 1}, 1, inf},
		{"Gamma", []float64{4, 1}, 0, 4}, {"Gamma", []float64{3, 0}, 0, 1}, {"Exponential", []float64{0}, 0, 1},
		{"Normal", []float64{0, 1}, -1, 1}, {"StudentsT", []float64{1}, 0, 1}, {"Power", []float64{-1}, 1, 3},
		{"Binomial", []float64{4, 1}, 1, 4}, {"Poisson", []float64{0}, 0, 3}, {"Poisson", []float64{40}, 40, inf},
	} {
		for m := range 3 {
			got := value(func(r *num.Run) num.Real {
				var params []num.Real
				for _, p := range c.params {
					params = append(params, ball(r, p))
				}
				return Named(c.name).Integral(r, params, m, ball(r, c.lo), ball(r, c.hi))
			})
			assertClose(t, value(c.integral(m)), got, 1e-12, c, m)
		}
	}
}

func TestTraps(t *testing.T) {
	assert.Nil(t, Named("Zipf"))
	for _, c := range []instance{
		{"Zipf", nil, 0, 1}, {"Beta", []float64{1}, 0, 1}, {"Gamma", []float64{1, inf}, 0, 1},
		{"Uniform", nil, math.NaN(), 1}, {"Normal", []float64{0, math.NaN()}, 0, 1}, {"Normal", []float64{0, 0}, 0, 1},
		{"StudentsT", []float64{-1}, 0, 1}, {"GeneralizedGamma", []float64{1, 1, 0}, 0, 1}, {"Poisson", []float64{-1}, 0, 1},
		{"Binomial", []float64{2.5, 0.5}, 0, 1}, {"Binomial", []float64{2, 1.5}, 0, 1}, {"NegativeBinomial", []float64{2, -0.5}, 0, 1},
	} {
		err := failure(func(r *num.Run) { LogIntegral(r, c.name, r.Real(c.lo), r.Real(c.hi), reals(r, c.params...)...) })
		assert.ErrorIs(t, err, errors.ErrUnsupported, "%v", c)
	}
}

func BenchmarkIntegral(b *testing.B) {
	for _, c := range []instance{
		{"Beta", []float64{400, 1600}, 0, 1}, {"Beta", []float64{3, 2}, 0, 0.7}, {"Beta", []float64{400, 1600}, 0, 0.21},
		{"Beta", []float64{1e8, 1e8}, 0, 0.5}, {"Gamma", []float64{1e-3, 1}, 1, inf}, {"Gamma", []float64{1e8, 1}, 2e8, inf},
		{"Normal", []float64{0, 1}, 4, inf}, {"Poisson", []float64{1e8}, 0, 1e8},
	} {
		b.Run(fmt.Sprint(c), func(b *testing.B) {
			for b.Loop() {
				value(func(r *num.Run) num.Real { return c.integral(0)(r).Quo(r.Real(2)).Log() })
			}
		})
	}
}
