package plan

import (
	"reflect"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A Fold explains what became of one total of one loop.
type Fold struct {
	Site       *term.Site // of the loop
	Name       string     // what the source calls the total
	Monoid     string
	Table      []Row    // for a loop over individuals
	Statistics []string // for a loop over subsets: all that is kept of a world
	Plan       string
}

// A Row is a class of like individuals.
type Row struct {
	Case  string `json:"case"`
	Size  string `json:"size"`
	Value string `json:"value"`
}

var monoidNames = map[term.Op]string{
	term.Add: "sum", term.Mul: "product", term.Min: "minimum", term.Max: "maximum", term.MathMin: "minimum", term.MathMax: "maximum",
	term.BitAnd: "bitwise and", term.BitOr: "bitwise or", term.BitXor: "bitwise xor", term.And: "for all", term.Or: "exists", term.Xor: "parity",
}

// explain records how the fold t, with its inner loops lifted, became result.
func (p *planner) explain(t, body, result *term.Term) {
	m, x := t.MonoidOf(), t.Vars[0]
	f := Fold{Site: p.Site, Name: t.Name, Monoid: monoidNames[m.Op]}
	if m.Func != nil {
		f.Monoid = "fold by " + m.Func.Name
	}
	var loops []*term.Term // those that lifting this one has made
	before := map[*term.Site]bool{}
	term.Walk(body, func(u *term.Term) bool { before[u.Site] = before[u.Site] || u.Op == term.Fold; return true })
	walkUsual(result, func(u *term.Term) bool {
		if u.Op == term.Fold && len(turnsOf(u.Args[0])) > 0 && (!before[u.Site] || u.Site == p.Site) || u.Op == term.Classes {
			loops = append(loops, u)
		}
		return u.Is(term.Looping) || u.Kind() == term.Domain
	})

	if x.IsWorld() {
		f.Statistics, f.Plan = p.statistics(x, body), worldPlan(m, len(loops) > 0)
	} else {
		f.Table, f.Plan = p.rowsOf(m, x, body), "each value is repeated by the size of its class"
		switch {
		case slices.ContainsFunc(loops, func(u *term.Term) bool { return u.Op == term.Classes }):
			f.Plan = "the twin finds the classes when it runs, and computes one value for each"
		case len(loops) > 0:
			f.Plan = "the twin runs it turn by turn"
		case f.Table == nil && m.Idempotent():
			f.Plan = "only the ends of the pieces on which it is monotone are tried"
		case f.Table == nil:
			f.Plan = "a polynomial is summed in closed form"
		}
	}
	// An inner loop is lifted once for each outer total that it feeds.
	if !slices.ContainsFunc(p.folds, func(g Fold) bool { return reflect.DeepEqual(f, g) }) {
		p.folds = append(p.folds, f)
	}
}

func worldPlan(m term.Monoid, loops bool) string {
	switch {
	case m.Idempotent() && loops:
		return "each value of the counts is tried once"
	case m.Idempotent():
		return "only the extreme values of the counts are tried"
	case loops:
		return "each value of the counts is weighted by its binomial coefficients"
	}
	return "closed form in binomial coefficients and powers, with no loop"
}

func (p *planner) statistics(s, body *term.Term) (kept []string) {
	term.Walk(body, func(t *term.Term) bool {
		if (t.Op == term.Has || t.Op == term.Card) && slices.Contains(t.Args, s) {
			kept = append(kept, p.describe(t))
		}
		return t.Uses(s)
	})
	slices.Sort(kept)
	return slices.Compact(kept)
}

// rowsOf returns the switch table of a whole body, or nil if it has none.
func (p *planner) rowsOf(m term.Monoid, x, body *term.Term) (rows []Row) {
	y, population, body := p.align(x, body)
	if y.Name == "" {
		y.Name = "i"
	}
	var others []Row
	p.onRow = func(who, size, value *term.Term) { // who is a named individual, or a condition
		row := Row{Size: p.describe(size), Value: p.describe(value)}
		if who.Kind() == term.Int {
			row.Case = y.Name + " == " + p.describe(who)
			rows = append(rows, row)
		} else {
			row.Case = p.describe(p.Restrict(who, p.contains(population, y)))
			others = append(others, row)
		}
	}
	defer func() { p.onRow = nil }()
	if p.switchTable(m, y, population, body) == nil {
		return nil
	}
	if len(others) == 1 && others[0].Case == "true" {
		others[0].Case = "default"
	}
	return append(rows, others...)
}
