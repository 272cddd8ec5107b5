package kernel

import (
	"math"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

const maxKeys = 6

// Sums holds one integer for each [Key] of a fold. The rest are ignored.
type Sums [maxKeys]int64

// A Key says how the increments of one sum combine, and which results matter.
type Key struct {
	// Only final values from Lo to Hi are wanted. The least and the greatest
	// int64 are no limit.
	Lo, Hi int64

	// If Cap > 0, no increment is negative, and values above Cap are kept as Cap.
	Cap int64

	// Max combines increments by max instead of +, starting from MinInt64.
	Max bool
}

// start returns the value of k before any increment.
func (k Key) start() int64 {
	if k.Max {
		return math.MinInt64
	}
	return 0
}

// join returns the value of k after the values a and b, and whether that is
// within lo..hi.
func (k Key) join(a, b, lo, hi int64) (int64, bool) {
	v := a + b
	switch wrapped := (v > a) != (b > 0); {
	case k.Max:
		v = max(a, b)
	case !wrapped:
	case k.Cap > 0:
		v = k.Cap
	case b > 0 && hi < math.MaxInt64, b < 0 && lo > math.MinInt64:
		return 0, false
	default:
		sumTooLarge()
	}
	if k.Cap > 0 {
		v = min(v, k.Cap)
	}
	return v, lo <= v && v <= hi
}

// totals is [Sums] with room for one more key, which [Occupancy] needs.
type totals [maxKeys + 1]int64

func totalsOf(s Sums, keys int) (t totals) {
	copy(t[:keys], s[:])
	return t
}

// A Bag holds a weight for each vector of sums that a fold can end with,
// in lexical order of the vectors.
type Bag[T any] struct{ entries []bagEntry[T] }

type bagEntry[T any] struct {
	sums   Sums
	weight T
}

// Len returns the number of entries in b.
func (b *Bag[T]) Len() int64 {
	if b == nil {
		return 0
	}
	return int64(len(b.entries))
}

// Sum returns one sum of an entry, or 0 if there is none.
func (b *Bag[T]) Sum(entry, key int64) int64 {
	if uint64(entry) >= uint64(b.Len()) || uint64(key) >= maxKeys {
		return 0
	}
	return b.entries[entry].sums[key]
}

// Weight returns the weight of an entry, or the zero T if there is none.
func (b *Bag[T]) Weight(entry int64) (weight T) {
	if uint64(entry) >= uint64(b.Len()) {
		return weight
	}
	return b.entries[entry].weight
}

// bag returns the wanted cells of l, whatever their states, by the first n keys.
// If closed is set, it takes only those that end in the state they started from.
func (f *folder[T]) bag(l *layer[T], n int, closed bool) *Bag[T] {
	all := num.Grow[bagEntry[T]](f.r, nil, len(l.cells))
	for at, w := range f.each(l) {
		if wanted(f.keys, &at.sums) && (!closed || at.from == at.to) {
			e := bagEntry[T]{weight: w}
			copy(e.sums[:n], at.sums[:])
			all = append(all, e)
		}
	}
	slices.SortFunc(all, func(a, b bagEntry[T]) int {
		f.tick()
		return slices.Compare(a.sums[:], b.sums[:])
	})
	merged := all[:0]
	for _, e := range all {
		f.tick()
		if i := len(merged) - 1; i >= 0 && merged[i].sums == e.sums {
			merged[i].weight = f.add(merged[i].weight, e.weight)
		} else {
			merged = append(merged, e)
		}
	}
	return &Bag[T]{merged}
}

func wanted(keys []Key, sums *totals) bool {
	for i, k := range keys {
		if sums[i] < k.Lo || sums[i] > k.Hi {
			return false
		}
	}
	return true
}
