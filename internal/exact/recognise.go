package exact

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/liftgen/liftgen/internal/algebra"
	"github.com/liftgen/liftgen/internal/density"
	"github.com/liftgen/liftgen/internal/term"
	"github.com/liftgen/liftgen/rt/family"
)

// A density h is known by its support and by h′/h, whatever its spelling. That is a
// rational function for every family, and expanding log h gives its partial fractions,
// integrated: powers of x, and a logarithm for each pole.
//
// A change of frame, x = shift + scale·z, moves the poles and the ends of the support
// to where the table has them. A family fits if it has every term of log h.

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

// A fit is a member of a family, in a frame.
type fit struct {
	*family.Family
	frame
	env       density.Env // the family's coefficients and parameters
	lastShape *term.Term  // the last of the family's terms that the density has
	truncated bool
}

// integrate takes out a continuous draw whose weights are smooth.
func (s *solver) integrate(fs []factor, x *term.Term, again task) *term.Term {
	forbidding, weights := partition(slices.DeleteFunc(slices.Clone(fs), func(f factor) bool { return f.weight.Op == term.Exists }), s.forbids)
	support := s.supportOf(forbidding, x)
	for _, f := range support.unsolved {
		atoms := slices.DeleteFunc(term.Atoms(f.when), func(atom *term.Term) bool { return !atom.Uses(x) })
		if !f.inLoop() && len(atoms) == 1 {
			if spelt := s.asInterval(fs, atoms[0], x); spelt != nil {
				return again(spelt)
			}
		}
		if f.inLoop() || len(atoms) < 2 {
			s.refuse(f.site(), "the values of %s that pass this test are no interval that liftgen can solve for", s.latents[x].name)
		}
		return s.branch(fs, atoms[0], []*term.Term{x}, again)
	}
	s.dropEmptying(&support)
	lo, hi := s.tightest(support.ends[lower], lower), s.tightest(support.ends[upper], upper)
	empty := s.False
	if lo.value != s.infinity(lower) && hi.value != s.infinity(upper) {
		empty = s.decide(s.mayBe(s.LessEq(hi.value, lo.value)))
		if lo.sure && hi.sure && s.Sign(s.Minus(lo.value, hi.value)) > 0 {
			return s.Never
		}
	}
	rest := s.weight(append(support.rest, s.forbid(empty))...)
	if t := s.recognise(s.plainly(s.weight(weights...)), x, lo, hi); t != nil {
		return s.Add(rest, t)
	}
	if spread := s.asMixtures(fs, x); spread != nil {
		return again(spread)
	}
	panic(obstacle(func() *term.Refusal { return s.whyNoFamily(weights, x, lo, hi) }))
}

// recognise returns the logarithm of ∫ exp(log) dx, or nil if no family fits.
func (s *solver) recognise(log, x *term.Term, lo, hi end) *term.Term {
	frames := s.frames(s.Expand(log, x), x, lo, hi)
	for _, method := range []func(frame, bool) *term.Term{s.plainFit(x, frames, lo, hi), s.mixedFit(x), s.betaComparison(x)} {
		for _, truncated := range []bool{false, true} {
			for _, f := range frames {
				if t := method(f, truncated); t != nil {
					return t
				}
			}
		}
	}
	return nil
}

// plainFit returns the method that fits one member of a family. The data may move
// a pole, put an end at infinity or make a term vanish, so other fits stand by for that.
func (s *solver) plainFit(x *term.Term, frames []frame, lo, hi end) func(frame, bool) *term.Term {
	return func(f frame, truncated bool) *term.Term {
		m := s.lookUp(f, truncated)
		if m == nil {
			return nil
		}
		mass, spills := s.mass(m, x), s.spills(m)
		standBy := func(when *term.Term, suits func(*fit) bool) {
			for _, g := range frames {
				if when == s.False || s.isLatent(when) {
					return
				} else if other := s.lookUp(g, truncated); other != nil && suits(other) {
					mass = s.If(when, cmp.Or(s.quietly(func() *term.Term { return s.mass(other, x) }), mass), mass)
					return
				}
			}
		}
		standBy(spills, func(other *fit) bool { return other.Family != m.Family })
		if !truncated {
			return mass
		} else if f.anchored {
			standBy(s.Not(s.Finite(f.shift)), func(other *fit) bool { return other.shift != f.shift })
		}
		last := m.env["c"+strconv.Itoa(len(m.Terms)-1)]
		if m.Offset != "" { // which divides by that coefficient
			spills = s.True
		}
		if when := s.And(spills, s.vanishes(last)); when != s.False && !s.isLatent(when) {
			log := s.Join(slices.DeleteFunc(slices.Clone(m.log), func(u algebra.Summand) bool { return u.Shape == m.lastShape }))
			log = s.Minus(s.Subst(log, m.z, s.Ratio(s.Minus(x, m.shift), m.scale)), s.Log(s.Magnitude(m.scale)))
			if simpler := s.quietly(func() *term.Term { return s.recognise(log, x, lo, hi) }); simpler != nil {
				mass = s.If(when, simpler, mass)
			}
		}
		return mass
	}
}

