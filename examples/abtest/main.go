// Abtest compares two versions of a page by their sales, with no sampling. The
// counts are made up.
package main

import (
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

func main() {
	if err := report(Arm{Visits: 1000, Sales: 100}, Arm{Visits: 1000, Sales: 150}); err != nil {
		log.Fatal(err)
	}
}

func report(a, b Arm) error {
	different, err := TwoRates(a, b)
	if err != nil {
		return err
	}
	same, err := OneRate(a, b)
	if err != nil {
		return err
	}
	printRate("A", different.Dist.A)
	printRate("B", different.Dist.B)
	fmt.Printf("P(B > A) = %.5f\n", different.Dist.BWins.P)
	fmt.Printf("Bayes factor against no difference = %.2f\n", math.Exp(different.LogEvidence-same.LogEvidence))
	return nil
}

func printRate(name string, rate distuv.Beta) {
	fmt.Printf("%s ~ Beta(%g, %g): mean %.4f, 95%% between %.4f and %.4f\n",
		name, rate.Alpha, rate.Beta, rate.Mean(), rate.Quantile(0.025), rate.Quantile(0.975))
}
