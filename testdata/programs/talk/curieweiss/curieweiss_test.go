package curieweiss

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, magnetization, Magnetization, check.Ints(1, 8), check.Of(0.5, 1.5), check.Of(-0.25, 0.125))
	check.Value(t, Magnetization(10, 1.5, 0.125), 0.77727837098869)
}

func TestLarge(t *testing.T) {
	check.Value(t, Magnetization(300_000, 1.5, 0.125), 0.915554003546799)
}
