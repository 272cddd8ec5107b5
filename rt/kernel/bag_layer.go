package kernel

import (
	"iter"

	"github.com/liftgen/liftgen/rt/num"
)

// A layer is a matrix, indexed by states, whose entries are bags. It describes
// a run of individuals: entry (s, t) weighs the ways through them that start
// in state s and end in state t. The layer of two runs in turn is a product,
//
//	(AB)[s,t][v] = Σ A[s,u][a] B[u,t][b], over states u and sums a+b = v,
//
// so a fold is a chain of products, and that of alike individuals is a power.
//
// The cells are held in strips. Those of a strip differ only in one key, the
// axis, which they step through evenly. Strips are found by hashing, so a layer
// takes the ragged shape of its sums, and yet most work is on dense arrays.
// If no key is dense enough to be the axis, each strip is a single cell.
type layer[T any] struct {
	reach  reach
	strips []strip // in order of from
	index  map[place]int
	cells  []T
	filled []bool // a semiring need have no zero to stand for an absent cell
}

// A place is the address of a cell.
type place struct {
	from, to int64
	sums     totals
}

// A strip is the n cells from offset on, of which the first is at place.
type strip struct {
	place
	offset, n int
}

// maxCleared is the largest index that can be cleared between two polls.
const maxCleared = 1 << 18

// room returns s with room for n more elements. Unlike append, it gives way
// to the end of the context.
func room[T any](r *num.Run, s []T, n int) []T {
	if n <= cap(s)-len(s) {
		return s
	}
	return num.Grow(r, s, max(n, cap(s)+cap(s)/2-len(s), 4))
}

// reset empties l, and keeps its cells' memory.
func (l *layer[T]) reset(covered reach) {
	if l.index == nil || len(l.index) > maxCleared {
		l.index = map[place]int{}
	}
	clear(l.index)
	l.reach, l.strips, l.cells, l.filled = covered, l.strips[:0], l.cells[:0], l.filled[:0]
}

// leaving returns the strips that start in the given state.
func (l *layer[T]) leaving(state int64) []strip {
	lo, hi := 0, len(l.strips)
	for lo < hi {
		if mid := lo + (hi-lo)/2; l.strips[mid].from < state {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	for hi < len(l.strips) && l.strips[hi].from == state {
		hi++
	}
	return l.strips[lo:hi]
}

// allocate gives the strips of l their cells, all absent.
func (l *layer[T]) allocate(r *num.Run) {
	n := 0
	for i := range l.strips {
		l.strips[i].offset = n
		n += l.strips[i].n
	}
	l.cells, l.filled = room(r, l.cells, n)[:n], room(r, l.filled, n)[:n]
	clear(l.filled)
}

// put adds w to a cell of l, whose strips are all single cells.
func (f *folder[T]) put(l *layer[T], at place, w T) {
	f.tick()
	if i, ok := l.index[at]; ok {
		l.cells[i] = f.add(l.cells[i], w)
		return
	}
	l.index[at] = len(l.strips)
	l.strips = append(room(f.r, l.strips, 1), strip{at, len(l.cells), 1})
	l.cells, l.filled = append(room(f.r, l.cells, 1), w), append(room(f.r, l.filled, 1), true)
}

// each yields the cells of l that are present.
func (f *folder[T]) each(l *layer[T]) iter.Seq2[place, T] {
	return func(yield func(place, T) bool) {
		for _, s := range l.strips {
			for i := s.offset; i < s.offset+s.n; i++ {
				if f.tick(); l.filled[i] && !yield(s.place, l.cells[i]) {
					return
				}
				if f.axis != noAxis {
					s.sums[f.axis] += f.stride
				}
			}
		}
	}
}

// identity returns the layer of no individuals, for the given number of states.
func (f *folder[T]) identity(states int64) *layer[T] {
	l := new(layer[T])
	l.reset(reach{})
	for s := range states {
		f.put(l, place{s, s, f.start()}, f.unit)
	}
	return l
}
