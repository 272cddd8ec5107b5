package exact

import (
	"github.com/liftgen/liftgen/internal/term"
)

// The logarithm or the root of a negative draw is NaN. The laws that undo them know
// nothing of that, so this file spells it out.

// defined returns whether no function in the Real t has a draw outside its domain.
func (s *solver) defined(t *term.Term) *term.Term {
	memo := map[*term.Term]*term.Term{}
	var defined func(t *term.Term) *term.Term
	defined = func(t *term.Term) *term.Term {
		if t.Kind() != term.Real || len(s.continuousIn(t)) == 0 {
			return s.True
		} else if c := memo[t]; c != nil {
			return c
		}
		c := s.True
		switch t.Op {
		case term.If:
			c = s.If(t.Args[0], defined(t.Args[1]), defined(t.Args[2]))
		case term.Fold:
			c = s.Not(s.Fold(or, t.Vars[0], s.Not(defined(t.Args[1]))))
		default:
			for _, arg := range t.Args {
				c = s.And(c, defined(arg))
			}
		}
		if (t.Op == term.Log || t.Op == term.Sqrt || t.Op == term.Pow) && s.Sign(t.Args[0]) <= 0 && len(s.continuousIn(t.Args[0])) > 0 {
			negative := s.Less(t.Args[0], s.Zero)
			if t.Op == term.Pow {
				k := s.AsReal(t.Args[1])
				negative = s.And(negative, s.Bool(s.Whole(k) == nil), s.Not(s.Eq(s.Unary(term.Floor, k), k)))
			}
			c = s.And(c, s.Not(s.decide(negative)))
		}
		memo[t] = c
		return c
	}
	return defined(t)
}

// falseIfNaN makes the comparisons in t fail where a side is NaN, as they do in Go.
func (s *solver) falseIfNaN(t *term.Term) *term.Term {
	return s.Rewrite(t, func(t *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
		if !s.isLatent(t) {
			return t
		} else if !isInequality(t) {
			return nil
		}
		return s.And(rewrite(s.defined(t.Args[0])), rewrite(s.defined(t.Args[1])), s.Map(t, rewrite))
	})
}

// unlessNaN returns dist, or stops the generated code if the runs in which the result is NaN have any weight.
func (s *solver) unlessNaN(fs []factor, result *term.Term, name string, dist *term.Term) *term.Term {
	defined := s.defined(result)
	if defined == s.True {
		return dist
	}
	reason := name + " is NaN in some runs, since it takes the logarithm or the root of a negative number"
	weight := s.quietly(func() *term.Term { return s.solve(append(s.flatten(s.forbid(defined)), fs...), s.draws()) })
	if weight == nil || s.dead(s.factors(weight)) == s.False {
		term.Refuse(result.Site, term.NoClosedForm, "%s; rule those out with Require", reason)
	}
	return s.If(s.dead(s.factors(weight)), dist, s.Node(term.Trap, dist.Type, s.decline(reason).Attr))
}
