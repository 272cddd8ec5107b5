package randprog

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// A position is where a statement stands.
type position struct {
	loop     variable // that of the innermost loop
	last     bool     // whether the turn ends after the statement
	inSwitch bool     // whether a plain break would leave a switch
}

func (p *printer) block(body []stmt, pos position) string {
	outer := len(p.scope)
	texts, declared := make([]string, len(body)), make([][]variable, len(body))
	for i, s := range body {
		here, before := pos, len(p.scope)
		here.last = pos.last && i == len(body)-1
		texts[i] = s.spell(p, here) + "\n"
		declared[i] = slices.Clone(p.scope[before:])
	}
	p.scope = p.scope[:outer]
	var text string
	for i := range slices.Backward(body) {
		for _, v := range declared[i] {
			if !mentions(text, v.name) {
				text = "_ = " + v.name + "\n" + text
			}
		}
		text = texts[i] + text
	}
	return text
}

func (s let) spell(p *printer, _ position) string {
	defer p.declare(s.v)
	return s.v.name + " := " + p.expr(s.value)
}

func (s lookUp) spell(p *printer, _ position) string {
	defer p.declare(s.v, s.ok)
	return s.v.name + ", " + s.ok.name + " := " + p.expr(s.in)
}

func (s assign) spell(p *printer, _ position) string {
	return p.expr(s.target) + " = " + p.expr(s.value)
}

func (s leave) spell(p *printer, _ position) string {
	if s.values == nil {
		return "return " + p.list(p.program.results)
	}
	return "return " + p.list(s.values)
}

func label(x variable) string { return x.name + "Loop" }

func (s jump) spell(_ *printer, pos position) string {
	if s.x != pos.loop || s.keyword == token.BREAK && pos.inSwitch {
		return s.keyword.String() + " " + label(s.x)
	}
	return s.keyword.String()
}

func (s branch) spell(p *printer, pos position) string {
	if s.otherwise != nil && p.choose(chooseInverse, 3) == 1 {
		s = branch{negate(s.cond), s.otherwise, s.then}
	}
	if both, ok := s.cond.(binary); ok && both.op == token.LAND && s.otherwise == nil && p.choose(chooseNesting, 3) == 1 {
		s = branch{cond: both.x, then: block(when(both.y, s.then...))}
	}
	switch {
	case pos.last && p.choose(chooseContinue, 2) == 1:
		skip := p.block(s.otherwise, position{loop: pos.loop, inSwitch: pos.inSwitch})
		return fmt.Sprintf("if %s {\n%scontinue\n}\n%s", p.condition(negate(s.cond)), skip, strings.TrimSpace(p.block(s.then, pos)))
	case p.choose(chooseSwitch, 4) == 1:
		return s.asSwitch(p, pos)
	case s.otherwise == nil:
		return fmt.Sprintf("if %s {\n%s}", p.condition(s.cond), p.block(s.then, pos))
	}
	return fmt.Sprintf("if %s {\n%s} else {\n%s}", p.condition(s.cond), p.block(s.then, pos), p.block(s.otherwise, pos))
}

func (s branch) asSwitch(p *printer, pos position) string {
	pos.inSwitch = true
	tag, cond := "", s.cond
	if equal, ok := cond.(binary); ok && equal.op == token.EQL && !isLiteral(equal.x) {
		tag, cond = p.expr(equal.x), equal.y
	}
	text := fmt.Sprintf("switch %s {\ncase %s:\n%s", tag, p.expr(cond), p.block(s.then, pos))
	if s.otherwise != nil {
		text += "default:\n" + p.block(s.otherwise, pos)
	}
	return text + "}"
}

