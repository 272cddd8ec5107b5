package exact

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/algebra"
	"github.com/liftgen/liftgen/internal/density"
	"github.com/liftgen/liftgen/internal/term"
	"github.com/liftgen/liftgen/rt/family"
)

// A family times a polynomial is a mixture of its members. On (0, ∞) the powers zᵏ
// raise a gamma's shape. On (0, 1) a polynomial of degree M is written as Σ cₖ·zᵏ·(1-z)ᴹ⁻ᵏ,
// since then no cₖ is negative if its factors are linear and positive.

// A raised is a polynomial to a whole power, in each turn of a loop or once.
type raised struct {
	turn  *term.Term // nil if once
	coefs []*term.Term
	power *term.Term
}

// mixedFit returns the method that fits a mixture.
func (s *solver) mixedFit(x *term.Term) func(frame, bool) *term.Term {
	return func(f frame, truncated bool) *term.Term {
		bounded := s.isEnd(f.hi, 1) || truncated && s.Coef(f.log, f.z) == s.Zero && s.Sign(s.Minus(s.One, f.hi)) >= 0
		logZ, logRest := s.Log(f.z), s.Log(s.Minus(s.One, f.z))
		var factors []raised
		f.log = slices.DeleteFunc(slices.Clone(f.log), func(u algebra.Summand) bool {
			r, ok := s.asRaised(u, f.z)
			if ok = ok && !s.Same(u.Shape, logZ) && (!bounded || !s.Same(u.Shape, logRest)); ok {
				factors = append(factors, r)
			}
			return ok
		})
		if len(factors) == 0 {
			return nil
		}
		degree := 0
		for _, r := range factors {
			degree = max(degree, len(r.coefs)-1)
		}
		for i := range factors {
			factors[i].coefs = s.inBasis(factors[i].coefs, degree, bounded)
		}
		terms, total, k, weight := s.multiplyOut(factors, degree)
		if terms == nil {
			return nil
		}
		log := s.Sum(s.Join(f.log), s.Product(k, logZ))
		if bounded {
			log = s.Sum(log, s.Product(s.Minus(total, k), logRest))
		}
		f.log = s.Factor(log, f.z)
		m := s.lookUp(f, truncated)
		if m == nil {
			return nil
		}
		t := s.Add(s.weighs(weight), s.mass(m, x))
		for _, i := range slices.Backward(terms) {
			t = s.mixOver(i, t)
		}
		return t
	}
}

// asRaised reads a summand as the logarithm of a polynomial to a whole power.
func (s *solver) asRaised(u algebra.Summand, z *term.Term) (r raised, ok bool) {
	if u.Shape.Op == term.Fold && u.Shape.Monoid == term.Add && u.When == s.True {
		inner := s.Factor(s.Product(u.Coef, u.Shape.Args[1]), z)
		if r.turn = u.Shape.Vars[0]; len(inner) != 1 {
			return r, false
		}
		u = inner[0]
	}
	if u.Shape.Op != term.Log || u.When != s.True || !s.isWhole(u.Coef) || s.Sign(u.Coef) < 0 || len(s.continuousIn(u.Coef)) > 0 {
		return r, false
	}
	coefs, lowest, ok := s.Polynomial(s.Expand(u.Shape.Args[0], z), z)
	r.coefs, r.power = coefs, s.toInt(u.Coef)
	return r, ok && lowest == 0
}

// inBasis returns a polynomial's coefficients as one of the given degree: of zʲ, or
// if it is bounded of zʲ·(1-z)^(degree-j).
func (s *solver) inBasis(coefs []*term.Term, degree int, bounded bool) []*term.Term {
	all := slices.Repeat([]*term.Term{s.Zero}, degree+1)
	for i, c := range coefs {
		for j := i; j == i || bounded && j <= degree; j++ {
			all[j] = s.Sum(all[j], s.Product(c, s.AsReal(s.BigInt(new(big.Int).Binomial(int64(degree-i), int64(j-i))))))
		}
	}
	return all
}

// multiplyOut returns a product of polynomials as a sum over the variables terms, of
// exp(weight) times the basis function k out of total. It has no terms if it fails.
func (s *solver) multiplyOut(factors []raised, degree int) (terms []*term.Term, total, k, weight *term.Term) {
	count := s.Int(0)
	for _, r := range factors {
		if r.turn == nil {
			count = s.Add(count, r.power)
		} else {
			count = s.Add(count, s.Fold(sum, r.turn, r.power))
		}
	}
	count = s.Mul(count, s.Int(int64(degree)))
	newTerm := func(most *term.Term) *term.Term {
		terms = append(terms, s.Element("k", s.Population(term.Range, s.Plus(most, 1))))
		return terms[len(terms)-1]
	}
	if !slices.ContainsFunc(factors, func(r raised) bool { return len(s.continuousIn(s.Tuple(r.coefs...))) > 0 }) {
		i := newTerm(count)
		return terms, s.AsReal(count), s.AsReal(i), s.Log(s.At(s.product(factors), i))
	}
	// Other draws must stay in sight, so each factor gets the binomial theorem.
	k, weight = s.Zero, s.Zero
	for _, r := range factors {
		if degree > 1 || r.turn != nil {
			return nil, nil, nil, nil
		}
		i := s.AsReal(newTerm(r.power))
		k, weight = s.Sum(k, i), s.Sum(weight, s.binomial(s.AsReal(r.power), i, s.Log(r.coefs[1]), s.Log(r.coefs[0])))
	}
	return terms, s.AsReal(count), k, weight
}

