package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// maxUnrolledBits is how many memberships are written out rather than looped over.
const maxUnrolledBits = 2

// Each count that is solved for multiplies the cases of the next. Closed forms
// are given up when they take more steps than this, or come out larger.
const maxClosedSteps, maxClosedSize = 200_000, 2500

// overCensus folds the body of a census over all the worlds.
func (p *planner) overCensus(m term.Monoid, c census) *term.Term {
	c.body = p.weigh(m, c)
	if t := p.Within(maxClosedSteps, func() *term.Term { return p.inClosedForm(m, c) }); t != nil && term.Size(t) <= maxClosedSize+2*term.Size(c.body) {
		return t
	}
	return (&summation{planner: p, m: m, census: c, plainly: true}).all()
}

// inClosedForm is overCensus with as few loops as it can.
func (p *planner) inClosedForm(m term.Monoid, c census) *term.Term {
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
}

// weigh repeats the body of c as often as its powers say.
func (p *planner) weigh(m term.Monoid, c census) *term.Term {
	t := c.body
	for _, w := range c.powers {
		possible := p.Or(p.Less(p.Int(0), w.base), p.Eq(w.exponent, p.Int(0)))
		switch {
		case m.Idempotent() || w.base.Bounds().Within(bits):
		case m == sum:
			t = p.Mul(t, p.Pow(p.Convert(w.base, t.Type), w.exponent))
		default:
			t = p.Repeat(m, t, p.Pow(w.base, w.exponent))
		}
		t = p.If(possible, t, p.Identity(m, t.Type))
	}
	return t
}

// A summation folds a census over all its variables.
type summation struct {
	*planner
	m term.Monoid
	census

	plainly    bool       // whether to loop over each count that matters
	factorise  bool       // whether to look for closed forms
	factorised bool       // whether one was found
	needs      *term.Term // what they take for granted
}

func (s *summation) all() *term.Term {
	t := s.body
	if s.factorise {
		t = s.assumeFinite(t)
	}
	if s.values != nil {
		t = s.overCells(t)
		for _, value := range slices.Backward(s.values) { // each is a loop over the values, as over individuals
			t = s.overFew(value, t)
		}
		return t
	}
	if len(s.bits) <= maxUnrolledBits && !s.plainly {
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
		if slices.ContainsFunc(cells, func(c cell) bool { return c.size.Uses(cells[i].count) }) {
			continue
		}
		if closed := s.closedForm(cells[i], t); closed != nil {
			t, cells, i = closed, slices.Delete(cells, i, i+1), -1
		}
	}
	for _, c := range slices.Backward(cells) {
		if closed := s.closedForm(c, t); closed != nil {
			t = closed
		} else {
			t = s.overCell(c, t)
		}
	}
	return t
}

// overFew folds t over a variable that has few values, or that t only tests.
func (s *summation) overFew(v, t *term.Term) *term.Term {
	return s.decompose(s.m, v, t, func(m term.Monoid, t *term.Term) *term.Term {
		if lifted := s.switchTable(m, v, class{lo: s.Int(0), hi: v.Domain.Args[0]}, t); lifted != nil {
			return lifted
		}
		return s.Plain(m, v, t, nil)
	})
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
		pieces := maxPieces
		if s.plainly {
			pieces = 0
		}
		return s.window(c, s.Int(0), s.Plus(c.size, 1), t, pieces)
	case !s.m.Idempotent():
		one := s.Int(1)
		k := s.Element("k", s.Binomials(c.size, s.Int(0), s.Plus(c.size, 1), one, one))
		ways := s.Bounded("ways", term.Interval{Lo: one.Bounds().Lo})
		return s.FoldClasses(s.m, k, ways, s.Repeat(s.m, s.Subst(t, c.count, k), ways))
	case s.plainly:
		return s.Plain(s.m, c.count, t, nil)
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
