package exact

import (
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/algebra"
	"github.com/liftgen/liftgen/internal/term"
)

// Given(e, v) weighs a run by δ(e - v), so the evidence is the density of e at v. That
// takes a draw out by substitution, once it has been unwrapped by these rules:
//
//	δ(a·u + b)  = δ(u + b/a) / |a|
//	δ(f(u) - w) = δ(u - g(w))·|g′(w)|   where g is the inverse of f
//	δ(n/d)      = δ(n)·|d|
//
// A clamped e is constant for some runs, and its density there is a mass. A mass is
// infinitely more than a density, so a v that e can stick at is taken as a mass only.

func (s *solver) dirac(e *term.Term) *term.Term {
	return s.Node(term.Given, term.RealType, term.Attr{N: int(s.Site.Pos)}, e)
}

func isDirac(f factor) bool { return f.weight.Op == term.Given }

// given returns the weight of the source's Given(e, v).
func (s *solver) given(e, v *term.Term) *term.Term {
	if s.isLatent(v) {
		e, v = s.Minus(e, v), s.Zero
	}
	fs := []factor{s.forbid(s.Not(s.defined(e)))}
	smooth, sticks := s.False, s.False
	var piece func(e, when *term.Term)
	piece = func(e, when *term.Term) {
		if len(s.continuousIn(e)) > 0 {
			e = s.Sum(e)
		}
		draws := s.continuousIn(e)
		neverSticks := slices.ContainsFunc(s.Summands(e), func(t *term.Term) bool { return t.Uses(draws...) && s.choiceIn(t, draws...) == nil })
		if choice := s.choiceIn(e, draws...); when == s.False {
			return
		} else if choice != nil && !neverSticks && !s.isFolded(e, choice) {
			c, x, y := s.cases(choice)
			piece(s.Replace(e, map[*term.Term]*term.Term{choice: x}, draws...), s.And(when, s.decide(c)))
			piece(s.Replace(e, map[*term.Term]*term.Term{choice: y}, draws...), s.And(when, s.Not(s.decide(c))))
		} else if _, _, _, isRounded := s.asFloor(e); len(draws) > 0 && !isRounded {
			fs, smooth = append(fs, factor{nil, when, s.dirac(s.Minus(e, v))}), s.Or(smooth, when)
		} else {
			equal := s.decide(s.asGoCompares(e, v))
			fs, sticks = append(fs, s.forbid(s.And(when, s.Not(equal)))), s.Or(sticks, s.And(when, equal))
		}
	}
	if piece(e, s.True); smooth != s.False {
		fs = append(fs, s.forbid(s.And(smooth, s.possible(sticks))))
	}
	return s.weight(fs...)
}

// isFolded reports whether the one choice in e is an absolute value that [solver.inverse]
// can undo. By cases, only one side would get the value 0.
func (s *solver) isFolded(e, choice *term.Term) bool {
	draws := s.continuousIn(choice)
	if choice.Op != term.Abs || s.choiceIn(choice.Args[0], draws...) != nil || s.Sign(choice.Args[0]) != 0 {
		return false
	}
	_, shape, rest, ok := s.affine(e, draws[0])
	return ok && shape.Base == choice && !s.isLatent(rest) && !holds(choice, term.Floor)
}

// asGoCompares returns x == y, which the source tests in its own arithmetic.
func (s *solver) asGoCompares(x, y *term.Term) *term.Term {
	if x.Is(term.Accumulated) || y.Is(term.Accumulated) {
		return s.Eq(x, y)
	}
	return s.Eq(s.Machine(x), s.Machine(y))
}

