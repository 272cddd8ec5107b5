package exact

import (
	"cmp"
	"math"
	"slices"

	"github.com/liftgen/liftgen/internal/algebra"
	"github.com/liftgen/liftgen/internal/term"
)

// A frame is a change of variable, and a density after it.
type frame struct {
	shift, scale *term.Term
	// fitted is set if the frame is made to fit an end of the support. Truncated
	// families need none of those, and the fit may fail when the code runs.
	fitted bool
	// anchored is set if the shift is just an end of the support. That may be far off,
	// so it would round away the parameters of a family that has no end itself.
	anchored bool
	z        *term.Term
	lo, hi   *term.Term // of z
	log      algebra.Series
}

// frames returns the frames that may fit a family, the plainest first.
func (s *solver) frames(log algebra.Series, x *term.Term, lo, hi end) (frames []frame) {
	z, whole, anchored := s.NewVar("z", term.RealType), s.Join(log), false
	add := func(shift, scale *term.Term, direction int, fitted bool) {
		if s.IsZero(scale) || slices.ContainsFunc(frames, func(f frame) bool { return s.Same(f.shift, shift) && s.Same(f.scale, scale) }) {
			return
		}
		at := func(e end, side int) *term.Term {
			switch {
			case e.value == s.infinity(side) && direction != 0:
				return s.Real(math.Inf((2*side - 1) * direction))
			case s.Same(e.value, shift):
				return s.Zero
			case s.Same(e.value, s.Sum(shift, scale)):
				return s.One
			}
			return s.Ratio(s.Minus(e.value, shift), scale)
		}
		f := frame{shift: shift, scale: scale, fitted: fitted, anchored: anchored, z: z, lo: at(lo, lower), hi: at(hi, upper)}
		if direction < 0 {
			f.lo, f.hi = f.hi, f.lo
		} else if direction == 0 {
			f.lo, f.hi = s.Min(f.lo, f.hi), s.Max(f.lo, f.hi)
		}
		jacobian := s.Log(cmp.Or(map[int]*term.Term{+1: scale, -1: s.Negative(scale)}[direction], s.Magnitude(scale)))
		f.log = s.Factor(s.Add(s.Subst(whole, x, s.Sum(shift, s.Product(scale, z))), jacobian), z)
		frames = append(frames, f)
	}
	if lo.sure && hi.sure {
		add(lo.value, s.Minus(hi.value, lo.value), +1, !s.Same(lo.value, s.Zero) || !s.Same(hi.value, s.One))
	}
	poles, quadratics := s.poles(log, x)
	for _, a := range poles {
		direction := s.sideOf(a, lo, hi)
		if direction == 0 {
			add(a, s.If(s.LessEq(a, lo.value), s.One, s.Real(-1)), 0, false)
		} else if add(a, s.Real(float64(direction)), direction, false); lo.sure != hi.sure {
			add(a, s.Minus([]end{lo, hi}[(1-direction)/2].value, a), direction, true)
		}
		for _, b := range without(poles, a) {
			towards, side := s.Sign(s.Minus(b, a)), s.sideOf(b, lo, hi)
			if direction == 0 || side != direction {
				add(a, s.Minus(b, a), cmp.Or(direction, towards), false)
			}
			if direction != 0 && side != -direction && towards != direction {
				add(a, s.Minus(a, b), direction, false)
			}
		}
	}
	for _, q := range quadratics {
		centre := s.Negative(s.Ratio(q[1], s.Product(s.Real(2), q[2])))
		add(centre, s.Root(s.Minus(s.Ratio(q[0], q[2]), s.Product(centre, centre))), +1, false)
	}
	anchored = true
	if len(poles) == 0 && lo.value != s.infinity(lower) {
		add(lo.value, s.One, +1, false)
	}
	if len(poles) == 0 && hi.value != s.infinity(upper) {
		add(hi.value, s.Real(-1), -1, false)
	}
	add(s.Zero, s.One, +1, false)
	return frames
}

// poles returns the points at which h′/h plainly has a pole, and the quadratics that hide others.
func (s *solver) poles(log algebra.Series, x *term.Term) (poles []*term.Term, quadratics [][]*term.Term) {
	add := func(a *term.Term) {
		if !slices.ContainsFunc(poles, func(b *term.Term) bool { return s.Same(a, b) }) {
			poles = append(poles, a)
		}
	}
	for _, u := range log {
		for _, f := range s.Powers(u.Shape) {
			inner := f.Base
			if inner.Op == term.Log || inner.Op == term.Pow {
				if inner = inner.Args[0]; inner.Op == term.Abs {
					inner = inner.Args[0]
				}
			} else if f.Exponent.IsInt() && f.Exponent.Sign() > 0 {
				continue
			}
			coefs, lowest, ok := s.Polynomial(s.Expand(inner, x), x)
			if ok && lowest != 0 {
				add(s.Zero)
			}
			if len(coefs) == 2 {
				add(s.Negative(s.Ratio(coefs[0], coefs[1])))
			} else if len(coefs) == 3 && s.Sign(s.Minus(s.Product(coefs[1], coefs[1]), s.Product(s.Real(4), coefs[0], coefs[2]))) <= 0 {
				quadratics = append(quadratics, coefs)
			}
		}
	}
	return poles, quadratics
}

// sideOf returns +1 if the support lies above a pole, -1 if below, and 0 if that is not known.
func (s *solver) sideOf(pole *term.Term, lo, hi end) int {
	switch {
	case lo.sure && (!hi.sure || s.Sign(s.Minus(lo.value, pole)) > 0):
		return +1
	case hi.sure && (!lo.sure || s.Sign(s.Minus(pole, hi.value)) > 0):
		return -1
	}
	return 0
}
