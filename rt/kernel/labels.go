package kernel

import (
	"cmp"
	"math"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

// Labels replace the keys of n items and m queries with small numbers that
// compare as the keys do, so that a join can index tables with them.
//
// Labels run from 1 to size, which is O(n+m), though some may go unused.
// A key that is not equal to itself has the label 0 and passes no test.
//
// The functions that give keys must be pure: they may be asked twice.
type Labels struct {
	n       int
	size    int32
	items   []int32 // nil for a Position, whose item y has the label y+firstPosition
	queries []int32
	shared  bool // the queries are the items

	// Whether the bounds of a Position never fall, and never rise.
	rising, falling bool
}

const (
	unlabelled    = 0
	firstPosition = 2                 // leaves a label for the bounds below every item
	maxLabelled   = math.MaxInt32 - 8 // leaves room for the labels around the items

	labelCost  = 3 // the least nanoseconds that a pass spends on an item
	labelBytes = 4
)

// Label labels n items, which are also the queries, for [Labels.Equal] only.
func Label[K comparable](r *num.Run, n int64, key func(i int64) K) *Labels {
	defer r.Leave(enterPass(r, float64(n), labelCost, labelBytes))
	l := newLabels(n)
	switch k := any(key).(type) {
	case func(int64) int64:
		l.size = labelWords(r, l.items, k)
	case func(int64) uint64:
		l.size = labelWords(r, l.items, k)
	case func(int64) int:
		l.size = labelWords(r, l.items, k)
	case func(int64) bool:
		l.size = labelWords(r, l.items, func(i int64) int64 { return int64(oneIf(k(i))) })
	default:
		l.size = int32(len(labelByMap(r, l.items, key)))
	}
	return l
}

// LabelBoth labels n items and m queries, for [Labels.Equal] only.
func LabelBoth[K comparable](r *num.Run, n int64, key func(y int64) K, m int64, probe func(x int64) K) *Labels {
	total, either := chainKeys(n, key, m, probe)
	return Label(r, total, either).split(n)
}

// Rank labels n items, which are also the queries, for every test.
func Rank[K cmp.Ordered](r *num.Run, n int64, key func(i int64) K) *Labels {
	defer r.Leave(enterPass(r, float64(n), labelCost, labelBytes))
	l := newLabels(n)
	switch k := any(key).(type) {
	case func(int64) int64:
		l.size = rankNumbers(r, l.items, k)
	case func(int64) uint64:
		l.size = rankNumbers(r, l.items, k)
	case func(int64) float64:
		l.size = rankNumbers(r, l.items, k)
	default:
		l.size = rankByComparing(r, l.items, key)
	}
	return l
}

// RankBoth labels n items and m queries, for every test.
func RankBoth[K cmp.Ordered](r *num.Run, n int64, key func(y int64) K, m int64, probe func(x int64) K) *Labels {
	total, either := chainKeys(n, key, m, probe)
	return Rank(r, total, either).split(n)
}

// Position labels n items and m queries, for every test. The key of item y is
// y, and that of query x is bound(x), which need not be an item.
func Position(r *num.Run, n, m int64, bound func(x int64) int64) *Labels {
	n, m = max(n, 0), max(m, 0)
	checkLabelled(r, float64(n))
	defer r.Leave(enterPass(r, float64(m), labelCost, labelBytes))
	queries := make([]int32, m)
	rising, falling := true, true
	for x := range queries {
		pollAt(r, x)
		queries[x] = int32(min(max(bound(int64(x)), -1), n)) + firstPosition
		if x > 0 {
			rising = rising && queries[x-1] <= queries[x]
			falling = falling && queries[x-1] >= queries[x]
		}
	}
	return &Labels{n: int(n), size: int32(n) + firstPosition, queries: queries, rising: rising, falling: falling}
}

// newLabels returns room for the labels of n items that are also the queries.
func newLabels(n int64) *Labels {
	labels := make([]int32, max(n, 0))
	return &Labels{n: len(labels), items: labels, queries: labels, shared: true}
}

// item returns the label of item y.
func (l *Labels) item(y int) int32 {
	if l.items == nil {
		return int32(y) + firstPosition
	}
	return l.items[y]
}

// chainKeys returns the keys of the items followed by those of the queries.
func chainKeys[K any](n int64, key func(int64) K, m int64, probe func(int64) K) (int64, func(int64) K) {
	n, m = max(n, 0), max(m, 0)
	return n + min(m, math.MaxInt64-n), func(i int64) K {
		if i < n {
			return key(i)
		}
		return probe(i - n)
	}
}

// split undoes chainKeys: it keeps n items and makes queries of the rest.
func (l *Labels) split(n int64) *Labels {
	l.n, l.shared = int(max(n, 0)), false
	l.items, l.queries = l.items[:l.n], l.items[l.n:]
	return l
}

// labelByOffset labels numbers that lie whole steps apart in a narrow range by
// their distance from the least, which keeps their order and needs no table.
// It gives up at the first key that shows them to be otherwise.
func labelByOffset[K int | int64 | uint64 | float64](r *num.Run, labels []int32, key func(int64) K) (size int32, ok bool) {
	if len(labels) == 0 {
		return 0, true
	}
	var lo, hi int32
	base := key(0)
	for i := range labels {
		pollAt(r, i)
		k := key(int64(i))
		step := int32(k - base)
		// The subtraction may have wrapped or rounded.
		if base+K(step) != k || (step < 0) != (k < base) {
			return 0, false
		}
		lo, hi = min(lo, step), max(hi, step)
		if !indexable(int64(hi)-int64(lo)+1, len(labels)) {
			return 0, false
		}
		labels[i] = step
	}
	for from, to := range batches(r, len(labels)) {
		part := labels[from:to]
		for i := range part {
			part[i] += 1 - lo
		}
	}
	return hi - lo + 1, true
}

// indexable reports whether a table of the given size is cheap for n keys.
func indexable(size int64, n int) bool { return size <= min(int64(n)+64, maxLabelled) }

// labelByMap labels any keys in order of appearance, and returns their labels.
func labelByMap[K comparable](r *num.Run, labels []int32, key func(int64) K) map[K]int32 {
	seen := map[K]int32{}
	for i := range labels {
		r.Poll() // a key may be long
		k := key(int64(i))
		label, ok := seen[k]
		if !ok && k == k { //nolint:gocritic,staticcheck // k may hold a NaN
			label = int32(len(seen)) + 1
			seen[k] = label
			if label&(label-1) == 0 {
				reserveOnce(r, 2*float64(label), 2*(bytesOf[K]()+labelBytes))
			}
		}
		labels[i] = label
	}
	return seen
}

// rankByComparing sorts only the distinct keys, as comparing them is slow.
func rankByComparing[K cmp.Ordered](r *num.Run, labels []int32, key func(int64) K) (size int32) {
	type entry struct {
		key   K
		label int32
	}
	seen := labelByMap(r, labels, key)
	reserveOnce(r, float64(len(seen)), bytesOf[entry]()+labelBytes)
	entries := make([]entry, 0, len(seen))
	for k, label := range seen {
		pollAt(r, len(entries))
		entries = append(entries, entry{k, label})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		r.Poll()
		return cmp.Compare(a.key, b.key)
	})
	ranks := make([]int32, len(entries)+1)
	for i, e := range entries {
		pollAt(r, i)
		ranks[e.label] = int32(i) + 1
	}
	relabel(r, labels, ranks)
	return int32(len(entries))
}

// relabel replaces each label with its rank.
func relabel(r *num.Run, labels, ranks []int32) {
	for i, label := range labels {
		pollAt(r, i)
		labels[i] = ranks[label]
	}
}
