// Package folds has accumulators of every shape.
package folds

import (
	"cmp"
	"math"
	"math/big"
	"time"
)

//lift:gen Bits // O(1)
func bits(n, a, b int) (and, or, xor uint32, signed int, odd, all bool) {
	and, all = math.MaxUint32, true
	for x := range n {
		v := uint32(0xF0F)
		if x == a {
			v = 0x33
		} else if x == b {
			v = 0x80000001
		}
		and &= v
		or |= v << 1
		xor ^= v
		signed ^= -int(v & 0xff)
		odd = odd != (x != a)
		all = all && x != b
	}
	return
}

//lift:gen Wrapping // O(log n)
func wrapping(n, a int, seed uint8) (product uint8, sum uint16, shifted uint64) {
	product, shifted = seed, 1
	for x := range n {
		if x == a {
			product *= 77
			sum -= 3
			continue
		}
		product *= 201
		sum += 40000
		shifted <<= 13
	}
	return
}

type stats struct {
	count  int
	total  float64
	lo, hi float64
}

func (s *stats) add(v float64) {
	s.count++
	s.total += v
	if v < s.lo {
		s.lo = v
	}
	s.hi = math.Max(s.hi, v)
}

//lift:gen Summary // O(1)
func summary(n, a int, p, q float64) stats {
	s := &stats{lo: math.Inf(1), hi: math.Inf(-1)}
	for x := range n {
		for y := range n {
			if x == y || y == a {
				s.add(p)
			} else {
				s.add(q)
			}
		}
	}
	return *s
}

//lift:gen EitherPointer // O(1)
func eitherPointer(n, a int) (int, int) {
	var yes, no int
	for x := range n {
		target := &no
		if x == a {
			target = &yes
		}
		*target += 3
	}
	return yes, no
}

//lift:gen ByBucket // O(1)
func byBucket(n, a, b int) (buckets [3]int) {
	for x := range n {
		i := 0
		if x == a {
			i++
		}
		if x == b {
			i++
		}
		buckets[i]++
	}
	return buckets
}

//lift:gen Divide // O(log n)
func divide(n, a int, p float64) float64 {
	w := 100.0
	for x := range n {
		if x == a {
			w = -w
		} else {
			w /= p
		}
	}
	return w
}

//lift:gen LastWins // O(1)
func lastWins(n, a, b int) (label string, since int) {
	for x := range n {
		since++
		switch x {
		case a:
			label, since = "a", 0
		case b:
			label = "b"
		}
	}
	return
}

//lift:gen Veto
func veto(n, a int, p float64) float64 {
	w := 1.0
	for x := range n {
		if x == a {
			w = 0
			continue
		}
		w *= p
	}
	return w
}

//lift:gen FirstOrBest // O(1)
func firstOrBest(n, a, cost int) (int, bool) {
	best, found := 0, false
	for x := range n {
		c := 3
		if x == a {
			c = cost
		}
		if x != 1 && (!found || c < best) {
			best, found = c, true
		}
	}
	return best, found
}

//lift:gen Names // O(1)
func names(n, a int, name string) string {
	least := "b"
	for x := range n {
		s := "ab"
		if x == a {
			s = name
		}
		if cmp.Compare(s, least) < 0 {
			least = s
		}
	}
	return least
}

//lift:gen Delay // O(1)
func delay(n, slow int, each time.Duration) (time.Duration, float64) {
	var total time.Duration
	for x := range n {
		total += each
		if x == slow {
			total += time.Second
		}
	}
	return total, total.Seconds()
}

//lift:monoid
func gcd(a, b uint) uint {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

//lift:gen Period // O(log n)
func period(n, a int, usual, special uint) uint {
	g := uint(0)
	for x := range n {
		if x == a {
			g = gcd(g, special*2)
		} else {
			g = gcd(usual*6, g)
		}
	}
	return g
}

type dual struct{ value, slope float64 }

//lift:monoid
func (a dual) times(b dual) dual { return dual{a.value * b.value, a.value*b.slope + a.slope*b.value} }

//lift:gen Derivative // O(log n)
func derivative(n, a int, t int) dual {
	d := dual{1, 0}
	for x := range n {
		if x != a {
			d = d.times(dual{float64(t) / 4, 1})
		}
	}
	return d
}

//lift:monoid
func lcm(a, b *big.Int) *big.Int {
	if a.Sign() == 0 || b.Sign() == 0 {
		return new(big.Int)
	}
	z := new(big.Int).Mul(a, b)
	return z.Abs(z).Quo(z, new(big.Int).GCD(nil, nil, a, b))
}

//lift:gen Cycle // O(log n)
func cycle(n, a int, m int64) *big.Int {
	l := big.NewInt(1)
	for x := range n {
		for y := range n {
			if x == y || x == a {
				l = lcm(l, big.NewInt(m))
			} else {
				l = lcm(l, big.NewInt(6))
			}
		}
	}
	return l
}

//lift:monoid
func larger[T cmp.Ordered](a, b T) T { return max(a, b) }

//lift:gen Largest // O(1)
func largest(n, a, v int) int {
	best := 0
	for x := range n {
		if x == a {
			best = larger(best, v)
		}
		best = larger(best, 2)
	}
	return best
}
