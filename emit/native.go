package emit

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/liftgen/liftgen/internal/term"
)

// native returns an operation on values of the user's types.
func (g *function) native(t *term.Term) expr {
	switch t.Op {
	case term.Import:
		return g.imported(t)
	case term.Export:
		return g.exported(t)
	case term.Global:
		return unary(token.AND, raw(g.object(t.Obj)))
	case term.Zero:
		return g.zero(t.Type)
	case term.Field:
		return g.selectFrom(t.Args[0], func(code *jen.Statement) *jen.Statement { return code.Dot(t.Text) })
	case term.Deref:
		if t.Args[0].Op == term.Global {
			return raw(g.object(t.Args[0].Obj))
		}
		return unary(token.MUL, g.pointer(t.Args[0]))
	case term.Index:
		return g.index(t)
	case term.Call:
		return g.call(t)
	case term.Compose:
		return g.compose(t)
	}
	args := g.ideals(t.Args[:1])
	switch t.Op {
	case term.Slice:
		return call(kernel("Substring"), args[0], g.int64(t.Args[1]), g.int64(t.Args[2]))
	case term.Len, term.Cap:
		e := convert(jen.Id(map[term.Op]string{term.Len: "len", term.Cap: "cap"}[t.Op]), args[0])
		if t.Args[0].Op == term.Const {
			e = convert(jen.Int(), e)
		}
		e.form, e.goType = user, types.Typ[types.Int]
		return e
	case term.IsNil:
		e, not := binary(args[0], token.EQL, raw(jen.Nil())), binary(args[0], token.NEQ, raw(jen.Nil()))
		e.opposite, not.opposite = &not, &e
		return e
	case term.Cast:
		return g.cast(t.Type.Go, args[0])
	case term.Box:
		return call(jen.Id("new"), args[0])
	}
	args = append(args, g.ideals(t.Args[1:])...)
	switch t.Op {
	case term.Concat:
		return binary(args[0], token.ADD, args[1])
	case term.Lookup:
		e := raw(args[0].operand(token.HighestPrec).Index(args[1].code))
		e.weight = 1 + weigh(args)
		return e
	case term.Contains:
		return call(kernel("Has"), args...)
	case term.Native:
		if len(args) == 1 {
			return unary(token.Token(t.N), args[0])
		}
		return binary(args[0], token.Token(t.N), args[1])
	}
	panic(fmt.Sprintf("unexpected term %v", t))
}

// cast returns Go's conversion of e to typ.
func (g *function) cast(typ types.Type, e expr) expr {
	code := g.goType(typ)
	switch typ.(type) {
	case *types.Pointer, *types.Signature, *types.Chan:
		code = jen.Parens(code)
	}
	return convert(code, e)
}

func (g *function) zero(typ *term.Type) expr {
	if typ.Kind != term.Opaque {
		return unary(token.MUL, call(jen.Id("new"), raw(g.typeOf(typ))))
	}
	if _, generic := types.Unalias(typ.Go).(*types.TypeParam); !generic {
		switch typ.Go.Underlying().(type) {
		case *types.Struct, *types.Array:
			return expr{code: g.goType(typ.Go).Values(), prec: token.LowestPrec}
		case *types.Basic:
		default:
			e := g.cast(typ.Go, raw(jen.Nil()))
			e.bare = jen.Nil()
			return e
		}
	}
	return unary(token.MUL, call(jen.Id("new"), raw(g.goType(typ.Go))))
}

// pointer returns p, made safe to follow.
func (g *function) pointer(p *term.Term) expr {
	if p.Op == term.Box || p.Op == term.Export || g.region.hasChecked(p) {
		return g.value(p)
	}
	return convert(kernel("NonNil"), g.value(p))
}

// selectFrom applies a selector or an index, which follows a pointer by itself.
func (g *function) selectFrom(t *term.Term, selector func(*jen.Statement) *jen.Statement) expr {
	var x expr
	if _, isPlain := t.Type.Go.(*types.TypeParam); t.Op == term.Deref && t.Args[0].Op != term.Global && !isPlain {
		x = g.pointer(t.Args[0])
	} else {
		x = g.value(t)
	}
	e := raw(selector(x.operand(token.HighestPrec)))
	e.weight = x.weight
	return e
}

func (g *function) index(t *term.Term) expr {
	x, i := t.Args[0], t.Args[1]
	if x.Kind() == term.String {
		return call(kernel("Byte"), g.value(x), g.int64(i))
	}
	if d := i.Domain; d != nil && d.Op == term.Range && d.Args[0].Op == term.Len && d.Args[0].Args[0] == x { // it cannot be out of range
		slice := g.value(x)
		e := raw(slice.operand(token.HighestPrec).Index(g.int64(i).code))
		e.weight = 1 + slice.weight
		return e
	}
	if x.Kind() == term.Opaque {
		if array, ok := arrayOf(x.Type.Go); ok {
			if n, constant := i.Int64(); constant && 0 <= n && n < array.Len() {
				return g.selectFrom(x, func(code *jen.Statement) *jen.Statement { return code.Index(g.value(i).code) })
			}
			whole := func(code *jen.Statement) *jen.Statement { return code.Index(jen.Empty(), jen.Empty()) }
			if !addressable(x) {
				return call(kernel("At"), raw(whole(jen.New(g.value(x).code))), g.int64(i))
			}
			return call(kernel("At"), g.selectFrom(x, whole), g.int64(i))
		}
	}
	return call(kernel("At"), g.value(x), g.int64(i))
}

