package num

import (
	"math"
	"math/big"
	"math/bits"
)

// Pow returns xⁿ, where 0⁰ is 1, or 0 if n is negative.
func (r *Run) Pow(x, n Int) Int {
	switch {
	case n.small < 0:
		return Int{}
	case n.small == 0:
		return one
	case n.small == 1 || x.small == 0 || x.small == 1:
		return x
	case x.small == -1:
		return I(1 - 2*int64(n.Uint64()&1))
	case x.small == 2 && n.small < 63:
		return I(1 << n.small)
	case n.small < 64 && int64(x.bitLen())*n.small < 64:
		return I(int64(PowWord(uint64(x.small), n)))
	}

	// With x = odd×2ᵗ, only the odd part needs multiplying.
	twos := x.trailingZeros()
	odd := x.Rsh(I(twos))
	oddBits := n.Estimate() * odd.log2()
	bits := oddBits + n.Estimate()*float64(twos)
	r.admit(job{"a power of %.3g bits", bits, mulCost(oddBits, oddBits)/2 + linearCost(bits), bits / 8})

	z := odd
	for i := n.bitLen() - 2; i >= 0; i-- {
		z = r.Track(z.Mul(z))
		if n.Bit(i) {
			z = z.Mul(odd)
		}
	}
	if shift := twos * n.small; z.size()+float64(shift) < 64 {
		return I(z.small << shift)
	}
	return r.meter().lsh(r.Track(z), twos*n.small)
}

// log2 returns about log₂|x|, and not much less.
func (x Int) log2() float64 {
	if x.large != nil {
		return x.size()
	}
	return math.Log2(float64(magnitude(x.small)))
}

// PowWord returns xⁿ modulo 2⁶⁴, or 0 if n is negative.
func PowWord(x uint64, n Int) uint64 {
	if n.small < 0 || n.large != nil && x%2 == 0 {
		return 0
	}
	// The order of an odd x divides 2⁶², so the low bits of n are enough.
	z := uint64(1)
	for e := n.Uint64(); e != 0; e >>= 1 {
		if e&1 != 0 {
			z *= x
		}
		x *= x
	}
	return z
}

// PowMod returns xⁿ modulo |m|, or 0 if n is negative or m is 0.
func (x Int) PowMod(n, m Int) Int {
	if n.small < 0 || m.small == 0 {
		return Int{}
	}
	m = m.Abs()
	x = x.Mod(m)
	if bothSmall(n, m) {
		return I(int64(powMod(uint64(x.small), uint64(n.small), uint64(m.small))))
	}
	op := func(z, n, m *big.Int) *big.Int { return z.Exp(x.view(), n, m) }
	return compute(op, n, m, m.size(), n.size()*(10+3*mulCost(m.size(), m.size())))
}

func powMod(x, n, m uint64) uint64 {
	mulMod := func(a, b uint64) uint64 {
		hi, lo := bits.Mul64(a, b)
		_, rem := bits.Div64(hi, lo, m)
		return rem
	}
	z := 1 % m
	for ; n != 0; n >>= 1 {
		if n&1 != 0 {
			z = mulMod(z, x)
		}
		x = mulMod(x, x)
	}
	return z
}
