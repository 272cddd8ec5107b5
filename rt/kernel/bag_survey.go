package kernel

import (
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// A reach holds, for each key that is added up, the least and the most that
// a run of individuals can add to it, were there no cap.
type reach [len(totals{})]struct{ least, most num.Int }

// limits holds the values of each key that are still worth keeping.
type limits struct{ lo, hi totals }

// A stretch is n alike individuals from x on, each of which makes one of the
// moves first..end-1.
type stretch struct {
	x, n       int64
	first, end int
	squared    bool // its layer is to be raised to the power n
}

// A survey records the increments of every move before the fold starts,
// so that it can be sized, laid out and pruned.
type survey struct {
	r          *num.Run
	keys       []Key
	increments []int64 // len(keys) for each move
	moves      int
	stretches  []stretch
	whole      reach // of all the stretches
}

// record notes one more move of the stretch in hand.
func (s *survey) record(sums totals) {
	for i, k := range s.keys {
		if k.Cap > 0 {
			sums[i] = min(sums[i], k.Cap)
		}
	}
	s.increments = append(room(s.r, s.increments, len(s.keys)), sums[:len(s.keys)]...)
	s.moves++
}

// endStretch gives the latest moves, of which there are some, to n
// individuals from x on.
func (s *survey) endStretch(x, n int64) {
	st := stretch{x: x, n: n, end: s.moves}
	if len(s.stretches) > 0 {
		st.first = s.stretches[len(s.stretches)-1].end
	}
	s.stretches = append(room(s.r, s.stretches, 1), st)
	each := s.reachOf(st)
	s.whole = s.extend(&s.whole, &each, n)
}

// move returns the increments of a move.
func (s *survey) move(m int) []int64 { return s.increments[m*len(s.keys):][:len(s.keys)] }

// pollAt polls the context once in a while, in a pass that is at move m.
func (s *survey) pollAt(m int) {
	if m%pollEvery == 0 {
		s.r.Poll()
	}
}

// extremes returns the moves of st that add the least and the most to a key.
func (s *survey) extremes(st stretch, key int) (least, most []int64) {
	least, most = s.move(st.first), s.move(st.first)
	for m := st.first + 1; m < st.end; m++ {
		s.pollAt(m)
		if move := s.move(m); move[key] < least[key] {
			least = move
		} else if move[key] > most[key] {
			most = move
		}
	}
	return least, most
}

// reachOf returns the reach of one individual of st.
func (s *survey) reachOf(st stretch) (each reach) {
	for i, k := range s.keys {
		if !k.Max {
			least, most := s.extremes(st, i)
			each[i].least, each[i].most = num.I(least[i]), num.I(most[i])
		}
	}
	return each
}

// extend returns the reach of a run followed by n times another.
func (s *survey) extend(a, b *reach, n int64) (c reach) {
	for i := range s.keys {
		c[i].least, c[i].most = a[i].least.Add(b[i].least.Mul(num.I(n))), a[i].most.Add(b[i].most.Mul(num.I(n)))
	}
	return c
}

func (s *survey) plus(a, b *reach) reach { return s.extend(a, b, 1) }

// limits returns the values that a run with the given reach can have, if the
// other individuals are still to bring them within Lo..Hi.
func (s *survey) limits(covered *reach) (lim limits) {
	for i, k := range s.keys {
		lim.lo[i], lim.hi[i] = math.MinInt64, math.MaxInt64
		if k.Lo > math.MinInt64 && !k.Max {
			lim.lo[i] = num.I(k.Lo).Sub(s.whole[i].most.Sub(covered[i].most)).Int64()
		}
		if k.Hi < math.MaxInt64 && (k.Cap <= 0 || k.Hi < k.Cap) {
			lim.hi[i] = num.I(k.Hi).Sub(s.whole[i].least.Sub(covered[i].least)).Int64()
		}
	}
	return lim
}

// start returns the sums of no individuals.
func (s *survey) start() (sums totals) {
	for i, k := range s.keys {
		sums[i] = k.start()
	}
	return sums
}

// join returns the sums of two runs together, and whether they are within the
// limits. It leaves out the key skip.
func (s *survey) join(a, b *totals, lim *limits, skip int) (sums totals, ok bool) {
	for i, k := range s.keys {
		if i == skip {
			continue
		}
		if sums[i], ok = k.join(a[i], b[i], lim.lo[i], lim.hi[i]); !ok {
			return sums, false
		}
	}
	return sums, true
}

// transition sets dst to the layer of one individual of st. Its moves have
// the given weights, and the mth of them goes between the given states.
func (f *folder[T]) transition(dst *layer[T], st stretch, weights []T, states func(m int) (from, to int64)) {
	dst.reset(f.reachOf(st))
	lim, start := f.limits(&dst.reach), f.start()
	for m := st.first; m < st.end; m++ {
		f.pollAt(m)
		var sums totals
		copy(sums[:], f.move(m))
		if _, ok := f.join(&start, &sums, &lim, noAxis); ok {
			from, to := states(m - st.first)
			f.put(dst, place{from, to, sums}, weights[m])
		}
	}
}
