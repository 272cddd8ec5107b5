package plan

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/liftgen/liftgen/internal/term"
)

// A sweep is a survey whose steps are the individuals, in order. A step may look
// at its own data, at the values of a few neighbours, and at how many members
// have come before it.
type sweep struct {
	*survey
	values   *term.Term           // how many an individual may have
	near     map[int64]*term.Term // the value at each offset, plus 1 if it is not 0
	ring     bool
	backward bool   // whether "before" means at higher numbers
	padded   bool   // whether it is known to have a step for every turn
	turns    *class // those of the fold in hand
	scanners []scanner
	focus    []*term.Term // an individual and a value, if only the worlds that give it that count
}

// swept is the result of a sweep, and the most keys that it needs.
type swept struct {
	result *term.Term
	keys   int
}

// sweep folds body over the worlds w, if that only needs folds over single individuals.
func (p *planner) sweep(m term.Monoid, w, body *term.Term) swept {
	if s := p.eitherWay(m, w, body, false); s.result != nil {
		return s
	} else if s = p.padded(m, w, body); s.result != nil {
		return s
	}
	return p.conditioned(m, w, body)
}

// eitherWay sweeps from the first individual to the last, or else the other way.
func (p *planner) eitherWay(m term.Monoid, w, body *term.Term, padded bool) swept {
	for _, backward := range []bool{false, true} {
		s := p.newSweep(w, body, backward)
		s.padded = padded
		if t := s.collect(body); t != nil {
			s.saturate(t)
			fallback := func() *term.Term { t, _ := p.byChoices(m, w, body); return t }
			return swept{s.unlessInfinite(s.total(m, t), fallback), s.maxKeys}
		}
	}
	return swept{}
}

// conditioned sweeps once for each value of a count or a membership that the
// steps themselves depend on.
func (p *planner) conditioned(m term.Monoid, w, body *term.Term) swept {
	var query *term.Term
	term.Walk(body, func(t *term.Term) bool {
		if query == nil && t.IsPlain() && t.Op == term.Fold && term.Asks(t.Args[1], t.Vars[0]) {
			query = term.Find(t, w, func(u *term.Term) bool {
				return (u.Op == term.Has || u.Op == term.Card || u.Op == term.ValueOf) &&
					!slices.ContainsFunc(u.Free(), func(v *term.Term) bool { return v != w && !outside(v, body, w) })
			})
		}
		return t.Uses(w)
	})
	if query == nil {
		return swept{}
	}
	n, number := p.Int(2), query
	switch query.Op {
	case term.Has:
		number = p.Indicator(query)
	case term.Card:
		n = p.Plus(p.Size(query.Args[0]), 1)
	default:
		n = p.Max(w.Domain.Args[1], p.Int(1))
	}
	v := p.Element("k", p.Population(term.Range, n))
	known := v
	if query.Op == term.Has {
		known = p.Eq(v, p.Int(1))
	}
	s := p.sweep(m, w, p.If(p.Eq(number, v), p.Replace(body, map[*term.Term]*term.Term{query: known}, w), p.Identity(m, body.Type)))
	if s.result != nil {
		s.result, s.keys = p.Plain(m, v, s.result, nil), s.keys+1
	}
	return s
}

func (p *planner) newSweep(w, body *term.Term, backward bool) *sweep {
	n := w.Domain.Args[0]
	s := &sweep{values: p.valuesOf(w), near: map[int64]*term.Term{}, backward: backward}
	s.survey = &survey{planner: p, w: w, steps: n, step: p.Element("x", p.Population(term.Range, n)), needs: p.True, bag: s.call}
	s.ring = term.Find(body, w, func(t *term.Term) bool {
		return (t.Op == term.Has || t.Op == term.ValueOf) && outerIndividual(t.Args[1]) != nil && isAround(t.Args[1], outerIndividual(t.Args[1]), w)
	}) != nil
	return s
}

