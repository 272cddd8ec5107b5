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
	if len(support.unsolved) > 0 {
		f := support.unsolved[0]
		atoms := slices.DeleteFunc(term.Atoms(f.when), func(atom *term.Term) bool { return !atom.Uses(x) })
		if !f.inLoop() && len(atoms) == 1 {
			isInner := func(t *term.Term) bool { return t != atoms[0] && isInequality(t) && s.isFree(t, atoms[0]) }
			if inner := term.Find(atoms[0], x, isInner); inner != nil {
				return s.branch(fs, inner, []*term.Term{x}, again)
			} else if spelt := s.asInterval(fs, atoms[0], x); spelt != nil {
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