// disintegrate takes x out by one of the equations among fs.
func (s *solver) disintegrate(fs []factor, x *term.Term, again task) *term.Term {
	var moves []move
	for i, f := range fs {
		if !isDirac(f) {
			continue
		}
		moves = append(moves, func() *term.Term {
			e, draws := f.weight.Args[0], []*term.Term{x}
			s.Site = f.site()
			switch choice := s.choiceIn(e, x); {
			case e.Uses(x) && !s.Join(s.Expand(e, x)).Uses(x): // it cancels
				return again(slices.Concat(fs[:i], []factor{{f.over, f.when, s.dirac(s.Join(s.Expand(e, x)))}}, fs[i+1:]))
			case f.inLoop():
				s.refuse(s.Site, "each turn fixes %s anew; draw some noise in each turn", s.latents[x].name)
			case f.when != s.True:
				return s.branch(fs, f.when.Top(), draws, again)
			case choice != nil && !s.isFolded(e, choice):
				c, then, els := s.cases(choice)
				with := func(t *term.Term) *term.Term { return s.dirac(s.Replace(e, map[*term.Term]*term.Term{choice: t}, x)) }
				return again(slices.Concat(fs[:i], s.factors(s.If(s.decide(c), with(then), with(els))), fs[i+1:]))
			}
			rest := slices.DeleteFunc(slices.Delete(slices.Clone(fs), i, i+1), func(f factor) bool { return f.weight == s.exists(x).weight })
			if x == s.result {
				rest = append(rest, s.always(s.point(x)))
			}
			total := s.Never
			for _, r := range s.roots(e, x) {
				if r.value != s.result {
					s.note(x, "= %v", r.value)
				}
				total = s.mix(total, s.Add(r.weight, s.weight(s.substitute(rest, x, r.value)...)))
			}
			if slope, _, others, ok := s.affine(e, x); ok && s.mayDropOut(slope, others, x) {
				return s.If(s.Eq(slope, s.Zero), again(slices.Concat(fs[:i], []factor{s.always(s.dirac(others))}, fs[i+1:])), s.Assume(total, s.Not(s.Eq(slope, s.Zero))))
			}
			return total
		})
	}
	return s.first(moves...)
}

// mayDropOut reports whether the slope of x in an equation may be 0, and other draws can
// then be solved for. They must be normal, so that the result's type stays as it is.
func (s *solver) mayDropOut(slope, others, x *term.Term) bool {
	draws := s.continuousIn(others)
	return !s.isLatent(slope) && s.mayBe(s.Eq(slope, s.Zero)) != s.False && len(draws) > 0 && !slices.ContainsFunc(append(draws, x), func(y *term.Term) bool {
		prior := s.latents[y].prior
		return y != s.result && (prior == nil || prior.Text != "Normal" || prior.Args[0] != y)
	})
}

// A root is a value that solves an equation, and the weight that it gets.
type root struct{ value, weight *term.Term }

// roots solves δ(e) for x.
func (s *solver) roots(e, x *term.Term) (roots []root) {
	weigh := func(roots []root, weight func(value *term.Term) *term.Term) []root {
		for i, r := range roots {
			roots[i].weight = s.Add(weight(r.value), r.weight)
		}
		return roots
	}
	if slope, shape, rest, ok := s.affine(e, x); ok {
		return weigh(s.inverse(shape, s.Negative(s.Ratio(rest, slope)), x), func(*term.Term) *term.Term {
			flat := s.False
			if !s.isLatent(slope) {
				flat = s.mayBe(s.Eq(slope, s.Zero))
			}
			return s.If(flat, s.decline("the quantity that is given, or returned, does not vary with "+s.latents[x].name), s.weighs(s.Negative(s.Log(s.Magnitude(slope)))))
		})
	}
	if n, d := s.asFraction(e, x); d != nil {
		return weigh(s.roots(n, x), func(value *term.Term) *term.Term {
			return s.weighs(s.Log(s.Magnitude(s.Subst(d, x, value))))
		})
	}
	s.refuse(s.Site, "%s cannot be solved for %s", s.show(e), s.latents[x].name)
	return nil
}

// asFraction returns e as n/d, where n is affine or has no x. It returns nils if it cannot.
func (s *solver) asFraction(e, x *term.Term) (n, d *term.Term) {
	series := s.Expand(e, x)
	for _, u := range series {
		for _, f := range s.Powers(u.Shape) {
			if !f.Exponent.IsInt() || f.Exponent.Sign() > 0 {
				continue
			}
			n, d = s.Zero, s.Raise(f.Base, new(big.Rat).Neg(f.Exponent))
			for _, v := range series {
				n = s.Sum(n, s.Only(v.When, s.Product(v.Coef, v.Shape, d)))
			}
			if _, _, _, ok := s.affine(n, x); ok || !s.Join(s.Expand(n, x)).Uses(x) {
				return n, d
			}
		}
	}
	return nil, nil
}

// affine reads e as slope·shape + rest, where only shape uses x, and is a power of one atom.
func (s *solver) affine(e, x *term.Term) (slope *term.Term, shape algebra.Power, rest *term.Term, ok bool) {
	series := s.Expand(e, x)
	rest = s.Coef(series, s.One)
	series = slices.DeleteFunc(slices.Clone(series), func(u algebra.Summand) bool { return u.Shape == s.One && u.When == s.True })
	if len(series) != 1 || series[0].When != s.True || len(s.Powers(series[0].Shape)) != 1 {
		return nil, shape, nil, false
	}
	return series[0].Coef, s.Powers(series[0].Shape)[0], rest, true
}

