package randprog

import (
	"go/token"
	"strconv"
	"strings"
)

// This file has the shorthand in which the grammar builds trees.

var (
	yes  = literal{"true", boolType}
	no   = literal{"false", boolType}
	unit = decimal("1.0")
)

func num(n int) expr           { return literal{strconv.Itoa(n), intType} }
func decimal(text string) expr { return literal{text, floatType} }

// arith leaves no sum or product of constants, which the compiler might find out of range.
func arith(x expr, op token.Token, y expr) expr {
	if isLiteral(x) && isLiteral(y) {
		return x
	}
	return binary{x, op, y}
}

func isLiteral(e expr) bool {
	_, ok := e.(literal)
	return ok
}

func add(x, y expr) expr { return arith(x, token.ADD, y) }
func sub(x, y expr) expr { return arith(x, token.SUB, y) }
func mul(x, y expr) expr { return arith(x, token.MUL, y) }
func quo(x, y expr) expr { return arith(x, token.QUO, y) }
func rem(x, y expr) expr { return arith(x, token.REM, y) }
func eq(x, y expr) expr  { return binary{x, token.EQL, y} }
func ne(x, y expr) expr  { return binary{x, token.NEQ, y} }
func lt(x, y expr) expr  { return binary{x, token.LSS, y} }
func gt(x, y expr) expr  { return binary{x, token.GTR, y} }
func ge(x, y expr) expr  { return binary{x, token.GEQ, y} }
func and(x, y expr) expr { return binary{x, token.LAND, y} }
func or(x, y expr) expr  { return binary{x, token.LOR, y} }
func not(x expr) expr    { return negation{x} }

func apply(t typ, name string, args ...expr) expr { return call{name: name, args: args, t: t} }
func length(of expr) expr                         { return apply(intType, "len", of) }
func has(set, x expr) expr                        { return call{set, "Has", []expr{x}, boolType} }
func sizeOf(set expr) expr                        { return call{set, "Len", nil, intType} }
func at(f, x expr) expr                           { return call{f, "At", []expr{x}, intType} }

// convert returns the integer e as a value of any numeric type.
func convert(t typ, e expr) expr {
	switch l, isLiteral := e.(literal); {
	case t == e.typ():
		return e
	case t == bigIntType:
		return apply(t, "big.NewInt", convert(int64Type, e))
	case t == bigRatType:
		return apply(t, "big.NewRat", convert(int64Type, e), num(1))
	case isLiteral:
		return literal{string(t) + "(" + l.text + ")", t}
	}
	return apply(t, string(t), e)
}

func sliceOf(t typ) typ { return "[]" + t }
func mapOf(t typ) typ   { return "map[int]" + t }

// elementType returns the type of the elements of a slice, an array or a map.
func elementType(t typ) typ { return t[strings.Index(string(t), "]")+1:] }

func empty(t typ) expr { return literal{string(t) + "{}", t} }

func makeSlice(t typ, n expr) expr {
	return apply(sliceOf(t), "make", literal{text: string(sliceOf(t))}, n)
}

func block(body ...stmt) []stmt         { return body }
func when(cond expr, then ...stmt) stmt { return branch{cond: cond, then: then} }
func increment(target expr) stmt        { return fold{target, sum, num(1)} }

func upTo(x variable, n expr, body ...stmt) loop { return loop{x, span{to: n}, body} }
