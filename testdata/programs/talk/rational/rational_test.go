package rational

import (
	"context"
	"errors"
	"math/big"
	"testing"
	"time"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, majority, Majority, check.Of(t.Context()), check.Ints(0, 8), check.Of(big.NewRat(1, 3), big.NewRat(0, 1)))
}

func TestLarge(t *testing.T) {
	p := big.NewRat(1, 3)
	got, err := Majority(t.Context(), 2001, p)
	check.Value(t, err, nil)
	check.Big(t, got.Num(), 2997, 262656020703020772)
	check.Big(t, got.Denom(), 3172, 2302042920263020698)
	check.Value(t, p, big.NewRat(1, 3))
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Millisecond)
	defer cancel()
	_, err = Majority(ctx, 3_000_001, p)
	check.Value(t, errors.Is(err, context.DeadlineExceeded), true)
}
