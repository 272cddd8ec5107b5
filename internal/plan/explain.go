package plan

import (
	"reflect"
	"slices"
	"strings"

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
	Depends    string // what the cost depends on, other than sizes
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
	if p.sizes = append(p.sizes, x.Domain.Args[0]); t.Name == term.MayPanic {
		return
	}
	f := Fold{Site: p.Site, Name: totalName(t), Monoid: monoidNames[m.Op]}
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

	switch {
	case x.IsWorld():
		f.Statistics, f.Plan = p.statistics(x, body), worldPlan(m, len(loops) > 0)
	case result.IsPlain() && term.Asks(body, x):
		f.Plan = "it is a statistic of the world, left to the loop over worlds"
	default:
		f.Table, f.Plan = p.rowsOf(m, x, body), "each value is repeated by the size of its class"
		switch {
		case slices.ContainsFunc(loops, func(u *term.Term) bool { return u.Op == term.Classes }):
			f.Plan = "the twin finds the classes when it runs, and computes one value for each"
		case len(loops) > 0:
			f.Plan = "the twin runs it turn by turn"
		case f.Table == nil && term.Asks(body, x):
			f.Plan = "it is written in terms of the world's counts"
		case f.Table == nil && m.Idempotent():
			f.Plan = "only the ends of the pieces on which it is monotone are tried"
		case f.Table == nil:
			f.Plan = "a polynomial is summed in closed form"
		}
	}
	if plan, depends := kernelPlan(body, result); plan != "" {
		f.Plan, f.Depends = plan, depends
	}
	// An inner loop is lifted once for each outer total that it feeds.
	if !slices.ContainsFunc(p.folds, func(g Fold) bool { return reflect.DeepEqual(f, g) }) {
		p.folds = append(p.folds, f)
	}
}

func totalName(fold *term.Term) string {
	if fold.Name == term.EndsEarly {
		return "whether it ends early"
	}
	return fold.Name
}

// kernelPlans describes the kernels, each before those that it may call on.
var kernelPlans = []struct{ kernel, plan, depends string }{
	{"Graphs", "vertices that are alike are counted together, by their kind and by the counts of their pairs so far", histograms},
	{"Occupancy", "the values are filled one at a time, with a weight for each value of the statistics", sums},
	{"Marginals", "the individuals are taken in order and then in reverse, which answers for all of them at once", sums},
	{"SweepBlocks", "each block of individuals is a small world, and the blocks are taken in order, with a weight for each value of the statistics", sums},
	{"Sweep", "the individuals are taken in order, with a weight for each value of the statistics", sums},
	{"Choices", "individuals with the same data form a group, and each choice of how many to take from each is tried once",
		"choices is the product of the groups' sizes, each plus 1; the twin computes it before it starts"},
	{"Group", "individuals with the same data form a group, and one value is computed for each", "groups is the number of distinct values among the data that the body reads"},
	{"Merge", "both sides are sorted, and the pairs are counted as they are merged", ""},
	{"Rank", "the keys are sorted, and one sweep answers for every turn of the outer loop", ""},
	{"Label", "the keys are hashed, and one pass answers for every turn of the outer loop", ""},
	{"Position", "running totals answer for every turn of the outer loop", ""},
}

const histograms = "histograms is the number of ways to deal the vertices among their kinds and counts, a polynomial in their number; the twin estimates it before it starts"

const sums = "sums is the number of values that the statistics take together; the twin bounds it from the data before it starts"

// kernelPlan describes the chief kernel that lifting body has brought into result.
func kernelPlan(body, result *term.Term) (plan, depends string) {
	calls := func(t *term.Term) map[string][]*term.Term {
		all := map[string][]*term.Term{}
		walkUsual(t, func(t *term.Term) bool {
			if t.Op == term.Kernel || t.Op == term.Method {
				name := strings.TrimSuffix(t.Text, "Both")
				all[name] = append(all[name], t)
			}
			return true
		})
		return all
	}
	before, after := calls(body), calls(result)
	for _, k := range kernelPlans {
		if made := after[k.kernel]; len(made) > len(before[k.kernel]) {
			if strings.HasPrefix(made[0].Cost, "log n") {
				return "the step from one individual to the next is a matrix, which is raised to a power", ""
			} else if k.depends == sums && !strings.Contains(made[0].Cost, "sums") {
				return k.plan, ""
			}
			return k.plan, k.depends
		}
	}
	return "", ""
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
		switch {
		case t.Op == term.Fold && t.IsPlain() && asksOnly(t, s):
			if t.Name != "" && t.Name != term.EndsEarly {
				kept = append(kept, t.Name)
			} else if term.Find(t.Args[1], s, func(u *term.Term) bool { return slices.ContainsFunc(u.Args, isFiniteTest) }) == nil {
				kept = append(kept, monoidNames[t.Monoid]+"("+p.describe(t.Args[1])+")")
			}
			return false
		case t.Op == term.Edges || t.Op == term.Connected || t.Op == term.Acyclic:
			kept = append(kept, p.describe(t))
		case t.Op == term.Fold && t.Name != "" && t.Name != term.EndsEarly && !t.Vars[0].IsWorld() && isOverPairs(s):
			kept = append(kept, t.Name)
			return false
		case t.Op != term.Has && t.Op != term.Card && t.Op != term.ValueOf:
		case slices.ContainsFunc(t.Args, func(set *term.Term) bool { return term.WorldOf(set) == s }):
			kept = append(kept, p.describe(t))
		}
		return t.Uses(s)
	})
	slices.Sort(kept)
	return slices.Compact(kept)
}

func isFiniteTest(t *term.Term) bool { return t.Op == term.Finite }

// rowsOf returns the switch table of a whole body, or nil if it has none.
func (p *planner) rowsOf(m term.Monoid, x, body *term.Term) (rows []Row) {
	y, population, body := p.align(x, body)
	if y.Name == "" {
		y.Name = "i"
	}
	var others []Row
	alike := true
	p.onRow = func(of, who, size, value *term.Term) { // who is a named individual, or a condition
		if alike = alike && of == y && !value.Uses(y); !alike {
			return
		}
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
	if p.switchTable(m, y, population, body) == nil || !alike {
		return nil
	}
	if len(others) == 1 && others[0].Case == "true" {
		others[0].Case = "default"
	}
	return append(rows, others...)
}
