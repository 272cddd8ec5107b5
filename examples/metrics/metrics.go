// Package metrics scores models and clusterings. Each measure is written as its
// definition, a loop over all pairs, and its twin hashes or sorts instead.
package metrics

import "math"

//go:generate go run ../../cmd/liftgen -test

// A Prediction is a classifier's score for a case whose class is known.
type Prediction struct {
	Score    float64
	Positive bool
}

// auc is the chance that a positive case scores above a negative one.
//
//lift:gen AUC
func auc(cases []Prediction) float64 {
	var wins, pairs float64
	for _, p := range cases {
		for _, n := range cases {
			if p.Positive && !n.Positive {
				pairs++
				if p.Score > n.Score {
					wins++
				} else if p.Score == n.Score {
					wins += 0.5
				}
			}
		}
	}
	return wins / pairs
}

// randIndex is the share of pairs that two clusterings treat alike.
//
//lift:gen RandIndex
func randIndex(a, b []string) float64 {
	agree, pairs := 0, 0
	for i := range a {
		for j := range i {
			if pairs++; (a[i] == a[j]) == (b[i] == b[j]) {
				agree++
			}
		}
	}
	return float64(agree) / float64(pairs)
}

// gini is half the mean gap between two incomes, relative to the mean income.
//
//lift:gen Gini
func gini(incomes []float64) float64 {
	var gaps, total float64
	for _, a := range incomes {
		total += a
		for _, b := range incomes {
			gaps += math.Abs(a - b)
		}
	}
	return gaps / (2 * float64(len(incomes)) * total)
}
