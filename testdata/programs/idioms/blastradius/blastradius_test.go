package blastradius

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, shared, Shared, check.Ints(0, 6), check.Ints(-1, 7))
	check.Value(t, Shared(8, 3)[1], 0.535714285714286)
}

func TestLarge(t *testing.T) {
	check.Value(t, Shared(2048, 4)[4], 1.3682470013814e-12)
	check.Value(t, Shared(1_000_000_000, 8)[2], 1.56799994512e-15)
}
