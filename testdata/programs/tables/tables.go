// Package tables tabulates into slices.
package tables

import (
	"math"
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/rt"
)

//lift:gen Marginals
func marginals(n, a int, p float64) []float64 {
	sick := make([]float64, n)
	z := 0.0
	for s := range rt.Subsets(n) {
		w := math.Pow(p, float64(s.Len()))
		if s.Has(a) {
			w *= 2
		}
		z += w
		for x := range s.All() {
			sick[x] += w
		}
	}
	for x, w := range sick {
		sick[x] = w / z
	}
	return sick
}

//lift:gen Joint
func joint(n, m int) [][]int {
	counts := make([][]int, n+1)
	for i := range counts {
		counts[i] = make([]int, m+1)
	}
	for s := range rt.Subsets(n) {
		for t := range rt.Subsets(m) {
			counts[s.Len()][t.Len()]++
		}
	}
	return counts
}

//lift:gen Cumulative // O(n)
func cumulative(n int) []int {
	cdf := make([]int, n+1)
	for s := range rt.Subsets(n) {
		cdf[s.Len()]++
	}
	for k := 1; k < len(cdf); k++ {
		cdf[k] += cdf[k-1]
	}
	return cdf
}

//lift:gen Cuts // O(n²)
func cuts(n int) []int {
	bySize := make([]int, n*n/4+1)
	for s := range rt.Subsets(n) {
		cut := 0
		for range s.All() {
			for y := range n {
				if !s.Has(y) {
					cut++
				}
			}
		}
		bySize[cut]++
	}
	return bySize
}

type Row struct {
	Size int
	Ways uint64
	Best float64
}

//lift:gen Rows
func rows(n, a int, p float64) []Row {
	table := make([]Row, n+1)
	for s := range rt.Subsets(n) {
		row := &table[s.Len()]
		row.Size = s.Len()
		row.Ways++
		score := p * float64(s.Len())
		if s.Has(a) {
			score++
		}
		if score > row.Best {
			row.Best = score
		}
	}
	return table
}

//lift:gen Appended
func appended(n int) (tail []int) {
	for k := 0; k <= n; k++ {
		c := 0
		for s := range rt.Subsets(n) {
			if s.Len() >= k {
				c++
			}
		}
		tail = append(tail, c)
	}
	return tail
}

//lift:gen Mode
func mode(n int) (int, float64) {
	dist := make([]int, n+1)
	for s := range rt.Subsets(n) {
		dist[s.Len()]++
	}
	mean := 0.0
	for k, ways := range dist {
		mean += float64(k * ways)
	}
	return slices.Index(dist, slices.Max(dist)), mean
}

//lift:gen Precomputed
func precomputed(n int, p float64) (z float64) {
	powers := make([]float64, n+1)
	powers[0] = 1
	for k := range n {
		powers[k+1] = powers[k] * p
	}
	rates := []float64{0.5, 0.25, 2}
	named := map[int]float64{0: 3, 2: 5}
	for s := range rt.Subsets(n) {
		z += powers[s.Len()]*rates[s.Len()%3] + named[s.Len()]
	}
	return z
}

//lift:gen Degrees
func degrees(n, hub int) []int {
	degree := make([]int, n)
	for x := range n {
		for y := range n {
			if x != y && (x == hub || y == hub) {
				degree[x]++
			}
		}
	}
	return degree
}

//lift:gen Parity
func parity(n int) (byParity [2]int, large [20]int) {
	for s := range rt.Subsets(n) {
		byParity[s.Len()%2]++
		large[s.Len()]++
	}
	return
}

//lift:gen Members
func members(n int) (c int) {
	for s := range rt.Subsets(n) {
		var down []int
		for x := range s.All() {
			down = append(down, x)
		}
		c += len(down) * len(down)
	}
	return c
}

//lift:gen Blank
func blank(n int) (rows [][]int, a, b *big.Int, zeros []*big.Int) {
	for range n {
		rows, zeros = append(rows, make([]int, n)), append(zeros, big.NewInt(int64(n)))
	}
	return rows, big.NewInt(int64(n)), big.NewInt(int64(n)), zeros
}
