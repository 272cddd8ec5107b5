package num

import (
	"math"
	"math/big"
)

// A Rat is an exact rational number.
type Rat struct {
	// In lowest terms, with den > 0, except that the zero Rat has den = 0.
	num, den Int
}

// Rat returns x as a Rat.
func (x Int) Rat() Rat { return Rat{x, one} }

// Rat returns the value of x, or 0 if x is nil. It keeps no reference to x.
func (r *Run) Rat(x *big.Rat) Rat {
	if x == nil {
		return Rat{}
	}
	return Rat{r.Int(x.Num()), r.Int(x.Denom())}
}

// TrackRat is [Run.Track] for a Rat.
func (r *Run) TrackRat(x Rat) Rat { return Rat{r.Track(x.num), r.Track(x.den)} }

// Frac returns a/b, or 0 if b is 0.
func Frac(a, b Int) Rat {
	if b.small == 0 {
		return Rat{}
	}
	g := a.GCD(b)
	if b.small < 0 {
		g = g.Neg()
	}
	return Rat{a.Quo(g), b.Quo(g)}
}

// ExactRat returns the value of f, or 0 if f is not finite.
func ExactRat(f float64) Rat {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Rat{}
	}
	if f == math.Trunc(f) {
		return Trunc(f).Rat()
	}
	mant, exp := split(f)
	twos := I(mant).trailingZeros()
	return Rat{I(mant >> twos), (*meter)(nil).lsh(one, -exp-twos)}
}

// Num returns the numerator of x in lowest terms.
func (x Rat) Num() Int { return x.num }

// Denom returns the denominator of x in lowest terms, which is positive.
func (x Rat) Denom() Int {
	if x.den.small == 0 {
		return one
	}
	return x.den
}

// Add returns x+y.
//
// With g = gcd(b,d), a/b + c/d = (a(d/g) + c(b/g)) / (b/g)d, and only a
// factor of g can cancel (Knuth, TAOCP 4.5.1).
func (x Rat) Add(y Rat) Rat {
	b, d := x.Denom(), y.Denom()
	g := b.GCD(d)
	b = b.Quo(g)
	t := x.num.Mul(d.Quo(g)).Add(y.num.Mul(b))
	g = t.GCD(g)
	return Rat{t.Quo(g), b.Mul(d.Quo(g))}
}

// Sub returns x-y.
func (x Rat) Sub(y Rat) Rat { return x.Add(y.Neg()) }

// Mul returns x×y. As both are in lowest terms, factors can only cancel
// crosswise, which takes two small gcds instead of a large one.
func (x Rat) Mul(y Rat) Rat {
	b, d := x.Denom(), y.Denom()
	g, h := x.num.GCD(d), y.num.GCD(b)
	return Rat{x.num.Quo(g).Mul(y.num.Quo(h)), b.Quo(h).Mul(d.Quo(g))}
}

// Quo returns x/y, or 0 if y is 0.
func (x Rat) Quo(y Rat) Rat { return x.Mul(y.inverse()) }

func (x Rat) inverse() Rat {
	return Rat{x.Denom().Mul(I(int64(x.num.Sign()))), x.num.Abs()}
}

// Neg returns -x.
func (x Rat) Neg() Rat { return Rat{x.num.Neg(), x.den} }

// Abs returns |x|.
func (x Rat) Abs() Rat { return Rat{x.num.Abs(), x.den} }

// Cmp returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Rat) Cmp(y Rat) int {
	if x.num.Sign() != y.num.Sign() || x.den.Eq(y.den) {
		return x.num.Cmp(y.num)
	}
	return x.num.Mul(y.Denom()).Cmp(y.num.Mul(x.Denom()))
}

// Less reports whether x < y.
func (x Rat) Less(y Rat) bool { return x.Cmp(y) < 0 }

// Min returns the lesser of x and y.
func (x Rat) Min(y Rat) Rat {
	if y.Less(x) {
		return y
	}
	return x
}

// Max returns the greater of x and y.
func (x Rat) Max(y Rat) Rat {
	if x.Less(y) {
		return y
	}
	return x
}

// Eq reports whether x = y.
func (x Rat) Eq(y Rat) bool { return x.num.Eq(y.num) && x.Denom().Eq(y.Denom()) }

// RatPow returns xⁿ. A negative n inverts x, and 0 is its own inverse.
func (r *Run) RatPow(x Rat, n Int) Rat {
	if n.small < 0 {
		x, n = x.inverse(), n.Neg()
	}
	// The larger power comes first, as it is the one that may be refused.
	if x.Denom().Less(x.num.Abs()) {
		return Rat{num: r.Pow(x.num, n), den: r.Pow(x.Denom(), n)}
	}
	return Rat{den: r.Pow(x.Denom(), n), num: r.Pow(x.num, n)}
}

// QuoPow returns x/bⁿ, for b > 0 and n ≥ 0.
//
// It avoids a gcd with bⁿ itself: once gcd(a, bʲ) stops growing with j, no
// higher power has more in common with a.
func (r *Run) QuoPow(x Rat, b, n Int) Rat {
	if x.num.small == 0 || b == one {
		return x
	}
	g := one
	for j := one; ; j = j.Add(j) {
		h := x.num.GCD(r.Pow(b, j.Min(n)))
		if h.Eq(g) {
			return Rat{x.num.Quo(g), x.Denom().Mul(r.Pow(b, n).Quo(g))}
		}
		g = h
	}
}

// Float64 returns the float64 nearest to x, which may be infinite.
func (x Rat) Float64() float64 {
	if a, b := x.num, x.Denom(); a.bitLen() <= 53 && b.bitLen() <= 53 {
		return float64(a.small) / float64(b.small)
	}
	f, _ := x.Big().Float64()
	return f
}

// Big returns x as a new big.Rat.
func (x Rat) Big() *big.Rat {
	// SetFrac would spend a gcd on finding that x is in lowest terms.
	z := new(big.Rat).SetInt(x.num.view())
	z.Denom().Set(x.Denom().view())
	return z
}

// String returns x in the form a/b.
func (x Rat) String() string { return x.num.String() + "/" + x.Denom().String() }
