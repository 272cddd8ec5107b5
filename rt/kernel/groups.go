package kernel

import (
	"math"
	"math/bits"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

// Bits returns a key under which only identical floats are alike.
func Bits(f float64) uint64 { return math.Float64bits(f) }

// Groups partition the individuals 0..n-1. Out of range, every method returns
// 0, except [Groups.Of]. Like their Run, they are not safe for concurrent use.
type Groups struct {
	run    *num.Run
	n      int64
	of     []int32 // nil if all are in one group, which may then be of any size
	groups []groupSpan

	// A choice is a number whose digit c has the radix Size(c)+1.
	strides []int64 // the digits' weights, as far as they fit
	last    int64   // the greatest choice that fits

	// The individuals by group, and where each group ends; nil until Count needs them.
	members, ends []int32
}

type groupSpan struct{ first, size int32 }

// Group groups the n individuals that are alike under all the labels, each made
// by [Label] for the same n. Groups are numbered in order of their first members.
// An individual with a NaN in a key is like no other.
func Group(r *num.Run, n int64, labels []*Labels) *Groups {
	g := &Groups{run: r, n: max(n, 0)}
	if len(labels) > 0 {
		g.partition(labelTuples(r, labels))
	} else if n > 0 {
		g.groups = make([]groupSpan, 1)
	}
	g.weighDigits()
	return g
}

func (g *Groups) partition(l *Labels) {
	r := g.run
	defer r.Leave(enterPass(r, float64(g.n), labelCost, 2*labelBytes+bytesOf[groupSpan]()))
	g.of = make([]int32, g.n)
	numbers := make([]int32, l.size+1) // one more than the group of each label
	var count int32
	for x := range g.of {
		pollAt(r, x)
		label := l.item(x)
		if numbers[label] == 0 || label == unlabelled {
			count++
			numbers[label] = count
		}
		g.of[x] = numbers[label] - 1
	}
	g.groups = make([]groupSpan, count)
	for x, c := range slices.Backward(g.of) {
		pollAt(r, x)
		g.groups[c] = groupSpan{int32(x), g.groups[c].size + 1}
	}
}

// weighDigits sets strides and last. As every radix is at least 2,
// no more than 63 digits of a choice can be other than 0.
func (g *Groups) weighDigits() {
	stride := uint64(1)
	for c := range g.Len() {
		g.strides = append(g.strides, int64(stride))
		over, next := bits.Mul64(stride, uint64(g.Size(c))+1)
		if over != 0 || next > math.MaxInt64 {
			g.last = math.MaxInt64
			return
		}
		stride = next
	}
	g.last = int64(stride) - 1
}

// Len returns the number of groups.
func (g *Groups) Len() int64 { return int64(len(g.groups)) }

func (g *Groups) has(c int64) bool { return 0 <= c && c < g.Len() }

// First returns the least member of group c.
func (g *Groups) First(c int64) int64 {
	if !g.has(c) {
		return 0
	}
	return int64(g.groups[c].first)
}

// Size returns the number of members of group c.
func (g *Groups) Size(c int64) int64 {
	switch {
	case !g.has(c):
		return 0
	case g.of == nil:
		return g.n
	}
	return int64(g.groups[c].size)
}

// Of returns the group of x, or -1 if x is not an individual.
func (g *Groups) Of(x int64) int64 {
	switch {
	case x < 0 || x >= g.n:
		return -1
	case g.of == nil:
		return 0
	}
	return int64(g.of[x])
}

// Count returns the number of members of group c in [lo, hi), by binary search.
func (g *Groups) Count(c, lo, hi int64) int64 {
	lo, hi = max(lo, 0), min(hi, g.n)
	switch {
	case !g.has(c) || lo >= hi:
		return 0
	case g.Len() == 1:
		return hi - lo
	case hi-lo == g.n:
		return g.Size(c)
	case g.members == nil:
		g.run.Once(g.index)
	}
	members := g.members[g.ends[c]-g.groups[c].size : g.ends[c]]
	from, _ := slices.BinarySearch(members, int32(lo))
	count, _ := slices.BinarySearch(members[from:], int32(hi))
	return int64(count)
}

func (g *Groups) index() {
	r := g.run
	defer r.Leave(enterPass(r, float64(g.n), labelCost, 3*labelBytes))
	all := make([]int32, g.n)
	for x := range all {
		pollAt(r, x)
		all[x] = int32(x)
	}
	g.members, g.ends = sortByLabel(r, all, int32(g.Len()), func(x int32) int32 { return g.of[x] })
}

// Choices returns the number of ways to say how many of each group are taken,
// which is the product of Size(c)+1. It stops growing soon after 2¹⁰⁰⁰.
func (g *Groups) Choices() num.Int {
	product := one
	for c := int64(0); c < g.Len() && product.BitLen().Int64() <= 1000; c++ {
		product = product.Mul(num.I(g.Size(c)).Add(one))
	}
	return product
}

// Taken returns how many of group c are taken in a choice below [Groups.Choices].
func (g *Groups) Taken(choice, c int64) int64 {
	if choice < 0 || choice > g.last || c < 0 || c >= int64(len(g.strides)) {
		return 0
	}
	return int64(uint64(choice/g.strides[c]) % (uint64(g.Size(c)) + 1))
}
