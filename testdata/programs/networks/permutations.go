package networks

import "github.com/liftgen/liftgen/rt"

//lift:gen Involutions // O(histograms)
func involutions(n int) (total int) {
	for p := range rt.Permutations(n) {
		if every(n, func(x int) bool { return p.At(p.At(x)) == x }) {
			total++
		}
	}
	return total
}

//lift:gen Inversions // O(n²·sums)
func inversions(n, k int) (total int) {
	for p := range rt.Permutations(n) {
		swaps := 0
		for x := range n {
			for y := x + 1; y < n; y++ {
				if p.At(x) > p.At(y) {
					swaps++
				}
			}
		}
		if swaps == k {
			total++
		}
	}
	return total
}

//lift:gen SecretSanta // O(histograms + len(family))
func secretSanta(family []int) float64 {
	all, good := 0, 0
	for gives := range rt.Permutations(len(family)) {
		all++
		if every(len(family), func(x int) bool { return family[gives.At(x)] != family[x] }) {
			good++
		}
	}
	return float64(good) / float64(all)
}

//lift:gen Hand // O(deck)
func hand(deck, aces, cards, k int) float64 {
	all, good := 0.0, 0.0
	for p := range rt.Permutations(deck) {
		all++
		if count(min(cards, deck), func(x int) bool { return p.At(x) < aces }) >= k {
			good++
		}
	}
	return good / all
}

//lift:gen Before // O(n)
func before(n, a, b int) (total int) {
	for p := range rt.Permutations(n) {
		if p.At(a) < p.At(b) {
			total++
		}
	}
	return total
}

//lift:gen MeanDisplacement // O(n)
func meanDisplacement(n int) float64 {
	all, moved := 0, 0
	for p := range rt.Permutations(n) {
		all++
		for x := range n {
			moved += max(p.At(x)-x, x-p.At(x))
		}
	}
	return float64(moved) / float64(all)
}

//lift:gen Descents // O(n³·sums)
func descents(n, k int) (total int) {
	for p := range rt.Permutations(n) {
		if count(n-1, func(x int) bool { return p.At(x) > p.At(x+1) }) == k {
			total++
		}
	}
	return total
}

//lift:gen Idempotent // O(histograms)
func idempotent(n int) (total int) {
	for f := range rt.Assignments(n, n) {
		if every(n, func(x int) bool { return f.At(f.At(x)) == f.At(x) }) {
			total++
		}
	}
	return total
}

//lift:gen NoMutual // O(histograms)
func noMutual(n int) (total int) {
	for f := range rt.Assignments(n, n) {
		if !some(n, func(x int) bool { return f.At(f.At(x)) == x }) {
			total++
		}
	}
	return total
}

//lift:gen FixedPoints // O(n²·sums)
func fixedPoints(n, k int) (total int) {
	for f := range rt.Assignments(n, n) {
		if count(n, func(x int) bool { return f.At(x) == x }) == k {
			total++
		}
	}
	return total
}

//lift:gen Unchosen // O(histograms·sums²)
func unchosen(n, k int) (total int) {
	for f := range rt.Assignments(n, n) {
		if every(n, func(x int) bool { return f.At(x) != x }) && count(n, func(y int) bool { return !some(n, func(x int) bool { return f.At(x) == y }) }) == k {
			total++
		}
	}
	return total
}

//lift:gen Infected // O(n·log n)
func infected(n int) (total int) {
	for sick := range rt.Subsets(n) {
		for meets := range rt.Assignments(n, n) {
			if every(n, func(x int) bool { return !sick.Has(x) || sick.Has(meets.At(x)) }) {
				total++
			}
		}
	}
	return total
}
