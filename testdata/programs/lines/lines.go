// Package lines has loops that use the order of individuals: neighbours, cuts and remainders.
package lines

import (
	"math"
	"math/big"

	"github.com/liftgen/liftgen/rt"
)

//lift:gen NoTwoAdjacent // O(log n)
func noTwoAdjacent(n int) *big.Int {
	count := new(big.Int)
next:
	for s := range rt.Subsets(n) {
		for i := 1; i < n; i++ {
			if s.Has(i) && s.Has(i-1) {
				continue next
			}
		}
		count.Add(count, big.NewInt(1))
	}
	return count
}

//lift:gen Ising // O(log n)
func ising(n int, j, h float64) (z float64) {
	for up := range rt.Subsets(n) {
		spin := func(i int) float64 {
			if up.Has(i % n) {
				return 1
			}
			return -1
		}
		e := 0.0
		for i := range n {
			e += j*spin(i)*spin(i+1) + h*spin(i)
		}
		z += math.Exp(e)
	}
	return z
}

//lift:gen ThreeInARow // O(log n)
func threeInARow(n int, p float64) (chance float64) {
	for heads := range rt.Subsets(n) {
		run := false
		for i := range n - 2 {
			run = run || heads.Has(i) && heads.Has(i+1) && heads.Has(i+2)
		}
		if run {
			chance += math.Pow(p, float64(heads.Len())) * math.Pow(1-p, float64(n-heads.Len()))
		}
	}
	return chance
}

//lift:gen Runs
func runs(n, ones, atMost int) (count int) {
	for s := range rt.Combinations(n, ones) {
		changes := 0
		for i := range n - 1 {
			if s.Has(i) != s.Has(i+1) {
				changes++
			}
		}
		if changes+1 <= atMost {
			count++
		}
	}
	return count
}

//lift:gen Robber // O(len(loot))
func robber(loot []int) (best int) {
	for s := range rt.Subsets(len(loot)) {
		sum, ok := 0, true
		for i := range s.All() {
			sum += loot[i]
			if s.Has(i + 1) {
				ok = false
			}
		}
		if ok {
			best = max(best, sum)
		}
	}
	return best
}

//lift:gen Necklaces // O(log n)
func necklaces(n int) (count int) {
	for f := range rt.Assignments(n, 3) {
		proper := true
		for i := range n {
			if f.At(i) == f.At((i+n-1)%n) {
				proper = false
			}
		}
		if proper {
			count++
		}
	}
	return count
}

//lift:gen Likelihood
func likelihood(seen []bool, stay float64) (z float64) {
	for rain := range rt.Subsets(len(seen)) {
		w := 0.5
		for t, umbrella := range seen {
			if t > 0 {
				if rain.Has(t) == rain.Has(t-1) {
					w *= stay
				} else {
					w *= 1 - stay
				}
			}
			if rain.Has(t) == umbrella {
				w *= 0.875
			} else {
				w *= 0.125
			}
		}
		z += w
	}
	return z
}

//lift:gen Cliques
func cliques(n int, w float64) (z float64) {
	for s := range rt.Subsets(n) {
		weight := 1.0
		for x := range n {
			for y := range x {
				if s.Has(x) == s.Has(y) {
					weight *= w
				}
			}
		}
		z += weight
	}
	return z
}

//lift:gen Inversions
func inversions(n, atMost int) (count int) {
	for s := range rt.Subsets(n) {
		u := 0
		for x := range n {
			for y := x + 1; y < n; y++ {
				if s.Has(x) && !s.Has(y) {
					u++
				}
			}
		}
		if u <= atMost {
			count++
		}
	}
	return count
}

//lift:gen Balanced
func balanced(n int) (count int) {
	for s := range rt.Subsets(n) {
		even, odd := 0, 0
		for x := range s.All() {
			if x%2 == 0 {
				even++
			} else {
				odd++
			}
		}
		if even == odd {
			count++
		}
	}
	return count
}

//lift:gen FizzBuzz // O(1)
func fizzBuzz(n int) (sum int) {
	for x := range n {
		if x%3 == 0 || x%5 == 0 {
			sum += x
		}
	}
	return sum
}

//lift:gen SameRack // O(1)
func sameRack(n, perRack int) (pairs int) {
	for x := range n {
		for y := range n {
			if x/perRack == y/perRack && x != y {
				pairs++
			}
		}
	}
	return pairs
}

//lift:gen SameShard // O(1)
func sameShard(n, k int) (pairs int) {
	for x := range n {
		for y := range x {
			if x%k == y%k {
				pairs++
			}
		}
	}
	return pairs
}

//lift:gen Striped
func striped(n, k int, p, q float64) float64 {
	w := 1.0
	for x := range n {
		if x%k == 0 {
			w *= p
		} else {
			w *= q
		}
	}
	return w
}

