package kernel

import (
	"context"
	"iter"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt/num"
)

func TestRangesCoverEachTurnOnce(t *testing.T) {
	for most, ranges := range map[int64]func(*num.Run, num.Int) iter.Seq2[int64, int64]{batch: Batches, pollTurns: Stretches} {
		for _, n := range []int64{-1, 0, 1, most - 1, most, most + 1, 2*pollTurns + 5} {
			var next int64
			for lo, hi := range ranges(new(num.Run), num.I(n)) {
				require.Equal(t, next, lo)
				require.Equal(t, min(lo+most, n), hi)
				next = hi
			}
			assert.Equal(t, max(n, 0), next)
		}

		ctx, cancel := context.WithCancel(t.Context())
		var reached int64
		err := attempt(ctx, func(r *num.Run) {
			for _, reached = range ranges(r, num.I(10*pollTurns)) {
				cancel()
			}
		})
		cancel()
		assert.ErrorIs(t, err, context.Canceled)
		assert.EqualValues(t, pollTurns, reached)
	}
}

// unrounded returns x with room for any sum of products of three float64s.
func unrounded(x float64) *big.Float { return big.NewFloat(x).SetPrec(6600) }

func sumUnrounded(n int, summand func(i int) *big.Float) *big.Float {
	sum := unrounded(0)
	for i := range n {
		sum.Add(sum, summand(i))
	}
	return sum
}

func productUnrounded(xs ...float64) *big.Float {
	product := unrounded(1)
	for _, x := range xs {
		product.Mul(product, big.NewFloat(x))
	}
	return product
}

// tallyOf adds up as generated code does.
func tallyOf(n int, summand func(i int) float64) (total Tally) {
	for lo, hi := range Batches(new(num.Run), num.I(int64(n))) {
		sum := 0.0
		for i := lo; i < hi; i++ {
			sum += summand(int(i))
		}
		total.Add(sum)
	}
	return total
}

func columnOf(xs []float64) Column {
	d := func(i int) float64 { return xs[i] - xs[0] }
	return Column{xs[0], tallyOf(len(xs), d), tallyOf(len(xs), func(i int) float64 { return d(i) * d(i) })}
}

// requireHolds checks that want may be in the ball. The difference is taken
// at about 106 bits, far finer than the rounding that the ball allows for.
func requireHolds(t *testing.T, ball num.Real, want *big.Float) {
	t.Helper()
	r := new(num.Run)
	exact, _ := want.Rat(nil)
	gap := ball.Sub(r.RatReal(r.Rat(exact)))
	require.True(t, ball.Finite(), "%v", ball)
	require.False(t, r.Real(1).Quo(gap).Finite(), "%v misses %.40g", ball, want)
}

// awkwardData returns data that cancel, underflow, lie far from zero or always round one way.
func awkwardData(random *rand.Rand, n int) []float64 {
	scale := []float64{1, 1, 1e-9, 1e60, 1e-160, 1e-320}[random.IntN(6)]
	centre := []float64{0, 1, -30, 400, 1 << 20, 1e9, -1e15}[random.IntN(7)]
	xs, kind := make([]float64, n), random.IntN(5)
	for i := range xs {
		x := random.NormFloat64()
		switch kind {
		case 0:
			x = math.Ldexp(x, random.IntN(80)-60)
		case 1:
			x = 0.1 * float64(min(i, 1))
		case 2:
			if x = 0x1.fp-54; i%batch == 1 {
				x = 1
			}
		case 3:
			x = math.Abs(x) * centre / 8
		}
		xs[i] = (centre + x) * scale
	}
	return xs
}

