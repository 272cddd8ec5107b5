// Package families has a model for each family, whole, scaled and truncated.
package families

import (
	"math"

	"github.com/liftgen/liftgen/rt/prob"
	"gonum.org/v1/gonum/stat/distuv"
)

//lift:exact Mean // distuv.Normal
func mean(t *prob.Trace, sigma float64, seen []float64) float64 {
	mu := t.Draw(distuv.Normal{Mu: 1, Sigma: 2})
	for _, x := range seen {
		t.Observe(x, distuv.Normal{Mu: mu, Sigma: sigma})
	}
	return mu
}

//lift:exact Precision // distuv.Gamma
func precision(t *prob.Trace, mu float64, seen []float64) float64 {
	tau := t.Draw(distuv.Gamma{Alpha: 2, Beta: 2})
	for _, x := range seen {
		t.Observe(x, distuv.Normal{Mu: mu, Sigma: 1 / math.Sqrt(tau)})
	}
	return tau
}

//lift:exact Variance // distuv.InverseGamma
func variance(t *prob.Trace, seen []float64) float64 {
	v := t.Draw(distuv.InverseGamma{Alpha: 3, Beta: 2})
	for i := 0; i < len(seen); i++ {
		t.Observe(seen[i], distuv.Normal{Mu: 0, Sigma: math.Sqrt(v)})
	}
	return v
}

//lift:exact Reciprocal // distuv.InverseGamma
func reciprocal(t *prob.Trace, seen []float64) float64 { return 1 / precision(t, 0, seen) }

//lift:exact Deviation // prob.Law
func deviation(t *prob.Trace, seen []float64) float64 { return math.Pow(precision(t, 0, seen), -0.5) }

//lift:exact FlatDeviation // prob.Law
func flatDeviation(t *prob.Trace, seen []float64) float64 {
	sigma := t.Draw(distuv.Uniform{Min: 0, Max: 5})
	t.Observe(0.7, distuv.Normal{Mu: 0, Sigma: sigma})
	for _, x := range seen {
		t.Observe(x, distuv.Normal{Mu: 0, Sigma: sigma})
	}
	return sigma
}

//lift:exact Wait // distuv.Exponential
func wait(t *prob.Trace, tilt float64) float64 {
	x := t.Draw(distuv.Exponential{Rate: 2})
	t.AddLogWeight(-x * math.Abs(tilt))
	return x
}

//lift:exact Memoryless // distuv.Exponential
func memoryless(t *prob.Trace) float64 {
	x := t.Draw(distuv.Exponential{Rate: 1.5})
	t.Require(x > 1)
	return x - 1
}

//lift:exact Window // distuv.Uniform
func window(t *prob.Trace, seen []float64) float64 {
	centre := t.Draw(distuv.Uniform{Min: -3, Max: 3})
	for _, x := range seen {
		t.Observe(x, distuv.Uniform{Min: centre - 1, Max: centre + 1})
	}
	return centre
}

//lift:exact Tank // distuv.Pareto
func tank(t *prob.Trace, serials []float64) float64 {
	most := t.Draw(distuv.Pareto{Xm: 1, Alpha: 2})
	for _, x := range serials {
		t.Observe(x, distuv.Uniform{Min: 0, Max: most})
	}
	return most
}

//lift:exact FlatTank // prob.Law
func flatTank(t *prob.Trace, serials []float64) float64 {
	most := t.Draw(distuv.Uniform{Min: 1, Max: 6})
	for _, x := range serials {
		t.Observe(x, distuv.Uniform{Min: 0, Max: most})
	}
	return most
}

//lift:exact Tail // distuv.Gamma
func tail(t *prob.Trace, incomes []float64) float64 {
	alpha := t.Draw(distuv.Gamma{Alpha: 2, Beta: 1})
	for _, x := range incomes {
		t.Observe(x, distuv.Pareto{Xm: 0.25, Alpha: alpha})
	}
	return alpha
}

//lift:exact Median // distuv.LogNormal
func median(t *prob.Trace, sizes []float64) float64 {
	m := t.Draw(distuv.LogNormal{Mu: 0, Sigma: 1})
	for _, x := range sizes {
		t.Observe(x, distuv.LogNormal{Mu: math.Log(m), Sigma: 0.8})
	}
	return m
}

