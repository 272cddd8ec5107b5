package pairs

import (
	"math"
	"testing"

	"programs/check"
)

func TestKeysBeyondInt(t *testing.T) {
	check.Value(t, Near([]int{5, -7, 100}, math.MaxInt), 9)
	check.Value(t, Near([]int{math.MaxInt, math.MinInt, math.MaxInt - 1}, 1), 5)
}

func TestLarge(t *testing.T) {
	const n = 20_000
	rising := check.Fill(n, func(i int) int { return i })
	check.Value(t, KendallBySigns(rising, rising), n*(n-1)/2)
	check.Value(t, Near(rising, 1), 3*n-2)
	check.Value(t, BestTrade(rising), n-1)
	check.Value(t, Gini(check.Fill(n, func(i int) float64 { return float64(i + 1) })), float64(n-1)/(3*n))
}

func TestMany(t *testing.T) {
	ints := func(step int) []int { return check.Fill(300, func(i int) int { return i*i*step%101 - 50 }) }
	floats := check.Fill(300, func(i int) float64 { return float64(i*i%97) / 8 })
	points := check.Fill(300, func(i int) Point { return Point{floats[i], floats[299-i/2]} })
	check.Same(t, kendall, Kendall, check.Of(points))
	check.Same(t, undominated, Undominated, check.Of(points))
	check.Same(t, kendallBySigns, KendallBySigns, check.Of(ints(3)), check.Of(ints(7)))
	check.Same(t, mannWhitney, MannWhitney, check.Of(floats), check.Of(floats[100:]))
	check.Same(t, peaks, Peaks, check.Of(ints(3)))
	check.Same(t, smallerSum, SmallerSum, check.Of(ints(5)))
}
