// Package integrals has models with several draws to take out.
package integrals

import (
	"math"

	"github.com/liftgen/liftgen/rt/prob"
	"gonum.org/v1/gonum/stat/distuv"
)

type line struct{ Slope, Intercept, Next float64 }

//lift:exact Line // struct{Slope distuv.Normal; Intercept distuv.Normal; Next distuv.Normal}
func fitLine(t *prob.Trace, x, y []float64, at float64) line {
	a, b := t.Draw(distuv.Normal{Mu: 0, Sigma: 1}), t.Draw(distuv.Normal{Mu: 0, Sigma: 2})
	for i := range x {
		t.Observe(y[i], distuv.Normal{Mu: a*x[i] + b, Sigma: 2})
	}
	return line{a, b, a*at + b}
}

type both struct{ Mean, Precision, Next float64 }

//lift:exact Both // struct{Mean distuv.StudentsT; Precision distuv.Gamma; Next distuv.StudentsT}
func meanAndPrecision(t *prob.Trace, seen []float64) both {
	tau := t.Draw(distuv.Gamma{Alpha: 2, Beta: 3})
	sigma := 1 / math.Sqrt(tau)
	mu := t.Draw(distuv.Normal{Mu: 1, Sigma: 1 / math.Sqrt(0.5*tau)})
	for _, x := range seen {
		t.Observe(x, distuv.Normal{Mu: mu, Sigma: sigma})
	}
	return both{mu, tau, t.Draw(distuv.Normal{Mu: mu, Sigma: sigma})}
}

//lift:exact NoisyLine // struct{Slope distuv.StudentsT; Intercept distuv.StudentsT; Next distuv.InverseGamma}
func noisyLine(t *prob.Trace, points []struct{ X, Y float64 }) line {
	v := t.Draw(distuv.InverseGamma{Alpha: 3, Beta: 4})
	prior := distuv.Normal{Sigma: math.Sqrt(v) / 2}
	a, b := t.Draw(prior), t.Draw(prior)
	for _, p := range points {
		t.Observe(p.Y, distuv.Normal{Mu: b + a*p.X, Sigma: math.Sqrt(v)})
	}
	return line{a, b, v}
}

//lift:exact Curve // [3]distuv.Normal
func curve(t *prob.Trace, points []struct{ X, Y float64 }) [3]float64 {
	var c [3]float64
	for i := range c {
		c[i] = t.Draw(distuv.Normal{Mu: 0, Sigma: 0.7})
	}
	for _, p := range points {
		t.Observe(p.Y, distuv.Normal{Mu: c[0] + c[1]*p.X + c[2]*p.X*p.X, Sigma: 3})
	}
	return c
}

type row struct {
	X []float64
	Y float64
}

func dot(w, x []float64) (sum float64) {
	for k := range min(len(w), len(x)) {
		sum += w[k] * x[k]
	}
	return sum
}

//lift:exact Regression // []distuv.Normal
func regression(t *prob.Trace, features int, rows []row) []float64 {
	w := make([]float64, features)
	for k := range w {
		w[k] = t.Draw(distuv.Normal{Mu: 0.5, Sigma: 1})
	}
	for _, r := range rows {
		t.Observe(r.Y, distuv.Normal{Mu: dot(w, r.X), Sigma: 3})
	}
	return w
}

//lift:exact Predict // distuv.StudentsT
func predict(t *prob.Trace, rows []row, at []float64) float64 {
	sigma := 1 / math.Sqrt(t.Draw(distuv.Gamma{Alpha: 3, Beta: 9}))
	var w []float64
	for range at {
		w = append(w, t.Draw(distuv.Normal{Mu: 0, Sigma: sigma / 2}))
	}
	for _, r := range rows {
		t.Observe(r.Y, distuv.Normal{Mu: dot(w, r.X), Sigma: sigma})
	}
	return t.Draw(distuv.Normal{Mu: dot(w, at), Sigma: sigma})
}

//lift:exact Schools // distuv.Normal
func schools(t *prob.Trace, groups [][]float64) float64 {
	mu := t.Draw(distuv.Normal{Mu: 0, Sigma: 2})
	for _, scores := range groups {
		theta := t.Draw(distuv.Normal{Mu: mu, Sigma: 1})
		for _, y := range scores {
			t.Observe(y, distuv.Normal{Mu: theta, Sigma: 2})
		}
	}
	return mu
}

//lift:exact Effects // []distuv.Normal
func effects(t *prob.Trace, groups int, group []int, y []float64) []float64 {
	mu := t.Draw(distuv.Normal{Mu: 0, Sigma: 1})
	effect := make([]float64, groups)
	for g := range effect {
		effect[g] = t.Draw(distuv.Normal{Mu: mu, Sigma: 1})
	}
	for i, g := range group {
		t.Observe(y[i], distuv.Normal{Mu: effect[g], Sigma: 2})
	}
	return effect
}

