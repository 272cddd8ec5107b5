package kernel

import (
	"math/big"
	"math/bits"
	"math/rand/v2"

	"github.com/liftgen/liftgen/rt/num"
)

// A ring is the arithmetic that a sum over graphs is done in. Its values are immutable.
type ring[E any] struct {
	zero, one E
	add, mul  func(E, E) E
	neg       func(E) E
	quo       func(E, num.Int) E // which must leave no remainder
	choose    func(n, k int64) E
	same      func(E, E) bool // may err towards false
	exact     bool
	// About the nanoseconds of an operation, and the bytes of a value.
	cost, size float64
}

func (g *ring[E]) sub(x, y E) E    { return g.add(x, g.neg(y)) }
func (g *ring[E]) isZero(x E) bool { return g.same(x, g.zero) }

func (g *ring[E]) pow(x E, n int64) E {
	switch {
	case n == 0:
		return g.one
	case n == 1 || g.same(x, g.one):
		return x
	}
	half := g.pow(x, n/2)
	if n%2 == 0 {
		return g.mul(half, half)
	}
	return g.mul(g.mul(half, half), x)
}

// powers returns the function from n to xⁿ, which remembers its results.
func (g *ring[E]) powers(x E) func(n int64) E {
	if g.same(x, g.one) {
		return func(int64) E { return x }
	}
	known := map[int64]E{0: g.one, 1: x}
	var power func(n int64) E
	power = func(n int64) E {
		y, ok := known[n]
		if !ok {
			if before, ok := known[n-1]; ok {
				y = g.mul(before, x)
			} else {
				y = g.mul(power(n/2), power(n-n/2))
			}
			known[n] = y
		}
		return y
	}
	return power
}

// A traced is a Real with a fingerprint of how it came about: its value modulo a prime, with a
// random number for each weight that went into it. Two balls that look alike may hold
// different numbers, such as 1-p and 1-2p for a tiny p, but then their fingerprints differ.
type traced struct {
	num.Real
	print uint64
}

// printModulus is a safe prime, so no small number has powers that soon repeat.
const printModulus = 0x5eb52783afc97a13

func mulPrints(x, y uint64) uint64 {
	hi, lo := bits.Mul64(x, y)
	_, rem := bits.Div64(hi, lo, printModulus)
	return rem
}

// tracer returns the function that gives a weight its fingerprint.
func tracer(r *num.Run) func(num.Real) traced {
	known := map[string]uint64{r.Real(0).Key(): 0, r.Real(1).Key(): 1, r.Real(-1).Key(): printModulus - 1}
	random := rand.New(rand.NewPCG(1, 2))
	return func(x num.Real) traced {
		key := x.Key()
		if _, ok := known[key]; !ok {
			known[key] = random.Uint64N(printModulus)
		}
		return traced{x, known[key]}
	}
}

func realRing(r *num.Run) *ring[traced] {
	return &ring[traced]{
		zero: traced{r.Real(0), 0}, one: traced{r.Real(1), 1},
		add: func(x, y traced) traced { return traced{x.Add(y.Real), (x.print + y.print) % printModulus} },
		mul: func(x, y traced) traced { return traced{x.Mul(y.Real), mulPrints(x.print, y.print)} },
		neg: func(x traced) traced { return traced{x.Neg(), (printModulus - x.print) % printModulus} },
		quo: func(x traced, y num.Int) traced {
			inverse := new(big.Int).ModInverse(y.Big(), big.NewInt(printModulus))
			return traced{x.Quo(r.IntReal(y)), mulPrints(x.print, inverse.Uint64())}
		},
		choose: func(n, k int64) traced {
			r.Poll()
			if k = min(k, n-k); k <= 1 {
				return traced{r.IntReal(num.I(max(n*k, 1))), uint64(max(n*k, 1)) % printModulus}
			}
			return traced{r.RealChoose(num.I(n), num.I(k)), rand.NewPCG(uint64(n), uint64(k)).Uint64() % printModulus}
		},
		same: func(x, y traced) bool { return x.print == y.print },
		cost: float64(r.Precision()) / 2, size: sizeOf[traced]() + float64(r.Precision())/8,
	}
}

// A dyadic is the integer odd·2^twos. Counts of graphs are full of powers of 2, which
// then cost nothing to multiply by. The zero dyadic is 0.
type dyadic struct {
	odd  *big.Int
	twos uint
}

var bigOne = big.NewInt(1)

// newDyadic returns x·2^twos, and may change x.
func newDyadic(x *big.Int, twos uint) dyadic {
	if x.Sign() == 0 {
		return dyadic{}
	}
	zeros := x.TrailingZeroBits()
	if x.Rsh(x, zeros); x.Cmp(bigOne) == 0 {
		x = bigOne
	}
	return dyadic{x, twos + zeros}
}

func (x dyadic) add(y dyadic) dyadic {
	switch {
	case x.odd == nil:
		return y
	case y.odd == nil:
		return x
	case x.twos < y.twos:
		x, y = y, x
	}
	z := new(big.Int).Lsh(x.odd, x.twos-y.twos)
	return newDyadic(z.Add(z, y.odd), y.twos)
}

// longWords is the length from which a product must give way to the end of the context.
const longWords = 1 << 11

func (x dyadic) mul(r *num.Run, y dyadic) dyadic {
	switch {
	case x.odd == nil || y.odd == nil:
		return dyadic{}
	case x.odd == bigOne:
		return dyadic{y.odd, x.twos + y.twos}
	case y.odd == bigOne:
		return dyadic{x.odd, x.twos + y.twos}
	case min(len(x.odd.Bits()), len(y.odd.Bits())) > longWords:
		return dyadic{r.Int(x.odd).Mul(r.Int(y.odd)).Big(), x.twos + y.twos}
	}
	return dyadic{new(big.Int).Mul(x.odd, y.odd), x.twos + y.twos}
}

func (x dyadic) whole(r *num.Run) num.Int {
	if x.odd == nil {
		return zero
	}
	return r.Int(new(big.Int).Lsh(x.odd, x.twos))
}

// dyadicRing returns the ring for results of about the given length in bits.
func dyadicRing(r *num.Run, length float64) *ring[dyadic] {
	r.Expect(length)
	return &ring[dyadic]{
		one: dyadic{odd: bigOne}, add: dyadic.add, exact: true,
		mul: func(x, y dyadic) dyadic { r.Poll(); return x.mul(r, y) },
		neg: func(x dyadic) dyadic {
			if x.odd != nil {
				x.odd = new(big.Int).Neg(x.odd)
			}
			return x
		},
		quo: func(x dyadic, y num.Int) dyadic {
			if x.odd == nil {
				return x
			}
			divisor := newDyadic(y.Big(), 0)
			return newDyadic(new(big.Int).Quo(x.odd, divisor.odd), x.twos-divisor.twos)
		},
		choose: func(n, k int64) dyadic {
			if k == 0 || k == n {
				return dyadic{odd: bigOne}
			}
			return newDyadic(r.Choose(num.I(n), num.I(k)).Big(), 0)
		},
		same: func(x, y dyadic) bool {
			return x.twos == y.twos && (x.odd == y.odd || x.odd != nil && y.odd != nil && x.odd.Cmp(y.odd) == 0)
		},
		cost: 100 + length/256, size: 64 + length/32,
	}
}
