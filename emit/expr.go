package emit

import (
	"go/token"
	"go/types"
	"math/big"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/liftgen/liftgen/internal/term"
)

// A form is the Go type that an expression for an Int has.
type form int

const (
	held    form = iota // as [function.typeOf] says: for an Int, the runtime's
	small               // int64
	word                // uint64
	literal             // an untyped constant that fits an int64
	user                // the integer type expr.goType
)

// An expr is a Go expression.
type expr struct {
	code   *jen.Statement
	prec   int // as in package token
	form   form
	goType types.Type // for the form user
	value  *big.Int   // for the form literal
	// weight counts operations, to keep lines short. A variable has none.
	weight int
	// name is set if the expression is a variable.
	name string
	// bare is the same constant without its conversion, for where the type is known.
	bare *jen.Statement
	// opposite is, for a condition, a better way to say its negation than with !.
	opposite *expr
	// parts are the components of a tuple that is not held in one value.
	parts []expr
}

func variable(name string, f form) expr {
	return expr{code: jen.Id(name), prec: token.HighestPrec, form: f, name: name}
}

func weigh(operands []expr) (weight int) {
	for _, e := range operands {
		weight += e.weight
	}
	return weight
}

func codes(es []expr) (list []jen.Code) {
	for _, e := range es {
		list = append(list, e.code)
	}
	return list
}

// operand returns e's code, in parentheses if it binds less tightly than prec.
func (e expr) operand(prec int) *jen.Statement {
	if e.prec < prec {
		return jen.Parens(e.code)
	}
	return jen.Add(e.code)
}

// assignable returns e's code for a place that gives it its type.
func (e expr) assignable() *jen.Statement {
	if e.bare != nil {
		return e.bare
	}
	return e.code
}

func (e expr) in(f form) expr {
	e.form = f
	return e
}

// call returns fn(args...).
func call(fn *jen.Statement, args ...expr) expr {
	return expr{code: fn.Call(codes(args)...), prec: token.HighestPrec, weight: 1 + weigh(args)}
}

// convert is call for what adds little to read.
func convert(fn *jen.Statement, e expr) expr {
	converted := call(fn, e)
	converted.weight = max(e.weight, 1)
	return converted
}

// method returns e.name(args...).
func (e expr) method(name string, args ...expr) expr {
	result := call(e.operand(token.HighestPrec).Dot(name), args...)
	result.weight += e.weight
	return result
}

func binary(x expr, op token.Token, y expr) expr {
	prec := op.Precedence()
	right := prec + 1
	if op == token.LAND || op == token.LOR {
		right = prec
	}
	return expr{code: x.operand(prec).Op(op.String()).Add(y.operand(right)), prec: prec, weight: 1 + x.weight + y.weight}
}

func unary(op token.Token, x expr) expr {
	return expr{code: jen.Op(op.String()).Add(x.operand(token.HighestPrec)), prec: token.UnaryPrec, weight: x.weight}
}

// raw wraps code that needs no parentheses.
func raw(code *jen.Statement) expr { return expr{code: code, prec: token.HighestPrec} }

var uint64s = term.ValuesOf(types.Typ[types.Uint64], "")

// formOf is the form of a variable that holds t.
func formOf(t *term.Term) form {
	switch {
	case t.Kind() != term.Int:
	case t.Bounds().Within(term.Int64s):
		return small
	case t.Bounds().Within(uint64s):
		return word
	}
	return held
}

func (g *function) formType(f form, typ *term.Type) *jen.Statement {
	switch f {
	case small:
		return jen.Int64()
	case word:
		return jen.Uint64()
	}
	return g.typeOf(typ)
}

// as returns e, a value of type typ, in the form f. To small it must fit, and
// to word it wraps.
func (g *function) as(f form, e expr, typ *term.Type) expr {
	switch {
	case typ.Kind == term.Record:
		return g.whole(e, typ)
	case typ.Kind != term.Int || e.form == f:
		return e
	case e.form == held && f == small:
		return e.method("Int64").in(f)
	case e.form == held:
		return e.method("Uint64").in(f)
	case f == held && (e.form == word || e.form == user && !term.ValuesOf(e.goType, "").Within(term.Int64s)):
		return convert(num("U"), g.as(word, e, typ))
	case f == held:
		return convert(num("I"), g.as(small, e, typ))
	case e.form == literal && f == word && e.value.Sign() < 0:
		return raw(jen.Id(new(big.Int).SetUint64(uint64(e.value.Int64())).String()))
	case e.form == literal:
		return e
	case e.form == user && (f == small && e.goType == types.Typ[types.Int64] || f == word && e.goType == types.Typ[types.Uint64]):
		return e.in(f)
	}
	converted := convert(g.formType(f, typ), e).in(f)
	converted.weight = e.weight
	return converted
}

// typed is as for the right of :=, where a constant would be an int.
func (g *function) typed(f form, e expr, t *term.Term) expr {
	if e = g.as(f, e, t.Type); e.form == literal || t.Op == term.Const && t.Kind() == term.Word {
		return convert(g.formType(f, t.Type), e).in(f)
	}
	return e
}

// whole returns a tuple as one value.
func (g *function) whole(e expr, typ *term.Type) expr {
	if e.parts == nil {
		return e
	}
	parts := slices.Clone(e.parts)
	for i, part := range parts {
		parts[i] = g.as(held, part, typ.Elems[i])
	}
	if len(parts) == 1 {
		return parts[0]
	}
	whole := raw(g.typeOf(typ).Values(codes(parts)...))
	whole.weight = 1 + weigh(parts)
	return whole
}

// parts returns the components of a tuple.
func (g *function) parts(e expr, typ *term.Type) (parts []expr) {
	switch {
	case e.parts != nil || len(typ.Elems) == 0:
		return e.parts
	case len(typ.Elems) == 1:
		return []expr{e}
	}
	for _, field := range g.recordOf(typ, "tuple", nil).fields {
		part := raw(e.operand(token.HighestPrec).Dot(field))
		part.weight = e.weight
		parts = append(parts, part)
	}
	return parts
}

func (g *function) ideal(t *term.Term) expr { return g.as(held, g.value(t), t.Type) }
func (g *function) int64(t *term.Term) expr { return g.as(small, g.value(t), t.Type) }

func (g *function) ideals(ts []*term.Term) (es []expr) {
	for _, t := range ts {
		es = append(es, g.ideal(t))
	}
	return es
}

func isBig(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}
