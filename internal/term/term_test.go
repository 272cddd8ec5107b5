package term

import (
	"flag"
	"go/types"
	"math/big"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A sample builds random terms, and computes their values at one point on the side.
type sample struct {
	*rapid.T
	b      *Builder
	vars   []*Term
	values map[*Term]*Term
}

func newSample(t *rapid.T) *sample {
	s := &sample{T: t, b: NewBuilder(), values: map[*Term]*Term{}}
	add := func(v *Term, lo, hi int64) int64 {
		value := rapid.Int64Range(lo, hi).Draw(t, v.Name)
		s.vars, s.values[v] = append(s.vars, v), s.b.Int(value)
		return value
	}
	add(s.b.NewVar("a", IntType), -4, 4)
	n := add(s.b.Bounded("n", span(-9, 9)), 1, 6)
	add(s.b.Element("x", s.b.Population(Range, s.vars[1])), 0, n-1)
	return s
}

func (s *sample) integer(depth int) (*Term, int64) {
	b := s.b
	if depth == 0 {
		v := rapid.SampledFrom(s.vars).Draw(s.T, "var")
		if rapid.Bool().Draw(s.T, "constant") {
			v = b.Int(rapid.Int64Range(-3, 3).Draw(s.T, "value"))
			return v, v.Num.Num().Int64()
		}
		return v, s.values[v].Num.Num().Int64()
	}
	x, u := s.integer(depth - 1)
	y, v := s.integer(rapid.IntRange(0, depth-1).Draw(s.T, "depth"))
	switch op := rapid.SampledFrom([]Op{Add, Sub, Mul, Min, Max, Quo, Rem, Div, Mod, BitAnd, BitOr, BitXor, Wrap, Cmp, If}).Draw(s.T, "op"); op {
	case Sub:
		return b.Sub(x, y), u - v
	case Quo, Rem, Div, Mod:
		if v == 0 {
			return x, u
		}
		return b.Binary(op, x, y), divisions[op](new(big.Int), big.NewInt(u), big.NewInt(v)).Int64()
	case Wrap:
		return b.Wrap(x, types.Typ[types.Uint8]), int64(uint8(u))
	case Cmp:
		return b.Cmp(x, y), int64(big.NewInt(u).Cmp(big.NewInt(v)))
	case If:
		c, holds := s.condition(depth - 1)
		return b.If(c, x, y), map[bool]int64{true: u, false: v}[holds]
	default:
		return b.Combine(Monoid{Op: op}, x, y),
			map[Op]int64{Add: u + v, Mul: u * v, Min: min(u, v), Max: max(u, v), BitAnd: u & v, BitOr: u | v, BitXor: u ^ v}[op]
	}
}

func (s *sample) condition(depth int) (*Term, bool) {
	if op := rapid.IntRange(0, 4).Draw(s.T, "op"); op < 2 || depth == 0 {
		x, u := s.integer(depth)
		y, v := s.integer(0)
		if op%2 == 0 {
			return s.b.Eq(x, y), u == v
		}
		return s.b.Less(x, y), u < v
	}
	c, p := s.condition(depth - 1)
	d, q := s.condition(depth - 1)
	if rapid.Bool().Draw(s.T, "and") {
		return s.b.And(c, s.b.Not(d)), p && !q
	}
	return s.b.Or(c, d), p || q
}

// at evaluates t: constructors fold constants, so substitution is an interpreter.
func (s *sample) at(t *Term) *Term { return s.b.Substitution(s.values)(t) }

func TestSimplificationKeepsValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSample(t)
		x, want := s.integer(3)
		require.Equal(t, s.b.Int(want).String(), s.at(x).String(), "%v", x)
		require.True(t, span(want, want).Within(x.Bounds()), "%v is %d, outside %v", x, want, x.Bounds())
	})
}

func TestAssumeKeepsValuesWhereItHolds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSample(t)
		x, want := s.integer(3)
		c, holds := s.condition(2)
		require.Equal(t, s.b.Bool(holds), s.at(c), "%v", c)
		require.Equal(t, s.b.Int(want).String(), s.at(s.b.Assume(x, s.b.Eq(c, s.b.Bool(holds)))).String(), "%v given %v", x, c)
	})
}

func TestSolveAgreesWithTheAtom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSample(t)
		b, a := s.b, s.vars[0]
		rest, _ := s.integer(1)
		left := b.Mul(b.Int(rapid.Int64Range(-3, 3).Draw(t, "coefficient")), a)
		for _, atom := range append(Atoms(b.Less(left, rest)), Atoms(b.Eq(left, rest))...) {
			switch test, ok := b.Solve(atom, a); {
			case !ok:
			case test.Op == Eq:
				require.Equal(t, s.at(atom), s.at(b.And(test.When, b.Eq(a, test.Value))))
			default:
				require.Equal(t, s.at(atom), s.at(b.Eq(b.Less(a, test.Value), b.Bool(test.Holds))))
			}
		}
	})
}

func TestSpellingDoesNotMatter(t *testing.T) {
	b := NewBuilder()
	x, y, z := b.NewVar("x", IntType), b.NewVar("y", IntType), b.NewVar("z", IntType)
	assert.Same(t, b.Less(x, y), b.Not(b.Less(y, b.Plus(x, 1))))
	assert.Same(t, b.Eq(b.Sub(x, y), z), b.Eq(b.Add(z, y), x))
	p, q := b.Eq(x, y), b.Eq(y, z)
	assert.Same(t, b.Not(b.And(p, q)), b.Or(b.Not(q), b.Not(p)))
	assert.Same(t, b.If(p, z, b.Int(1)), b.If(b.Not(p), b.Int(1), z))
}

func TestBudgetIsARefusal(t *testing.T) {
	b := NewBuilder()
	b.Budget = 1000
	refusal := b.Try(func() {
		for i := int64(0); ; i++ {
			b.Int(i)
		}
	})
	assert.Equal(t, Budget, refusal.Category)
}
