package bench

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/liftgen/liftgen/rt/prob"
)

//lift:exact Coin
func coin(t *prob.Trace, heads []bool) float64 {
	p := t.Draw(distuv.Beta{Alpha: 2, Beta: 2})
	for _, h := range heads {
		t.Require(t.Flip(p) == h)
	}
	return p
}

//lift:exact Level
func level(t *prob.Trace, sigma float64, seen []float64) float64 {
	mu := t.Draw(distuv.Normal{Mu: 0, Sigma: 10})
	for _, y := range seen {
		t.Observe(y, distuv.Normal{Mu: mu, Sigma: sigma})
	}
	return mu
}

//lift:exact Precision
func precision(t *prob.Trace, seen []float64) float64 {
	tau := t.Draw(distuv.Gamma{Alpha: 2, Beta: 2})
	sigma := 1 / math.Sqrt(tau)
	mu := t.Draw(distuv.Normal{Mu: 0, Sigma: sigma})
	for _, y := range seen {
		t.Observe(y, distuv.Normal{Mu: mu, Sigma: sigma})
	}
	return tau
}

//lift:exact Slope
func slope(t *prob.Trace, x, y []float64) float64 {
	a, b := t.Draw(distuv.UnitNormal), t.Draw(distuv.UnitNormal)
	for i := range x {
		t.Observe(y[i], distuv.Normal{Mu: a*x[i] + b, Sigma: 1})
	}
	return a
}

// A Period is a stretch of service.
type Period struct{ Hours, Failures float64 }

//lift:exact FailureRate
func failureRate(t *prob.Trace, history []Period) float64 {
	rate := t.Draw(distuv.Gamma{Alpha: 2, Beta: 1})
	for _, p := range history {
		t.Observe(p.Failures, distuv.Poisson{Lambda: rate * p.Hours})
	}
	return rate
}

//lift:exact WaitingRate
func waitingRate(t *prob.Trace, waits []float64) float64 {
	rate := t.Draw(distuv.Gamma{Alpha: 2, Beta: 1})
	for _, w := range waits {
		t.Observe(w, distuv.Exponential{Rate: rate})
	}
	return rate
}

//lift:exact Greatest
func greatest(t *prob.Trace, seen []float64) float64 {
	most := t.Draw(distuv.Pareto{Xm: 1, Alpha: 2})
	for _, x := range seen {
		t.Observe(x, distuv.Uniform{Min: 0, Max: most})
	}
	return most
}

//lift:exact Filter
func filter(t *prob.Trace, seen []float64) float64 {
	x := t.Draw(distuv.Normal{Mu: 0, Sigma: 1})
	for _, y := range seen {
		x = t.Draw(distuv.Normal{Mu: 0.9 * x, Sigma: 0.5})
		t.Observe(y, distuv.Normal{Mu: x, Sigma: 1})
	}
	return x
}
