package stripe

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, Layout.loss, Layout.Loss, check.Of(Layout{}, Layout{2, 0, 0, 0.5, 0.5}, Layout{3, 2, 2, 0.25, 0.125}))
	check.Value(t, Layout{3, 3, 4, 0.001, 0.01}.Loss(), 7.38273335972103e-6)
}

func TestLarge(t *testing.T) {
	check.Value(t, Layout{20, 5, 30, 0.001, 0.01}.Loss(), 2.10914405408324e-14)
}
