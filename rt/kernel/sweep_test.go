package kernel

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt"
	"github.com/liftgen/liftgen/rt/num"
)

var anySum = Key{Lo: math.MinInt64, Hi: math.MaxInt64}

func atMost(hi int64) Key  { return Key{Lo: math.MinInt64, Hi: hi} }
func cappedAt(c int64) Key { return Key{Lo: math.MinInt64, Hi: math.MaxInt64, Cap: c} }

// A madeUpStep is an arbitrary function of what a step may see.
type madeUpStep struct {
	seed          uint64
	keys          []Key
	scale, offset []int64
}

func makeUpStep(random *rand.Rand, keys int) madeUpStep {
	s := madeUpStep{seed: random.Uint64()}
	for range keys {
		k, scale := anySum, []int64{1, 1, 1, 3, 1 << 50}[random.IntN(5)]
		offset := random.Int64N(4) - 2
		if random.IntN(3) == 0 {
			k.Lo = (random.Int64N(10) - 4) * scale
		}
		if random.IntN(3) == 0 {
			k.Hi = random.Int64N(10) * scale
		}
		if random.IntN(3) == 0 {
			k.Cap, offset = 1+random.Int64N(5*scale), max(offset, 0)
		}
		k.Max = random.IntN(5) == 0
		s.keys, s.scale, s.offset = append(s.keys, k), append(s.scale, scale), append(s.offset, offset)
	}
	return s
}

func (s madeUpStep) at(seen ...int64) (num.Int, Sums) {
	h := fnv.New64()
	fmt.Fprint(h, seen)
	random := rand.New(rand.NewPCG(s.seed, h.Sum64()))
	sums := Sums{7, 7, 7, 7, 7, 7} // those without a key are ignored
	for i := range s.keys {
		sums[i] = random.Int64N(3)*s.scale[i] + s.offset[i]
	}
	return num.I(random.Int64N(5) - 1), sums
}

// A plainWay is one world of a fold, worked out by the definition.
type plainWay struct {
	sums   Sums
	weight num.Int
}

func startWay(keys []Key, one num.Int) plainWay {
	w := plainWay{weight: one}
	for i, k := range keys {
		w.sums[i] = k.start()
	}
	return w
}

func (w *plainWay) add(keys []Key, sums Sums) {
	for i, k := range keys {
		if k.Max {
			w.sums[i] = max(w.sums[i], sums[i])
		} else {
			w.sums[i] += sums[i]
		}
		if k.Cap > 0 {
			w.sums[i] = min(w.sums[i], k.Cap)
		}
	}
}

type plainBag map[Sums]num.Int

func (b plainBag) include(keys []Key, w plainWay, add func(x, y num.Int) num.Int) {
	for i, k := range keys {
		if w.sums[i] < k.Lo || w.sums[i] > k.Hi {
			return
		}
	}
	if old, ok := b[w.sums]; ok {
		w.weight = add(old, w.weight)
	}
	b[w.sums] = w.weight
}

// requireBag checks that got has the entries of want, in order.
func requireBag[T any](t *testing.T, want plainBag, got *Bag[T], same func(num.Int, T) bool, about any) {
	t.Helper()
	require.EqualValues(t, len(want), got.Len(), "%+v", about)
	var last Sums
	for e := range got.Len() {
		var sums Sums
		for i := range sums {
			sums[i] = got.Sum(e, int64(i))
		}
		w, ok := want[sums]
		if !ok || !same(w, got.Weight(e)) || e > 0 && slices.Compare(last[:], sums[:]) >= 0 {
			t.Fatalf("%+v: entry %v is %v, want %v (%v)", about, sums, got.Weight(e), w, ok)
		}
		last = sums
	}
}

