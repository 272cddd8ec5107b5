package exact

import (
	"math"
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/density"
	"github.com/liftgen/liftgen/internal/term"
)

// A support is what the factors that forbid say of one draw.
type support struct {
	ends [2][]end // the lower and the upper
	rest []factor // the conditions that do not use the draw
	// unsolved are the factors that are no bounds.
	unsolved []factor
}

// An end bounds a draw. An Int may equal it.
type end struct {
	value *term.Term // a Real, which is infinite where the bound does not apply
	sure  bool       // whether it always applies
}

const lower, upper = 0, 1

func (s *solver) infinity(side int) *term.Term { return s.Real(math.Inf(2*side - 1)) }

// supportOf reads factors that forbid as bounds on x.
func (s *solver) supportOf(fs []factor, x *term.Term) (all support) {
	for _, f := range fs {
		if one, ok := s.boundsIn(f, x); ok {
			all.ends[lower], all.ends[upper] = append(all.ends[lower], one.ends[lower]...), append(all.ends[upper], one.ends[upper]...)
			all.rest = append(all.rest, one.rest...)
		} else {
			all.unsolved = append(all.unsolved, f)
		}
	}
	return all
}

// boundsIn reads one factor's condition as "g₀, or g₁ and x < a, or g₂ and x > b…".
func (s *solver) boundsIn(f factor, x *term.Term) (found support, ok bool) {
	if slices.ContainsFunc(f.over, func(i *term.Term) bool { return i.Domain.Uses(x) }) {
		return found, false
	}
	surely := func(c *term.Term) *term.Term { return s.Not(s.Forget(s.Not(c), x)) }
	regardless := surely(f.when)
	found.rest = s.flatten(factor{f.over, regardless, s.Never})
	covered := regardless
	for _, atom := range term.Atoms(f.when) {
		for _, l := range []term.Literal{{Atom: atom, Holds: true}, {Atom: atom}} {
			guard := surely(s.Or(f.when, s.Not(s.Literal(l))))
			if !atom.Uses(x) || guard == regardless {
				continue
			}
			covered, guard = s.Or(covered, s.And(guard, s.Literal(l))), s.Restrict(guard, s.Not(regardless))
			if !s.exclude(&found, factor{f.over, guard, s.Never}, l, x) {
				return found, false
			}
		}
	}
	return found, covered == f.when
}

// asInterval returns fs with a test spelt as bounds on x, if it holds or fails on an interval, or else nil.
func (s *solver) asInterval(fs []factor, test, x *term.Term) []factor {
	for _, holds := range []bool{true, false} {
		var found support
		if !s.exclude(&found, s.forbid(s.True), term.Literal{Atom: test, Holds: holds}, x) {
			continue
		}
		outside := s.Or(s.dead(found.rest), s.Less(x, s.tightest(found.ends[lower], lower).value), s.Less(s.tightest(found.ends[upper], upper).value, x))
		spelt := s.decide(s.Eq(outside, s.Bool(holds)))
		if !slices.Contains(term.Atoms(spelt), test) {
			return s.rewrite(fs, func(t *term.Term) *term.Term { return s.Replace(t, map[*term.Term]*term.Term{test: spelt}, x) })
		}
	}
	return nil
}

// exclude adds the bound that forbids the literal l, in the turns where f applies.
func (s *solver) exclude(found *support, f factor, l term.Literal, x *term.Term) bool {
	if x.Kind() == term.Int {
		test, ok := s.Solve(l.Atom, x)
		switch {
		case !ok || test.Op != term.Less:
			return false
		case test.Holds == l.Holds:
			s.addEnd(found, lower, f, s.AsReal(test.Value))
		default:
			s.addEnd(found, upper, f, s.AsReal(s.Plus(test.Value, -1)))
		}
		return true
	}
	if !isInequality(l.Atom) || l.Atom.Args[0].Kind() != term.Real {
		return false
	}
	e := s.Minus(l.Atom.Args[0], l.Atom.Args[1])
	if !l.Holds {
		e = s.Negative(e)
	}
	return s.excludeNegative(found, f, e, x)
}

