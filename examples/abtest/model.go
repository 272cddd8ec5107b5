package main

import (
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/liftgen/liftgen/rt/prob"
)

//go:generate go run ../../cmd/liftgen -test

// An Arm is what came of one version of a page.
type Arm struct{ Visits, Sales int }

func (a Arm) observe(t *prob.Trace, rate float64) {
	t.Observe(float64(a.Sales), distuv.Binomial{N: float64(a.Visits), P: rate})
}

type outcome struct {
	A, B  float64 // the chance that a visit ends in a sale
	BWins bool
}

// twoRates gives each arm a rate of its own.
//
//lift:exact TwoRates
func twoRates(t *prob.Trace, a, b Arm) outcome {
	rateA := t.Draw(distuv.Beta{Alpha: 1, Beta: 1})
	rateB := t.Draw(distuv.Beta{Alpha: 1, Beta: 1})
	a.observe(t, rateA)
	b.observe(t, rateB)
	return outcome{A: rateA, B: rateB, BWins: rateB > rateA}
}

// oneRate says that the version makes no difference.
//
//lift:exact OneRate
func oneRate(t *prob.Trace, a, b Arm) float64 {
	rate := t.Draw(distuv.Beta{Alpha: 1, Beta: 1})
	a.observe(t, rate)
	b.observe(t, rate)
	return rate
}
