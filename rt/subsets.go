package rt

import (
	"fmt"
	"iter"
	"math/bits"
)

// maxEnumerated is the largest population whose subsets are enumerated:
// 2⁴⁰ turns of even a trivial loop take about an hour.
const maxEnumerated = 40

// A Set is an immutable set of individuals. The zero Set is empty.
type Set struct{ members uint64 }

// Subsets yields each of the 2ⁿ subsets of the individuals 0..n-1, in no
// specified order. A negative n is an empty population, which has one subset.
//
// It panics with an error that wraps [ErrTooLarge] if n is more than 40.
func Subsets(n int) iter.Seq[Set] {
	if n > maxEnumerated {
		panic(fmt.Errorf("%w: rt.Subsets(%d) would enumerate 2^%[2]d sets; call the generated twin instead of its source", ErrTooLarge, n))
	}
	return func(yield func(Set) bool) {
		for members := range uint64(1) << max(n, 0) {
			if !yield(Set{members}) {
				return
			}
		}
	}
}

// Has reports whether x is in s. It is false outside the population.
func (s Set) Has(x int) bool { return s.members>>uint(x)&1 != 0 }

// Len returns the number of individuals in s.
func (s Set) Len() int { return bits.OnesCount64(s.members) }

// All yields the individuals of s in ascending order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s.members; rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}