//lift:exact Growth // distuv.LogNormal
func growth(t *prob.Trace, seen []float64) float64 { return 3 * math.Exp(mean(t, 2, seen)) }

//lift:exact Product // distuv.LogNormal
func product(t *prob.Trace) float64 {
	return t.Draw(distuv.LogNormal{Mu: 1, Sigma: 0.5}) * t.Draw(distuv.LogNormal{Mu: 0, Sigma: 0.3})
}

//lift:exact Heavy // distuv.StudentsT
func heavy(t *prob.Trace, mu float64) float64 {
	return t.Draw(distuv.Normal{Mu: mu, Sigma: 2 / math.Sqrt(t.Draw(distuv.ChiSquared{K: 5}))})
}

//lift:exact HalfCauchy // prob.Law
func halfCauchy(t *prob.Trace) float64 {
	x := t.Draw(distuv.StudentsT{Mu: 0, Sigma: 5, Nu: 1})
	t.Require(x > 0)
	return x
}

//lift:exact Share // distuv.Beta
func share(t *prob.Trace, trials, wins float64) float64 {
	p := t.Draw(distuv.Beta{Alpha: 0.5, Beta: 1.5})
	t.Observe(wins, distuv.Binomial{N: trials, P: p})
	return p
}

//lift:exact Losses // distuv.Beta
func losses(t *prob.Trace, trials, wins float64) float64 { return 1 - share(t, trials, wins) }

//lift:exact Percent // prob.Law
func percent(t *prob.Trace, won []float64) float64 {
	percent := t.Draw(distuv.Uniform{Min: 0, Max: 100})
	for _, w := range won {
		t.Observe(w, distuv.Bernoulli{P: percent / 100})
	}
	return percent
}

//lift:exact Narrow // prob.Law
func narrow(t *prob.Trace, lo, hi float64, heads []bool) float64 {
	p := t.Draw(distuv.Uniform{Min: lo, Max: hi})
	for _, h := range heads {
		t.Require(h == t.Flip(p))
	}
	return p
}

//lift:exact Odds // prob.Law
func odds(t *prob.Trace) float64 {
	p := share(t, 5, 2)
	return p / (1 - p)
}

//lift:exact Positive // prob.Law
func positive(t *prob.Trace, floor float64, seen []float64) float64 {
	mu := mean(t, 2, seen)
	t.Require(mu >= floor && mu < 4)
	return mu
}

//lift:exact Capped // prob.Law
func capped(t *prob.Trace, counts []float64) float64 {
	rate := t.Draw(distuv.Uniform{Min: 0, Max: 4})
	for _, k := range counts {
		t.Observe(k, distuv.Poisson{Lambda: rate})
	}
	return rate
}

//lift:exact Minutes // distuv.Gamma
func minutes(t *prob.Trace) float64 { return 60 * t.Draw(distuv.Gamma{Alpha: 3, Beta: 2}) }

//lift:exact Stretched // prob.Law
func stretched(t *prob.Trace, shift, scale float64) float64 {
	return shift + scale*t.Draw(distuv.Gamma{Alpha: 3, Beta: 2})
}

//lift:exact Converted // distuv.Normal
func converted(t *prob.Trace, shift, scale float64) float64 { return shift + scale*mean(t, 1, nil) }

//lift:exact Squared // distuv.Gamma
func squared(t *prob.Trace) float64 {
	z := t.Draw(distuv.Normal{Mu: 0, Sigma: 1})
	return z * z
}

//lift:exact Folded // prob.Mixture
func folded(t *prob.Trace) float64 { return math.Abs(t.Draw(distuv.Normal{Mu: 1, Sigma: 1})) }

//lift:exact Wear // prob.Law
func wear(t *prob.Trace, k float64) float64 { return t.Draw(distuv.Weibull{K: k, Lambda: 2}) }

//lift:exact Peak // prob.Mixture
func peak(t *prob.Trace, seen float64) float64 {
	x := t.Draw(distuv.Laplace{Mu: 0, Scale: 1})
	t.Observe(seen, distuv.Normal{Mu: x, Sigma: 1})
	return x
}

//lift:exact Toss // distuv.Bernoulli
func toss(t *prob.Trace) float64 { return t.Draw(distuv.Bernoulli{P: share(t, 3, 1)}) }

