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
