package exact

import (
	"go/types"
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/algebra"
	"github.com/liftgen/liftgen/internal/density"
	"github.com/liftgen/liftgen/internal/term"
	"github.com/liftgen/liftgen/rt/family"
)

// sumOut takes out an Int draw: by an equation that fixes it, by its family, or term by term.
func (s *solver) sumOut(fs []factor, x *term.Term, again task) *term.Term {
	at := func(value *term.Term) *term.Term {
		weight := s.weight(append(s.substitute(fs, x, value), s.forbid(s.And(s.Bool(x.NonNegative()), s.Less(value, s.Int(0)))))...)
		return s.Add(weight, s.Only(s.Bool(x == s.result), s.point(s.AsReal(value))))
	}
	if only := s.Pinned(s.Not(s.dead(fs)), x); only != nil {
		return at(only)
	}
	forbidding, weights := partition(fs, s.forbids)
	support := s.supportOf(forbidding, x)
	loop := s.termByTerm(support, x, at)
	isFinite := loop != nil && (s.sizeOf(x) != nil || s.latents[x].isFinite)
	var m *fit
	if len(support.unsolved) == 0 && !holds(s.weight(weights...), term.Exists, term.Given) {
		log := s.Join(s.Expand(s.plainly(s.weight(weights...)), x))
		m = s.discreteFit(s.sizedWhere(s.Not(s.dead(forbidding)))(log), x, support)
	}
	if m == nil || m.env["r"] != nil && s.Same(m.env["c"], s.One) || loop != nil && s.proper(m) == s.False || isFinite && m.env["n"] == nil && x == s.result {
		return s.withoutFamily(fs, x, loop, again)
	}
	closed := s.Add(s.weight(support.rest...), s.mass(m, x))
	switch {
	case !isFinite || x == s.result:
		return closed
	case s.isLatent(closed):
		return loop
	case m.env["n"] != nil: // if the odds are infinite, only the greatest value has weight
		return s.If(s.Finite(m.env["c"]), closed, at(s.toInt(s.tightest(support.ends[upper], upper).value)))
	}
	return s.If(s.And(s.Finite(m.env["c"]), s.proper(m)), closed, s.weighs(s.Log(s.aside(s.Exp(s.close(s.factors(loop)))))))
}

// withoutFamily sums over x by a loop. If that would have no end, or as many turns as a
// loop of the source that x ends, it first splits x's range at a test.
func (s *solver) withoutFamily(fs []factor, x, loop *term.Term, again task) *term.Term {
	if prior := s.latents[x].prior; loop == nil || prior != nil && prior.Text == term.TurnsBelow {
		for _, f := range fs {
			atoms := slices.DeleteFunc(term.Atoms(f.when), func(atom *term.Term) bool { _, ok := s.Solve(atom, x); return !ok })
			if !f.inLoop() && len(atoms) > 0 && (!s.forbids(f) || len(atoms) > 1 && len(s.supportOf([]factor{f}, x).unsolved) > 0) {
				return s.branch(append(slices.Clip(fs), s.exists(x)), atoms[0], []*term.Term{x}, again)
			}
		}
	}
	if loop == nil {
		s.refuse(s.Site, "%s has no end of values to add up, and its weights are of no family that liftgen knows", s.latents[x].name)
	}
	s.note(x, "is summed over")
	return loop
}

// termByTerm returns the sum over x as a loop, or nil if it has no bounds that are free of draws.
func (s *solver) termByTerm(support support, x *term.Term, at func(*term.Term) *term.Term) *term.Term {
	var limits [2]*term.Term
	for side, ends := range support.ends {
		var candidates []*term.Term
		for _, e := range ends {
			if !e.sure {
				continue
			} else if limit := s.rangeOf(s.toInt(e.value))[side]; limit != nil {
				candidates = append(candidates, limit)
			}
		}
		if side == lower && x.NonNegative() {
			candidates = append(candidates, s.Int(0))
		}
		if len(candidates) == 0 {
			return nil
		}
		limits[side] = s.Combine(extremes[side], candidates...)
	}
	k := s.Element(s.latents[x].name, s.Population(term.Range, s.Plus(s.Sub(limits[upper], limits[lower]), 1)))
	return s.mixOver(k, at(s.Add(k, limits[lower])))
}

// A ratio is h(x+1)/h(x), as c·Π(x+above)·Π(falling-x)/Π(x+below).
type ratio struct {
	c                     *term.Term
	above, falling, below []*term.Term
}

