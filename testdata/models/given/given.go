// Package given has models that condition on a quantity that they compute.
package given

import (
	"math"

	"github.com/liftgen/liftgen/rt/prob"
	"gonum.org/v1/gonum/stat/distuv"
)

func normal(mu, sigma float64) distuv.Normal { return distuv.Normal{Mu: mu, Sigma: sigma} }

//lift:exact Noisy // distuv.Normal
func noisy(t *prob.Trace, gain, seen []float64) float64 {
	mu := t.Draw(normal(1, 2))
	for i, y := range seen {
		t.Given(gain[i]*(mu+t.Draw(normal(0, 1))), y)
	}
	return mu
}

//lift:exact Stored // distuv.Normal
func stored(t *prob.Trace, seen []float64) float64 {
	mu := t.Draw(normal(1, 2))
	xs := make([]float64, len(seen))
	for i := range xs {
		xs[i] = t.Draw(normal(mu, 1))
	}
	for i, x := range xs {
		t.Given(math.Exp(x), seen[i])
	}
	return mu
}

//lift:exact Ratio // distuv.Gamma
func ratio(t *prob.Trace, seen float64) float64 {
	x, y := t.Draw(distuv.Gamma{Alpha: 2, Beta: 1}), t.Draw(distuv.Exponential{Rate: 3})
	t.Given(y/x, seen)
	return x
}

//lift:exact Area // distuv.LogNormal
func area(t *prob.Trace, seen float64) float64 {
	w, h := t.Draw(distuv.LogNormal{Mu: 0, Sigma: 1}), t.Draw(distuv.LogNormal{Mu: 1, Sigma: 1})
	t.Given(w*h, seen)
	return w
}

//lift:exact Part // prob.Law
func part(t *prob.Trace, total float64) float64 {
	a, b := t.Draw(distuv.Gamma{Alpha: 2, Beta: 1}), t.Draw(distuv.Gamma{Alpha: 3, Beta: 1})
	t.Given(a+b, total)
	return a
}

//lift:exact Root // prob.Categorical
func root(t *prob.Trace, square float64) float64 {
	x := t.Draw(normal(1, 1))
	t.Given(x*x, square)
	return x
}

//lift:exact Size // distuv.Bernoulli
func size(t *prob.Trace, seen float64) bool {
	x := t.Draw(normal(1, 1))
	t.Given(math.Abs(x), seen)
	return x > 0
}

//lift:exact Squashed // distuv.Normal
func squashed(t *prob.Trace, seen float64) float64 {
	mu := t.Draw(normal(0, 1))
	t.Given(1/(1+math.Exp(-t.Draw(normal(mu, 1)))), seen)
	return mu
}

//lift:exact Decibels // distuv.Gamma
func decibels(t *prob.Trace, seen float64) float64 {
	rate := t.Draw(distuv.Gamma{Alpha: 2, Beta: 1})
	t.Given(10*math.Log10(t.Draw(distuv.Exponential{Rate: rate})), seen)
	return rate
}

//lift:exact Timeout // distuv.Gamma
func timeout(t *prob.Trace, limit float64, waits []float64) float64 {
	rate := t.Draw(distuv.Gamma{Alpha: 2, Beta: 1})
	for _, w := range waits {
		t.Given(math.Min(t.Draw(distuv.Exponential{Rate: rate}), limit), w)
	}
	return rate
}

func clamp(x, lo, hi float64) float64 {
	if x < lo {
		return lo
	} else if x > hi {
		return hi
	}
	return x
}

//lift:exact Saturated // distuv.Bernoulli
func saturated(t *prob.Trace, readings []float64) bool {
	on, level := t.Flip(0.25), 0.25
	if on {
		level = 1.25
	}
	for _, r := range readings {
		t.Given(clamp(t.Draw(normal(level, 0.5)), 0, 1), r)
	}
	return on
}

//lift:exact Raw // prob.Law
func raw(t *prob.Trace, reading float64) float64 {
	x := t.Draw(normal(0.5, 1))
	t.Given(min(x, 1), reading)
	return x
}

//lift:exact Grade // distuv.Bernoulli
func grade(t *prob.Trace, seen float64) bool {
	top, abroad := 4.0, t.Flip(0.5)
	if abroad {
		top = 10
	}
	grade := top
	if !t.Flip(0.1) {
		grade = t.Draw(distuv.Uniform{Min: 0, Max: top})
	}
	t.Given(grade, seen)
	return abroad
}

//lift:exact Dry // distuv.Beta
func dry(t *prob.Trace, rainfall []float64) float64 {
	dry := t.Draw(distuv.Beta{Alpha: 1, Beta: 1})
	for _, seen := range rainfall {
		rain := 0.0
		if !t.Flip(dry) {
			rain = t.Draw(distuv.Exponential{Rate: 2})
		}
		t.Given(rain, seen)
	}
	return dry
}

//lift:exact Calls // distuv.Binomial
func calls(t *prob.Trace, total float64) float64 {
	a, b := t.Draw(distuv.Poisson{Lambda: 1}), t.Draw(distuv.Poisson{Lambda: 3})
	t.Given(a+b, total)
	return a
}

//lift:exact Collision // distuv.Normal
func collision(t *prob.Trace, m1, m2, total float64) float64 {
	v1, v2 := t.Draw(normal(0, 1)), t.Draw(normal(1, 2))
	t.Given(m1*v1+m2*v2, total)
	return v1
}

//lift:exact Bodies // []distuv.Normal
func bodies(t *prob.Trace, masses []float64, momentum float64) []float64 {
	vs, total := make([]float64, len(masses)), 0.0
	for i, m := range masses {
		vs[i] = t.Draw(normal(0, 1))
		total += m * vs[i]
	}
	t.Given(total, momentum)
	return vs
}

//lift:exact Shared // distuv.Normal
func shared(t *prob.Trace, n int, total float64) float64 {
	mu, sum := t.Draw(normal(0, 1)), 0.0
	for range n {
		sum += t.Draw(normal(mu, 1))
	}
	t.Given(sum, total)
	return mu
}

//lift:exact Twice // distuv.Normal
func twice(t *prob.Trace, sum, difference float64) float64 {
	x, y, z := t.Draw(normal(0, 1)), t.Draw(normal(0, 1)), t.Draw(normal(0, 1))
	t.Given(x+y+z, sum)
	t.Given(x-y, difference)
	return x
}

//lift:exact Steps // distuv.Normal
func steps(t *prob.Trace, seen []float64) float64 {
	drift, x := t.Draw(normal(0, 1)), 0.0
	for _, y := range seen {
		x += t.Draw(normal(drift, 1))
		t.Given(x, y)
	}
	return drift
}

//lift:exact Rounded // prob.Law
func rounded(t *prob.Trace, seen float64) float64 {
	x := t.Draw(normal(0, 2))
	t.Given(math.Floor(x), seen)
	return x
}
