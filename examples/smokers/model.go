package main

import (
	"math"

	"github.com/liftgen/liftgen/rt"
)

//go:generate go run ../../cmd/liftgen -test

// Counts has a number for each rule of the model.
type Counts [rules]float64

const (
	smokers     = iota // people who smoke
	friendships        // pairs of friends
	alike              // pairs of friends who both smoke, or neither does
	rules
)

func countsOf(n int, smokes rt.Set, friends rt.Graph) (c Counts) {
	c[smokers], c[friendships] = float64(smokes.Len()), float64(friends.Len())
	for x := range n {
		for y := range x {
			if friends.Has(x, y) && smokes.Has(x) == smokes.Has(y) {
				c[alike]++
			}
		}
	}
	return c
}

// moments returns the logarithm of the weight of all worlds, and its gradient,
// which is the expected counts. A world weighs exp(weights·counts).
//
//lift:gen Moments
func moments(n int, weights Counts) (logZ float64, expected Counts) {
	z := 0.0
	for smokes := range rt.Subsets(n) {
		for friends := range rt.Graphs(n) {
			counts, score := countsOf(n, smokes, friends), 0.0
			for i, w := range weights {
				score += w * counts[i]
			}
			z += math.Exp(score)
			for i, c := range counts {
				expected[i] += math.Exp(score) * c
			}
		}
	}
	for i := range expected {
		expected[i] /= z
	}
	return math.Log(z), expected
}