func TestSweepAgreesWithEnumeration(t *testing.T) {
	random := seeded()
	for range 3000 {
		made := makeUpStep(random, random.IntN(4))
		s := Shape{
			N: random.Int64N(9), Values: random.Int64N(4), Variants: random.Int64N(3), Keys: made.keys,
			Before: random.Int64N(5) / 2, After: random.Int64N(5) / 2,
			Ring: random.IntN(2) == 0, Running: random.IntN(3) == 0, Alike: random.IntN(2) == 0,
			Cuts: []int64{random.Int64N(20) - 5, random.Int64N(20) - 5},
		}
		variants := max(s.Variants, 1)
		for math.Pow(float64(s.Values*variants), float64(s.N)) > 300 {
			s.N--
		}
		if s.Values == 3 && s.Ring {
			s.After = min(s.After, 1)
		}
		step := func(x, variant int64, sums Sums, at func(int64) int64) (num.Int, Sums) {
			seen := []int64{x, variant}
			if s.Alike {
				seen[0] = Count(x < s.Cuts[0]) + Count(x < s.Cuts[1])
			}
			for offset := -s.Before; offset <= s.After; offset++ {
				seen = append(seen, at(offset))
			}
			if s.Running {
				seen = append(seen, sums[:]...)
			}
			return made.at(seen...)
		}
		unit, add, mul := one, num.Int.Add, num.Int.Mul
		if random.IntN(3) == 0 {
			unit, add, mul = zero, num.Int.Max, num.Int.Add
		}

		want := plainBag{}
		for a := range rt.Assignments(int(s.N), int(s.Values*variants)) {
			way := startWay(s.Keys, unit)
			for x := range s.N {
				weight, sums := step(x, int64(a.At(int(x)))%variants, way.sums, func(offset int64) int64 {
					y := x + offset
					if s.Ring {
						y = (y%s.N + s.N) % s.N
					}
					return num.I(int64(a.At(int(y)))).Div(num.I(variants)).Int64()
				})
				way.weight = mul(way.weight, weight)
				way.add(s.Keys, sums)
			}
			want.include(s.Keys, way, add)
		}
		got := Sweep(new(num.Run), s, unit, add, mul, func(t *Turn) (num.Int, Sums) { return step(t.X, t.Variant, t.Sums, t.At) })
		requireBag(t, want, got, num.Int.Eq, s)
	}
}

// Squaring pays only for more individuals than can be enumerated.
func TestSweepOfAlikeAgreesWithUnlike(t *testing.T) {
	random := seeded()
	add, mul := func(x, y uint64) uint64 { return x + y }, func(x, y uint64) uint64 { return x * y }
	for range 300 {
		made := makeUpStep(random, random.IntN(3))
		s := Shape{N: 20 + random.Int64N(40), Values: 2, Before: random.Int64N(2), Ring: random.IntN(2) == 0, Running: random.IntN(3) == 0, Keys: made.keys, Cuts: []int64{random.Int64N(60)}}
		for i, k := range s.Keys {
			if !k.Max && k.Cap == 0 && (i > 0 || s.Running) {
				s.Keys[i].Cap, made.offset[i] = 4*made.scale[i], 0
			}
		}
		step := func(t *Turn) (uint64, Sums) {
			weight, sums := made.at(Count(t.X < s.Cuts[0]), t.At(-s.Before), t.At(0), t.Sums[0]*Count(s.Running))
			return weight.Uint64(), sums
		}
		want := Sweep(new(num.Run), s, 1, add, mul, step)
		s.Alike = true
		require.Equal(t, want, Sweep(new(num.Run), s, 1, add, mul, step), "%+v", s)
	}
}

// Only long bags have their transitions gathered.
func TestSweepOfLongBagsAgreesWithRunning(t *testing.T) {
	add, mul := func(x, y uint64) uint64 { return x + y }, func(x, y uint64) uint64 { return x * y }
	step := func(t *Turn) (uint64, Sums) {
		return uint64(2*t.X + 1 + 2*t.At(0)), Sums{t.At(0) * (1 + 9*Count(t.X%7 == 0))}
	}
	for _, k := range []Key{anySum, cappedAt(400), {Lo: 300, Hi: 500}} {
		s := Shape{N: 400, Values: 2, Keys: []Key{k}}
		got := Sweep(new(num.Run), s, 1, add, mul, step)
		s.Running = true
		require.Equal(t, Sweep(new(num.Run), s, 1, add, mul, step), got)
	}
}

func sweepInts(r *num.Run, s Shape, step func(*Turn) (num.Int, Sums)) *Bag[num.Int] {
	return Sweep(r, s, one, num.Int.Add, num.Int.Mul, step)
}

func countMembers(t *Turn) (num.Int, Sums) { return one, Sums{t.At(0)} }

func TestSweepOfHugePopulations(t *testing.T) {
	const n = 1e12
	r := new(num.Run)
	for _, k := range []Key{atMost(3), {Lo: n - 3, Hi: n}} {
		b := sweepInts(r, Shape{N: n, Values: 2, Alike: true, Keys: []Key{k}}, countMembers)
		require.EqualValues(t, 4, b.Len())
		for e := range b.Len() {
			require.True(t, r.Choose(num.I(n), num.I(b.Sum(e, 0))).Eq(b.Weight(e)))
		}
	}

	// The most members with no two adjacent, and with no three in a row.
	calls := 0
	b := Sweep(r, Shape{N: n + 1, Values: 2, After: 1, Ring: true, Alike: true, Keys: []Key{atMost(0)}}, zero, num.Int.Max, num.Int.Add,
		func(t *Turn) (num.Int, Sums) { calls++; return num.I(t.At(0)), Sums{t.At(0) * t.At(1)} })
	require.Equal(t, num.I(n/2), b.Weight(0))
	require.Equal(t, 4, calls)
	b = Sweep(r, Shape{N: 3 * n, Values: 2, Running: true, Alike: true, Keys: []Key{anySum, {Hi: 0, Cap: 1}}}, zero, num.Int.Max, num.Int.Add,
		func(t *Turn) (num.Int, Sums) {
			streak := (t.Sums[0] + 1) * t.At(0)
			return num.I(t.At(0)), Sums{streak - t.Sums[0], Count(streak == 3)}
		})
	require.Equal(t, num.I(2*n), b.Weight(0))
}

