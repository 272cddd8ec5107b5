package rt

import (
	"fmt"
	"iter"
)

// maxEnumerated is log₂ of the most worlds that are enumerated:
// 2⁴⁰ turns of even a trivial loop take about an hour.
const maxEnumerated = 40

// tooMany returns the panic of a call that would enumerate too many worlds.
func tooMany(call, worlds string) error {
	return fmt.Errorf("%w: rt.%s would enumerate %s; call the generated twin instead of its source", ErrTooLarge, call, worlds)
}

// Subsets yields each of the 2ⁿ subsets of the individuals 0..n-1, in no
// specified order. A negative n is an empty population, which has one subset.
//
// It panics with an error that wraps [ErrTooLarge] if n is more than 40.
func Subsets(n int) iter.Seq[Set] {
	if n > maxEnumerated {
		panic(tooMany(fmt.Sprintf("Subsets(%d)", n), fmt.Sprintf("2^%d sets", n)))
	}
	return func(yield func(Set) bool) {
		for members := range uint64(1) << max(n, 0) {
			if !yield(Set{low: members}) {
				return
			}
		}
	}
}

// Combinations yields each subset of the individuals 0..n-1 that has k
// members, in no specified order. A negative n is an empty population.
//
// It panics with an error that wraps [ErrTooLarge] if there are more than
// about 2⁴⁰ of them.
func Combinations(n, k int) iter.Seq[Set] {
	size := max(n, 0)
	if k < 0 || k > size {
		return func(func(Set) bool) {}
	}
	// Pick the members or the others, whichever are fewer.
	picks := min(k, size-k)
	for i, worlds := 0, 1.0; i < picks; i++ {
		if worlds *= float64(size-i) / float64(i+1); worlds > 1<<maxEnumerated {
			panic(tooMany(fmt.Sprintf("Combinations(%d, %d)", n, k), fmt.Sprintf("C(%d, %d) sets", n, k)))
		}
	}
	return func(yield func(Set) bool) {
		picked := make([]int, picks)
		for i := range picked {
			picked[i] = i
		}
		for more := true; more; more = nextPick(picked, size) {
			var b setBuilder
			if picks == k {
				b.addEach(picked)
			} else {
				b.addAllBut(picked, size)
			}
			if !yield(b.set()) {
				return
			}
		}
	}
}

// nextPick moves on to the next ascending list of individuals below n,
// and reports whether there is one.
func nextPick(picked []int, n int) bool {
	for i := range picked {
		limit := n
		if i+1 < len(picked) {
			limit = picked[i+1]
		}
		if picked[i]+1 < limit {
			picked[i]++
			return true
		}
		picked[i] = i
	}
	return false
}
