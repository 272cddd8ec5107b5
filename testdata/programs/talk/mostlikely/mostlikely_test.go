package mostlikely

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, bestScore, BestScore, check.Ints(0, 7), check.Ints(-1, 2), check.Ints(-1, 2))
	check.Value(t, BestScore(10, 0, 1), 90)
}

func TestLarge(t *testing.T) {
	check.Value(t, BestScore(1_000_000, 0, 1), 562503000004)
}
