package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A sweep runs a scan by making each of its values a key of the bag. A step reads
// the key, and adds to it the difference between the next value and that.

// A scanner is a scan as a sweep runs it.
type scanner struct {
	definition *term.Term
	state      []*statistic
}

// directly returns body with each scan of the turns before x replaced by what
// it does in turn x, so that its questions show.
func (p *planner) directly(x, body *term.Term) *term.Term {
	ts := []*term.Term{body}
	term.Walk(body, func(t *term.Term) bool {
		if t.IsScan() && t.Args[0].Uses(x) {
			ts = append(ts, p.Subst(p.Tuple(t.Body()...), t.Vars[0], t.Args[0].Args[0]))
		}
		return t.Uses(x)
	})
	return p.Tuple(ts...)
}

// turnsOfScan returns the individuals that a scan runs over, and the turn in which it is at who.
func (p *planner) turnsOfScan(scan, who *term.Term) (population class, turn *term.Term) {
	x := scan.Vars[0]
	y, population, aligned := p.align(x, p.Tuple(append(slices.Clone(scan.Body()), x)...))
	return population, p.Subst(p.Proj(aligned, len(scan.Body())), y, who)
}

// scanned returns the final values of a scan, or nil.
func (s *sweep) scanned(scan *term.Term) *term.Term {
	population, turn := s.turnsOfScan(scan, s.step)
	if !s.covers(population) {
		return nil
	}
	return s.stateOf(scan, s.run(scan, turn, s.contains(population, s.step)), func(st *statistic) *term.Term { return st.v })
}

// soFar returns the values of a scan that has got as far as the step, or nil.
func (s *sweep) soFar(scan *term.Term) *term.Term {
	turn := scan.Args[0].Args[0]
	if s.turns == nil || !s.covers(*s.turns) {
		return nil
	}
	active := s.contains(*s.turns, s.step)
	if first := s.turns.lo; s.backward && !s.Subst(turn, s.step, s.Plus(s.turns.hi, -1)).Equals(0) || !s.backward && !s.Subst(turn, s.step, first).Equals(0) {
		return nil // it started before the loop that reads it
	}
	return s.stateOf(scan, s.run(scan, turn, active), func(st *statistic) *term.Term { return st.before })
}

// covers reports whether the sweep has a step for each of a population.
func (s *sweep) covers(population class) bool {
	return s.padded || population.lo.NonNegative() && s.LessEq(population.hi, s.Size(s.steps)) == s.True
}

func (s *sweep) stateOf(scan *term.Term, state []*statistic, value func(*statistic) *term.Term) *term.Term {
	if state == nil {
		return nil
	}
	values := []*term.Term{s.Size(scan.Args[0].Args[0])}
	for i, st := range state {
		values = append(values, s.decoded(value(st), scan.Vars[1+i].Type))
	}
	return s.Tuple(values...)
}

// decoded returns the value of a key as one of a scan's values.
func (s *sweep) decoded(key *term.Term, typ *term.Type) *term.Term {
	if typ == term.BoolType {
		return s.Less(s.Int(0), key)
	}
	return key
}

func (s *sweep) encoded(value *term.Term) *term.Term {
	if value.Kind() == term.Bool {
		return s.Indicator(value)
	}
	return value
}

// run returns a statistic for each value of a scan, which takes the given turn
// at each step that is active. It returns nil if a step cannot do that.
func (s *sweep) run(scan, turn, active *term.Term) []*statistic {
	direction := int64(1)
	if s.backward {
		direction = -1
	}
	if coef, _, ok := s.Affine(turn, s.step); !ok || !coef.Equals(direction) || s.Tuple(scan.Head()[1:]...).Uses(s.w, s.step) || s.Tuple(scan.Body()...).Uses(s.step) {
		return nil
	}
	with := func(state []*statistic) func(*term.Term) *term.Term {
		values := map[*term.Term]*term.Term{scan.Vars[0]: turn}
		for i, st := range state {
			values[scan.Vars[1+i]] = s.decoded(st.before, scan.Vars[1+i].Type)
		}
		return s.Substitution(values)
	}
	define := func(state []*statistic) *term.Term {
		return s.Tuple(active, s.Tuple(scan.Head()[1:]...), with(state)(s.Tuple(scan.Body()...)))
	}
	for _, known := range s.scanners {
		if len(known.state) == len(scan.Vars)-1 && known.definition == define(known.state) {
			return known.state
		}
	}
	var state []*statistic
	for i, old := range scan.Vars[1:] {
		values := bits
		if old.Kind() == term.Int {
			values = old.Bounds()
		}
		state = append(state, &statistic{m: sum, v: s.Bounded(old.Name, values), before: s.Bounded(old.Name, values), start: s.encoded(scan.Head()[1+i])})
	}
	for i, st := range state {
		next := s.answered(s.If(active, s.encoded(with(state)(scan.Body()[1+i])), st.before))
		if next == nil {
			return nil
		}
		st.next, st.each = next, s.Sub(next, st.before)
	}
	s.stats, s.scanners = append(s.stats, state...), append(s.scanners, scanner{define(state), state})
	return state
}

// asScan returns a sum or a search over the earlier turns as a value of a scan, or nil.
func (s *sweep) asScan(t *term.Term) *term.Term {
	m := t.MonoidOf()
	if m != or && (m != sum || t.Kind() != term.Int) {
		return nil
	}
	old := s.NewVar(t.Name, t.Type)
	if m == sum && t.Args[1].NonNegative() {
		old = s.Bounded(t.Name, term.Interval{Lo: bits.Lo})
	}
	return s.Proj(s.Scan([]*term.Term{t.Vars[0], old}, []*term.Term{s.Identity(m, t.Type)}, []*term.Term{s.Combine(m, old, t.Args[1])}, s.Why(t)), 1)
}

