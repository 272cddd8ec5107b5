// Package exact counts in *big.Int and *big.Rat, through aliases too.
package exact

import (
	"math/big"

	"github.com/liftgen/liftgen/rt"
)

type Count = big.Int

var (
	one  = big.NewInt(1)
	half = big.NewRat(1, 2)
)

//lift:gen Fresh // O(log n)
func fresh(n, a int) *Count {
	w := one
	for x := range n {
		for y := range n {
			if x != y && x != a {
				w = new(big.Int).Mul(w, big.NewInt(3))
			}
		}
	}
	return w
}

//lift:gen Aliased // O(1)
func aliased(n, a int) *big.Int {
	total := new(big.Int)
	alias := total
	for x := range n {
		if x == a {
			alias.Add(alias, big.NewInt(10))
		} else {
			total = total.Add(one, alias)
		}
	}
	return alias
}

//lift:gen Scratch // O(log n)
func scratch(n int, base *big.Int) big.Int {
	var z, w big.Int
	for s := range rt.Subsets(n) {
		w.SetInt64(1)
		for x := range n {
			if s.Has(x) {
				w.Mul(&w, base)
			} else {
				w.Lsh(&w, 1)
			}
		}
		z.Add(&z, &w)
	}
	return z
}

//lift:gen Powers // O(n·log n)
func powers(n int) *big.Int {
	z := new(big.Int)
	for s := range rt.Subsets(n) {
		k := int64(s.Len())
		w := new(big.Int).Exp(big.NewInt(k), big.NewInt(int64(n)), nil)
		if (n-s.Len())%2 == 1 {
			w.Neg(w)
		}
		z.Add(z, w)
	}
	return z
}

type tally struct {
	yes, all *big.Rat
}

func (t tally) record(w *big.Rat, hit bool) {
	t.all.Add(t.all, w)
	if hit {
		t.yes.Add(t.yes, w)
	}
}

//lift:gen Posterior // O(log n)
func posterior(n, a int, p *big.Rat) *big.Rat {
	t := tally{new(big.Rat), new(big.Rat)}
	for s := range rt.Subsets(n) {
		w := new(big.Rat).Set(half)
		for x := range n {
			if s.Has(x) {
				w.Mul(w, p)
			} else {
				w.Quo(w, big.NewRat(3, 1))
			}
		}
		t.record(w, s.Has(a))
	}
	return t.yes.Quo(t.yes, t.all)
}

//lift:gen Heaviest
func heaviest(n int) *big.Int {
	var best *big.Int
	for s := range rt.Subsets(n) {
		w := new(big.Int).Binomial(int64(n), int64(s.Len()))
		if best == nil || w.Cmp(best) > 0 {
			best = w
		}
	}
	return best
}

//lift:gen Ratio
func ratio(n, k int) (*big.Rat, float64) {
	var good, all int64
	for s := range rt.Subsets(n) {
		all++
		if s.Len() == k {
			good++
		}
	}
	r := big.NewRat(good, all)
	f, _ := r.Float64()
	return r, f
}

//lift:gen Table // O(n)
func table(n int) []*big.Int {
	ways := make([]*big.Int, max(n, 0)+1)
	for k := range ways {
		ways[k] = new(big.Int)
	}
	for s := range rt.Subsets(n) {
		ways[s.Len()].Add(ways[s.Len()], one)
	}
	return ways
}

//lift:gen Replaced
func replaced(n int, p *big.Rat) []*big.Rat {
	var dist []*big.Rat
	for range n + 1 {
		dist = append(dist, new(big.Rat))
	}
	for s := range rt.Subsets(n) {
		w := big.NewRat(1, 1)
		for range s.All() {
			w.Mul(w, p)
		}
		dist[s.Len()] = new(big.Rat).Add(dist[s.Len()], w)
	}
	return dist
}

func fibonacci(k int) *big.Int {
	a, b := big.NewInt(0), big.NewInt(1)
	for range k {
		a.Add(a, b)
		a, b = b, a
	}
	return a
}

func factorial(k int64) *big.Int {
	if k == 0 {
		return big.NewInt(1)
	}
	return new(big.Int).Mul(big.NewInt(k), factorial(k-1))
}

//lift:gen Sequences
func sequences(n int) (*big.Int, *big.Rat) {
	sum, mean := new(big.Int), new(big.Rat)
	for s := range rt.Subsets(n) {
		sum.Add(sum, fibonacci(s.Len()))
		mean.Add(mean, new(big.Rat).SetFrac(factorial(int64(s.Len())), new(big.Int).MulRange(1, int64(s.Len()+2))))
	}
	return sum, mean
}

//lift:gen Stars // O(log n)
func stars(n int, weight int64) *big.Int {
	z := new(big.Int)
	for s := range rt.Subsets(n) {
		for centre := range s.All() {
			w := big.NewInt(1)
			for leaf := range s.All() {
				if leaf != centre {
					w.Mul(w, big.NewInt(weight))
				}
			}
			z.Add(z, w)
		}
	}
	return z
}
