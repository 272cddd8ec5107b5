package kernel

import (
	"math"
	"math/bits"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

const (
	radixBits   = 12      // the most bits in a digit: the ends of its buckets stay in cache
	fewWords    = 256     // up to here, comparing is quicker than clearing the buckets
	fewDistinct = 1 << 15 // up to here, a wordTable stays in cache
)

// rankNumbers labels numbers in ascending order, sorting as few as it can.
func rankNumbers[K int64 | uint64 | float64](r *num.Run, labels []int32, key func(int64) K) (size int32) {
	if size, ok := labelByOffset(r, labels, key); ok {
		return size
	}
	if size, ok := rankDistinct(r, labels, key); ok {
		return size
	}
	return rankByRadix(r, labels, key)
}

// rankDistinct sorts just the distinct keys. It gives up if they are many.
func rankDistinct[K int64 | uint64 | float64](r *num.Run, labels []int32, key func(int64) K) (size int32, ok bool) {
	t, limit := newWordTable(), min(len(labels)/16, fewDistinct)
	var distinct []K
	for i := range labels {
		pollAt(r, i)
		k := key(int64(i))
		w, _ := orderedWord(k)
		if labels[i] = t.label(r, w); int(t.size) > len(distinct) {
			if len(distinct) == limit {
				return 0, false
			}
			distinct = append(distinct, k)
		}
	}
	ranks := make([]int32, len(distinct)+1)
	size = rankByRadix(r, ranks[1:], func(i int64) K { return distinct[i] })
	relabel(r, labels, ranks)
	return size, true
}

// rankByRadix turns each key into a word of the same order, less the bits that
// all share, and packs it above its index so that the sort moves single words.
// Three digits tell most keys apart. The bits below them wait in labels, and
// are only sorted to break a tie.
func rankByRadix[K int64 | uint64 | float64](r *num.Run, labels []int32, key func(int64) K) (size int32) {
	reserveOnce(r, float64(len(labels)), labelBytes+2*8)
	words := make([]uint64, len(labels))
	least, most, set := uint64(math.MaxUint64), uint64(0), uint64(0)
	for i := range words {
		pollAt(r, i)
		w, ok := orderedWord(key(int64(i)))
		if labels[i] = oneIf(ok); ok {
			words[i] = w
			least, most, set = min(least, w), max(most, w), set|w
		}
	}

	zeros := bits.TrailingZeros64(set) & 63
	width := bits.Len64((most - least) >> zeros)
	s := ranking{labels: labels, indexBits: bits.Len32(uint32(len(labels) - 1))}
	spilled := max(width-min(3*radixBits, 64-s.indexBits), 0)
	packed := words[:0]
	for i, w := range words {
		pollAt(r, i)
		if labels[i] != unlabelled {
			w = (w - least) >> zeros
			labels[i] = int32(w & (1<<(spilled&63) - 1))
			packed = append(packed, w>>(spilled&63)<<(s.indexBits&63)|uint64(i))
		}
	}
	sorted, spare := radixSort(r, packed, make([]uint64, len(packed)), s.indexBits, width-spilled)
	s.number(r, sorted, spare, spilled)
	s.store(r, sorted)
	return s.size
}

// orderedWord returns a word that compares as k does, unless k is NaN.
func orderedWord[K int64 | uint64 | float64](k K) (w uint64, ok bool) {
	const sign = 1 << 63
	switch unit := K(1); {
	case unit/2 != 0: // a float
		// Negating the magnitude merges the zeros and keeps trailing zero bits.
		w = math.Float64bits(float64(k))
		negative := uint64(int64(w) >> 63)
		return (w&^sign ^ negative) - negative + sign, !math.IsNaN(float64(k))
	case -unit < 0: // signed
		return uint64(k) + sign, true
	}
	return uint64(k), true
}

// A ranking hands out ascending labels to sorted words that end in an index.
type ranking struct {
	labels    []int32
	indexBits int
	size      int32
}

// number replaces the key in each word with its label. It breaks ties by the
// spilled bits that labels holds.
func (s *ranking) number(r *num.Run, words, spare []uint64, spilled int) {
	shift := s.indexBits & 63
	index := uint64(1)<<shift - 1
	for i := 0; i < len(words); {
		start, last := i, words[i]|index
		if spilled == 0 || i+1 == len(words) || words[i+1] > last {
			s.size++
			for ; i < len(words) && words[i] <= last; i++ {
				pollAt(r, i+1)
				words[i] = uint64(s.size)<<shift | words[i]&index
			}
			continue
		}
		for ; i < len(words) && words[i] <= last; i++ {
			pollAt(r, i+1)
			at := words[i] & index
			words[i] = uint64(s.labels[at])<<shift | at
		}
		tied, _ := radixSort(r, words[start:i], spare[start:i], shift, spilled)
		s.number(r, tied, nil, 0)
		for lo, hi := range batches(r, len(tied)) {
			copy(words[start+lo:], tied[lo:hi])
		}
	}
}

// store moves the labels out of the words. In a loop of their own,
// the cache misses overlap.
func (s *ranking) store(r *num.Run, words []uint64) {
	labels, shift := s.labels, s.indexBits&63
	index := uint64(1)<<shift - 1
	for lo, hi := range batches(r, len(words)) {
		for _, w := range words[lo:hi] {
			labels[w&index] = int32(w >> shift)
		}
	}
}

// radixSort sorts words by the width bits above the lowest, least significant
// digit first. It returns its two slices with the sorted one first.
func radixSort(r *num.Run, words, spare []uint64, lowest, width int) (sorted, other []uint64) {
	if len(words) <= fewWords {
		slices.Sort(words)
		return words, spare
	}
	for passes := (width + radixBits - 1) / radixBits; passes > 0; passes-- {
		digit := width / passes
		if radixPass(r, words, spare, lowest, digit) {
			words, spare = spare, words
		}
		lowest, width = lowest+digit, width-digit
	}
	return words, spare
}

// radixPass copies from into to, stably sorted by one digit, or reports false
// if that is the same in every word.
func radixPass(r *num.Run, from, to []uint64, shift, width int) bool {
	var next [1 << radixBits]int32
	mask := (uint64(1)<<width - 1) % uint64(len(next))
	shift &= 63 // like the remainder above, this spares the loops a check
	for lo, hi := range batches(r, len(from)) {
		for _, w := range from[lo:hi] {
			next[w>>shift&mask]++
		}
	}
	if int(next[from[0]>>shift&mask]) == len(from) {
		return false
	}
	countsToStarts(r, next[:mask+1])
	for lo, hi := range batches(r, len(from)) {
		for _, w := range from[lo:hi] {
			at := &next[w>>shift&mask]
			to[*at] = w
			*at++
		}
	}
	return true
}

// sortByLabel returns things, stably sorted by labels from 0 to size,
// and where those with each label end.
func sortByLabel(r *num.Run, things []int32, size int32, label func(int32) int32) (sorted, ends []int32) {
	sorted, ends = make([]int32, len(things)), make([]int32, size+1)
	for i, t := range things {
		pollAt(r, i)
		ends[label(t)]++
	}
	countsToStarts(r, ends)
	for i, t := range things {
		pollAt(r, i)
		at := &ends[label(t)]
		sorted[*at] = t
		*at++
	}
	return sorted, ends
}

// countsToStarts replaces each count with the sum of those before it.
func countsToStarts(r *num.Run, counts []int32) {
	var sum int32
	for i, count := range counts {
		pollAt(r, i)
		counts[i], sum = sum, sum+count
	}
}