// inverse solves δ(f - w) for x.
func (s *solver) inverse(f algebra.Power, w, x *term.Term) (roots []root) {
	// through solves δ(u - value), and weighs it by slope. It holds if w is in f's range.
	through := func(u, value, slope, outOfRange *term.Term) {
		weight := s.weight(s.forbid(s.mayBe(outOfRange)), s.always(s.weighs(s.Log(s.Magnitude(slope)))))
		for _, r := range s.roots(s.Minus(u, value), x) {
			roots = append(roots, root{r.value, s.Add(weight, r.weight)})
		}
	}
	notPositive, u := s.LessEq(w, s.Zero), f.Base
	switch k := new(big.Rat).Inv(f.Exponent); {
	case k.Cmp(big.NewRat(-1, 1)) == 0:
		through(u, s.Raise(w, k), s.Raise(w, big.NewRat(-2, 1)), s.decide(s.Eq(w, s.Zero)))
	case k.Cmp(big.NewRat(1, 1)) != 0:
		slope := func(w *term.Term) *term.Term {
			return s.Product(s.Fraction(k), s.Raise(w, new(big.Rat).Sub(k, big.NewRat(1, 1))))
		}
		if k.Sign() > 0 && k.Cmp(big.NewRat(1, 1)) < 0 && !s.isLatent(w) {
			infinite := s.decline("the quantity that is given has no finite slope there")
			defer func(zero *term.Term) { roots[0].weight = s.If(zero, infinite, roots[0].weight) }(s.mayBe(s.Eq(w, s.Zero)))
		}
		if through(u, s.Raise(w, k), slope(w), notPositive); f.Exponent.IsInt() && s.Sign(u) <= 0 {
			if f.Exponent.Num().Bit(0) == 1 {
				w = s.Negative(w)
			}
			through(u, s.Negative(s.Raise(w, k)), slope(w), s.LessEq(w, s.Zero))
		}
	case u == x:
		return []root{{w, s.Zero}}
	case u.Op == term.Abs:
		through(u.Args[0], w, s.One, s.Less(w, s.Zero))
		through(u.Args[0], s.Negative(w), s.One, s.Less(w, s.Zero))
	case u.Op == term.Exp:
		through(u.Args[0], s.Log(w), s.Ratio(s.One, w), notPositive)
	case u.Op == term.Log:
		through(u.Args[0], s.Exp(w), s.Exp(w), s.False)
	case u.Op == term.Pow && !u.Args[1].Uses(x) && s.Sign(u.Args[0]) > 0:
		k := s.Ratio(s.One, s.AsReal(u.Args[1]))
		through(u.Args[0], s.Pow(w, k), s.Ratio(s.Product(k, s.Pow(w, k)), w), notPositive)
	case u.Op == term.Pow && !u.Args[0].Uses(x):
		through(s.AsReal(u.Args[1]), s.Ratio(s.Log(w), s.Log(u.Args[0])), s.Ratio(s.One, s.Product(w, s.Log(u.Args[0]))), notPositive)
	default:
		s.refuse(s.Site, "%s cannot be solved for %s", s.show(u), s.latents[x].name)
	}
	return roots
}

// mayBe returns c with the comparisons that signs settle taken out, unless they have draws.
// What is known of a draw comes from just such comparisons.
func (s *solver) mayBe(c *term.Term) *term.Term {
	for _, atom := range term.Atoms(c) {
		if len(atom.Args) != 2 || atom.Args[0].Kind() != term.Real || s.isLatent(atom) || len(atom.Vars) > 0 {
			continue
		}
		switch d := s.SpanOf(s.Minus(atom.Args[0], atom.Args[1])); {
		case d.Lo > 0, d.Lo == 0 && atom.Op == term.Less, d.Hi < 0 && atom.Op == term.Eq:
			c = s.Restrict(c, s.Not(atom))
		case d.Hi < 0, d.Hi == 0 && atom.Op == term.LessEq, d == algebra.Span{} && atom.Op == term.Eq:
			c = s.Restrict(c, atom)
		}
	}
	return c
}

// decline returns a weight that stops the generated code, for a case that it cannot answer.
func (s *solver) decline(reason string) *term.Term {
	return s.Node(term.Trap, term.RealType, term.Attr{Text: reason, N: term.InModel})
}
