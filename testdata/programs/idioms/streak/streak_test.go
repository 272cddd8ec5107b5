package streak

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, pages, Pages, check.Ints(0, 8), check.Ints(0, 4), check.Of(0.25))
	check.Value(t, Pages(12, 3, 0.25), 0.117943227291107)
}

func TestLarge(t *testing.T) {
	check.Value(t, Pages(525_600, 4, 0.01), 0.0051898963410047)
}
