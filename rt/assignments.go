package rt

import (
	"fmt"
	"iter"
	"math"
	"math/bits"
)

// An Assignment gives a value to each individual. It is immutable, and the
// zero Assignment has no individuals.
type Assignment struct {
	n      int
	width  int    // bits in a value
	values uint64 // individual 0 has the lowest bits
}

// Assignments yields each of the mⁿ ways to give the individuals 0..n-1 one of
// the values 0..m-1 each, in no specified order. A negative n or m counts as 0,
// and an empty population has one assignment even if there are no values.
//
// It panics with an error that wraps [ErrTooLarge] if there are more than
// about 2⁴⁰ of them.
func Assignments(n, m int) iter.Seq[Assignment] {
	n, m = max(n, 0), max(m, 0)
	worlds := math.Pow(float64(m), float64(n))
	if worlds > 1<<maxEnumerated {
		panic(tooMany(fmt.Sprintf("Assignments(%d, %d)", n, m), fmt.Sprintf("%d^%d assignments", m, n)))
	}
	return func(yield func(Assignment) bool) {
		// The values fit in a word: the worst case is 3²⁵, which takes 50 bits.
		a := Assignment{n: n, width: bits.Len(uint(max(m-1, 0)))}
		for more := worlds > 0; more && yield(a); {
			a, more = a.next(m)
		}
	}
}

// At returns the value of individual x, or -1 outside the population.
func (a Assignment) At(x int) int {
	if uint(x) >= uint(a.n) {
		return -1
	}
	return int(a.values >> uint(x*a.width) & (1<<uint(a.width) - 1))
}

// next counts up by one in base m, and reports whether that fits in n digits.
func (a Assignment) next(m int) (Assignment, bool) {
	for x := 0; x < a.n && m > 1; x++ {
		unit := uint64(1) << (x * a.width)
		if a.At(x) < m-1 {
			a.values += unit
			return a, true
		}
		a.values -= uint64(m-1) * unit
	}
	return a, false
}

// maxPermuted is the greatest n for which n! is below 2⁴⁰.
const maxPermuted = 14

// Permutations yields each of the n! assignments that give the individuals 0..n-1
// the values 0..n-1, one each, in no specified order. A negative n is an empty
// population, which has one.
//
// It panics with an error that wraps [ErrTooLarge] if n is more than 14.
func Permutations(n int) iter.Seq[Assignment] {
	if n = max(n, 0); n > maxPermuted {
		panic(tooMany(fmt.Sprintf("Permutations(%d)", n), fmt.Sprintf("%d! permutations", n)))
	}
	width := bits.Len(uint(max(n-1, 0)))
	return func(yield func(Assignment) bool) {
		var extend func(x int, values, used uint64) bool
		extend = func(x int, values, used uint64) bool {
			if x == n {
				return yield(Assignment{n, width, values})
			}
			for v := range uint64(n) {
				if used>>v&1 == 0 && !extend(x+1, values|v<<(x*width), used|1<<v) {
					return false
				}
			}
			return true
		}
		extend(0, 0, 0)
	}
}
