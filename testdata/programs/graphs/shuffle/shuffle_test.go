package shuffle

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, unmoved, Unmoved, check.Ints(0, 6))
	check.Value(t, Unmoved(6)[2], 0.1875)
}

func TestLarge(t *testing.T) {
	check.Value(t, Unmoved(200)[3], 0.0613132401952404)
	check.Value(t, Unmoved(200)[100], 3.94186606005048e-159)
	check.Value(t, Unmoved(200)[199], 0.0)
}
