package num

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// A large is the value of an Int that does not fit an int64.
type large struct {
	big.Int
	meter *meter
}

// seal returns l, which must not change again, as an Int.
func (l *large) seal() Int {
	switch {
	case l.IsInt64():
		return I(l.Int64())
	case l.Sign() < 0:
		return Int{math.MinInt64, l}
	}
	return Int{math.MaxInt64, l}
}

// view returns x as a big.Int that must not be changed.
func (x Int) view() *big.Int {
	if x.large != nil {
		return &x.large.Int
	}
	return big.NewInt(x.small)
}

func (x Int) meter() *meter {
	if x.large == nil {
		return nil
	}
	return x.large.meter
}

// size returns the bits of |x|, as a float64 for estimates.
func (x Int) size() float64 { return float64(x.bitLen()) }

// Track returns x, tied to the limits and the context of r. So is whatever
// is computed from it. An Int that has outgrown int64 by plain arithmetic
// alone has only the default limits until it is tracked.
func (r *Run) Track(x Int) Int {
	if x.large != nil && x.large.meter == nil {
		x.large = &large{x.large.Int, r.meter()}
	}
	return x
}

// compute returns op(x, y), which has at most the given bits and cost.
// Arithmetic on long values goes through it, to be estimated first and
// to be abandoned if the context ends.
func compute(op func(z, x, y *big.Int) *big.Int, x, y Int, bits, cost float64) Int {
	z := &large{meter: cmp.Or(x.meter(), y.meter())}
	b := z.meter.account()
	b.admit(integerJob(bits, cost))
	if cost > longCost && b.ctx != nil && b.ctx.Done() != nil {
		await(b.ctx, func() *big.Int { return op(&z.Int, x.view(), y.view()) })
	} else {
		op(&z.Int, x.view(), y.view())
	}
	return z.seal()
}

// short returns room for a result of x and y with the given words, or nil if
// that is many. For a short result, allocating and estimating would cost more
// than the arithmetic, so it takes one allocation and bypasses compute.
func short(x, y Int, words int) (z *large) {
	switch {
	case words <= 4:
		both := new(struct {
			large
			words [4]big.Word
		})
		z = &both.large
		z.SetBits(both.words[:0])
	case words <= 12:
		both := new(struct {
			large
			words [12]big.Word
		})
		z = &both.large
		z.SetBits(both.words[:0])
	default:
		return nil
	}
	z.meter = cmp.Or(x.meter(), y.meter())
	return z
}

func (x Int) words() int {
	if x.large == nil {
		return 64 / bits.UintSize
	}
	return len(x.large.Bits())
}

// linear is compute for an op that passes over its operands once.
func linear(op func(z, x, y *big.Int) *big.Int, x, y Int) Int {
	bits := max(x.size(), y.size())
	return compute(op, x, y, bits, linearCost(bits))
}

func addLarge(x, y Int) Int {
	switch {
	case x.small == 0:
		return y
	case y.small == 0:
		return x
	}
	if z := short(x, y, max(x.words(), y.words())+1); z != nil {
		z.Add(x.view(), y.view())
		return z.seal()
	}
	return linear((*big.Int).Add, x, y)
}

func subLarge(x, y Int) Int {
	if z := short(x, y, max(x.words(), y.words())+1); z != nil {
		z.Sub(x.view(), y.view())
		return z.seal()
	}
	return linear((*big.Int).Sub, x, y)
}

// manyZeros is the number of trailing zero bits from which shifting them out
// and back in is cheaper than multiplying by them.
const manyZeros = 512

func mulLarge(x, y Int) Int {
	switch {
	case x == one:
		return y
	case y == one:
		return x
	}
	if z := short(x, y, x.words()+y.words()); z != nil {
		z.Mul(x.view(), y.view())
		return z.seal()
	}
	if x.large != nil && y.large != nil {
		if i, j := x.trailingZeros(), y.trailingZeros(); i+j >= manyZeros {
			m := cmp.Or(x.meter(), y.meter())
			return m.lsh(x.Rsh(I(i)).Mul(y.Rsh(I(j))), i+j)
		}
	}
	a, b := x.size(), y.size()
	return compute((*big.Int).Mul, x, y, a+b, mulCost(a, b))
}

func quo(x, y Int) Int {
	switch {
	case y.small == 1:
		return x
	case y.small == -1:
		return x.Neg()
	case y.small == 0 || bothSmall(x, y):
		return I(Quo(x.small, y.small))
	}
	if j := y.trailingZeros(); j >= manyZeros && x.trailingZeros() >= j {
		return quo(x.Rsh(I(j)), y.Rsh(I(j)))
	}
	return compute((*big.Int).Quo, x, y, x.size(), quoCost(x.size(), y.size()))
}

func rem(x, y Int) Int {
	if y.small == 0 || bothSmall(x, y) {
		return I(Rem(x.small, y.small))
	}
	return compute((*big.Int).Rem, x, y, x.size(), quoCost(x.size(), y.size()))
}

// GCD returns the greatest common divisor of x and y, which is never negative.
func (x Int) GCD(y Int) Int {
	switch {
	case bothSmall(x, y):
		return U(gcd(magnitude(x.small), magnitude(y.small)))
	case x == one || y == one:
		return one
	case x.small == 0 || y.small == 0:
		return x.Add(y).Abs()
	}
	// Denominators are often powers of two, which then cost nothing.
	if i, j := x.trailingZeros(), y.trailingZeros(); i+j >= manyZeros {
		m := cmp.Or(x.meter(), y.meter())
		return m.lsh(x.Rsh(I(i)).GCD(y.Rsh(I(j))), min(i, j))
	}
	op := func(z, x, y *big.Int) *big.Int { return z.GCD(nil, nil, x, y) }
	return compute(op, x, y, max(x.size(), y.size()), gcdCost(x.size(), y.size()))
}

// gcd is Stein's binary algorithm, after one step of Euclid's to bring the
// operands to the same size.
func gcd(a, b uint64) uint64 {
	a, b = max(a, b), min(a, b)
	if b == 0 {
		return a
	}
	if a %= b; a == 0 {
		return b
	}
	twos := bits.TrailingZeros64(a | b)
	a >>= bits.TrailingZeros64(a)
	for b != 0 {
		b >>= bits.TrailingZeros64(b)
		a, b = min(a, b), max(a, b)-min(a, b)
	}
	return a << twos
}

// Sqrt returns ⌊√x⌋, or 0 if x is negative.
func (x Int) Sqrt() Int {
	if x.small < 1<<52 { // below this, rounding cannot reach the next integer
		return I(int64(math.Sqrt(float64(max(x.small, 0)))))
	}
	n := x.size()
	op := func(z, x, _ *big.Int) *big.Int { return z.Sqrt(x) }
	return compute(op, x, x, n, math.Log2(n)*quoCost(n, n/2))
}
