package edges

import (
	"errors"
	"math"
	"testing"

	"github.com/liftgen/liftgen/rt/prob"
	"github.com/liftgen/liftgen/rt/prob/probtest"

	"models/check"
)

var unknown, unit = math.NaN(), normal(0, 1)

func TestFarBoundsLoseNoDigits(t *testing.T) {
	for _, width := range []float64{1e6, 1e17, 1e300} {
		check.Of(Flat([]float64{0.1}, width)).Is(t, 0.1, 1, -math.Log(2*width))
		check.Of(Above(-width)).Is(t, 0.1, 1, 0)
	}
	check.Of(Above(math.Inf(-1))).Is(t, 0.1, 1, 0)
	check.Of(LogOfUniform(0, 1)).Is(t, -1, 1, 0)
	if got, err := Rare(1e17); err != nil || math.Abs(got.Dist.Mean()/3e-17-1) > 1e-9 {
		t.Errorf("got %v, %v; want the mean 3e-17", got, err)
	}
}

func TestNoDataLeaveThePrior(t *testing.T) {
	check.Of(Flat(nil, 3)).Is(t, 0, 3, 0)
	check.Of(Gain(nil)).Is(t, 0, 0, 0)
}

func TestNaN(t *testing.T) {
	check.Of(LogBelow(0)).Is(t, unit.CDF(1)-0.5, unknown, 0)
	check.Of(LogOfUniform(-1, 1)).Fails(t, errors.ErrUnsupported)
	check.Of(Inverted(0)).Fails(t, errors.ErrUnsupported)
}

func TestGivenZero(t *testing.T) {
	check.Of(Folded(0)).Is(t, 0, 0, math.Ln2+unit.LogProb(0))
	check.Of(Slope(0)).Is(t, 2.0/3, 1.0/18, -math.Ln2)
	check.Of(Squared(0)).Fails(t, errors.ErrUnsupported)
	check.Of(Squared(-1)).Fails(t, prob.ErrImpossible)
}

func TestValues(t *testing.T) {
	check.Of(SquareBelow(4)).Is(t, unit.CDF(2)-unit.CDF(-2), unknown, 0)
	check.Of(EvenPower()).HasDensity(t, func(x float64) float64 { return x * x }, -2, -1)
	check.Of(Decade(30)).Is(t, 35, 100.0/12, math.Log(0.1))
	check.Of(Decade(35)).Fails(t, prob.ErrImpossible)
	check.Of(Gain([]float64{1, 2})).Is(t, unit.CDF(3/math.Sqrt2), unknown, 0)
	check.Of(Patience(0.25, 3)).Is(t, 6, 12, 2*math.Log(0.75))
	check.Of(Gap()).Is(t, 0, 1, 0)
}

func TestOnlyStatesThatOccurCount(t *testing.T) {
	check.Of(Switching(2, []float64{0.1, 0.5})).Is(t, 0.14, unknown, 0)
	check.Of(Switching(1, []float64{0.1})).Is(t, 0.1, unknown, 0)
	check.Of(Switching(5, []float64{0, 7})).Is(t, 0, 0, 0)
	check.Of(Switching(2, []float64{1e-30, 7})).Rejects(t, "is 7, and must be between 0 and 1")
	check.Of(Urn(4, 2, 10)).Is(t, 0.8, 4*0.2*0.8*6/9, 0)
	probtest.Agree(t, bursts, Bursts, []float64{0, 2}, []float64{1, 2, 3}, [][]float64{{1, 1, 0}, {1, 3, 0}, {0, 0, 0}})

	for name, call := range map[string]func(){
		"a state without a probability": func() { _, _ = Switching(2, []float64{1e-30}) },
		"a state without a row":         func() { _, _ = Bursts([]float64{0, 2}, []float64{1, 2}, [][]float64{{1, 1}}) },
		"no rows":                       func() { _, _ = Bursts([]float64{0}, []float64{1}, nil) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("some run panics, and the closed form does not")
				}
			}()
			call()
		})
	}
}

func TestTheTurnThatEndsALoopIsDrawn(t *testing.T) {
	check.Of(ThreeRunning(6, 0.5)).Is(t, 20.0/64, unknown, 0)
	check.Of(Twice(3)).Is(t, 0.36+0.4*0.36, unknown, 0)
	probtest.Agree(t, second, Second, 6)
	probtest.Agree(t, accept, Accept, 3)
}

func TestStatesThatDrawsSet(t *testing.T) {
	check.Of(Sticky(2)).Is(t, 1-0.75*0.75, unknown, 0)
	check.Of(FewLow()).Is(t, 9.0/7, unknown, math.Log(7.0/8))
}