func TestSweepOfFewLargeValues(t *testing.T) {
	b := sweepInts(new(num.Run), Shape{N: 200, Values: 2, Keys: []Key{{Lo: 2, Hi: 2}, anySum}}, func(t *Turn) (num.Int, Sums) {
		return one, Sums{t.At(0), t.At(0) * rand.New(rand.NewPCG(1, uint64(t.X))).Int64N(1<<60)}
	})
	require.EqualValues(t, 200*199/2, b.Len())
	require.Zero(t, b.Sum(-1, 0)+b.Sum(b.Len(), 0)+b.Sum(0, maxKeys)+b.Weight(b.Len()).Int64())
}

func TestHopelessSweepsFailAtOnce(t *testing.T) {
	distinct := func(t *Turn) (num.Int, Sums) {
		return one, Sums{t.At(0) * rand.New(rand.NewPCG(1, uint64(t.X))).Int64N(1<<50)}
	}
	for name, c := range map[string]struct {
		shape Shape
		step  func(*Turn) (num.Int, Sums)
	}{
		"sums":         {Shape{N: 60, Values: 2, Keys: []Key{anySum}}, distinct},
		"running sums": {Shape{N: 60, Values: 2, Running: true, Keys: []Key{anySum}}, distinct},
		"counts":       {Shape{N: 1e12, Values: 2, Alike: true, Keys: []Key{anySum}}, countMembers},
		"running":      {Shape{N: 1e12, Values: 2, Alike: true, Running: true, Keys: []Key{anySum}}, countMembers},
		"individuals":  {Shape{N: 1e12, Values: 2}, countMembers},
		"window":       {Shape{N: 100, Values: 2, Before: 70}, countMembers},
		"digits":       {Shape{N: 1e12, Values: 2, Alike: true}, countMembers},
		"many digits":  {Shape{N: 1e5, Values: 2, Keys: []Key{anySum}}, countMembers},
		"overflow":     {Shape{N: 3, Values: 2, Keys: []Key{anySum}}, func(t *Turn) (num.Int, Sums) { return one, Sums{t.At(0) << 62} }},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
			defer cancel()
			require.ErrorIs(t, attempt(ctx, func(r *num.Run) { sweepInts(r, c.shape, c.step) }), rt.ErrTooLarge)
		})
	}
}

func TestSweepStopsWithTheContext(t *testing.T) {
	for _, s := range []Shape{{}, {Alike: true}, {Running: true}} {
		s.N, s.Values, s.Keys = 1000, 2, []Key{anySum}
		ctx, cancel := context.WithCancel(t.Context())
		after := -1000
		add := func(x, y num.Int) num.Int {
			if after++; after == 0 {
				cancel()
			}
			return x.Add(y)
		}
		err := attempt(ctx, func(r *num.Run) { Sweep(r, s, one, add, num.Int.Mul, countMembers) })
		require.ErrorIs(t, err, context.Canceled)
		require.LessOrEqual(t, after, pollEvery)
		cancel()
	}
}

func BenchmarkSweep(b *testing.B) {
	r := new(num.Run)
	reals := func(s Shape, step func(*Turn) (num.Real, Sums)) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				Sweep(r, s, r.Real(1), num.Real.Add, num.Real.Mul, step)
			}
		}
	}
	b.Run("count", reals(Shape{N: 3000, Values: 2, Keys: []Key{atMost(2599)}}, func(t *Turn) (num.Real, Sums) {
		p := r.Real(0.5 + float64(t.X%97)/200)
		if t.At(0) == 0 {
			p = r.Real(1).Sub(p)
		}
		return p, Sums{t.At(0)}
	}))
	b.Run("count and sum", reals(Shape{N: 160, Values: 2, Keys: []Key{{Lo: 70, Hi: 70}, anySum}}, func(t *Turn) (num.Real, Sums) {
		return r.Real(1), Sums{t.At(0), t.At(0) * (t.X*37%111 - 30)}
	}))
	b.Run("no keys", reals(Shape{N: 1e5, Values: 2, Before: 1}, func(t *Turn) (num.Real, Sums) {
		return r.Real(float64(t.At(0)*t.At(-1)+2) / 3), Sums{}
	}))
	b.Run("running", func(b *testing.B) {
		for b.Loop() {
			sweepInts(r, Shape{N: 300, Values: 2, Running: true, Keys: []Key{anySum}}, func(t *Turn) (num.Int, Sums) {
				return r.Pow(num.I(3), num.I(t.Sums[0]*(1-t.At(0)))), Sums{t.At(0)}
			})
		}
	})
}
