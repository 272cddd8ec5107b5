package emit

import (
	"go/token"
	"math"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/liftgen/liftgen/internal/term"
)

// totals returns the parts of a Totals. It adds up floats a batch at a time.
func (g *function) totals(t *term.Term) expr {
	inner, bodies := g.places[t].inner[0], t.Body()
	g.prepare(inner)
	n := g.ideal(t.Args[0].Args[0])
	result := expr{parts: make([]expr, len(bodies))}
	totals, batches := make([]string, len(bodies)), make([]string, len(bodies))
	for i, body := range bodies {
		totals[i] = g.local(map[term.Kind]string{term.Bool: "found", term.Int: "count", term.Float: "extreme", term.Handle: "tally"}[t.Type.Elems[i].Kind])
		result.parts[i] = variable(totals[i], formOf(body))
		if body.Op == term.Extreme {
			g.add(jen.Id(totals[i]).Op(":=").Add(float(math.Inf(map[term.Op]int{term.Min: +1, term.Max: -1}[body.Monoid])).code))
		} else {
			g.add(jen.Var().Id(totals[i]).Add(g.formType(formOf(body), t.Type.Elems[i])))
		}
		if body.Kind() != term.Float && !slices.Contains(g.projects[t], i) {
			g.add(jen.Id("_").Op("=").Id(totals[i]))
		}
	}
	outer := len(g.locals)
	lo, hi, x := g.local("lo"), g.local("hi"), g.local(hint(t.Vars[0]))
	g.values[t.Vars[0]] = variable(x, small)
	var before, after []jen.Code
	for i, typ := range t.Type.Elems {
		if typ.Kind == term.Handle {
			batches[i] = g.local("batch")
			before = append(before, jen.Id(batches[i]))
			after = append(after, jen.Id(totals[i]).Dot("Add").Call(jen.Id(batches[i])))
		}
	}
	ranges := "Stretches"
	if len(before) > 0 {
		ranges = "Batches"
		before = []jen.Code{jen.Var().List(before...).Float64()}
	}
	turn := g.within(inner, func() {
		for i, body := range bodies {
			if body.Op == term.Extreme {
				g.keepExtreme(variable(totals[i], held), body)
				continue
			}
			switch e := g.value(body); body.Kind() {
			case term.Bool:
				g.add(jen.If(e.code).Block(jen.Id(totals[i]).Op("=").True()))
			case term.Int:
				g.add(jen.Id(totals[i]).Op("+=").Add(g.as(small, e, body.Type).code))
			default:
				g.add(jen.Id(batches[i]).Op("+=").Add(e.code))
			}
		}
	})
	loop := jen.For(jen.Id(x).Op(":=").Id(lo), jen.Id(x).Op("<").Id(hi), jen.Id(x).Op("++")).Block(turn...)
	g.add(jen.For(jen.List(jen.Id(lo), jen.Id(hi)).Op(":=").Range().Add(kernel(ranges)).Call(g.runPointer(), n.code)).Block(slices.Concat(before, []jen.Code{loop}, after)...))
	for _, name := range slices.Clone(g.locals[outer:]) {
		g.release(name)
	}
	return result
}

// keepExtreme tests before it takes a maximum or a minimum, which is slow where it must spread NaN.
func (g *function) keepExtreme(best expr, t *term.Term) {
	v := g.value(t.Args[0])
	if v.name == "" {
		v = g.define(t.Args[0], v)
	}
	stays := binary(v, map[term.Op]token.Token{term.Min: token.GEQ, term.Max: token.LEQ}[t.Monoid], best)
	g.add(jen.If(negation(stays).code).Block(jen.Id(best.name).Op("=").Add(g.extreme(strings.ToLower(t.Monoid.String()), []expr{best, v}).code)))
}