//lift:exact Pumps // []distuv.Gamma
func pumps(t *prob.Trace, hours, failures []float64) []float64 {
	rate := make([]float64, len(hours))
	for i := range rate {
		rate[i] = t.Draw(distuv.Gamma{Alpha: 2, Beta: 2})
	}
	for i, k := range failures {
		t.Observe(k, distuv.Poisson{Lambda: rate[i] * hours[i]})
	}
	return rate
}

type unit struct {
	Hours  float64
	Failed bool
}

//lift:exact Censored // distuv.Gamma
func censored(t *prob.Trace, units []unit) float64 {
	rate := t.Draw(distuv.Gamma{Alpha: 2, Beta: 2})
	life := distuv.Exponential{Rate: rate}
	for _, u := range units {
		if u.Failed {
			t.Observe(u.Hours, life)
		} else {
			t.Require(t.Draw(life) >= u.Hours)
		}
	}
	return rate
}

//lift:exact Survivors // distuv.InverseGamma
func survivors(t *prob.Trace, n int, limit float64, failures []float64) float64 {
	life := t.Draw(distuv.InverseGamma{Alpha: 3, Beta: 6})
	for _, x := range failures {
		t.Observe(x, distuv.Exponential{Rate: 1 / life})
	}
	for range n {
		t.Require(t.Draw(distuv.Exponential{Rate: 1 / life}) > limit)
	}
	return life
}

//lift:exact Worn // distuv.Gamma
func worn(t *prob.Trace, units []unit) float64 {
	rate := t.Draw(distuv.Gamma{Alpha: 2, Beta: 4})
	life := distuv.Weibull{K: 2, Lambda: math.Pow(rate, -0.5)}
	for _, u := range units {
		if u.Failed {
			t.Observe(u.Hours, life)
		} else {
			t.Require(t.Draw(life) >= u.Hours)
		}
	}
	return rate
}

//lift:exact BySurvival // distuv.Gamma
func bySurvival(t *prob.Trace, limits []float64) float64 {
	rate := t.Draw(distuv.Gamma{Alpha: 2, Beta: 2})
	for _, c := range limits {
		t.AddLogWeight(math.Log(distuv.Exponential{Rate: rate}.Survival(c)))
	}
	return rate
}

type choice struct {
	Fair bool
	P    float64
}

//lift:exact Fair // struct{Fair distuv.Bernoulli; P prob.Mixture}
func fair(t *prob.Trace, heads []bool) choice {
	c := choice{Fair: t.Flip(0.6), P: 0.5}
	if !c.Fair {
		c.P = t.Draw(distuv.Beta{Alpha: 2, Beta: 1})
	}
	for _, h := range heads {
		t.Require(t.Flip(c.P) == h)
	}
	return c
}

//lift:exact Which // prob.Categorical
func which(t *prob.Trace, seen []float64) int {
	model := t.Categorical([]float64{2, 1, 1})
	var d distuv.LogProber
	switch model {
	case 0:
		d = distuv.Normal{Mu: t.Draw(distuv.UnitNormal), Sigma: 1}
	case 1:
		d = distuv.Exponential{Rate: t.Draw(distuv.Gamma{Alpha: 2, Beta: 1})}
	default:
		d = distuv.Uniform{Min: -2, Max: 4}
	}
	for _, x := range seen {
		t.Observe(x, d)
	}
	return model
}

//lift:exact Same // distuv.Bernoulli
func same(t *prob.Trace, before, after []float64) bool {
	prior := distuv.Gamma{Alpha: 2, Beta: 1}
	a := t.Draw(prior)
	b, same := a, t.Flip(0.5)
	if !same {
		b = t.Draw(prior)
	}
	for _, k := range before {
		t.Observe(k, distuv.Poisson{Lambda: a})
	}
	for _, k := range after {
		t.Observe(k, distuv.Poisson{Lambda: b})
	}
	return same
}

type change struct {
	Year  int
	Early float64
}

//lift:exact Change // struct{Year prob.Categorical; Early prob.Mixture}
func changePoint(t *prob.Trace, counts []float64) change {
	year := t.IntN(len(counts))
	early, late := t.Draw(distuv.Exponential{Rate: 1}), t.Draw(distuv.Exponential{Rate: 1})
	for i, k := range counts {
		rate := late
		if i < year {
			rate = early
		}
		t.Observe(k, distuv.Poisson{Lambda: rate})
	}
	return change{year, early}
}

func arm(t *prob.Trace, visits, sales float64) float64 {
	p := t.Draw(distuv.Beta{Alpha: 0.5, Beta: 0.5})
	t.Observe(sales, distuv.Binomial{N: visits, P: p})
	return p
}

//lift:exact Better // distuv.Bernoulli
func better(t *prob.Trace, visitsA, salesA, visitsB, salesB float64) bool {
	pA, pB := arm(t, visitsA, salesA), arm(t, visitsB, salesB)
	return pB > pA
}

