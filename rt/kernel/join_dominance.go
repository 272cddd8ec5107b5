package kernel

import (
	"cmp"
	"math"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

// A dominance is a join with any number of orders. It works on lists of
// points: y stands for an item and ^x for a query.
//
// The points are sorted by the equality and then by the first order, so within
// a run of equal labels an item passes for just the queries after it. If there
// is no other order, a running sum answers them. One more takes a Fenwick tree.
// Each beyond that is removed by divide and conquer, for a factor of log n.
type dominance[T any] struct {
	weighing[T]
	weights []T       // by item
	sums    []T       // by query
	tree    []T       // by place in the last order; all zero between uses
	spare   [][]int32 // a list for each order that is divided
}

// fewPoints is the longest list for which trying every pair is quickest.
const fewPoints = 24

// dominanceCost returns about the least nanoseconds spent on each point.
func dominanceCost(j *join) float64 {
	const stepCost = 5
	steps := 1.0
	for i, t := range byBreadth(j.orders)[1:] {
		// A point crosses half the divisions, into ever shorter lists.
		steps *= max(math.Log2(float64(t.labels.size)+1)/float64(2*max(i, 1)), 1)
	}
	return stepCost * min(steps, float64(min(j.n, j.m))+1)
}

// dominanceBytes returns the memory that is needed besides the result.
func dominanceBytes(j *join, sumBytes float64) float64 {
	orders := byBreadth(j.orders)
	points := float64(j.n) + float64(j.m)
	bytes := float64(j.n)*sumBytes + points*labelBytes*float64(len(orders)+2)
	if len(orders) > 1 {
		bytes += float64(orders[len(orders)-1].labels.size) * sumBytes
	}
	return bytes
}

// byBreadth returns orders with the most labels first,
// as only the first order costs nothing for them.
func byBreadth(orders []Test) []Test {
	return slices.SortedStableFunc(slices.Values(orders), func(a, b Test) int {
		return cmp.Compare(b.labels.size, a.labels.size)
	})
}

// sumByDominance is SumMatches over the items that pass keep, which may be nil.
func sumByDominance[T any](r *num.Run, j *join, w weighing[T], keep func(int64) bool) []T {
	d := dominance[T]{weighing: w, weights: make([]T, j.n), sums: w.zeros(r, j.m)}

	// The queries go first, and so stay before the items at their cut.
	points := make([]int32, 0, j.m+j.n)
	for x := range int32(j.m) {
		pollAt(r, int(x))
		if j.labelled(^x) {
			points = append(points, ^x)
		}
	}
	for y := range int32(j.n) {
		r.Poll()
		if j.labelled(y) && (keep == nil || keep(int64(y))) {
			points = append(points, y)
			d.weights[y] = w.weight(int64(y))
		}
	}

	orders := byBreadth(j.orders)
	first, rest := orders[0], orders[1:]
	points, _ = sortByLabel(r, points, first.labels.size+1, first.at)
	ends := []int32{int32(len(points))}
	if j.equal != nil {
		points, ends = sortByLabel(r, points, j.equal.size, j.equal.at)
	}
	if len(rest) > 0 {
		d.tree = w.zeros(r, int(rest[len(rest)-1].labels.size)+1)
		for range rest[1:] {
			d.spare = append(d.spare, make([]int32, len(points)))
		}
	}
	var start int32
	for i, end := range ends {
		pollAt(r, i)
		d.solve(r, points[start:end], rest)
		start = end
	}
	return d.sums
}

// at returns the label of a point.
func (l *Labels) at(p int32) int32 {
	if p < 0 {
		return l.queries[^p]
	}
	return l.item(int(p))
}

// at returns the place of an item, or the cut of a query.
func (t Test) at(p int32) int32 {
	if p < 0 {
		return t.cut(t.labels.queries[^p])
	}
	return t.place(t.labels.item(int(p)))
}

// labelled reports whether a point has a label in every test.
func (j *join) labelled(p int32) bool {
	for _, t := range j.orders {
		if t.labels.at(p) == unlabelled {
			return false
		}
	}
	return j.equal == nil || j.equal.at(p) != unlabelled
}

// solve adds to each query the items before it that pass the orders.
// It may rearrange the points.
func (d *dominance[T]) solve(r *num.Run, points []int32, orders []Test) {
	// Nothing matches a query before every item, or an item after every query.
	for len(points) > 0 && points[0] < 0 {
		pollAt(r, len(points))
		points = points[1:]
	}
	for len(points) > 0 && points[len(points)-1] >= 0 {
		pollAt(r, len(points))
		points = points[:len(points)-1]
	}
	switch {
	case len(orders) == 0:
		d.accumulate(r, points)
	case len(points) <= fewPoints:
		d.tryPairs(r, points, orders)
	case len(orders) == 1:
		d.fenwick(r, points, orders[0])
	default:
		d.divide(r, points, orders)
	}
}

func (d *dominance[T]) accumulate(r *num.Run, points []int32) {
	sum := d.zero
	for _, p := range points {
		r.Poll()
		if p < 0 {
			d.sums[^p] = sum // with one order, no query is met twice
		} else {
			sum = d.add(sum, d.weights[p])
		}
	}
}

func (d *dominance[T]) tryPairs(r *num.Run, points []int32, orders []Test) {
	for i, q := range points {
		if q >= 0 {
			continue
		}
		r.Poll()
		for _, p := range points[:i] {
			if p >= 0 && !slices.ContainsFunc(orders, func(t Test) bool { return t.at(p) >= t.at(q) }) {
				d.sums[^q] = d.add(d.sums[^q], d.weights[p])
			}
		}
	}
}

// fenwick keeps in tree[i] the sum of the items so far whose places are
// in (i - i&-i, i].
func (d *dominance[T]) fenwick(r *num.Run, points []int32, t Test) {
	size := uint(len(d.tree))
	for _, p := range points {
		r.Poll()
		if p < 0 {
			sum := d.sums[^p]
			for i := t.at(p) - 1; i > 0; i &= i - 1 {
				sum = d.add(sum, d.tree[i])
			}
			d.sums[^p] = sum
			continue
		}
		weight := d.weights[p]
		for i := uint(t.at(p)); i < size; i += i & -i {
			d.tree[i] = d.add(d.tree[i], weight)
		}
	}
	if len(points) > len(d.tree)/8 {
		d.reset(r, d.tree)
		return
	}
	// A short list must not pay for the whole tree.
	for turn, p := range points {
		pollAt(r, turn)
		for i := uint(t.at(p)); p >= 0 && i < size; i += i & -i {
			d.tree[i] = d.zero
		}
	}
}

// divide splits the points at the middle of their range in the first order.
// Low items pass it for high queries, which leaves them one order fewer.
// High items fail it for low queries, and each half is divided again.
func (d *dominance[T]) divide(r *num.Run, points []int32, orders []Test) {
	t := orders[0]
	lo, hi := int32(math.MaxInt32), int32(0)
	for i, p := range points {
		pollAt(r, i)
		lo, hi = min(lo, t.at(p)), max(hi, t.at(p))
	}
	if lo == hi {
		return
	}
	mid, spare := lo+(hi-lo)/2, d.spare[len(orders)-2]

	across := spare[:0]
	for i, p := range points {
		pollAt(r, i)
		if (p >= 0) == (t.at(p) <= mid) {
			across = append(across, p)
		}
	}
	d.solve(r, across, orders[1:])

	low, high := points[:0], spare[:0]
	for i, p := range points {
		pollAt(r, i)
		if t.at(p) <= mid {
			low = append(low, p)
		} else {
			high = append(high, p)
		}
	}
	for i, p := range high {
		pollAt(r, i)
		points[len(low)+i] = p
	}
	d.solve(r, low, orders)
	d.solve(r, points[len(low):], orders)
}
