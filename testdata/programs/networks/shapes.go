package networks

import "github.com/liftgen/liftgen/rt"

//lift:gen Forests // O(histograms·sums²)
func forests(n, edges int) (total int) {
	for g := range rt.Graphs(n) {
		if g.Acyclic() && g.Len() == edges {
			total++
		}
	}
	return total
}

//lift:gen Disconnected // O(histograms + log n)
func disconnected(n int, p float64) (sum float64) {
	for g := range rt.Graphs(n) {
		if !g.Connected() {
			sum += chance(n, g, p)
		}
	}
	return sum
}

//lift:gen BoundedTrees // O(histograms)
func boundedTrees(n, most int) (total int) {
	for g := range rt.Graphs(n) {
		if g.Connected() && g.Acyclic() && every(n, func(x int) bool { return degree(n, g, x) <= most }) {
			total++
		}
	}
	return total
}

//lift:gen TreesByLeaves // O(n + histograms·sums²)
func treesByLeaves(n int) []int {
	trees := make([]int, max(n, 0)+1)
	for g := range rt.Graphs(n) {
		if g.Connected() && g.Acyclic() {
			trees[count(n, func(x int) bool { return degree(n, g, x) == 1 })]++
		}
	}
	return trees
}

//lift:gen Eulerian // O(histograms)
func eulerian(n int) (total int) {
	for g := range rt.Graphs(n) {
		if g.Connected() && every(n, func(x int) bool { return degree(n, g, x)%2 == 0 }) {
			total++
		}
	}
	return total
}

//lift:gen ConnectedBipartite // O(histograms + (left+right))
func connectedBipartite(left, right int) (total int) {
	n := left + right
	for g := range rt.Graphs(n) {
		if g.Connected() && every(n, func(x int) bool {
			return every(n, func(y int) bool { return !g.Has(x, y) || (x < left) != (y < left) })
		}) {
			total++
		}
	}
	return total
}

//lift:gen EdgesIfConnected // O(histograms + log n)
func edgesIfConnected(n int, p float64) float64 {
	var z, edges float64
	for g := range rt.Graphs(n) {
		if g.Connected() {
			z += chance(n, g, p)
			edges += chance(n, g, p) * float64(g.Len())
		}
	}
	return edges / z
}

//lift:gen FewParents // O(histograms)
func fewParents(n, parents int) (total int) {
	for r := range rt.Relations(n, n) {
		if r.Acyclic() && every(n, func(y int) bool { return count(n, func(x int) bool { return r.Has(x, y) }) <= parents }) {
			total++
		}
	}
	return total
}

//lift:gen DAGsBySources // O(n + histograms·sums²)
func dagsBySources(n int) []int {
	dags := make([]int, max(n, 0)+1)
	for r := range rt.Relations(n, n) {
		if r.Acyclic() {
			dags[count(n, func(y int) bool { return !some(n, func(x int) bool { return r.Has(x, y) }) })]++
		}
	}
	return dags
}

//lift:gen Cyclic // O(histograms·sums² + (m+n))
func cyclic(n, m, edges int) (total int) {
	for r := range rt.Relations(n, m) {
		if r.Len() == edges && !r.Acyclic() {
			total++
		}
	}
	return total
}

//lift:gen TreesWithEdge // O(histograms + n)
func treesWithEdge(n, a, b int) (total int) {
	for g := range rt.Graphs(n) {
		if g.Has(a, b) && g.Acyclic() && g.Connected() {
			total++
		}
	}
	return total
}
