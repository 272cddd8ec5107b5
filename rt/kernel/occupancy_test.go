package kernel

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt"
	"github.com/liftgen/liftgen/rt/num"
)

var fullestBin = Key{Lo: math.MinInt64, Hi: math.MaxInt64, Max: true}

type binStep = func(bin, load, variant int64) (num.Int, Sums)

func enumerateBins(b Bins, step binStep) plainBag {
	want := plainBag{}
	for a := range rt.Assignments(int(b.N), int(b.M)) {
		loads := make([]int64, b.M)
		for x := range int(b.N) {
			loads[a.At(x)]++
		}
		for variants := range rt.Assignments(int(b.M), int(max(b.Variants, 1))) {
			way := startWay(b.Keys, one)
			for bin, load := range loads {
				weight, sums := step(int64(bin), load, int64(variants.At(bin)))
				way.weight = way.weight.Mul(weight)
				way.add(b.Keys, sums)
			}
			want.include(b.Keys, way, num.Int.Add)
		}
	}
	return want
}

func convertStep[T any](step binStep, convert func(num.Int) T) func(bin, load, variant int64) (T, Sums) {
	return func(bin, load, variant int64) (T, Sums) {
		weight, sums := step(bin, load, variant)
		return convert(weight), sums
	}
}

func TestOccupancyAgreesWithEnumeration(t *testing.T) {
	random, r := seeded(), new(num.Run)
	tried := [6]int{} // of all methods but the complement
	for range 3500 {
		made := makeUpStep(random, random.IntN(3))
		b := Bins{N: random.Int64N(7), M: random.Int64N(6), Variants: random.Int64N(5) / 2, Alike: random.IntN(4) > 0, Keys: made.keys}
		for math.Pow(float64(b.M), float64(b.N))*math.Pow(float64(max(b.Variants, 1)), float64(b.M)) > 1100 {
			b.N--
		}
		rising := random.IntN(3) == 0
		if rising && random.IntN(2) == 0 {
			b.Keys = []Key{fullestBin}
		}
		highest := []int64{1, 6, 6}[random.IntN(3)] // the last load that the step tells from the next
		var table [6][7][2]plainWay
		for bin := range b.M {
			for load := range b.N + 1 {
				for variant := range int64(2) {
					w := &table[bin][load][variant]
					if w.weight, w.sums = made.at(bin*Count(!b.Alike), load, variant); rising {
						w.sums[0] = load * 2 / 3
					}
				}
			}
		}
		step := func(bin, load, variant int64) (num.Int, Sums) {
			way := table[bin][min(load, highest)][variant]
			return way.weight, way.sums
		}

		want := enumerateBins(b, step)
		requireBag(t, want, Occupancy(r, b, step), num.Int.Eq, b)
		third := func(x num.Int) num.Rat { return num.Frac(x, num.I(3)) }
		requireBag(t, want, Occupancy(r, b, convertStep(step, third)), func(w num.Int, got num.Rat) bool {
			return num.Frac(w, r.Pow(num.I(3), num.I(b.M))).Eq(got)
		}, b)
		requireBag(t, want, Occupancy(r, b, convertStep(step, r.IntReal)), func(w num.Int, got num.Real) bool {
			return got.Sub(r.IntReal(w)).LogBound() < -60
		}, b)

		// Small cases favour some methods, so try each that applies.
		if b.Alike && b.M > 1 {
			o := newOccupancy[num.Int](r, b)
			o.surveyMoves(step)
			for i, m := range o.methods() {
				if m.quote != unsuited {
					tried[i]++
					requireBag(t, want, o.bag(m.run(), o.load, false), num.Int.Eq, []any{b, "method", i})
				}
			}
		}
	}
	for i, n := range tried {
		require.Greater(t, n, 50, "method %d", i)
	}
}

func TestCollisionsAreAllLessNone(t *testing.T) {
	r := new(num.Run)
	for _, c := range [][2]int64{{100, 99}, {100, 365}, {300, 1 << 40}} {
		n, m := c[0], c[1]
		none := r.Product(num.I(max(m-n, 0)), num.I(m)).Mul(num.I(Count(n <= m)))
		bag := Occupancy(r, Bins{N: n, M: m, Alike: true, Keys: []Key{{Lo: 1, Hi: 1, Cap: 1}}}, func(_, load, _ int64) (num.Int, Sums) {
			return one, Sums{collides(load)}
		})
		require.EqualValues(t, 1, bag.Len())
		require.True(t, bag.Weight(0).Add(none).Eq(r.Pow(num.I(m), num.I(n))), c)
	}
}

// countBins weighs every way by 1, and gives each bin the increment f(load).
func countBins(r *num.Run, n, m int64, k Key, f func(load int64) int64) *Bag[num.Real] {
	return Occupancy(r, Bins{N: n, M: m, Alike: true, Keys: []Key{k}}, func(_, load, _ int64) (num.Real, Sums) {
		return r.Real(1), Sums{f(load)}
	})
}

