package num

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
)

// A Real is a ball that encloses a real number: (hi+lo ± rad)×2^exp. The
// radius stays zero for as long as the arithmetic is exact.
//
// It may instead be +Inf, -Inf or NaN, held in hi, which behave as they do in
// package math with every zero taken as +0. Or it may be unknown, with an
// infinite radius: any of these, for all that the present precision can tell.
//
// A Real takes the precision of its operands, and at the leaves that of the
// Run. One computed from zero values alone has only that of the first pass.
type Real struct {
	// |lo| ≤ 2⁻⁵³|hi|. Unless the ball is exactly zero or not finite, when
	// exp is 0, |hi|+rad is in scale. So no product of two can overflow, and
	// what underflows is far less than slack adds.
	hi, lo, rad float64

	// The compiler keeps structs of up to four words in registers, which
	// makes arithmetic several times faster. So the rest is behind a pointer,
	// which is nil for ordinary magnitudes in the first pass.
	*extra
}

type extra struct {
	exponent int64 // a multiple of scaleBits
	precise  *fine // in a rerun this is the real ball, which the rest encloses
}

func (e *extra) exp() int64 {
	if e == nil {
		return 0
	}
	return e.exponent
}

func (e *extra) fine() *fine {
	if e == nil {
		return nil
	}
	return e.precise
}

// A radius is computed in a few roundings to nearest, and then multiplied by
// slack to make it an upper bound.
const slack = 1 + 0x1p-48

var (
	unknown = Real{rad: math.Inf(1)}
	nan     = Real{hi: math.NaN()}
	unit    = Real{hi: 1}
)

// Real returns f, exactly.
func (r *Run) Real(f float64) Real {
	if r.prec == 0 && inScale(math.Abs(f)) {
		return Real{hi: f}
	}
	if r.prec == 0 && f == 0 { // where every sum starts
		return Real{}
	}
	return r.rerun().float(f)
}

// Key returns a string that two Reals share only if they are the same ball.
func (x Real) Key() string {
	key := fmt.Sprintf("%x %x %x %d", x.hi+0, x.lo+0, x.rad, x.exp())
	if f := x.fine(); f != nil && x.rad != 0 {
		key += fmt.Sprintf(" %x %d", f.mant, f.exp)
	}
	return key
}

// IntReal returns x as a Real.
func (r *Run) IntReal(x Int) Real {
	if r.prec == 0 && uint64(x.small) <= 1<<53 {
		return Real{hi: float64(x.small)}
	}
	return r.rerun().integer(x)
}

// RatReal returns x as a Real.
func (r *Run) RatReal(x Rat) Real { return r.IntReal(x.num).Quo(r.IntReal(x.Denom())) }

// Within returns the ball x ± radius, which is unknown unless both are finite.
func (r *Run) Within(x, radius float64) Real {
	if !(math.Abs(x)+radius <= math.MaxFloat64) {
		return r.rerun().lift(unknown)
	}
	return r.Real(x).Add(ball(0, 0, radius, 0))
}

// Midpoint returns the centre of x, as an exact number.
func (x Real) Midpoint() Real {
	if !x.Finite() {
		return x
	}
	return x.mid()
}

// Spread returns the ball around 0 that is as wide as x, or 0 if x is not finite.
func (x Real) Spread() Real {
	if !x.Finite() {
		return Real{}
	}
	return x.err()
}

// Between returns a ball that holds every number from lo up to hi.
func (r *Run) Between(lo, hi int64) Real {
	if r.prec == 0 && uint64(lo|hi) < 1<<52 {
		return Real{hi: float64(lo+hi) / 2, rad: float64(hi-lo) / 2}
	}
	return r.IntReal(I(lo)).hull(r.IntReal(I(hi)))
}

// rerun returns the meter that gives new Reals their precision, which is
// nil in the first pass.
func (r *Run) rerun() *meter {
	if r.prec == 0 {
		return nil
	}
	return r.shared
}

// rerun is like [Run.rerun], for the pass that made x.
func (x Real) rerun() *meter {
	if f := x.fine(); f != nil {
		return f.meter
	}
	return nil
}

func rerunOf(x, y Real) *meter { return cmp.Or(x.rerun(), y.rerun()) }

func (m *meter) float(f float64) Real {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return m.lift(Real{hi: f})
	}
	return m.lift(ball(f, 0, 0, 0))
}

func (m *meter) integer(x Int) Real {
	switch {
	case m != nil:
		// Spare round a copy of more bits than it keeps.
		drop := int64(max(x.bitLen()-m.prec, 0))
		var err Real
		if drop > 0 && x.trailingZeros() < drop {
			err = ulp(drop)
		}
		return m.round(new(big.Int).Rsh(x.view(), uint(drop)), drop, err)
	case x.large != nil:
		return approximate(&x.large.Int, 0)
	}
	if magnitude(x.small) <= 1<<53 {
		return Real{hi: float64(x.small)}
	}
	const low = 1<<32 - 1
	hi, lo := twoSum(float64(x.small&^low), float64(x.small&low))
	return Real{hi: hi, lo: lo}
}

