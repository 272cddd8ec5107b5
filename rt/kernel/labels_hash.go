package kernel

import (
	"math/bits"
	"math/rand/v2"

	"github.com/liftgen/liftgen/rt/num"
)

// labelWords labels integers, for equality only.
func labelWords[K int | int64 | uint64](r *num.Run, labels []int32, key func(int64) K) (size int32) {
	if size, ok := labelByOffset(r, labels, key); ok {
		return size
	}
	t := newWordTable()
	for i := range labels {
		pollAt(r, i)
		labels[i] = t.label(r, uint64(key(int64(i))))
	}
	return t.size
}

// labelTuples returns labels that are equal where all of the given ones are,
// or nil if none is given.
func labelTuples(r *num.Run, all []*Labels) *Labels {
	if len(all) == 0 {
		return nil
	}
	l := all[0]
	for _, next := range all[1:] {
		l = labelPairs(r, l, next)
	}
	return l
}

// labelPairs returns labels that are equal where both a and b are: the cells
// of a grid if that is small, and otherwise just the pairs that occur.
func labelPairs(r *num.Run, a, b *Labels) *Labels {
	total, shared := int64(a.n), a.shared && b.shared
	if !shared {
		total += int64(len(a.queries))
	}
	defer r.Leave(enterPass(r, float64(total), labelCost, labelBytes))
	l := newLabels(total)
	grid := indexable(int64(a.size)*int64(b.size), l.n)
	t := newWordTable()
	for i := range l.items {
		pollAt(r, i)
		var p, q int32
		if i < a.n {
			p, q = a.item(i), b.item(i)
		} else {
			p, q = a.queries[i-a.n], b.queries[i-a.n]
		}
		switch {
		case p == unlabelled || q == unlabelled:
		case grid:
			l.items[i] = (p-1)*b.size + q
		default:
			l.items[i] = t.label(r, uint64(p)<<32|uint64(q))
		}
	}
	if l.size = t.size; grid {
		l.size = a.size * b.size
	}
	if !shared {
		l.split(int64(a.n))
	}
	return l
}

// A wordTable labels words in order of appearance. It is a hash table with
// linear probing, at most half full, and quicker than a map as it never deletes.
type wordTable struct {
	slots []wordSlot // a power of two
	size  int32
	seed  uint64 // random, so that no input is always slow; labels do not depend on it
}

// A wordSlot holds its word in halves to avoid padding.
type wordSlot struct {
	hi, lo uint32
	label  int32
}

func (s *wordSlot) word() uint64 { return uint64(s.hi)<<32 | uint64(s.lo) }

func newWordTable() wordTable {
	return wordTable{slots: make([]wordSlot, 16), seed: rand.Uint64()}
}

// label returns the label of w, which is new if w is.
func (t *wordTable) label(r *num.Run, w uint64) int32 {
	s := t.find(w)
	if s.label != unlabelled {
		return s.label
	}
	t.size++
	*s = wordSlot{uint32(w >> 32), uint32(w), t.size}
	if int(t.size) > len(t.slots)/2 {
		t.grow(r)
	}
	return t.size
}

// find returns the slot that holds w, or the empty one that should.
func (t *wordTable) find(w uint64) *wordSlot {
	const golden = 0x9e3779b97f4a7c15
	hi, lo := bits.Mul64(w^t.seed, golden)
	for i := (hi ^ lo) * golden >> 32; ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.word() == w || s.label == unlabelled {
			return s
		}
	}
}

func (t *wordTable) grow(r *num.Run) {
	old := t.slots
	reserveOnce(r, 3*float64(len(old)), bytesOf[wordSlot]())
	t.slots = make([]wordSlot, 2*len(old))
	for i, s := range old {
		pollAt(r, i)
		if s.label != unlabelled {
			*t.find(s.word()) = s
		}
	}
}
