package kernel

import (
	"math"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

const (
	// maxKinds is the most distinct moves that are worth telling apart.
	maxKinds = 1 << 12

	// A dense cell costs about this many times less than a hashed one.
	denseAdvantage = 8
)

// A gauge bounds the number of entries in the bag of any run of individuals.
// That is at most each of these.
//
// The box: the product over the keys of their widths, which count the values
// that are within the reach and the limits and a whole number of strides apart.
//
// The ways: m individuals, each making one of d kinds of move, give one of
// C(m+d-1, m) multisets of moves. The same goes for each key by itself.
//
// A limit on one key also holds back the others. Say that it is Hi, and that it
// leaves a slack S over the least total. Compared with the move that adds least
// to it, let each move add to another key between a and b times what it adds to
// this one, with a ≤ 0 ≤ b. Then that other key spreads over at most (b-a)S.
// And if a and b are finite for every key, then all but S/stride individuals
// make that least move, which bounds the ways again.
type gauge struct {
	*survey
	strides totals
	values  [len(totals{})]float64 // distinct increments
	widest  [len(totals{})]float64
	kinds   float64 // distinct moves
	ways    float64 // a bound for all runs
}

func (s *survey) gauge() *gauge {
	g := &gauge{survey: s, kinds: s.distinct(0, len(s.keys)), ways: math.Inf(1)}
	for i := range s.keys {
		g.strides[i], g.values[i], g.widest[i] = s.spacing(i), s.distinct(i, i+1), math.Inf(1)
	}
	for i, k := range s.keys {
		if k.Hi < math.MaxInt64 && !k.Max && (k.Cap <= 0 || k.Hi < k.Cap) {
			g.holdBack(i, num.I(k.Hi).Sub(s.whole[i].least).Estimate(), true)
		}
		if k.Lo > math.MinInt64 && !k.Max {
			g.holdBack(i, s.whole[i].most.Sub(num.I(k.Lo)).Estimate(), false)
		}
	}
	return g
}

// distinct returns the number of moves that differ in the keys first..end-1,
// or a bound if it is large.
func (s *survey) distinct(first, end int) float64 {
	seen := map[totals]bool{}
	for m := range s.moves {
		s.r.Poll()
		var sums totals
		copy(sums[:], s.move(m)[first:end])
		if seen[sums] = true; len(seen) > maxKinds {
			return float64(s.moves)
		}
	}
	return float64(len(seen))
}

// spacing returns a stride such that the values of a key that is added up,
// after any one run of individuals, differ by multiples of it.
func (s *survey) spacing(key int) int64 {
	k := s.keys[key]
	gcd := num.I(max(k.Cap, 0))
	for _, st := range s.stretches {
		base := num.I(s.move(st.first)[key])
		if k.Cap > 0 {
			base = zero
		}
		for m := st.first; m < st.end && !gcd.Eq(one); m++ {
			s.r.Poll()
			gcd = gcd.GCD(num.I(s.move(m)[key]).Sub(base))
		}
	}
	return max(gcd.Int64(), 1)
}

// holdBack tightens g by an upper or a lower limit on a key.
func (g *gauge) holdBack(key int, slack float64, upper bool) {
	var a, b [len(totals{})]float64
	others := 0.0 // moves that are not their individual's extreme one
	for _, st := range g.stretches {
		g.r.Poll()
		base, most := g.extremes(st, key)
		if !upper {
			base = most
		}
		others += float64(st.n) * (min(float64(st.end-st.first), g.kinds) - 1)
		for m := st.first; m < st.end; m++ {
			g.pollAt(m)
			move := g.move(m)
			for i := range g.keys {
				if move[i] != base[i] {
					slope := difference(move[i], base[i]) / math.Abs(difference(move[key], base[key]))
					a[i], b[i] = min(a[i], slope), max(b[i], slope)
				}
			}
		}
	}
	slack = max(slack, 0)
	for i, k := range g.keys {
		if !k.Max && !math.IsInf(b[i]-a[i], 0) {
			g.widest[i] = min(g.widest[i], math.Floor((b[i]-a[i])*slack/float64(g.strides[i]))+1)
		}
	}
	if !slices.Contains(a[:], math.Inf(-1)) && !slices.Contains(b[:], math.Inf(1)) {
		g.ways = min(g.ways, multisets(math.Floor(slack/float64(g.strides[key])), others+1))
	}
}

func difference(a, b int64) float64 { return num.I(a).Sub(num.I(b)).Estimate() }

// multisets returns about C(m+d-1, m), for m ≥ 0 and d ≥ 1.
func multisets(m, d float64) float64 {
	k, n := min(m, d-1), max(m, d-1)
	if k > 1000 {
		return math.Inf(1)
	}
	c := 1.0
	for i := 1.0; i <= k; i++ {
		c *= (n + i) / i
	}
	return c
}

// width bounds the values of a key after a run with the given reach and limits.
func (g *gauge) width(key int, covered *reach, lim *limits) float64 {
	k := g.keys[key]
	if k.Max {
		return g.values[key]
	}
	lo, hi := covered[key].least.Max(num.I(lim.lo[key])), covered[key].most.Min(num.I(lim.hi[key]))
	if k.Cap > 0 {
		lo, hi = lo.Min(num.I(k.Cap)), hi.Min(num.I(k.Cap))
	}
	return min(math.Floor(max(hi.Sub(lo).Estimate(), 0)/float64(g.strides[key]))+1, g.widest[key])
}

// A bulk bounds the entries of a bag in two ways.
type bulk struct{ box, ways float64 }

// bulk bounds the bag of m individuals with the given reach.
func (g *gauge) bulk(covered *reach, m int64) bulk {
	b, lim := bulk{1, min(g.ways, multisets(float64(m), g.kinds))}, g.limits(covered)
	byKey := 1.0
	for i := range g.keys {
		width := g.width(i, covered, &lim)
		b.box, byKey = b.box*width, byKey*min(width, multisets(float64(m), g.values[i]))
	}
	b.ways = min(b.ways, byKey)
	return b
}

// longestAxis returns the widest key that can be an axis, or noAxis.
func (g *gauge) longestAxis(covered *reach) int {
	axis, longest, lim := noAxis, 1.0, g.limits(covered)
	for i, k := range g.keys {
		if w := g.width(i, covered, &lim); !k.Max && w > longest && g.magnitude(i) < maxAxis {
			axis, longest = i, w
		}
	}
	return axis
}

// magnitude bounds the absolute value of a key after any run.
func (s *survey) magnitude(key int) (sum float64) {
	for _, st := range s.stretches {
		least, most := s.extremes(st, key)
		sum += float64(st.n) * max(-float64(least[key]), float64(most[key]))
	}
	return sum
}
