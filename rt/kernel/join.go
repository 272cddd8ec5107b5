package kernel

import "github.com/liftgen/liftgen/rt/num"

// A Test compares the key of an item, on the left, with that of a query.
// The tests of one join must all have the same items and queries.
//
// Every order is read as "less": its labels become places, counted from the
// top for Greater and GreaterEq, and an item passes if its place is below the
// query's cut.
type Test struct {
	labels *Labels
	sign   int32 // 1 for less, -1 for greater, 0 for equal
	origin int32 // the place of a label is origin + sign×label
	slack  int32 // 1 if an order lets equal keys pass
}

// Equal tests whether the item's key is equal to the query's.
func (l *Labels) Equal() Test { return Test{labels: l} }

// Less tests whether the item's key is less than the query's.
func (l *Labels) Less() Test { return Test{l, 1, 0, 0} }

// LessEq tests whether the item's key is at most the query's.
func (l *Labels) LessEq() Test { return Test{l, 1, 0, 1} }

// Greater tests whether the item's key is greater than the query's.
func (l *Labels) Greater() Test { return Test{l, -1, l.size + 1, 0} }

// GreaterEq tests whether the item's key is at least the query's.
func (l *Labels) GreaterEq() Test { return Test{l, -1, l.size + 1, 1} }

func (t Test) place(label int32) int32 { return t.origin + t.sign*label }
func (t Test) cut(label int32) int32   { return t.place(label) + t.slack }

// CountMatches returns, for each query, how many items pass all the tests and
// keep, which may be nil. There must be at least one test.
func CountMatches(r *num.Run, tests []Test, keep func(y int64) bool) []int64 {
	j := newJoin(r, tests)
	defer r.Leave(j.enter(r, 8))
	switch j.method() {
	case byTable:
		return countByTable(r, j.only(), keep)
	case byScan:
		return countByScan(r, j.equal, j.orders[0], keep)
	}
	count := weighing[int64]{0, func(a, b int64) int64 { return a + b }, func(int64) int64 { return 1 }}
	return sumByDominance(r, j, count, keep)
}

// SumMatches returns, for each query, the sum of the weights of the items that
// pass all the tests. There must be at least one test. add is associative and
// commutative, has the identity zero, and changes neither operand. weight is
// called at most once for each item, whether or not any query matches it.
func SumMatches[T any](r *num.Run, tests []Test, zero T, add func(T, T) T, weight func(y int64) T) []T {
	j := newJoin(r, tests)
	defer r.Leave(j.enter(r, bytesOf[T]()))
	w := weighing[T]{zero, add, weight}
	switch j.method() {
	case byTable:
		return sumByTable(r, j.only(), w)
	case byScan:
		return sumByScan(r, j.equal, j.orders[0], w)
	}
	return sumByDominance(r, j, w, nil)
}

// A weighing is what a join sums, and how. Nothing is known about the cost of
// its functions, so the loops that call them poll in every turn.
type weighing[T any] struct {
	zero   T
	add    func(T, T) T
	weight func(y int64) T
}

// zeros returns n empty sums.
func (w weighing[T]) zeros(r *num.Run, n int) []T {
	sums := make([]T, n)
	w.reset(r, sums)
	return sums
}

func (w weighing[T]) reset(r *num.Run, sums []T) {
	for i := range sums {
		pollAt(r, i)
		sums[i] = w.zero
	}
}

// A join is a list of tests, with all its equalities made into one.
type join struct {
	n, m   int
	equal  *Labels // nil if there is no equality
	orders []Test
}

func newJoin(r *num.Run, tests []Test) *join {
	j := &join{n: tests[0].labels.n, m: len(tests[0].labels.queries)}
	var equal []*Labels
	for _, t := range tests {
		if t.sign == 0 {
			equal = append(equal, t.labels)
		} else {
			j.orders = append(j.orders, t)
		}
	}
	j.equal = labelTuples(r, equal)
	return j
}

type joinMethod int

const (
	byTable     joinMethod = iota // one test
	byScan                        // an equality, and a Position whose bounds are monotone
	byDominance                   // anything else, with at least one order
)

func (j *join) method() joinMethod {
	switch orders := j.orders; {
	case len(orders) == 0, len(orders) == 1 && j.equal == nil:
		return byTable
	case len(orders) == 1 && (orders[0].labels.rising || orders[0].labels.falling):
		return byScan
	}
	return byDominance
}

// only returns the test of a join that has just one.
func (j *join) only() Test {
	if j.equal != nil {
		return j.equal.Equal()
	}
	return j.orders[0]
}

// enter announces the join, for sums of the given bytes.
func (j *join) enter(r *num.Run, sumBytes float64) (outer float64) {
	n, m := float64(j.n), float64(j.m)
	cost, bytes := float64(labelCost), m*sumBytes
	switch j.method() {
	case byTable, byScan:
		bytes += float64(j.only().labels.size) * sumBytes
	case byDominance:
		cost = dominanceCost(j)
		bytes += dominanceBytes(j, sumBytes)
	}
	return enterPass(r, n+m, cost, bytes/max(n+m, 1))
}
