package kernel

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/liftgen/liftgen/rt/num"
)

// Repeat returns n ≥ 1 copies of x joined by combine, which is associative,
// in at most 2 log₂ n calls. twice(x) is combine(x, x).
func Repeat[T any](r *num.Run, combine func(T, T) T, twice func(T) T, x T, n num.Int) T {
	if rest := n.Int64(); rest < math.MaxInt64 && !watched[T]() {
		z := x
		for i := bits.Len64(uint64(max(rest, 0))) - 2; i >= 0; i-- {
			r.Poll()
			if z = twice(z); rest>>i&1 != 0 {
				z = combine(z, x)
			}
		}
		return z
	}
	return repeatWatching(r, combine, twice, x, n)
}

// repeatWatching is Repeat for a large n, or for numbers that may grow.
func repeatWatching[T any](r *num.Run, combine func(T, T) T, twice func(T) T, x T, n num.Int) T {
	z, before := x, 0.0
	for i := int(n.BitLen().Int64()) - 2; i >= 0; i-- {
		r.Poll()
		z = twice(z)
		// A number that still doubles in length at a million bits is taken
		// to go on so. Otherwise only its last steps would be refused.
		bits := watch(r, &z)
		if before > 1<<20 && bits > 1.9*before {
			r.Expect(math.Ldexp(bits, min(i, 500)))
		}
		if n.Bit(i) {
			z = combine(z, x)
		}
		before = watch(r, &z)
	}
	return z
}

// watched reports whether T is one of the types that watch knows.
func watched[T any]() bool {
	switch any((*T)(nil)).(type) {
	case *num.Int, *num.Rat, **big.Int:
		return true
	}
	return false
}

// watch returns the bits of the exact number that p points to, and ties it
// to the limits of r if it can. For any other value it returns 0.
func watch(r *num.Run, p any) float64 {
	switch p := p.(type) {
	case *num.Int:
		*p = r.Track(*p)
		return bitLen(*p)
	case *num.Rat:
		*p = r.TrackRat(*p)
		return bitLen(p.Num()) + bitLen(p.Denom())
	case **big.Int:
		if *p != nil {
			return float64((*p).BitLen())
		}
	}
	return 0
}

func bitLen(x num.Int) float64 { return x.BitLen().Float64() }
