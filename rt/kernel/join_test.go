package kernel

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt"
	"github.com/liftgen/liftgen/rt/num"
)

// A spelledTest is a Test and its definition.
type spelledTest struct {
	Test
	passes func(y, x int) bool
}

// anyComparison returns one of the five tests on l, with the given keys.
func anyComparison[K cmp.Ordered](random *rand.Rand, l *Labels, items, queries []K) spelledTest {
	return []spelledTest{
		{l.Equal(), func(y, x int) bool { return items[y] == queries[x] }},
		{l.Less(), func(y, x int) bool { return items[y] < queries[x] }},
		{l.LessEq(), func(y, x int) bool { return items[y] <= queries[x] }},
		{l.Greater(), func(y, x int) bool { return items[y] > queries[x] }},
		{l.GreaterEq(), func(y, x int) bool { return items[y] >= queries[x] }},
	}[random.IntN(5)]
}

// anyKeyedTest returns a test on keys from draw.
func anyKeyedTest[K cmp.Ordered](r *num.Run, random *rand.Rand, n, m int, draw func() K) spelledTest {
	pool := drawKeys(1+random.IntN(1<<random.IntN(9)), draw)
	pick := func() K { return pool[random.IntN(len(pool))] }
	items, queries := drawKeys(n, pick), drawKeys(m, pick)
	label := LabelBoth(r, int64(n), keysOf(items), int64(m), keysOf(queries))
	rank := RankBoth(r, int64(n), keysOf(items), int64(m), keysOf(queries))
	if n == m && random.IntN(2) == 0 {
		queries, label, rank = items, Label(r, int64(n), keysOf(items)), Rank(r, int64(n), keysOf(items))
	}
	if random.IntN(4) == 0 {
		return spelledTest{label.Equal(), func(y, x int) bool { return items[y] == queries[x] }}
	}
	return anyComparison(random, rank, items, queries)
}

func anyPositionTest(r *num.Run, random *rand.Rand, n, m int) spelledTest {
	items, bounds := make([]int64, n), make([]int64, m)
	for y := range items {
		items[y] = int64(y)
	}
	slope, start, noise := random.Int64N(5)-2, random.Int64N(int64(n)+7)-3, random.IntN(3) == 0
	for x := range bounds {
		if bounds[x] = start + slope*int64(x); noise {
			bounds[x] = []int64{random.Int64N(int64(n) + 1), bounds[x], math.MinInt64, math.MaxInt64}[random.IntN(4)]
		}
	}
	return anyComparison(random, Position(r, int64(n), int64(m), keysOf(bounds)), items, bounds)
}

func anyTest(r *num.Run, random *rand.Rand, n, m int) spelledTest {
	switch random.IntN(6) {
	case 0:
		return anyKeyedTest(r, random, n, m, awkwardFloats(random))
	case 1:
		return anyKeyedTest(r, random, n, m, awkwardIntegers[int64](random))
	case 2:
		return anyKeyedTest(r, random, n, m, awkwardIntegers[uint64](random))
	case 3:
		return anyKeyedTest(r, random, n, m, func() string { return strconv.Itoa(random.IntN(200)) })
	}
	return anyPositionTest(r, random, n, m)
}

func TestJoinsAgreeWithTheQuadraticLoop(t *testing.T) {
	// The identity of this monoid is not the zero value, and it has no inverse.
	type tally struct{ sum, least uint64 }
	empty := tally{0, math.MaxUint64}
	add := func(a, b tally) tally { return tally{a.sum + b.sum, min(a.least, b.least)} }

	random, r := seeded(), new(num.Run)
	for trial := range 4000 {
		n, m := random.IntN(1<<random.IntN(9)), random.IntN(1<<random.IntN(9))
		if trial%2 == 0 {
			m = n
		}
		spelled := drawKeys(1+random.IntN(5), func() spelledTest { return anyTest(r, random, n, m) })
		var tests []Test
		for _, s := range spelled {
			tests = append(tests, s.Test)
		}
		weights := drawKeys(n, random.Uint64)
		weight := func(y int64) tally { return tally{weights[y], weights[y]} }
		keep := func(y int64) bool { return weights[y]%3 != 0 }

		all, kept, sums := make([]int64, m), make([]int64, m), make([]tally, m)
		for x := range m {
			sums[x] = empty
		items:
			for y := range n {
				for _, s := range spelled {
					if !s.passes(y, x) {
						continue items
					}
				}
				all[x]++
				sums[x] = add(sums[x], weight(int64(y)))
				if keep(int64(y)) {
					kept[x]++
				}
			}
		}
		require.Equal(t, all, CountMatches(r, tests, nil), trial)
		require.Equal(t, kept, CountMatches(r, tests, keep), trial)
		require.Equal(t, sums, SumMatches(r, tests, empty, add, weight), trial)
	}
}

