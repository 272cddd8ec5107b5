package prob_test

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/liftgen/liftgen/rt/prob"
)

// A model runs as it stands. Weighing its runs estimates the posterior, whose mean
// is ⅔ here.
func ExampleTrace() {
	bias := func(t *prob.Trace, heads, tosses float64) float64 {
		p := t.Draw(distuv.Beta{Alpha: 1, Beta: 1})
		t.Observe(heads, distuv.Binomial{N: tosses, P: p})
		return p
	}
	var sum, total float64
	for seed := range uint64(50_000) {
		t := prob.NewTrace(seed)
		p := bias(t, 7, 10)
		weight := math.Exp(t.LogWeight())
		sum, total = sum+weight*p, total+weight
	}
	fmt.Printf("%.2f\n", sum/total)
	// Output: 0.67
}

func ExampleLaw() {
	half := prob.Law{Family: "Normal", Params: []float64{0, 1}, Scale: 1, Min: 0, Max: math.Inf(1)}
	fmt.Println(half)
	fmt.Printf("mean %.4f, 95%% below %.4f\n", half.Mean(), half.Quantile(0.95))
	// Output:
	// Normal(0, 1) on [0, +Inf]
	// mean 0.7979, 95% below 1.9600
}

func ExampleNewCategorical() {
	c := prob.NewCategorical([]float64{2, 1, 2}, []float64{0.25, 0.25, 0.5})
	fmt.Println(c, c.Mean())
	// Output: Categorical(1: 0.25, 2: 0.75) 1.75
}
