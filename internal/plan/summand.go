package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A summand is coef · Π weight · Σ marks[0] · Σ marks[1] · …, where the product
// and the sums run over the steps of a survey, and coef depends on keys only.
type summand struct {
	coef, weight *term.Term
	marks        []*term.Term
}

// maxMarks bounds the sums in a summand. Each doubles the size of its bag.
const maxMarks = 3

type separator struct {
	*survey
	structural []*statistic
	vars       []*term.Term // theirs
	needs      *term.Term
	memo       map[*term.Term][]summand
}

// summandsOf writes t as summands whose coefs do not use the structural
// statistics, or returns nil. needs says when that is valid for finite numbers.
func (s *survey) summandsOf(t *term.Term, structural []*statistic) (summands []summand, needs *term.Term) {
	sep := &separator{survey: s, structural: structural, needs: s.True, memo: map[*term.Term][]summand{}}
	for _, st := range structural {
		sep.vars = append(sep.vars, st.v)
	}
	return sep.of(t), sep.needs
}

func (s *separator) of(t *term.Term) []summand {
	summands, ok := s.memo[t]
	if !ok {
		s.Spend(1)
		summands = s.separate(t)
		if len(summands) > maxTerms || slices.ContainsFunc(summands, func(u summand) bool { return len(u.marks) > maxMarks }) {
			summands = nil
		}
		s.memo[t] = summands
	}
	return summands
}

func (s *separator) fixed(t *term.Term) []summand {
	return []summand{{coef: t, weight: s.Number(t.Type, 1)}}
}

func (s *separator) separate(t *term.Term) []summand {
	if !t.Kind().Exact() && t.Kind() != term.Real {
		return nil
	} else if !t.Uses(s.vars...) {
		return s.fixed(t)
	}
	one := s.Number(t.Type, 1)
	switch t.Op {
	case term.Var:
		st := s.statOf(t)
		if st.m == product {
			return []summand{{coef: one, weight: st.each}}
		}
		return []summand{{one, one, []*term.Term{st.each}}}
	case term.Add, term.Mul:
		all := s.of(t.Args[0])
		for _, arg := range t.Args[1:] {
			if t.Op == term.Add {
				all = s.plus(all, s.of(arg))
			} else {
				all = s.times(all, s.of(arg))
			}
		}
		return all
	case term.Neg:
		return s.times(s.fixed(s.Neg(one)), s.of(t.Args[0]))
	case term.Times:
		s.needs = s.And(s.needs, s.hoistable(s.finiteGiven(t.Args[0])))
		return s.times(s.of(t.Args[0]), s.of(s.Convert(t.Args[1], t.Type)))
	case term.Convert:
		if t.Args[0].Kind().Exact() && t.Kind() != term.Int {
			return s.mapped(s.of(t.Args[0]), func(u *term.Term) *term.Term { return s.Convert(u, t.Type) })
		}
	case term.Quo:
		if t.Kind() != term.Int && !t.Args[1].Uses(s.vars...) {
			return s.times(s.of(t.Args[0]), s.fixed(s.Quo(one, t.Args[1])))
		}
	case term.If:
		if c := t.Args[0]; !c.Uses(s.vars...) {
			return s.plus(s.only(c, s.of(t.Args[1])), s.only(s.Not(c), s.of(t.Args[2])))
		}
	case term.Exp:
		if each, rest := s.linearParts(s.of(t.Args[0])); each != nil {
			exponent := t.Args[0]
			if s.testsSteps { // a step of -Inf weighs 0, and one of +Inf fails its own test
				for _, st := range s.statsIn(exponent) {
					exponent = s.Subst(exponent, st.v, s.Number(st.v.Type, 1))
				}
			}
			s.needs = s.And(s.needs, s.hoistable(s.finiteGiven(exponent)))
			return []summand{{coef: s.Unary(term.Exp, rest), weight: s.Unary(term.Exp, each)}}
		}
	case term.Pow:
		return s.power(t.Args[0], t.Args[1])
	}
	return nil
}

// hoistable returns c without what depends on the keys. Those parts stay in a
// coef, which is tested for each entry.
func (s *separator) hoistable(c *term.Term) *term.Term {
	for _, st := range s.statsIn(c) {
		c = s.Forget(c, st.v)
	}
	return c
}

