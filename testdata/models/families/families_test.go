package families

import (
	"errors"
	"math"
	"testing"

	"github.com/liftgen/liftgen/rt/prob"
	"gonum.org/v1/gonum/stat/distuv"

	"models/check"
)

func pdf(x, mu, sigma float64) float64 { return distuv.Normal{Mu: mu, Sigma: sigma}.Prob(x) }

func TestQuadrature(t *testing.T) {
	seen := []float64{0.5, 2}
	likelihood := func(mu, sigma float64) float64 { return pdf(0.5, mu, sigma) * pdf(2, mu, sigma) }
	prior := distuv.Gamma{Alpha: 2, Beta: 2}
	check.Of(Mean(3, seen)).HasDensity(t, func(mu float64) float64 { return pdf(mu, 1, 2) * likelihood(mu, 3) }, -20, 20)
	check.Of(Precision(1, seen)).HasDensity(t, func(tau float64) float64 { return prior.Prob(tau) * likelihood(1, 1/math.Sqrt(tau)) }, 0, 25)
	check.Of(Deviation(seen)).HasDensity(t, func(s float64) float64 { return prior.Prob(1/(s*s)) * 2 / (s * s * s) * likelihood(0, s) }, 0, 10, 200, 5000)
	check.Of(FlatDeviation(seen)).HasDensity(t, func(s float64) float64 { return pdf(0.7, 0, s) * likelihood(0, s) / 5 }, 0, 5)
	check.Of(Window(seen)).HasDensity(t, func(float64) float64 { return 1.0 / 24 }, 1, 1.5)
	check.Of(Tank([]float64{3, 2, 1, 1, 1, 1})).HasDensity(t, func(m float64) float64 { return 2 * math.Pow(m, -9) }, 3, 30, 1000)
	check.Of(FlatTank(seen)).HasDensity(t, func(m float64) float64 { return 1 / (5 * m * m) }, 2, 6)
	check.Of(Narrow(0.2, 0.7, []bool{true, false, true})).HasDensity(t, func(p float64) float64 { return 2 * p * p * (1 - p) }, 0.2, 0.7)
	check.Of(Percent([]float64{1, 0, 1})).HasDensity(t, func(x float64) float64 { return x * x * (100 - x) / 1e8 }, 0, 100)
	check.Of(Positive(0.5, seen)).HasDensity(t, func(mu float64) float64 { return pdf(mu, 1, 2) * likelihood(mu, 2) }, 0.5, 4)
	check.Of(Capped([]float64{3, 5})).HasDensity(t, func(r float64) float64 { return math.Pow(r, 8) * math.Exp(-2*r) / 2880 }, 0, 4)
	check.Of(Capped(nil)).Is(t, 2, 4.0/3, 0)
	check.Of(Peak(1)).HasDensity(t, func(x float64) float64 { return math.Exp(-math.Abs(x)) / 2 * pdf(1, x, 1) }, -12, 0, 12)
	check.Of(Polynomial()).HasDensity(t, func(p float64) float64 { return 6 * p * (1 - p) * (1 - p*p) }, 0, 1)
	check.Of(Heavy(1)).Is(t, 1, 4.0/3, 0)
	check.Of(Stretched(1, -2)).Is(t, -2, 3, 0)
	check.Of(Stretched(1, 0)).Is(t, 1, 0, 0)
}

func TestEdges(t *testing.T) {
	check.Of(Wins(0)).Is(t, 0, 0, 0)
	check.Of(Wins(1)).Is(t, 9, 0, 0)
	check.Of(Arrivals(0, 2)).Is(t, 2, 2, 0)
	check.Of(Share(0, 0)).Is(t, 0.25, 0.0625, 0)
	check.Of(AtLeastOne(math.Inf(1))).Is(t, 1.5/-math.Expm1(-1.5), math.NaN(), math.Log(-math.Expm1(-1.5)))

	// Tiny is not zero.
	check.Of(Mean(1, []float64{1001})).Is(t, 801, 0.8, distuv.Normal{Sigma: math.Sqrt(5)}.LogProb(1000))
	if got, err := Positive(-1e3, []float64{-500, -500}); err != nil || got.LogEvidence > -1e4 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestErrors(t *testing.T) {
	check.Of(Mean(-2, []float64{1})).Rejects(t, "families.go:15: distuv.Normal's Sigma is -2, and must be positive and finite")
	check.Of(Mean(1, []float64{1, math.NaN()})).Rejects(t, "the observed value is NaN, and must be finite")
	check.Of(Mean(1, check.Fill(1000, func(i int) float64 { return 1 / float64(i-500) }))).Rejects(t, "the observed value is +Inf, and must be finite")
	check.Of(Wins(1.5)).Rejects(t, "distuv.Binomial's P is 1.5, and must be between 0 and 1")
	check.Of(Share(2.5, 1)).Rejects(t, "distuv.Binomial's N is 2.5, and must be a whole number that is not negative")
	check.Of(Narrow(0.5, 1.25, []bool{true})).Rejects(t, "Flip's probability is 1.25, and must be between 0 and 1")
	check.Of(Narrow(0.5, 0.25, nil)).Rejects(t, "distuv.Uniform's Max - Min is -0.25, and must be positive and finite")
	check.Of(Source([]float64{1, -1}, []float64{0, 0}, 0)).Rejects(t, "one of Categorical's weights is -1, and must be finite and not negative")
	check.Of(Share(3, 4)).Fails(t, prob.ErrImpossible)
	check.Of(Share(3, 0.5)).Fails(t, prob.ErrImpossible)
	check.Of(Window([]float64{0, 2.5})).Fails(t, prob.ErrImpossible)
	check.Of(Die([]int{20})).Fails(t, prob.ErrImpossible)
	if _, err := Wait(math.NaN()); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v for a weight of NaN", err)
	}
}

func TestPanicsWhereSomeRunDoes(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("it does not panic")
		}
	}()
	_, _ = Source([]float64{1, 1}, []float64{0}, 0)
}
