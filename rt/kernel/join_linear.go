package kernel

import "github.com/liftgen/liftgen/rt/num"

// The joins here take one pass over the items and one over the queries. Each
// has a version for counts, as calling add would take most of its time.

// sumByTable answers one test from a table of the sum under each label.
// For an order, each cell first takes in those of the places below it.
func sumByTable[T any](r *num.Run, t Test, w weighing[T]) []T {
	l := t.labels
	cells := w.zeros(r, int(l.size)+1)
	for y := range l.n {
		r.Poll()
		if label := l.item(y); label != unlabelled {
			cells[label] = w.add(cells[label], w.weight(int64(y)))
		}
	}
	if t.sign != 0 {
		below := w.zero
		for place := range l.size {
			r.Poll()
			cell := &cells[t.place(place+1)] // place is its own inverse
			through := w.add(below, *cell)
			if *cell = below; t.slack != 0 {
				*cell = through
			}
			below = through
		}
	}
	sums := make([]T, len(l.queries))
	for x, label := range l.queries {
		pollAt(r, x)
		sums[x] = cells[label]
	}
	return sums
}

// countByTable finds a batch of cells before it touches them: with no call or
// branch in between, their cache misses overlap.
func countByTable(r *num.Run, t Test, keep func(int64) bool) []int64 {
	l := t.labels
	cells := make([]int32, l.size+1)
	var batch [batchSize]int32
	for lo, hi := range batches(r, l.n) {
		kept := 0
		for y := lo; y < hi; y++ {
			batch[kept] = l.item(y)
			kept += int(oneIf(keep == nil || keep(int64(y))))
		}
		for _, label := range batch[:kept] {
			cells[label]++
		}
	}
	cells[unlabelled] = 0
	if t.sign != 0 {
		var below int32
		for lo, hi := range batches(r, int(l.size)) {
			for place := lo + 1; place <= hi; place++ {
				label := t.place(int32(place))
				count := cells[label]
				cells[label] = below + t.slack*count
				below += count
			}
		}
	}
	counts := make([]int64, len(l.queries))
	for lo, hi := range batches(r, len(counts)) {
		part := counts[lo:hi]
		for x, label := range l.queries[lo:hi] {
			part[x] = int64(cells[label])
		}
	}
	return counts
}

// A scan visits the items of a Position by ascending place, and its queries
// by ascending cut. Monotone bounds make each a walk from one end.
type scan struct{ y, dy, x, dx int }

func newScan(t Test) scan {
	s := scan{dy: 1, dx: 1}
	if t.sign < 0 {
		s.y, s.dy = t.labels.n-1, -1
	}
	if t.labels.rising != (t.sign > 0) {
		s.x, s.dx = len(t.labels.queries)-1, -1
	}
	return s
}

// passing returns how many items of a Position pass t for query x.
func (t Test) passing(x int) int {
	return min(int(t.cut(t.labels.queries[x]))-firstPosition, t.labels.n)
}

// sumByScan adds each item to the cell of its label just before the first
// query whose bound lets it pass.
func sumByScan[T any](r *num.Run, equal *Labels, t Test, w weighing[T]) []T {
	cells, sums := w.zeros(r, int(equal.size)+1), make([]T, len(equal.queries))
	s, added := newScan(t), 0
	for range sums {
		for end := t.passing(s.x); added < end; added++ {
			r.Poll()
			if label := equal.item(s.y); label != unlabelled {
				cells[label] = w.add(cells[label], w.weight(int64(s.y)))
			}
			s.y += s.dy
		}
		pollAt(r, s.x)
		sums[s.x] = cells[equal.queries[s.x]]
		s.x += s.dx
	}
	return sums
}

func countByScan(r *num.Run, equal *Labels, t Test, keep func(int64) bool) []int64 {
	cells, counts := make([]int32, equal.size+1), make([]int64, len(equal.queries))
	s, added := newScan(t), 0
	for range counts {
		for end := t.passing(s.x); added < end; added++ {
			pollAt(r, added)
			if label := equal.item(s.y); label != unlabelled && (keep == nil || keep(int64(s.y))) {
				cells[label]++
			}
			s.y += s.dy
		}
		pollAt(r, s.x)
		counts[s.x] = int64(cells[equal.queries[s.x]])
		s.x += s.dx
	}
	return counts
}