// collect returns body with a statistic for each use of the world, or nil.
func (s *sweep) collect(body *term.Term) *term.Term {
	ok := true
	t := s.Rewrite(body, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		var value *term.Term
		switch {
		case !t.Uses(s.w):
			return t
		case t.Op == term.Fold && t.IsPlain() && asksOnly(t, s.w):
			value = s.fold(t)
		case t.IsScan():
			value = s.scanned(t)
		case t.Op == term.Has && term.WorldOf(t.Args[0]) == s.w:
			value = s.recorded(or, "member", s.And(s.Eq(s.step, t.Args[1]), s.Has(t.Args[0], s.step)))
		case t.Op == term.ValueOf && t.Args[0] == s.w:
			value = s.recorded(sum, "value", s.If(s.Eq(s.step, t.Args[1]), s.ValueOf(s.w, s.step), s.Int(0)))
		case t.Op == term.Card:
			value = s.recorded(sum, "count", s.Indicator(s.contains(class{lo: s.Int(0), hi: t.Args[0], in: t.Args[1:]}, s.step)))
		case t != s.w:
			return nil
		}
		if value == nil || slices.ContainsFunc(t.Free(), func(v *term.Term) bool { return v != s.w && !outside(v, body, s.w) }) {
			ok = false
			return t
		}
		return value
	})
	if !ok {
		return nil
	}
	return t
}

// fold records a plain fold as a statistic, apart from turns outside the population.
func (s *sweep) fold(t *term.Term) *term.Term {
	m, identity := t.MonoidOf(), s.Identity(t.MonoidOf(), t.Type)
	x, population, body := s.align(t.Vars[0], t.Args[1])
	earlier := identity // the turns before the first individual
	if !population.lo.NonNegative() && !s.padded {
		i := s.Element(x.Name, s.Population(term.Range, s.Sub(s.Min(population.hi, s.Int(0)), population.lo)))
		earlier = s.individuals(m, i, s.Subst(body, x, s.Add(population.lo, i)), false)
	}
	if earlier.Uses(s.w) {
		earlier = identity
		x, population, body = t.Vars[0], class{lo: s.Int(0), hi: t.Args[0].Args[0]}, t.Args[1]
	}
	if x == t.Vars[0] {
		x, population, body = s.spread(x, body, identity)
	}
	s.step.Name, s.turns = x.Name, &population
	value := s.recorded(m, t.Name, s.If(s.contains(population, s.step), s.Subst(body, x, s.step), identity))
	s.turns = nil
	if value == nil {
		return nil
	} else if value = s.Combine(m, earlier, value); s.padded || s.LessEq(population.hi, s.Size(s.steps)) == s.True {
		return value
	}
	beyond := s.Element(x.Name, s.Population(term.Range, s.Sub(population.hi, s.Max(population.lo, s.Size(s.steps)))))
	rest := s.Subst(body, x, s.Add(s.Max(population.lo, s.Size(s.steps)), beyond))
	rest = s.Rewrite(rest, s.recheck)
	if !rest.Uses(s.w) {
		return s.Combine(m, value, s.individuals(m, beyond, rest, false))
	}
	// A few turns past the end may still look back at the last individuals.
	for i := range int64(maxWrittenTurns + 1) {
		more := s.Less(s.Int(i), beyond.Domain.Args[0])
		if more == s.False {
			return value
		}
		turn := s.collect(s.Rewrite(s.Subst(rest, beyond, s.Int(i)), s.recheck))
		if turn == nil {
			break
		}
		value = s.Combine(m, value, s.If(more, turn, identity))
	}
	return nil
}

// anchor returns the individual that turn x is taken to be about, or nil if body asks
// about none. Of neighbours it is the first that is never negative, in whatever order
// body asks.
func (p *planner) anchor(x, body *term.Term) (who *term.Term) {
	term.Walk(body, func(t *term.Term) bool {
		if !isQuestion(t) || !t.Args[1].Uses(x) {
			return t.Uses(x)
		}
		other := t.Args[1]
		if _, _, affine := p.Affine(cmp.Or(who, other), x); who == nil || !affine && other == x {
			who = other
		} else if d, ok := p.Sub(other, who).Int64(); ok && (d < 0 && other.NonNegative() || d > 0 && !who.NonNegative()) {
			who = other
		}
		return true
	})
	return who
}