// quietly makes a move that explain is not to show. It returns nil if that fails.
func (s *solver) quietly(m move) *term.Term {
	steps := len(s.steps)
	t, _ := s.try(m)
	s.steps = s.steps[:steps]
	return t
}

// vanishes returns whether a product is 0.
func (s *solver) vanishes(t *term.Term) *term.Term {
	c := s.False
	for _, f := range s.Powers(t) {
		if f.Exponent.Sign() > 0 {
			c = s.Or(c, s.mayBe(s.Eq(f.Base, s.Zero)))
		}
	}
	return c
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

// lookUp returns the first continuous family that fits a frame, or nil.
func (s *solver) lookUp(f frame, truncated bool) *fit {
	for _, entry := range family.Table {
		m := &fit{Family: entry, frame: f, env: density.Env{"z": f.z}, truncated: truncated}
		whole := s.isEnd(f.lo, entry.Min) && s.isEnd(f.hi, entry.Max)
		if entry.Discrete() || !whole && !truncated || truncated && (f.fitted || f.anchored && entry.Min < 0 && f.shift != s.Zero || entry.Min > 0 || len(entry.Terms) == 0) {
			continue
		}
		if s.takeTerms(m) && (truncated || s.proper(m) != s.False) && s.spills(m) != s.True {
			return m
		}
	}
	return nil
}

func (s *solver) isEnd(t *term.Term, end float64) bool {
	return t == s.Real(end) || !math.IsInf(end, 0) && s.Same(t, s.Real(end))
}

// takeTerms gives m its coefficients and parameters, and reports whether no term is left over.
func (s *solver) takeTerms(m *fit) bool {
	left := slices.DeleteFunc(slices.Clone(m.log), func(u algebra.Summand) bool { return u.Shape == s.One && u.When == s.True })
	for i, formula := range m.Terms {
		name := "c" + strconv.Itoa(i)
		m.env[name] = s.Zero
		j := slices.IndexFunc(left, func(u algebra.Summand) bool {
			if strings.Contains(formula, "k") {
				m.env["k"] = s.exponentOf(u.Shape, m.z)
				return m.env["k"] != nil && u.When == s.True
			}
			return u.When == s.True && s.Same(u.Shape, m.env.Eval(s.Algebra, formula))
		})
		if j >= 0 {
			m.env[name], m.lastShape = left[j].Coef, left[j].Shape
			left = slices.Delete(left, j, j+1)
		} else if i == len(m.Terms)-1 && m.Max > 1 { // an earlier family fits better
			return false
		}
	}
	if len(left) == 0 {
		s.setParams(m)
	}
	return len(left) == 0
}

func (s *solver) setParams(m *fit) {
	for _, p := range m.Params {
		m.env[p.Name] = m.env.Eval(s.Algebra, p.Value)
	}
}

// exponentOf returns k if shape is zᵏ, and otherwise nil.
func (s *solver) exponentOf(shape, z *term.Term) *term.Term {
	switch powers := s.Powers(shape); {
	case len(powers) != 1:
	case powers[0].Base == z:
		return s.Fraction(powers[0].Exponent)
	case powers[0].Base.Op == term.Pow && powers[0].Base.Args[0] == z && !powers[0].Base.Args[1].Uses(z):
		return s.Product(s.Fraction(powers[0].Exponent), s.AsReal(powers[0].Base.Args[1]))
	}
	return nil
}

// proper returns whether the whole of a family's integral is finite.
func (s *solver) proper(m *fit) *term.Term {
	if m.Proper == "" {
		return s.True
	}
	return s.mayBe(m.env.Eval(s.Algebra, m.Proper))
}

// spills returns whether the support reaches beyond the family's, to where the density has no meaning.
func (s *solver) spills(m *fit) *term.Term {
	c := s.False
	if m.Discrete() {
		return c
	}
	if !math.IsInf(m.Min, 0) {
		c = s.Or(c, s.Less(m.lo, s.Real(m.Min)), s.Less(m.hi, s.Real(m.Min)))
	}
	if !math.IsInf(m.Max, 0) {
		c = s.Or(c, s.Less(s.Real(m.Max), m.hi))
	}
	return s.mayBe(c)
}

// mass returns the logarithm of a fit's integral. For the result it also leaves its Shape.
func (s *solver) mass(m *fit, x *term.Term) *term.Term {
	eval := func(formula string) *term.Term { return m.env.Eval(s.Algebra, formula) }
	unit, name := eval(cmp.Or(m.Unit, "1")), s.latents[x].name
	var params []*term.Term
	for _, p := range m.Params {
		params = append(params, m.env[p.Name])
	}
	total, unsound := eval(m.Total), s.Not(s.proper(m))
	if m.truncated {
		bounds := []*term.Term{s.String(m.Name), s.Quo(m.lo, unit), s.Quo(m.hi, unit)}
		total, unsound = s.Kernel(term.RealType, "family.LogIntegral", "", s.Int(1), append(bounds, params...)...), s.spills(m)
	}
	for _, atom := range term.Atoms(unsound) { // a density that only statements have made is proper
		if len(s.unboundedIn(atom)) == 0 {
			continue
		} else if holds := s.Sign(s.Minus(atom.Args[1], atom.Args[0])); len(s.continuousIn(atom)) == 0 && s.reweighed {
			continue
		} else if holds == 0 && (s.reweighed || m.truncated) {
			s.refuse(s.Site, "whether the density of %s has a finite integral depends on another draw", name)
		}
		unsound = s.And(s.Restrict(unsound, atom), s.Restrict(unsound, s.Not(atom)))
	}
	total = s.weighs(s.Sum(s.Coef(m.log, s.One), eval(m.Offset), s.Log(unit), total))
	check := s.Only(unsound, s.decline("the density of "+name+" is negative in places, or has no finite integral"))
	s.noteFit(x, m, params)
	if x == s.result {
		total = s.Add(total, s.shape(m, unit, params))
	}
	return s.Add(check, total)
}

// asMixtures returns fs with each logarithm of a sum of densities as a mixture, or nil if there is none.
func (s *solver) asMixtures(fs []factor, x *term.Term) []factor {
	for i, f := range fs {
		if f.inLoop() || f.weight.Op != term.Weighs {
			continue
		}
		series := s.Expand(f.weight.Args[0], x)
		for j, u := range series {
			parts := s.Summands(s.Exp(u.Shape))
			if u.Shape.Op != term.Log || u.Coef != s.One || !holds(u.Shape, term.Exp) || slices.ContainsFunc(parts, func(t *term.Term) bool { return s.Sign(t) < 0 }) || len(parts) < 2 {
				continue
			}
			mixture := s.Never
			for _, part := range parts {
				mixture = s.mix(mixture, s.weighs(s.Log(part)))
			}
			whole := s.Add(s.weighs(s.Join(slices.Delete(slices.Clone(series), j, j+1))), mixture)
			return slices.Concat(fs[:i], s.flatten(factor{nil, f.when, whole}), fs[i+1:])
		}
	}
	return nil
}

// whyNoFamily finds the first factor after which no family fits.
func (s *solver) whyNoFamily(weights []factor, x *term.Term, lo, hi end) *term.Refusal {
	culprit := len(weights) - 1
	for ; culprit > 0; culprit-- {
		fits, _ := s.try(func() *term.Term { return s.recognise(s.plainly(s.weight(weights[:culprit]...)), x, lo, hi) })
		if fits != nil {
			break
		}
	}
	name := s.latents[x].name
	if culprit < 0 {
		return noClosedForm(s.latents[x].site, "%s has no density with a finite integral", name)
	}
	var shapes []string
	for _, u := range s.Expand(s.plainly(s.Only(weights[culprit].when, weights[culprit].weight)), x) {
		if u.Shape != s.One || u.When != s.True {
			shapes = append(shapes, s.show(s.Only(u.When, u.Shape)))
		}
	}
	return noClosedForm(weights[culprit].site(), "this adds %s to the log density of %s, which is then of no family that liftgen knows", strings.Join(shapes, " and "), name)
}
