// Package talk has the examples of Chung-chieh Shan's talk "Calculating distributions", and their kin.
package talk

import (
	"math"

	"github.com/liftgen/liftgen/rt/prob"
	"gonum.org/v1/gonum/stat/distuv"
)

var unit = distuv.Uniform{Min: 0, Max: 1}

//lift:exact ByIntercept // distuv.Uniform
func byIntercept(t *prob.Trace) float64 {
	x, y := t.Draw(unit), t.Draw(unit)
	t.Given(y-2*x, 0)
	return x
}

//lift:exact BySlope // prob.Mixture
func bySlope(t *prob.Trace) float64 {
	x, y := t.Draw(unit), t.Draw(unit)
	t.Given(y/x, 2)
	return x
}

//lift:exact Bright // distuv.Bernoulli
func bright(t *prob.Trace, reading float64) bool {
	on := t.Flip(0.25)
	level := 0.25
	if on {
		level = 1.25
	}
	raw := t.Draw(distuv.Normal{Mu: level, Sigma: 0.5})
	t.Given(max(0, min(1, raw)), reading)
	return on
}

//lift:exact Bias // distuv.Beta
func bias(t *prob.Trace, heads []bool) float64 {
	p := t.Draw(distuv.Uniform{Min: 0, Max: 1})
	for _, h := range heads {
		t.Require(t.Flip(p) == h)
	}
	return p
}

//lift:exact Next // distuv.Bernoulli
func next(t *prob.Trace, heads []bool) bool {
	return t.Flip(bias(t, heads))
}

//lift:exact BobSick // distuv.Bernoulli
func bobSick(t *prob.Trace, n, alice, bob int) bool {
	risk := 0.1
	if t.Flip(0.5) {
		risk = 0.2
	}
	answer := false
	for x := range n {
		sick := t.Flip(risk)
		t.Require(x != alice || !sick)
		if x == bob {
			answer = sick
		}
	}
	return answer
}

// Period is one stretch of service.
type Period struct{ Hours, Failures float64 }

//lift:exact Rate // distuv.Gamma
func rate(t *prob.Trace, history []Period) float64 {
	r := t.Draw(distuv.Gamma{Alpha: 2, Beta: 1})
	for _, p := range history {
		t.Observe(p.Failures, distuv.Poisson{Lambda: r * p.Hours})
	}
	return r
}

//lift:exact First // distuv.Normal
func first(t *prob.Trace, m1, m2, total float64) float64 {
	v1 := t.Draw(distuv.Normal{Mu: 0, Sigma: 1})
	v2 := t.Draw(distuv.Normal{Mu: 1, Sigma: 2})
	t.Given(m1*v1+m2*v2, total)
	return v1
}

//lift:exact Measured // distuv.Normal
func measured(t *prob.Trace, origin float64, seen []float64) float64 {
	p := t.Draw(distuv.Normal{Mu: origin + 3, Sigma: 2})
	for _, x := range seen {
		t.Observe(x, distuv.Normal{Mu: p, Sigma: 1})
	}
	return t.Draw(distuv.Normal{Mu: p, Sigma: 1})
}

//lift:exact Prevalence // prob.Mixture
func prevalence(t *prob.Trace, positive []bool) float64 {
	p := t.Draw(distuv.Beta{Alpha: 1, Beta: 2})
	for _, result := range positive {
		fires := 0.0625
		if t.Flip(p) {
			fires = 0.875
		}
		t.Require(t.Flip(fires) == result)
	}
	return p
}

//lift:exact Expanded // distuv.Beta
func expanded(t *prob.Trace) float64 {
	p := t.Draw(distuv.Uniform{Min: 0, Max: 1})
	t.AddLogWeight(math.Log(p*p - p*p*p))
	return p
}

//lift:exact Odds // distuv.Beta
func odds(t *prob.Trace, a float64) float64 {
	p := t.Draw(distuv.Uniform{Min: 0, Max: 1})
	t.AddLogWeight(a*math.Log(p/(1-p)) + 3*math.Log1p(-p))
	return p
}

//lift:exact Tilted // distuv.Gamma
func tilted(t *prob.Trace, k float64) float64 {
	x := t.Draw(distuv.Exponential{Rate: 1})
	t.AddLogWeight(math.Log(math.Pow(x, k) / math.Sqrt(math.Exp(x))))
	return x
}

//lift:exact Position // distuv.Normal
func position(t *prob.Trace, seen []float64) float64 {
	x := t.Draw(distuv.Normal{Mu: 0, Sigma: 1})
	for _, y := range seen {
		x = t.Draw(distuv.Normal{Mu: 0.75 * x, Sigma: 0.5})
		t.Observe(y, distuv.Normal{Mu: x, Sigma: 1})
	}
	return x
}
