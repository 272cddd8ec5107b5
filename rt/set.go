package rt

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

const (
	lowSize  = 64 // the individuals below this have a bit each in a Set
	spanSize = 16 // bytes
)

// A Set is an immutable set of individuals. The zero Set is empty.
// Two Sets are == exactly when they have the same members.
type Set struct {
	low uint64

	// The other members, as ascending spans that do not touch. A string keeps
	// a Set comparable, and spans keep it short: sets that can be enumerated
	// have few members or lack few.
	spans string
}

// Has reports whether x is in s. It is false outside the population.
func (s Set) Has(x int) bool {
	if uint(x) < lowSize {
		return s.low>>uint(x)&1 != 0
	}
	return inSpans(s.spans, x)
}

// Len returns the number of individuals in s.
func (s Set) Len() int {
	if s.spans == "" {
		return bits.OnesCount64(s.low)
	}
	return s.longLen()
}

// All yields the individuals of s in ascending order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s.low; rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros64(rest)) {
				return
			}
		}
		for rest := s.spans; rest != ""; rest = rest[spanSize:] {
			for x, end := firstSpan(rest); x < end; x++ {
				if !yield(x) {
					return
				}
			}
		}
	}
}

func (s Set) longLen() int {
	n := bits.OnesCount64(s.low)
	for rest := s.spans; rest != ""; rest = rest[spanSize:] {
		start, end := firstSpan(rest)
		n += end - start
	}
	return n
}

func inSpans(spans string, x int) bool {
	for ; spans != ""; spans = spans[spanSize:] {
		if start, end := firstSpan(spans); x < end {
			return start <= x
		}
	}
	return false
}

// firstSpan decodes the span of the individuals start..end-1.
func firstSpan(spans string) (start, end int) {
	b := []byte(spans[:spanSize])
	return int(binary.LittleEndian.Uint64(b)), int(binary.LittleEndian.Uint64(b[8:]))
}

// A setBuilder makes a Set from its members in ascending order.
type setBuilder struct {
	low   uint64
	spans []byte
	end   int // of the last span
}

// addEach adds the individuals xs.
func (b *setBuilder) addEach(xs []int) {
	for _, x := range xs {
		b.addSpan(x, x+1)
	}
}

// addAllBut adds the individuals below n that are not among xs.
func (b *setBuilder) addAllBut(xs []int, n int) {
	start := 0
	for _, x := range xs {
		b.addSpan(start, x)
		start = x + 1
	}
	b.addSpan(start, n)
}

// addSpan adds the individuals start..end-1.
func (b *setBuilder) addSpan(start, end int) {
	b.low |= (uint64(1)<<end - 1) &^ (uint64(1)<<start - 1)
	switch start = max(start, lowSize); {
	case start >= end:
		return
	case start == b.end:
		b.spans = b.spans[:len(b.spans)-8]
	default:
		b.spans = binary.LittleEndian.AppendUint64(b.spans, uint64(start))
	}
	b.spans, b.end = binary.LittleEndian.AppendUint64(b.spans, uint64(end)), end
}

func (b *setBuilder) set() Set { return Set{b.low, string(b.spans)} }