func (s fold) spell(p *printer, pos position) string {
	t, form := s.target.typ(), p.choose(chooseUpdate, 3)
	target := p.expr(s.target)
	switch {
	case t.isBig():
		return s.big(p, form)
	case t == boolType:
		return s.logical(form).spell(p, pos)
	case s.op == least || s.op == most:
		if form == 1 && !t.isFloat() { // of floats, only the built-in passes on a NaN
			return improve(s.target, s.op, s.value).spell(p, pos)
		} else if form == 2 {
			return fmt.Sprintf("%s = %s(%s, %[1]s)", target, s.op, p.expr(s.value))
		}
		return fmt.Sprintf("%s = %s(%[1]s, %[3]s)", target, s.op, p.expr(s.value))
	case form == 1:
		return fmt.Sprintf("%s = %[1]s %s %s", target, s.op, p.operand(s.value, token.UnaryPrec))
	case form == 2:
		return fmt.Sprintf("%s = %s %s %[1]s", target, p.operand(s.value, token.UnaryPrec), s.op)
	case s.op == sum && s.value == num(1):
		return target + "++"
	}
	return fmt.Sprintf("%s %s= %s", target, s.op, p.expr(s.value))
}

// improve returns a minimum or a maximum as a test and an assignment.
func improve(best expr, op foldOp, value expr) stmt {
	if op == least {
		return when(lt(value, best), assign{best, value})
	}
	return when(gt(value, best), assign{best, value})
}

func (s fold) logical(form int) stmt {
	update, open, decisive, decided := or(s.target, s.value), not(s.target), s.value, yes
	if s.op == every {
		update, open, decisive, decided = and(s.target, s.value), s.target, negate(s.value), no
	}
	switch {
	case form == 0:
		return assign{s.target, update}
	case form == 1 && !mayPanic(s.value):
		return when(decisive, assign{s.target, decided})
	}
	return when(and(open, decisive), assign{s.target, decided})
}

var bigMethods = map[foldOp]string{sum: "Add", product: "Mul", bitXor: "Xor", bitAnd: "And", bitOr: "Or"}

func (s fold) big(p *printer, form int) string {
	target, value := p.expr(s.target), p.expr(s.value)
	switch {
	case s.op == least:
		return fmt.Sprintf("if %s.Cmp(%s) < 0 {\n%[2]s.Set(%[1]s)\n}", value, target)
	case s.op == most:
		return fmt.Sprintf("if %s.Cmp(%s) > 0 {\n%[2]s.Set(%[1]s)\n}", value, target)
	case form == 1:
		return fmt.Sprintf("%s.%s(%s, %[1]s)", target, bigMethods[s.op], value)
	}
	return fmt.Sprintf("%s.%s(%[1]s, %[3]s)", target, bigMethods[s.op], value)
}

func (s compute) spell(p *printer, pos position) string {
	steps := append(block(let{s.v, s.start}), s.body...)
	if p.choose(chooseOutline, 3) == 1 {
		return p.outlined(s.v, append(steps, leave{[]expr{s.v}}))
	}
	return p.inline(steps, pos)
}

// outlined declares v as the result of a function with this body.
func (p *printer) outlined(v variable, body []stmt) string {
	defer p.declare(v)
	return v.name + " := " + p.function(v.t, p.block(body, position{}))
}

// inline spells steps whose declarations outlive them.
func (p *printer) inline(steps []stmt, pos position) string {
	pos.last = false
	var lines []string
	for _, s := range steps {
		lines = append(lines, s.spell(p, pos))
	}
	return strings.Join(lines, "\n")
}

func (s search) spell(p *printer, pos position) string {
	ending := func(last stmt) loop { return loop{s.in.x, s.in.over, append(slices.Clone(s.in.body), last)} }
	switch form := p.choose(chooseFlag, 3); {
	case form == 1:
		return p.outlined(s.found, block(ending(when(s.cond, leave{[]expr{yes}})), leave{[]expr{no}}))
	case form == 2 && s.in.body == nil: // a body might panic in the turns that a break forestalls
		return p.inline(block(let{s.found, no}, ending(fold{s.found, some, s.cond})), pos)
	}
	return p.inline(block(let{s.found, no}, ending(when(s.cond, assign{s.found, yes}, jump{token.BREAK, s.in.x}))), pos)
}
