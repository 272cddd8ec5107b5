package integrals

import (
	"math"
	"testing"

	"github.com/liftgen/liftgen/rt/prob/probtest"
	"gonum.org/v1/gonum/stat/distuv"

	"models/check"
)

func TestChosenInputs(t *testing.T) {
	probtest.Agree(t, better, Better, 6.0, 2.0, 5.0, 3.0)
	probtest.Agree(t, pumps, Pumps, []float64{1, 2, 0.5}, []float64{1, 3})
	probtest.Agree(t, screening, Screening, 9.0, 4.0)
	probtest.Agree(t, changePoint, Change, []float64{2, 3, 0, 1, 0})
	probtest.Agree(t, background, Background, []float64{2, 3, 1})
	probtest.Agree(t, effects, Effects, 3, []int{0, 2, 2, 0}, []float64{1, -2, -1, 2})
	probtest.Agree(t, regression, Regression, 2, []row{{[]float64{1, 2}, 4}, {[]float64{1, 3}, 7}, {[]float64{2, 3}, 6}})
}

func TestBetterByQuadrature(t *testing.T) {
	a, b := distuv.Beta{Alpha: 120.5, Beta: 880.5}, distuv.Beta{Alpha: 140.5, Beta: 860.5}
	want := check.Integral(func(p float64) float64 { return b.Prob(p) * a.CDF(p) }, 0, 0.4)
	check.Of(Better(1000, 120, 1000, 140)).Is(t, want, math.NaN(), math.NaN())
}

func TestLarge(t *testing.T) {
	check.Of(Better(1e8, 1e6, 1e8, 1e6)).Is(t, 0.5, 0.25, math.NaN())
	got, err := Change(check.Fill(20_000, func(i int) float64 { return float64(i%3 + 9*(i/15_000)) }))
	if err != nil || math.Abs(got.Dist.Year.Mean()-15_000) > 0.1 {
		t.Errorf("got %v, %v", got.Dist.Year, err)
	}
	const groups = 2000
	effects, err := Effects(groups, check.Fill(100*groups, func(i int) int { return i % groups }), check.Fill(100*groups, func(i int) float64 { return float64(i%2*2 - 1) }))
	if err != nil {
		t.Fatal(err)
	}
	check.Near(t, "an effect", effects.Dist[1].Mu, 25.0/26)
}
