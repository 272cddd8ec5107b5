// Package bags has functions of a few sums over a subset.
package bags

import (
	"math/big"

	"github.com/liftgen/liftgen/rt"
)

type Item struct{ Weight, Value int }

//lift:gen Knapsack
func knapsack(items []Item, limit int) (best int) {
	for s := range rt.Subsets(len(items)) {
		var sum Item
		for i := range s.All() {
			sum.Weight += items[i].Weight
			sum.Value += items[i].Value
		}
		if sum.Weight <= limit && sum.Value > best {
			best = sum.Value
		}
	}
	return best
}

//lift:gen Swings
func swings(seats []int, quota, party int) *big.Int {
	n := new(big.Int)
	for s := range rt.Subsets(len(seats)) {
		if s.Has(party) {
			continue
		}
		votes := 0
		for x := range s.All() {
			votes += seats[x]
		}
		if votes < quota && votes+seats[party] >= quota {
			n.Add(n, big.NewInt(1))
		}
	}
	return n
}

//lift:gen Banzhaf
func banzhaf(seats []int, quota int) []int {
	power := make([]int, len(seats))
	for s := range rt.Subsets(len(seats)) {
		votes := 0
		for x := range s.All() {
			votes += seats[x]
		}
		for x := range s.All() {
			if votes >= quota && votes-seats[x] < quota {
				power[x]++
			}
		}
	}
	return power
}

//lift:gen SignedRank
func signedRank(n, observed int) float64 {
	var hits, all float64
	for plus := range rt.Subsets(n) {
		w := 0
		for x := range plus.All() {
			w += x + 1
		}
		if all++; w >= observed {
			hits++
		}
	}
	return hits / all
}

//lift:gen Fairest
func fairest(load []int) int {
	best := 1 << 30
	for left := range rt.Subsets(len(load)) {
		gap := 0
		for i, w := range load {
			if left.Has(i) {
				gap += w
			} else {
				gap -= w
			}
		}
		best = min(best, max(gap, -gap))
	}
	return best
}

//lift:gen Reaches
func reaches(coins []uint8, amount int) bool {
	for s := range rt.Subsets(len(coins)) {
		sum := 0
		for i := range s.All() {
			sum += int(coins[i])
		}
		if sum == amount {
			return true
		}
	}
	return false
}

//lift:gen Variable
func variable(xs []int, k int) (n int) {
	for s := range rt.Combinations(len(xs), k) {
		sum, squares := 0, 0
		for i := range s.All() {
			sum += xs[i]
			squares += xs[i] * xs[i]
		}
		if k*squares-sum*sum > k {
			n++
		}
	}
	return n
}

//lift:gen MeanGap
func meanGap(xs []int, k int, observed float64) (n int) {
	for s := range rt.Combinations(len(xs), k) {
		in, out := 0, 0
		for i, x := range xs {
			if s.Has(i) {
				in += x
			} else {
				out += x
			}
		}
		if float64(in)/float64(k)-float64(out)/float64(len(xs)-k) >= observed {
			n++
		}
	}
	return n
}

//lift:gen Divisible
func divisible(xs []uint8) (n int) {
	for s := range rt.Subsets(len(xs)) {
		sum := 0
		for i := range s.All() {
			sum += int(xs[i])
		}
		if sum%3 == 0 {
			n++
		}
	}
	return n
}

//lift:gen Ranges
func ranges(xs []int) (sum int) {
	for s := range rt.Subsets(len(xs)) {
		top := 0
		for i := range s.All() {
			top = max(top, xs[i])
		}
		sum += top
	}
	return sum
}

// A maximum over no members leaves top at 0.
//
//lift:gen NonePositive
func nonePositive(xs []int) (n int) {
	for s := range rt.Subsets(len(xs)) {
		top := 0
		for i := range s.All() {
			top = max(top, xs[i])
		}
		if top < 1 {
			n++
		}
	}
	return n
}

//lift:gen Checksums
func checksums(words []uint64, want uint64) (n int) {
	for s := range rt.Subsets(len(words)) {
		var sum uint64
		for i := range s.All() {
			sum += words[i]
		}
		if sum == want {
			n++
		}
	}
	return n
}
