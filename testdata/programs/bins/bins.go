// Package bins has loops over assignments.
package bins

import (
	"math"
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/rt"
)

//lift:gen Collected
func collected(draws, coupons int) *big.Int {
	n := new(big.Int)
	for f := range rt.Assignments(draws, coupons) {
		all := true
		for c := range coupons {
			found := false
			for d := range draws {
				found = found || f.At(d) == c
			}
			all = all && found
		}
		if all {
			n.Add(n, big.NewInt(1))
		}
	}
	return n
}

//lift:gen Fullest
func fullest(keys, shards int) float64 {
	var sum, all float64
	for f := range rt.Assignments(keys, shards) {
		load := make([]int, shards)
		for k := range keys {
			load[f.At(k)]++
		}
		most := 0
		for _, n := range load {
			most = max(most, n)
		}
		sum += float64(most)
		all++
	}
	return sum / all
}

//lift:gen Dice
func dice(n, total int) (ways int) {
	for roll := range rt.Assignments(n, 6) {
		sum := 0
		for d := range n {
			sum += roll.At(d) + 1
		}
		if sum == total {
			ways++
		}
	}
	return ways
}

const (
	yes = iota
	no
	absent
)

//lift:gen Carried
func carried(voters int, p [3]float64) (chance float64) {
	for vote := range rt.Assignments(voters, 3) {
		w := 1.0
		var tally [3]int
		for v := range voters {
			tally[vote.At(v)]++
			w *= p[vote.At(v)]
		}
		if tally[yes] > tally[no] && tally[absent] < voters/2 {
			chance += w
		}
	}
	return chance
}

//lift:gen SharesWith
func sharesWith(people, days, me int) (n int) {
	for f := range rt.Assignments(people, days) {
		for p := range people {
			if p != me && f.At(p) == f.At(me) {
				n++
				break
			}
		}
	}
	return n
}

//lift:gen Collisions
func collisions(keys, slots int) (n int) {
	for f := range rt.Assignments(keys, slots) {
		for a := range keys {
			for b := range a {
				if f.At(a) == f.At(b) {
					n++
				}
			}
		}
	}
	return n
}

//lift:gen Overflows
func overflows(keys int, capacity []int) (n int) {
	for f := range rt.Assignments(keys, len(capacity)) {
		over := false
		for shard, c := range capacity {
			load := 0
			for k := range keys {
				if f.At(k) == shard {
					load++
				}
			}
			over = over || load > c
		}
		if over {
			n++
		}
	}
	return n
}

//lift:gen Loaded
func loaded(people int, share []float64) (clash float64) {
	for f := range rt.Assignments(people, len(share)) {
		w, same := 1.0, false
		for a := range people {
			w *= share[f.At(a)]
			for b := range people {
				same = same || a != b && f.At(a) == f.At(b)
			}
		}
		if same {
			clash += w
		}
	}
	return clash
}

//lift:gen FixedPoints
func fixedPoints(n int) (count int) {
	for f := range rt.Assignments(n, n) {
		none := true
		for x := range n {
			none = none && f.At(x) != x
		}
		if none {
			count++
		}
	}
	return count
}

//lift:gen Hands
func hands(deck, hand, aces, want int) (ways float64) {
	for h := range rt.Combinations(deck, hand) {
		n := 0
		for card := range h.All() {
			if card < aces {
				n++
			}
		}
		if n >= want {
			ways += math.Sqrt(float64(n))
		}
	}
	return ways
}

//lift:gen HiddenMarkov
func hiddenMarkov(obs []int, tr, em [][]float64) (z float64) {
	for f := range rt.Assignments(len(obs), len(tr)) {
		w := 1.0
		for t, o := range obs {
			w *= em[f.At(t)][o]
			if t > 0 {
				w *= tr[f.At(t-1)][f.At(t)]
			}
		}
		z += w
	}
	return
}

//lift:gen Even
func even(n, m int) (c int) {
	for f := range rt.Assignments(n, m) {
		load := make([]int, max(m, 0))
		for x := range n {
			load[f.At(x)]++
		}
		if m > 0 && slices.Max(load)-slices.Min(load) <= 1 {
			c++
		}
	}
	return
}

//lift:gen FewestCollisions
func fewestCollisions(n, m int) (c int) {
	c = 1000
	for f := range rt.Assignments(n, m) {
		e := 0
		for x := range n {
			for y := range x {
				if f.At(x) == f.At(y) {
					e++
				}
			}
		}
		c = min(c, e)
	}
	return
}

//lift:gen Occupied
func occupied(n, m int) []int {
	r := make([]int, max(n, 0)+1)
	for f := range rt.Assignments(n, m) {
		load := make([]int, max(m, 0))
		for x := range n {
			load[f.At(x)]++
		}
		e := 0
		for _, l := range load {
			if l > 0 {
				e++
			}
		}
		r[e]++
	}
	return r
}

//lift:gen MeanMax // O(keys²·sums²)
func meanMax(keys, shards int) float64 {
	var sum, all float64
	for f := range rt.Assignments(keys, shards) {
		load := make([]int, shards)
		for k := range keys {
			load[f.At(k)]++
		}
		sum += float64(slices.Max(load))
		all++
	}
	return sum / all
}

// The twin nests a search of the sweep's entries in one of the leader's values.
//
//lift:gen AnyBelow
func anyBelow(n, leader int) (some int) {
	for f := range rt.Assignments(min(n, 4), 3) {
		below := 0
		for x := 1; x < min(n, 4); x++ {
			if x < leader && f.At(x) < f.At(leader) {
				below = max(below, 1)
			}
		}
		some = max(some, below)
	}
	return some
}
