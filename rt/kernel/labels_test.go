package kernel

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt/num"
)

func keysOf[K any](keys []K) func(int64) K { return func(i int64) K { return keys[i] } }

func drawKeys[K any](n int, draw func() K) []K {
	keys := make([]K, n)
	for i := range keys {
		keys[i] = draw()
	}
	return keys
}

// awkwardIntegers draws from clusters, which may lie across the ends of K.
func awkwardIntegers[K int64 | uint64](random *rand.Rand) func() K {
	centres := drawKeys(1+random.IntN(3), func() uint64 { return []uint64{0, 1 << 63, 1 << 31, random.Uint64()}[random.IntN(4)] })
	spread, shift := uint64(1)<<random.IntN(1<<random.IntN(7)), random.IntN(2)*random.IntN(64)
	return func() K { return K(centres[random.IntN(len(centres))] + (random.Uint64N(spread)-spread/2)<<shift) }
}

// awkwardFloats draws whole steps or arbitrary bits, perhaps with special values.
func awkwardFloats(random *rand.Rand) func() float64 {
	special := []float64{math.NaN(), 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), 5e-324, -math.MaxFloat64}
	base := []float64{0, 0.1, 1 << 53, 1e300}[random.IntN(4)]
	words, whole, odds := awkwardIntegers[uint64](random), random.IntN(2) == 0, random.IntN(3)
	return func() float64 {
		switch {
		case random.IntN(4) < odds:
			return special[random.IntN(len(special))]
		case whole:
			return base + float64(random.IntN(21)-10)
		}
		return math.Float64frombits(words())
	}
}

func checkRanks[K cmp.Ordered](t *testing.T, keys []K) {
	t.Helper()
	l := Rank(new(num.Run), int64(len(keys)), keysOf(keys))
	var ranked []int
	for i, k := range keys {
		if nan := k != k; nan != (l.items[i] == unlabelled) || l.items[i] < 0 || l.items[i] > l.size { //nolint:gocritic,staticcheck // k may be NaN
			t.Fatalf("%v has the label %d of %d", k, l.items[i], l.size)
		} else if !nan {
			ranked = append(ranked, i)
		}
	}
	slices.SortFunc(ranked, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	for i := 1; i < len(ranked); i++ {
		if a, b := ranked[i-1], ranked[i]; cmp.Compare(keys[a], keys[b]) != cmp.Compare(l.items[a], l.items[b]) {
			t.Fatalf("%v and %v have the labels %d and %d", keys[a], keys[b], l.items[a], l.items[b])
		}
	}
}

func TestRanksKeepOrder(t *testing.T) {
	random := seeded()
	for range 600 {
		n := random.IntN(1 << random.IntN(13))
		checkRanks(t, drawKeys(n, awkwardIntegers[int64](random)))
		checkRanks(t, drawKeys(n, awkwardIntegers[uint64](random)))
		floats := awkwardFloats(random)
		checkRanks(t, drawKeys(n, floats))
		checkRanks(t, drawKeys(n/8, func() float32 { return float32(floats()) }))
	}
}

func TestLabelsOfOtherKeys(t *testing.T) {
	type point struct{ x, y float64 }
	r, nan := new(num.Run), math.NaN()
	for _, c := range []struct {
		labels *Labels
		want   []int64
	}{
		{Label(r, 3, keysOf([]bool{true, false, true})), []int64{2, 1, 2}},
		{Label(r, 3, keysOf([]int{-1, math.MinInt, -1})), []int64{2, 1, 2}},
		{Label(r, 3, keysOf([]point{{1, 0}, {1, nan}, {1, math.Copysign(0, -1)}})), []int64{2, 0, 2}},
		{Label(r, 3, keysOf([]uint64{Bits(nan), Bits(0), Bits(nan)})), []int64{2, 1, 2}},
	} {
		require.Equal(t, c.want, CountMatches(r, []Test{c.labels.Equal()}, nil))
	}
}

func BenchmarkRank(b *testing.B) {
	keys := drawKeys(1<<20, seeded().NormFloat64)
	for b.Loop() {
		Rank(new(num.Run), int64(len(keys)), keysOf(keys))
	}
}
