package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A kernel lifts the fold of a body that does not come apart any further.
type kernel func(m term.Monoid, body *term.Term) *term.Term

// decompose lifts a fold over x by the laws that hold whatever x ranges over,
// and leaves the pieces to lift. Smaller pieces have fewer tests, and pieces
// that ask different sets stay independent.
func (p *planner) decompose(m term.Monoid, x, body *term.Term, lift kernel) *term.Term {
	identity := p.Identity(m, body.Type)
	if body == identity || !body.Uses(x) {
		return lift(m, body)
	}
	// ⊕ (a ⊕ b) = (⊕ a) ⊕ (⊕ b)
	if parts := m.Operands(body); len(parts) > 1 {
		folds := make([]*term.Term, len(parts))
		for i, part := range parts {
			folds[i] = p.decompose(m, x, part, lift)
		}
		return p.Combine(m, folds...)
	}
	// ⊕ (if c then a) = if c then ⊕ a, where c does not use x
	if guard := p.Forget(p.Support(m, body), x); guard != p.True && p.Assume(body, guard) != body {
		return p.given(guard, body, identity, func(rest *term.Term) *term.Term { return p.decompose(m, x, rest, lift) })
	}

	when, value := p.True, body
	if body.Op == term.If && body.Kind() != term.Bool {
		if body.Args[2] == identity {
			when, value = body.Args[0], body.Args[1]
		} else if body.Args[1] == identity {
			when, value = p.Not(body.Args[0]), body.Args[2]
		}
	}
	total := func(t *term.Term) *term.Term {
		return p.compact(p.decompose(sum, x, p.If(when, t, p.ZeroOf(t.Type)), lift))
	}
	// Σ c·a = c·Σ a, for exact numbers
	if m == sum && value.Kind().Exact() && !value.Is(term.Partial) {
		factors := term.Operands(term.Mul, value)
		if fixed := slices.DeleteFunc(slices.Clone(factors), func(t *term.Term) bool { return t.Uses(x) }); len(fixed) > 0 && !value.Equals(1) {
			rest := slices.DeleteFunc(slices.Clone(factors), func(t *term.Term) bool { return !t.Uses(x) })
			if rest = append(rest, p.Number(value.Type, 1)); value.Kind() == term.Rat && len(rest) == 1 {
				return p.Times(value, total(p.Int(1)))
			}
			return p.Mul(append(fixed, total(p.Mul(rest...)))...)
		}
	}
	// ⊕ (a repeated n times) = a repeated Σ n times. A sum of floats over worlds
	// is left as it is, since Σ n would be exact and huge.
	if m.Idempotent() || value.Kind() == term.Bool || m == sum && (value.Kind().Exact() || x.IsWorld()) {
		return lift(m, body)
	}
	switch {
	case m.Op == term.BitXor && slices.ContainsFunc(term.Atoms(when), isParity(x)): // see [gatherer.of]
	case !value.Uses(x):
		return p.Repeat(m, value, total(p.Int(1)))
	case isRepetition(m, value) && !value.Args[0].Uses(x):
		return p.Repeat(m, value.Args[0], total(value.Args[1]))
	case m == sum && value.Op == term.Convert && value.Args[0].Kind() == term.Int:
		return p.Convert(total(value.Args[0]), value.Type)
	}
	return lift(m, body)
}

// isRepetition reports whether t is Args[0] combined with itself Args[1] times.
func isRepetition(m term.Monoid, t *term.Term) bool {
	return m.Op == term.Add && t.Op == term.Times || m.Op == term.Mul && t.Op == term.Pow && t.Args[1].Kind() == term.Int ||
		t.Op == term.Repeat && t.Func == m.Func
}
