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
		if !t.Uses(x) || t.Op == term.Filter { // whose tests are on its members
			return false
		}
		test, ok := p.Solve(t, x)
		switch {
		case t.Op == term.Has && t.Args[1] == x && term.WorldOf(t.Args[0]) != nil && outside(t.Args[0], body, x):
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
	for _, lo := range bounds(term.Max, c.lo) {
		all = p.And(all, p.LessEq(lo, t))
	}
	for _, hi := range bounds(term.Min, c.hi) {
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

// bounds returns the operands of a minimum or maximum, if each is a number.
func bounds(op term.Op, t *term.Term) []*term.Term {
	if all := term.Operands(op, t); !slices.ContainsFunc(all, maybeEmpty) {
		return all
	}
	return []*term.Term{t}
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
	case !slices.ContainsFunc(c.in, func(set *term.Term) bool { return set.Op != term.Filter }):
		return p.share("size", slices.Concat([]*term.Term{c.lo, c.hi}, distinct(slices.Clone(c.in))), func() *term.Term {
			first := p.Min(c.lo, p.Int(0)) // unlike a world, a filter has members below 0
			x := p.Element("x", p.Population(term.Range, p.Sub(c.hi, first)))
			fold := func(m term.Monoid, x, body *term.Term) *term.Term { return p.individuals(m, x, body, false) }
			member := p.Indicator(p.contains(c, p.Add(first, x)))
			if size := p.byExceptions(sum, x, member, fold); size != nil {
				return size
			}
			return fold(sum, x, member)
		})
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
	divides bool // whether the body divides x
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
	t := &table{planner: p, m: m, x: x, roster: p.rosterOf(population, named), divides: term.Find(body, x, isDivision) != nil}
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
				p.onRow(x, who, p.Indicator(t.roster.counts[i]), value)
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
			t.onRow(t.x, t.contains(c, t.x), t.unnamed(c, t.roster), body)
		}
		return t.Repeat(t.m, body, t.unnamed(c, t.roster))
	}
	ts := t.testsOn(t.x, body)
	if len(ts.splits) == 0 {
		if t.onRow != nil {
			t.onRow(t.x, t.True, t.sizeOf(c), body)
		}
		if ranked := t.byRank(c, body); ranked != nil {
			return ranked
		} else if ts.splits = t.filters(c, body); len(ts.splits) == 0 {
			return t.polynomialSum(c, body)
		}
	}
	atom := ts.splits[0]
	var halves []*term.Term
	for _, holds := range []bool{true, false} {
		var half class
		switch test, isCut := t.Solve(atom, t.x); {
		case isCut:
			half = t.below(c, test.Value, holds == test.Holds)
		case atom.Op == term.Has && atom.Args[1] == t.x:
			half = c.within(atom.Args[0], holds)
		default:
			half = c.within(t.filter(t.Subst(atom, t.x, t.anyone)), holds)
		}
		fold := t.class(half, t.Assuming(t.Literal(term.Literal{Atom: atom, Holds: holds}), t.x)(body))
		if fold == nil {
			return nil
		}
		halves = append(halves, fold)
	}
	return t.Combine(t.m, halves...)
}

// maxFilters bounds the tests by which one set's members are told apart.
const maxFilters = 3

// filters returns the tests in body that split a set's members into classes
// which can be counted without looking at each: remainders, and questions to the
// world of an outer loop. Tests of data are left for a sweep.
func (t *table) filters(c class, body *term.Term) (atoms []*term.Term) {
	sets := slices.Concat(c.in, c.out)
	if !slices.ContainsFunc(sets, func(set *term.Term) bool { return set.Op != term.Filter }) || len(sets) > maxFilters+1 {
		return nil
	}
	term.Walk(body, func(u *term.Term) bool {
		if !u.Uses(t.x) || u.Kind() != term.Bool || u.Op == term.If {
			return u.Uses(t.x)
		}
		ownWorld := slices.ContainsFunc(sets, func(set *term.Term) bool { return term.WorldOf(set) != nil && u.Uses(term.WorldOf(set)) })
		isRemainder := isIntTest(u) && term.Find(u, t.x, isDivision) != nil && !readsData(u, t.x) && !term.Asks(u, t.x)
		if !ownWorld && !u.Is(term.Looping) && !u.Uses(t.anyone) && outside(t.Subst(u, t.x, t.anyone), body, t.x) && (isRemainder || u.Op == term.Has && u.Args[1].Op != term.Add) {
			atoms = append(atoms, u)
		}
		return true
	})
	return atoms
}

func isIntTest(t *term.Term) bool {
	return (t.Op == term.Eq || t.Op == term.Less) && t.Args[0].Kind() == term.Int
}

// readsData reports whether t looks something up by x.
func readsData(t, x *term.Term) bool {
	return term.Find(t, x, func(t *term.Term) bool { return t.Op == term.Index || t.Op == term.Lookup || t.Op == term.Contains }) != nil
}