// arrayOf returns t as an array type, also if it is a type parameter that allows only that.
func arrayOf(t types.Type) (*types.Array, bool) {
	switch u := t.Underlying().(type) {
	case *types.Interface:
		return arrayOf(u.EmbeddedType(0))
	case *types.Union:
		return arrayOf(u.Term(0).Type())
	}
	array, ok := t.Underlying().(*types.Array)
	return array, ok
}

func addressable(t *term.Term) bool {
	return t.Op == term.Var || t.Op == term.Deref || t.Op == term.Field && addressable(t.Args[0])
}

func (g *function) call(t *term.Term) expr {
	args := g.ideals(t.Args)
	fn, isFunc := t.Obj.(*types.Func)
	var e expr
	switch {
	case !isFunc:
		e = g.extreme(t.Obj.Name(), args)
	case fn.Signature().Recv() != nil:
		e = args[0].method(fn.Name(), args[1:]...)
	default:
		e = call(g.object(fn), args...)
	}
	if t.Kind() != term.Record {
		return e
	}
	results := expr{parts: make([]expr, len(t.Type.Elems))}
	for i := range results.parts {
		if results.parts[i] = variable("_", held); slices.Contains(g.projects[t], i) {
			results.parts[i] = variable(g.local(fn.Signature().Results().At(i).Name()), held)
		}
	}
	g.add(jen.List(codes(results.parts)...).Op(":=").Add(e.code))
	return results
}

func (g *function) compose(t *term.Term) expr {
	var elems []jen.Code
	args := g.ideals(t.Args)
	s, isStruct := t.Type.Go.Underlying().(*types.Struct)
	for i, arg := range args {
		if !isStruct {
			elems = append(elems, arg.assignable())
		} else if name := s.Field(i).Name(); name != "_" {
			elems = append(elems, jen.Id(name).Op(":").Add(arg.assignable()))
		}
	}
	return expr{code: g.goType(t.Type.Go).Values(elems...), prec: token.LowestPrec, weight: 1 + weigh(args)}
}

func (g *function) imported(t *term.Term) expr {
	x := t.Args[0]
	if isBig(x.Type.Go) {
		var pointer expr
		if x.Op == term.Deref {
			pointer = g.value(x.Args[0]) // the runtime takes nil for 0
		} else {
			pointer = call(jen.Id("new"), g.value(x))
		}
		return convert(g.run().Dot(map[term.Kind]string{term.Int: "Int", term.Rat: "Rat"}[t.Kind()]), pointer)
	}
	e := g.value(x)
	e.name = ""
	_, isBasic := x.Type.Go.(*types.Basic)
	_, generic := types.Unalias(x.Type.Go).(*types.TypeParam)
	switch {
	case t.Kind() == term.Int && generic:
		return convert(g.formType(formOf(t), t.Type), e).in(formOf(t))
	case t.Kind() == term.Int:
		e.form, e.goType = user, x.Type.Go
	case !isBasic:
		return convert(g.typeOf(t.Type), e)
	}
	return e
}

func (g *function) exported(t *term.Term) expr {
	x, typ := t.Args[0], t.Type.Go
	e := g.value(x)
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		e = g.as(held, e, x.Type).method("Big")
		if typ == pointer {
			return e
		}
		return g.cast(typ, e)
	}
	basic, _ := typ.(*types.Basic)
	switch x.Kind() {
	case term.Int:
		return g.exportedInt(t, e)
	case term.Real:
		e = convert(g.reals().Dot("Float64"), e)
	}
	if basic != nil && basic.Kind() != types.Float32 && basic.Info()&types.IsComplex == 0 {
		return e
	}
	if _, generic := types.Unalias(typ).(*types.TypeParam); generic && x.Op == term.Const {
		e = convert(g.typeOf(x.Type), e) // as a constant, it might not suit every instance
		return g.cast(typ, call(kernel("Variable"), e))
	}
	return g.cast(typ, e)
}

func (g *function) exportedInt(t *term.Term, e expr) expr {
	x, typ := t.Args[0], t.Type.Go
	basic, isBasic := typ.Underlying().(*types.Basic)
	switch unsigned := t.Text == term.Unsigned; {
	case e.form == user && types.Identical(e.goType, typ):
		return e.in(held)
	case e.form == literal && x.Fits(typ):
		converted := g.cast(typ, e)
		converted.bare = e.code
		return converted
	case unsigned && (e.form == held || e.form == literal):
		return g.cast(typ, g.as(word, g.as(held, e, x.Type), x.Type))
	case unsigned && e.form == word && typ == types.Typ[types.Uint64], e.form == small && typ == types.Typ[types.Int64]:
		return e.in(held)
	case unsigned, e.form != held && (x.Fits(typ) || isBasic && basic.Kind() == types.Int64 && formOf(x) == small):
		return g.cast(typ, e)
	}
	return convert(num("Fit").Types(g.goType(typ)), g.as(held, e, x.Type))
}

// narrowed returns the Word e as the Int t, which is reduced to an unsigned type.
func (g *function) narrowed(e expr, t *term.Term) expr {
	if t.Args[0].Op == term.Const {
		e = call(kernel("Variable").Types(jen.Uint64()), e)
	}
	if t.Go == types.Typ[types.Uint64] {
		return e.in(word)
	}
	e = g.cast(t.Go, e)
	if _, generic := t.Go.(*types.TypeParam); generic {
		return convert(jen.Uint64(), e).in(word)
	}
	e.form, e.goType = user, t.Go
	return e
}
