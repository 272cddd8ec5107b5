package regular

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, count, Count, check.Ints(0, 6), check.Ints(-1, 6))
	check.Big(t, Count(6, 3), 7, 70)
	check.Big(t, Count(7, 4), 9, 465)
}

func TestLarge(t *testing.T) {
	check.Big(t, Count(256, 2), 1679, 1236793989489649793)
	check.Big(t, Count(120, 3), 957, 372900083085253727)
	check.Big(t, Count(52, 4), 408, 1585907097195881140)
}
