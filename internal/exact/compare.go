package exact

import (
	"math"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// This file puts the tests on draws in the forms that can be solved for them.

func isInequality(t *term.Term) bool { return t.Op == term.Less || t.Op == term.LessEq }

// decide rewrites the tests in t. One of continuous draws loses what has probability
// zero, and one of a whole number that depends on draws becomes a test of Ints.
func (s *solver) decide(t *term.Term) *term.Term {
	if s.decided == nil {
		s.decided = s.Rewriter(s.decideRule)
	}
	return s.decided(t)
}

func (s *solver) decideRule(t *term.Term, decide func(*term.Term) *term.Term) *term.Term {
	switch {
	case !s.isLatent(t):
		return t
	case t.Op == term.Convert && t.Kind() == term.Int && s.asInt(decide(t.Args[0])) != nil:
		return s.asInt(decide(t.Args[0]))
	case t.Op == term.Floor && s.asInt(t.Args[0]) != nil:
		return decide(t.Args[0])
	case (t.Op == term.Eq || t.Op == term.Less) && t.Args[0].Op == term.Convert && t.Args[0].Args[0].Kind() == term.Real && t.Args[0].Kind() == term.Int && len(s.continuousIn(t)) > 0:
		x := t.Args[0].Args[0] // int(x) rounds toward 0
		whole := s.If(s.Less(x, s.Zero), s.Neg(s.Unary(term.Floor, s.Neg(x))), s.Unary(term.Floor, x))
		return decide(s.Rebuild(t, []*term.Term{whole, s.AsReal(t.Args[1])}))
	case t.Kind() != term.Bool || len(t.Args) == 0 || !t.Args[0].Kind().Floating():
		return nil
	}
	switch t = s.Map(t, decide); {
	case len(t.Args) == 0 || !t.Args[0].Kind().Floating():
		return t
	case len(s.continuousIn(t)) == 0 && (isInequality(t) || t.Op == term.Eq):
		return s.compareWhole(t)
	case t.Args[0].Kind() != term.Real || len(s.continuousIn(t)) == 0:
		return t
	}
	if cases := s.byCases(t); cases != nil {
		return decide(cases)
	} else if unrounded := s.unrounded(t); unrounded != nil {
		return decide(unrounded)
	} else if t.Op == term.Eq && s.Same(t.Args[0], t.Args[1]) {
		return s.True
	} else if t.Op == term.Eq || t.Op == term.IsNaN || t.Op == term.Finite {
		return s.Bool(t.Op == term.Finite)
	}
	return t
}

// byCases takes a choice, a maximum or an absolute value of continuous draws out of
// a comparison. It returns nil if there is none.
func (s *solver) byCases(atom *term.Term) *term.Term {
	choice := s.choiceIn(atom, s.continuousIn(atom)...)
	if choice == nil {
		return nil
	}
	with := func(t *term.Term) *term.Term {
		return s.Replace(atom, map[*term.Term]*term.Term{choice: t}, choice.Free()...)
	}
	c, x, y := s.cases(choice)
	if side := slices.Index(atom.Args, choice); side >= 0 && isInequality(atom) && choice.Op != term.If {
		if isMin := choice.Op == term.Min || choice.Op == term.MathMin; isMin == (side == 0) {
			return s.Or(with(x), with(y))
		}
		return s.And(with(x), with(y))
	}
	return s.If(c, with(x), with(y))
}

// unrounded returns a comparison of a multiple of ⌊u⌋ and a number as one of u, or nil if atom is no such thing.
func (s *solver) unrounded(atom *term.Term) *term.Term {
	if len(atom.Args) != 2 {
		return nil
	}
	slope, u, rest, ok := s.asFloor(s.Minus(atom.Args[0], atom.Args[1]))
	if !ok {
		return nil
	}
	w := s.Negative(s.Ratio(rest, slope))
	below := s.Less(u, s.Neg(s.Unary(term.Floor, s.Neg(w))))  // ⌊u⌋ < w
	atMost := s.Less(u, s.Sum(s.Unary(term.Floor, w), s.One)) // ⌊u⌋ ≤ w
	if s.Sign(slope) < 0 {
		below, atMost = s.Not(atMost), s.Not(below)
	}
	return map[term.Op]*term.Term{term.Less: below, term.LessEq: atMost, term.Eq: s.And(atMost, s.Not(below))}[atom.Op]
}

// asFloor reads e as slope·⌊u⌋ + rest, where the slope is a whole constant and only u has continuous draws.
func (s *solver) asFloor(e *term.Term) (slope, u, rest *term.Term, ok bool) {
	draws := s.continuousIn(e)
	if len(draws) == 0 {
		return nil, nil, nil, false
	}
	slope, shape, rest, ok := s.affine(e, draws[0])
	if !ok || shape.Base.Op != term.Floor || !shape.Exponent.IsInt() || shape.Exponent.Num().Int64() != 1 || s.Rational(slope) == nil || !s.Rational(slope).IsInt() || rest.Uses(draws...) {
		return nil, nil, nil, false
	}
	return slope, shape.Base.Args[0], rest, true
}

// choiceIn returns the outermost Real in t that is one of two values, by or of vars. It is nil if there is none.
func (s *solver) choiceIn(t *term.Term, vars ...*term.Term) (choice *term.Term) {
	term.Walk(t, func(u *term.Term) bool {
		switch u.Op {
		case term.If, term.Abs, term.Min, term.Max, term.MathMin, term.MathMax:
			if choice == nil && u.Kind() == term.Real && u.Uses(vars...) && s.isFree(u, t) {
				choice = u
			}
		}
		return choice == nil && u.Uses(vars...) && (u == t || u.Kind() == term.Real)
	})
	return choice
}

// cases returns a choice as "if c then x else y".
func (s *solver) cases(choice *term.Term) (c, x, y *term.Term) {
	x = choice.Args[0]
	switch choice.Op {
	case term.If:
		return choice.Args[0], choice.Args[1], choice.Args[2]
	case term.Abs:
		return s.Less(x, s.Zero), s.Negative(x), x
	}
	if y = s.Combine(choice.MonoidOf(), choice.Args[1:]...); choice.Op == term.Min || choice.Op == term.MathMin {
		return s.Less(x, y), x, y
	}
	return s.Less(y, x), x, y
}

// asInt returns the Int that a Real or a Float plainly is, or nil.
func (s *solver) asInt(t *term.Term) *term.Term {
	switch {
	case t.Kind() == term.Real:
		return s.Whole(t)
	case t.Kind() != term.Float:
	case t.Op == term.Const:
		return s.Whole(s.AsReal(t))
	case t.Op == term.Convert && t.Args[0].Kind() == term.Int:
		return t.Args[0]
	case t.Op == term.Convert:
		return s.asInt(t.Args[0])
	case t.Op == term.Neg && s.asInt(t.Args[0]) != nil:
		return s.Neg(s.asInt(t.Args[0]))
	case t.Op == term.Add, t.Op == term.Mul:
		if x, y := s.asInt(t.Args[0]), s.asInt(t.Args[1]); x != nil && y != nil {
			return s.Combine(t.MonoidOf(), x, y)
		}
	}
	return nil
}

// farOff is beyond any whole number that a float64 holds with its neighbours.
const farOff = 1 << 60

// compareWhole compares two floats as Ints, if each is whole or has no draws.
func (s *solver) compareWhole(atom *term.Term) *term.Term {
	x, y := s.asInt(atom.Args[0]), s.asInt(atom.Args[1])
	i := slices.Index([]*term.Term{x, y}, nil)
	if i < 0 {
		return s.Rebuild(atom, []*term.Term{x, y})
	} else if x == y || s.isLatent(atom.Args[i]) {
		return atom
	}
	v := s.AsReal(atom.Args[i])
	number := s.Not(s.IsNaN(v))
	near := s.If(number, s.Max(s.Real(-farOff), s.Min(v, s.Real(farOff))), s.Zero)
	floor := s.floor(near)
	ceil := s.Neg(s.floor(s.Neg(near)))
	sides := []*term.Term{x, y}
	if sides[i] = floor; (atom.Op == term.Less) == (i == 1) {
		sides[i] = ceil
	}
	if atom.Op == term.Eq {
		number = s.And(number, s.Eq(floor, ceil))
	}
	return s.And(number, s.Rebuild(atom, sides))
}

func (s *solver) floor(x *term.Term) *term.Term {
	if f, ok := x.Float64(); ok {
		return s.Convert(s.Real(math.Floor(f)), term.IntType)
	}
	return s.Convert(s.Unary(term.Floor, x), term.IntType)
}

// piecewise returns a test of x on which some weight depends, or nil. The factors that
// it returns spell their absolute values and maxima as such tests.
func (s *solver) piecewise(fs []factor, x *term.Term) ([]factor, *term.Term) {
	spell := s.Rewriter(func(t *term.Term, spell func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Uses(x) || t.Kind() != term.Real || t.Op == term.Kernel:
			return t
		case t.Op == term.Abs && s.Sign(t.Args[0]) != 0:
			return spell(s.Magnitude(t.Args[0]))
		case t.Op != term.If && s.choiceIn(t, x) == t:
			c, then, els := s.cases(t)
			return s.If(s.decide(c), spell(then), spell(els))
		}
		return nil
	})
	fs = s.rewrite(fs, spell)
	for _, f := range slices.DeleteFunc(slices.Clone(fs), s.forbids) {
		whole := s.weight(f)
		if test := term.Find(whole, x, func(t *term.Term) bool { return isInequality(t) && s.isFree(t, whole) }); test != nil {
			return fs, test
		}
	}
	return fs, nil
}
