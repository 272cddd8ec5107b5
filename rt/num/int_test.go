package num

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// attempt returns the failure of f, if any.
func attempt(f func()) (err error) {
	defer Recover(&err)
	f()
	return nil
}

// edgeInts returns integers on both sides of each change of representation
// or of algorithm.
func edgeInts() []*big.Int {
	var xs []*big.Int
	for _, bits := range []uint{0, 2, 31, 32, 52, 53, 62, 63, 64, 130, 600, 1023} {
		for _, odd := range []int64{1, 3} {
			for d := int64(-1); d <= 1; d++ {
				x := new(big.Int).Lsh(big.NewInt(odd), bits)
				x.Add(x, big.NewInt(d))
				xs = append(xs, x, new(big.Int).Neg(x))
			}
		}
	}
	return xs
}

// requireInt also checks that got has its one valid representation.
func requireInt(t *testing.T, want *big.Int, got Int, about ...any) {
	t.Helper()
	same := new(Run).Int(want)
	if got.Big().Cmp(want) != 0 || got.small != same.small || (got.large == nil) != want.IsInt64() {
		t.Fatalf("%v: got %v, want %v", about, got, want)
	}
}

func TestIntBinary(t *testing.T) {
	type bigOp = func(z, x, y *big.Int) *big.Int
	total := func(op bigOp) bigOp {
		return func(z, x, y *big.Int) *big.Int {
			if y.Sign() == 0 {
				return z
			}
			return op(z, x, y)
		}
	}
	ops := map[string]struct {
		got  func(x, y Int) Int
		want bigOp
	}{
		"Add": {Int.Add, (*big.Int).Add},
		"Sub": {Int.Sub, (*big.Int).Sub},
		"Mul": {Int.Mul, (*big.Int).Mul},
		"Quo": {Int.Quo, total((*big.Int).Quo)},
		"Rem": {Int.Rem, total((*big.Int).Rem)},
		"Div": {Int.Div, total((*big.Int).Div)},
		"Mod": {Int.Mod, total((*big.Int).Mod)},
		"And": {Int.And, (*big.Int).And},
		"Or":  {Int.Or, (*big.Int).Or},
		"Xor": {Int.Xor, (*big.Int).Xor},
		"GCD": {Int.GCD, func(z, x, y *big.Int) *big.Int { return z.GCD(nil, nil, x, y) }},
		"PowMod": {
			func(x, m Int) Int { return x.PowMod(I(77), m) },
			total(func(z, x, m *big.Int) *big.Int { return z.Exp(x, big.NewInt(77), m) }),
		},
	}
	var r Run
	edges := edgeInts()
	for _, a := range edges {
		for _, b := range edges {
			x, y := r.Int(a), r.Int(b)
			for name, op := range ops {
				requireInt(t, op.want(new(big.Int), a, b), op.got(x, y), name, a, b)
			}
			c := a.Cmp(b)
			require.True(t, x.Cmp(y) == c && x.Less(y) == (c < 0) && x.Eq(y) == (c == 0), "%v, %v", a, b)
			require.True(t, x.Min(y).Add(x.Max(y)).Eq(x.Add(y)) && !x.Less(x.Min(y)))
		}
	}
}

