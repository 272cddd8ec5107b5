package prob

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat/distuv"
)

// betas mixes Beta(k+1, n-k+1), for k from 0 to n.
func betas(n float64, weight func(k float64) float64) Mixture {
	var m Mixture
	for k := 0.0; k <= n; k++ {
		m.Weights, m.Laws = append(m.Weights, weight(k)), append(m.Laws, law("Beta", k+1, n-k+1))
	}
	return m
}

func TestMixtureAgreesWithGonum(t *testing.T) {
	assertAgrees(t, distuv.Uniform{Min: 0, Max: 2}, Mixture{[]float64{1, 0, 3}, []Law{
		law("Uniform").moved(0, 0.5), law("StudentsT", 1), law("Uniform").moved(0.5, 1.5),
	}})
	assertAgrees(t, distuv.Laplace{Mu: 1, Scale: 2}, Mixture{[]float64{0.5, 0.5}, []Law{
		law("Exponential", 1).moved(1, 2), law("Exponential", 1).moved(1, -2).on(-inf, 1-1e-13),
	}})
	assertAgrees(t, distuv.Beta{Alpha: 2, Beta: 1}, betas(30, func(k float64) float64 { return k }))
}

func TestMixtureOfManyBetas(t *testing.T) {
	m := betas(2000, distuv.Binomial{N: 2000, P: 0.3}.Prob)
	x := m.Quantile(0.975)
	want := 0.0
	for i, l := range m.Laws {
		want += m.Weights[i] * distuv.Beta{Alpha: l.Params[0], Beta: l.Params[1]}.CDF(x)
	}
	assertClose(t, want, 0.975)
	assertClose(t, 601.0/2002, m.Mean())
	assert.Contains(t, m.String(), "and 1993 more")
}

func TestMixtureWithAtoms(t *testing.T) {
	m := Mixture{[]float64{0.3, 0.5, 0.2}, []Law{{Family: "Point"}, law("Normal", 0, 1), law("Poisson", 2).moved(0, 3)}}
	assertClose(t, math.Log(0.3+0.2*math.Exp(-2)), m.LogProb(0))
	assertClose(t, 0.5*distuv.UnitNormal.Prob(1), m.Prob(1))
	assertClose(t, 0.4*math.Exp(-2), m.Prob(3))
	for _, x := range []float64{0, 3, 12} {
		assert.Equal(t, x, m.Quantile(m.CDF(x)))
		assert.Equal(t, x, m.Quantile(m.CDF(x)-m.Prob(x)/2))
	}
	assertInverts(t, m)
}

func TestMixtureOfDistantLaws(t *testing.T) {
	gap := Mixture{[]float64{0.25, 0.75}, []Law{law("Uniform"), law("Uniform").moved(5, 1)}}
	assert.Equal(t, 1.0, gap.Quantile(0.25))
	assertInverts(t, gap)
	assert.Equal(t, "Mixture(0.25: Uniform(0, 1), 0.75: 5 + Uniform(0, 1))", gap.String())

	far := Mixture{[]float64{0.5, 0.5}, []Law{law("Normal", 1e15, 1), law("Normal", 1e15+2, 1)}}
	assertClose(t, 2, far.Variance())

	light := Mixture{[]float64{1, 1e-200}, []Law{law("Normal", 0, 1), law("Normal", 1e200, 1)}}
	assertClose(t, 1, light.Mean())
	assertClose(t, 1e200, light.Variance())
	assertClose(t, 1e-200, light.Survival(100))
	assertInverts(t, light)

	light.Laws[1] = law("Pareto", 1)
	assertClose(t, inf, light.Mean())
	assertClose(t, inf, light.Variance())
}

func TestMixtureStringMergesEqualLaws(t *testing.T) {
	m := Mixture{[]float64{0.125, 0.25, 0.125, 0.25, 0.25}, []Law{
		{Family: "Point"}, law("Gamma", 2, 1), law("Normal", 0, 1).moved(0, 0), {Family: "Point", Shift: 1}, law("Gamma", 2, 1),
	}}
	assert.Equal(t, "Mixture(0.25: Point(0), 0.5: Gamma(2, 1), 0.25: Point(1))", m.String())
	assert.Equal(t, []float64{0.125, 0.25, 0.125, 0.25, 0.25}, m.Weights)
}

func TestMixturePanics(t *testing.T) {
	for _, weights := range [][]float64{nil, {0}, {-1}, {nan}, {1, 1}} {
		assert.Panics(t, func() { Mixture{weights, []Law{law("Uniform")}}.Mean() }, "%v", weights)
	}
}

func TestCategorical(t *testing.T) {
	c := NewCategorical([]float64{3, -1, 7, 3, 0.5}, []float64{0.25, 0.25, 0, 0.125, 0.375})
	assert.Equal(t, Categorical{[]float64{-1, 0.5, 3}, []float64{0.25, 0.375, 0.375}}, c)
	assert.Equal(t, "Categorical(-1: 0.25, 0.5: 0.375, 3: 0.375)", c.String())
	points := Mixture{Weights: c.Probs}
	for _, x := range c.Values {
		points.Laws = append(points.Laws, Law{Family: "Point", Shift: x})
		assert.Equal(t, x, c.Quantile(c.CDF(x)))
	}
	assertAgrees(t, points, c)
	assertInverts(t, c)
	assert.Equal(t, []float64{0, 1, -inf, -1, 3}, []float64{c.CDF(-2), c.Survival(-2), c.LogProb(0), c.Quantile(0), c.Quantile(1)})

	assertAgrees(t, distuv.Bernoulli{P: 0.75}, Categorical{[]float64{0, 1}, []float64{1, 3}})

	rare := Categorical{[]float64{1e15, 1e15 + 1}, []float64{1, 1e-300}}
	assertClose(t, 1e-300, rare.Variance())
	assertClose(t, 1e-300, rare.Survival(1e15))
	assertClose(t, -1e-300, rare.LogProb(1e15))
	assert.Equal(t, 1e15+1, rare.Quantile(1))
	assert.Panics(t, func() { Categorical{}.Mean() })
}

func BenchmarkMixture(b *testing.B) {
	for name, m := range map[string]Mixture{
		"peaked": betas(2000, distuv.Binomial{N: 2000, P: 0.3}.Prob),
		"flat":   betas(2000, func(float64) float64 { return 1 }),
	} {
		for method, f := range map[string]func(float64) float64{
			"CDF": m.CDF, "Quantile": m.Quantile, "LogProb": m.LogProb, "Variance": func(float64) float64 { return m.Variance() },
		} {
			b.Run(name+"/"+method, func(b *testing.B) {
				for b.Loop() {
					f(0.31)
				}
			})
		}
	}
}
