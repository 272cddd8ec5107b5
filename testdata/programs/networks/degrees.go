package networks

import (
	"math"

	"github.com/liftgen/liftgen/rt"
)

func degree(n int, g rt.Graph, x int) (d int) {
	for y := range n {
		if g.Has(x, y) {
			d++
		}
	}
	return d
}

func count(n int, f func(int) bool) (k int) {
	for x := range n {
		if f(x) {
			k++
		}
	}
	return k
}

func some(n int, f func(int) bool) bool {
	for x := range n {
		if f(x) {
			return true
		}
	}
	return false
}

func every(n int, f func(int) bool) bool { return !some(n, func(x int) bool { return !f(x) }) }

//lift:gen Isolated // O(n + histograms·sums²)
func isolated(n int, p float64) []float64 {
	dist := make([]float64, max(n, 0)+1)
	for g := range rt.Graphs(n) {
		dist[count(n, func(x int) bool { return degree(n, g, x) == 0 })] += chance(n, g, p)
	}
	return dist
}

//lift:gen MeanLeaves // O(log n)
func meanLeaves(n int, p float64) (mean float64) {
	for g := range rt.Graphs(n) {
		mean += chance(n, g, p) * float64(count(n, func(x int) bool { return degree(n, g, x) == 1 }))
	}
	return mean
}

//lift:gen DegreeOf // O(n·log n)
func degreeOf(n, who int, p float64) []float64 {
	dist := make([]float64, max(n, 1))
	for g := range rt.Graphs(n) {
		dist[degree(n, g, who)] += chance(n, g, p)
	}
	return dist
}

//lift:gen Between // O(histograms)
func between(n, lo, hi int) (total int) {
	for g := range rt.Graphs(n) {
		if every(n, func(x int) bool { d := degree(n, g, x); return lo <= d && d <= hi }) {
			total++
		}
	}
	return total
}

//lift:gen Even // O(histograms·sums²)
func even(n, edges int) (total int) {
	for g := range rt.Graphs(n) {
		if g.Len() == edges && every(n, func(x int) bool { return degree(n, g, x)%2 == 0 }) {
			total++
		}
	}
	return total
}

//lift:gen Remainders // O(histograms)
func remainders(n, k, r int) (total int) {
	for g := range rt.Graphs(n) {
		if every(n, func(x int) bool { return degree(n, g, x)%k == r }) {
			total++
		}
	}
	return total
}

//lift:gen MaxDegree // O(histograms + log n)
func maxDegree(n, k int, p float64) (sum float64) {
	for g := range rt.Graphs(n) {
		most := 0
		for x := range n {
			most = max(most, degree(n, g, x))
		}
		if most <= k {
			sum += chance(n, g, p)
		}
	}
	return sum
}

//lift:gen WithDegrees // O(histograms + len(degrees))
func withDegrees(degrees []int) (total int) {
	n := len(degrees)
	for g := range rt.Graphs(n) {
		if every(n, func(x int) bool { return degree(n, g, x) == degrees[x] }) {
			total++
		}
	}
	return total
}

//lift:gen Margins // O(histograms + (columns+rows))
func margins(rows, columns, perRow, perColumn int) (total int) {
	for r := range rt.Relations(rows, columns) {
		if every(rows, func(x int) bool { return count(columns, func(y int) bool { return r.Has(x, y) }) == perRow }) &&
			every(columns, func(y int) bool { return count(rows, func(x int) bool { return r.Has(x, y) }) <= perColumn }) {
			total++
		}
	}
	return total
}

//lift:gen Dominating // O(histograms·sums² + log n)
func dominating(n, k int, p float64) (mean float64) {
	for s := range rt.Combinations(n, k) {
		for g := range rt.Graphs(n) {
			if every(n, func(x int) bool { return s.Has(x) || some(n, func(y int) bool { return s.Has(y) && g.Has(x, y) }) }) {
				mean += chance(n, g, p)
			}
		}
	}
	return mean
}

//lift:gen Employed // O(histograms)
func employed(n int, w float64) float64 {
	z := 0.0
	for boss := range rt.Subsets(n) {
		for worksFor := range rt.Relations(n, n) {
			score := 0.0
			for x := range n {
				if boss.Has(x) || some(n, func(y int) bool { return worksFor.Has(x, y) }) {
					score += w
				}
			}
			z += math.Exp(score)
		}
	}
	return math.Log(z)
}

//lift:gen Celebrity // O(histograms)
func celebrity(n int) (total int) {
	for knows := range rt.Relations(n, n) {
		if some(n, func(x int) bool {
			return every(n, func(y int) bool { return x == y || knows.Has(y, x) && !knows.Has(x, y) })
		}) {
			total++
		}
	}
	return total
}

//lift:gen NextToLeaf // O(histograms)
func nextToLeaf(n int) (total int) {
	for g := range rt.Graphs(n) {
		if every(n, func(x int) bool { return some(n, func(y int) bool { return g.Has(x, y) && degree(n, g, y) == 1 }) }) {
			total++
		}
	}
	return total
}

//lift:gen CommonFriend // O(histograms + n)
func commonFriend(n, alice, bob int, p float64) (sum float64) {
	for g := range rt.Graphs(n) {
		if some(n, func(x int) bool { return g.Has(alice, x) && g.Has(x, bob) }) {
			sum += chance(n, g, p)
		}
	}
	return sum
}

//lift:gen Stored // O(histograms)
func stored(n int) (total int) {
	for g := range rt.Graphs(n) {
		degrees := make([]int, n)
		for x := range n {
			for y := range x {
				if g.Has(x, y) {
					degrees[x]++
					degrees[y]++
				}
			}
		}
		ok := true
		for _, d := range degrees {
			ok = ok && d == 2
		}
		if ok {
			total++
		}
	}
	return total
}

//lift:gen SquaredDegrees // O(log n)
func squaredDegrees(n int, p float64) (mean float64) {
	for g := range rt.Graphs(n) {
		squares := 0
		for x := range n {
			d := degree(n, g, x)
			squares += d * d
		}
		mean += chance(n, g, p) * float64(squares)
	}
	return mean
}

//lift:gen EarlierParent // O(histograms + n)
func earlierParent(n int) (total int) {
	for g := range rt.Graphs(n) {
		if every(n, func(x int) bool { return x == 0 || count(x, func(y int) bool { return g.Has(x, y) }) == 1 }) {
			total++
		}
	}
	return total
}

//lift:gen DegreeHistogram // O(n·log n)
func degreeHistogram(n int, p float64) []float64 {
	mean := make([]float64, max(n, 0))
	for g := range rt.Graphs(n) {
		for x := range n {
			mean[degree(n, g, x)] += chance(n, g, p)
		}
	}
	return mean
}
