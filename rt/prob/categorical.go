package prob

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

// A Categorical is a distribution on finitely many numbers. Its methods panic if
// Probs has the wrong length, a negative element or no positive one.
type Categorical struct {
	Values []float64 // ascending and distinct
	Probs  []float64 // of each value; taken in proportion, if they do not sum to 1
}

// NewCategorical returns the distribution that gives values[i] the probability
// probs[i]. It sorts the values, merges equal ones and drops those of probability
// zero, all in a copy. It panics if the lengths differ.
func NewCategorical(values, probs []float64) Categorical {
	if len(values) != len(probs) {
		panic(fmt.Sprintf("prob: there are %d probabilities for %d values", len(probs), len(values)))
	}
	var order []int
	for i, p := range probs {
		if p != 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	var c Categorical
	for _, i := range order {
		if last := len(c.Values) - 1; last >= 0 && c.Values[last] == values[i] {
			c.Probs[last] += probs[i]
		} else {
			c.Values, c.Probs = append(c.Values, values[i]+0), append(c.Probs, probs[i])
		}
	}
	return c
}

func (c Categorical) total() float64 { return totalWeight(c.Probs, len(c.Values)) }

// moment returns f of the mean and the variance.
func (c Categorical) moment(f func(mean, variance num.Real) num.Real) float64 {
	total := c.total()
	return evaluate(func(r *num.Run) num.Real {
		return f(pool(r, len(c.Values), func(i int) (weight float64, mean, variance num.Real) {
			return c.Probs[i] / total, r.Real(c.Values[i]), r.Real(0)
		}))
	})
}

// Mean returns the mean.
func (c Categorical) Mean() float64 {
	return c.moment(func(mean, _ num.Real) num.Real { return mean })
}

// Variance returns the variance.
func (c Categorical) Variance() float64 {
	return c.moment(func(_, variance num.Real) num.Real { return variance })
}

// StdDev returns the square root of the variance.
func (c Categorical) StdDev() float64 {
	return c.moment(func(_, variance num.Real) num.Real { return variance.Sqrt() })
}

// CDF returns P(X ≤ x).
func (c Categorical) CDF(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return c.mass(0, c.upTo(x))
}

// Survival returns P(X > x), which is accurate even where CDF rounds to 1.
func (c Categorical) Survival(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return c.mass(c.upTo(x), len(c.Values))
}

// upTo returns how many values are at most x.
func (c Categorical) upTo(x float64) int {
	n, found := slices.BinarySearch(c.Values, x)
	if found {
		n++
	}
	return n
}

// mass returns the probability of Values[from:to].
func (c Categorical) mass(from, to int) float64 {
	total, sum := c.total(), 0.0
	if to-from == len(c.Values) {
		return 1
	}
	for _, p := range c.Probs[from:to] {
		sum += p
	}
	return min(sum/total, 1)
}

// Quantile returns the least value x for which P(X ≤ x) ≥ p. It panics unless p is
// from 0 to 1.
func (c Categorical) Quantile(p float64) float64 {
	checkProbability(p)
	total, sum, last := c.total(), 0.0, 0
	for i, q := range c.Probs {
		if q == 0 {
			continue
		}
		// A sum may round to 1 before the last value.
		if sum, last = sum+q, i; sum/total >= p && p < 1 {
			break
		}
	}
	return c.Values[last]
}

// LogProb returns the logarithm of Prob(x).
func (c Categorical) LogProb(x float64) float64 {
	p := c.Prob(x)
	if p > 0.5 { // the others may be too small to show in p
		n := c.upTo(x)
		return math.Log1p(-c.mass(0, n-1)-c.mass(n, len(c.Values))) + 0
	}
	return math.Log(p)
}

// Prob returns the probability of x.
func (c Categorical) Prob(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	total := c.total()
	if i, found := slices.BinarySearch(c.Values, x); found {
		return c.Probs[i] / total
	}
	return 0
}

// String lists the values with their probabilities, as in
// "Categorical(1: 0.25, 2: 0.75)". Of a long list it shows only the likeliest.
func (c Categorical) String() string {
	return list("Categorical", c.Probs[:min(len(c.Probs), len(c.Values))], func(i int) string {
		return format(c.Values[i]) + ": " + format(c.Probs[i])
	})
}
