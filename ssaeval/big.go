package ssaeval

import (
	"go/token"
	"go/types"
	"math/big"

	"github.com/liftgen/liftgen/internal/term"
)

// big evaluates a call of package math/big, or returns nil if it is not one that
// the evaluator understands. A big.Int or big.Rat is one term in a cell, so
// pointers to it alias just as they do in Go.
func (ev *evaluator) big(st *state, fn *types.Func, args []value) value {
	sig := fn.Signature()
	if sig.Recv() == nil {
		var content *term.Term
		switch fn.Name() {
		case "NewInt":
			content = ev.termOf(st, args[0])
		case "NewRat":
			content = ev.fraction(st, ev.termOf(st, args[0]), ev.termOf(st, args[1]))
		default:
			return nil
		}
		return ev.allocate(st, sig.Results().At(0).Type(), "", content)
	}
	typ := ev.bigOf(sig.Recv().Type())
	if typ == nil {
		return nil
	}
	c := bigCall{ev, st, typ, sig, args}
	if result := c.query(fn.Name()); result != nil {
		return result
	}
	if content := c.operation(fn.Name()); content != nil {
		ev.store(st, args[0], content)
		return args[0]
	}
	return c.other(fn.Name())
}

// A bigCall is a call of a method of *big.Int or *big.Rat.
type bigCall struct {
	*evaluator
	st   *state
	typ  *term.Type
	sig  *types.Signature
	args []value // the receiver first
}

// arg returns the number that an argument is or points to.
func (c bigCall) arg(i int) *term.Term {
	if t, ok := c.args[i].(*term.Term); ok {
		return t
	}
	return c.termOf(c.st, c.deref(c.st, c.args[i]))
}

func (ev *evaluator) checkDivisor(st *state, y *term.Term) {
	ev.panicIf(st, ev.Eq(y, ev.ZeroOf(y.Type)), ev.Export(ev.Export(ev.String("division by zero"), types.Typ[types.String], ""), anyType, ""))
}

func (ev *evaluator) fraction(st *state, x, y *term.Term) *term.Term {
	ev.checkDivisor(st, y)
	return ev.Quo(ev.Convert(x, term.RatType), ev.Convert(y, term.RatType))
}

var (
	bigOperators = map[string]token.Token{
		"Add": token.ADD, "Sub": token.SUB, "Mul": token.MUL, "Lsh": token.SHL, "Rsh": token.SHR,
		"And": token.AND, "Or": token.OR, "Xor": token.XOR, "AndNot": token.AND_NOT,
	}
	bigDivisions = map[string]term.Op{"Quo": term.Quo, "Rem": term.Rem, "Div": term.Div, "Mod": term.Mod}
)

// operation returns what a method of the form z.Op(…) stores in z, or nil.
func (c bigCall) operation(name string) *term.Term {
	if op, ok := bigOperators[name]; ok {
		return c.arithmetic(c.st, op, c.arg(1), c.arg(2))
	}
	if op, ok := bigDivisions[name]; ok {
		return c.divide(op, c.arg(1), c.arg(2))
	}
	switch name {
	case "Set", "SetInt", "SetInt64", "SetUint64":
		return c.Convert(c.arg(1), c.typ)
	case "SetFrac", "SetFrac64":
		return c.fraction(c.st, c.arg(1), c.arg(2))
	case "Neg":
		return c.Neg(c.arg(1))
	case "Not":
		return c.Plus(c.Neg(c.arg(1)), -1)
	case "Abs":
		return c.Unary(term.Abs, c.arg(1))
	case "Inv":
		return c.divide(term.Quo, c.Number(c.typ, 1), c.arg(1))
	case "Sqrt":
		c.fault(c.st, c.Less(c.arg(1), c.Int(0)), "square root of negative number")
		return c.Unary(term.Sqrt, c.arg(1))
	case "Exp":
		return c.exp()
	case "GCD":
		if c.isNil(c.st, c.args[1]) == c.True && c.isNil(c.st, c.args[2]) == c.True {
			return c.Binary(term.GCD, c.arg(3), c.arg(4))
		}
	case "Binomial":
		n, k := c.arg(1), c.arg(2)
		odd := c.Trap(term.IntType, "big.Int.Binomial is called with a negative argument")
		return c.If(c.Less(n, k), c.Int(0), c.If(c.Less(k, c.Int(0)), odd, c.Choose(term.IntType, n, k)))
	case "MulRange":
		i := c.Element("i", c.Population(term.Range, c.Plus(c.Sub(c.arg(2), c.arg(1)), 1)))
		c.Site = &term.Site{Pos: c.Site.Pos, Within: &term.Site{Pos: c.Site.Pos, Within: c.Site.Within, Callee: name}}
		return c.Fold(term.Monoid{Op: term.Mul}, i, c.Add(c.arg(1), i))
	}
	return nil
}

