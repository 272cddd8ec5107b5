package main

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/liftgen/liftgen/rt/prob"
)

func Example() {
	main()
	// Output:
	// A ~ Beta(101, 901): mean 0.1008, 95% between 0.0829 and 0.1202
	// B ~ Beta(151, 851): mean 0.1507, 95% between 0.1292 and 0.1735
	// P(B > A) = 0.99964
	// Bayes factor against no difference = 11.38
}

func TestPosteriors(t *testing.T) {
	for _, c := range []struct {
		a, b               Arm
		bWins, bayesFactor float64
	}{
		{Arm{}, Arm{}, 0.5, 1},
		// The densities are 2(1-a) and 2b, and the evidence is 1/4 against ∫p(1-p) = 1/6.
		{Arm{Visits: 1}, Arm{Visits: 1, Sales: 1}, 5.0 / 6, 1.5},
		// In exact fractions, from the finite sum for P(B > A) and a ratio of beta functions.
		{Arm{Visits: 1000, Sales: 100}, Arm{Visits: 1000, Sales: 150}, 0.9996423629006765, 11.383494374260318},
	} {
		t.Run(fmt.Sprint(c.a, c.b), func(t *testing.T) {
			different, err := TwoRates(c.a, c.b)
			require.NoError(t, err)
			same, err := OneRate(c.a, c.b)
			require.NoError(t, err)

			require.Equal(t, updated(c.a), different.Dist.A)
			require.Equal(t, updated(c.b), different.Dist.B)
			require.InEpsilon(t, c.bWins, different.Dist.BWins.P, 1e-9)
			require.InEpsilon(t, c.bayesFactor, math.Exp(different.LogEvidence-same.LogEvidence), 1e-9)
		})
	}
}

// updated is the textbook posterior of a uniform prior.
func updated(a Arm) distuv.Beta {
	return distuv.Beta{Alpha: float64(1 + a.Sales), Beta: float64(1 + a.Visits - a.Sales)}
}

func TestMoreSalesThanVisits(t *testing.T) {
	require.ErrorIs(t, report(Arm{Visits: 1, Sales: 2}, Arm{}), prob.ErrImpossible)
}
