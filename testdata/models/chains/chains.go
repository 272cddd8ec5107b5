// Package chains has models in which each turn reads the one before.
package chains

import (
	"github.com/liftgen/liftgen/rt/prob"
	"gonum.org/v1/gonum/stat/distuv"
)

func normal(mu, sigma float64) distuv.Normal { return distuv.Normal{Mu: mu, Sigma: sigma} }

//lift:exact Walk // distuv.Normal
func walk(t *prob.Trace, seen []float64) float64 {
	x := t.Draw(normal(0, 1))
	for _, y := range seen {
		x += t.Draw(normal(0, 0.5))
		t.Observe(y, normal(x, 2))
	}
	return x
}

//lift:exact Forecast // distuv.Normal
func forecast(t *prob.Trace, decay float64, seen []float64) float64 {
	x := t.Draw(normal(0, 1))
	for i := 0; i < len(seen); i++ {
		t.Observe(seen[i], normal(x, 2))
		x = decay*x + 0.5*t.Draw(normal(0, 1))
	}
	return t.Draw(normal(x, 2))
}

//lift:exact Unseen // distuv.Normal
func unseen(t *prob.Trace, n int) float64 {
	x := t.Draw(normal(1, 1))
	for range n {
		x = t.Draw(normal(0.9*x, 1))
	}
	return x
}

//lift:exact FromRest // distuv.Normal
func fromRest(t *prob.Trace, seen []float64) float64 {
	x := 0.0
	for _, y := range seen {
		x = t.Draw(normal(x, 1))
		t.Observe(y, normal(x, 2))
	}
	return x
}

//lift:exact Start // distuv.Normal
func start(t *prob.Trace, seen []float64) float64 {
	first := t.Draw(normal(0, 1))
	x := first
	for _, y := range seen {
		x = t.Draw(normal(x, 1))
		t.Observe(y, normal(x, 2))
	}
	return first
}

//lift:exact Drift // distuv.Normal
func drift(t *prob.Trace, seen []float64, missing []bool) float64 {
	drift, x := t.Draw(normal(0, 0.5)), t.Draw(normal(0, 1))
	for i, y := range seen {
		if x = t.Draw(normal(x+drift, 1)); !missing[i] {
			t.Observe(y, normal(x, 2))
		}
	}
	return drift
}

type motion struct{ Position, Velocity float64 }

//lift:exact Track // struct{Position distuv.Normal; Velocity distuv.Normal}
func track(t *prob.Trace, seen []float64) motion {
	m := motion{t.Draw(normal(0, 1)), t.Draw(normal(0, 0.5))}
	for _, y := range seen {
		m.Position += m.Velocity
		m.Velocity += t.Draw(normal(0, 0.25))
		t.Observe(y, normal(m.Position, 2))
	}
	return m
}

//lift:exact Path // distuv.Normal
func path(t *prob.Trace, seen []float64) float64 {
	xs := make([]float64, len(seen))
	xs[0] = t.Draw(normal(0, 1))
	for i := 1; i < len(xs); i++ {
		xs[i] = t.Draw(normal(xs[i-1], 1))
	}
	for i, y := range seen {
		t.Observe(y, normal(xs[i], 2))
	}
	return xs[len(xs)-1]
}

//lift:exact Smooth // []distuv.Normal
func smooth(t *prob.Trace, seen []float64) []float64 {
	xs, x := make([]float64, len(seen)), t.Draw(normal(0, 1))
	for i, y := range seen {
		x = t.Draw(normal(x, 1))
		xs[i] = x
		t.Observe(y, normal(x, 2))
	}
	return xs
}

//lift:exact Series // distuv.Normal
func series(t *prob.Trace, runs [][]float64) float64 {
	offset := t.Draw(normal(0, 1))
	for _, seen := range runs {
		x := t.Draw(normal(0, 1))
		for _, y := range seen {
			x += t.Draw(normal(0, 0.5))
			t.Observe(y, normal(x+offset, 3))
		}
	}
	return offset
}

//lift:exact Sum // distuv.Normal
func sum(t *prob.Trace, means []float64) float64 {
	total := t.Draw(normal(0, 1))
	for _, mu := range means {
		total += t.Draw(normal(mu, 1))
	}
	return total
}

//lift:exact Rain // distuv.Bernoulli
func rain(t *prob.Trace, umbrella []bool) bool {
	rain := t.Flip(0.5)
	for _, seen := range umbrella {
		if rain {
			rain = t.Flip(0.7)
		} else {
			rain = t.Flip(0.3)
		}
		p := 0.2
		if rain {
			p = 0.9
		}
		t.Require(t.Flip(p) == seen)
	}
	return rain
}

var (
	moves   = [][]float64{{8, 1, 1}, {1, 3, 1}, {0, 1, 2}}
	centres = []float64{0, 1, 3}
)

//lift:exact Regimes // []prob.Categorical
func regimes(t *prob.Trace, seen []float64) []int {
	state, states := 0, []int{}
	for _, y := range seen {
		state = t.Categorical(moves[state])
		t.Observe(y, normal(centres[state], 1.5))
		states = append(states, state)
	}
	return states
}

//lift:exact Switching // prob.Categorical
func switching(t *prob.Trace, seen []float64) int {
	state := t.IntN(3)
	for _, y := range seen {
		if t.Flip(0.3) {
			state = (state + 1) % 3
		}
		t.Observe(y, normal(centres[state], 1.5))
	}
	return state
}

//lift:exact Sticky // distuv.Beta
func sticky(t *prob.Trace, states []bool) float64 {
	stay, last := t.Draw(distuv.Beta{Alpha: 2, Beta: 2}), false
	for _, s := range states {
		t.Require(t.Flip(stay) == (s == last))
		last = s
	}
	return stay
}
