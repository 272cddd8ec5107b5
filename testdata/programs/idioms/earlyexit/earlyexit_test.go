package earlyexit

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, hasZero, HasZero, check.Ints(0, 4), check.Of([]int{}, []int{0}, []int{1, 0}, []int{1, 2}))
}
