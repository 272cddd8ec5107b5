package prob

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat/distuv"
)

type embedding struct{ distuv.Normal }

func TestDrawFollowsTheSeed(t *testing.T) {
	src := rand.NewPCG(1, 1)
	for _, d := range []distuv.Rander{
		distuv.AlphaStable{Alpha: 2, C: 1}, distuv.Bernoulli{P: 0.3}, distuv.Beta{Alpha: 2, Beta: 0.5},
		distuv.Binomial{N: 10, P: 0.3}, distuv.Binomial{N: 1000, P: 0.3}, distuv.Binomial{N: 100, P: 1}, distuv.Binomial{N: 100},
		distuv.NewCategorical([]float64{1, 0, 3}, src), distuv.Chi{K: 3}, distuv.ChiSquared{K: 3},
		distuv.Exponential{Rate: 2}, distuv.F{D1: 3, D2: 20}, distuv.Gamma{Alpha: 0.1, Beta: 2},
		distuv.GumbelRight{Beta: 1}, distuv.InverseGamma{Alpha: 9, Beta: 1}, distuv.Laplace{Scale: 1},
		distuv.LogNormal{Sigma: 0.3}, distuv.NoncentralT{Nu: 9, Mu: 1}, distuv.Normal{Sigma: 1, Src: src},
		distuv.Pareto{Xm: 1, Alpha: 9}, distuv.Poisson{}, distuv.Poisson{Lambda: 3}, distuv.Poisson{Lambda: 300},
		distuv.StudentsT{Sigma: 1, Nu: 9}, distuv.NewTriangle(0, 3, 1, src), distuv.Uniform{Max: 2},
		distuv.Weibull{K: 2, Lambda: 1, Src: src}, embedding{distuv.UnitNormal},
	} {
		pointer := reflect.New(reflect.TypeOf(d))
		pointer.Elem().Set(reflect.ValueOf(d))
		const n = 2000
		first, second, sum := NewTrace(7), NewTrace(7), 0.0
		for range n {
			x := first.Draw(d)
			if x != second.Draw(pointer.Interface().(distuv.Rander)) {
				t.Fatalf("%T does not follow the seed", d)
			}
			sum += x
		}
		assert.Equal(t, d, pointer.Elem().Interface())
		assert.InDelta(t, d.(interface{ Mean() float64 }).Mean(), sum/n, 0.3+sum/n/100, "%#v", d)
	}
	assert.Equal(t, rand.NewPCG(1, 1), src)
}

func TestChoices(t *testing.T) {
	const n = 20_000
	var flips, ints, picks [3]float64
	for seed := range uint64(n) { // the first draws of consecutive seeds are independent
		trace := NewTrace(seed)
		if trace.Flip(0.3) {
			flips[0] += 1.0 / n
		}
		ints[trace.IntN(3)] += 1.0 / n
		picks[trace.Categorical([]float64{0.5e308, 0, 1.5e308})] += 1.0 / n
		assert.True(t, trace.Flip(1) && !trace.Flip(0))
	}
	assert.InDelta(t, 0.3, flips[0], 0.015)
	assert.InDeltaSlice(t, []float64{1.0 / 3, 1.0 / 3, 1.0 / 3}, ints[:], 0.015)
	assert.InDeltaSlice(t, []float64{0.25, 0, 0.75}, picks[:], 0.015)
	assert.Zero(t, picks[1])
}

func TestBadParameters(t *testing.T) {
	trace := NewTrace(1)
	_, _, line, _ := runtime.Caller(0)
	for i, f := range []func(){
		func() { trace.Flip(1.5) },
		func() { trace.Flip(nan) },
		func() { trace.IntN(0) },
		func() { trace.Categorical([]float64{1, -1}) },
		func() { trace.Categorical([]float64{nan}) },
		func() { trace.Categorical([]float64{0, 0}) },
		func() { trace.Categorical(nil) },
	} {
		func() {
			defer func() {
				assert.Equal(t, fmt.Sprint("trace_test.go:", line+2+i), recover().(*ParameterError).Position)
			}()
			f()
		}()
	}
}

func TestLogWeight(t *testing.T) {
	trace := NewTrace(1)
	trace.Observe(1, distuv.Exponential{Rate: 1})
	trace.AddLogWeight(-2)
	trace.Require(true)
	trace.Given(3, 3)
	assert.Equal(t, -3.0, trace.LogWeight())
	trace.Given(3, 4)
	trace.AddLogWeight(inf)
	assert.Equal(t, -inf, trace.LogWeight())
}

func TestObserveAtTheEdge(t *testing.T) {
	for _, c := range []struct {
		d       distuv.LogProber
		x, want float64
	}{
		{distuv.Poisson{}, 0, 0}, {&distuv.Poisson{}, 0, 0}, {distuv.Poisson{}, 1, -inf},
		{distuv.Binomial{N: 3}, 0, 0}, {distuv.Binomial{N: 3}, 3, -inf}, {distuv.Binomial{P: 1}, 0, 0},
		{distuv.Binomial{N: 3, P: 1}, 3, 0}, {distuv.Binomial{N: 3, P: 1}, 0, -inf},
		{distuv.ChiSquared{K: 2}, 0, -math.Ln2}, {distuv.Chi{K: 1}, 0, math.Ln2 + distuv.UnitNormal.LogProb(0)},
		{distuv.Weibull{K: 1, Lambda: 2}, 0, -math.Ln2}, {distuv.F{D1: 2, D2: 3}, 0, 0}, {distuv.F{D1: 3, D2: 3}, -1, -inf},
		{distuv.LogNormal{Sigma: 1}, 0, -inf}, {distuv.InverseGamma{Alpha: 1, Beta: 1}, 0, -inf},
		{distuv.Normal{Sigma: -1}, 0, nan},
	} {
		trace := NewTrace(1)
		trace.Observe(c.x, c.d)
		assertClose(t, c.want, trace.LogWeight(), fmt.Sprintf("%#v", c.d), c.x)
	}
}
