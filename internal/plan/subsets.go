package plan

import (
	"fmt"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// Once its loops over individuals are lifted, a body sees its set s only through
//
//	s.Has(t)               for named individuals t, and
//	|s ∩ [0,h) ∩ others|   for cuts h and the sets of outer loops.
//
// Split the unnamed individuals into cells, such that each count takes a cell
// whole or not at all. Then the body depends on one bit for each named
// individual, and on how many of each cell are in s. There are C(n,k) ways for
// k of a cell of n, so the loop over subsets is a loop over those numbers.

const (
	// maxNamed bounds the individuals that one set is asked about by name,
	// since the twin tries their memberships in every combination.
	maxNamed = 16
	// maxUnrolledBits is how many memberships are written out rather than looped over.
	maxUnrolledBits = 2
	maxSplits       = 8
)

// A cell is a class of unnamed individuals that the body cannot tell apart.
type cell struct {
	size  *term.Term
	count *term.Term // a variable: how many of them are in the set
}

// A census is a body rewritten in terms of counts.
type census struct {
	body  *term.Term
	cells []cell
	bits  []*term.Term // variables: 1 if that named individual is in the set
	valid []*term.Term // whether each bit can be 1
}

func (c census) vars() []*term.Term {
	vars := slices.Clone(c.bits)
	for _, cell := range c.cells {
		vars = append(vars, cell.count)
	}
	return vars
}

// subsets lifts a fold over the subsets s.
func (p *planner) subsets(m term.Monoid, s, body *term.Term) *term.Term {
	site := p.Site
	return p.decompose(m, s, body, func(m term.Monoid, body *term.Term) *term.Term {
		c, why := p.censusOf(s, body)
		if why != nil {
			why.Loop = site
			return p.Unliftable(body.Type, why)
		}
		// A closed form holds for finite weights only, so the sum stays as a fallback.
		fast := &summation{planner: p, m: m, census: c, factorise: true, needs: p.True}
		closed := fast.all()
		if fast.needs == p.True {
			return closed
		}
		general := (&summation{planner: p, m: m, census: c}).all()
		if !fast.factorised {
			return general
		}
		return p.If(fast.needs, closed, p.Fallback(general))
	})
}

// censusOf rewrites body in terms of the counts of s.
func (p *planner) censusOf(s, body *term.Term) (census, *term.Refusal) {
	var asked, counts, named []*term.Term
	var why *term.Refusal
	term.Walk(body, func(t *term.Term) bool {
		switch {
		case why != nil || !t.Uses(s):
			return false
		case t.Op == term.Has && t.Args[0] == s && outside(t.Args[1], body, s):
			asked, named = append(asked, t), append(named, t.Args[1])
			return false
		case t.Op == term.Card && !slices.ContainsFunc(t.Args, func(u *term.Term) bool { return u != s && !outside(u, body, s) }):
			counts = append(counts, t)
			return false
		case slices.Contains(t.Args, s) || t == s:
			why = p.whyUncounted(t, s)
		}
		return true
	})
	if named = distinct(named); why == nil && len(named) > maxNamed {
		why = &term.Refusal{Category: term.Budget, Site: asked[len(asked)-1].Site,
			Reason: fmt.Sprintf("it tells %d individuals from the rest, and the twin would try each of their memberships; name at most %d", len(named), maxNamed)}
	}
	if why != nil {
		return census{}, why
	}

	population := class{lo: p.Int(0), hi: s.Domain.Args[0]}
	r := p.rosterOf(population, named)
	c := census{valid: r.counts}
	values := map[*term.Term]*term.Term{}
	members := make([]*term.Term, len(named))
	for i, t := range named {
		bit := p.Element(bitName(t), p.Population(term.Range, p.Plus(p.Indicator(r.counts[i]), 1)))
		c.bits, members[i] = append(c.bits, bit), p.And(r.counts[i], p.Eq(bit, p.Int(1)))
	}
	for _, has := range asked {
		who, bit := has.Args[1], p.False // the bit of the first of its names
		for i, t := range slices.Backward(named[:1+slices.Index(named, who)]) {
			bit = p.If(p.Eq(t, who), p.Eq(c.bits[i], p.Int(1)), bit)
		}
		values[has] = p.And(p.contains(population, who), bit)
	}
	for _, count := range counts {
		values[count] = p.Int(0)
		region := class{lo: population.lo, hi: count.Args[0], in: othersIn(count, s)}
		for i, t := range named {
			values[count] = p.Add(values[count], p.Indicator(p.And(members[i], p.contains(region, t))))
		}
	}
	if !p.addCells(&c, s, r, counts, values) {
		return census{}, &term.Refusal{Category: term.Budget, Site: counts[len(counts)-1].Site,
			Reason: fmt.Sprintf("it counts the set within more than %d other sets and ranges; count fewer overlaps", maxSplits)}
	}
	c.body = p.Replace(body, values, s)
	return c, nil
}

func bitName(t *term.Term) string {
	if t.Name == "" {
		return "member"
	}
	return "has." + t.Name
}

func othersIn(count, s *term.Term) []*term.Term {
	return slices.DeleteFunc(slices.Clone(count.Args[1:]), func(t *term.Term) bool { return t == s })
}

// addCells splits the population by the cuts and sets that counts mention, and
// adds each cell's variable to the values of the counts that take it in.
func (p *planner) addCells(c *census, s *term.Term, r roster, counts []*term.Term, values map[*term.Term]*term.Term) bool {
	n := s.Domain.Args[0]
	var splits []*term.Term
	for _, count := range counts {
		splits = append(append(splits, count.Args[0]), othersIn(count, s)...)
	}
	splits = slices.DeleteFunc(distinct(splits), func(t *term.Term) bool { return t == n })
	if len(splits) > maxSplits {
		return false
	}
	var takers [][]*term.Term // for each cell, the counts that take it in
	var sizes []*term.Term
	for signature := range 1 << len(splits) {
		part := class{lo: p.Int(0), hi: n}
		taken := slices.Clone(counts)
		for i, split := range splits {
			holds := signature>>i&1 == 0
			if split.Kind() == term.Set {
				part = part.within(split, holds)
			} else {
				part = p.below(part, split, holds)
			}
			taken = slices.DeleteFunc(taken, func(count *term.Term) bool { return !holds && slices.Contains(count.Args, split) })
		}
		if p.Less(part.lo, part.hi) == p.False {
			continue
		}
		size := p.unnamed(part, r)
		if i := slices.IndexFunc(takers, func(other []*term.Term) bool { return slices.Equal(other, taken) }); i >= 0 {
			sizes[i] = p.Add(sizes[i], size)
		} else if !size.Equals(0) {
			takers, sizes = append(takers, taken), append(sizes, size)
		}
	}
	for i, size := range sizes {
		k := p.Element("k", p.Population(term.Range, p.Plus(size, 1)))
		c.cells = append(c.cells, cell{size, k})
		for _, count := range takers[i] {
			values[count] = p.Add(values[count], k)
		}
	}
	return true
}

// A summation folds a census over all its variables.
type summation struct {
	*planner
	m term.Monoid
	census

	factorise  bool       // whether to look for closed forms
	factorised bool       // whether one was found
	needs      *term.Term // what they take for granted
}

func (s *summation) all() *term.Term {
	t := s.body
	if s.factorise {
		t = s.assumeFinite(t)
	}
	if len(s.bits) <= maxUnrolledBits {
		// A few memberships are written out, unless that would repeat a loop.
		trial := *s
		if unrolled := trial.unroll(t, 0); !unrolled.Is(term.Looping) {
			*s = trial
			return unrolled
		}
	}
	t = s.overCells(t)
	for i, bit := range slices.Backward(s.bits) {
		if t.Uses(bit) {
			t = s.Plain(s.m, bit, t, nil)
		} else {
			t = s.Combine(s.m, t, s.If(s.valid[i], t, s.Identity(s.m, t.Type)))
		}
	}
	return t
}

// unroll folds t over the bits from i on, and then over the cells.
func (s *summation) unroll(t *term.Term, i int) *term.Term {
	if i == len(s.bits) {
		return s.overCells(t)
	}
	rest := func(t *term.Term) *term.Term { return s.unroll(t, i+1) }
	out := rest(s.Subst(t, s.bits[i], s.Int(0)))
	return s.Combine(s.m, out, s.given(s.valid[i], s.Subst(t, s.bits[i], s.Int(1)), s.Identity(s.m, t.Type), rest))
}

func (s *summation) overCells(t *term.Term) *term.Term {
	guard := s.Support(s.m, t)
	for _, c := range s.cells {
		guard = s.Forget(guard, c.count)
	}
	return s.given(guard, t, s.Identity(s.m, t.Type), s.closedFormsFirst)
}

// closedFormsFirst folds t over the cells. Each closed form takes away a factor
// of n from the sums around it.
func (s *summation) closedFormsFirst(t *term.Term) *term.Term {
	cells := slices.Clone(s.cells)
	for i := 0; i < len(cells); i++ {
		if closed := s.closedForm(cells[i], t); closed != nil {
			t, cells, i = closed, slices.Delete(cells, i, i+1), -1
		}
	}
	for _, c := range slices.Backward(cells) {
		t = s.overCell(c, t)
	}
	return t
}

// assumeFinite takes the branch of each inner loop's closed form, if its
// condition is the same in all worlds.
func (s *summation) assumeFinite(body *term.Term) *term.Term {
	term.Walk(body, func(t *term.Term) bool {
		if t.Op == term.Finite && !t.Is(term.Partial) && !t.Uses(s.vars()...) && outside(t, body, nil) {
			s.needs = s.And(s.needs, t)
		}
		return t.Uses(s.vars()...) || t.Kind() == term.Bool
	})
	return s.Assume(body, s.needs)
}

// overCell folds t over the subsets of a cell, when there is no closed form.
func (s *summation) overCell(c cell, t *term.Term) *term.Term {
	switch {
	case s.m == sum:
		return s.window(c, s.Int(0), s.Plus(c.size, 1), t, maxPieces)
	case !s.m.Idempotent():
		one := s.Int(1)
		k := s.Element("k", s.Binomials(c.size, s.Int(0), s.Plus(c.size, 1), one, one))
		ways := s.Bounded("ways", term.Interval{Lo: one.Bounds().Lo})
		return s.FoldClasses(s.m, k, ways, s.Repeat(s.m, s.Subst(t, c.count, k), ways))
	}
	// How often a value comes up does not matter, so k is just an individual.
	return s.decompose(s.m, c.count, t, func(m term.Monoid, t *term.Term) *term.Term {
		if !t.Uses(c.count) {
			return t
		}
		symbolic := *s.planner
		symbolic.symbolic = true
		if lifted := symbolic.overRange(m, c.count, t); lifted != nil {
			return lifted
		}
		return s.Plain(m, c.count, t, nil)
	})
}
