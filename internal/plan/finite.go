package plan

import "github.com/liftgen/liftgen/internal/term"

// These conditions guard closed forms. Each is sufficient rather than exact, and
// asks about the inputs of a term where it can, so that it is the same in every
// world and can be tested once.

// finite returns a condition under which the number t is finite.
func (p *planner) finite(t *term.Term) *term.Term {
	return p.Rewrite(t, func(t *term.Term, finite func(*term.Term) *term.Term) *term.Term {
		if t.Kind() != term.Real {
			return p.True
		}
		switch t.Op {
		case term.Add, term.Mul, term.Neg, term.Abs, term.Exp, term.Min, term.Max, term.Times:
			all := p.True
			for _, arg := range t.Args {
				all = p.And(all, finite(arg))
			}
			return all
		case term.Choose:
			return p.True
		case term.If:
			return p.eitherNeeds(t, finite(t.Args[1]), finite(t.Args[2]))
		case term.Quo:
			return p.And(finite(t.Args[0]), finite(t.Args[1]), p.nonzero(t.Args[1]))
		case term.Pow:
			exponent := t.Args[1]
			if exponent.Kind() == term.Real {
				exponent = p.wholeNumber(exponent)
			}
			if exponent != nil {
				return p.And(finite(t.Args[0]), p.mayRaise(t.Args[0], exponent))
			}
		}
		return p.Finite(t)
	})
}

// nonzero returns a condition under which the finite number t is not zero.
func (p *planner) nonzero(t *term.Term) *term.Term {
	switch {
	case t.Op == term.Exp:
		return p.True
	case t.Op == term.Pow, t.Op == term.Neg, t.Op == term.Quo:
		return p.nonzero(t.Args[0])
	case t.Op == term.Mul && !t.Is(term.Looping) && term.Size(t) < maxTable:
		all := p.True
		for _, arg := range t.Args {
			all = p.And(all, p.nonzero(arg))
		}
		return all
	case t.Op == term.If && !t.Is(term.Looping) && term.Size(t) < maxTable:
		return p.eitherNeeds(t, p.nonzero(t.Args[1]), p.nonzero(t.Args[2]))
	case t.Op == term.Convert && t.Args[0].Kind().Exact():
		return p.nonzero(t.Args[0])
	case t.Kind() == term.Real && t.Op != term.Const:
		return p.Finite(p.Quo(p.Number(t.Type, 1), t))
	}
	return p.Not(p.Eq(t, p.ZeroOf(t.Type)))
}

// mayRaise returns a condition under which baseⁿ obeys the laws of powers.
func (p *planner) mayRaise(base, n *term.Term) *term.Term {
	switch {
	case base.Equals(1) || p.neverNegative(n):
		return p.True
	case base.Kind() == term.Int:
		return p.LessEq(p.Int(0), n)
	case varies(n):
		return p.nonzero(base)
	}
	return p.Or(p.LessEq(p.Int(0), n), p.nonzero(base))
}

// maxCases bounds the search for a proof by cases.
const maxCases = 256

// neverNegative reports whether t is at least 0 whichever way its tests go.
func (p *planner) neverNegative(t *term.Term) bool {
	cases := 0
	var prove func(t *term.Term) bool
	prove = func(t *term.Term) bool {
		if p.Less(t, p.Int(0)) == p.False {
			return true
		}
		for _, part := range p.Linear(t).Parts {
			if cases++; part.Term.Op == term.If && cases < maxCases {
				atom := part.Term.Args[0].Top()
				return prove(p.Assume(t, atom)) && prove(p.Assume(t, p.Not(atom)))
			}
		}
		return false
	}
	return prove(p.Assume(t, p.known))
}
