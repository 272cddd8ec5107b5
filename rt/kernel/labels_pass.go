package kernel

import (
	"iter"
	"math"
	"reflect"

	"github.com/liftgen/liftgen/rt/num"
)

// enterPass is [num.Run.Enter] for a pass over n things to be labelled or
// joined, each of which also needs the given bytes.
func enterPass(r *num.Run, n, cost, bytes float64) (outer float64) {
	n = max(n, 0)
	r.Reserve(n, bytes)
	checkLabelled(r, n)
	return r.Enter(n, cost)
}

// checkLabelled fails, whatever the limits, if an int32 cannot number n things.
func checkLabelled(r *num.Run, n float64) {
	if n > maxLabelled {
		r.Reserve(n, math.Inf(1))
	}
}

// reserveOnce is [num.Run.Reserve] within a pass, for a table whose size
// only the keys could tell.
func reserveOnce(r *num.Run, elements, size float64) {
	r.Once(func() { r.Reserve(elements, size) })
}

// batchSize is how many quick turns may pass between polls.
const batchSize = 1 << 10

// batches yields ranges that cover 0..n-1, and polls r before each.
// It is for loops so tight that even [pollAt] would show.
func batches(r *num.Run, n int) iter.Seq2[int, int] {
	return func(yield func(lo, hi int) bool) {
		for lo, hi := 0, 0; lo < n; lo = hi {
			r.Poll()
			if hi += min(batchSize, n-lo); !yield(lo, hi) {
				return
			}
		}
	}
}

// pollAt polls r in a few of the turns of a loop whose turns are all quick.
func pollAt(r *num.Run, turn int) {
	if turn&(batchSize-1) == 0 {
		pollNow(r)
	}
}

// pollNow is kept out of line so that pollAt is small enough to be inlined.
//
//go:noinline
func pollNow(r *num.Run) { r.Poll() }

func bytesOf[T any]() float64 { return float64(reflect.TypeFor[T]().Size()) }

// oneIf compiles to no branch, which a condition on data would mispredict.
func oneIf(c bool) int32 {
	if c {
		return 1
	}
	return 0
}