func TestIntUnary(t *testing.T) {
	var r Run
	word := new(big.Int).Lsh(big.NewInt(1), 64)
	for _, a := range edgeInts() {
		x, abs := Parse(a.String()), new(big.Int).Abs(a)
		requireInt(t, new(big.Int).Neg(a), x.Neg())
		requireInt(t, abs, x.Abs())
		requireInt(t, new(big.Int).Sqrt(abs), x.Abs().Sqrt())
		requireInt(t, new(big.Int).Mod(a, word), U(x.Uint64()))
		require.Equal(t, a.Sign(), x.Sign())
		require.EqualValues(t, a.BitLen(), x.BitLen().Int64())
		for _, n := range []int64{0, 1, 2, 3, 31, 62, 63, 64, 65, 2000} {
			requireInt(t, new(big.Int).Rsh(a, uint(n)), x.Rsh(I(n)))
			if n < 100 {
				requireInt(t, new(big.Int).Exp(a, big.NewInt(n), nil), r.Pow(x, I(n)), a, n)
			}
		}
		for _, base := range []uint64{0, 1, 2, 3, math.MaxUint64} {
			want := new(big.Int).Exp(new(big.Int).SetUint64(base), abs, word)
			require.Equal(t, want.Uint64(), PowWord(base, x.Abs()))
		}

		if f, _ := a.Float64(); math.IsInf(f, 0) {
			require.ErrorIs(t, attempt(func() { x.Float64() }), rt.ErrOverflow)
		} else {
			require.Equal(t, f, x.Float64())
			want, _ := big.NewFloat(f).Int(nil)
			requireInt(t, want, Trunc(f))
		}
		require.Equal(t, a.IsInt64(), attempt(func() { Fit[int64](x) }) == nil)
	}
	require.ErrorIs(t, attempt(func() { Fit[int8](I(128)) }), rt.ErrOverflow)
	require.ErrorIs(t, attempt(func() { Trunc(math.NaN()) }), rt.ErrOverflow)
	require.Equal(t, I(-1), r.Pow(I(-1), Parse("100000000000000000000001")))
	require.Equal(t, Int{}, r.Pow(I(2), I(-1)))
}

func TestChoose(t *testing.T) {
	var r Run
	check := func(n, k int64) {
		want := new(big.Int)
		if 0 <= k && k <= n {
			want.Binomial(n, k)
			log := r.IntReal(r.Int(want)).LogBound()
			require.InDelta(t, log+0.1, LogChoose(I(n), I(k)), 0.1+1e-6)
		}
		requireInt(t, want, r.Choose(I(n), I(k)), n, k)
	}
	for n := int64(-2); n < 90; n++ {
		for k := int64(-2); k < n+3; k++ {
			check(n, k)
		}
	}
	random := seeded()
	for k := range int64(200) { // interleaved walks, and jumps
		check(900, 350+k)
		check(700-k, 100)
		check(random.Int64N(2000), random.Int64N(1000))
		check(random.Int64N(1<<62), random.Int64N(40))
	}
}

func TestRat(t *testing.T) {
	var r Run
	random, edges := seeded(), edgeInts()
	pick := func() (*big.Rat, Rat) {
		a, b := edges[random.IntN(len(edges))], edges[random.IntN(len(edges))]
		if b.Sign() == 0 {
			return new(big.Rat), Rat{}
		}
		return new(big.Rat).SetFrac(a, b), Frac(r.Int(a), r.Int(b))
	}
	check := func(want *big.Rat, got Rat) {
		t.Helper()
		require.Equal(t, want.String(), got.Big().String())
	}
	for range 2000 {
		a, x := pick()
		b, y := pick()
		check(new(big.Rat).Add(a, b), x.Add(y))
		check(new(big.Rat).Sub(a, b), x.Sub(y))
		check(new(big.Rat).Mul(a, b), x.Mul(y))
		check(new(big.Rat), x.Sub(r.Rat(a)))
		check(new(big.Rat).Mul(a, a), r.RatPow(x, I(2)))
		check(new(big.Rat).Quo(a, big.NewRat(6*6*6*6*6, 1)), r.QuoPow(x, I(6), I(5)))
		if b.Sign() != 0 {
			check(new(big.Rat).Quo(a, b), x.Quo(y))
		} else {
			check(b, x.Quo(y))
		}
		require.Equal(t, a.Cmp(b), x.Cmp(y))
		require.Equal(t, a.Cmp(b) == 0, x.Eq(y))
		f, _ := a.Float64()
		require.Equal(t, f, x.Float64())
		if !math.IsInf(f, 0) {
			check(new(big.Rat).SetFloat64(f), ExactRat(f))
		}
	}
}
