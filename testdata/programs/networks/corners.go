package networks

import (
	"math"
	"math/big"

	"github.com/liftgen/liftgen/rt"
)

//lift:gen FirstFew // O(n)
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

//lift:gen InfiniteWeight // O(histograms·sums²)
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

//lift:gen OwnWeights // O(histograms + n)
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

//lift:gen Sure // O(histograms + log n)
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

//lift:gen Excedances // O(histograms·sums²)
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

//lift:gen OrderAndData // O(groups·n·log size)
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

//lift:gen Curve // O(histograms·n)
func curve(n int, p float64) []float64 {
	o := make([]float64, n+1)
	for k := range o {
		for g := range rt.Graphs(k) {
			if g.Connected() {
				o[k] += math.Pow(p, float64(g.Len())) * math.Pow(1-p, float64(k*(k-1)/2-g.Len()))
			}
		}
	}
	return o
}

//lift:gen InLogs // O(histograms)
func inLogs(n int, p float64) (t float64) {
	for g := range rt.Graphs(n) {
		l := 0.0
		for x := range n {
			for y := range x {
				if g.Has(x, y) {
					l += math.Log(p)
				} else {
					l += math.Log1p(-p)
				}
			}
		}
		if g.Connected() {
			t += math.Exp(l)
		}
	}
	return
}

//lift:gen ConnectedBlocks // O(len(b)·log len(b) + histograms)
func connectedBlocks(b []int, p [][]float64) (t float64) {
	n := len(b)
	for g := range rt.Graphs(n) {
		w := 1.0
		for x := range n {
			for y := range x {
				q := p[b[x]][b[y]]
				if g.Has(x, y) {
					w *= q
				} else {
					w *= 1 - q
				}
			}
		}
		if g.Connected() {
			t += w
		}
	}
	return
}

//lift:gen ConnectedCut // O(histograms + n)
func connectedCut(n, k int, p float64) (t float64) {
	for g := range rt.Graphs(n) {
		w := 1.0
		for x := range n {
			for y := range x {
				q := 0.0
				if y < k && x >= k {
					q = p
				}
				if g.Has(x, y) {
					w *= q
				} else {
					w *= 1 - q
				}
			}
		}
		if g.Connected() {
			t += w
		}
	}
	return
}

//lift:gen EvenSurplus // O(histograms)
func evenSurplus(n int) *big.Int {
	c := new(big.Int)
	for r := range rt.Relations(n, n) {
		if every(n, func(x int) bool {
			in, out := 0, 0
			for y := range n {
				if r.Has(x, y) {
					out++
				}
				if r.Has(y, x) {
					in++
				}
			}
			return (in-out)%2 == 0
		}) {
			c.Add(c, big.NewInt(1))
		}
	}
	return c
}

//lift:gen LoneEdge // O(histograms)
func loneEdge(n int, p float64) (t float64) {
	for g := range rt.Graphs(n) {
		w := 1.0
		for x := range n {
			for y := range x {
				if g.Has(x, y) {
					w *= p
				} else {
					w *= 1 - p
				}
			}
		}
		deg := func(x int) int {
			d := 0
			for y := range n {
				if g.Has(x, y) {
					d++
				}
			}
			return d
		}
		found := false
		for x := range n {
			for y := range x {
				if g.Has(x, y) && deg(x) == 1 && deg(y) == 1 {
					found = true
				}
			}
		}
		if found {
			t += w
		}
	}
	return
}

//lift:gen MinDegree // O(histograms)
func minDegree(n int, p float64) (t float64) {
	for g := range rt.Graphs(n) {
		w := 1.0
		for x := range n {
			for y := range x {
				if g.Has(x, y) {
					w *= p
				} else {
					w *= 1 - p
				}
			}
		}
		if every(n, func(x int) bool {
			d := 0
			for y := range n {
				if g.Has(x, y) {
					d++
				}
			}
			return d >= 2
		}) {
			t += w
		}
	}
	return
}

//lift:gen AllOdd // O(histograms)
func allOdd(n int) (total int) {
	for g := range rt.Graphs(n) {
		if every(n, func(x int) bool { return degree(n, g, x)&1 == 1 }) {
			total++
		}
	}
	return total
}

// The test on b's value holds for an outsider too.
//
//lift:gen Stays // O(log n)
func stays(n, b, k int) (total int) {
	for f := range rt.Assignments(n, n) {
		if count(n, func(x int) bool { return x == b && f.At(x) == x }) != k {
			total++
		}
	}
	return total
}

//lift:gen DeadExits // O(1)
func deadExits(n int) int {
	total := 0
	for f := range rt.Assignments(n, 2) {
	gLoop:
		for g := range rt.Graphs(n) {
			for x := 0; n > x; x++ {
				for x2 := range x {
					if !(g.Has(x, x2) || f.At(x) != f.At(x2)) {
						continue
					}
					continue gLoop
				}
			}
			if !g.Acyclic() {
				continue
			}
			switch {
			case !g.Acyclic():
				total = 2 | total
			}
		}
	}
	return total
}
