package kernel

import (
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

// BagOf returns the entries that entry accepts among those for 0..n-1, as they come.
func BagOf[T any](r *num.Run, n int64, entry func(i int64) (T, Sums, bool)) *Bag[T] {
	b := new(Bag[T])
	for i := range Range(r, num.I(n)) {
		if weight, sums, ok := entry(i); ok {
			b.entries = append(room(r, b.entries, 1), bagEntry[T]{sums, weight})
		}
	}
	return b
}

// SweepBlocks is like [Sweep] for steps that are independent of one another, each
// with a bag of ways to go. Of s, it reads N, Alike, Cuts and Keys.
func SweepBlocks[T any](r *num.Run, s Shape, one T, add, mul func(T, T) T, step func(x int64) *Bag[T]) *Bag[T] {
	c := chain[T]{folder: newFolder(&survey{r: r, keys: s.Keys}, one, add, mul), states: 1}
	var weights []T
	var most int
	calls := float64(s.N)
	if s.Alike {
		calls = min(calls, float64(len(s.Cuts)+1))
	}
	outer := r.Enter(calls, callCost)
	for x, n := range (&frame{Shape: s}).stretches() {
		moves := step(x)
		if moves.Len() == 0 {
			r.Leave(outer)
			return moves
		}
		for _, move := range moves.entries {
			weights = append(room(r, weights, 1), move.weight)
			c.record(totalsOf(move.sums, len(s.Keys)))
		}
		c.endStretch(x, n)
		most = max(most, len(moves.entries))
	}
	r.Leave(outer)
	c.plan(1, 1, float64(most))
	c.now = c.identity(1)
	c.takeAll(weights, func(stretch, int) (_, _ int64) { return })
	return c.bag(c.now, len(s.Keys), false)
}

// A Partition lists the individuals of each block in ascending order. Out of
// range, its methods return 0.
type Partition struct{ members, ends []int32 }

// NewPartition returns the partition of 0..n-1 into the blocks 0..blocks-1.
func NewPartition(r *num.Run, n, blocks int64, blockOf func(x int64) int64) *Partition {
	defer r.Leave(enterPass(r, float64(max(n, blocks)), labelCost, 3*labelBytes))
	all, of := make([]int32, n), make([]int32, n)
	for x := range all {
		pollAt(r, x)
		all[x], of[x] = int32(x), int32(blockOf(int64(x)))
	}
	members, ends := sortByLabel(r, all, int32(blocks), func(x int32) int32 { return of[x] })
	return &Partition{members, ends}
}

func (p *Partition) block(b int64) []int32 {
	if uint64(b) >= uint64(len(p.ends)) {
		return nil
	}
	return p.members[At(p.ends, b-1):p.ends[b]]
}

// At returns member j of a block.
func (p *Partition) At(block, j int64) int64 { return int64(At(p.block(block), j)) }

// Below returns how many members of a block are less than x.
func (p *Partition) Below(block, x int64) int64 {
	count, _ := slices.BinarySearch(p.block(block), int32(min(max(x, 0), int64(len(p.members)))))
	return int64(count)
}
