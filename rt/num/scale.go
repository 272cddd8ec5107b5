package num

import (
	"math"
	"sync/atomic"

	"github.com/liftgen/liftgen/rt"
)

// The exponent of a Real moves in large steps, and only when its float64s
// drift out of scale. So most sums need no alignment, and most results share
// the exponent of an operand.
const (
	scaleBits = 256
	maxScale  = 0x1p256
	maxExp    = 1 << 61

	tabledScales = 1024
)

var errExponent = &failure{rt.ErrTooLarge, "a number's binary exponent is beyond the cap of 2^61; work with its logarithm"}

// scales spares all but astronomical numbers an allocation.
var scales = func() (table [2*tabledScales + 1]extra) {
	for i := range table {
		table[i].exponent = int64(i-tabledScales) * scaleBits
	}
	return table
}()

// scaleOf returns the extra of a first-pass Real with the given exponent.
func scaleOf(exp int64) *extra {
	if exp == 0 {
		return nil
	}
	if i := uint64(exp/scaleBits + tabledScales); i < uint64(len(scales)) {
		return &scales[i]
	}
	return farScale(exp)
}

// farScales holds recent exponents beyond the table. The terms of a sum mostly
// share a few, and then need neither an allocation nor an alignment.
var farScales [1 << farScaleBits]atomic.Pointer[extra]

const farScaleBits = 8

func farScale(exp int64) *extra {
	const golden = 0x9e3779b97f4a7c15 // spreads neighbours over the slots
	slot := &farScales[uint64(exp/scaleBits)*golden>>(64-farScaleBits)]
	e := slot.Load()
	if e.exp() != exp {
		e = &extra{exponent: exp}
		slot.Store(e)
	}
	return e
}

// stepFor returns the exponent to give a number of about 2ⁿ.
func stepFor(n int64) int64 {
	if magnitude(n) < scaleBits-2 {
		return 0
	}
	return (n + scaleBits/2) &^ (scaleBits - 1)
}

// inScale reports whether a ball of this size needs no rescaling.
func inScale(size float64) bool { return size >= 1/maxScale && size <= maxScale }

// ball returns (hi+lo ± rad)×2^exp for any finite hi, lo and rad.
func ball(hi, lo, rad float64, exp int64) Real {
	x, size := Real{hi: hi, lo: lo, rad: rad}, math.Abs(hi)+rad
	switch {
	case size == 0:
		return Real{}
	case exp == 0 && inScale(size):
		return x
	}
	_, e := math.Frexp(size)
	top := exp + int64(e)
	switch {
	case top > maxExp && x.straddles():
		return unknown
	case top > maxExp:
		panic(errExponent)
	case top < -maxExp:
		return Real{rad: 1, extra: scaleOf(-maxExp)}
	}
	step := stepFor(top)
	n := exp - step
	if magnitude(n) > maxShift {
		x, n = x.shift(n/2), n-n/2
	}
	x = x.shift(n)
	x.extra = scaleOf(step)
	return x
}

// scale returns x×2ⁿ, for a finite first-pass x.
func (x Real) scale(n int64) Real { return ball(x.hi, x.lo, x.rad, x.exp()+n) }

// maxShift is so large that a ball in scale shifted down by more is negligible
// beside any other, even their last bits.
const maxShift = 700

// shift returns the float64s of x times 2ⁿ, for n ≤ maxShift, without its
// exponent. The result may be out of scale.
func (x Real) shift(n int64) Real {
	if n < -maxShift {
		return Real{rad: maxScale * pow2(-maxShift)}
	}
	s := pow2(n)
	hi, lo, rad := float64(x.hi*s), float64(x.lo*s), float64(x.rad*s)
	const tiny = 0x1p-1000
	if x.hi != 0 && math.Abs(hi) < tiny || x.lo != 0 && math.Abs(lo) < tiny || x.rad != 0 && rad < tiny {
		rad = rad*slack + 4*tiny // something may have underflowed
		if math.Abs(lo) < tiny {
			lo = 0
		}
	}
	return Real{hi: hi, lo: lo, rad: rad}
}
