package prob

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat/distuv"
)

var inf, nan = math.Inf(1), math.NaN()

func law(name string, params ...float64) Law { return Law{name, params, 0, 1, -inf, inf} }

func (l Law) moved(shift, scale float64) Law {
	l.Shift, l.Scale = shift, scale
	return l
}

func (l Law) on(lo, hi float64) Law {
	l.Min, l.Max = lo, hi
	return l
}

func assertClose(t *testing.T, want, got float64, what ...any) {
	t.Helper()
	switch {
	case math.IsNaN(want):
		assert.True(t, math.IsNaN(got), "%v: got %v", what, got)
	case want == 0 || math.IsInf(want, 0):
		assert.Equal(t, want, got, "%v", what)
	default:
		assert.InEpsilon(t, want, got, 1e-9, "%v: want %v, got %v", what, want, got)
	}
}

// A reference is what every distribution here shares with gonum's.
type reference interface {
	Mean() float64
	Variance() float64
	StdDev() float64
	CDF(float64) float64
	Survival(float64) float64
	LogProb(float64) float64
	Prob(float64) float64
}

type distribution interface {
	reference
	Quantile(float64) float64
}

func assertAgrees(t *testing.T, want reference, got distribution) {
	t.Helper()
	assertClose(t, want.Mean(), got.Mean(), got, "Mean")
	assertClose(t, want.Variance(), got.Variance(), got, "Variance")
	assertClose(t, want.StdDev(), got.StdDev(), got, "StdDev")
	for _, p := range []float64{0.001, 0.3, 0.5, 0.51, 0.99} {
		x := got.Quantile(p)
		if q, ok := want.(distuv.Quantiler); ok {
			assertClose(t, q.Quantile(p), x, got, "Quantile", p)
		}
		assertClose(t, want.CDF(x), got.CDF(x), got, "CDF", x)
		assertClose(t, want.Survival(x), got.Survival(x), got, "Survival", x)
		assertClose(t, want.LogProb(x), got.LogProb(x), got, "LogProb", x)
		assertClose(t, want.Prob(x), got.Prob(x), got, "Prob", x)
	}
}

// assertInverts checks that the CDF passes p at Quantile(p), in the smaller tail.
func assertInverts(t *testing.T, d distribution) {
	t.Helper()
	for _, p := range []float64{1e-300, 1e-20, 1e-3, 0.25, 0.5, 0.7, 1 - 1e-6, 1 - 0x1p-53} {
		x := d.Quantile(p)
		before := math.Nextafter(x, -inf)
		if p <= 0.5 {
			assert.GreaterOrEqual(t, d.CDF(x), p*(1-1e-12), "%v at %v: %v", d, p, x)
			assert.LessOrEqual(t, d.CDF(before), p*(1+1e-12), "%v at %v: %v", d, p, x)
		} else {
			assert.True(t, d.CDF(x) >= p || d.Survival(x) <= (1-p)*(1+1e-12), "%v at %v: %v", d, p, x)
			assert.GreaterOrEqual(t, d.Survival(before), (1-p)*(1-1e-12), "%v at %v: %v", d, p, x)
		}
	}
}

func TestLawAgreesWithGonum(t *testing.T) {
	for want, got := range map[reference]Law{
		distuv.Uniform{Min: -2, Max: 3}:          law("Uniform").moved(3, -5),
		distuv.Uniform{Min: 1, Max: 4}:           law("Exponential", 0).on(1, 4),
		distuv.Exponential{Rate: 4}:              law("Exponential", 2).moved(0, 0.5),
		distuv.Normal{Mu: 0, Sigma: 2}:           law("Normal", 0, 2),
		distuv.Normal{Mu: -5, Sigma: 6}:          law("Normal", 2, 2).moved(1, -3),
		distuv.Pareto{Xm: 2, Alpha: 3}:           law("Pareto", 3).moved(0, 2),
		distuv.Pareto{Xm: 3, Alpha: 1.5}:         law("Power", -1.5).on(3, inf),
		distuv.Pareto{Xm: 1, Alpha: 0.5}:         law("Pareto", 0.5),
		distuv.Beta{Alpha: 2.5, Beta: 40}:        law("Beta", 40, 2.5).moved(1, -1),
		distuv.Gamma{Alpha: 0.5, Beta: 3}:        law("Gamma", 0.5, 3),
		distuv.InverseGamma{Alpha: 3, Beta: 2}:   law("InverseGamma", 3, 2),
		distuv.Weibull{K: 1.5, Lambda: 2}:        law("GeneralizedGamma", 1, 1, 1.5).moved(0, 2),
		distuv.LogNormal{Mu: 1, Sigma: 0.5}:      law("LogNormal", 1, 0.5),
		distuv.F{D1: 4, D2: 10}:                  law("BetaPrime", 2, 5).moved(0, 2.5),
		distuv.StudentsT{Mu: 1, Sigma: 2, Nu: 3}: law("StudentsT", 3).moved(1, 2),
		distuv.StudentsT{Mu: 0, Sigma: 1, Nu: 2}: law("StudentsT", 2),
		distuv.Poisson{Lambda: 70}:               law("Poisson", 70),
		distuv.Binomial{N: 100, P: 0.75}:         law("Binomial", 100, 0.25).moved(100, -1),
		distuv.Bernoulli{P: 2.0 / 3}:             law("Poisson", 2).on(-3, 1.5),
	} {
		assertAgrees(t, want, got)
		assertInverts(t, got)
	}
}

