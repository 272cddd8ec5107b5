package plan

import (
	"math"
	"math/big"

	"github.com/liftgen/liftgen/internal/term"
)

// A rounding is a Real as float64s compute it. To first order its error is at most
// steps·2⁻⁵³·size, and size is at least |value|. It has no value if that is not known.
type rounding struct {
	value, size *term.Term
	steps       int
	relative    bool // whether size is |value|
}

// tiny covers the error of a product that underflows.
const tiny = 0x1p-1021

// rounded returns the Real t, in a loop over x, as float64s compute it.
func (p *planner) rounded(t, x *term.Term) rounding {
	float := func(f float64) *term.Term { return p.Floating(term.FloatType, f) }
	relative := func(v *term.Term, steps int) rounding { return rounding{v, p.floatSize(v), steps, true} }
	switch {
	case t.Op == term.Const, t.Op == term.Convert && t.Args[0].Kind() == term.Float:
		return relative(p.Convert(t, term.FloatType), 0)
	case t.Op == term.Convert && t.Args[0].Bounds().Within(term.Int64s), !t.Uses(x):
		return relative(p.Convert(t, term.FloatType), 2)
	case t.Op == term.Pow && t.Args[1].Op == term.Const && t.Args[1].Kind() == term.Int && t.Args[1].Bounds().Within(smallPowers):
		return p.rounded(p.Mul(t.Args[0], p.Pow(t.Args[0], p.Plus(t.Args[1], -1))), x)
	}
	var args []rounding
	for _, arg := range t.Args {
		if arg.Kind() == term.Real {
			if args = append(args, p.rounded(arg, x)); args[len(args)-1].value == nil {
				return rounding{}
			}
		}
	}
	if len(args) == 0 {
		return rounding{}
	}
	a, b := args[0], args[len(args)-1]
	steps := a.steps + b.steps + 2
	// A product may have underflowed, which matters once it is scaled up.
	floor := func(r rounding) *term.Term {
		if r.value.Op == term.Mul || r.value.Op == term.Quo {
			return p.Add(r.size, float(tiny))
		}
		return r.size
	}
	switch t.Op {
	case term.Neg:
		return rounding{p.Neg(a.value), a.size, a.steps, a.relative}
	case term.Abs:
		return rounding{p.Unary(term.Abs, a.value), a.size, a.steps, a.relative}
	case term.If:
		return rounding{p.If(t.Args[0], a.value, b.value), p.If(t.Args[0], a.size, b.size), max(a.steps, b.steps), a.relative && b.relative}
	case term.Add:
		if a.steps+b.steps == 0 {
			return relative(p.Add(a.value, b.value), 1)
		}
		return rounding{p.Add(a.value, b.value), p.Add(a.size, b.size), max(a.steps, b.steps) + 1, false}
	case term.Mul, term.Scaled:
		r := rounding{p.Mul(a.value, b.value), p.Mul(floor(a), floor(b)), steps, false}
		if a.relative && b.relative && floor(a) == a.size && floor(b) == b.size {
			r = relative(r.value, steps)
		}
		if t.Op == term.Scaled {
			none := p.Eq(b.value, float(0))
			r.value, r.size = p.If(none, float(0), r.value), p.If(none, float(0), r.size)
		}
		return r
	case term.Quo:
		v := p.Quo(a.value, b.value)
		if a.steps+b.steps == 0 {
			return relative(v, 1)
		}
		return rounding{v, p.Quo(p.Add(floor(a), p.Mul(p.floatSize(v), floor(b))), p.floatSize(b.value)), steps, false}
	case term.Sqrt:
		v := p.Unary(term.Sqrt, a.value)
		return rounding{v, p.Quo(floor(a), v), steps, false}
	case term.Exp:
		v := p.Unary(term.Exp, a.value)
		return rounding{v, p.Mul(p.Add(v, float(tiny)), p.Add(a.size, float(1))), steps, false}
	case term.Log:
		v := p.Unary(term.Log, a.value)
		if a.steps == 0 {
			return relative(v, 2)
		}
		return rounding{v, p.Add(p.floatSize(v), p.Quo(floor(a), p.floatSize(a.value))), steps, false}
	case term.Special:
		if v := p.Node(term.Kernel, term.FloatType, term.Attr{Text: t.Text, N: 1}, p.Population(term.Range, p.Int(1)), a.value); t.Text == "Lgamma" && a.relative {
			return rounding{v, p.Add(p.floatSize(v), a.size, float(1)), 4 * steps, false}
		}
	}
	return rounding{}
}

var smallPowers = term.Interval{Lo: big.NewInt(2), Hi: big.NewInt(8)}

// floatSize returns |v|.
func (p *planner) floatSize(v *term.Term) *term.Term {
	if f, ok := v.Float64(); ok {
		return p.Floating(v.Type, math.Abs(f))
	} else if v.Op == term.Mul && v.Args[0] == v.Args[1] || v.Op == term.Abs {
		return v
	}
	return p.Unary(term.Abs, v)
}
