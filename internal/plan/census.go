package plan

import (
	"fmt"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// Once its loops over individuals are lifted, a body may see its set s only through
//
//	s.Has(t)               for named individuals t, and
//	|s ∩ [0,h) ∩ others|   for cuts h, filters and the sets of outer loops.
//
// Split the unnamed individuals into parts, such that each count takes a part
// whole or not at all. Then the body depends on one bit for each named
// individual, and on how many of each part are in s. There are C(n,k) ways for
// k of n, so the loop over subsets is a loop over those numbers.
//
// An assignment is seen through the sets of those that have each of a few named
// values. A named individual has a value instead of a bit. Each named value takes
// some of what the earlier ones have left of a part, and those that remain have
// any of the other values.

const (
	// maxNamed bounds the individuals that one world is asked about by name,
	// since the twin tries their memberships in every combination.
	maxNamed  = 16
	maxSplits = 8
)

// A cell is a number of individuals that the body cannot tell apart, of which
// any subset is taken.
type cell struct {
	size  *term.Term
	count *term.Term // a variable: how many are taken
}

// A power is a number of worlds that go with each value of the counts.
type power struct{ base, exponent *term.Term }

// A census is a body rewritten in terms of counts.
type census struct {
	body   *term.Term
	cells  []cell // a size may use the counts before it
	powers []power
	// A variable for each named individual: for a set 1 if it is a member, and for
	// an assignment its value. values is not nil for an assignment.
	bits, values []*term.Term
	valid        []*term.Term // whether each named individual counts
}

func (c census) vars() []*term.Term {
	vars := slices.Concat(c.bits, c.values)
	for _, cell := range c.cells {
		vars = append(vars, cell.count)
	}
	return vars
}

type counter struct {
	*planner
	census
	w          *term.Term
	population class
	roster     roster
}

// censusOf rewrites body in terms of the counts of the world w.
func (p *planner) censusOf(w, body *term.Term) (census, *term.Refusal) {
	named, why := p.namedIn(w, body)
	if why != nil {
		return census{}, why
	}
	c := &counter{planner: p, w: w, population: class{lo: p.Int(0), hi: w.Domain.Args[0]}}
	c.roster = p.rosterOf(c.population, named)
	c.valid = c.roster.counts
	if w.Kind() == term.Assignment {
		c.values = []*term.Term{}
	}
	for i, t := range named {
		if w.Kind() == term.Set {
			c.bits = append(c.bits, p.Element(nameAfter("has.", t), p.Population(term.Range, p.Plus(p.Indicator(c.valid[i]), 1))))
		} else {
			c.values = append(c.values, p.Element(nameAfter("value.", t), p.Population(term.Range, p.If(c.valid[i], w.Domain.Args[1], p.Int(1)))))
		}
	}

	// Values may be named after individuals, as in f.At(x) == f.At(alice).
	var counts []*term.Term
	body = p.Rewrite(body, func(t *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Uses(w):
			return t
		case t.Op == term.ValueOf && t.Args[0] == w:
			return c.stateOf(t.Args[1])
		case t.Op == term.Has && term.WorldOf(t.Args[0]) == w:
			return c.member(rewrite(t.Args[0]), t.Args[1])
		}
		return nil
	})
	term.Walk(body, func(t *term.Term) bool {
		if t.Op == term.Card && t.Uses(w) {
			counts = append(counts, t)
		}
		return t.Uses(w)
	})
	values := c.addCells(counts)
	if values == nil {
		return census{}, &term.Refusal{Category: term.Budget, Site: counts[len(counts)-1].Site,
			Reason: fmt.Sprintf("it counts the world within more than %d other sets and ranges; count fewer overlaps", maxSplits)}
	}
	c.body = p.Replace(body, values, w)
	return c.census, nil
}

