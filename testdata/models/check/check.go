// Package check compares closed forms with what is known of them.
package check

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/liftgen/liftgen/rt/prob"
	"gonum.org/v1/gonum/integrate/quad"
)

// A Dist is any posterior of one number.
type Dist interface {
	Mean() float64
	Variance() float64
}

// An Answer is what a generated function has returned.
type Answer struct {
	mean, variance, logEvidence float64
	err                         error
}

// Of takes the results of a generated function.
func Of[D Dist](e prob.Exact[D], err error) Answer {
	if err != nil {
		return Answer{err: err}
	}
	return Answer{e.Dist.Mean(), e.Dist.Variance(), e.LogEvidence, nil}
}

// Near requires got to be want, to a relative 1e-9.
func Near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*math.Abs(want)+1e-14) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// Is requires the given mean, variance and log evidence. NaN stands for any.
func (a Answer) Is(t *testing.T, mean, variance, logEvidence float64) {
	t.Helper()
	if a.err != nil {
		t.Error(a.err)
		return
	}
	for what, pair := range map[string][2]float64{"the mean": {a.mean, mean}, "the variance": {a.variance, variance}, "the log evidence": {a.logEvidence, logEvidence}} {
		if !math.IsNaN(pair[1]) {
			Near(t, what, pair[0], pair[1])
		}
	}
}

// Integral returns ∫f, for an f that is smooth between each two ends.
func Integral(f func(float64) float64, ends ...float64) (total float64) {
	const pieces = 40
	for i := range len(ends) - 1 {
		width := (ends[i+1] - ends[i]) / pieces
		for piece := range pieces {
			lo := ends[i] + float64(piece)*width
			total += quad.Fixed(f, lo, lo+width, 20, nil, 0)
		}
	}
	return total
}

// HasDensity requires the answer for a result whose density times the evidence is h.
func (a Answer) HasDensity(t *testing.T, h func(float64) float64, ends ...float64) {
	t.Helper()
	mass := Integral(h, ends...)
	mean := Integral(func(x float64) float64 { return x * h(x) }, ends...) / mass
	a.Is(t, mean, Integral(func(x float64) float64 { return (x - mean) * (x - mean) * h(x) }, ends...)/mass, math.Log(mass))
}

// HasOdds requires the answer for a bool whose two values have these weights.
func (a Answer) HasOdds(t *testing.T, yes, no float64) {
	t.Helper()
	a.Is(t, yes/(yes+no), math.NaN(), math.Log(yes+no))
}

// Fails requires an error that is want.
func (a Answer) Fails(t *testing.T, want error) {
	t.Helper()
	if !errors.Is(a.err, want) {
		t.Errorf("got %v, want %v", a, want)
	}
}

// Rejects requires a *prob.ParameterError whose text ends as given.
func (a Answer) Rejects(t *testing.T, text string) {
	t.Helper()
	if _, ok := errors.AsType[*prob.ParameterError](a.err); !ok || !strings.HasSuffix(a.err.Error(), text) {
		t.Errorf("got %v, want …%s", a, text)
	}
}

// Fill returns f(0), …, f(n-1).
func Fill[T any](n int, f func(i int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}