// ratioOf returns the ratio of the weights whose logarithm is log, or false if it is no rational function.
func (s *solver) ratioOf(log algebra.Series, x *term.Term) (r ratio, ok bool) {
	r.c = s.One
	var rising []*term.Term // the falling factors that are below the line
	for _, u := range log {
		switch {
		case u.When != s.True:
			return r, false
		case u.Shape == s.One:
			continue
		case u.Shape == s.AsReal(x):
			r.c = s.Exp(u.Coef)
			continue
		}
		times := s.Rational(u.Coef)
		if !algebra.IsLgamma(u.Shape) && u.Shape.Op != term.Log || times == nil || !times.IsInt() || times.Num().BitLen() > 2 {
			return r, false
		}
		argument := s.Expand(u.Shape.Args[0], x)
		slope, a := s.Coef(argument, s.AsReal(x)), s.Coef(argument, s.One)
		if !s.Same(u.Shape.Args[0], s.Sum(s.Product(slope, s.AsReal(x)), a)) || !slope.Equals(1) && !slope.Equals(-1) {
			return r, false
		}
		// Γ(x+a) gains the factor x+a, and Γ(a-x) loses a-1-x.
		over, under := []*term.Term{a}, []*term.Term(nil)
		lists := [2]*[]*term.Term{&r.above, &r.below}
		if slope.Equals(-1) {
			over, under, lists = nil, []*term.Term{s.Minus(a, s.One)}, [2]*[]*term.Term{&r.falling, &rising}
		}
		if u.Shape.Op == term.Log {
			over, under = []*term.Term{s.Sum(a, slope)}, []*term.Term{a}
		}
		if times.Sign() < 0 {
			over, under = under, over
		}
		n := int(times.Num().Int64()) * times.Sign()
		*lists[0], *lists[1] = append(*lists[0], slices.Repeat(over, n)...), append(*lists[1], slices.Repeat(under, n)...)
	}
	r.above, r.below = s.cancel(r.above, r.below)
	r.falling, rising = s.cancel(r.falling, rising)
	return r, len(rising) == 0
}

func (s *solver) cancel(xs, ys []*term.Term) (_, _ []*term.Term) {
	xs = slices.DeleteFunc(xs, func(x *term.Term) bool {
		i := slices.IndexFunc(ys, func(y *term.Term) bool { return s.Same(x, y) })
		if i >= 0 {
			ys = slices.Delete(ys, i, i+1)
		}
		return i >= 0
	})
	return xs, ys
}

// discreteFit returns the family of an Int's weights, or nil.
func (s *solver) discreteFit(log, x *term.Term, support support) *fit {
	r, ok := s.ratioOf(s.Expand(log, x), x)
	if x.NonNegative() {
		support.ends[lower] = append(support.ends[lower], end{s.Zero, true})
	}
	lo, hi := s.tightest(support.ends[lower], lower), s.tightest(support.ends[upper], upper)
	if len(r.below) == 0 && lo.sure { // as for a geometric
		start := s.Minus(s.One, lo.value)
		r.above, r.below = append(r.above, start), append(r.below, start)
	}
	if !ok || len(r.below) != 1 || len(r.above)+len(r.falling) > 1 {
		return nil
	}
	if size := s.sizeOf(x); size != nil && size.Op == term.Const && len(r.falling) == 0 { // a short loop is plainer
		return nil
	}
	shift := s.Minus(s.One, r.below[0])
	if !s.isWhole(shift) || !lo.sure {
		return nil
	}
	m := &fit{env: density.Env{"c": r.c}, frame: frame{shift: shift, scale: s.One, lo: s.Minus(lo.value, shift), hi: hi.value}}
	if hi.value != s.infinity(upper) {
		m.hi = s.Minus(hi.value, shift)
	}
	form, last := "1", s.infinity(upper)
	if len(r.above) == 1 {
		form, m.env["r"] = "z+r", s.Sum(r.above[0], shift)
	} else if len(r.falling) == 1 {
		form, m.env["n"] = "n-z", s.Minus(r.falling[0], shift)
		if last = m.env["n"]; !s.isWhole(last) {
			return nil
		}
	}
	m.Family = family.Table[slices.IndexFunc(family.Table, func(f *family.Family) bool { return f.Ratio == form })]
	s.setParams(m)
	m.log = algebra.Series{{When: s.True, Shape: s.One, Coef: s.atStart(log, x, shift)}}
	m.truncated = !s.reaches(m.lo, s.Zero, lower) || !s.reaches(m.hi, last, upper)
	return m
}

// reaches reports whether a bound leaves all of a family's support on one side. Below it, 1/Γ is 0.
func (s *solver) reaches(bound, end *term.Term, side int) bool {
	if bound == s.infinity(side) || end == s.infinity(side) {
		return bound == s.infinity(side)
	}
	d := s.Minus(bound, end)
	return d == s.Zero || s.Sign(d) == 2*side-1
}

// atStart returns log at the Real value start of x.
func (s *solver) atStart(log, x, start *term.Term) *term.Term {
	at := s.Replace(s.Join(s.Expand(log, x)), map[*term.Term]*term.Term{s.AsReal(x): start}, x)
	return s.Rewrite(at, func(t *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
		if algebra.IsLgamma(t) {
			return s.Lgamma(s.Sum(rewrite(t.Args[0])))
		} else if t.Kind() != term.Real {
			return t
		}
		return nil
	})
}