func collides(load int64) int64 { return Count(load >= 2) }
func isEmpty(load int64) int64  { return Count(load == 0) }

func TestOccupancyKeepsRareEventsAccurate(t *testing.T) {
	const n, m = 300, 1 << 62
	r := new(num.Run)
	b := countBins(r, n, m, cappedAt(1), collides)
	distinct := r.Product(num.I(m-n), num.I(m))
	for e, want := range []num.Int{distinct, r.Pow(num.I(m), num.I(n)).Sub(distinct)} {
		require.InEpsilon(t, 1, r.Float64(b.Weight(int64(e)).Quo(r.IntReal(want))), 1e-12)
	}

	b = countBins(r, 1e5, 2, anySum, isEmpty)
	require.InEpsilon(t, 2, r.Float64(b.Weight(1)), 1e-12)

	b = countBins(r, 50, m, anySum, isEmpty)
	require.EqualValues(t, 50, b.Len())
	require.EqualValues(t, int64(m-1), b.Sum(49, 0))
	require.InEpsilon(t, float64(m), r.Float64(b.Weight(49)), 1e-12)
}

func TestHopelessOccupancyFailsAtOnce(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	for _, b := range []Bins{
		{N: 1e12, M: 2, Alike: true},
		{N: 10, M: 1e12},
		{N: 20000, M: 1000, Alike: true, Keys: []Key{anySum}},
		{N: 2000, M: 100, Keys: []Key{anySum}},
	} {
		require.ErrorIs(t, attempt(ctx, func(r *num.Run) {
			Occupancy(r, b, func(_, load, _ int64) (num.Real, Sums) { return r.Real(1), Sums{load * load} })
		}), rt.ErrTooLarge, "%+v", b)
	}
}

func TestHopelessOccupancyIsNotSurveyedInFull(t *testing.T) {
	for _, b := range []Bins{
		{N: 1e6, M: 100, Keys: []Key{fullestBin, anySum}},
		{N: 1e5, M: 100, Keys: []Key{fullestBin, anySum}},
		{N: 1e5, M: 100, Keys: []Key{cappedAt(1)}},
		{N: 1000, M: 100, Keys: []Key{fullestBin, anySum}},
		{N: 100, M: 1e5, Keys: []Key{fullestBin, anySum}},
		{N: 1e6, M: 100, Alike: true, Keys: []Key{fullestBin}},
		{N: 1e6, M: 100, Alike: true, Keys: []Key{anySum}},
	} {
		calls := 0
		require.ErrorIs(t, attempt(t.Context(), func(r *num.Run) {
			Occupancy(r, b, func(bin, load, _ int64) (num.Real, Sums) {
				if calls++; calls > 1e5 {
					t.Fatalf("%+v is still being surveyed", b)
				}
				return r.Real(1), Sums{load, load * (bin + 1)}
			})
		}), rt.ErrTooLarge, "%+v", b)
	}
}

func TestOccupancyCountsItsTablesAsMemory(t *testing.T) {
	ctx := rt.WithLimits(t.Context(), rt.Limits{Memory: 16 << 20})
	require.ErrorIs(t, attempt(ctx, func(r *num.Run) { countBins(r, 1e5, 2, anySum, isEmpty) }), rt.ErrTooLarge)
	// Terms that a limit rules out take no room.
	require.NoError(t, attempt(ctx, func(r *num.Run) { countBins(r, 2e4, 1e9, Key{}, collides) }))
}

func TestPassesOverMovesPoll(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r := num.Start(ctx)
	o := newOccupancy[num.Real](&r, Bins{N: 1000, M: 2, Alike: true, Keys: []Key{{}}})
	o.surveyMoves(func(_, load, _ int64) (num.Real, Sums) { return r.Real(1), Sums{load} })
	cancel()
	for name, pass := range map[string]func(){
		"extremes": func() { o.extremes(o.stretches[0], 0) },
		"series":   func() { o.series(o.stretches[0]) },
		"absent":   func() { o.absent(1) },
		"room":     func() { room[byte](&r, nil, 1<<24) },
	} {
		require.ErrorIs(t, attempt(t.Context(), func(*num.Run) { pass() }), context.Canceled, name)
	}
}

func BenchmarkOccupancy(b *testing.B) {
	for _, c := range []struct {
		name string
		n, m int64
		key  Key
		f    func(load int64) int64
	}{
		{"birthday", 1000, 1 << 62, cappedAt(1), collides},
		{"overload", 2000, 100, cappedAt(1), func(load int64) int64 { return Count(load > 70) }},
		{"coupons", 1000, 100, anySum, isEmpty},
		{"fullest", 1000, 100, fullestBin, func(load int64) int64 { return load }},
		{"pairs", 100, 365, anySum, func(load int64) int64 { return load * (load - 1) / 2 }},
		{"no triples", 1e5, 1e9, Key{}, func(load int64) int64 { return Count(load > 2) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				countBins(new(num.Run), c.n, c.m, c.key, c.f)
			}
		})
	}
}
