package prob

import (
	"math"
	"math/rand/v2"
	"reflect"

	"gonum.org/v1/gonum/stat/distuv"
)

// This file makes gonum's distributions do what a Trace promises.

// draw returns a value from d, made from rng. The cases for the common types only
// spare them reflection.
func draw(rng *rand.Rand, d distuv.Rander) float64 {
	switch d := d.(type) {
	case distuv.Normal:
		d.Src = rng
		return d.Rand()
	case distuv.Uniform:
		d.Src = rng
		return d.Rand()
	case distuv.Exponential:
		d.Src = rng
		return d.Rand()
	case distuv.Beta:
		d.Src = rng
		return d.Rand()
	case distuv.Gamma:
		d.Src = rng
		return d.Rand()
	case distuv.Bernoulli:
		d.Src = rng
		return d.Rand()
	case distuv.Binomial:
		d.Src = rng
		return d.Rand()
	case distuv.Poisson:
		d.Src = rng
		return d.Rand()
	case distuv.Categorical: // its source is not exported
		return float64(pick(rng, d.Len(), func(i int) float64 { return d.Prob(float64(i)) }))
	case *distuv.Categorical:
		return draw(rng, *d)
	}
	if d, ok := withSource(d, rng); ok {
		return d.Rand()
	}
	if d, ok := d.(distuv.Quantiler); ok {
		return d.Quantile((float64(rng.Uint64()>>12) + 0.5) / (1 << 52)) // neither 0 nor 1
	}
	return d.Rand()
}

// withSource returns a copy of d whose field Src is src, if it has such a field.
func withSource(d distuv.Rander, src rand.Source) (_ distuv.Rander, ok bool) {
	v := reflect.Indirect(reflect.ValueOf(d))
	if v.Kind() != reflect.Struct {
		return nil, false
	}
	field, ok := v.Type().FieldByName("Src")
	if !ok || field.Type != reflect.TypeFor[rand.Source]() {
		return nil, false
	}
	clone := reflect.New(v.Type())
	clone.Elem().Set(v)
	v = clone.Elem()
	for _, i := range field.Index {
		if v.Kind() != reflect.Struct { // an embedded pointer, which the copy shares
			return nil, false
		}
		v = v.Field(i)
	}
	v.Set(reflect.ValueOf(src))
	d, ok = clone.Interface().(distuv.Rander)
	return d, ok
}

// pick returns one of 0 to n-1, in proportion to its weight.
func pick(rng *rand.Rand, n int, weight func(i int) float64) int {
	total, last := 0.0, 0
	for i := range n {
		if w := weight(i); w > 0 {
			total, last = total+w, i
		}
	}
	u := rng.Float64() * total
	for i := range last {
		if u -= weight(i); u < 0 {
			return i
		}
	}
	return last
}

// logProb is d.LogProb(x), but takes the limit where gonum's formula is 0·log 0 or
// ∞ - ∞ at an end of the support.
func logProb(d distuv.LogProber, x float64) float64 {
	log := d.LogProb(x)
	if math.IsNaN(x) || !math.IsNaN(log) && (x != 0 || log != 0) { // Weibull takes it to be 0
		return log
	}
	certain := func(value float64) float64 {
		if x == value {
			return 0
		}
		return math.Inf(-1)
	}
	switch d := reflect.Indirect(reflect.ValueOf(d)).Interface().(type) {
	case distuv.Poisson:
		if d.Lambda == 0 {
			return certain(0)
		}
	case distuv.Binomial:
		if d.P == 0 || d.P == 1 {
			return certain(d.N * d.P)
		}
	case distuv.ChiSquared:
		if x == 0 && d.K == 2 {
			return -math.Ln2
		}
	case distuv.Chi:
		if x == 0 && d.K == 1 {
			return math.Log(2/math.Pi) / 2
		}
	case distuv.Weibull:
		if x == 0 && d.K == 1 {
			return -math.Log(d.Lambda)
		}
	case distuv.F:
		if x <= 0 && d.D1 > 0 && d.D2 > 0 {
			return logProbOfF(d, x)
		}
	case distuv.LogNormal:
		if x == 0 && d.Sigma > 0 {
			return math.Inf(-1)
		}
	case distuv.InverseGamma:
		if x == 0 && d.Alpha > 0 && d.Beta > 0 {
			return math.Inf(-1)
		}
	}
	return log
}

// logProbOfF is for x ≤ 0. Just above zero the density goes like x^(D1/2-1).
func logProbOfF(d distuv.F, x float64) float64 {
	switch {
	case x < 0 || d.D1 > 2:
		return math.Inf(-1)
	case d.D1 < 2:
		return math.Inf(1)
	}
	return 0
}
