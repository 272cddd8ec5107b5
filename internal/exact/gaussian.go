package exact

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A slice of n normal draws w, however its elements are mixed, has a log density
// c + bᵀw - τ·wᵀAw/2. Its integral has the logarithm
//
//	c + (n·log(2π/τ) - log det A + bᵀA⁻¹b/τ)/2
//
// The other continuous draws stay in sight: τ may use them, and b = Σ bⱼ·shapeⱼ.
//
// An equation δ(aᵀw - v) multiplies that by the normal density of aᵀw at v, whose mean is
// aᵀA⁻¹b/τ and whose variance is aᵀA⁻¹a/τ. The next equation sees means and covariances given that one.

// A block is a slice of draws, with two indices into it.
type block struct {
	x, size *term.Term
	k, l    *term.Term
}

// asGaussian integrates out a plate of one member, whose log density is quadratic.
func (s *solver) asGaussian(fs []factor, p plate) ([]factor, []*term.Term) {
	name := s.latents[p.members[0]].name
	index := func() *term.Term { return s.Element("k", s.Population(term.Range, p.size)) }
	b := block{p.members[0], p.size, index(), index()}
	own, rest := partition(fs, using(b.x))
	own, unrelated := partition(s.open(own), using(b.x))
	equations, own := partition(own, isDirac)
	marks, own := partition(own, func(f factor) bool { return f.weight.Op == term.Exists })
	if !isContinuous(b.x) || len(marks) != 1 || marks[0].when != s.True || len(marks[0].over) != 1 || len(marks[0].weight.Args[0].Args) != 2 {
		s.refuse(s.latents[b.x].site, "the draws of %s are mixed together, and are not one plain slice", name)
	}

	for _, f := range own {
		if s.forbids(f) || s.degreeIn(s.plainly(s.weight(f)), b.x) > 2 {
			s.refuse(f.site(), "the draws of %s are mixed together, and are not jointly normal", name)
		}
	}
	log := s.plainly(s.weight(own...))
	slope := s.partial(log, b.x, b.k)
	curvature := s.Negative(s.partial(slope, b.x, b.l))
	matrix := s.Expand(curvature, s.continuousIn(curvature)...)
	if len(matrix) != 1 || matrix[0].When != s.True || matrix[0].Shape.Uses(b.k, b.l) {
		s.refuse(s.latents[b.x].site, "the covariance of %s depends on other draws by more than one factor", name)
	}
	scale := matrix[0].Shape
	n := s.Size(p.size)
	logDet, dot := s.invert(b, matrix[0].Coef)
	form := func(u, v *term.Term) *term.Term { return s.Ratio(s.bilinear(b, dot, u, v), scale) }
	linear := s.atOrigin(slope, b.x)
	log2Pi := s.Log(s.Product(s.Real(2), s.Pi()))
	twice := s.Sum(s.Product(s.AsReal(n), s.Minus(log2Pi, s.Log(scale))), s.Negative(logDet), form(linear, linear))
	prior := form
	mean := func(a *term.Term) *term.Term { return prior(a, linear) }
	for _, f := range equations {
		e := f.weight.Args[0]
		if f.inLoop() || f.when != s.True || s.degreeIn(e, b.x) > 1 {
			s.refuse(f.site(), "this cannot be solved for one of the draws of %s", name)
		}
		a := s.partial(e, b.x, b.k)
		miss, variance := s.Sum(s.atOrigin(e, b.x), mean(a)), form(a, a)
		if spread := s.Product(variance, scale); len(s.continuousIn(spread)) == 0 {
			rest = append(rest, factor{nil, s.LessEq(spread, s.Zero), s.decline("the quantity that is given, or returned, does not vary with " + name)})
		}
		oldMean, oldForm := mean, form
		mean = func(u *term.Term) *term.Term {
			return s.Minus(oldMean(u), s.Ratio(s.Product(oldForm(u, a), miss), variance))
		}
		form = func(u, v *term.Term) *term.Term {
			return s.Minus(oldForm(u, v), s.Ratio(s.Product(oldForm(u, a), oldForm(a, v)), variance))
		}
		twice = s.Sum(twice, s.Negative(s.Sum(log2Pi, s.Log(variance), s.Ratio(s.Product(miss, miss), variance))))
	}
	s.note(b.x, "is jointly normal")
	total := s.always(s.weighs(s.Sum(s.atOrigin(log, b.x), s.Ratio(twice, s.Real(2)))))
	return slices.Concat(rest, unrelated, []factor{total}), without(p.members, b.x)
}

