package term

// formulas define functions of package math in real arithmetic, by the few
// that the runtime has. Cancellation does no harm there, and each formula gives
// what the function gives at ±Inf and NaN.
var formulas map[string]func(b *Builder, t *Term, x ...*Term) *Term

func init() {
	real := func(b *Builder, n int64) *Term { return b.Number(RealType, n) }
	logBase := func(base int64) func(*Builder, *Term, ...*Term) *Term {
		return func(b *Builder, _ *Term, x ...*Term) *Term {
			return b.Quo(b.Unary(Log, x[0]), b.Unary(Log, real(b, base)))
		}
	}
	// symmetric extends f from the positive numbers to an odd function.
	symmetric := func(b *Builder, x *Term, f func(*Term) *Term) *Term {
		return b.If(b.Less(x, real(b, 0)), b.Neg(f(b.Neg(x))), f(x))
	}
	formulas = map[string]func(b *Builder, t *Term, x ...*Term) *Term{
		"Log2":  logBase(2),
		"Log10": logBase(10),
		"Log1p": func(b *Builder, _ *Term, x ...*Term) *Term { return b.Unary(Log, b.Plus(x[0], 1)) },
		"Expm1": func(b *Builder, _ *Term, x ...*Term) *Term { return b.Plus(b.Unary(Exp, x[0]), -1) },
		"Exp2":  func(b *Builder, _ *Term, x ...*Term) *Term { return b.Pow(real(b, 2), x[0]) },
		"Pow10": func(b *Builder, _ *Term, x ...*Term) *Term { return b.Pow(real(b, 10), x[0]) },
		"Ldexp": func(b *Builder, _ *Term, x ...*Term) *Term { return b.Mul(x[0], b.Pow(real(b, 2), x[1])) },
		"FMA":   func(b *Builder, _ *Term, x ...*Term) *Term { return b.Add(b.Mul(x[0], x[1]), x[2]) },
		"Sinh": func(b *Builder, _ *Term, x ...*Term) *Term {
			return b.Quo(b.Sub(b.Unary(Exp, x[0]), b.Unary(Exp, b.Neg(x[0]))), real(b, 2))
		},
		"Cosh": func(b *Builder, _ *Term, x ...*Term) *Term {
			return b.Quo(b.Add(b.Unary(Exp, x[0]), b.Unary(Exp, b.Neg(x[0]))), real(b, 2))
		},
		"Tanh": func(b *Builder, _ *Term, x ...*Term) *Term {
			return b.Sub(real(b, 1), b.Quo(real(b, 2), b.Plus(b.Unary(Exp, b.Mul(real(b, 2), x[0])), 1)))
		},
		"Cbrt": func(b *Builder, _ *Term, x ...*Term) *Term {
			return symmetric(b, x[0], func(x *Term) *Term { return b.Unary(Exp, b.Quo(b.Unary(Log, x), real(b, 3))) })
		},
		"Hypot": func(b *Builder, _ *Term, x ...*Term) *Term { // the maximum lets Inf beat NaN
			length := b.Unary(Sqrt, b.Add(b.Mul(x[0], x[0]), b.Mul(x[1], x[1])))
			return b.Combine(Monoid{Op: MathMax}, length, b.Unary(Abs, x[0]), b.Unary(Abs, x[1]))
		},
		"Floor": func(b *Builder, _ *Term, x ...*Term) *Term { return b.Unary(Floor, x[0]) },
		"Ceil":  func(b *Builder, _ *Term, x ...*Term) *Term { return b.Neg(b.Unary(Floor, b.Neg(x[0]))) },
		"Trunc": func(b *Builder, _ *Term, x ...*Term) *Term {
			return symmetric(b, x[0], func(x *Term) *Term { return b.Unary(Floor, x) })
		},
		"Round": func(b *Builder, _ *Term, x ...*Term) *Term {
			return symmetric(b, x[0], func(x *Term) *Term { return b.Unary(Floor, b.Add(x, b.Floating(RealType, 0.5))) })
		},
		"Gamma": gamma,
	}
}

// HasFormula reports whether the function of package math may be a Math term.
func HasFormula(name string) bool { return formulas[name] != nil }

// Formula returns the definition of a Real Math term with the given operands.
func (b *Builder) Formula(t *Term, args []*Term) *Term { return formulas[t.Obj.Name()](b, t, args...) }

// gamma is math.Gamma as far as a float64 holds it. Beyond that it is defined
// by Γ(x) = (x-1)!, where x is a whole number.
func gamma(b *Builder, t *Term, x ...*Term) *Term {
	const limit = 171
	f := b.Machine(x[0])
	machine := b.Convert(b.Node(Math, FloatType, t.Attr, f), RealType)
	n := b.Convert(f, IntType)
	i := b.Element("i", b.Population(Range, b.Plus(n, -1)))
	factorial := b.Fold(Monoid{Op: Mul}, i, b.Convert(b.Plus(i, 1), RealType))
	large := b.If(b.Eq(b.Convert(n, FloatType), f), factorial, b.Trap(RealType, "math.Gamma overflows; use math.Lgamma"))
	return b.If(b.And(b.Less(b.Number(FloatType, limit), f), b.Finite(f)), large, machine)
}