// approximate returns a first-pass ball around mant×2^exp.
func approximate(mant *big.Int, exp int64) Real {
	n := mant.BitLen()
	if n == 0 {
		return Real{}
	}
	sign := float64(mant.Sign())
	top, next := int64(bitsFrom(mant, n-53)), int64(bitsFrom(mant, n-106)&(1<<53-1))
	hi, lo := quickTwoSum(sign*float64(top)*0x1p-53, sign*float64(next)*0x1p-106)
	rad := 0.0
	if int(mant.TrailingZeroBits()) < n-106 {
		rad = 0x1p-106
	}
	return ball(hi, lo, rad, exp+int64(n))
}

// Finite reports whether x is surely neither infinite nor NaN.
func (x Real) Finite() bool { return math.Abs(x.hi)+x.rad <= math.MaxFloat64 }

// Undefined reports whether x is NaN or unknown, and so is any sum with it.
func (x Real) Undefined() bool { return x.isNaN() || x.isUnknown() }

func (x Real) isNaN() bool     { return x.hi != x.hi }
func (x Real) isUnknown() bool { return x.rad > math.MaxFloat64 }
func (x Real) isZero() bool    { return x.hi == 0 && x.rad == 0 }

// is reports whether x is exactly f, which is in scale.
func (x Real) is(f float64) bool { return x.rad == 0 && x.lo == 0 && ldexp(x.hi, x.exp()) == f }

// least returns a lower bound on |x|/2^exp, up to one rounding.
func (x Real) least() float64 { return float64(math.Abs(x.hi)*(1-0x1p-51)) - x.rad }

// straddles reports whether x may be zero without surely being so.
// If it does not, x has the sign of x.hi.
func (x Real) straddles() bool { return x.rad > 0 && x.least() <= 0 }

// bounds returns float64s between which the finite x lies.
func (x Real) bounds() (lo, hi float64) {
	const tiny = 0x1p-1022 // covers underflow
	rad := (x.rad + math.Abs(x.hi)*0x1p-51) * slack
	return ldexp(x.hi-rad, x.exp()) - tiny, ldexp(x.hi+rad, x.exp()) + tiny
}

// LogBound returns an upper bound on log₂|x|: -Inf if x is exactly zero, and
// +Inf if it is not finite.
func (x Real) LogBound() float64 {
	switch {
	case !x.Finite():
		return math.Inf(1)
	case x.isZero():
		return math.Inf(-1)
	}
	log := math.Log2(math.Abs(x.hi)+x.rad) + float64(x.exp())
	return log + math.Abs(log)*0x1p-50 + 0x1p-30
}

// top returns an n for which |x| is less than about 2ⁿ, for a finite x ≠ 0.
func (x Real) top() int64 {
	return int64(math.Float64bits(math.Abs(x.hi)+x.rad)>>52) - 1022 + x.exp()
}

// Widen returns x ± 2^log.
func (x Real) Widen(log float64) Real {
	return x.Add(ulp(int64(math.Ceil(min(max(log, -maxExp), 1.5*maxExp)))))
}

// Errors are themselves first-pass balls around zero, so that the ordinary
// arithmetic propagates them, and Add applies them.

// ulp returns 0 ± 2ⁿ.
func ulp(n int64) Real { return ball(0, 0, 1, n) }

// err returns x less its midpoint, for a finite x.
func (x Real) err() Real {
	if f := x.fine(); f != nil {
		return f.err
	}
	return ball(0, 0, x.rad, x.exp())
}

// radius returns the radius of an error, as a number.
func (x Real) radius() Real { return Real{hi: x.rad, extra: x.extra} }

// spread returns a ball around zero that encloses x.
func (x Real) spread() Real {
	if !x.Finite() {
		return unknown
	}
	return ball(0, 0, (math.Abs(x.hi)+x.rad)*slack, x.exp())
}

// mid returns the midpoint of the finite x.
func (x Real) mid() Real {
	if f := x.fine(); f != nil {
		return f.meter.round(f.mant, f.exp, Real{})
	}
	return ball(x.hi, x.lo, 0, x.exp())
}

// hull returns a ball that encloses x, y and all between them.
func (x Real) hull(y Real) Real {
	return x.Add(y).Add(x.coarse().Sub(y.coarse()).spread()).Mul(Real{hi: 0.5})
}

// String describes x, for debugging.
func (x Real) String() string {
	return fmt.Sprintf("(%g%+g ± %g)×2^%d", x.hi, x.lo, x.rad, x.exp())
}
