package emptycase

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, share, Share, check.Ints(0, 4), check.Ints(-1, 4), check.Of(0, 7, -7))
	check.Same(t, surprise, Surprise, check.Ints(0, 3), check.Ints(-1, 3), check.Of(0.0, 0.5), check.Of(0.0, 0.25))
}

func TestLarge(t *testing.T) {
	check.Value(t, Surprise(1_000_000_000_000, -1, 0, 0.25), 1386294361119.89)
}
