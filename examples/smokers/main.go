// Smokers fits the weights of a Markov logic network to the counts from a survey,
// by maximum likelihood. The model is after Richardson and Domingos's "Markov logic
// networks", and the survey is made up.
package main

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

const people = 1000

var survey = Counts{smokers: 300, friendships: 2000, alike: 1300}

func main() {
	weights, err := fit(people, survey)
	if err != nil {
		log.Fatal(err)
	}
	_, expected := Moments(people, weights)
	fmt.Printf("%-12s %8s %9s %9s\n", "rule", "weight", "observed", "expected")
	for i, name := range [rules]string{"smokers", "friendships", "alike"} {
		fmt.Printf("%-12s %8.4f %9.1f %9.1f\n", name, weights[i], survey[i], expected[i])
	}
}

// fit minimises log Z - weights·observed, whose gradient is expected - observed.
func fit(n int, observed Counts) (Counts, error) {
	problem := optimize.Problem{
		Func: func(weights []float64) float64 {
			logZ, _ := Moments(n, Counts(weights))
			return logZ - floats.Dot(weights, observed[:])
		},
		Grad: func(gradient, weights []float64) {
			_, expected := Moments(n, Counts(weights))
			floats.SubTo(gradient, expected[:], observed[:])
		},
	}
	result, err := optimize.Minimize(problem, make([]float64, rules), &optimize.Settings{GradientThreshold: 1e-3}, &optimize.BFGS{})
	if err != nil {
		return Counts{}, fmt.Errorf("fitting the weights: %w", err)
	}
	return Counts(result.X), nil
}