//lift:exact Likely // distuv.Bernoulli
func likely(t *prob.Trace, level float64) bool { return arm(t, 5, 2) >= level }

//lift:exact Faster // distuv.Bernoulli
func faster(t *prob.Trace, a, b float64) bool {
	x, y := t.Draw(distuv.Gamma{Alpha: 2.5, Beta: 1}), t.Draw(distuv.Gamma{Alpha: 1.5, Beta: 2})
	t.Observe(a, distuv.Exponential{Rate: x})
	t.Observe(b, distuv.Exponential{Rate: y})
	return x < 1.1*y
}

//lift:exact Taller // distuv.Bernoulli
func taller(t *prob.Trace, seen, margin float64) bool {
	x, y := t.Draw(distuv.Normal{Mu: 1, Sigma: 1}), t.Draw(distuv.Normal{Mu: 0, Sigma: 2})
	t.Observe(seen, distuv.Normal{Mu: x + y, Sigma: 1})
	return x-y > margin
}

//lift:exact Total // distuv.Gamma
func total(t *prob.Trace) float64 {
	return t.Draw(distuv.Gamma{Alpha: 2.5, Beta: 2}) + t.Draw(distuv.Exponential{Rate: 2})
}

//lift:exact Fraction // distuv.Beta
func fraction(t *prob.Trace) float64 {
	x, y := t.Draw(distuv.Gamma{Alpha: 2, Beta: 3}), t.Draw(distuv.Gamma{Alpha: 4, Beta: 3})
	return x / (x + y)
}

//lift:exact Triangle // prob.Mixture
func triangle(t *prob.Trace) float64 {
	return t.Draw(distuv.Uniform{Min: 0, Max: 1}) + t.Draw(distuv.Uniform{Min: 0, Max: 2})
}

//lift:exact First // distuv.Exponential
func first(t *prob.Trace) float64 {
	return min(t.Draw(distuv.Exponential{Rate: 1}), t.Draw(distuv.Exponential{Rate: 2}))
}

//lift:exact Background // prob.Mixture
func background(t *prob.Trace, counts []float64) float64 {
	signal := t.Draw(distuv.Gamma{Alpha: 2, Beta: 1})
	for _, k := range counts {
		t.Observe(k, distuv.Poisson{Lambda: signal + 0.7})
	}
	return signal
}

//lift:exact Screening // prob.Mixture
func screening(t *prob.Trace, tested, positive float64) float64 {
	p, sensitivity := t.Draw(distuv.Beta{Alpha: 1, Beta: 2}), t.Draw(distuv.Beta{Alpha: 8, Beta: 2})
	t.Observe(positive, distuv.Binomial{N: tested, P: p*sensitivity + (1-p)*0.1})
	return p
}

//lift:exact Blend // prob.Mixture
func blend(t *prob.Trace, seen []float64) float64 {
	w := t.Draw(distuv.Uniform{Min: 0, Max: 1})
	for _, x := range seen {
		t.Observe(x, distuv.Normal{Mu: []float64{0, 2}[t.Categorical([]float64{w, 1 - w})], Sigma: 1})
	}
	return w
}

//lift:exact Alarm // distuv.Bernoulli
func alarm(t *prob.Trace, john, mary bool) bool {
	burglary, quake := t.Flip(0.1), t.Flip(0.2)
	var rings bool
	switch {
	case burglary:
		rings = t.Flip(0.95)
	case quake:
		rings = t.Flip(0.3)
	default:
		rings = t.Flip(0.01)
	}
	calls := func(ifRings, otherwise float64) bool { return rings && t.Flip(ifRings) || !rings && t.Flip(otherwise) }
	t.Require(calls(0.9, 0.05) == john && calls(0.7, 0.01) == mary)
	return burglary
}

//lift:exact Smoothed // distuv.Normal
func smoothed(t *prob.Trace, seen []float64) float64 {
	gain, level := t.Draw(distuv.UnitNormal), 0.5
	for _, y := range seen {
		t.Observe(y, distuv.Normal{Mu: gain * level, Sigma: 2})
		level = 0.7*level + 0.3*y
	}
	return gain
}

//lift:exact UntilNegative // distuv.Gamma
func untilNegative(t *prob.Trace, waits []float64) float64 {
	rate := t.Draw(distuv.Gamma{Alpha: 2, Beta: 2})
	for _, w := range waits {
		if w < 0 {
			break
		} else if w == 0 {
			continue
		}
		t.Observe(w, distuv.Exponential{Rate: rate})
	}
	return rate
}

type sensor struct {
	Noise    float64
	Readings []float64
}

//lift:exact Level // distuv.Normal
func (s *sensor) level(t *prob.Trace, prior distuv.Normal) float64 {
	x := t.Draw(prior)
	for _, y := range s.Readings {
		t.Observe(y, &distuv.Normal{Mu: x, Sigma: s.Noise})
	}
	return x
}
