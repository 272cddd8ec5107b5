package rt_test

import (
	"iter"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/liftgen/liftgen/rt"
)

// distinctWhere counts the distinct worlds for which keep holds.
func distinctWhere[W comparable](worlds iter.Seq[W], keep func(W) bool) int {
	seen := map[W]bool{}
	for w := range worlds {
		if keep(w) {
			seen[w] = true
		}
	}
	return len(seen)
}

func TestGraphsHaveTheirKnownCounts(t *testing.T) {
	for n, want := range []struct{ all, connected, forests, dags int }{{1, 1, 1, 1}, {1, 1, 1, 1}, {2, 1, 2, 3}, {8, 4, 7, 25}, {64, 38, 38, 543}} {
		assert.Equal(t, want.all, distinctWhere(rt.Graphs(n), func(rt.Graph) bool { return true }))
		assert.Equal(t, want.connected, distinctWhere(rt.Graphs(n), rt.Graph.Connected))
		assert.Equal(t, want.forests, distinctWhere(rt.Graphs(n), rt.Graph.Acyclic))
		assert.Equal(t, want.dags, distinctWhere(rt.Relations(n, n), rt.Relation.Acyclic))
	}
}

func TestLenCountsThePairsThatHasReports(t *testing.T) {
	pairs := func(has func(x, y int) bool) (count int) {
		for x := -1; x < 6; x++ {
			for y := -1; y < 6; y++ {
				if has(x, y) {
					count++
				}
			}
		}
		return count
	}
	assert.Equal(t, 64, distinctWhere(rt.Graphs(4), func(g rt.Graph) bool { return pairs(g.Has) == 2*g.Len() }))
	assert.Equal(t, 64, distinctWhere(rt.Relations(2, 3), func(r rt.Relation) bool { return pairs(r.Has) == r.Len() }))
	assert.Equal(t, 1, distinctWhere(rt.Relations(-2, -3), func(r rt.Relation) bool { return r.Len() == 0 }))
}

func TestPermutationsGiveEachValueOnce(t *testing.T) {
	assert.Equal(t, 120, distinctWhere(rt.Permutations(5), func(p rt.Assignment) bool {
		seen := 0
		for x := range 5 {
			seen |= 1 << p.At(x)
		}
		return seen == 1<<5-1 && p.At(5) == -1
	}))
}

func TestTooManyGraphsPanic(t *testing.T) {
	for _, start := range []func(){func() { rt.Graphs(10) }, func() { rt.Relations(7, 6) }, func() { rt.Permutations(15) }} {
		func() {
			defer func() {
				err, _ := recover().(error)
				assert.ErrorIs(t, err, rt.ErrTooLarge)
			}()
			start()
		}()
	}
	for r := range rt.Relations(1, 2) {
		assert.Panics(t, func() { r.Acyclic() })
	}
}