// spread renumbers a loop that asks about k·x + d, as one does that steps by k, so
// that it runs over y = k·x and skips the rest.
func (p *planner) spread(x, body, identity *term.Term) (y *term.Term, population class, renumbered *term.Term) {
	population = class{lo: p.Int(0), hi: x.Domain.Args[0]}
	first := term.Find(body, x, func(t *term.Term) bool { return isQuestion(t) && t.Args[1].Uses(x) })
	if first == nil {
		return x, population, body
	}
	k, _, ok := p.Affine(first.Args[1], x)
	if !ok || k.Op != term.Const || p.Less(p.Int(1), k) != p.True {
		return x, population, body
	}
	y, population.hi = p.Bounded(x.Name, term.Interval{Lo: bits.Lo}), p.Mul(k, population.hi)
	body = p.Rewrite(body, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if t.Kind() != term.Int || !t.Uses(x) {
			return nil
		} else if coef, d, ok := p.Affine(t, x); ok && coef == k {
			return p.Add(y, d)
		} else if t == x {
			return p.Binary(term.Quo, y, k)
		}
		return nil
	})
	return y, population, p.If(p.Eq(p.Binary(term.Rem, y, k), p.Int(0)), body, identity)
}

// recheck is the rule that settles the questions about those outside the population.
func (s *sweep) recheck(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
	if (t.Op == term.Has || t.Op == term.ValueOf) && term.WorldOf(t.Args[0]) == s.w && s.Less(t.Args[1], s.Size(s.steps)) == s.False {
		return s.ZeroOf(t.Type) // a value is used only under a test that it exists
	}
	return nil
}

// exposeChoices takes the choice of a neighbour out of each question about one.
func (p *planner) exposeChoices(x, body *term.Term) *term.Term {
	return p.Rewrite(body, func(t *term.Term, expose func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(x) {
			return t
		} else if t.Op != term.Has && t.Op != term.ValueOf || t.Args[1].Op != term.If {
			return nil
		}
		about := func(who *term.Term) *term.Term { return expose(p.Rebuild(t, []*term.Term{t.Args[0], who})) }
		return p.If(t.Args[1].Args[0], about(t.Args[1].Args[1]), about(t.Args[1].Args[2]))
	})
}

// recorded is [survey.record] for a term that still asks the world. It returns
// nil if a step cannot answer that.
func (s *sweep) recorded(m term.Monoid, name string, each *term.Term) *term.Term {
	if each = s.answered(each); each == nil {
		return nil
	}
	return s.record(m, name, each)
}

// answered returns each in terms of a step's own variables, or nil.
func (s *sweep) answered(each *term.Term) *term.Term {
	term.Walk(each, func(who *term.Term) bool {
		if who.Uses(s.step) && isAround(who, s.step, s.w) && s.neighbour(who) != nil {
			each = s.Assume(each, s.InRange(who, s.steps))
		}
		return who.Uses(s.step)
	})
	if each = s.Rewrite(each, s.answer); each.Uses(s.w) {
		return nil
	}
	return each
}

// answer is the rule that answers a step's questions from its own variables.
func (s *sweep) answer(t *term.Term, answer func(*term.Term) *term.Term) *term.Term {
	switch {
	case !t.Uses(s.w):
		return t
	case t.IsScan():
		return cmp.Or(s.soFar(t), t)
	case t.Op == term.Fold && t.IsPlain() && t.Args[0].Uses(s.step):
		if scan := s.asScan(t); scan != nil {
			return answer(scan)
		}
		return t
	case t.Op == term.Add && t.Kind() == term.Int && s.backward:
		return s.cancelTotals(t, answer)
	case t.Op == term.Card:
		if count := s.prefixCount(t, s.step); count != t {
			return answer(count)
		} else if t.Args[0] != s.step || s.backward {
			return t
		}
		return s.running(t.Args[1:], answer)
	case t.Op != term.Has && t.Op != term.ValueOf || term.WorldOf(t.Args[0]) != s.w:
		return nil
	}
	value := s.neighbour(t.Args[1])
	switch {
	case value == nil:
		return t
	case t.Op == term.ValueOf:
		return value
	case t.Args[0].Op == term.Preimage:
		return s.And(s.LessEq(s.Int(0), value), s.Eq(value, answer(t.Args[0].Args[1])))
	}
	return s.Eq(value, s.Int(1))
}