func TestLawQuantileAtExtremes(t *testing.T) {
	for _, l := range []Law{
		law("Beta", 1e-3, 1e-3), law("Beta", 1e8, 1e8), law("Beta", 1e8, 0.01), law("Gamma", 1e-3, 1e8),
		law("Gamma", 1e8, 1e-3).moved(5, -1), law("InverseGamma", 1e-3, 1), law("StudentsT", 1), law("StudentsT", 0.01),
		law("StudentsT", 1e8), law("LogNormal", 0, 50), law("Normal", 1e9, 1).on(1e9+40, inf), law("Normal", 0, 1e-200),
		law("Power", 0).on(1e-300, 1e300), law("Poisson", 1e8), law("Poisson", 3).on(500, inf),
		law("NegativeBinomial", 1e-3, 1e8), law("Binomial", 1e8, 0.3).moved(1, -7), law("Poisson", 1e-3).moved(0, -1),
	} {
		assertInverts(t, l)
	}
}

func TestLawInTheTails(t *testing.T) {
	// Mills' ratio gives the moments as series in 1/40².
	const e = 1.0 / 1600
	l := law("Normal", 1e9, 1).on(1e9+40, inf)
	assertClose(t, e*(1-e*(6-e*(50-e*518))), l.Variance())
	assertClose(t, 40*(1+e*(1-e*(2-e*10))), l.Prob(1e9+40))
	assertClose(t, -5000-math.Log(2*math.Pi)/2, law("Normal", 0, 1).LogProb(100))
	assertClose(t, 1e-50, law("Normal", 0, 1).on(0, 1e-50).Quantile(1))
	assertClose(t, 1e-100/12, law("Gamma", 1, 1).on(0, 1e-50).Variance())
	assertClose(t, math.Exp(-700)*701, law("Gamma", 2, 1).Survival(700))
	assertClose(t, inf, law("LogNormal", 0, 20).Variance())
	assertClose(t, math.Exp(400), law("LogNormal", 0, 20).StdDev())
	assertClose(t, 0, law("Normal", 0, 1).on(-1, 1).Mean())
	assertClose(t, 0, law("Beta", 3, 3).moved(-1, 2).Quantile(0.5))
	assertClose(t, 0x1p-53*math.Sqrt(2*math.Pi), law("Normal", 0, 1).Quantile(0.5+0x1p-53))
	for _, l := range []Law{law("Gamma", 2, 1), law("Poisson", 2), law("NegativeBinomial", 2, 1), law("Normal", 0, 1)} {
		for _, x := range []float64{1e300, inf} {
			assert.Equal(t, []float64{0, 1, 1, 0, 0}, []float64{l.CDF(-x), l.Survival(-x), l.CDF(x), l.Survival(x), l.Prob(x)}, "%v", l)
		}
		assertClose(t, nan, l.CDF(nan))
		assertClose(t, nan, l.LogProb(nan))
	}
}

func TestNegativeBinomialAtExtremeOdds(t *testing.T) {
	for _, odds := range []float64{1e-100, 1e-17, 1e-12, 1, 1e12, 1e17, 1e100} {
		l, logNone := law("NegativeBinomial", 3, odds), -3*math.Log1p(odds)
		assertClose(t, 3*odds, l.Mean(), l)
		assertClose(t, 3*odds*(1+odds), l.Variance(), l)
		assertClose(t, logNone, l.LogProb(0), l)
		assertClose(t, 3*odds/(1+odds)*math.Exp(logNone), l.Prob(1), l)
		assertClose(t, -math.Expm1(logNone), l.Survival(0), l)

		geometric, logPast := law("NegativeBinomial", 1, odds), -41*math.Log1p(1/odds)
		assertClose(t, math.Exp(logPast), geometric.Survival(40), geometric)
		assertClose(t, -math.Expm1(logPast), geometric.CDF(40), geometric)
	}
}

