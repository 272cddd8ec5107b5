package prob

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Mixture is the distribution of a value from Laws[i], where i has the probability
// Weights[i]. Laws may be discrete, continuous or some of each. Its methods are as
// accurate as those of [Law], and panic if the fields describe no distribution.
type Mixture struct {
	Weights []float64 // taken in proportion, if they do not sum to 1
	Laws    []Law
}

// Mean returns the mean. If the integral diverges that is ±Inf, or NaN if it does
// so both ways.
func (m Mixture) Mean() float64 { return m.blend().mean() }

// Variance returns the variance: +Inf if it diverges, or NaN if the mean is NaN.
func (m Mixture) Variance() float64 { return m.blend().variance() }

// StdDev returns the square root of the variance.
func (m Mixture) StdDev() float64 { return m.blend().stdDev() }

// CDF returns P(X ≤ x).
func (m Mixture) CDF(x float64) float64 { return m.blend().tail(x, false) }

// Survival returns P(X > x), which is accurate even where CDF rounds to 1.
func (m Mixture) Survival(x float64) float64 { return m.blend().tail(x, true) }

// Quantile returns the least x for which P(X ≤ x) ≥ p, and for p = 0 the lower end
// of the support. It panics unless p is from 0 to 1.
func (m Mixture) Quantile(p float64) float64 { return m.blend().quantile(p) }

// LogProb returns the logarithm of Prob(x), even where that underflows.
func (m Mixture) LogProb(x float64) float64 { return m.blend().logProb(x) }

// Prob returns the probability of x if that is positive, and otherwise the density
// at x.
func (m Mixture) Prob(x float64) float64 { return m.blend().prob(x) }

func (m Mixture) blend() blend {
	total := totalWeight(m.Weights, len(m.Laws))
	b := make(blend, 0, len(m.Laws))
	for i, w := range m.Weights {
		if w /= total; w > 0 {
			b = append(b, share{newComponent(m.Laws[i]), w})
		}
	}
	slices.SortStableFunc(b, func(s, t share) int { return cmp.Compare(t.weight, s.weight) })
	return b
}

// String lists the laws, as in "Mixture(0.25: Beta(1, 2), 0.75: Beta(2, 1))". Laws
// that print alike are merged, and of a long list it shows only the heaviest.
func (m Mixture) String() string {
	var laws []string
	var weights []float64
	index := map[string]int{}
	for i := range min(len(m.Weights), len(m.Laws)) {
		law := m.Laws[i].String()
		if _, ok := index[law]; !ok {
			index[law], laws, weights = len(laws), append(laws, law), append(weights, 0)
		}
		weights[index[law]] += m.Weights[i]
	}
	return list("Mixture", weights, func(i int) string { return format(weights[i]) + ": " + laws[i] })
}

// list prints the items with the greatest weights, in their own order.
func list(name string, weights []float64, item func(i int) string) string {
	const most = 8
	order := make([]int, len(weights))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(weights[j], weights[i]) })
	order = order[:min(len(order), most)]
	slices.Sort(order)

	var items []string
	for _, i := range order {
		items = append(items, item(i))
	}
	if rest := len(weights) - len(order); rest > 0 {
		items = append(items, fmt.Sprintf("and %d more", rest))
	}
	return name + "(" + strings.Join(items, ", ") + ")"
}
