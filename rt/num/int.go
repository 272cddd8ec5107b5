package num

import (
	"math"
	"math/bits"
)

// An Int is an integer of any size.
//
// A value that fits an int64 is always held in small alone. For any other,
// small is the nearest int64, so it gives the sign, and one test of its range
// also rules out a large value. The methods here are that test and no more,
// to stay within the compiler's budget for inlining.
type Int struct {
	small int64
	large *large
}

var one = I(1)

// I returns x as an Int.
func I(x int64) Int { return Int{small: x} }

// Add returns x+y.
func (x Int) Add(y Int) Int {
	if uint64(x.small|y.small) < 1<<62 {
		return Int{small: x.small + y.small}
	}
	return add(x, y)
}

func add(x, y Int) Int {
	if s := x.small + y.small; bothSmall(x, y) && (s > x.small) == (y.small > 0) {
		return I(s)
	}
	return addLarge(x, y)
}

// Sub returns x-y.
func (x Int) Sub(y Int) Int {
	if uint64(x.small|y.small) < 1<<62 {
		return Int{small: x.small - y.small}
	}
	return sub(x, y)
}

func sub(x, y Int) Int {
	if d := x.small - y.small; bothSmall(x, y) && (d < x.small) == (y.small > 0) {
		return I(d)
	}
	return subLarge(x, y)
}

// Mul returns x×y.
func (x Int) Mul(y Int) Int {
	if uint64(x.small|y.small) < 1<<31 {
		return Int{small: x.small * y.small}
	}
	return mul(x, y)
}

func mul(x, y Int) Int {
	if hi, lo := bits.Mul64(magnitude(x.small), magnitude(y.small)); hi == 0 && lo < math.MaxInt64 {
		return I(x.small * y.small) // a large operand passes only beside a zero
	}
	return mulLarge(x, y)
}

// Quo returns x/y, truncated as in Go, or 0 if y is 0.
func (x Int) Quo(y Int) Int {
	if uint64(x.small|(y.small-1)) < 1<<62 {
		x.small /= y.small
		return x
	}
	return quo(x, y)
}

// Rem returns x%y, with the sign of x as in Go, or 0 if y is 0.
func (x Int) Rem(y Int) Int {
	if uint64(x.small|(y.small-1)) < 1<<62 {
		x.small %= y.small
		return x
	}
	return rem(x, y)
}

// Div returns the Euclidean quotient of x and y, or 0 if y is 0.
func (x Int) Div(y Int) Int {
	if x.small >= 0 {
		return x.Quo(y)
	}
	return x.Sub(x.Mod(y)).Quo(y)
}

// Mod returns the Euclidean remainder of x and y, which is never negative,
// or 0 if y is 0.
func (x Int) Mod(y Int) Int {
	r := x.Rem(y)
	if r.small < 0 {
		return r.Add(y.Abs())
	}
	return r
}

// Neg returns -x.
func (x Int) Neg() Int {
	if uint64(x.small) < 1<<62 {
		return Int{small: -x.small}
	}
	return sub(Int{}, x)
}

// Abs returns |x|.
func (x Int) Abs() Int {
	if x.small < 0 {
		return sub(Int{}, x)
	}
	return x
}

// Sign returns -1, 0 or 1 as x is negative, zero or positive.
func (x Int) Sign() int { return int(x.small>>63) | int(uint64(-x.small)>>63) }

// Cmp returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Int) Cmp(y Int) int {
	switch {
	case x.small < y.small:
		return -1
	case x.small > y.small:
		return 1
	case x.large == y.large:
		return 0
	case x.large == nil: // y lies beyond the end of int64 where x is
		return -y.Sign()
	case y.large == nil:
		return x.Sign()
	}
	return x.large.Cmp(&y.large.Int)
}

// Less reports whether x < y.
func (x Int) Less(y Int) bool {
	if x.large == y.large {
		return x.small < y.small
	}
	return x.Cmp(y) < 0
}

// Eq reports whether x = y.
func (x Int) Eq(y Int) bool {
	if x.large == y.large {
		return x.small == y.small
	}
	return x.Cmp(y) == 0
}

// Min returns the lesser of x and y.
func (x Int) Min(y Int) Int {
	if x.large == y.large {
		x.small = min(x.small, y.small)
		return x
	}
	return lesser(x, y)
}

// Inlining lesser and greater would put Min and Max over the budget.
//
//go:noinline
func lesser(x, y Int) Int {
	if y.Less(x) {
		return y
	}
	return x
}

// Max returns the greater of x and y.
func (x Int) Max(y Int) Int {
	if x.large == y.large {
		x.small = max(x.small, y.small)
		return x
	}
	return greater(x, y)
}

//go:noinline
func greater(x, y Int) Int {
	if x.Less(y) {
		return y
	}
	return x
}

// Quo returns a/b, or 0 if b is 0.
func Quo(a, b int64) int64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// Rem returns a%b, or 0 if b is 0.
func Rem(a, b int64) int64 {
	if b == 0 {
		return 0
	}
	return a % b
}

func bothSmall(x, y Int) bool { return x.large == nil && y.large == nil }

func magnitude(x int64) uint64 {
	if x < 0 {
		return -uint64(x)
	}
	return uint64(x)
}
