package kernel

import (
	"math/bits"

	"github.com/liftgen/liftgen/rt/num"
)

// SumWord is [SumInt] modulo 2⁶⁴, in constant time for each k.
//
// C(n,k+1) is C(n,k)·(n-k)/(k+1), and only odd numbers have inverses. So the
// binomial is kept as a power of two times a fraction of odd numbers, and the
// sum over the same denominator, which is inverted once at the end.
func SumWord(r *num.Run, n, lo, hi, in, out num.Int, f func(k num.Int) uint64) uint64 {
	w := clip(n, lo, hi)
	if w.len() == 0 {
		return 0
	}
	outer := r.Enter(w.hi.Estimate(), termCost)
	sum, numerator, denominator, twos := uint64(0), uint64(1), uint64(1), 0
	for k := zero; ; {
		r.Poll()
		if !k.Less(w.lo) && twos < 64 {
			sum += numerator << twos * num.PowWord(in.Uint64(), k) * num.PowWord(out.Uint64(), n.Sub(k)) * f(k)
		}
		next := k.Add(one)
		if next.Eq(w.hi) {
			break
		}
		up, upTwos := oddPart(n.Sub(k))
		down, downTwos := oddPart(next)
		k, sum, numerator, denominator, twos = next, sum*down, numerator*up, denominator*down, twos+upTwos-downTwos
	}
	r.Leave(outer)
	return sum * inverse(denominator)
}

// oddPart writes the positive x as odd·2^twos, and returns odd modulo 2⁶⁴.
func oddPart(x num.Int) (odd uint64, twos int) {
	for x.Uint64() == 0 {
		x, twos = x.Rsh(num.I(64)), twos+64
	}
	zeros := bits.TrailingZeros64(x.Uint64())
	return x.Rsh(num.I(int64(zeros))).Uint64(), twos + zeros
}

// inverse returns 1/x modulo 2⁶⁴ for an odd x. That is x itself in the low three
// bits, and each step of Newton's method doubles the bits that are right.
func inverse(x uint64) uint64 {
	y := x
	for range 5 {
		y *= 2 - x*y
	}
	return y
}
