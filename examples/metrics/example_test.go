package metrics_test

import (
	"fmt"

	"github.com/liftgen/liftgen/examples/metrics"
)

func ExampleGini() {
	incomes := make([]float64, 300_000) // 90 billion pairs
	for i := range incomes {
		incomes[i] = float64(i + 1)
	}
	fmt.Printf("%.4f\n", metrics.Gini(incomes))
	// Output: 0.3333
}

func ExampleAUC() {
	fmt.Println(metrics.AUC([]metrics.Prediction{
		{Score: 0.1}, {Score: 0.4}, {Score: 0.35, Positive: true}, {Score: 0.8, Positive: true},
	}))
	// Output: 0.75
}