func TestLawWithoutMoments(t *testing.T) {
	cauchy := law("StudentsT", 1)
	assertClose(t, nan, cauchy.Mean())
	assertClose(t, nan, cauchy.Variance())
	assertClose(t, -inf, cauchy.on(-inf, 3).Mean())
	assertClose(t, inf, cauchy.on(-inf, 3).Variance())
	assertClose(t, 4/math.Pi-1, cauchy.on(-1, 1).Variance())
}

func TestLawAllowsForRounding(t *testing.T) {
	// Most of the mass is within a float64 of the upper end, which is not quite 0.3.
	whole := law("Beta", 1, 1e-3).moved(0.1, 0.2)
	for _, top := range []float64{0.3, math.Nextafter(0.3, 1)} {
		assert.Equal(t, whole.Mean(), whole.on(0.1, top).Mean())
		assert.Equal(t, whole.CDF(0.2), whole.on(math.Nextafter(0.1, 1), top).CDF(0.2))
	}

	counts, tenths := law("Poisson", 4).on(3, 7), law("Poisson", 4).moved(0, 0.1).on(0.3, 0.7)
	for k := 2.0; k <= 8; k++ {
		assert.Equal(t, counts.Prob(k), tenths.Prob(k/10))
		assert.Equal(t, counts.CDF(k), tenths.CDF(k/10))
	}
	assert.Zero(t, counts.CDF(math.Nextafter(3, 0)))
}

func TestDiscreteLaw(t *testing.T) {
	l := law("NegativeBinomial", 2.5, 7.0/3).moved(3, -2).on(-60, 0)
	assert.Equal(t, []float64{-59, -1}, []float64{l.Quantile(0), l.Quantile(1)})
	sum := 0.0
	for x := -59.0; x < 0; x += 2 {
		sum += l.Prob(x)
		assertClose(t, sum, l.CDF(x+1))
		assert.Zero(t, l.Prob(x+1))
		assert.Equal(t, x, l.Quantile(l.CDF(x)))
	}
	assertClose(t, 1, sum)

	for _, l := range []Law{
		{Family: "Point", Shift: 5}, law("Binomial", 5, 1), law("Binomial", 0, 0.5).moved(5, 1),
		law("Poisson", 0).moved(5, -1), law("NegativeBinomial", 2, 0).moved(5, 1), law("Poisson", 3).on(4.5, 5), law("Normal", 0, 1).moved(5, 0),
	} {
		assert.Equal(t, []float64{5, 0, 0, 0, 1, 0, -inf, 5, 5}, []float64{
			l.Mean(), l.Variance(), l.StdDev(), l.CDF(4.9), l.CDF(5), l.LogProb(5), l.LogProb(4), l.Quantile(0), l.Quantile(0.5),
		}, "%v", l)
	}
}

func TestLawPanics(t *testing.T) {
	for _, l := range []Law{
		{}, law("Zipf"), law("Beta", 1), law("Beta", 0, 1), law("Normal", 0, -1), law("Power", 1),
		law("Normal", 0, 1).on(1e10, inf), law("Gamma", 1, 1).on(-2, -1),
		law("Normal", 0, 1).on(0, 0), law("Normal", 0, 1).on(1, 0), law("Poisson", 1).on(0.2, 0.8), law("Poisson", 0).on(1, 2),
	} {
		assert.Panics(t, func() { l.Mean() }, "%v", l)
	}
	for _, p := range []float64{-0.1, 1.1, nan} {
		assert.Panics(t, func() { law("Uniform").Quantile(p) })
	}
}

func TestLawString(t *testing.T) {
	for want, l := range map[string]Law{
		"Beta(3, 2)":                law("Beta", 3, 2),
		"1 + 2·Gamma(3, 0.5)":       law("Gamma", 3, 0.5).moved(1, 2),
		"1 - Uniform(0, 1)":         law("Uniform").moved(1, -1),
		"-2·Poisson(3)":             law("Poisson", 3).moved(0, -2),
		"Normal(0, 1) on [0, +Inf]": law("Normal", 0, 1).on(0, inf),
		"Point(2)":                  {Family: "Point", Shift: 2},
	} {
		assert.Equal(t, want, l.String())
	}
}

func BenchmarkLawQuantile(b *testing.B) {
	for _, l := range []Law{law("Normal", 0, 1).on(0, inf), law("Beta", 400, 1600), law("StudentsT", 1), law("Poisson", 1e8)} {
		b.Run(l.String(), func(b *testing.B) {
			for b.Loop() {
				l.Quantile(0.975)
			}
		})
	}
}
