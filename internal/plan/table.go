package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A body that only tests its individual x, with
//
//	x == t      t is a named individual
//	x < t       t is a cut
//	s.Has(x)
//
// has the same value for individuals that pass the same tests. So the fold is
//
//	⊕ body(t), over the named t that are in range and distinct
//	⊕ body(class) repeated |class| times, over the classes of the rest.
//
// Each loop settles the tests on its own variable only. Those on an outer one
// stay in the result, sizes included, for the outer loop to settle in turn.

// tests are what a body asks about its individual.
type tests struct {
	equals []*term.Term // the atoms x == t
	named  []*term.Term // those t, in a fixed order
	splits []*term.Term // the atoms x < t and s.Has(x)
	cuts   []*term.Term
	sets   bool
}

// testsOn returns the tests on x in body. Comparisons with the variable of an
// inner loop that is still there do not count.
func (p *planner) testsOn(x, body *term.Term) (ts tests) {
	term.Walk(body, func(t *term.Term) bool {
		if !t.Uses(x) {
			return false
		}
		test, ok := p.Solve(t, x)
		switch {
		case t.Op == term.Has && t.Args[1] == x && t.Args[0].Op == term.Var && outside(t.Args[0], body, x):
			ts.splits, ts.sets = append(ts.splits, t), true
		case !ok || !outside(test.Value, body, x):
			return true
		case test.Op == term.Eq:
			ts.equals, ts.named = append(ts.equals, t), append(ts.named, test.Value)
		default:
			ts.splits, ts.cuts = append(ts.splits, t), append(ts.cuts, test.Value)
		}
		return false
	})
	ts.named, ts.cuts = distinct(ts.named), distinct(ts.cuts)
	return ts
}

func distinct(ts []*term.Term) []*term.Term {
	slices.SortFunc(ts, term.ByID)
	return slices.Compact(ts)
}

// A class is a part of a population: those of [lo, hi) that are in all of the
// sets in and in none of out.
type class struct {
	lo, hi  *term.Term
	in, out []*term.Term
}

// below splits c at a cut.
func (p *planner) below(c class, cut *term.Term, holds bool) class {
	if holds {
		c.hi = p.Min(c.hi, cut)
	} else {
		c.lo = p.Max(c.lo, cut)
	}
	return c
}

// within splits c by a set.
func (c class) within(set *term.Term, holds bool) class {
	if holds {
		c.in = append(slices.Clip(c.in), set)
	} else {
		c.out = append(slices.Clip(c.out), set)
	}
	return c
}

// contains reports whether the individual t is in c.
func (p *planner) contains(c class, t *term.Term) *term.Term {
	all := p.True
	for _, lo := range term.Operands(term.Max, c.lo) {
		all = p.And(all, p.LessEq(lo, t))
	}
	for _, hi := range term.Operands(term.Min, c.hi) {
		all = p.And(all, p.Less(t, hi))
	}
	for _, set := range c.in {
		all = p.And(all, p.Has(set, t))
	}
	for _, set := range c.out {
		all = p.And(all, p.Not(p.Has(set, t)))
	}
	return all
}

// sizeOf counts c by inclusion and exclusion, so that only intersections of
// sets are ever counted.
func (p *planner) sizeOf(c class) *term.Term {
	switch {
	case len(c.out) > 0:
		rest := class{c.lo, c.hi, c.in, c.out[1:]}
		return p.Sub(p.sizeOf(rest), p.sizeOf(rest.within(c.out[0], true)))
	case len(c.in) == 0:
		return p.Size(p.Sub(c.hi, c.lo))
	}
	return p.Sub(p.Card(p.Max(c.lo, c.hi), c.in...), p.Card(c.lo, c.in...))
}

// A roster is a list of named individuals, which may coincide or be absent.
type roster struct {
	named  []*term.Term
	counts []*term.Term // whether each is in the population, and the first of its name
}

func (p *planner) rosterOf(population class, named []*term.Term) roster {
	r := roster{named: named}
	for i, t := range named {
		first := p.contains(population, t)
		p.notePresence(first, t)
		for _, earlier := range named[:i] {
			first = p.And(first, p.Not(p.Eq(t, earlier)))
		}
		r.counts = append(r.counts, first)
	}
	return r
}

// unnamed returns the size of c without the named individuals.
func (p *planner) unnamed(c class, r roster) *term.Term {
	size := p.sizeOf(c)
	for i, t := range r.named {
		size = p.Sub(size, p.Indicator(p.And(r.counts[i], p.contains(c, t))))
	}
	return size
}

// maxClasses bounds one switch table, which doubles with each cut or set.
const maxClasses = 256

// A table is the switch table of one fold.
type table struct {
	*planner
	m       term.Monoid
	x       *term.Term
	roster  roster
	classes int
}

