package networks

import (
	"math"

	"github.com/liftgen/liftgen/rt"
)

//lift:gen FirstFew
func firstFew(n, k, a int) int {
	total := 0
	for f := range rt.Permutations(n) {
		for x := range k {
			if f.At(x) == a {
				total++
			}
		}
	}
	return total
}

//lift:gen InfiniteWeight
func infiniteWeight(n int, q float64) float64 {
	total := 0.0
	for g := range rt.Graphs(n) {
		w := 1.0
		for x := range n {
			for y := range x {
				if g.Has(x, y) {
					w *= q
				}
			}
		}
		c := 0
		for x := range n {
			found := false
			for y := range n {
				found = found || g.Has(x, y)
			}
			if found {
				c++
			}
		}
		if c == n {
			total += w
		}
	}
	return total
}

//lift:gen OwnWeights
func ownWeights(n int, ws []float64) float64 {
	total := 0.0
	for g := range rt.Graphs(n) {
		w := 1.0
		for x := range n {
			for y := range n {
				if g.Has(x, y) {
					w *= ws[x]
				}
			}
		}
		if g.Connected() {
			total += w
		}
	}
	return total
}

//lift:gen Sure
func sure(n int, sure bool) float64 {
	q := 0.5
	if sure {
		q = 1
	}
	total := 0.0
	for g := range rt.Graphs(n) {
		if g.Connected() {
			total += math.Pow(q, float64(g.Len())) * math.Pow(1-q, float64(n*(n-1)/2-g.Len()))
		}
	}
	return total
}

//lift:gen Excedances
func excedances(n, k int) int {
	total := 0
	for f := range rt.Permutations(n) {
		c := 0
		for x := range n {
			if f.At(x) > x {
				c++
			}
		}
		if c == k {
			total++
		}
	}
	return total
}

//lift:gen OrderAndData
func orderAndData(n int, ws []float64) float64 {
	total := 0.0
	for s := range rt.Subsets(n) {
		for g := range rt.Relations(n, n) {
			w := 1.0
			for x := range n {
				for y := range x {
					if g.Has(x, y) && s.Has(y) {
						w *= ws[x]
					}
				}
			}
			total += w
		}
	}
	return total
}
