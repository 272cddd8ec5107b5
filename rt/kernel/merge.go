package kernel

import (
	"math/bits"

	"github.com/liftgen/liftgen/rt/num"
)

// Pairs counts the pairs of an item and a query by how the item's key compares
// with the query's. It is quicker than a join where only the totals are wanted.
type Pairs struct{ Less, LessEq, Equal, GreaterEq, Greater int64 }

// Merge counts the pairs of n items and m queries. It leaves out each one whose
// function returns false or NaN.
func Merge[K int64 | uint64 | float64](r *num.Run, n int64, key func(y int64) (K, bool), m int64, probe func(x int64) (K, bool)) Pairs {
	defer r.Leave(enterPass(r, float64(max(n, 0))+float64(max(m, 0)), labelCost, 2*8))
	items, queries := wordsOf(r, n, key), wordsOf(r, m, probe)
	spare := make([]uint64, max(len(items), len(queries)))
	sortWords(r, items, spare)
	sortWords(r, queries, spare)

	var p Pairs
	below, through := 0, 0
	for x, w := range queries {
		pollAt(r, x)
		for below < len(items) && items[below] < w {
			below++
		}
		for through = max(through, below); through < len(items) && items[through] == w; {
			through++
		}
		p.Less, p.LessEq = p.Less+int64(below), p.LessEq+int64(through)
	}
	all := int64(len(items)) * int64(len(queries))
	p.Equal, p.GreaterEq, p.Greater = p.LessEq-p.Less, all-p.Less, all-p.LessEq
	return p
}

// wordsOf returns the keys that count, as words of the same order.
func wordsOf[K int64 | uint64 | float64](r *num.Run, n int64, key func(int64) (K, bool)) []uint64 {
	words, kept := make([]uint64, max(n, 0)), 0
	for i := range words {
		pollAt(r, i)
		k, wanted := key(int64(i))
		w, ordered := orderedWord(k)
		words[kept] = w
		kept += int(oneIf(wanted) & oneIf(ordered))
	}
	return words[:kept]
}

// sortWords sorts by the highest three digits that vary, which tell most words
// apart, and then by the rest wherever those tie.
func sortWords(r *num.Run, words, spare []uint64) {
	var varying uint64
	for _, w := range words {
		varying |= w ^ words[0]
	}
	if varying == 0 {
		return
	}
	top, bottom := bits.Len64(varying), bits.TrailingZeros64(varying)
	lowest := max(bottom, top-3*radixBits)
	sorted, _ := radixSort(r, words, spare[:len(words)], lowest, top-lowest)
	if copy(words, sorted); lowest == bottom || len(words) <= fewWords {
		return
	}
	for start, end := 0, 1; start < len(words); start, end = end, end+1 {
		pollAt(r, start)
		for end < len(words) && (words[end]^words[start])>>lowest == 0 {
			end++
		}
		if end-start > 1 {
			sortWords(r, words[start:end], spare)
		}
	}
}