// excludeNegative adds the bounds that forbid e < 0, in the turns where f applies.
func (s *solver) excludeNegative(found *support, f factor, e, x *term.Term) bool {
	under := func(c *term.Term) factor { return factor{f.over, s.And(f.when, s.decide(c)), s.Never} }
	slope, shape, rest, ok := s.affine(e, x)
	switch {
	case f.when == s.False:
		return true
	case !s.Join(s.Expand(e, x)).Uses(x):
		found.rest = append(found.rest, s.flatten(under(s.Less(s.Join(s.Expand(e, x)), s.Zero)))...)
		return true
	case !ok:
		n, d := s.asFraction(e, x)
		return d != nil && s.Sign(d) != 0 && s.excludeNegative(found, f, s.Product(n, s.Real(float64(s.Sign(d)))), x)
	}
	// slope·shape + rest < 0 puts shape below or above w.
	sign, w := s.Sign(slope), s.Negative(s.Ratio(rest, slope))
	signs := [2]*term.Term{s.mayBe(s.Less(s.Zero, slope)), s.mayBe(s.Less(slope, s.Zero))}
	if sign != 0 && (s.isLatent(slope) || s.isPositive(s.Magnitude(slope))) {
		signs = [2]*term.Term{s.Bool(sign > 0), s.Bool(sign < 0)}
	}
	found.rest = append(found.rest, s.flatten(under(s.And(s.Not(s.Or(signs[:]...)), s.Less(rest, s.Zero))))...)
	for side, c := range signs {
		if c != s.False && !s.excludeBeyond(found, side, under(c), shape.Base, shape.Exponent, w, x) {
			return false
		}
	}
	return true
}

// excludeBeyond adds the bounds that make w a lower or an upper bound of uᵏ.
func (s *solver) excludeBeyond(found *support, side int, f factor, u *term.Term, k *big.Rat, w, x *term.Term) bool {
	bound := func(side int, f factor, u, w *term.Term) bool {
		if side == lower {
			return s.excludeNegative(found, f, s.Minus(u, w), x)
		}
		return s.excludeNegative(found, f, s.Minus(w, u), x)
	}
	isPlain := k.Cmp(big.NewRat(1, 1)) == 0
	switch {
	case isPlain && u == x:
		s.addEnd(found, side, f, w)
		return true
	case isPlain && u.Op == term.Log:
		return bound(side, f, u.Args[0], s.Exp(w))
	case isPlain && u.Op != term.Exp, k.IsInt() && s.Sign(u) <= 0 && (k.Num().Bit(0) == 1 || k.Sign() < 0):
		return false
	}
	// uᵏ is positive, so only a positive w is in its range.
	inRange := s.decide(s.mayBe(s.Less(s.Zero, w)))
	if s.isLatent(w) && s.Sign(w) > 0 {
		inRange = s.True
	}
	if side == upper {
		found.rest = append(found.rest, s.flatten(factor{f.over, s.And(f.when, s.Not(inRange)), s.Never})...)
	}
	if f.when = s.And(f.when, inRange); f.when == s.False {
		return true
	}
	root := s.Raise(w, new(big.Rat).Inv(k))
	switch {
	case isPlain:
		return bound(side, f, u.Args[0], s.Log(w))
	case k.Sign() < 0:
		return bound(1-side, f, u, root)
	case k.IsInt() && s.Sign(u) <= 0:
		return side == upper && bound(upper, f, u, root) && bound(lower, f, u, s.Negative(root))
	}
	return bound(side, f, u, root)
}

var extremes = [2]term.Monoid{lower: {Op: term.Max}, upper: {Op: term.Min}}

