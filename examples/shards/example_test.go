package shards_test

import (
	"fmt"

	"github.com/liftgen/liftgen/examples/shards"
)

// With room for one key in each of 365 shards, this is the birthday problem.
func ExampleOverflow() {
	fmt.Printf("%.4f\n", shards.Overflow(23, 365, 1))
	// Output: 0.5073
}

func ExampleSurvival() {
	fmt.Printf("%.4f\n", shards.Survival(1_000_000_000, 1e-5))
	// Output: 0.9048
}
