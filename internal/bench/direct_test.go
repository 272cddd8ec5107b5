package bench

import (
	"math"
	"math/big"
	"math/bits"
)

// These are the closed forms that a careful programmer would write. They check
// integer results for overflow and keep floats in range, but unlike twins they
// carry no bound on their rounding error.

func present(x, n int) int {
	if 0 <= x && x < n {
		return 1
	}
	return 0
}

func directPairs(n, alice, bob int) int {
	n = max(n, 0)
	hi, lo := bits.Mul64(uint64(n-present(alice, n)), uint64(n-present(bob, n)))
	if hi != 0 || lo > math.MaxInt {
		panic("overflow")
	}
	return int(lo)
}

func directSurprise(n, owner int, p, q float64) (sum float64) {
	if present(owner, n) == 1 {
		sum = -math.Log(p)
	}
	if rest := n - present(owner, n); rest > 0 {
		sum -= float64(rest) * math.Log(q)
	}
	return sum
}

func directSurvival(n, weak int, p, q float64) float64 {
	up := math.Exp(float64(max(n, 0)-present(weak, n)) * math.Log1p(-q))
	if present(weak, n) == 1 {
		up *= 1 - p
	}
	return up
}

func directHash(n, alice int) uint64 {
	h := uint64(1 + 22*present(alice, n))
	for base, e := uint64(11), n-present(alice, n); e > 0; base, e = base*base, e>>1 {
		if e&1 == 1 {
			h *= base
		}
	}
	return h
}

func directWeight(n, alice, bob int) *big.Int {
	fours := 0
	if alice != bob {
		fours = present(alice, n)
	}
	w := new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(n-present(bob, n)-fours)), nil)
	return w.Lsh(w, uint(2*fours))
}

func directColourings(k int) *big.Int {
	x, total := big.NewInt(int64(max(k, 0))), big.NewInt(1)
	for _, c := range []int64{-9, 34, -67, 67, -26, 0} {
		total.Add(total.Mul(total, x), big.NewInt(c))
	}
	return total
}

// directBest doubles, since all that it may know of cheaper is that it is a monoid.
func directBest(n, hub int) Cheapest {
	acc := Cheapest{Price: 100}
	if present(hub, n) == 1 {
		acc = cheaper(acc, Cheapest{4, 1})
	}
	for base, e := (Cheapest{9, 1}), n-present(hub, n); e > 0; base, e = cheaper(base, base), e>>1 {
		if e&1 == 1 {
			acc = cheaper(acc, base)
		}
	}
	return acc
}

func directBobSick(n, alice, bob int) float64 {
	if alice == bob || present(bob, n) == 0 {
		return 0
	}
	ratio := math.Pow(0.5, float64(n-present(alice, n))) * math.Pow(4.0/9, float64(present(alice, n)))
	return (1.0/10 + ratio/5) / (1 + ratio)
}

func logFactorial(n int) float64 {
	f, _ := math.Lgamma(float64(n + 1))
	return f
}

func directMagnetization(n int, beta, field float64) float64 {
	var z, m, logChoose float64
	top := math.Inf(-1)
	for k := range n + 1 {
		total := float64(2*k - n)
		logWeight := logChoose + beta*((total*total-float64(n))/float64(2*n)+field*total)
		if logWeight > top {
			scale := math.Exp(top - logWeight)
			z, m, top = z*scale, m*scale, logWeight
		}
		w := math.Exp(logWeight - top)
		z, m = z+w, m+w*total/float64(n)
		logChoose += math.Log(float64(n-k) / float64(k+1))
	}
	return m / z
}

func directFailures(n int, p float64) []float64 {
	dist := make([]float64, n+1)
	whole, logP, logQ := logFactorial(n), math.Log(p), math.Log1p(-p)
	for k := range dist {
		dist[k] = math.Exp(whole - logFactorial(k) - logFactorial(n-k) + float64(k)*logP + float64(n-k)*logQ)
	}
	return dist
}

func directMajority(n int, p *big.Rat) *big.Rat {
	a, b := p.Num(), new(big.Int).Sub(p.Denom(), p.Num())
	sum, term, small := new(big.Int), big.NewInt(1), new(big.Int)
	k := n
	for ; 2*k > n; k-- { // term is C(n,k) bⁿ⁻ᵏ
		sum.Add(sum.Mul(sum, a), term)
		term.Mul(term, small.Mul(b, small.SetInt64(int64(k))))
		term.Quo(term, small.SetInt64(int64(n-k+1)))
	}
	sum.Mul(sum, new(big.Int).Exp(a, big.NewInt(int64(k+1)), nil))
	return new(big.Rat).SetFrac(sum, new(big.Int).Exp(p.Denom(), big.NewInt(int64(n)), nil))
}

func directBestScore(n int) int {
	n = max(n, 0)
	score := func(k int) int { return k * (3*n + 8 - 4*k) }
	peak := min((3*n+8)/8, n)
	return max(score(peak), score(min(peak+1, n)))
}