// invert returns log det A and the function uᵀA⁻¹v, for the matrix whose entry k, l is given.
func (s *solver) invert(b block, entry *term.Term) (logDet *term.Term, dot func(u, v *term.Term) *term.Term) {
	if s.IsZero(s.Assume(entry, s.Not(s.Eq(b.k, b.l)))) {
		diagonal := s.Subst(entry, b.l, b.k)
		return s.Total(b.k, s.Log(diagonal)), func(u, v *term.Term) *term.Term { return s.Total(b.k, s.Ratio(s.Product(u, v), diagonal)) }
	}
	once := func(key *term.Term, build func() *term.Term) *term.Term {
		if key = s.Canonical(s.Fold(sum, b.k, s.Fold(sum, b.l, key))); s.shared[key] == nil {
			s.shared[key] = build()
		}
		return s.shared[key]
	}
	n, reals := s.Size(b.size), s.ArrayOf(term.RealType)
	factored := once(s.Node(term.Mix, term.RealType, term.Attr{}, entry), func() *term.Term {
		k, l := s.NewVar("k", s.Int64Type()), s.NewVar("l", s.Int64Type())
		at := s.Substitution(map[*term.Term]*term.Term{b.k: s.FromInt64(k), b.l: s.FromInt64(l)})(entry)
		return term.Named(s.Kernel(s.HandleOf("*family.Cholesky"), "family.Factor", "n·n·n", n, s.ToInt64(n), s.Closure(s.Mul(n, n), []*term.Term{k, l}, at)), "precision")
	})
	solved := func(u *term.Term) *term.Term {
		return once(s.Node(term.Mix, term.RealType, term.Attr{}, entry, u), func() *term.Term { return s.Method(reals, factored, "Solve", s.Tabulate(reals, b.size, b.k, u)) })
	}
	return s.Method(term.RealType, factored, "LogDet"), func(u, v *term.Term) *term.Term {
		return s.Kernel(term.RealType, "family.Dot", "n", n, slices.SortedFunc(slices.Values([]*term.Term{solved(u), solved(v)}), term.ByID)...)
	}
}

// bilinear applies dot to vectors whose element k is given, and keeps the other draws outside it.
func (s *solver) bilinear(b block, dot func(u, v *term.Term) *term.Term, u, v *term.Term) *term.Term {
	total := s.Zero
	for _, x := range s.Expand(u, s.continuousIn(u)...) {
		for _, y := range s.Expand(v, s.continuousIn(v)...) {
			if s.And(x.When, y.When) != s.True || s.Tuple(x.Shape, y.Shape).Uses(b.k) {
				s.refuse(s.latents[b.x].site, "the draws of %s are mixed with those of another loop", s.latents[b.x].name)
			}
			total = s.Sum(total, s.Product(x.Shape, y.Shape, dot(x.Coef, y.Coef)))
		}
	}
	return total
}

// notPolynomial is a degree above any that is asked about.
const notPolynomial = 3

// degreeIn bounds the degree of t as a polynomial in the draws of x.
func (s *solver) degreeIn(t, x *term.Term) (degree int) {
	switch powers := s.Powers(t); {
	case !t.Uses(x):
		return 0
	case t.Op == term.Drawn && !t.Args[1].Uses(x):
		return 1
	case t.Op == term.Add, t.Op == term.If && !t.Args[0].Uses(x), t.Op == term.Fold && t.Monoid == term.Add && !t.Args[0].Uses(x):
		for _, arg := range t.Args[len(t.Args)-2:] {
			if arg.Kind() == term.Real {
				degree = max(degree, s.degreeIn(arg, x))
			}
		}
		return degree
	case len(powers) != 1 || powers[0].Base != t:
		for _, f := range powers {
			if d := s.degreeIn(f.Base, x); d > 0 && (!f.Exponent.IsInt() || f.Exponent.Sign() < 0) {
				return notPolynomial
			} else if d > 0 {
				degree += d * int(f.Exponent.Num().Int64())
			}
		}
		return degree
	}
	return notPolynomial
}

// partial returns the derivative of a polynomial by the draw of x in turn k.
func (s *solver) partial(t, x, k *term.Term) *term.Term {
	return s.Rewrite(t, func(t *term.Term, partial func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Uses(x):
			return s.Zero
		case t.Op == term.Drawn:
			return s.AsReal(s.Eq(t.Args[1], k))
		case t.Op == term.Add:
			return s.Sum(partial(t.Args[0]), partial(t.Args[1]))
		case t.Op == term.If:
			return s.If(t.Args[0], partial(t.Args[1]), partial(t.Args[2]))
		case t.Op == term.Fold:
			return s.Total(t.Vars[0], partial(t.Args[1]))
		}
		total := s.Zero
		for _, f := range s.Powers(t) {
			total = s.Sum(total, s.Product(s.Fraction(f.Exponent), s.Ratio(t, f.Base), partial(f.Base)))
		}
		return total
	})
}

// atOrigin returns t where all the draws of x are 0.
func (s *solver) atOrigin(t, x *term.Term) *term.Term {
	return s.Rewrite(t, func(t *term.Term, zero func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Uses(x):
			return t
		case t.Op == term.Drawn:
			return s.Zero
		case t.Op == term.Fold:
			return s.Total(t.Vars[0], zero(t.Args[1]))
		case t.Op == term.Add:
			return s.Sum(zero(t.Args[0]), zero(t.Args[1]))
		}
		return s.Product(s.Map(t, zero))
	})
}