func (c bigCall) divide(op term.Op, x, y *term.Term) *term.Term {
	c.checkDivisor(c.st, y)
	if op == term.Quo {
		return c.Quo(x, y)
	}
	return c.Binary(op, x, y)
}

func (c bigCall) exp() *term.Term {
	x, n := c.arg(1), c.arg(2)
	m := c.If(c.isNil(c.st, c.args[3]), c.Int(0), c.termOf(c.st, c.contents(c.st, c.args[3])))
	modular := c.If(c.Less(n, c.Int(0)),
		c.Trap(term.IntType, "big.Int.Exp is called with a modulus and a negative exponent"),
		c.Node(term.PowMod, term.IntType, term.Attr{}, x, n, m))
	return c.If(c.Eq(m, c.Int(0)), c.Pow(x, c.Size(n)), modular)
}

// query evaluates the methods that only read their receiver, or returns nil.
func (c bigCall) query(name string) value {
	within := func(lo, hi *big.Int) *term.Term { return c.ascending(c.BigInt(lo), c.arg(0), c.BigInt(hi)) }
	switch name {
	case "Cmp":
		return c.Cmp(c.arg(0), c.arg(1))
	case "CmpAbs":
		return c.Cmp(c.Unary(term.Abs, c.arg(0)), c.Unary(term.Abs, c.arg(1)))
	case "Sign":
		return c.Cmp(c.arg(0), c.Number(c.typ, 0))
	case "Int64":
		return c.arg(0)
	case "Uint64": // of the absolute value, as math/big has it
		return c.Wrap(c.Unary(term.Abs, c.arg(0)), types.Typ[types.Uint64])
	case "IsInt64":
		return within(term.Int64s.Lo, term.Int64s.Hi)
	case "IsUint64":
		values := term.ValuesOf(types.Typ[types.Uint64], "")
		return within(values.Lo, values.Hi)
	case "BitLen":
		return c.Unary(term.BitLen, c.arg(0))
	case "Bit":
		return c.Binary(term.Mod, c.arithmetic(c.st, token.SHR, c.arg(0), c.arg(1)), c.Int(2))
	case "IsInt":
		return c.Eq(c.Unary(term.Denom, c.arg(0)), c.Int(1))
	case "Num", "Denom":
		op := map[string]term.Op{"Num": term.Numer, "Denom": term.Denom}[name]
		part := c.allocate(c.st, c.sig.Results().At(0).Type(), "", c.Unary(op, c.arg(0)))
		part.cell.frozen = &term.Refusal{Category: term.Alias, Reason: "this writes to a big.Rat through its " + name + "; write to a copy"}
		c.refs(c.st, c.args[0], func(r *ref, _ *term.Term) value {
			if r.cell != nil {
				link(part.cell, r.cell)
			}
			return record{}
		})
		return part
	case "Float64":
		x := c.Convert(c.arg(0), term.RatType)
		rounded := c.Convert(c.Convert(x, term.FloatType), term.RatType)
		if c.typ == term.IntType {
			return record{c.Convert(x, term.RealType), c.Cmp(rounded, x)}
		}
		return record{c.Convert(x, term.RealType), c.Eq(rounded, x)}
	}
	return nil
}

// other evaluates the methods that store and have some other result, or returns nil.
func (c bigCall) other(name string) value {
	switch name {
	case "QuoRem", "DivMod":
		x, y := c.arg(1), c.arg(2)
		quotient, rest := c.divide(bigDivisions[name[:3]], x, y), c.divide(bigDivisions[name[3:]], x, y)
		c.store(c.st, c.args[0], quotient)
		c.store(c.st, c.args[3], rest)
		return record{c.args[0], c.args[3]}
	case "SetFloat64":
		f := c.Machine(c.arg(1))
		c.store(c.st, c.args[0], c.If(c.Finite(f), c.Convert(f, term.RatType), c.arg(0)))
		return c.merge(c.Finite(f), c.args[0], c.zero(c.sig.Recv().Type()))
	case "SetString":
		if content := c.parse(); content != nil {
			c.store(c.st, c.args[0], content)
			return record{c.args[0], c.True}
		}
	}
	return nil
}

// parse returns the number in a constant string, or nil.
func (c bigCall) parse() *term.Term {
	text := c.arg(1)
	if text.Op != term.Const {
		return nil
	}
	if c.typ == term.RatType {
		if r, ok := new(big.Rat).SetString(text.Text); ok {
			return c.fraction(c.st, c.BigInt(r.Num()), c.BigInt(r.Denom()))
		}
	} else if base, ok := c.arg(2).Int64(); ok && (base == 0 || 2 <= base && base <= big.MaxBase) {
		if n, ok := new(big.Int).SetString(text.Text, int(base)); ok {
			return c.BigInt(n)
		}
	}
	return nil
}
