package plan

import "github.com/liftgen/liftgen/internal/term"

// congruence reads the test (a + b) % k == 0, where only a uses x, as the equality
// of a's remainder with -b's. It returns any other atom as it is.
func (p *planner) congruence(atom, x *term.Term) *term.Term {
	if atom.Op != term.Eq || !atom.Args[1].Equals(0) {
		return atom
	}
	remainder := atom.Args[0]
	if remainder.Op != term.Rem && remainder.Op != term.Mod || remainder.Args[1].Uses(x) {
		return atom
	}
	a, b := p.partsOf(remainder.Args[0], x)
	if b.Op == term.Const || !a.Uses(x) {
		return atom
	}
	if p.Linear(a).Parts[0].Coef.Sign() < 0 {
		a, b = p.Neg(a), p.Neg(b)
	}
	return p.Eq(p.Binary(term.Mod, a, remainder.Args[1]), p.Binary(term.Mod, p.Neg(b), remainder.Args[1]))
}

// partsOf splits the Int t into the summands that use x, and the rest.
func (p *planner) partsOf(t, x *term.Term) (with, without *term.Term) {
	with = p.Int(0)
	for _, part := range term.Operands(term.Add, t) {
		if part.Uses(x) {
			with = p.Add(with, part)
		}
	}
	return with, p.Sub(t, with)
}

// byRemainder lifts a fold that reads a table at x%k and knows no more of x, or returns nil.
func (p *planner) byRemainder(m term.Monoid, x, body *term.Term) *term.Term {
	remainder := term.Find(body, x, func(t *term.Term) bool { return t.Op == term.Rem && t.Args[0] == x && t.Args[1].NonNegative() })
	if remainder == nil || !readsData(body, x) || !p.passesOverData(remainder.Args[1]) || remainder.Args[1].Uses(x) {
		return nil
	}
	n, k := p.Size(x.Domain.Args[0]), remainder.Args[1]
	r := p.Element(x.Name, p.Population(term.Range, k))
	each := p.Replace(body, map[*term.Term]*term.Term{remainder: r}, x)
	if each.Uses(x) {
		return nil
	}
	times := p.Add(p.Binary(term.Quo, n, k), p.Indicator(p.Less(r, p.Binary(term.Rem, n, k))))
	return p.Plain(m, r, p.Repeat(m, each, times), nil)
}

// lowBits returns x & (2ᵏ-1) as a remainder, where x is an individual, or nil.
func (p *planner) lowBits(t *term.Term) *term.Term {
	for i, operand := range t.Args {
		if mask, ok := operand.Int64(); ok && 0 < mask && mask < maxPeriod && mask&(mask+1) == 0 && t.Args[1-i].Op == term.Var {
			return p.Binary(term.Mod, t.Args[1-i], p.Int(mask+1))
		}
	}
	return nil
}

// quotientsAsCuts writes each test of a quotient n/d, for an n = a·x + b that is
// not negative, as tests of n, which need no period. With k = |d|,
//
//	n/k < v  ⇔  n < v·k,    -(n/k) < v  ⇔  n ≥ (1-v)·k.
//
// An outer loop could not solve v·k for its individual unless k is a constant.
func (p *planner) quotientsAsCuts(x, body *term.Term) *term.Term {
	cut := p.Rewrite(body, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(x) || len(t.Vars) > 0 || t.Op == term.Filter {
			return t
		} else if !isIntTest(t) {
			return nil
		}
		with, _ := p.partsOf(t.Args[0], x)
		quotient := p.Linear(with).Parts[0].Term
		if quotient.Op != term.Quo || quotient.Args[1].Uses(x) || p.Less(quotient.Args[0], p.Int(0)) != p.False {
			return nil
		}
		n, d, q := quotient.Args[0], quotient.Args[1], p.NewVar("q", term.IntType)
		atom := p.Replace(t, map[*term.Term]*term.Term{quotient: q}, x)
		if atom.Op == term.Const {
			return atom
		}
		test, ok := p.Solve(atom.Top(), q)
		if _, _, affine := p.Affine(n, x); !affine || !ok || atom.Uses(x) || d.Op != term.Const && varies(p.Tuple(test.Value, d)) {
			return nil
		}
		k, negative := p.modulus(d), p.Less(d, p.Int(0))
		below := func(v *term.Term) *term.Term { return p.Less(n, p.Mul(v, k)) }
		var holds *term.Term
		if v := test.Value; test.Op == term.Eq {
			v = p.If(negative, p.Neg(v), v)
			holds = p.And(test.When, p.Not(below(v)), below(p.Plus(v, 1)))
		} else {
			holds = p.Eq(p.Eq(below(p.If(negative, p.Sub(p.Int(1), v), v)), p.Not(negative)), p.Bool(test.Holds))
		}
		then, els := p.Branches(atom, atom.Top())
		return p.If(holds, then, els)
	})
	if term.Find(cut, x, func(t *term.Term) bool { return isDivision(t) && t.Args[1].Op != term.Const }) != nil {
		return body // the period stays, and each class would have to go through it
	}
	return cut
}

// positiveDivisors divides by |d| rather than d wherever the sign makes no
// difference, if body divides x by d. That saves a test of the sign in every class.
func (p *planner) positiveDivisors(x, body *term.Term) *term.Term {
	division := term.Find(body, x, func(t *term.Term) bool { return isDivision(t) && !t.Args[1].Uses(x) && !t.Args[1].NonNegative() })
	if division == nil || !outside(division.Args[1], body, x) {
		return body
	}
	d := division.Args[1]
	k := p.modulus(d)
	return p.Rewrite(body, func(t *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
		switch {
		case (t.Op == term.Rem || t.Op == term.Mod) && t.Args[1] == d:
			return p.Binary(t.Op, rewrite(t.Args[0]), k)
		case t.Op == term.Eq && t.Args[0].Kind() == term.Int && t.Args[1].Equals(0):
			total := p.Int(0)
			for _, part := range p.Linear(t.Args[0]).Parts {
				if part.Term.Op != term.Quo || part.Term.Args[1] != d {
					return nil
				}
				total = p.Add(total, p.Mul(p.BigInt(part.Coef.Num()), p.Binary(term.Quo, rewrite(part.Term.Args[0]), k)))
			}
			return p.Eq(total, t.Args[1])
		}
		return nil
	})
}

// modulus returns |d| for a divisor d. Division by 0 has panicked, so any will do for that.
func (p *planner) modulus(d *term.Term) *term.Term { return p.Max(p.Unary(term.Abs, d), p.Int(1)) }
