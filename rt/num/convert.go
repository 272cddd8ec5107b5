package num

import (
	"fmt"
	"math"
	"math/big"

	"github.com/liftgen/liftgen/rt"
)

// U returns x as an Int.
func U(x uint64) Int {
	if x <= math.MaxInt64 {
		return Int{small: int64(x)}
	}
	return largeUint(x)
}

func largeUint(x uint64) Int {
	z := new(large)
	z.SetUint64(x)
	return z.seal()
}

// Parse returns the value of a decimal constant. It panics if s is not one.
func Parse(s string) Int {
	z := new(large)
	if _, ok := z.SetString(s, 10); !ok {
		panic(fmt.Sprintf("num.Parse: %q is not a decimal integer", s))
	}
	return z.seal()
}

// Int returns the value of x, or 0 if x is nil. It keeps no reference to x.
func (r *Run) Int(x *big.Int) Int {
	switch {
	case x == nil:
		return Int{}
	case x.IsInt64():
		return I(x.Int64())
	}
	z := &large{meter: r.meter()}
	z.Set(x)
	return z.seal()
}

// Trunc returns f without its fraction. It fails for NaN and the infinities.
func Trunc(f float64) Int {
	if math.Abs(f) < 1<<63 {
		return I(int64(f))
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		fail(rt.ErrOverflow, "%v cannot be converted to an integer; test for it before converting", f)
	}
	mant, exp := split(f)
	return (*meter)(nil).lsh(I(mant), exp)
}

// split returns the integers for which the finite f is mant×2^exp.
func split(f float64) (mant, exp int64) {
	frac, e := math.Frexp(f)
	return int64(frac * (1 << 53)), int64(e) - 53
}

// Int64 returns the int64 nearest to x.
func (x Int) Int64() int64 { return x.small }

// Uint64 returns the low 64 bits of x, in two's complement.
func (x Int) Uint64() uint64 {
	if x.large == nil {
		return uint64(x.small)
	}
	return x.large.low()
}

func (l *large) low() uint64 { return bitsFrom(&l.Int, 0) * uint64(l.Sign()) }

// Float64 returns the float64 nearest to x, and fails if that is infinite.
func (x Int) Float64() float64 {
	if x.large == nil {
		return float64(x.small)
	}
	return x.large.float()
}

func (l *large) float() float64 {
	f := l.nearest()
	if math.IsInf(f, 0) {
		overflowFloat(float64(l.BitLen()))
	}
	return f
}

func (l *large) nearest() float64 {
	if l.BitLen() > 1024 {
		return math.Inf(l.Sign())
	}
	f, _ := l.Float64()
	return f
}

// Estimate is like Float64, but saturates instead of failing, at a size that
// leaves room to multiply it by a cost.
func (x Int) Estimate() float64 {
	if x.large == nil {
		return float64(x.small)
	}
	return min(max(x.large.nearest(), -1e200), 1e200)
}

// overflowFloat fails for a result of about 2^log2.
func overflowFloat(log2 float64) {
	fail(rt.ErrOverflow, "a value of about 1e%.0f does not fit in float64; return a ratio or a logarithm", log2*math.Log10(2))
}

// Big returns x as a new big.Int.
func (x Int) Big() *big.Int {
	if x.large == nil {
		return big.NewInt(x.small)
	}
	z := short(x, x, x.words())
	if z != nil {
		z.Set(x.view())
	} else {
		z = linear(func(z, x, _ *big.Int) *big.Int { return z.Set(x) }, x, x).large
	}
	z.meter = nil // the caller must not keep the context alive
	return &z.Int
}

// String returns x in decimal.
func (x Int) String() string { return x.view().String() }

// Fit returns x as a T, and fails if it does not fit.
func Fit[T Number](x Int) T {
	if (Int{small: int64(T(x.small))}) != x {
		overflowInt(x)
	}
	return T(x.small)
}

const misfit = "does not fit its integer type; use *big.Int"

func overflowInt(x Int) {
	if x.bitLen() > 128 {
		fail(rt.ErrOverflow, "a value of %d bits %s", x.bitLen(), misfit)
	}
	fail(rt.ErrOverflow, "%v %s", x, misfit)
}

// A Number is any type that an int64 converts to. A generic twin may name it
// in a branch that only its signed instances take.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~float32 | ~float64
}
