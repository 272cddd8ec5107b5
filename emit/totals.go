package emit

import (
	"slices"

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
		totals[i] = g.local(map[term.Kind]string{term.Bool: "found", term.Int: "count", term.Float: "tally"}[body.Kind()])
		result.parts[i] = variable(totals[i], formOf(body))
		if body.Kind() == term.Float {
			g.add(jen.Var().Id(totals[i]).Add(kernel("Tally")))
			result.parts[i] = result.parts[i].method("Float64")
		} else {
			g.add(jen.Var().Id(totals[i]).Add(g.formType(formOf(body), body.Type)))
		}
		if body.Kind() != term.Float && !slices.Contains(g.projects[t], i) {
			g.add(jen.Id("_").Op("=").Id(totals[i]))
		}
	}
	outer := len(g.locals)
	lo, hi, x := g.local("lo"), g.local("hi"), g.local(hint(t.Vars[0]))
	g.values[t.Vars[0]] = variable(x, small)
	var before, after []jen.Code
	for i, body := range bodies {
		if body.Kind() == term.Float {
			batches[i] = g.local("batch")
			before = append(before, jen.Id(batches[i]))
			after = append(after, jen.Id(totals[i]).Op("=").Id(totals[i]).Dot("Add").Call(jen.Id(batches[i])))
		}
	}
	if len(before) > 0 {
		before = []jen.Code{jen.Var().List(before...).Float64()}
	}
	turn := g.within(inner, func() {
		for i, body := range bodies {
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
	g.add(jen.For(jen.List(jen.Id(lo), jen.Id(hi)).Op(":=").Range().Add(kernel("Batches")).Call(g.runPointer(), n.code)).Block(slices.Concat(before, []jen.Code{loop}, after)...))
	for _, name := range slices.Clone(g.locals[outer:]) {
		g.release(name)
	}
	return result
}
