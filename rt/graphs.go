package rt

import (
	"fmt"
	"iter"
	"math/bits"
)

// A Graph is an immutable undirected graph with no self-loops. The zero Graph has
// no vertices.
type Graph struct {
	n     int
	edges uint64 // a bit for each pair y < x, in order of x and then y
}

// Graphs yields each of the graphs on the individuals 0..n-1, in no specified
// order. A negative n is an empty population, which has one graph.
//
// It panics with an error that wraps [ErrTooLarge] if n is more than 9.
func Graphs(n int) iter.Seq[Graph] {
	n = max(n, 0)
	if pairs := float64(n) * float64(n-1) / 2; pairs > maxEnumerated {
		panic(tooMany(fmt.Sprintf("Graphs(%d)", n), fmt.Sprintf("2^%.0f graphs", pairs)))
	}
	return func(yield func(Graph) bool) {
		for edges := range uint64(1) << (n * (n - 1) / 2) {
			if !yield(Graph{n, edges}) {
				return
			}
		}
	}
}

// Has reports whether x and y are joined by an edge. It is false outside the population.
func (g Graph) Has(x, y int) bool {
	x, y = max(x, y), min(x, y)
	return 0 <= y && y < x && x < g.n && g.edges>>(x*(x-1)/2+y)&1 != 0
}

// Len returns the number of edges in g.
func (g Graph) Len() int { return bits.OnesCount64(g.edges) }

// Connected reports whether a path joins every two individuals. It is true if there is at most one.
func (g Graph) Connected() bool { return g.components() <= 1 }

// Acyclic reports whether g is a forest.
func (g Graph) Acyclic() bool { return g.Len()+g.components() == g.n }

func (g Graph) components() (count int) {
	var reached uint64
	var visit func(x int)
	visit = func(x int) {
		reached |= 1 << x
		for y := range g.n {
			if reached>>y&1 == 0 && g.Has(x, y) {
				visit(y)
			}
		}
	}
	for x := range g.n {
		if reached>>x&1 == 0 {
			visit(x)
			count++
		}
	}
	return count
}

// A Relation is an immutable set of pairs (x, y), with x from one population and y
// from another, or from the same. The zero Relation is between empty populations.
type Relation struct {
	n, m  int
	pairs uint64 // the bit for (x, y) is x·m + y
}

// Relations yields each of the relations from the individuals 0..n-1 to the
// individuals 0..m-1, in no specified order. A negative n or m counts as 0.
//
// It panics with an error that wraps [ErrTooLarge] if n·m is more than 40.
func Relations(n, m int) iter.Seq[Relation] {
	n, m = max(n, 0), max(m, 0)
	if pairs := float64(n) * float64(m); pairs > maxEnumerated {
		panic(tooMany(fmt.Sprintf("Relations(%d, %d)", n, m), fmt.Sprintf("2^%.0f relations", pairs)))
	}
	return func(yield func(Relation) bool) {
		for pairs := range uint64(1) << (n * m) {
			if !yield(Relation{n, m, pairs}) {
				return
			}
		}
	}
}

// Has reports whether r relates x to y. It is false outside the populations.
func (r Relation) Has(x, y int) bool {
	return uint(x) < uint(r.n) && uint(y) < uint(r.m) && r.pairs>>(x*r.m+y)&1 != 0
}

// Len returns the number of pairs in r.
func (r Relation) Len() int { return bits.OnesCount64(r.pairs) }

// Acyclic reports whether no chain of pairs leads from an individual back to
// itself. A pair (x, x) is such a chain. It panics unless the two populations
// have the same size.
func (r Relation) Acyclic() bool {
	if r.n != r.m {
		panic("rt: Acyclic of a relation between populations of different sizes")
	}
	for left := uint64(1)<<r.n - 1; left != 0; {
		before := left
		for x := range r.n {
			if r.pairs>>(x*r.m)&left == 0 { // x leads to none that are left
				left &^= 1 << x
			}
		}
		if left == before {
			return false
		}
	}
	return true
}
