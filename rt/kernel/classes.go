package kernel

import (
	"iter"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

// Classes splits the individuals 0..n-1 into classes, and yields the least
// member and the size of each, in no specified order.
//
// Each named individual is a class of its own. The others are split at the
// cuts, where c separates x < c from x ≥ c. Both lists may be unsorted, repeat
// themselves and reach outside the population.
func Classes(r *num.Run, n num.Int, named, cuts []num.Int) iter.Seq2[num.Int, num.Int] {
	return func(yield func(num.Int, num.Int) bool) { classes(r, n, named, cuts, yield) }
}

func classes(r *num.Run, n num.Int, named, cuts []num.Int, yield func(x, size num.Int) bool) {
	var nameRoom, cutRoom [17]num.Int
	names := within(nameRoom[:0], named, n)
	ends := append(within(cutRoom[:0], cuts, n), n)

	outer := r.Enter(float64(len(names)+len(ends)), classCost)
	defer r.Leave(outer)

	// The unnamed come first. They give inner loops the most to name, so if
	// the nest is too large, that shows at once.
	start, rest := zero, names
	for _, end := range ends {
		least, size := start, end.Sub(start)
		for ; len(rest) > 0 && rest[0].Less(end); rest = rest[1:] {
			if rest[0].Eq(least) {
				least = least.Add(one)
			}
			size = size.Sub(one)
		}
		r.Poll()
		if size.Sign() > 0 && !yield(least, size) {
			return
		}
		start = end
	}
	for _, x := range names {
		r.Poll()
		if !yield(x, one) {
			return
		}
	}
}

// within returns the distinct xs in 0..n-1, ascending, in the empty room.
func within(room, xs []num.Int, n num.Int) []num.Int {
	sorted := room
	if len(xs) > cap(room) { // too many to sort by insertion
		xs = slices.Clone(xs)
		slices.SortFunc(xs, num.Int.Cmp)
	}
	for _, x := range xs {
		if x.Sign() < 0 || !x.Less(n) {
			continue
		}
		i := len(sorted)
		for i > 0 && x.Less(sorted[i-1]) {
			i--
		}
		if i > 0 && x.Eq(sorted[i-1]) {
			continue
		}
		sorted = append(sorted, x)
		for j := len(sorted) - 1; j > i; j-- {
			sorted[j], sorted[j-1] = sorted[j-1], x
		}
	}
	return sorted
}