// binomial returns log C(n,k) + k·in + (n-k)·out.
func (s *solver) binomial(n, k, in, out *term.Term) *term.Term {
	factorial := func(n *term.Term) *term.Term { return s.Lgamma(s.Sum(n, s.One)) }
	rest := s.Minus(n, k)
	return s.Sum(factorial(n), s.Negative(factorial(k)), s.Negative(factorial(rest)), s.Product(k, in), s.Product(rest, out))
}

// product returns the Array of the coefficients of a product of polynomials of one degree.
func (s *solver) product(factors []raised) *term.Term {
	i, n := s.NewVar("i", term.IntType), s.Int(0)
	var entry []*term.Term
	for _, r := range factors {
		own, turns := append(slices.Clone(r.coefs), s.AsReal(r.power)), s.Int(1)
		for j := range own {
			if r.turn != nil {
				own[j], turns = s.Subst(own[j], r.turn, s.Sub(i, n)), s.Size(r.turn.Domain.Args[0])
			}
			if entry != nil {
				own[j] = s.If(s.Less(i, n), entry[j], own[j])
			}
		}
		entry, n = own, s.Add(n, turns)
	}
	reals, last := s.ArrayOf(term.RealType), len(entry)-1
	closure := s.ForEach(n, i, s.List(reals, entry[:last]...), entry[last])
	return term.Named(s.Kernel(reals, "family.Expand", "terms·terms", n, s.ToInt64(n), closure), "coefficients")
}

// isWhole reports whether t is a whole number in any run that has weight.
func (s *solver) isWhole(t *term.Term) bool {
	if s.Whole(t) != nil {
		return true
	}
	switch t.Op {
	case term.Convert:
		return s.counts[skeleton(t)]
	case term.Fold:
		return t.Monoid == term.Add && s.isWhole(t.Args[1])
	case term.Add, term.Mul, term.Neg, term.Times, term.If, term.Min, term.Max:
		return !slices.ContainsFunc(t.Args, func(u *term.Term) bool { return u.Kind() == term.Real && !s.isWhole(u) })
	}
	return false
}

// toInt returns a Real that is whole as an Int.
func (s *solver) toInt(t *term.Term) *term.Term {
	if n := s.Whole(t); n != nil {
		return n
	}
	return s.Node(term.Whole, term.IntType, term.Attr{}, t)
}

// skeleton names a datum without its indices, so that it is the same in any loop.
func skeleton(t *term.Term) string {
	switch t.Op {
	case term.Convert, term.Import, term.Len, term.Index, term.Field, term.Deref:
		return skeleton(t.Args[0]) + "." + t.Text
	}
	return fmt.Sprint(t.ID())
}

// betaComparison returns the method for a beta times the tail of another, which is how
// two that are compared look once one has gone.
func (s *solver) betaComparison(x *term.Term) func(frame, bool) *term.Term {
	return func(f frame, truncated bool) *term.Term {
		i := slices.IndexFunc(f.log, func(u algebra.Summand) bool {
			return u.Shape.Op == term.Kernel && u.Shape.Args[1] == s.String("Beta") && u.Coef == s.One && u.When == s.True
		})
		if i < 0 || truncated || x == s.result {
			return nil
		}
		tail := f.log[i].Shape.Args
		lo, hi, a, b := tail[2], tail[3], tail[4], tail[5]
		f.log = slices.Delete(slices.Clone(f.log), i, i+1)
		own := &fit{Family: family.Named("Beta"), frame: f, env: density.Env{"z": f.z}}
		above, below := s.Same(lo, f.z) && s.isEnd(hi, 1), s.isEnd(lo, 0) && s.Same(hi, f.z)
		if !above && !below || s.Tuple(a, b).Uses(f.z) || !s.isEnd(f.lo, 0) || !s.isEnd(f.hi, 1) || !s.takeTerms(own) {
			return nil
		}
		pair := []*term.Term{own.env["Alpha"], own.env["Beta"], a, b}
		if below {
			pair = slices.Concat(pair[2:], pair[:2])
		}
		other := density.Env{"Alpha": a, "Beta": b}.Eval(s.Algebra, own.Total)
		return s.Add(s.mass(own, x), s.weighs(s.Sum(other, s.Log(s.Kernel(term.RealType, "family.BetaLess", "", s.Int(1), pair...)))))
	}
}
