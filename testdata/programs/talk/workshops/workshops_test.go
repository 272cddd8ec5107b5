package workshops

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, series, Series, check.Ints(-1, 5), check.Ints(0, 4))
	check.Value(t, Series(6, 4), 0.537613418194868)
}

func TestLarge(t *testing.T) {
	check.Value(t, Series(200, 100_000), 0.5)
	check.Value(t, Series(300, 200), 0.999902103083146)
}