// switchTable lifts the fold of body over the population, or returns nil if
// body tells individuals apart other than by tests.
func (p *planner) switchTable(m term.Monoid, x *term.Term, population class, body *term.Term) *term.Term {
	var named []*term.Term
	others := body
	for { // settling one test may bring another to light
		ts := p.testsOn(x, others)
		if len(ts.equals) == 0 {
			break
		}
		named = distinct(append(named, ts.named...))
		settled := map[*term.Term]*term.Term{}
		for _, atom := range ts.equals {
			settled[atom] = p.False
		}
		others = p.Replace(others, settled, x)
	}
	t := &table{planner: p, m: m, x: x, roster: p.rosterOf(population, named)}
	rest := t.class(population, others)
	if rest == nil {
		return nil
	}
	rows := []*term.Term{rest}
	for i, who := range named {
		when := t.roster.counts[i]
		if m.Idempotent() { // it does no harm to count one twice
			when = p.contains(population, who)
		}
		if when != p.False {
			value := p.Assume(p.Subst(body, x, who), when)
			rows = append(rows, p.If(when, value, p.Identity(m, body.Type)))
			if p.onRow != nil {
				p.onRow(who, p.Indicator(t.roster.counts[i]), value)
			}
		}
	}
	return p.Combine(m, append(rows[1:], rest)...)
}

// class folds body over the unnamed individuals of c.
func (t *table) class(c class, body *term.Term) *term.Term {
	identity := t.Identity(t.m, body.Type)
	if t.Less(c.lo, c.hi) == t.False {
		return identity
	}
	if t.classes++; t.classes > 2*maxClasses {
		return nil
	}
	if !body.Uses(t.x) {
		if t.onRow != nil {
			t.onRow(t.contains(c, t.x), t.unnamed(c, t.roster), body)
		}
		return t.Repeat(t.m, body, t.unnamed(c, t.roster))
	}
	ts := t.testsOn(t.x, body)
	if len(ts.splits) == 0 {
		return t.polynomialSum(c, body)
	}
	atom := ts.splits[0]
	var halves []*term.Term
	for _, holds := range []bool{true, false} {
		var half class
		if test, isCut := t.Solve(atom, t.x); isCut {
			half = t.below(c, test.Value, holds == test.Holds)
		} else {
			half = c.within(atom.Args[0], holds)
		}
		fold := t.class(half, t.Assuming(t.Literal(term.Literal{Atom: atom, Holds: holds}), t.x)(body))
		if fold == nil {
			return nil
		}
		halves = append(halves, fold)
	}
	return t.Combine(t.m, halves...)
}

// maxDegree bounds the polynomials that are summed in closed form.
const maxDegree = 12

// polynomialSum sums a polynomial f in x over c, or returns nil. By Newton's
// formula, with Δf(x) = f(x+1) - f(x),
//
//	f(lo) + … + f(lo+n-1) = Σⱼ C(n, j+1) Δʲf(lo).
func (t *table) polynomialSum(c class, f *term.Term) *term.Term {
	degree := t.degree(f, t.x)
	if t.m != sum || !f.Kind().Exact() || degree > maxDegree || len(c.in)+len(c.out) > 0 {
		return nil
	}
	var values []*term.Term
	for i := range int64(degree + 1) {
		values = append(values, t.Subst(f, t.x, t.Plus(c.lo, i)))
	}
	n, total := t.sizeOf(c), t.ZeroOf(f.Type)
	for j := range degree + 1 {
		ways := n
		if j > 0 {
			ways = t.Node(term.Falling, term.IntType, term.Attr{N: j + 1}, n)
		}
		total = t.Add(total, t.Times(t.compact(values[0]), ways))
		for i := range len(values) - 1 {
			values[i] = t.Sub(values[i+1], values[i])
		}
		values = values[:len(values)-1]
	}
	for i, who := range t.roster.named {
		total = t.Sub(total, t.If(t.And(t.roster.counts[i], t.contains(c, who)), t.Subst(f, t.x, who), t.ZeroOf(f.Type)))
	}
	return total
}

// degree returns the degree of t in x, or more than maxDegree if t is no polynomial.
func (p *planner) degree(t, x *term.Term) int {
	memo := map[*term.Term]int{}
	var degree func(t *term.Term) int
	degree = func(t *term.Term) (d int) {
		if d, ok := memo[t]; ok || !t.Uses(x) {
			return d
		}
		switch {
		case t == x:
			d = 1
		case t.Op == term.Add, t.Op == term.If && !t.Args[0].Uses(x), t.Op == term.Convert && t.Kind() == term.Rat && t.Args[0].Kind() == term.Int:
			for _, arg := range t.Args {
				d = max(d, degree(arg))
			}
		case t.Op == term.Mul:
			for _, arg := range t.Args {
				d += degree(arg)
			}
		case t.Op == term.Falling:
			d = t.N * degree(t.Args[0])
		default:
			d = maxDegree + 1
		}
		memo[t] = min(d, maxDegree+1)
		return memo[t]
	}
	return degree(t)
}