// sizeOf returns the number of values of an Int or Bool draw, or nil if they have no end.
func (s *solver) sizeOf(draw *term.Term) *term.Term {
	l := s.latents[variableOf(draw)]
	switch {
	case draw.Kind() == term.Bool:
		return s.Int(2)
	case draw.Kind() != term.Int:
		return nil
	case l.size != nil || l.prior == nil || l.prior.Text == copied:
		return l.size
	}
	size, own := density.Of(s.Algebra, l.prior).Size(), l.prior.Args[0]
	if size == nil || own.Op != term.Drawn {
		return size
	}
	turns := map[*term.Term]*term.Term{}
	for i, turn := range own.Args[1:] {
		if turn.Op != term.Var || !size.Uses(turn) {
			continue
		} else if len(draw.Args) != len(own.Args) {
			return nil
		}
		turns[turn] = draw.Args[1+i]
	}
	return s.Substitution(turns)(size)
}

// rangeOf returns a lower and an upper bound on the Int t that have no draws. Either may be nil.
func (s *solver) rangeOf(t *term.Term) (limits [2]*term.Term) {
	if !s.isLatent(t) {
		return [2]*term.Term{t, t}
	}
	each := func(ts []*term.Term, side int, combine func(...*term.Term) *term.Term) *term.Term {
		var all []*term.Term
		for _, u := range ts {
			if all = append(all, s.rangeOf(u)[side]); all[len(all)-1] == nil {
				return nil
			}
		}
		return combine(all...)
	}
	for side, outermost := range []func(...*term.Term) *term.Term{s.Min, s.Max} {
		switch t.Op {
		case term.Var, term.Drawn:
			if size := s.sizeOf(t); size != nil && side == upper {
				limits[side] = s.rangeOf(s.Plus(size, -1))[upper]
			}
		case term.Add:
			limits[side] = each(t.Args, side, s.Add)
		case term.Mul:
			if t.Args[0].Op == term.Const && !t.Args[0].NonNegative() {
				limits[side] = each([]*term.Term{s.Neg(t)}, 1-side, func(ts ...*term.Term) *term.Term { return s.Neg(ts[0]) })
			} else if !slices.ContainsFunc(t.Args, func(u *term.Term) bool { return !u.NonNegative() }) {
				limits[side] = each(t.Args, side, s.Mul)
			}
		case term.If:
			limits[side] = each(t.Args[1:], side, outermost)
		case term.Min, term.Max, term.NonEmpty:
			limits[side] = each(slices.DeleteFunc(slices.Clone(t.Args), func(u *term.Term) bool { return u.Op == term.Empty }), side, outermost)
		case term.Len, term.Import:
			limits[side] = s.amongElements(t, side)
		case term.Abs:
			if side == upper {
				limits[side] = each([]*term.Term{t.Args[0], s.Neg(t.Args[0])}, side, s.Max)
			}
		case term.Fold:
			if inner := s.rangeOf(t.Args[1])[side]; inner != nil && t.Monoid == term.Add && !s.isLatent(t.Args[0]) {
				limits[side] = s.Fold(sum, t.Vars[0], inner)
			} else if inner != nil && t.MonoidOf().Idempotent() && !inner.Uses(t.Vars[0]) && !inner.Is(term.MaybeEmpty) {
				limits[side] = inner
			}
		}
		if end := []*big.Int{t.Bounds().Lo, t.Bounds().Hi}[side]; limits[side] == nil && end != nil && end.BitLen() < 32 {
			limits[side] = s.BigInt(end)
		}
	}
	return limits
}

// amongElements bounds an Int that comes from the element of a slice that a draw picks, or returns nil.
func (s *solver) amongElements(t *term.Term, side int) *term.Term {
	element := t
	for len(element.Args) > 0 && (element.Op != term.Index || s.isLatent(element.Args[0])) {
		element = element.Args[0]
	}
	if element.Op != term.Index || element.Args[0].Kind() != term.Opaque {
		return nil
	} else if _, isSlice := element.Args[0].Type.Go.Underlying().(*types.Slice); !isSlice {
		return nil
	}
	key := s.Tuple(element.Args[0], s.Int(int64(side)), s.String(skeleton(t)), s.Int(int64(t.Op)))
	if s.shared[key] == nil {
		i := s.Element("i", s.Population(term.Range, s.Len(element.Args[0])))
		inner := s.rangeOf(s.Replace(t, map[*term.Term]*term.Term{element: s.Like(element, element.Args[0], i)}, t.Free()...))[side]
		if inner == nil {
			return nil
		}
		m := extremes[1-side]
		s.shared[key] = s.Combine(m, s.Int(0), s.Fold(m, i, inner))
	}
	return s.shared[key]
}