func TestSumsOfFloatsHoldTheExactSums(t *testing.T) {
	random, r := seeded(), new(num.Run)
	for range 1500 {
		n := 1 + random.IntN(1<<random.IntN(10))
		xs, ys := awkwardData(random, n), awkwardData(random, n)
		sum := sumUnrounded(n, func(i int) *big.Float { return big.NewFloat(xs[i]) })
		dot := sumUnrounded(n, func(i int) *big.Float { return productUnrounded(xs[i], ys[i]) })

		rounded := func(steps int64, f func(i int) float64) num.Real {
			return Rounded(r, tallyOf(n, f), tallyOf(n, func(i int) float64 { return math.Abs(f(i)) }), steps)
		}
		requireHolds(t, rounded(0, func(i int) float64 { return xs[i] }), sum)
		requireHolds(t, rounded(1, func(i int) float64 { return xs[i] * ys[i] }), dot)

		x, y, size := columnOf(xs), columnOf(ys), num.I(int64(n))
		products := tallyOf(n, func(i int) float64 { return (xs[i] - xs[0]) * (ys[i] - ys[0]) })
		requireHolds(t, ColumnSum(r, size, x), sum)
		requireHolds(t, ColumnDot(r, size, x, y, products), dot)
		requireHolds(t, ColumnDot(r, size, x, x, x.Squares), sumUnrounded(n, func(i int) *big.Float { return productUnrounded(xs[i], xs[i]) }))
	}
}

func TestRoundedAllowsForEachStep(t *testing.T) {
	const steps, small = 500, 0x1.fp-54
	x := 1.0
	for range steps {
		x += small
	}
	sum := tallyOf(1, func(int) float64 { return x })
	requireHolds(t, Rounded(new(num.Run), sum, sum, steps), unrounded(0).Add(unrounded(1), productUnrounded(steps, small)))
}

func TestColumnsKeepTheSpreadOfDistantData(t *testing.T) {
	random, r, xs := seeded(), new(num.Run), make([]float64, 10_000)
	for i := range xs {
		xs[i] = 1e9 + random.NormFloat64()
	}
	n, c := num.I(int64(len(xs))), columnOf(xs)
	sum := ColumnSum(r, n, c)
	spread := ColumnDot(r, n, c, c, c.Squares).Sub(sum.Mul(sum).Quo(r.IntReal(n)))
	assert.Less(t, spread.Spread().LogBound()-spread.LogBound(), -34.0, "%v", spread)
}

func TestTallyKeepsWhatRoundingDrops(t *testing.T) {
	var total Tally
	for _, x := range []float64{1, 1e100, 2, -1e100} {
		total.Add(x)
	}
	r := new(num.Run)
	assert.Equal(t, 3.0, r.Float64(total.within(r, 0)))
}

func TestSumsThatAreNotFiniteSayNothing(t *testing.T) {
	r := new(num.Run)
	for _, x := range []float64{math.MaxFloat64, math.Inf(-1), math.NaN()} {
		xs := []float64{1, x, x}
		sum, c := tallyOf(3, func(i int) float64 { return xs[i] }), columnOf(xs)
		size := tallyOf(3, func(i int) float64 { return math.Abs(xs[i]) })
		for _, ball := range []num.Real{Rounded(r, sum, size, 0), ColumnSum(r, num.I(3), c), ColumnDot(r, num.I(3), c, c, c.Squares)} {
			assert.True(t, ball.Undefined(), "%v: %v", x, ball)
		}
	}
}

func TestOnlyTheFirstPassOverLongDataIsHasty(t *testing.T) {
	r := new(num.Run)
	assert.False(t, Hasty(r, num.I(minHasty-1)))
	var passes []bool
	r.Refine(func() {
		passes = append(passes, Hasty(r, num.I(minHasty)))
		if passes[len(passes)-1] {
			r.Float64(r.Within(1, 1))
		}
	})
	assert.Equal(t, []bool{true, false}, passes)
}

func TestLgammaIsThatOfMath(t *testing.T) {
	for _, x := range []float64{0, 1, 2, 3, 255, 256, 257, 0.5, 3.5, -1, -253, -2.5, 1e300, math.Inf(1)} {
		want, _ := math.Lgamma(x)
		assert.Equal(t, want, Lgamma(x), "%v", x)
	}
	assert.True(t, math.IsNaN(Lgamma(math.NaN())))
}
