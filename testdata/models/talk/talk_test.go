package talk

import (
	"math"
	"testing"

	"github.com/liftgen/liftgen/rt/prob"
	"gonum.org/v1/gonum/stat/distuv"

	"models/check"
)

var some = math.NaN()

func TestSmall(t *testing.T) {
	check.Of(ByIntercept()).Is(t, 0.25, 1.0/48, -math.Ln2)
	check.Of(BySlope()).Is(t, 1.0/3, 1.0/72, -3*math.Ln2)
	check.Of(Bright(1)).Is(t, 0.775282896450824, some, some)
	check.Of(Bright(0.5)).Is(t, 0.109231772573036, some, some)
	check.Of(Bright(1.5)).Fails(t, prob.ErrImpossible)
	check.Of(Bias([]bool{false, true, true})).Is(t, 0.6, 0.04, -math.Log(12))
	check.Of(Next([]bool{false, true, true})).Is(t, 0.6, 0.24, -math.Log(12))
	check.Of(Bias(nil)).Is(t, 0.5, 1.0/12, 0)
	check.Of(BobSick(3, 0, 1)).HasOdds(t, 0.125, 0.725)
	check.Of(Rate([]Period{{2, 3}, {0.5, 0}})).Is(t, 1.42857142857143, 0.408163265306122, -2.79807893967711)
	check.Of(Rate([]Period{{2, -1}})).Fails(t, prob.ErrImpossible)
	check.Of(Rate([]Period{{0, 0}})).Is(t, 2, 2, 0)
	check.Of(Rate([]Period{{0, 1}})).Fails(t, prob.ErrImpossible)
	check.Of(Rate([]Period{{-3, 1}})).Rejects(t, "distuv.Poisson's Lambda is -3, and must be finite and not negative")
	check.Of(First(2, 0.5, 3)).Is(t, 1, 0.2, -2.34865748942172)
	check.Of(Measured(0, []float64{-1.4, 1.0, -0.2})).Is(t, 0.0461538461538462, 1.30769230769231, -6.66082873988325)
	check.Of(Prevalence([]bool{true, false, false, true})).Is(t, 0.42431232406163, 0.0401125873608159, -3.27711370726905)
	check.Of(Expanded()).Is(t, 0.6, 0.04, -math.Log(12))
	check.Of(Odds(2)).Is(t, 0.6, 0.04, -math.Log(12))
	check.Of(Tilted(2)).Is(t, 2, 4.0/3, -0.523248143764548)
	check.Of(Position([]float64{0.5, 1.5, 1})).Is(t, 0.624493359107065, 0.304608093783127, -4.20007816369173)
}

func TestLarge(t *testing.T) {
	check.Of(Bias(check.Fill(30_000_000, func(i int) bool { return i%3 == 0 }))).Is(t, 0.333333344444444, 7.40740679012351e-9, -19095433.4902985)
	check.Of(BobSick(8_000_000_000, 0, 1)).HasOdds(t, 0.125, 0.725)
	check.Of(Measured(1e9, []float64{1e9 - 1.5, 1e9 + 1, 1e9 - 0.25})).Is(t, 1e9, 1.30769230769231, -6.82054027834479)
	check.Of(Prevalence(check.Fill(2000, func(i int) bool { return i%5 == 0 }))).Is(t, 0.169453752286333, 0.000121009168175029, -1003.88799240694)
	check.Of(Position(check.Fill(100_000, func(i int) float64 { return float64(i % 7) }))).Is(t, 1.97725241034664, 0.293267810894428, -354557.214798415)
}

// Long data are first added up in float64s, which must not show however far from 0 they lie.
func TestFarFromZero(t *testing.T) {
	about := func(origin float64) (prob.Exact[distuv.Normal], error) {
		return Measured(origin, check.Fill(5000, func(i int) float64 { return origin + float64(i%13)/8 }))
	}
	want, _ := about(0)
	for _, origin := range []float64{1e2, 1e4, 1e6, 1e9, -1e13} {
		check.Of(about(origin)).Is(t, origin+want.Dist.Mu, want.Dist.Variance(), want.LogEvidence)
	}
}
