package plan

import (
	"go/types"
	"math"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// This file chooses the keys of a survey's bag, and reads its entries.

// overBag fills b with the keys that coef needs, and folds entry over it.
func (s *survey) overBag(m term.Monoid, b *bag, coef *term.Term, marks []*term.Term, entry func(coef, weight *term.Term) *term.Term) *term.Term {
	when, value := s.guarded(m, coef)
	b.bounded = true
	for grown := true; grown; {
		grown = false
		steps := s.Tuple(slices.Concat([]*term.Term{b.weight}, b.sums, marks)...)
		for _, st := range s.stats {
			if !slices.Contains(b.stats, st) && (coef.Uses(st.v) || st.before != nil && steps.Uses(st.before)) {
				s.addKey(b, st, coef, when)
				grown = true
			}
		}
	}
	b.variants = 1 << len(marks)
	b.variant = s.Element("variant", s.Population(term.Range, s.Int(b.variants)))
	for i, mark := range marks {
		taken := s.False
		for v := range b.variants {
			taken = s.Or(taken, s.And(s.Bool(v>>i&1 == 1), s.Eq(b.variant, s.Int(v))))
		}
		b.weight = s.Mul(b.weight, s.If(taken, mark, s.Number(mark.Type, 1)))
		b.sums, b.keys = append(b.sums, s.Indicator(taken)), append(b.keys, s.key(s.Int(1), s.Int(1), s.Int(2), false))
	}
	s.maxKeys = max(s.maxKeys, len(b.keys))
	if len(b.keys) > maxKeys || slices.ContainsFunc(b.sums, func(t *term.Term) bool { return t.Kind() != term.Int }) {
		return nil
	}
	withKeys := func(key func(i int) *term.Term) func(*term.Term) *term.Term {
		values := map[*term.Term]*term.Term{}
		for i, st := range b.stats {
			values[st.v] = term.Named(s.valueOf(st, key(i)), st.v.Name)
		}
		return s.Substitution(values)
	}
	b.worth = func(key func(i int) *term.Term) (_, _ *term.Term) {
		at := withKeys(key)
		return at(when), at(entry(value, s.Number(b.weight.Type, 1)))
	}
	filled, identity := s.bag(b), s.Identity(m, coef.Type)
	switch {
	case filled == nil || filled.Op == term.Method && filled.Args[0].Text == "Marginals":
		return filled
	case filled.Kind() != term.Handle: // a closed form
		return s.If(when, entry(value, filled), identity)
	}
	entries := s.IntMethod(filled, "Len")
	e := s.Element("entry", s.Population(term.Range, entries))
	if b.bounded {
		term.Named(entries.Args[0], fewEntries)
	}
	term.Named(entries.Args[0], "sums")
	at := withKeys(func(i int) *term.Term { return s.IntMethod(filled, "Sum", e, s.Int(int64(i))) })
	body := s.If(when, entry(value, s.Method(b.weight.Type, filled, "Weight", e)), identity)
	return s.Plain(m, e, at(body), nil)
}

// valueOf returns the value of a statistic whose key is as given.
func (s *survey) valueOf(st *statistic, key *term.Term) *term.Term {
	if st.start != nil {
		key = s.Add(st.start, key)
	}
	if st.v.NonNegative() {
		return s.Size(key)
	}
	return key
}

// fewEntries names the size of a bag that does not grow with the data.
const fewEntries = "entries"

// addKey adds st to b, limited to the values for which when may hold. A count
// that coef only compares need not be followed past the last comparison.
func (s *survey) addKey(b *bag, st *statistic, coef, when *term.Term) {
	lo, hi, limit := s.Int(math.MinInt64), s.Int(math.MaxInt64), s.Int(0)
	for _, l := range s.Implied(when) {
		switch test, ok := s.Solve(l.Atom, st.v); {
		case !ok || !s.mayLimit(test.Value) || st.start != nil && !st.start.Equals(0):
		case test.Op == term.Eq && l.Holds:
			lo, hi = s.Max(lo, test.Value), s.Min(hi, test.Value)
		case test.Op == term.Less && test.Holds == l.Holds:
			hi = s.Min(hi, s.Plus(test.Value, -1))
		case test.Op == term.Less:
			lo = s.Max(lo, test.Value)
		}
	}
	if st.m == sum && st.v.NonNegative() && st.next == nil {
		if highest, onlyCompared := s.pastComparisons(st.v, coef, s.mayLimit); st.before == nil && onlyCompared {
			limit = highest
		} else if !hi.Equals(math.MaxInt64) { // a cap tells the kernel that the sum never falls back
			limit = s.Plus(s.Size(hi), 1)
		}
	}
	if bounds := st.each.Bounds(); st.next == nil && bounds.Within(uint64s) && !bounds.Within(term.Int64s) { // sums of these must stay below 2⁶³
		s.needs = s.And(s.needs, s.always(s.Less(st.each, s.Int(math.MaxInt64>>16))))
	}
	b.bounded = b.bounded && (limit.Op == term.Const && !limit.Equals(0) || st.v.Bounds().Within(bits) ||
		st.next == nil && hi.Op == term.Const && st.v.NonNegative() && !hi.Equals(math.MaxInt64))
	b.stats, b.sums, b.keys = append(b.stats, st), append(b.sums, st.each), append(b.keys, s.key(lo, hi, limit, st.m.Op == term.Max))
}

// pastComparisons returns a positive number beyond those that t compares v with and
// that mayLimit accepts, and whether t is the same for every v from there on.
func (p *planner) pastComparisons(v, t *term.Term, mayLimit func(*term.Term) bool) (limit *term.Term, onlyCompared bool) {
	t = p.expose(v, t)
	ts := p.testsOn(v, t)
	limits, settled := []*term.Term{p.Int(1)}, map[*term.Term]*term.Term{}
	for _, atom := range slices.Concat(ts.equals, ts.splits) {
		switch test, ok := p.Solve(atom, v); {
		case !ok || !mayLimit(test.Value):
		case test.Op == term.Eq:
			limits, settled[atom] = append(limits, p.Plus(test.Value, 1)), p.False
		default:
			limits, settled[atom] = append(limits, test.Value), p.Bool(!test.Holds)
		}
	}
	return p.Max(limits...), !p.Replace(t, settled, v).Uses(v)
}

// mayLimit reports whether t may bound a key. One bag serves every turn of an
// outer loop that only the bounds would depend on.
func (s *survey) mayLimit(t *term.Term) bool {
	return !slices.ContainsFunc(t.Free(), func(v *term.Term) bool {
		return !isParameter(v) && (s.statOf(v) != nil || !slices.ContainsFunc(s.stats, func(st *statistic) bool { return st.each.Uses(v) }))
	})
}

func (s *survey) key(lo, hi, limit *term.Term, isMax bool) *term.Term {
	return s.Struct("Key", term.Setting{Name: "Lo", Value: s.clamped(lo)}, term.Setting{Name: "Hi", Value: s.clamped(hi)},
		term.Setting{Name: "Cap", Value: s.clamped(limit)}, term.Setting{Name: "Max", Value: s.Bool(isMax)})
}

// cost returns the Cost of a kernel that fills b in n steps.
func (b *bag) cost(alike bool) string {
	switch {
	case !b.bounded:
		return "n·sums"
	case alike:
		return "log n"
	}
	return "n"
}

// stepResults returns what the closure of b's kernel returns, with values for the step's variables.
func (s *survey) stepResults(b *bag, values map[*term.Term]*term.Term) []*term.Term {
	at := s.Substitution(values)
	sums := slices.Clone(b.sums)
	for i := range sums {
		sums[i] = at(sums[i])
	}
	return []*term.Term{at(b.weight), s.List(s.HandleOf("Sums"), sums...)}
}

func (s *survey) keyList(b *bag) term.Setting {
	return term.Setting{Name: "Keys", Value: s.List(s.ArrayOf(s.HandleOf("Key")), b.keys...)}
}

// wordWeights returns a sum over a sweep's entries, of which only the low 64 bits
// are wanted, with weights that wrap. It returns any other fold as it is.
func (p *planner) wordWeights(t *term.Term) *term.Term {
	weight := term.Find(t.Args[1], t.Vars[0], func(u *term.Term) bool { return u.Op == term.Method && u.Text == "Weight" && u.Args[0].Text == "Sweep" })
	if weight == nil || weight.Kind() != term.Int || t.MonoidOf() != sum || !isLinear(t.Args[1], weight) {
		return t
	}
	old := weight.Args[0]
	args := slices.Clone(old.Args) // the size, the shape, one, add, mul and step
	if args[3].Args[1].Op != term.Add || args[4].Args[1].Op != term.Mul {
		return t
	}
	step := slices.Clone(args[5].Args)
	step[1] = p.Convert(step[1], term.WordType)
	args[2], args[3], args[4] = p.Number(term.WordType, 1), p.Operation(sum, term.WordType), p.Operation(product, term.WordType)
	args[5] = p.Closure(p.Int(1), args[5].Vars, step[1:]...)
	wrapping := term.Named(p.Node(term.Kernel, p.HandleOf("*Bag", term.WordType), old.Attr, args...), old.Name)
	return p.Rewrite(t, func(u *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
		switch {
		case u == old:
			return wrapping
		case u.Op == term.Method && u.Text == "Weight" && u.Args[0] == old:
			return p.FromWord(p.Method(term.WordType, wrapping, "Weight", rewrite(u.Args[1])), types.Typ[types.Uint64])
		}
		return nil
	})
}