func (s *solver) addEnd(found *support, side int, f factor, value *term.Term) {
	e := end{s.If(f.when, value, s.infinity(side)), f.when == s.True && !f.inLoop()}
	for _, i := range slices.Backward(f.over) {
		if e.value.Uses(i) {
			e.value = s.Fold(extremes[side], i, e.value)
		} else {
			e.value = s.If(s.Less(s.Int(0), i.Domain.Args[0]), e.value, s.infinity(side))
		}
	}
	found.ends[side] = append(found.ends[side], e)
}

// dropEmptying forbids the runs in which an end applies, if it then leaves no values.
func (s *solver) dropEmptying(found *support) {
	for side := range found.ends {
		found.ends[side] = slices.DeleteFunc(found.ends[side], func(e end) bool {
			if e.value.Op != term.If || !slices.Contains(e.value.Args, s.infinity(side)) {
				return false
			}
			when, value := e.value.Args[0], e.value.Args[1]
			if value == s.infinity(side) {
				when, value = s.Not(when), e.value.Args[2]
			}
			empties := slices.ContainsFunc(found.ends[1-side], func(other end) bool { return other.sure && s.reaches(value, other.value, 1-side) })
			if empties {
				found.rest = append(found.rest, s.forbid(when))
			}
			return empties
		})
	}
}

// censored returns the weight of a draw that is only known to exceed a limit, if its
// distribution has a formula for that, and otherwise nil. The draws in its parameters stay in sight.
func (s *solver) censored(fs []factor, x *term.Term) *term.Term {
	forbidding, priors := partition(fs, s.forbids)
	if len(priors) != 1 || !isContinuous(x) || x == s.result {
		return nil
	}
	prior := priors[0].weight
	if prior.Op != term.Draws || prior.Args[0] != x || prior.Text == copied || priors[0].when != s.True || len(s.continuousIn(prior)) == 1 || !density.HasSurvival(prior) {
		return nil
	}
	support := s.supportOf(forbidding, x)
	limit := s.tightest(support.ends[lower], lower).value
	if len(support.unsolved)+len(support.ends[upper]) > 0 || s.isLatent(limit) {
		return nil
	}
	s.Site = prior.Site
	s.note(x, "exceeds %v", limit)
	survival := density.Of(s.Algebra, s.Like(prior, slices.Concat([]*term.Term{limit}, prior.Args[1:])...)).Survival()
	return s.Add(s.weight(support.rest...), s.weighs(s.Log(survival)))
}

// tightest returns the one end that a side's ends come to.
func (s *solver) tightest(ends []end, side int) end {
	// The values that a conditional end can take.
	var values func(t *term.Term) []*term.Term
	values = func(t *term.Term) []*term.Term {
		switch {
		case t == s.infinity(side):
			return nil
		case t.Op == term.If:
			return append(values(t.Args[1]), values(t.Args[2])...)
		case t.Op == term.Fold && t.MonoidOf() == extremes[side]:
			return values(t.Args[1])
		}
		return []*term.Term{t}
	}
	covers := func(e, other end) bool {
		return e.sure && !slices.ContainsFunc(values(other.value), func(v *term.Term) bool {
			d := s.Minus(e.value, v)
			return d != s.Zero && s.Sign(d) != 1-2*side
		})
	}
	var kept []end
	for _, e := range ends {
		if !slices.ContainsFunc(kept, func(k end) bool { return covers(k, e) }) {
			kept = append(slices.DeleteFunc(kept, func(k end) bool { return covers(e, k) }), e)
		}
	}
	all := end{value: s.infinity(side)}
	for _, e := range kept {
		all = end{s.Combine(extremes[side], all.value, e.value), all.sure || e.sure}
	}
	return all
}

// isPositive reports whether t is known to be above 0: a constant, or what a check has made sure of.
func (s *solver) isPositive(t *term.Term) bool { return s.SpanOf(t).Lo > 0 }