//lift:gen Mirrors
func mirrors(pairs int, p float64) (lost float64) {
	for down := range rt.Subsets(2 * pairs) {
		both := false
		for x := range 2 * pairs {
			both = both || x%2 == 0 && down.Has(x) && down.Has(x+1)
		}
		if both {
			lost += math.Pow(p, float64(down.Len())) * math.Pow(1-p, float64(2*pairs-down.Len()))
		}
	}
	return lost
}

//lift:gen FirstMember
func firstMember(n int) (c int) {
	for s := range rt.Subsets(n) {
		for x := range s.All() {
			c += x
			break
		}
	}
	return c
}

//lift:gen Spaced
func spaced(n, k int) (c int) {
	for s := range rt.Subsets(n) {
		ok := true
		for x := range s.All() {
			for d := 1; d <= 3; d++ {
				if s.Has(x + d) {
					ok = false
				}
			}
		}
		if ok && s.Len() == k {
			c++
		}
	}
	return
}

//lift:gen Apart // O(log n)
func apart(n int) (c int) {
	for s := range rt.Subsets(n) {
		ok := true
		for x := range s.All() {
			for y := range s.All() {
				if x != y && x-y <= 2 && y-x <= 2 {
					ok = false
				}
			}
		}
		if ok {
			c++
		}
	}
	return
}

//lift:gen Wrapped // O(log n)
func wrapped(n int, p *big.Rat) *big.Rat {
	z := new(big.Rat)
	for s := range rt.Subsets(n) {
		w := big.NewRat(1, 1)
		for x := range n {
			next := x + 1
			if next == n {
				next = 0
			}
			if s.Has(x) != s.Has(next) {
				w.Mul(w, p)
			}
		}
		z.Add(z, w)
	}
	return z
}

//lift:gen Dominating // O(log n)
func dominating(n int) (c int) {
	for s := range rt.Subsets(n) {
		ok := true
		for x := range n {
			if !s.Has(x) && !s.Has((x+1)%n) && !s.Has((x-1+n)%n) {
				ok = false
			}
		}
		if ok {
			c++
		}
	}
	return
}

//lift:gen SameParity
func sameParity(n, k int) (c int) {
	for s := range rt.Subsets(n) {
		for x := range s.All() {
			for y := range s.All() {
				if y < x && x%2 == y%2 {
					c++
				}
			}
		}
	}
	return
}

//lift:gen Boundaries
func boundaries(n, a int) (c int) {
	for s := range rt.Subsets(n) {
		u := 0
		for x := range n + 2 {
			if s.Has(x-1) != s.Has(x) {
				u += x
			}
		}
		if u%2 == 0 {
			c += u
		}
	}
	return
}

//lift:gen Couples // O(n)
func couples(n int) (c int) {
	for s := range rt.Subsets(2 * n) {
		u := 0
		for x := range n {
			if s.Has(2*x) && s.Has(2*x+1) {
				u++
			}
		}
		if u == 0 {
			c++
		}
	}
	return
}

//lift:gen Strides // O(n)
func strides(n int) (c int) {
	for s := range rt.Subsets(n) {
		u := 0
		for x := 0; x+1 < n; x += 2 {
			if s.Has(x) && s.Has(x+1) {
				u++
			}
		}
		if u == 0 {
			c++
		}
	}
	return
}

//lift:gen Cyclic
func cyclic(n int, w []float64) (c float64) {
	for x := range n {
		c += w[x%len(w)]
	}
	return
}

//lift:gen Congruent // O(1)
func congruent(n, k int) (c int) {
	for x := range n {
		for y := range n {
			if (x-y)%k == 0 {
				c++
			}
		}
	}
	return
}

//lift:gen Independent // O(log n)
func independent(n int) (count uint64) {
	for s := range rt.Subsets(n) {
		clashes := 0
		for x := range s.All() {
			if s.Has(x + 1) {
				clashes++
			}
		}
		if clashes == 0 {
			count++
		}
	}
	return count
}

//lift:gen Multiples // O(1)
func multiples(from, to int) (count, last int) {
	for x := from; x < to; x++ {
		if x%3 == 0 {
			count++
		}
	}
	for x := range to {
		if x&3 == 1 {
			last = max(last, x)
		}
	}
	return count, last
}

//lift:gen EvenOrIn
func evenOrIn(from, n int) (count int) {
	for s := range rt.Subsets(n) {
		for x := from; x < n; x++ {
			if s.Has(x) || x%2 == 0 {
				count++
			}
		}
	}
	return count
}

// The turn at which this leaves is the least of several that may not exist.
//
//lift:gen BeforeEven
func beforeEven(n int) (count int) {
	for x := n - 1; x >= 0; x-- {
		if x >= 1 && x%2 == 0 {
			break
		}
		if x != n-1 {
			count++
		}
	}
	return count
}