//lift:exact Arrivals // distuv.Poisson
func arrivals(t *prob.Trace, a, b float64) float64 {
	return t.Draw(distuv.Poisson{Lambda: a}) + t.Draw(distuv.Poisson{Lambda: b})
}

//lift:exact Thinned // distuv.Poisson
func thinned(t *prob.Trace) float64 {
	return t.Draw(distuv.Binomial{N: t.Draw(distuv.Poisson{Lambda: 5}), P: 0.3})
}

//lift:exact Unseen // prob.Law
func unseen(t *prob.Trace, caught float64) int {
	n := t.Draw(distuv.Poisson{Lambda: 4})
	t.Observe(caught, distuv.Binomial{N: n, P: 0.4})
	return int(n)
}

//lift:exact AtLeastOne // prob.Law
func atLeastOne(t *prob.Trace, limit float64) float64 {
	n := t.Draw(distuv.Poisson{Lambda: 1.5})
	t.Require(n >= 1 && n < 3+limit)
	return n
}

//lift:exact Wins // distuv.Binomial
func wins(t *prob.Trace, p float64) float64 { return t.Draw(distuv.Binomial{N: 9, P: p}) }

//lift:exact NextCount // prob.Law
func nextCount(t *prob.Trace, counts []float64) int {
	rate := t.Draw(distuv.Exponential{Rate: 0.5})
	for _, k := range counts {
		t.Observe(k, distuv.Poisson{Lambda: rate})
	}
	return int(t.Draw(distuv.Poisson{Lambda: 2 * rate}))
}

//lift:exact NextWins // prob.Categorical
func nextWins(t *prob.Trace, trials float64) float64 {
	return t.Draw(distuv.Binomial{N: trials, P: share(t, 4, 1)})
}

//lift:exact NextWait // prob.Law
func nextWait(t *prob.Trace, waits []float64) float64 {
	rate := t.Draw(distuv.Gamma{Alpha: 2, Beta: 3})
	for _, w := range waits {
		t.Observe(w, distuv.Exponential{Rate: rate})
	}
	return t.Draw(distuv.Exponential{Rate: rate})
}

//lift:exact Source // prob.Categorical
func source(t *prob.Trace, weights, centres []float64, seen float64) int {
	k := t.Categorical(weights)
	t.Observe(seen, distuv.Normal{Mu: centres[k], Sigma: 1})
	return k
}

//lift:exact Die // prob.Categorical
func die(t *prob.Trace, rolls []int) int {
	sides := []int{4, 6, 8, 12, 20}[t.IntN(5)]
	for _, r := range rolls {
		t.Require(t.IntN(sides) == r)
	}
	return sides
}

//lift:exact Dice // prob.Categorical
func dice(t *prob.Trace) int {
	a, b := 1+t.IntN(6), 1+t.IntN(6)
	t.Require(a != b && max(a, b) > 3)
	return a + b
}

//lift:exact Payoff // prob.Categorical
func payoff(t *prob.Trace) float64 {
	if t.Flip(0.3) {
		return 2.5
	}
	return 0.1 * t.Draw(distuv.NewCategorical([]float64{1, 2, 3}, nil))
}

//lift:exact Spelt // distuv.Normal
func spelt(t *prob.Trace, seen []float64) float64 {
	mu := t.Draw(distuv.UnitNormal)
	likelihood := 1.0
	for _, x := range seen {
		z := (x - mu) / 2
		likelihood *= math.Exp(-z*z/2) / math.Sqrt(8*math.Pi)
	}
	t.AddLogWeight(math.Log(likelihood) + distuv.Normal{Mu: mu, Sigma: 3}.LogProb(1))
	return mu
}

//lift:exact Polynomial // prob.Mixture
func polynomial(t *prob.Trace) float64 {
	p := t.Draw(distuv.Beta{Alpha: 2, Beta: 2})
	t.Require(!t.Flip(p * p))
	return p
}

type laplacian struct{ mu float64 }

func (l laplacian) LogProb(x float64) float64 { return -math.Abs(x-l.mu) - math.Ln2 }

//lift:exact Custom // prob.Mixture
func custom(t *prob.Trace, seen float64) float64 {
	mu := t.Draw(distuv.Normal{Mu: 0, Sigma: 1})
	t.Observe(seen, laplacian{mu})
	return mu
}
