// Package edges has models that are hard at the edges of their arguments or their draws.
package edges

import (
	"math"

	"github.com/liftgen/liftgen/rt/prob"
	"gonum.org/v1/gonum/stat/distuv"
)

func normal(mu, sigma float64) distuv.Normal { return distuv.Normal{Mu: mu, Sigma: sigma} }

//lift:exact Flat // prob.Law
func flat(t *prob.Trace, ys []float64, width float64) float64 {
	mu := t.Draw(distuv.Uniform{Min: -width, Max: width})
	for _, y := range ys {
		t.Observe(y, normal(mu, 1))
	}
	return mu
}

//lift:exact Above // prob.Law
func above(t *prob.Trace, limit float64) float64 {
	x := t.Draw(normal(0.1, 1))
	t.Require(x > limit)
	return x
}

//lift:exact LogBelow // distuv.Bernoulli
func logBelow(t *prob.Trace, limit float64) bool {
	return math.Log(t.Draw(normal(0, 1))) < limit
}

//lift:exact LogOfUniform // prob.Law
func logOfUniform(t *prob.Trace, lo, hi float64) float64 {
	return math.Log(t.Draw(distuv.Uniform{Min: lo, Max: hi}))
}

//lift:exact SquareBelow // distuv.Bernoulli
func squareBelow(t *prob.Trace, limit float64) bool {
	x := t.Draw(normal(0, 1))
	return x*x < limit
}

//lift:exact Inverted // prob.Law
func inverted(t *prob.Trace, rate float64) float64 {
	return -math.Log(t.Draw(distuv.Uniform{Min: 0, Max: 1})) / rate
}

//lift:exact EvenPower // prob.Law
func evenPower(t *prob.Trace) float64 {
	x := t.Draw(distuv.Uniform{Min: -2, Max: -1})
	t.AddLogWeight(math.Log(x * x))
	return x
}

//lift:exact Folded // prob.Categorical
func folded(t *prob.Trace, size float64) float64 {
	x := t.Draw(normal(0, 1))
	t.Given(math.Abs(x), size)
	return x
}

//lift:exact Squared // prob.Categorical
func squared(t *prob.Trace, square float64) float64 {
	x := t.Draw(normal(0, 1))
	t.Given(x*x, square)
	return x
}

//lift:exact Slope // prob.Law
func slope(t *prob.Trace, m float64) float64 {
	x, y := t.Draw(distuv.Uniform{Min: 0, Max: 1}), t.Draw(distuv.Uniform{Min: 0, Max: 1})
	t.Given(y/x, m)
	return x
}

//lift:exact Decade // distuv.Uniform
func decade(t *prob.Trace, start float64) float64 {
	age := t.Draw(distuv.Uniform{Min: 0, Max: 100})
	t.Given(math.Floor(age/10)*10, start)
	return age
}

//lift:exact Rare // prob.Law
func rare(t *prob.Trace, rate float64) float64 {
	return t.Draw(distuv.Poisson{Lambda: t.Draw(distuv.Gamma{Alpha: 3, Beta: rate})})
}

//lift:exact Gain // distuv.Bernoulli
func gain(t *prob.Trace, means []float64) bool {
	total := 0.0
	for _, mu := range means {
		total += t.Draw(normal(mu, 1))
	}
	return total > 0
}

//lift:exact Patience // prob.Law
func patience(t *prob.Trace, p float64, least int) int {
	n := 1
	for !t.Flip(p) {
		n++
	}
	t.Require(n >= least)
	return n
}

//lift:exact Gap // prob.Mixture
func gap(t *prob.Trace) float64 {
	a, b := t.Draw(normal(0, 1)), t.Draw(normal(0, 1))
	if t.Flip(0.5) {
		b = a
	}
	return b - a
}

//lift:exact Switching // prob.Categorical
func switching(t *prob.Trace, n int, leave []float64) int {
	state := 0
	for range n {
		if t.Flip(leave[state]) {
			state = 1 - state
		}
	}
	return state
}

//lift:exact Urn // prob.Categorical
func urn(t *prob.Trace, n, red, all int) int {
	k := 0
	for i := range n {
		if t.Flip(float64(red-k) / float64(all-i)) {
			k++
		}
	}
	return k
}

//lift:exact Bursts // prob.Categorical
func bursts(t *prob.Trace, counts, rates []float64, next [][]float64) int {
	state := 0
	for _, k := range counts {
		state = t.Categorical(next[state])
		t.Observe(k, distuv.Poisson{Lambda: rates[state]})
	}
	return state
}

//lift:exact ThreeRunning // distuv.Bernoulli
func threeRunning(t *prob.Trace, n int, p float64) bool {
	run := 0
	for range n {
		if t.Flip(p) {
			run++
		} else {
			run = 0
		}
		if run == 3 {
			return true
		}
	}
	return false
}

//lift:exact Second // prob.Categorical
func second(t *prob.Trace, n int) int {
	k := 0
	for i := range n {
		if t.Flip(0.4) {
			k++
		}
		if k == 2 {
			return i
		}
	}
	return n
}

//lift:exact Twice // distuv.Bernoulli
func twice(t *prob.Trace, n int) bool {
	last := false
	for range n {
		h := t.Flip(0.6)
		if h && last {
			return true
		}
		last = h
	}
	return false
}

//lift:exact Accept // prob.Mixture
func accept(t *prob.Trace, n int) float64 {
	for range n {
		if x := t.Draw(normal(0, 1)); x > 0.5 {
			return x
		}
	}
	return 0
}

//lift:exact Sticky // prob.Categorical
func sticky(t *prob.Trace, n int) int {
	regime := 0
	for range n {
		if t.Flip(0.25) {
			regime = t.IntN(3)
		}
	}
	return regime
}

//lift:exact FewLow // prob.Categorical
func fewLow(t *prob.Trace) int {
	low := 0
	for range 3 {
		if t.Draw(distuv.Uniform{Min: 0, Max: 2}) < 1 {
			low++
		}
		t.Require(low < 3)
	}
	return low
}
