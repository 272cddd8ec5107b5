package floats

import (
	"math"
	"testing"

	"programs/check"
)

func TestCancellation(t *testing.T) {
	logFactorial, _ := math.Lgamma(301)
	check.Value(t, Surjections(300), math.Exp(logFactorial-300*math.Log(300)))
	check.Value(t, AnyFails(1_000_000_000, 1e-30), 1e-21)
	check.Value(t, Balanced(2000, 0.25), 0.0)
}

func TestRange(t *testing.T) {
	check.Value(t, Tail(1_000_000, 1_000_000, 0.25), 1e6*math.Log(0.25))
	check.Value(t, Share(100_000_001, 50_000_000), 0.5)
}
