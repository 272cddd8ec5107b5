package spellings

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"programs/check"
)

func TestDivisionsOfEverySign(t *testing.T) {
	n, others, d := check.Ints(-1, 14), check.Ints(-5, 9), check.Ints(-4, 4)
	check.Same(t, shifted, Shifted, n, others, d)
	check.Same(t, backward, Backward, n, d, others)
	check.Same(t, leastOther, LeastOther, n, others, d)
	check.Same(t, remainderMin, RemainderMin, n, d, others)
	check.Same(t, quotientMax, QuotientMax, n, d)
}

func TestCoefficientsThatAreNotFinite(t *testing.T) {
	floats := check.Of(0.0, -1.5, math.Inf(1), math.Inf(-1), math.NaN())
	check.Same(t, floatPolynomial, FloatPolynomial, check.Ints(0, 4), check.Ints(-1, 2), floats)
	check.Same(t, spread, Spread, check.Ints(0, 4), floats, floats)
}

func TestLargePopulations(t *testing.T) {
	const n = 1_000_000_000
	check.Value(t, FloatPolynomial(n, 0, 0.5), n*(n-1.0)/4)
	check.Value(t, RemainderMin(n, 7, 14), 1)
	check.Value(t, QuotientMax(n, 1000), n-1)
}

// The source panics at once, so the twin must not first prepare for n individuals.
func TestTooLittleData(t *testing.T) {
	xs, ws := []int{1, 2, 1}, []float64{1, 2, 3}
	for name, twin := range map[string]func(){
		"PairsByN":   func() { PairsByN(math.MaxInt, xs) },
		"TwoKeysByN": func() { TwoKeysByN(math.MaxInt, xs, ws) },
		"DataByN":    func() { DataByN(math.MaxInt, ws, []bool{false}) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if r := recover(); !strings.Contains(fmt.Sprint(r), "index out of range") {
					t.Errorf("got %v, want an index out of range", r)
				}
			}()
			twin()
		})
	}
}
