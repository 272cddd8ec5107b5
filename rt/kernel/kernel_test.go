package kernel

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt"
	"github.com/liftgen/liftgen/rt/num"
)

var _ runtime.Error = Panic("")

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// attempt returns the failure of f in a new run, if any.
func attempt(ctx context.Context, f func(r *num.Run)) (err error) {
	defer num.Recover(&err)
	r := num.Start(ctx)
	f(&r)
	return nil
}

func TestClasses(t *testing.T) {
	random := seeded()
	some := func() []num.Int {
		xs := make([]num.Int, random.IntN(1<<random.IntN(6)))
		for i := range xs {
			xs[i] = num.I(random.Int64N(26) - 3)
		}
		return xs
	}
	for range 3000 {
		n, named, cuts := random.Int64N(22)-2, some(), some()
		want, least := map[int64]int64{}, int64(-1)
		for x := range n {
			if slices.Contains(cuts, num.I(x)) {
				least = -1
			}
			if slices.Contains(named, num.I(x)) {
				want[x] = 1
				continue
			}
			if least < 0 {
				least = x
			}
			want[least]++
		}
		got := map[int64]int64{}
		for x, size := range Classes(new(num.Run), num.I(n), named, cuts) {
			got[x.Int64()] += size.Int64()
		}
		require.Equal(t, want, got, "%v named %v cut %v", n, named, cuts)
	}
}

func TestRepeat(t *testing.T) {
	for n := 1; n < 40; n++ {
		join := func(a, b string) string {
			require.LessOrEqual(t, len(a+b), 2*n, "needless doubling")
			return a + b
		}
		require.Equal(t, strings.Repeat("ab", n), repeat(new(num.Run), join, "ab", num.I(int64(n))))
	}
}

func TestRepeatAtTheEndOfInt64(t *testing.T) {
	type boxed struct{ num.Int }
	add := func(a, b boxed) boxed { return boxed{a.Add(b.Int)} }
	for d := range int64(4) {
		n := num.I(1<<63 - 2).Add(num.I(d))
		require.True(t, n.Eq(repeat(new(num.Run), add, boxed{one}, n).Int), n)
		require.True(t, n.Eq(repeat(new(num.Run), num.Int.Add, one, n)), n)
	}
}

func TestHopelessWorkFailsAtOnce(t *testing.T) {
	million, huge := num.I(1e6), num.Parse("1"+strings.Repeat("0", 400))
	for name, f := range map[string]func(r *num.Run){
		"nested Range": func(r *num.Run) {
			for range Range(r, million) {
				for range Range(r, num.I(1e7)) {
				}
			}
		},
		"Make":   func(r *num.Run) { Make[num.Real](r, num.I(1e9)) },
		"Repeat": func(r *num.Run) { repeat(r, num.Int.Mul, num.I(3), num.I(1e15)) },
		"Binomials": func(r *num.Run) {
			for range Binomials(r, num.I(1e8), zero, huge) {
			}
		},
		"SumInt": func(r *num.Run) {
			SumInt(r, million, zero, huge, one, one, func(k num.Int) num.Int { return r.Pow(num.I(2), k.Mul(million.Sub(k))) })
		},
		"SumRat": func(r *num.Run) {
			SumRat(r, huge, zero, one, num.ExactRat(0.5), num.ExactRat(0.5), num.Int.Rat)
		},
		"SumReal": func(r *num.Run) { SumReal(r, huge, zero, huge, r.IntReal) },
		"SumSmooth without pruning": func(r *num.Run) {
			SumSmooth(r, num.I(1e13), zero, huge, func(k num.Real) num.Real { return k.Add(k.Neg()) })
		},
	} {
		require.ErrorIs(t, attempt(t.Context(), f), rt.ErrTooLarge, name)
	}
}

func TestLoopsStopWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	require.ErrorIs(t, attempt(ctx, func(r *num.Run) {
		for range Range(r, num.I(1e9)) {
			cancel()
		}
	}), context.Canceled)
}

// smallTwin uses the runtime as a generated function would.
func smallTwin(ctx context.Context, size int64) (result float64, err error) {
	defer num.Recover(&err)
	run := num.Start(ctx)
	n := num.I(size)
	run.Refine(func() {
		weight := Lazy(&run, func() num.Real { return run.Real(0.3).PowInt(n) })
		sum := run.Real(0)
		for x, size := range Classes(&run, n, []num.Int{one}, nil) {
			for i := range Range(&run, x) {
				sum = sum.Add(weight().Times(size.Add(num.I(At([]int64{1}, i)))))
			}
		}
		for k, c := range Binomials(&run, n, zero, n) {
			sum = sum.Add(run.IntReal(c.Add(Repeat(&run, num.Int.Add, num.I(2).Mul, k, n)).Add(run.Pow(k, k))))
		}
		sum = sum.Add(run.IntReal(SumInt(&run, n, zero, n, one, n, func(k num.Int) num.Int { return run.Choose(n, k) })))
		sum = sum.Add(SumSmooth(&run, n, zero, n, func(k num.Real) num.Real { return k.Mul(run.Real(0.1)).Exp() }))
		result = run.Float64(sum)
	})
	return result, nil
}

func TestSmallWorkDoesNotAllocate(t *testing.T) {
	ctx := t.Context()
	require.Zero(t, testing.AllocsPerRun(10, func() {
		if _, err := smallTwin(ctx, 10); err != nil {
			t.Error(err)
		}
	}))
}

func BenchmarkClasses(b *testing.B) {
	var r num.Run
	named := []num.Int{num.I(3), num.I(1), num.I(2)}
	for range b.N {
		for range Classes(&r, num.I(100), named, nil) {
		}
	}
}

func repeat[T any](r *num.Run, combine func(T, T) T, x T, n num.Int) T {
	return Repeat(r, combine, func(x T) T { return combine(x, x) }, x, n)
}
