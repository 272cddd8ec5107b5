package plan

import (
	"math"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A survey reads a body as a function of statistics: folds to which each step,
// an individual or a bin, adds something of its own. The worlds are then summed
// one step at a time, in a bag that holds the total weight for each value of the
// integer statistics so far. This is the talk's binomial convolution, with a
// different factor for each individual.
//
// A bag is as large as the range of its keys, so as few statistics as possible
// are keys. A product, or the exponential of a sum, is part of each step's weight.
// A sum that the body is only multiplied by is a choice of one step to mark.

// maxKeys is the length of kernel.Sums.
const maxKeys = 6

// These say why a twin declines where the distributive law fails.
const (
	infiniteWeight = "a sum over worlds meets Inf or NaN, where weights cannot be added up first"
	badWeight      = "a fold over worlds meets Inf, NaN or a negative weight, where its steps cannot be taken one at a time"
)

// A statistic is a fold over the steps.
type statistic struct {
	m    term.Monoid
	v    *term.Term // stands for it in the body
	each *term.Term // what a step contributes
	// before stands for its value over the earlier steps, if a step needs that.
	before *term.Term
	// A value of a scan starts at start rather than 0, and a step takes it to next.
	start, next *term.Term
}

type survey struct {
	*planner
	w       *term.Term
	steps   *term.Term // how many there are
	step    *term.Term // a variable over them
	locals  []*term.Term
	stats   []*statistic
	needs   *term.Term // what the distributive law takes for granted
	maxKeys int        // the most that a bag has had

	wholes map[*term.Term]whole // for the counts of a step that has several individuals
	// testsSteps says that each step tests its own weight, as it is too costly to try them all beforehand.
	testsSteps bool
	// bag returns the call of a kernel that fills b, or nil.
	bag func(b *bag) *term.Term
}

// A whole is the most that a count can be: in one step, and in all.
type whole struct{ step, all *term.Term }

// A bag is one call of a kernel.
type bag struct {
	add, mul term.Monoid
	weight   *term.Term   // of a step
	sums     []*term.Term // what a step adds to each key
	keys     []*term.Term // kernel.Key literals
	stats    []*statistic // of the first keys; the others are marks
	variant  *term.Term   // which marks a step takes
	variants int64
	bounded  bool // whether every key has a range that does not grow with the data
	// worth returns whether an entry with the given keys counts, and what its weight is multiplied by.
	worth func(key func(i int) *term.Term) (when, coef *term.Term)
}

// record adds a statistic, and returns the term that stands for its value. It
// returns nil for a monoid that no bag can keep.
func (s *survey) record(m term.Monoid, name string, each *term.Term) *term.Term {
	least := s.Int(math.MinInt64)
	switch kind := each.Kind(); {
	case m == or:
		return s.Less(s.Int(0), s.record(sum, name, s.Indicator(each)))
	case m.Op == term.Xor:
		return s.Eq(s.Binary(term.Mod, s.record(sum, name, s.Indicator(each)), s.Int(2)), s.Int(1))
	case m.Op == term.Min && kind == term.Int:
		v := s.statistic(term.Monoid{Op: term.Max}, name, s.Neg(s.Min(s.Neg(least), each))).v
		return s.If(s.Eq(v, least), s.Identity(m, v.Type), s.Neg(v))
	case m.Op == term.Max && kind == term.Int:
		v := s.statistic(m, name, s.Max(least, each)).v
		return s.If(s.Eq(v, least), s.Identity(m, v.Type), v)
	case m == sum || m == product:
		return s.statistic(m, name, each).v
	}
	return nil
}

func (s *survey) statistic(m term.Monoid, name string, each *term.Term) *statistic {
	if i := slices.IndexFunc(s.stats, func(st *statistic) bool { return st.m == m && st.each == each && st.next == nil }); i >= 0 {
		return s.stats[i]
	}
	st := &statistic{m: m, v: s.NewVar(name, each.Type), each: each}
	if m == sum && each.Kind() == term.Int && each.NonNegative() {
		st.v = s.Bounded(name, term.Interval{Lo: bits.Lo})
	}
	s.stats = append(s.stats, st)
	return st
}

func (s *survey) statOf(v *term.Term) *statistic {
	if i := slices.IndexFunc(s.stats, func(st *statistic) bool { return st.v == v }); i >= 0 {
		return s.stats[i]
	}
	return nil
}

// statsIn returns the statistics that t uses.
func (s *survey) statsIn(t *term.Term) []*statistic {
	return slices.DeleteFunc(slices.Clone(s.stats), func(st *statistic) bool { return !t.Uses(st.v) })
}

// merged returns t with one statistic for each linear combination of several, if
// that leaves fewer.
func (s *survey) merged(t *term.Term) *term.Term {
	fewer := s.Rewrite(t, func(u *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if u.Op != term.Add || u.Kind() != term.Int || len(s.statsIn(u)) < 2 {
			return nil
		}
		rest, each := s.Int(0), s.Int(0)
		for _, part := range u.Args {
			stats := s.statsIn(part)
			if len(stats) == 0 {
				rest = s.Add(rest, part)
			} else if st := stats[0]; len(stats) == 1 && st.m == sum && st.next == nil && st.v.Kind() == term.Int && s.Mul(s.Subst(part, st.v, s.Int(1)), st.v) == part {
				each = s.Add(each, s.Subst(part, st.v, st.each))
			} else {
				return nil
			}
		}
		if !outside(s.Tuple(s.Subst(each, s.step, s.anyone), t), s.Tuple(append(s.vars(), t)...), s.w) {
			return nil
		}
		return s.Add(rest, s.statistic(sum, u.Name, each).v)
	})
	if len(s.statsIn(fewer)) < len(s.statsIn(t)) {
		return fewer
	}
	return t
}

// vars returns the variables of a step.
func (s *survey) vars() []*term.Term {
	vars := append([]*term.Term{s.step}, s.locals...)
	for _, st := range s.stats {
		if st.before != nil {
			vars = append(vars, st.before)
		}
	}
	return vars
}

// always returns whether c holds for every step, whatever its locals are.
func (s *survey) always(c *term.Term) *term.Term {
	fails := s.Not(c)
	for _, v := range slices.Backward(s.vars()) {
		switch {
		case !fails.Uses(v):
		case v.Domain == nil || v != s.step && !slices.Contains(s.locals, v):
			return s.False
		case v.IsWorld():
			fails = s.overWorlds(or, v, fails)
		default:
			fails = s.individuals(or, v, fails, false)
		}
	}
	return s.Not(fails)
}

// total folds t, a function of the statistics, over the worlds. It returns nil if it cannot.
func (s *survey) total(m term.Monoid, t *term.Term) *term.Term {
	t = s.merged(s.assumeFinite(t))
	var structural []*statistic
	for _, st := range s.statsIn(t) {
		if st.m == product || st.v.Kind() != term.Int {
			structural = append(structural, st)
		}
	}
	fold := map[term.Op]func(term.Monoid, *term.Term, []*statistic) *term.Term{term.Add: s.weighted, term.Min: s.extreme, term.Max: s.extreme, term.MathMin: s.extreme, term.MathMax: s.extreme}[m.Op]
	if fold == nil || t.Kind() == term.String {
		if len(structural) > 0 {
			return nil
		}
		return s.counted(m, t)
	}
	keysSuffice := len(structural) == 0 && m != sum
	for _, st := range s.statsIn(t) { // an integer sum need not be a key either
		if more := append(slices.Clip(structural), st); st.m == sum && st.next == nil && st.v.Kind() == term.Int && s.separates(m, t, more) {
			structural = more
		}
	}
	if len(structural) > 0 || m == sum {
		if folded := fold(m, t, structural); folded != nil || !keysSuffice {
			return folded
		}
	}
	return s.counted(m, t)
}

// assumeFinite takes for granted that the floats that t asks about are finite.
func (s *survey) assumeFinite(t *term.Term) *term.Term {
	return s.Rewrite(t, func(u *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if u.Op != term.IsNaN && u.Op != term.Finite || u.Args[0].Kind() != term.Real {
			return nil
		}
		finite := s.finiteGiven(u.Args[0])
		if len(s.statsIn(finite)) > 0 || !outside(finite, t, s.w) || finite.Is(term.Partial) {
			return u
		}
		s.needs = s.And(s.needs, finite)
		return s.Bool(u.Op == term.Finite)
	})
}

// finiteGiven is [planner.finite], for statistics whose steps are all finite.
func (s *survey) finiteGiven(t *term.Term) *term.Term {
	c := s.finite(t)
	for _, st := range s.statsIn(c) {
		if st.v.Kind() == term.Real {
			c = s.And(s.Assume(c, s.Finite(st.v)), s.always(s.finite(st.each)))
		}
	}
	return c
}

// counted folds a t that depends on keys alone. The bag counts the worlds that
// have each value, or just says that there are some.
func (s *survey) counted(m term.Monoid, t *term.Term) *term.Term {
	b := &bag{add: sum, mul: product, weight: s.Int(1)}
	return s.overBag(m, b, t, nil, func(t, ways *term.Term) *term.Term {
		if m.Idempotent() {
			return t
		}
		return s.Repeat(m, t, ways)
	})
}

// weighted sums t.
func (s *survey) weighted(m term.Monoid, t *term.Term, structural []*statistic) *term.Term {
	summands, needs := s.summandsOf(t, structural)
	if summands == nil {
		return nil
	}
	s.needs = s.And(s.needs, needs)
	total := s.ZeroOf(t.Type)
	for _, u := range summands {
		u.weight, u.marks = s.keptFinite(u.weight), slices.Clone(u.marks)
		for i, mark := range u.marks {
			u.marks[i] = s.keptFinite(mark)
		}
		finite := s.True
		if !u.weight.Equals(1) || len(u.marks) > 0 { // Inf·a + Inf·b is not Inf·(a+b)
			finite = s.hoisted(s.finite(u.coef))
		}
		part := s.overBag(m, &bag{add: sum, mul: product, weight: u.weight}, u.coef, u.marks, func(coef, weight *term.Term) *term.Term {
			return s.If(finite, s.Mul(coef, weight), s.Trap(t.Type, infiniteWeight))
		})
		if part == nil {
			return nil
		}
		total = s.Add(total, part)
	}
	return total
}

// keptFinite returns a step's factor, and sees to it that it is finite: beforehand,
// or if that depends on the earlier steps, as each is taken.
func (s *survey) keptFinite(factor *term.Term) *term.Term {
	finite := s.finite(factor)
	if s.testsSteps || slices.ContainsFunc(s.locals, func(v *term.Term) bool { return v.IsWorld() && finite.Uses(v) }) {
		return factor // the step tests its own weight, or its sum over those worlds
	} else if slices.ContainsFunc(s.stats, func(st *statistic) bool { return st.before != nil && finite.Uses(st.before) }) {
		return s.If(finite, factor, s.Trap(factor.Type, infiniteWeight))
	}
	s.needs = s.And(s.needs, s.always(finite))
	return factor
}

// hoisted adds to the needs what of c is the same for all keys, and returns the rest.
func (s *survey) hoisted(c *term.Term) *term.Term {
	rest := s.True
	for _, part := range conjuncts(s.Builder, c) {
		if len(s.statsIn(part)) > 0 || part.Is(term.Partial) {
			rest = s.And(rest, part)
		} else {
			s.needs = s.And(s.needs, part)
		}
	}
	return rest
}

// guarded returns the condition under which t counts, and its value then.
func (s *survey) guarded(m term.Monoid, t *term.Term) (when, value *term.Term) {
	when = s.Support(m, t)
	return when, s.Assume(t, when)
}

// separates reports whether t comes apart with the given statistics as weights or marks.
func (s *survey) separates(m term.Monoid, t *term.Term, structural []*statistic) bool {
	if m == sum {
		summands, needs := s.summandsOf(t, structural)
		return summands != nil && needs != s.False
	}
	b, _, _ := s.tropical(m, t, structural)
	return b != nil
}

// tropical returns the bag that keeps the best weight, for a t that is a sum or
// a product over the steps, and the function of the keys that joins it.
func (s *survey) tropical(m term.Monoid, t *term.Term, structural []*statistic) (b *bag, coef, needs *term.Term) {
	when, value := s.guarded(m, t)
	if value.Is(term.MaybeEmpty) || slices.ContainsFunc(structural, func(st *statistic) bool { return when.Uses(st.v) }) {
		return nil, nil, nil
	}
	summands, needs := s.summandsOf(value, structural)
	if len(summands) == 1 && len(summands[0].marks) == 0 { // a product keeps its order if nothing is negative
		u, zero := summands[0], s.ZeroOf(t.Type)
		if len(s.statsIn(u.coef)) > 0 {
			return nil, nil, nil
		}
		b, coef = &bag{add: m, mul: product, weight: u.weight}, u.coef
		needs = s.And(needs, s.LessEq(zero, coef), s.finite(coef), s.always(s.LessEq(zero, u.weight)))
	} else if each, rest := s.linearParts(summands); each != nil {
		b, coef = &bag{add: m, mul: sum, weight: each}, rest
	} else {
		return nil, nil, nil
	}
	return b, s.If(when, coef, s.Identity(m, t.Type)), s.And(needs, s.always(s.finite(b.weight)))
}

// extreme takes the minimum or maximum of t.
func (s *survey) extreme(m term.Monoid, t *term.Term, structural []*statistic) *term.Term {
	b, coef, needs := s.tropical(m, t, structural)
	if b == nil {
		return nil
	}
	s.needs = s.And(s.needs, needs)
	return s.overBag(m, b, coef, nil, func(coef, best *term.Term) *term.Term { return s.Combine(b.mul, coef, best) })
}

// unlessInfinite returns t if the survey's needs hold, and otherwise what fallback gives.
func (s *survey) unlessInfinite(t *term.Term, fallback func() *term.Term) *term.Term {
	if t == nil || s.needs == s.False {
		return nil
	} else if s.needs == s.True {
		return t
	}
	slow := fallback()
	if slow == nil {
		slow = s.Trap(t.Type, badWeight)
	}
	return s.If(s.needs, t, s.Fallback(slow))
}