// saturate stops each value of a scan that only grows or starts anew, such as a
// streak, just past the last number that it is compared with. So a long
// population still has few states.
func (s *sweep) saturate(result *term.Term) {
	for _, st := range s.stats {
		if st.next == nil || st.v.Bounds().Within(bits) || !s.onlyGrows(st.next, st.before) {
			continue
		}
		uses := []*term.Term{s.Subst(result, st.v, st.before)}
		for _, other := range s.stats {
			if other.next != nil && other != st {
				uses = append(uses, other.next)
			} else if other != st {
				uses = append(uses, other.each)
			}
		}
		term.Walk(st.next, func(t *term.Term) bool {
			if t.Kind() == term.Bool {
				uses = append(uses, t)
			}
			return t.Kind() != term.Bool
		})
		isFixed := func(t *term.Term) bool { return !t.Uses(s.vars()...) && len(s.statsIn(t)) == 0 }
		if limit, onlyCompared := s.pastComparisons(st.before, s.Tuple(uses...), isFixed); onlyCompared {
			st.each = s.Sub(s.Min(st.next, limit), st.before)
		}
	}
}

// onlyGrows reports whether next is either at least old, or does not depend on it.
func (s *sweep) onlyGrows(next, old *term.Term) (ok bool) {
	ok = true
	term.Walk(next, func(t *term.Term) bool {
		ok = ok && (t.Kind() == term.Bool || t.Op == term.If || !t.Uses(old) || !s.Sub(t, old).Uses(old) && s.Sub(t, old).NonNegative())
		return t.Op == term.If && t.Kind() != term.Bool
	})
	return ok
}

// padded sweeps over the turns that scans take outside the population too. It
// stands individuals there, who may only have the value 0.
func (p *planner) padded(m term.Monoid, w, body *term.Term) swept {
	n := p.Size(w.Domain.Args[0])
	first, end, scans := p.Int(0), n, false
	term.Walk(body, func(t *term.Term) bool {
		if !t.IsPlain() || !asksOnly(t, w) {
			return t.Uses(w)
		}
		population, _ := p.turnsOfScan(t, p.anyone)
		first, end = p.Min(first, population.lo), p.Max(end, population.hi)
		scans = scans || term.Find(t, w, func(u *term.Term) bool { return u.IsScan() || u != t && u.IsPlain() && u.Args[0].Uses(t.Vars[0]) }) != nil
		return false
	})
	if !scans || first.Equals(0) && end == n || !outside(p.Tuple(first, end), body, w) {
		return swept{}
	}
	domain := p.Population(term.Subsets, p.Sub(end, first))
	if w.Kind() == term.Assignment {
		domain = p.Assignments(p.Sub(end, first), p.Max(w.Domain.Args[1], p.Int(1)))
	}
	wider := p.Element(w.Name, domain)
	body = p.Rewrite(p.countsAsFolds(w, body), func(t *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Uses(w):
			return t
		case t.Op == term.Has && t.Args[0] == w, t.Op == term.ValueOf && t.Args[0] == w:
			return p.Rebuild(t, []*term.Term{wider, p.Sub(rewrite(t.Args[1]), first)})
		case t.Op == term.Has && term.WorldOf(t.Args[0]) == w:
			who := rewrite(t.Args[1])
			return p.And(p.InRange(who, n), p.Has(p.Preimage(wider, rewrite(t.Args[0].Args[1])), p.Sub(who, first)))
		}
		return nil
	})
	x := p.Element("x", p.Population(term.Range, domain.Args[0]))
	inside := p.InRange(p.Add(x, first), n)
	stray := p.And(p.Not(inside), p.Has(wider, x))
	if w.Kind() == term.Assignment {
		stray = p.LessEq(p.If(inside, w.Domain.Args[1], p.Int(1)), p.Node(term.ValueOf, term.IntType, term.Attr{}, wider, x))
	}
	return p.eitherWay(m, wider, p.If(p.Plain(or, x, stray, nil), p.Identity(m, body.Type), body), true)
}

// attempted lifts the condition for a panic. Where that depends on the order of
// a world's individuals, the twin works it out only once it has found that some
// turn could panic.
func (p *planner) attempted(c *term.Term, lift func(*term.Term) *term.Term) *term.Term {
	with := func(choose func(attempt *term.Term) *term.Term) *term.Term {
		return p.Rewrite(c, func(t *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
			if t.Op == term.Attempt {
				return rewrite(choose(t))
			} else if !t.Is(term.Partial) {
				return t
			}
			return nil
		})
	}
	var trap *term.Term
	could := with(func(t *term.Term) *term.Term { trap = t.Args[1]; return p.True })
	if could = lift(could); trap == nil {
		return could
	}
	defer func(explaining bool) { p.explaining = explaining }(p.explaining)
	p.explaining = false
	for operand := range 2 {
		exact := p.Within(maxClosedSteps, func() *term.Term { return lift(with(func(t *term.Term) *term.Term { return t.Args[operand] })) })
		if exact != nil && p.check(exact) == nil {
			once := p.Element("", p.Population(term.Range, p.Indicator(could)))
			return p.And(could, p.Fallback(p.Plain(or, once, exact, nil)))
		}
	}
	return p.And(could, trap)
}