func scrambled(i int64) int64 { return i * i * 0x1e3779b97f4a7c15 }

func TestJoinsOfNegativeSizesAreEmpty(t *testing.T) {
	r := new(num.Run)
	tests := []Test{Label(r, -1, scrambled).Equal(), Rank(r, -2, scrambled).Less(), Position(r, -1, -1, scrambled).Less()}
	require.Empty(t, CountMatches(r, tests, nil))
	require.Equal(t, []int64{0, 0}, CountMatches(r, []Test{RankBoth(r, -1, scrambled, 2, scrambled).LessEq()}, nil))
	require.Empty(t, CountMatches(r, []Test{LabelBoth(r, 2, scrambled, -1, scrambled).Equal()}, nil))
}

func TestHopelessJoinsFailAtOnce(t *testing.T) {
	never := func(int64) int64 { panic("a key was read") }
	roomy := rt.WithLimits(t.Context(), rt.Limits{Memory: 1 << 60})
	for name, f := range map[string]func(r *num.Run){
		"Label":            func(r *num.Run) { Label(r, 1<<31, never) },
		"RankBoth":         func(r *num.Run) { RankBoth(r, math.MaxInt64, never, math.MaxInt64, never) },
		"Position items":   func(r *num.Run) { Position(r, 1<<31, 1, never) },
		"Position queries": func(r *num.Run) { Position(r, 1, 1<<31, never) },
	} {
		require.ErrorIs(t, attempt(roomy, f), rt.ErrTooLarge, name)
	}

	l := Rank(new(num.Run), 10000, scrambled)
	for _, limits := range []rt.Limits{{Time: time.Millisecond}, {Memory: 100000}} {
		require.ErrorIs(t, attempt(rt.WithLimits(t.Context(), limits), func(r *num.Run) {
			SumMatches(r, []Test{l.Less(), l.Less(), l.Less()}, 0, nil, never)
		}), rt.ErrTooLarge)
	}
}

// An expiringContext ends after it has been polled some number of times.
type expiringContext struct {
	context.Context
	polls int
}

func (c *expiringContext) Err() error {
	if c.polls--; c.polls < 0 {
		return context.Canceled
	}
	return nil
}

func TestJoinsPollThroughout(t *testing.T) {
	const n = 1 << 16
	setup := new(num.Run)
	l, pos := Rank(setup, n, scrambled), Position(setup, n, n, func(x int64) int64 { return x })
	for name, f := range map[string]func(r *num.Run){
		"Label":        func(r *num.Run) { Label(r, n, scrambled) },
		"Rank":         func(r *num.Run) { Rank(r, n, scrambled) },
		"Rank strings": func(r *num.Run) { Rank(r, n, func(i int64) string { return strconv.FormatInt(i, 10) }) },
		"table":        func(r *num.Run) { CountMatches(r, []Test{l.Less()}, nil) },
		"scan":         func(r *num.Run) { CountMatches(r, []Test{l.Equal(), pos.Less()}, nil) },
		"dominance":    func(r *num.Run) { CountMatches(r, []Test{l.Less(), pos.Less()}, nil) },
		"Group":        func(r *num.Run) { Group(r, n, []*Labels{l}) },
	} {
		require.ErrorIs(t, attempt(&expiringContext{t.Context(), 100}, f), context.Canceled, name)
	}
}

func BenchmarkCountMatches(b *testing.B) {
	const n = 1 << 17
	r := new(num.Run)
	var tests []Test
	for i := range int64(3) {
		tests = append(tests, Rank(r, n, func(y int64) int64 { return scrambled(y + i*n) }).Less())
		b.Run("orders="+strconv.Itoa(len(tests)), func(b *testing.B) {
			for b.Loop() {
				CountMatches(r, tests, nil)
			}
		})
	}
}
