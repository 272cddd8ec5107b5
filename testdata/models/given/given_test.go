package given

import (
	"math"
	"testing"

	"github.com/liftgen/liftgen/rt/prob"
	"gonum.org/v1/gonum/stat/distuv"

	"models/check"
)

func pdf(x, mu, sigma float64) float64     { return normal(mu, sigma).Prob(x) }
func gamma(x, alpha, beta float64) float64 { return distuv.Gamma{Alpha: alpha, Beta: beta}.Prob(x) }

func TestJacobians(t *testing.T) {
	check.Of(Noisy([]float64{2, -0.5}, []float64{3, 1})).HasDensity(t, func(mu float64) float64 {
		return pdf(mu, 1, 2) * pdf(3, 2*mu, 2) * pdf(1, -0.5*mu, 0.5)
	}, -15, 15)
	check.Of(Stored([]float64{2, 0.5})).HasDensity(t, func(mu float64) float64 {
		return pdf(mu, 1, 2) * distuv.LogNormal{Mu: mu, Sigma: 1}.Prob(2) * distuv.LogNormal{Mu: mu, Sigma: 1}.Prob(0.5)
	}, -15, 15)
	check.Of(Stored([]float64{2, -1})).Fails(t, prob.ErrImpossible)
	check.Of(Ratio(0.7)).HasDensity(t, func(x float64) float64 { return gamma(x, 2, 1) * gamma(0.7, 1, 3*x) }, 0, 30)
	check.Of(Area(3)).HasDensity(t, func(w float64) float64 {
		return distuv.LogNormal{Sigma: 1}.Prob(w) * distuv.LogNormal{Mu: 1 + math.Log(w), Sigma: 1}.Prob(3)
	}, 0, 0.1, 5, 1000)
	check.Of(Part(4)).HasDensity(t, func(a float64) float64 { return gamma(a, 2, 1) * gamma(4-a, 3, 1) }, 0, 4)
	check.Of(Part(-1)).Fails(t, prob.ErrImpossible)
	check.Of(Squashed(0.8)).HasDensity(t, func(mu float64) float64 { return pdf(mu, 0, 1) * pdf(math.Log(4), mu, 1) / 0.16 }, -12, 12)
	check.Of(Squashed(1.2)).Fails(t, prob.ErrImpossible)
	check.Of(Decibels(10)).HasDensity(t, func(r float64) float64 { return gamma(r, 2, 1) * gamma(10, 1, r) * math.Ln10 }, 0, 8)
	check.Of(Size(0.5)).HasOdds(t, pdf(0.5, 1, 1), pdf(-0.5, 1, 1))
	up, down := pdf(2, 1, 1)/4, pdf(-2, 1, 1)/4
	check.Of(Root(4)).Is(t, 2*(up-down)/(up+down), math.NaN(), math.Log(up+down))
}

func TestMassAndDensity(t *testing.T) {
	check.Of(Timeout(3, []float64{1, 3, 0.5})).HasDensity(t, func(r float64) float64 { return gamma(r, 2, 1) * r * r * math.Exp(-4.5*r) }, 0, 15)
	check.Of(Timeout(3, []float64{4})).Fails(t, prob.ErrImpossible)
	seen := func(level float64) float64 { d := normal(level, 0.5); return d.CDF(0) * d.Prob(0.4) * d.Survival(1) }
	check.Of(Saturated([]float64{0, 0.4, 1})).HasOdds(t, 0.25*seen(1.25), 0.75*seen(0.25))
	check.Of(Raw(1)).HasDensity(t, func(x float64) float64 { return pdf(x, 0.5, 1) }, 1, 14)
	check.Of(Raw(0.25)).Is(t, 0.25, 0, math.Log(pdf(0.25, 0.5, 1)))
	check.Of(Grade(4)).HasOdds(t, 0, 0.05)
	check.Of(Grade(3)).HasOdds(t, 0.45/10, 0.45/4)
	check.Of(Dry([]float64{0, 1.5, 0})).HasDensity(t, func(p float64) float64 { return p * p * (1 - p) * gamma(1.5, 1, 2) }, 0, 1)
	check.Of(Rounded(-2)).HasDensity(t, func(x float64) float64 { return pdf(x, 0, 2) }, -2, -1)
	check.Of(Rounded(0.5)).Fails(t, prob.ErrImpossible)
	check.Of(Calls(8)).Is(t, 2, 1.5, distuv.Poisson{Lambda: 4}.LogProb(8))
}

func TestSeveralDraws(t *testing.T) {
	check.Of(Collision(0, 2, 3)).Is(t, 0, 1, math.Log(pdf(3, 2, 4)))
	check.Of(Collision(2, 0, 3)).Is(t, 1.5, 0, math.Log(pdf(3, 0, 2)))
	check.Of(Shared(1e9, 5e8)).Is(t, 5e8/(1e9+1), 1/(1e9+1), math.Log(pdf(5e8, 0, math.Sqrt(1e18+1e9))))
	check.Of(Twice(3, 1)).Is(t, 1.5, 1.0/6, math.Log(pdf(3, 0, math.Sqrt(3))*pdf(1, 0, math.Sqrt2)))
	check.Of(Steps([]float64{1, 3})).HasDensity(t, func(d float64) float64 { return pdf(d, 0, 1) * pdf(1, d, 1) * pdf(2, d, 1) }, -10, 10)
	got, err := Bodies([]float64{1, 2, 2}, 9)
	if err != nil {
		t.Fatal(err)
	}
	check.Of(prob.Exact[distuv.Normal]{Dist: got.Dist[1], LogEvidence: got.LogEvidence}, nil).Is(t, 2, 5.0/9, math.Log(pdf(9, 0, 3)))
}
