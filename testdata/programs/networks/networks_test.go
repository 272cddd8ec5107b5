package networks

import (
	"testing"

	"programs/check"
)

func TestSureEdgesAreNotDeclined(t *testing.T) {
	check.Value(t, Curve(30, 1)[30], 1.0)
	check.Value(t, InLogs(30, 1), 1.0)
	check.Value(t, InLogs(30, 0), 0.0)
	check.Value(t, Sure(30, true), 1.0)
}

func TestRareEdges(t *testing.T) {
	check.Value(t, Isolated(10, 1e-40)[0], 945e-200) // the perfect matchings
	check.Value(t, Isolated(10, 1e-40)[9], 0.0)
	check.Value(t, Curve(5, 1e-60)[5], 125e-240) // the trees
	check.Value(t, MinDegree(5, 1e-50), 12e-250) // the cycles
}

func TestKnownCounts(t *testing.T) {
	check.Value(t, Remainders(12, 2, 0), 1<<55)
	check.Value(t, EarlierParent(20), 121645100408832000)
	check.Value(t, BoundedTrees(15, 14), 1946195068359375)
	check.Value(t, Involutions(20), 23758664096)
	check.Value(t, Descents(10, 4), 1310354)
	check.Value(t, WithDegrees(check.Fill(10, func(int) int { return 3 })), 11180820)
	check.Value(t, MeanDisplacement(1000), 333333.0)
}

func TestKindsInOrder(t *testing.T) {
	rates := [][]float64{{0.5, 0.25}, {0.25, 0.75}}
	check.Value(t, ConnectedBlocks([]int{0, 1, 1, 0, 1}, rates), connectedBlocks([]int{0, 1, 1, 0, 1}, rates))
	rates[0][1] = 0.125 // which no pair of these reads
	check.Value(t, ConnectedBlocks([]int{0, 0, 1, 1, 1}, rates), connectedBlocks([]int{0, 0, 1, 1, 1}, rates))
}