// cancelTotals writes each count of those before the step as the total less
// those after it, in the hope that the total is then gone.
func (s *sweep) cancelTotals(t *term.Term, answer func(*term.Term) *term.Term) *term.Term {
	total := s.Int(0)
	for _, part := range t.Args {
		term.Walk(part, func(count *term.Term) bool {
			if count.Op == term.Card && count.Args[0] == s.step {
				sets := count.Args[1:]
				self := s.Indicator(s.contains(class{lo: s.Int(0), hi: s.steps, in: sets}, s.step))
				part = s.Replace(part, map[*term.Term]*term.Term{count: s.Sub(s.Sub(s.Card(s.steps, sets...), self), s.running(sets, answer))}, s.w)
			}
			return count.Op == term.Mul
		})
		total = s.Add(total, part)
	}
	if total.Op != term.Add {
		return answer(total)
	}
	return s.Map(total, answer)
}

// running returns the variable for how many of the earlier steps are in the sets.
func (s *sweep) running(sets []*term.Term, answer func(*term.Term) *term.Term) *term.Term {
	if s.Tuple(sets...).Uses(s.step) { // each step would count others
		return s.Card(s.step, sets...)
	}
	st := s.statistic(sum, "count", answer(s.Indicator(s.contains(class{lo: s.Int(0), hi: s.steps, in: sets}, s.step))))
	if st.before == nil {
		earlier := s.step
		if s.backward {
			earlier = s.Plus(s.Sub(s.steps, s.step), -1)
		}
		st.before = s.Element("earlier", s.Population(term.Range, s.Plus(earlier, 1)))
	}
	if st.each.Uses(s.w) {
		return st.each
	}
	return st.before
}

// neighbour returns the value of the individual who, or nil if that is no neighbour.
func (s *sweep) neighbour(who *term.Term) *term.Term {
	around := isAround(who, s.step, s.w)
	place := who
	if around {
		place = who.Args[0]
	}
	offset, laps := s.Sub(place, s.step), int64(0)
	for around && offset.Op != term.Const && laps < 3 {
		offset, laps = s.Sub(offset, s.steps), laps+1
	}
	d, ok := offset.Int64()
	// Go's remainder is negative where what is divided is, which is off the ring.
	if !ok || d < -maxOffset || d > maxOffset || around && who.Op == term.Rem && d < -2*laps {
		return nil
	}
	if s.near[d] == nil {
		n := s.values
		if d != 0 {
			n = s.Plus(n, 1)
		}
		s.near[d] = s.Element("value", s.Population(term.Range, n))
		s.locals = append(s.locals, s.near[d])
	}
	switch {
	case d == 0:
		return s.near[d]
	case s.ring && !around:
		return s.If(s.InRange(who, s.steps), s.Plus(s.near[d], -1), s.Int(-1))
	}
	return s.Plus(s.near[d], -1)
}

