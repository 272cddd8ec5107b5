package randprog

import (
	"fmt"
	"strings"
)

func (s loop) spell(p *printer, _ position) string {
	clause, body := s.over.spell(p, s)
	text := "for " + clause + " {\n" + body + "}"
	if mentions(body, label(s.x)) {
		return label(s.x) + ":\n" + text
	}
	return text
}

// turn spells the body of l, which may use some variables besides the loop's own.
func (p *printer) turn(l loop, others ...variable) string {
	outer := len(p.scope)
	p.declare(append(others, l.x)...)
	body := p.block(l.body, position{loop: l.x, last: true})
	p.scope = p.scope[:outer]
	return body
}

// rangeClause declares only those variables that the body uses.
func rangeClause(key, value variable, over, body string) string {
	names := []string{"_"}
	if mentions(body, key.name) {
		names[0] = key.name
	}
	if mentions(body, value.name) {
		names = append(names, value.name)
	} else if names[0] == "_" {
		return "range " + over
	}
	return strings.Join(names, ", ") + " := range " + over
}

func (d span) spell(p *printer, l loop) (clause, body string) {
	from, to := "0", p.expr(d.to)
	if d.from != nil {
		from = p.expr(d.from)
	}
	switch {
	case d.backward:
		return fmt.Sprintf("%s := %s - 1; %[1]s >= %[3]s; %[1]s--", l.x.name, to, from), p.turn(l)
	case d.from != nil || p.choose(chooseClause, 2) == 1:
		test := []string{"%[1]s < %[3]s", "%[3]s > %[1]s", "%[1]s <= %[3]s - 1"}[p.choose(chooseSwap, 3)]
		return fmt.Sprintf("%[1]s := %[2]s; "+test+"; %[1]s++", l.x.name, from, to), p.turn(l)
	}
	if size, ok := d.to.(call); ok && size.name == "len" && !p.program.writes && p.choose(chooseElement, 3) > 0 {
		slice := p.expr(size.args[0])
		value, indexed := variable{l.x.name + "Item", elementType(size.args[0].typ())}, slice+"["+l.x.name+"]"
		p.aliases[indexed] = value.name
		defer delete(p.aliases, indexed)
		body = p.turn(l, value)
		return rangeClause(l.x, value, slice, body), body
	}
	body = p.turn(l)
	return rangeClause(l.x, variable{}, to, body), body
}

func (d membership) spell(p *printer, l loop) (clause, body string) {
	if p.choose(chooseMembers, 2) == 1 {
		l.body = block(when(has(d.set, l.x), l.body...))
		return span{to: d.size}.spell(p, l)
	}
	body = p.turn(l)
	return rangeClause(l.x, variable{}, p.expr(d.set)+".All()", body), body
}

func (d sequence) spell(p *printer, l loop) (clause, body string) {
	body = p.turn(l, d.value)
	return rangeClause(l.x, d.value, p.expr(d.of), body), body
}
