package bench

import (
	"math"
	"math/bits"
)

// directAgreement is the Rand index from the contingency table, which takes
// one hash of each item. The margins then come from its cells.
func directAgreement(items []Item) float64 {
	index := map[Item]int32{}
	var counts []int64
	for _, item := range items {
		cell, ok := index[item]
		if !ok {
			cell = int32(len(counts))
			index[item], counts = cell, append(counts, 0)
		}
		counts[cell]++
	}
	pairs := func(n int64) int64 { return n * (n - 1) / 2 }
	all := pairs(int64(len(items)))
	agree, truth, found := all, map[string]int64{}, map[int]int64{}
	for item, cell := range index {
		truth[item.Truth] += counts[cell]
		found[item.Found] += counts[cell]
		agree += 2 * pairs(counts[cell])
	}
	for _, n := range truth {
		agree -= pairs(n)
	}
	for _, n := range found {
		agree -= pairs(n)
	}
	return float64(agree) / float64(all)
}

// directArea is the area under the ROC curve, by a radix sort of each class
// and a merge. A NaN counts among the pairs and wins none.
func directArea(score []float64, positive []bool) float64 {
	keys := make([]uint64, len(score))
	lo, hi, positives := 0, len(keys), 0
	for i, s := range score {
		if positive[i] {
			positives++
		}
		if math.IsNaN(s) {
			continue
		}
		// Negating the magnitude keeps the order and merges the zeros.
		w := math.Float64bits(s)
		negative := uint64(int64(w) >> 63)
		w = (w&^(1<<63) ^ negative) - negative + 1<<63
		if positive[i] {
			keys[lo] = w
			lo++
		} else {
			hi--
			keys[hi] = w
		}
	}
	pos, neg := keys[:lo], keys[hi:]
	spare := make([]uint64, max(len(pos), len(neg)))
	sortWords(pos, spare)
	sortWords(neg, spare)

	var halves int64
	below, through := 0, 0
	for _, w := range pos {
		for below < len(neg) && neg[below] < w {
			below++
		}
		for through = max(through, below); through < len(neg) && neg[through] == w; {
			through++
		}
		halves += int64(below) + int64(through)
	}
	return float64(halves) / 2 / (float64(positives) * float64(len(score)-positives))
}

// sortWords is a radix sort on the highest bits that vary, and then on the
// rest wherever those tie.
func sortWords(words, spare []uint64) {
	if len(words) <= 48 {
		for i := 1; i < len(words); i++ {
			for j := i; j > 0 && words[j] < words[j-1]; j-- {
				words[j], words[j-1] = words[j-1], words[j]
			}
		}
		return
	}
	var varying uint64
	for _, w := range words {
		varying |= w ^ words[0]
	}
	const digit, mask = 11, 1<<11 - 1
	top, bottom := bits.Len64(varying), bits.TrailingZeros64(varying)
	lowest := max(bottom, top-3*digit)
	from, to := words, spare[:len(words)]
	for shift := lowest; shift < top; shift += digit {
		var next [mask + 1]uint32
		for _, w := range from {
			next[w>>(shift&63)&mask]++
		}
		var sum uint32
		for i, n := range next {
			next[i], sum = sum, sum+n
		}
		for _, w := range from {
			at := &next[w>>(shift&63)&mask]
			to[*at] = w
			*at++
		}
		from, to = to, from
	}
	if &from[0] != &words[0] {
		copy(words, from)
	}
	if lowest == bottom {
		return
	}
	for start, i := 0, 1; i <= len(words); i++ {
		if i == len(words) || (words[i]^words[start])>>(lowest&63) != 0 {
			if i-start > 1 {
				sortWords(words[start:i], spare)
			}
			start = i
		}
	}
}