// call returns the kernel.Sweep that fills b, or its one weight if there is a closed form.
func (s *sweep) call(b *bag) *term.Term {
	typ, step := b.weight.Type, s.Tuple(append([]*term.Term{b.weight}, b.sums...)...)
	var before, after int64
	for d, v := range s.near {
		if step.Uses(v) {
			before, after = max(before, -d), max(after, d)
		}
	}
	if before+after > maxOffset {
		return nil
	}
	if len(b.keys) == 0 && before+after == 0 && s.focus == nil && (b.add == sum || s.values.Equals(2)) { // a sum of products is a product of sums
		s.neighbour(s.step)
		return s.individuals(b.mul, s.step, s.NonEmpty(s.individuals(b.add, s.near[0], b.weight, false)), false)
	}

	turn := s.NewVar("t", s.HandleOf("*Turn"))
	field := func(name string) *term.Term { return s.FromInt64(s.Member(s.Int64Type(), turn, name)) }
	x := s.Element(s.step.Name, s.step.Domain)
	values, sign := map[*term.Term]*term.Term{s.step: x, b.variant: field("Variant")}, int64(1)
	if s.backward {
		values[s.step], sign, before, after = s.Plus(s.Sub(s.steps, x), -1), -1, after, before
	}
	for _, d := range slices.Sorted(maps.Keys(s.near)) {
		values[s.near[d]] = s.Plus(s.IntMethod(turn, "At", s.Int(sign*d)), min(1, d*d))
	}
	running := false
	for i, st := range b.stats {
		if st.before != nil && step.Uses(st.before) {
			sums := s.Member(s.GoType(types.NewArray(types.Typ[types.Int64], maxKeys)), turn, "Sums")
			key := s.FromInt64(s.Node(term.Index, s.Int64Type(), term.Attr{}, sums, s.Int(int64(i))))
			values[st.before], running = term.Named(s.valueOf(st, key), st.v.Name), true
		}
	}
	results := s.stepResults(b, values)
	cuts, alike := s.stretches(x, turn, s.Tuple(results...))
	for i := range results {
		results[i] = s.Subst(results[i], x, term.Named(field("X"), x.Name))
	}
	shape := s.Struct("Shape",
		term.Setting{Name: "N", Value: s.Size(s.steps)}, term.Setting{Name: "Values", Value: s.Size(s.values)},
		term.Setting{Name: "Before", Value: s.Int(before)}, term.Setting{Name: "After", Value: s.Int(after)},
		term.Setting{Name: "Ring", Value: s.Bool(s.ring)}, term.Setting{Name: "Variants", Value: s.Int(b.variants &^ 1)},
		term.Setting{Name: "Running", Value: s.Bool(running)}, term.Setting{Name: "Alike", Value: s.Bool(alike)},
		term.Setting{Name: "Cuts", Value: s.List(s.ArrayOf(s.Int64Type()), cuts...)}, s.keyList(b))
	cost := b.cost(alike && !running && s.focus == nil)
	for _, name := range sizeNames(s.values) {
		cost += strings.Repeat("·"+name, int(before+after+1))
	}
	operands := []*term.Term{shape, s.Identity(b.mul, typ), s.Operation(b.add, typ), s.Operation(b.mul, typ), s.Closure(s.Int(1), []*term.Term{turn}, results...)}
	switch {
	case s.focus == nil:
		return s.Kernel(s.HandleOf("*Bag", typ), "Sweep", cost, s.steps, operands...)
	case running:
		return nil
	}
	return s.marginals(b, cost, operands)
}

// stretches reports whether t depends on x only by tests that are the same for
// every turn, and where those change.
func (p *planner) stretches(x, turn, t *term.Term) (cuts []*term.Term, alike bool) {
	ts := p.testsOn(x, t)
	if ts.sets || p.Tuple(slices.Concat(ts.named, ts.cuts)...).Uses(turn) {
		return nil, false
	}
	settled := map[*term.Term]*term.Term{}
	for _, atom := range slices.Concat(ts.equals, ts.splits) {
		settled[atom] = p.NewVar("", term.BoolType)
	}
	if p.Replace(t, settled, x).Uses(x) {
		return nil, false
	}
	for _, who := range ts.named {
		ts.cuts = append(ts.cuts, who, p.Plus(who, 1))
	}
	for _, cut := range ts.cuts {
		cuts = append(cuts, p.Min(p.Size(cut), p.Size(x.Domain.Args[0])))
	}
	return cuts, true
}