// namedIn returns the individuals that body asks w about, or why it has no census.
func (p *planner) namedIn(w, body *term.Term) (named []*term.Term, why *term.Refusal) {
	var last *term.Term
	known := func(t *term.Term) bool { // whether t is the same in all worlds but for named individuals
		return !slices.ContainsFunc(t.Free(), func(v *term.Term) bool { return v != w && !outside(v, body, w) }) &&
			term.Find(t, w, func(t *term.Term) bool { return t.Op == term.Card || len(t.Vars) > 0 }) == nil
	}
	var visit func(t *term.Term) bool
	visit = func(t *term.Term) bool {
		var sets []*term.Term
		switch {
		case why != nil || !t.Uses(w):
			return false
		case t.IsPlain() && p.Why(t) != nil && term.Asks(p.Tuple(t.Body()...), t.Vars[0]) && asksOnly(t, w):
			refusal := *p.Why(t)
			why = &refusal
			return false
		case (t.Op == term.Has || t.Op == term.ValueOf) && outside(t.Args[1], body, w):
			last, named, sets = t, append(named, t.Args[1]), t.Args[:1]
		case t.Op == term.Card && outside(t.Args[0], body, w):
			sets = t.Args[1:]
		default:
			if t == w || t.Op == term.Has || t.Op == term.Card || slices.Contains(t.Args, w) {
				why = p.whyUncounted(t, w)
			}
			return true
		}
		for _, set := range sets {
			if ours := set == w || term.WorldOf(set) == w; ours && !known(set) || !ours && !outside(set, body, w) {
				why = p.whyUncounted(t, w)
			} else if set.Op == term.Preimage {
				term.Walk(set.Args[1], visit)
			}
		}
		return false
	}
	term.Walk(body, visit)
	if named = distinct(named); why == nil && len(named) > maxNamed {
		why = &term.Refusal{Category: term.Budget, Site: last.Site,
			Reason: fmt.Sprintf("it tells %d individuals from the rest, and the twin would try each of their memberships; name at most %d", len(named), maxNamed)}
	}
	return named, why
}

// asksOnly reports whether the loop t asks the world w about its own variable.
func asksOnly(t, w *term.Term) bool {
	return slices.ContainsFunc(t.Body(), func(body *term.Term) bool {
		return term.Find(body, w, func(u *term.Term) bool {
			return (u.Op == term.Has || u.Op == term.ValueOf || u.Op == term.Card) && u.Uses(t.Vars[0]) || u.IsPlain() && u.Args[0].Uses(t.Vars[0]) && asksOnly(u, w)
		}) != nil
	})
}

func nameAfter(prefix string, t *term.Term) string {
	if t.Name == "" {
		return prefix + "named"
	}
	return prefix + t.Name
}

// stateOf returns the bit or the value of a named individual: that of the first of its names.
func (c *counter) stateOf(who *term.Term) *term.Term {
	states := slices.Concat(c.bits, c.values)
	i := slices.Index(c.roster.named, who)
	state := states[i]
	for j, t := range slices.Backward(c.roster.named[:i]) {
		state = c.If(c.Eq(t, who), states[j], state)
	}
	return state
}

// valueOf returns the state that puts an individual in one of the world's sets.
func (c *counter) valueOf(set *term.Term) *term.Term {
	if set.Op == term.Preimage {
		return set.Args[1]
	}
	return c.Int(1)
}

func (c *counter) member(set, who *term.Term) *term.Term {
	var is func(state *term.Term) *term.Term
	is = func(state *term.Term) *term.Term {
		if state.Op == term.If {
			return c.If(state.Args[0], is(state.Args[1]), is(state.Args[2]))
		}
		return c.Eq(state, c.valueOf(set))
	}
	return c.And(c.contains(c.population, who), is(c.stateOf(who)))
}

// split returns the world's sets among those of a count, and the others.
func (c *counter) split(count *term.Term) (ours, others []*term.Term) {
	for _, set := range count.Args[1:] {
		if term.WorldOf(set) == c.w {
			ours = append(ours, set)
		} else {
			others = append(others, set)
		}
	}
	return ours, others
}

// counted reports whether an individual in this state is in the world's sets of count.
func (c *counter) counted(count, state *term.Term) *term.Term {
	all := c.True
	ours, _ := c.split(count)
	for _, set := range ours {
		all = c.And(all, c.Eq(state, c.valueOf(set)))
	}
	return all
}

