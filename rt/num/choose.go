package num

import (
	"math"
	"math/bits"
)

// Choose returns the binomial coefficient C(n,k), or 0 unless 0 ≤ k ≤ n.
func (r *Run) Choose(n, k Int) Int {
	k = k.Min(n.Sub(k))
	if k.small < 0 {
		return Int{}
	}
	if c, ok := chooseSmall(n, k); ok {
		return I(c)
	}

	cache := &r.meter().binomials
	if b := cache.near(n, k); b != nil {
		*b = binomial{n, k, r.chooseFrom(*b, n, k)}
		return b.value
	}
	var c Int
	if cache.misses < len(cache.recent) {
		// The enclosing loops will probably step from this one.
		r.Once(func() { c = r.chooseAfresh(n, k) })
	} else {
		c = r.chooseAfresh(n, k)
	}
	cache.recent[cache.misses%len(cache.recent)] = binomial{n, k, c}
	cache.misses++
	return c
}

// chooseSmall returns C(n,k), for 0 ≤ k ≤ n/2, if it fits an int64.
func chooseSmall(n, k Int) (_ int64, ok bool) {
	if k.small == 0 {
		return 1, true
	}
	if n.large != nil || k.small > 33 { // C(68,34) > 2⁶³
		return 0, false
	}
	c := uint64(n.small)
	for i := uint64(1); i < uint64(k.small); i++ {
		hi, lo := bits.Mul64(c, uint64(n.small)-i)
		if hi > i {
			return 0, false
		}
		c, _ = bits.Div64(hi, lo, i+1)
	}
	return int64(c), c <= math.MaxInt64
}

// A binomial is a known value of C(n,k).
type binomial struct{ n, k, value Int }

// A binomialCache has room for the latest result of a few call sites.
type binomialCache struct {
	recent [4]binomial
	misses int
}

// near returns the entry closest to (n,k), if it is close enough that
// stepping from it beats starting afresh.
func (c *binomialCache) near(n, k Int) *binomial {
	var best *binomial
	reach := I(min(k.small/2, 64))
	for i := range min(c.misses, len(c.recent)) {
		b := &c.recent[i]
		if d := b.n.Sub(n).Abs().Add(b.k.Sub(k).Abs()); d.Less(reach) {
			best, reach = b, d
		}
	}
	return best
}

// chooseFrom returns C(n,k) = n!/(k!(n-k)!) by correcting each of the three
// factorials of b.
func (r *Run) chooseFrom(b binomial, n, k Int) Int {
	up, down := one, one
	for _, f := range [...]struct{ over, under Int }{{n, b.n}, {b.k, k}, {b.n.Sub(b.k), n.Sub(k)}} {
		up = up.Mul(r.Product(f.under, f.over))
		down = down.Mul(r.Product(f.over, f.under))
	}
	return b.value.Mul(up).Quo(down)
}

// chooseAfresh returns C(n,k), for 0 < k ≤ n/2.
func (r *Run) chooseAfresh(n, k Int) Int {
	r.Expect(LogChoose(n, k))
	// A sieve costs a step for each number up to n. The quotient costs
	// products of k log n bits, which is less only for a much smaller k.
	if n.small < math.MaxInt32 && k.small > n.small/256 {
		return r.chooseByPrimes(int(n.small), int(k.small))
	}
	r.Expect(k.Estimate() * n.log2())
	return r.Product(n.Sub(k), n).Quo(r.Product(Int{}, k))
}

// chooseByPrimes multiplies out the factorisation of C(n,k). By Legendre's
// formula, the exponent of the prime p is Σᵢ ⌊n/pⁱ⌋ - ⌊k/pⁱ⌋ - ⌊(n-k)/pⁱ⌋.
func (r *Run) chooseByPrimes(n, k int) Int {
	var words []int64 // the prime factors, several to a word
	word := int64(1)
	r.eachPrime(n, func(p int) {
		for a, b, c := n/p, k/p, (n-k)/p; a > 0; a, b, c = a/p, b/p, c/p {
			if a == b+c {
				continue
			}
			if word >= 1<<32 {
				words, word = append(words, word), 1
			}
			word *= int64(p)
		}
	})
	words = append(words, word)
	return r.multiply(0, int64(len(words)), func(i int64) Int { return I(words[i]) })
}

// eachPrime visits the primes up to n ≥ 2, by the sieve of Eratosthenes.
func (r *Run) eachPrime(n int, visit func(p int)) {
	r.Reserve(float64(n), 1.0/16)
	composite := make([]uint8, n/16+1) // a bit for each odd number
	visit(2)
	for p := 3; p <= n; p += 2 {
		if composite[p/16]>>(p/2%8)&1 != 0 {
			continue
		}
		visit(p)
		r.Poll()
		for q := int64(p) * int64(p); q <= int64(n); q += 2 * int64(p) {
			composite[q/16] |= 1 << (q / 2 % 8)
			if q%(1<<16) == 1 {
				r.Poll()
			}
		}
	}
}

// Product returns (lo+1)(lo+2)…hi, which is hi!/lo!, or 1 if hi ≤ lo.
func (r *Run) Product(lo, hi Int) Int {
	return r.multiply(0, hi.Sub(lo).small, func(i int64) Int { return hi.Sub(I(i)) })
}

// multiply returns the product of factor(i) for lo ≤ i < hi. It multiplies
// halves, as fast multiplication needs operands of like size.
func (r *Run) multiply(lo, hi int64, factor func(int64) Int) Int {
	if hi-lo > 4 {
		mid := lo + (hi-lo)/2
		r.Poll()
		return r.Track(r.multiply(lo, mid, factor).Mul(r.multiply(mid, hi, factor)))
	}
	z := one
	for i := lo; i < hi; i++ {
		z = z.Mul(factor(i))
	}
	return z
}

// LogChoose returns a close upper bound on log₂ C(n,k), for 0 ≤ k ≤ n.
// With m = n-k, Stirling's formula gives
//
//	C(n,k) ≤ (n/k)ᵏ (n/m)ᵐ √(n/2πkm).
func LogChoose(n, k Int) float64 {
	k = k.Min(n.Sub(k))
	if k.small <= 0 {
		return 0
	}
	if n.bitLen() > 500 {
		return k.Estimate() * n.size()
	}
	a, b := k.Float64(), n.Sub(k).Float64()
	ln := a*math.Log1p(b/a) + b*math.Log1p(a/b) + math.Log((1/a+1/b)/(2*math.Pi))/2
	return ln*(math.Log2E*(1+0x1p-48)) + 0x1p-30
}
