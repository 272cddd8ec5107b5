package algebra

import (
	"flag"
	"math"
	"math/big"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/liftgen/liftgen/internal/term"
	"github.com/liftgen/liftgen/rt/num"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A sample builds random terms, and evaluates them at one point. It uses
// balls, so that cancellation cannot pass for a wrong value.
type sample struct {
	*rapid.T
	a      *Algebra
	r      *num.Run
	vars   []*term.Term
	values map[*term.Term]float64
}

func newSample(t *rapid.T) *sample {
	s := &sample{T: t, a: New(term.NewBuilder()), r: new(num.Run), values: map[*term.Term]float64{}}
	for _, name := range []string{"x", "y", "z"} {
		v, value := s.a.NewVar(name, term.RealType), float64(rapid.IntRange(-24, 40).Draw(t, name))/16+1.0/64
		s.vars, s.values[v] = append(s.vars, v), value
		margin := rapid.SampledFrom([]float64{math.Inf(1), math.Abs(value), 0.5, 2})
		s.a.Know(v, Span{value - margin.Draw(t, "below"), value + margin.Draw(t, "above")})
	}
	return s
}

func (s *sample) exponent() *big.Rat {
	return rapid.SampledFrom([]*big.Rat{
		big.NewRat(2, 1), minusOne, half, big.NewRat(3, 1), big.NewRat(-2, 1), big.NewRat(-1, 2), big.NewRat(3, 2), big.NewRat(2, 3), one, new(big.Rat),
	}).Draw(s.T, "exponent")
}

var (
	rationalOps = []term.Op{term.Add, term.Mul, term.Sub, term.Quo, term.Neg}
	allOps      = append([]term.Op{term.Pow, term.Log, term.Exp, term.Sqrt, term.Abs, term.If, term.Max, term.Min}, rationalOps...)
)

// expression returns a term as a source would spell it, which is finite in every part.
func (s *sample) expression(depth int, ops []term.Op) *term.Term {
	b := s.a.Builder
	if depth == 0 {
		if rapid.IntRange(0, 3).Draw(s.T, "leaf") == 3 {
			return s.a.Real(rapid.SampledFrom([]float64{1, 2, -1, 0.5, -3, 0.1, 0}).Draw(s.T, "constant"))
		}
		return rapid.SampledFrom(s.vars).Draw(s.T, "var")
	}
	x := s.expression(depth-1, ops)
	other := func() *term.Term { return s.expression(rapid.IntRange(0, depth-1).Draw(s.T, "depth"), ops) }
	var t *term.Term
	switch op := rapid.SampledFrom(ops).Draw(s.T, "op"); op {
	case term.Add, term.Mul, term.Max, term.Min:
		t = b.Combine(term.Monoid{Op: op}, x, other())
	case term.Sub:
		t = b.Sub(x, other())
	case term.Quo:
		t = b.Quo(x, other())
	case term.Neg:
		t = b.Neg(x)
	case term.If:
		t = b.If(b.Less(s.expression(0, ops), s.expression(0, ops)), x, other())
	case term.Pow:
		if rapid.IntRange(0, 3).Draw(s.T, "symbolic") == 3 {
			t = b.Pow(x, s.expression(0, ops))
		} else {
			t = b.Pow(x, s.a.Fraction(s.exponent()))
		}
	default:
		t = b.Unary(op, x)
	}
	if !s.moderate(t) {
		return x
	}
	return t
}

func (s *sample) term() *term.Term {
	return s.expression(rapid.IntRange(0, 4).Draw(s.T, "depth"), allOps)
}

// moderate reports whether t is finite, and small enough to be an exponent.
func (s *sample) moderate(t *term.Term) bool { return s.at(t).LogBound() < 8 }

func (s *sample) at(t *term.Term) num.Real {
	if f, ok := t.Float64(); ok {
		return s.r.Real(f)
	} else if t.Num != nil {
		return s.r.RatReal(s.r.Rat(t.Num))
	}
	switch t.Op {
	case term.Var:
		return s.r.Real(s.values[t])
	case term.Convert:
		return s.at(t.Args[0])
	case term.If:
		if s.holds(t.Args[0]) {
			return s.at(t.Args[1])
		}
		return s.at(t.Args[2])
	}
	x := s.at(t.Args[0])
	if f := unary[t.Op]; f != nil {
		return f(x)
	}
	require.Contains(s, binaries, t.Op, "%v", t)
	for _, arg := range t.Args[1:] {
		x = binaries[t.Op](x, s.at(arg))
	}
	return x
}

var unary = map[term.Op]func(num.Real) num.Real{
	term.Neg: num.Real.Neg, term.Abs: num.Real.Abs, term.Sqrt: num.Real.Sqrt, term.Exp: num.Real.Exp, term.Log: num.Real.Log,
}

var binaries = map[term.Op]func(x, y num.Real) num.Real{
	term.Add: num.Real.Add, term.Mul: num.Real.Mul, term.Quo: num.Real.Quo, term.Pow: num.Real.Pow, term.Max: num.Real.Max, term.Min: num.Real.Min,
	term.Times: func(x, n num.Real) num.Real {
		if math.IsInf(n.LogBound(), -1) {
			return n
		}
		return x.Mul(n)
	},
}

func (s *sample) holds(c *term.Term) bool {
	switch c.Op {
	case term.Const:
		return c == s.a.True
	case term.IsNaN:
		return s.at(c.Args[0]).Undefined()
	case term.Finite:
		return s.at(c.Args[0]).Finite()
	case term.If:
		return s.holds(c.Args[0]) && s.holds(c.Args[1]) || !s.holds(c.Args[0]) && s.holds(c.Args[2])
	}
	x, y := s.at(c.Args[0]), s.at(c.Args[1])
	return map[term.Op]func(x, y num.Real) bool{term.Less: s.r.Less, term.LessEq: s.r.LessEq, term.Eq: s.r.Equal}[c.Op](x, y)
}

// differ reports whether x and y are surely not the same number.
func (s *sample) differ(x, y num.Real) bool { return s.r.Real(1).Quo(x.Sub(y)).Finite() }

// keeps checks that got has the value of want, if that has one.
func (s *sample) keeps(want, got *term.Term) {
	if x, y := s.at(want), s.at(got); x.Finite() {
		require.True(s, y.Finite() && !s.differ(x, y), "%v is %v, but %v is %v", want, x, got, y)
	}
}

func TestArithmeticKeepsValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSample(t)
		a, x, y, z := s.a, s.term(), s.term(), s.term()
		s.keeps(a.Add(x, y, z), a.Sum(x, y, z))
		s.keeps(a.Sub(x, y), a.Minus(x, y))
		s.keeps(a.Mul(x, y, z), a.Product(x, y, z))
		s.keeps(a.Quo(x, y), a.Ratio(x, y))
		s.keeps(x, a.Sum(a.Summands(x)...))
	})
}

func TestFunctionsKeepValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSample(t)
		a, x, e := s.a, s.term(), s.exponent()
		s.keeps(a.Pow(x, a.Fraction(e)), a.Raise(x, e))
		s.keeps(a.Unary(term.Log, x), a.Log(x))
		s.keeps(a.Unary(term.Exp, x), a.Exp(x))
		s.keeps(a.Unary(term.Abs, x), a.Magnitude(x))
	})
}

func TestExpansionKeepsValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSample(t)
		x, vars := s.term(), s.vars[:rapid.IntRange(1, 3).Draw(t, "vars")]
		series := s.a.Expand(x, vars...)
		for _, u := range series {
			require.False(t, u.Coef.Uses(vars...), "%v has the coefficient %v", x, u.Coef)
		}
		// Logarithms and powers come apart as if their factors were positive, and are NaN if not.
		if got := s.a.Join(series); !s.at(got).Undefined() || s.allPositive(x) {
			s.keeps(x, got)
		}
	})
}

func (s *sample) allPositive(t *term.Term) bool {
	all := true
	term.Walk(t, func(u *term.Term) bool {
		all = all && (u.Kind() != term.Real || s.at(u).Log().Finite())
		return all
	})
	return all
}

func TestSameRecognisesRespellings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSample(t)
		// Roots are left out: to Same, √x is an atom, whose square may not be x.
		ops := append([]term.Op{term.Log, term.Exp, term.Abs, term.If, term.Max}, rationalOps...)
		a, x, y, z := s.a, s.expression(3, ops), s.expression(2, ops), s.expression(1, ops)
		same := func(x, y *term.Term) {
			guarded := false // the builder's x - x is "if x is finite then 0 else NaN", which Same does not see through
			term.Walk(a.Tuple(x, y), func(u *term.Term) bool {
				guarded = guarded || u.Op == term.Finite
				return !guarded
			})
			require.True(t, guarded || a.Same(x, y), "%v and %v", x, y)
		}
		same(a.Mul(x, a.Add(y, z)), a.Add(a.Mul(z, x), a.Mul(x, y)))
		same(a.Mul(a.Add(x, y), a.Sub(x, y)), a.Sub(a.Mul(x, x), a.Mul(y, y)))
		same(a.Unary(term.Exp, a.Add(x, a.Add(y, z))), a.Unary(term.Exp, a.Add(a.Add(z, x), y)))
		if d := s.expression(3, rationalOps); s.differ(s.at(d), num.Real{}) {
			same(a.Add(a.Quo(x, d), y), a.Quo(a.Add(x, a.Mul(y, d)), d))
			same(d, a.Join(a.Expand(d, s.vars...)))
		}
	})
}

func TestSameTellsExpressionsApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSample(t)
		a, x, y := s.a, s.term(), s.term()
		for _, other := range []*term.Term{y, a.Add(x, y), a.Neg(x), a.Unary(term.Abs, x), a.Unary(term.Sqrt, a.Mul(x, x)), a.Zero} {
			require.False(t, s.differ(s.at(x), s.at(other)) && a.Same(x, other), "%v and %v", x, other)
		}
	})
}

func TestSpanHoldsTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSample(t)
		x := s.term()
		span, value := s.a.SpanOf(x), s.r.Float64(s.at(x).Midpoint())
		slack := 1e-9 * (1 + math.Abs(value))
		assert.True(t, span.Lo <= value+slack && value-slack <= span.Hi, "%v is %v, outside %v", x, value, span)
		if s.differ(s.at(x), num.Real{}) {
			assert.GreaterOrEqual(t, float64(s.a.Sign(x))*value, 0.0, "%v is in %v", x, span)
		}
	})
}
