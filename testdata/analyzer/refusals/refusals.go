package refusals

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"sort"
	"strconv"

	"github.com/liftgen/liftgen/rt"
)

var calls int

func counted() int {
	calls++ // want `cannot lift "for range n" \(line 22\) in global: it writes to the package variable calls`
	return 1
}

//lift:gen Global
func global(n int) (c int) {
	for range n {
		c += counted()
	}
	return c
}

//lift:gen Argument
func argument(n int, total *big.Int) {
	for range n {
		total.Add(total, big.NewInt(1)) // want `it writes to its argument total`
	}
}

type tally struct{ count int }

//lift:gen Receiver
func (t *tally) receiver(n int) {
	t.count = n // want `it writes to its argument t`
}

//lift:gen Appends
func appends(xs []int) []int {
	return append(xs, 1) // want `it writes to its argument xs`
}

//lift:gen Prints
func prints(n, alice int) (c int) {
	for x := range n {
		if x != alice {
			fmt.Println("counted") // want `fmt.Println is not known to be pure`
			c++
		}
	}
	return c
}

//lift:gen Noise
func noise(n int) (sum float64) {
	for range n {
		sum += rand.Float64() // want `rand.Float64 is not known to be pure`
	}
	return sum
}

//lift:gen Sorts
func sorts(xs []int) int {
	sort.Ints(xs) // want `sort.Ints is not known to be pure`
	return 0
}

//lift:gen Callback
func callback(n int, weight func(bool) float64) (sum float64) {
	for x := range n {
		sum += weight(x == 0) // want `comes from its argument weight`
	}
	return sum
}

//lift:gen Method
func method(s fmt.Stringer) string {
	return s.String() // want `which method String is called here is not known`
}

//lift:gen Concurrent
func concurrent(n int) {
	for range n {
		go func() {}() // want `starts a goroutine`
	}
}

//lift:gen Sends
func sends(n int, out chan int) {
	for x := range n {
		out <- x // want `uses a channel`
	}
}

//lift:gen Defers
func defers() (c int) {
	defer func() { c++ }() // want `does not follow defer`
	return 1
}

//lift:gen Digits
func digits(n int) (sum int) {
	for x := range n {
		sum += len(strconv.Itoa(x)) // want `x goes to strconv.Itoa`
	}
	return sum
}

//lift:gen Harmonic
func harmonic(n int) (sum float64) {
	for x := range n {
		sum += 1 / float64(x+1) // want `the value of x is used in a calculation`
	}
	return sum
}

//lift:gen Masks
func masks(n int) (c int) {
	for mask := 0; mask < 1<<n; mask++ {
		c += mask & 5 // want `exponentially many turns`
	}
	return c
}

//lift:gen Chaos
func chaos(n, alice int) float64 {
	v := 0.3
	for x := range n {
		if x != alice {
			v = 3.9 * v * (1 - v) // want `v is not folded with one of`
		}
	}
	return v
}

//lift:gen Fibonacci
func fibonacci(n int) int {
	a, b := 0, 1
	for range n {
		a, b = b, a+b // want `depends on the running value of`
	}
	return a
}

//lift:gen Joined
func joined(n int) (s string) {
	for range n {
		s += "x" // want `s is not folded`
	}
	return s
}

//lift:gen Single
func single(n int) (sum float32) {
	for range n {
		sum += 0.1 // want `sum is a float32`
	}
	return sum
}

//lift:gen Last
func last(n int) (size int) {
	for s := range rt.Subsets(n) {
		size = s.Len() // want `depends on the order of the worlds`
	}
	return size
}

//lift:gen Partial
func partial(n int) (c int) {
	for s := range rt.Subsets(n) {
		if s.Len() == 2 {
			break
		}
		c++ // want `since the loop ends early, this total depends on the order of the worlds`
	}
	return c
}

// A hash tells all the worlds apart.
//
//lift:gen Hashed
func hashed(n int) (c int) {
	for s := range rt.Subsets(n) {
		var h uint64
		for x := range n {
			h *= 31
			if s.Has(x) {
				h++ // want `h is not folded with one of`
			}
		}
		c += int(h % 2)
	}
	return c
}

//lift:gen Mirrored
func mirrored(n int) (c int) {
	for s := range rt.Subsets(n) {
		streak := 0
		for x := range n {
			if streak++; s.Has(x) != s.Has(n-1-x) { // want `streak is read while the loop runs`
				streak = 0
			}
			if streak == 3 {
				c++
			}
		}
	}
	return c
}

//lift:gen AnyKey
func anyKey(stock map[string]int) (name string) {
	for k, v := range stock { // want `depends on the order of a map's entries`
		if v > 0 {
			name = k
		}
	}
	return name
}

//lift:gen Spreads
func spreads(n int) int {
	m := map[int]bool{0: true}
	for k := range m { // want `adds or deletes other entries`
		m[min(k+1, n)] = true
	}
	return len(m)
}

//lift:gen Runes
func runes(s string) (c int) {
	for range s { // want `a range over the runes of a string`
		c++
	}
	return c
}

//lift:gen Couplings
func couplings(weight [][]float64) (z float64) {
	for s := range rt.Subsets(len(weight)) {
		w := 1.0
		for x := range s.All() {
			for y := range s.All() {
				w *= weight[x][y] // want `picks an element here that no other individual shares`
			}
		}
		z += w
	}
	return z
}

func choose(n, k int) int {
	if k == 0 || k >= n {
		return 1
	}
	return choose(n-1, k-1) + choose(n-1, k) // want `choose calls itself more than once`
}

//lift:gen Branches
func branches(n int) (c int) {
	for s := range rt.Subsets(n) {
		c += choose(n, s.Len())
	}
	return c
}

//lift:gen Shared
func shared(n, alice int) *big.Int {
	a, b := big.NewInt(1), big.NewInt(2)
	p := a
	for x := range n {
		if x == alice {
			p = b
		}
	}
	p.Add(p, p)
	return a // want `may have been changed through another pointer`
}

//lift:gen Spins
func spins(n int) int {
	for n != 1 { // want `does not count by a fixed step`
		n = n * n % 7
	}
	return n
}

func ackermann(m, n int) int {
	switch {
	case m == 0:
		return n + 1
	case n == 0:
		return ackermann(m-1, 1)
	}
	return ackermann(m-1, ackermann(m, n-1)) // want `calls itself more than once`
}

//lift:gen Endless
func endless() int { return ackermann(5, 5) }

//lift:gen Triangles
func triangles(n int) (free int) {
	for g := range rt.Graphs(n) {
		found := false
		for x := range n {
			for y := range x {
				for z := range y {
					found = found || g.Has(x, y) && g.Has(y, z) && g.Has(x, z) // want `three individuals meet`
				}
			}
		}
		if !found {
			free++
		}
	}
	return free
}

//lift:gen Balanced
func balanced(n int) (total int) {
relations:
	for r := range rt.Relations(n, n) {
		for x := range n {
			in, out := 0, 0
			for y := range n {
				if r.Has(x, y) {
					out++ // want `count of its pairs as a number`
				}
				if r.Has(y, x) {
					in++
				}
			}
			if in != out {
				continue relations
			}
		}
		total++
	}
	return total
}
