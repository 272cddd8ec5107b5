package num

import (
	"math/big"
	"math/bits"
)

// And returns x&y, in two's complement.
func (x Int) And(y Int) Int {
	if bothSmall(x, y) {
		return I(x.small & y.small)
	}
	return linear((*big.Int).And, x, y)
}

// Or returns x|y, in two's complement.
func (x Int) Or(y Int) Int {
	if bothSmall(x, y) {
		return I(x.small | y.small)
	}
	return linear((*big.Int).Or, x, y)
}

// Xor returns x^y, in two's complement.
func (x Int) Xor(y Int) Int {
	if bothSmall(x, y) {
		return I(x.small ^ y.small)
	}
	return linear((*big.Int).Xor, x, y)
}

// Rsh returns ⌊x/2ⁿ⌋, or 0 if n is negative.
func (x Int) Rsh(n Int) Int {
	switch {
	case n.small < 0:
		return Int{}
	case x.large == nil:
		return I(x.small >> n.small)
	case n.small == 0:
		return x
	case n.small >= int64(x.bitLen()):
		return I(x.small >> 63)
	}
	op := func(z, x, n *big.Int) *big.Int { return z.Rsh(x, uint(n.Int64())) }
	bits := x.size() - float64(n.small)
	return compute(op, x, n, bits, linearCost(bits))
}

// lsh returns x×2ⁿ, for n ≥ 0, charged to m.
func (m *meter) lsh(x Int, n int64) Int {
	if n == 0 || x.small == 0 {
		return x
	}
	bits := x.size() + float64(n)
	if bits < 64 {
		return I(x.small << n)
	}
	x.large = &large{*x.view(), m} // even if it is small, to tell compute of m
	op := func(z, x, n *big.Int) *big.Int { return z.Lsh(x, uint(n.Int64())) }
	return compute(op, x, I(n), bits, linearCost(bits))
}

// BitLen returns the number of bits in |x|.
func (x Int) BitLen() Int { return I(int64(x.bitLen())) }

func (x Int) bitLen() int {
	if x.large != nil {
		return x.large.BitLen()
	}
	return bits.Len64(magnitude(x.small))
}

// Bit reports whether bit i of x is set, in two's complement, for i ≥ 0.
func (x Int) Bit(i int) bool {
	if x.large != nil {
		return x.large.Bit(i) != 0
	}
	return x.small>>i&1 != 0
}

// trailingZeros returns the number of factors of two in x, which is not 0.
func (x Int) trailingZeros() int64 {
	if x.large != nil {
		return int64(x.large.TrailingZeroBits())
	}
	return int64(bits.TrailingZeros64(uint64(x.small)))
}

// bitsFrom returns the low 64 bits of ⌊|x|/2ⁱ⌋, where i may be negative.
func bitsFrom(x *big.Int, i int) uint64 {
	if i < 0 {
		return bitsFrom(x, 0) << -i
	}
	var v uint64
	words := x.Bits()
	for w := i / bits.UintSize; w < len(words) && w*bits.UintSize < i+64; w++ {
		if at := w*bits.UintSize - i; at < 0 {
			v |= uint64(words[w]) >> -at
		} else {
			v |= uint64(words[w]) << at
		}
	}
	return v
}