// addCells gives the census its cells, and returns the value of each count, or
// nil if there would be too many.
func (c *counter) addCells(counts []*term.Term) map[*term.Term]*term.Term {
	values := map[*term.Term]*term.Term{}
	for _, count := range counts {
		_, others := c.split(count)
		values[count] = c.Int(0)
		for i, state := range slices.Concat(c.bits, c.values) {
			inRegion := c.contains(class{lo: c.population.lo, hi: count.Args[0], in: others}, c.roster.named[i])
			values[count] = c.Add(values[count], c.Indicator(c.And(c.valid[i], inRegion, c.counted(count, state))))
		}
	}
	parts := c.parts(counts)
	if parts == nil {
		return nil
	}
	for _, part := range parts {
		states := roster{named: []*term.Term{c.Int(1)}, counts: []*term.Term{c.True}}
		if c.w.Kind() == term.Assignment {
			states = c.namedValues(part.takers)
		}
		left := part.size
		for i, state := range states.named {
			k := c.Element("k", c.Population(term.Range, c.Plus(left, 1)))
			c.cells, left = append(c.cells, cell{left, k}), c.Sub(left, k)
			c.powers = append(c.powers, power{c.Indicator(states.counts[i]), k})
			for _, count := range part.takers {
				values[count] = c.Add(values[count], c.If(c.counted(count, state), k, c.Int(0)))
			}
		}
		if c.w.Kind() == term.Assignment {
			others := c.unnamed(class{lo: c.Int(0), hi: c.w.Domain.Args[1]}, states)
			if others.Equals(0) && len(states.named) > 0 && states.counts[len(states.named)-1] == c.True { // the last value takes all that are left
				last := c.cells[len(c.cells)-1]
				c.cells, c.powers = c.cells[:len(c.cells)-1], c.powers[:len(c.powers)-1]
				for _, count := range part.takers {
					values[count] = c.Subst(values[count], last.count, last.size)
				}
			} else {
				c.powers = append(c.powers, power{others, left})
			}
		}
	}
	return values
}

func (c *counter) namedValues(counts []*term.Term) roster {
	var named []*term.Term
	for _, count := range counts {
		ours, _ := c.split(count)
		for _, set := range ours {
			named = append(named, c.valueOf(set))
		}
	}
	return c.rosterOf(class{lo: c.Int(0), hi: c.w.Domain.Args[1]}, distinct(named))
}

// A part of the population is taken in whole by some counts, and not at all by the rest.
type part struct {
	size   *term.Term
	takers []*term.Term
}

// parts splits the unnamed by the cuts and sets that counts mention, or returns
// nil if those are too many.
func (c *counter) parts(counts []*term.Term) []part {
	var splits []*term.Term
	for _, count := range counts {
		_, others := c.split(count)
		splits = append(append(splits, count.Args[0]), others...)
	}
	splits = slices.DeleteFunc(distinct(splits), func(t *term.Term) bool { return t == c.population.hi })
	if len(splits) > maxSplits {
		return nil
	}
	parts := []part{}
	for signature := range 1 << len(splits) {
		region, takers := c.population, slices.Clone(counts)
		for i, split := range splits {
			holds := signature>>i&1 == 0
			if split.Kind() == term.Set {
				region = region.within(split, holds)
			} else {
				region = c.below(region, split, holds)
			}
			takers = slices.DeleteFunc(takers, func(count *term.Term) bool { return !holds && slices.Contains(count.Args, split) })
		}
		if c.Less(region.lo, region.hi) == c.False {
			continue
		}
		size := c.unnamed(region, c.roster)
		if i := slices.IndexFunc(parts, func(other part) bool { return slices.Equal(other.takers, takers) }); i >= 0 {
			parts[i].size = c.Add(parts[i].size, size)
		} else if !size.Equals(0) {
			parts = append(parts, part{size, takers})
		}
	}
	return parts
}
