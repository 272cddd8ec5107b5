package populations

import (
	"math"
	"testing"

	"models/check"
)

func TestLarge(t *testing.T) {
	const n = 1_000_000_001
	check.Of(Heads(n, 0.25)).Is(t, n*0.25, n*0.1875, 0)
	check.Of(Majority(n, 0.5)).Is(t, 0.5, 0.25, 0)
	check.Of(FromCount(n, 3)).Is(t, 4.0/(n+2), math.NaN(), -math.Log(n+1))
	check.Of(Named(n, 5, 7)).Is(t, 2.0/3, math.NaN(), -math.Ln2)
	check.Of(Anyone(n)).Is(t, n/(n+4.0), math.NaN(), 0)
	check.Of(AnyoneSoon(20)).Is(t, 1-math.Pow(0.8, 20), math.NaN(), 0)
	check.Of(Queue(n)).Is(t, n/2.0, n/4.0, 0)
	check.Of(Pips(300)).Is(t, 1050, 875, 0)
	check.Of(Up(check.Fill(2000, func(i int) float64 { return float64(i%2)/4 + 0.25 }))).Is(t, 1250, 437.5, 0)
}

func TestSureThings(t *testing.T) {
	check.Of(Majority(5, 1)).Is(t, 1, 0, 0)
	check.Of(Majority(5, 0)).Is(t, 0, 0, 0)
	check.Of(Heads(-3, 0.5)).Is(t, 0, 0, 0)
	check.Of(Tries()).Is(t, 7.0/3, 70.0/9, 0)
}
