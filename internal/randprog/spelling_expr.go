package randprog

import (
	"cmp"
	"fmt"
	"go/token"
	"strings"
)

var (
	mirrored = map[token.Token]token.Token{
		token.EQL: token.EQL, token.NEQ: token.NEQ, token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
	}
	opposite = map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
	}
	dual = map[token.Token]token.Token{token.LAND: token.LOR, token.LOR: token.LAND}
)

// negate returns !e, without the ! where Go has another way to say it.
func negate(e expr) expr {
	switch e := e.(type) {
	case negation:
		return e.x
	case binary:
		if op, ok := opposite[e.op]; ok && !e.x.typ().isFloat() { // NaN is neither less nor at least
			return binary{e.x, op, e.y}
		}
	}
	return not(e)
}

// mayPanic reports whether evaluating e could panic.
func mayPanic(e expr) bool {
	switch e := e.(type) {
	case variable, literal:
		return false
	case negation:
		return mayPanic(e.x)
	case binary:
		return mayPanic(e.x) || mayPanic(e.y) || (e.op == token.QUO || e.op == token.REM) && !isLiteral(e.y)
	}
	return true
}

func (p *printer) expr(e expr) string { return p.operand(e, token.LowestPrec) }

func (p *printer) list(exprs []expr) string {
	var texts []string
	for _, e := range exprs {
		texts = append(texts, p.expr(e))
	}
	return strings.Join(texts, ", ")
}

// operand spells e, in parentheses if it binds less tightly than precedence.
func (p *printer) operand(e expr, precedence int) string {
	switch e := e.(type) {
	case variable:
		return e.name
	case literal:
		return e.text
	case negation:
		return "!" + p.operand(e.x, token.UnaryPrec)
	case pointee:
		return "(*" + p.expr(e.of) + ")"
	case selection:
		return p.expr(e.of) + "." + e.name
	case element:
		text := p.expr(e.of) + "[" + p.expr(e.index) + "]"
		return cmp.Or(p.aliases[text], text)
	case call:
		if e.receiver != nil {
			return p.expr(e.receiver) + "." + e.name + "(" + p.list(e.args) + ")"
		}
		return e.name + "(" + p.list(e.args) + ")"
	case binary:
		if op, ok := dual[e.op]; ok && p.choose(chooseDeMorgan, 3) == 1 {
			return "!(" + p.infix(binary{negate(e.x), op, negate(e.y)}) + ")"
		}
		if op, ok := mirrored[e.op]; ok && p.choose(chooseSwap, 3) == 1 {
			e = binary{e.y, op, e.x}
		}
		if e.op.Precedence() < precedence {
			return "(" + p.infix(e) + ")"
		}
		return p.infix(e)
	}
	panic(fmt.Sprintf("unknown expression %T", e))
}

func (p *printer) infix(e binary) string {
	return p.operand(e.x, e.op.Precedence()) + " " + e.op.String() + " " + p.operand(e.y, e.op.Precedence()+1)
}

// condition spells e, at times as a function of its own.
func (p *printer) condition(e expr) string {
	if p.choose(chooseOutline, 8) == 1 {
		return p.function(boolType, "return "+p.expr(e)+"\n")
	}
	return p.expr(e)
}
