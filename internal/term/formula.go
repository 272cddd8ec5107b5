package term

// formulary defines functions of package math in real arithmetic, by the few
// that the runtime has. Cancellation does no harm there, and each formula gives
// what the function gives at ±Inf and NaN.
type formulary struct{ *Builder }

var formulas = map[string]func(f formulary, x ...*Term) *Term{
	"Log2":  func(f formulary, x ...*Term) *Term { return f.Quo(f.log(x[0]), f.log(f.n(2))) },
	"Log10": func(f formulary, x ...*Term) *Term { return f.Quo(f.log(x[0]), f.log(f.n(10))) },
	"Log1p": func(f formulary, x ...*Term) *Term { return f.log(f.Plus(x[0], 1)) },
	"Expm1": func(f formulary, x ...*Term) *Term { return f.Plus(f.exp(x[0]), -1) },
	"Exp2":  func(f formulary, x ...*Term) *Term { return f.Pow(f.n(2), x[0]) },
	"Pow10": func(f formulary, x ...*Term) *Term { return f.Pow(f.n(10), x[0]) },
	"Ldexp": func(f formulary, x ...*Term) *Term { return f.Mul(x[0], f.Pow(f.n(2), x[1])) },
	"FMA":   func(f formulary, x ...*Term) *Term { return f.Add(f.Mul(x[0], x[1]), x[2]) },
	"Dim":   func(f formulary, x ...*Term) *Term { return f.Max(f.Sub(x[0], x[1]), f.n(0)) },
	"Cbrt": func(f formulary, x ...*Term) *Term {
		return f.odd(x[0], func(x *Term) *Term { return f.exp(f.Quo(f.log(x), f.n(3))) })
	},
	"Hypot": func(f formulary, x ...*Term) *Term { // the maximum lets Inf beat NaN
		length := f.sqrt(f.Add(f.square(x[0]), f.square(x[1])))
		return f.Combine(Monoid{Op: MathMax}, length, f.Unary(Abs, x[0]), f.Unary(Abs, x[1]))
	},

	"Sinh": func(f formulary, x ...*Term) *Term { return f.half(f.Sub(f.exp(x[0]), f.exp(f.Neg(x[0])))) },
	"Cosh": func(f formulary, x ...*Term) *Term { return f.half(f.Add(f.exp(x[0]), f.exp(f.Neg(x[0])))) },
	"Tanh": func(f formulary, x ...*Term) *Term {
		return f.Sub(f.n(1), f.Quo(f.n(2), f.Plus(f.exp(f.Mul(f.n(2), x[0])), 1)))
	},
	"Asinh": func(f formulary, x ...*Term) *Term {
		return f.odd(x[0], func(x *Term) *Term { return f.log(f.Add(x, f.sqrt(f.Plus(f.square(x), 1)))) })
	},
	"Acosh": func(f formulary, x ...*Term) *Term {
		return f.log(f.Add(x[0], f.Mul(f.sqrt(f.Plus(x[0], -1)), f.sqrt(f.Plus(x[0], 1)))))
	},
	"Atanh": func(f formulary, x ...*Term) *Term {
		return f.half(f.Sub(f.log(f.Plus(x[0], 1)), f.log(f.Sub(f.n(1), x[0]))))
	},

	"Sin": special("Sin"), "Cos": special("Cos"), "Atan": special("Atan"),
	"Erf": special("Erf"), "Erfc": special("Erfc"), "Gamma": special("Gamma"), "Lgamma": special("Lgamma"),
	"Tan":  func(f formulary, x ...*Term) *Term { return f.Quo(special("Sin")(f, x...), special("Cos")(f, x...)) },
	"Asin": func(f formulary, x ...*Term) *Term { return f.arctan(x[0], f.sqrt(f.Sub(f.n(1), f.square(x[0])))) },
	"Acos": func(f formulary, x ...*Term) *Term {
		return f.Mul(f.n(2), f.arctan(f.sqrt(f.Sub(f.n(1), x[0])), f.sqrt(f.Plus(x[0], 1))))
	},

	"Floor": func(f formulary, x ...*Term) *Term { return f.floor(x[0]) },
	"Ceil":  func(f formulary, x ...*Term) *Term { return f.Neg(f.floor(f.Neg(x[0]))) },
	"Trunc": func(f formulary, x ...*Term) *Term { return f.odd(x[0], f.floor) },
	"Round": func(f formulary, x ...*Term) *Term {
		return f.odd(x[0], func(x *Term) *Term { return f.floor(f.Add(x, f.n(0.5))) })
	},
}

func special(name string) func(formulary, ...*Term) *Term {
	return func(f formulary, x ...*Term) *Term { return f.Node(Special, RealType, Attr{Text: name}, x[0]) }
}

func (f formulary) n(v float64) *Term       { return f.Floating(RealType, v) }
func (f formulary) log(x *Term) *Term       { return f.Unary(Log, x) }
func (f formulary) exp(x *Term) *Term       { return f.Unary(Exp, x) }
func (f formulary) sqrt(x *Term) *Term      { return f.Unary(Sqrt, x) }
func (f formulary) floor(x *Term) *Term     { return f.Unary(Floor, x) }
func (f formulary) square(x *Term) *Term    { return f.Mul(x, x) }
func (f formulary) half(x *Term) *Term      { return f.Quo(x, f.n(2)) }
func (f formulary) arctan(y, x *Term) *Term { return special("Atan")(f, f.Quo(y, x)) }

// odd extends g from the positive numbers to an odd function.
func (f formulary) odd(x *Term, g func(*Term) *Term) *Term {
	return f.If(f.Less(x, f.n(0)), f.Neg(g(f.Neg(x))), g(x))
}

// HasFormula reports whether the function of package math may be a Math term.
func HasFormula(name string) bool { return formulas[name] != nil }

// Formula returns the definition of a Real Math term with the given operands.
func (b *Builder) Formula(t *Term, args []*Term) *Term {
	return formulas[t.Obj.Name()](formulary{b}, args...)
}