func (s *separator) plus(us, vs []summand) []summand {
	if us == nil || vs == nil {
		return nil
	}
	all := slices.Clone(us)
	for _, v := range vs {
		if i := slices.IndexFunc(all, func(u summand) bool { return u.weight == v.weight && slices.Equal(u.marks, v.marks) }); i >= 0 {
			all[i].coef = s.Add(all[i].coef, v.coef)
		} else if !v.coef.Equals(0) {
			all = append(all, v)
		}
	}
	if len(all) > 1 && all[0].coef.Equals(0) {
		return all[1:]
	}
	return all
}

func (s *separator) times(us, vs []summand) (all []summand) {
	if len(us)*len(vs) > 4*maxTerms {
		return nil
	}
	for _, u := range us {
		for _, v := range vs {
			both := []summand{{s.Mul(u.coef, v.coef), s.Mul(u.weight, v.weight), slices.Concat(u.marks, v.marks)}}
			if all == nil {
				all = both
			} else {
				all = s.plus(all, both)
			}
		}
	}
	return all
}

func (s *separator) mapped(us []summand, f func(*term.Term) *term.Term) (all []summand) {
	for _, u := range us {
		v := summand{coef: f(u.coef), weight: f(u.weight)}
		for _, mark := range u.marks {
			v.marks = append(v.marks, f(mark))
		}
		all = append(all, v)
	}
	return all
}

func (s *separator) only(c *term.Term, us []summand) []summand {
	us = slices.Clone(us)
	for i, u := range us {
		us[i].coef = s.If(c, u.coef, s.ZeroOf(u.coef.Type))
	}
	return us
}

// linearParts reads summands as Σ each + rest, where the sum runs over the steps.
// It returns nils if they are more than that.
func (s *survey) linearParts(summands []summand) (each, rest *term.Term) {
	if summands == nil {
		return nil, nil
	}
	each = s.ZeroOf(summands[0].coef.Type)
	rest = each
	for _, u := range summands {
		switch {
		case !u.weight.Equals(1) || len(u.marks) > 1 || len(u.marks) == 1 && len(s.statsIn(u.coef)) > 0:
			return nil, nil
		case len(u.marks) == 1:
			each = s.Add(each, s.Mul(u.coef, u.marks[0]))
		default:
			rest = s.Add(rest, u.coef)
		}
	}
	return each, rest
}

func (s *separator) power(base, exponent *term.Term) []summand {
	if exponent.Kind() == term.Real {
		whole := s.wholeNumber(exponent)
		if whole == nil {
			return s.of(s.Unary(term.Exp, s.Mul(exponent, s.Unary(term.Log, base))))
		}
		exponent = whole
	}
	if base.Uses(s.vars...) {
		return s.powerOfSummands(s.of(base), exponent)
	}
	each, rest := s.linearParts(s.of(exponent))
	if each == nil || len(s.statsIn(base)) > 0 {
		return nil
	}
	// In p^k·q^(n-k), each step that takes a q away is made up for by all the others.
	for _, part := range s.Linear(each).Parts {
		if most, ok := s.wholes[part.Term]; ok && part.Coef.Sign() < 0 {
			coef := s.BigInt(part.Coef.Num())
			each, rest = s.Sub(each, s.Mul(coef, most.step)), s.Add(rest, s.Mul(coef, most.all))
			if c := most.step; c.Op == term.If && s.testsSteps { // so that the bounds are those of each kind of step
				each = s.If(c.Args[0], s.Assume(each, c.Args[0]), s.Assume(each, s.Not(c.Args[0])))
			}
		}
	}
	if lo := each.Bounds().Lo; lo != nil && lo.Sign() < 0 && lo.BitLen() < 8 {
		each, rest = s.Sub(each, s.BigInt(lo)), s.Add(rest, s.Mul(s.BigInt(lo), s.Size(s.steps)))
	}
	needs := s.And(s.always(s.mayRaise(base, each)), s.Or(s.mayRaise(base, rest), s.And(s.Bool(s.testsSteps), s.LessEq(s.Int(0), rest))))
	if len(s.statsIn(needs)) > 0 {
		return nil
	}
	s.needs = s.And(s.needs, needs)
	return []summand{{coef: s.Pow(base, rest), weight: s.Pow(base, each)}}
}

func (s *separator) powerOfSummands(base []summand, exponent *term.Term) []summand {
	if n, ok := exponent.Int64(); ok && 0 < n && n <= maxMarks {
		all := base
		for range n - 1 {
			all = s.times(all, base)
		}
		return all
	}
	if len(base) != 1 || len(base[0].marks) > 0 || len(s.statsIn(exponent)) > 0 {
		return nil
	}
	return s.mapped(base, func(t *term.Term) *term.Term { return s.Pow(t, exponent) })
}
