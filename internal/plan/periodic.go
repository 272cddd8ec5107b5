package plan

import (
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// With x = k·q + r and 0 ≤ r < k, x/k is q and x%k is r. So a fold that divides x
// by k is one over r of folds over q, which have switch tables of their own.

const (
	// maxPeriod bounds the common multiple of constant divisors.
	maxPeriod = 1 << 20
	// maxPeriods bounds how often a sum is split within a split.
	maxPeriods = 3
	// maxWrittenOut is the longest period whose remainders are taken one by one.
	maxWrittenOut = 6
	// maxRemainders is the longest period whose remainders an inner loop runs over,
	// since a switch table of them would multiply those of the outer loops.
	maxRemainders = 64
)

func isDivision(t *term.Term) bool {
	return t.Kind() == term.Int && (t.Op == term.Quo || t.Op == term.Rem || t.Op == term.Div || t.Op == term.Mod)
}

// periodic folds over c an f that divides x, or returns nil.
func (t *table) periodic(c class, f *term.Term) *term.Term {
	k := t.period(f)
	if k == nil || t.periods >= maxPeriods {
		return nil
	}
	if floored := t.floored(c, f); floored != f {
		return (&table{planner: t.planner, m: t.m, x: t.x, classes: t.classes, divides: true}).class(c, floored)
	}
	t.periods++
	defer func() { t.periods-- }()

	r, q := t.Element("r", t.Population(term.Range, k)), t.NewVar("q", term.IntType)
	if c.lo.NonNegative() {
		q = t.Bounded("q", term.Interval{Lo: new(big.Int)})
	}
	split := t.Rewrite(f, func(u *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		switch {
		case u == t.x:
			return t.Add(t.Mul(k, q), r)
		case !u.Uses(t.x):
			return u
		case t.hasPeriod(u, f):
			return t.divided(u, k, q, r)
		}
		return nil
	})
	// The individuals with remainder r below h have quotients below ⌈(h-r)/k⌉,
	// which is h/k, plus 1 if r < h%k.
	quotients := func(h *term.Term) *term.Term {
		return t.Add(t.Binary(term.Div, h, k), t.Indicator(t.Less(r, t.Binary(term.Mod, h, k))))
	}
	overQuotients := func(r0 *term.Term) *term.Term {
		at := t.Substitution(map[*term.Term]*term.Term{r: r0})
		lo, hi := at(quotients(c.lo)), at(quotients(c.hi))
		i := t.Element("q", t.Population(term.Range, t.Sub(hi, lo)))
		return t.individuals(t.m, i, t.Subst(at(split), q, t.Add(lo, i)), false)
	}
	total := t.Identity(t.m, f.Type)
	if n, ok := k.Int64(); ok && n <= maxWrittenOut {
		for i := range n {
			total = t.Combine(t.m, total, overQuotients(t.Int(i)))
		}
	} else if each := overQuotients(r); unliftedSince(each, q) {
		return nil
	} else if ok && n <= maxRemainders && varies(t.Fold(t.m, r, each)) { // see [planner.remaindersFirst]
		total = t.Plain(t.m, r, each, nil)
	} else {
		total = t.individuals(t.m, r, each, false)
	}
	if unliftedSince(total, q) { // a loop over the quotients or over many remainders is no gain
		return nil
	}
	return total
}

// hasPeriod reports whether u, a part of f, divides a·x + d by something fixed.
// Unless that is a constant, a must be ±1.
func (t *table) hasPeriod(u, f *term.Term) bool {
	if !isDivision(u) || !u.Uses(t.x) || !outside(u.Args[1], f, t.x) {
		return false
	}
	a, _, ok := t.Affine(u.Args[0], t.x)
	return ok && (u.Args[1].Op == term.Const || a.Equals(1) || a.Equals(-1))
}

// floored returns f with a test of the sign of each dividend that may be negative
// in c, since truncated division has no period across zero.
func (t *table) floored(c class, f *term.Term) *term.Term {
	return t.Rewrite(f, func(u *term.Term, floored func(*term.Term) *term.Term) *term.Term {
		switch {
		case !u.Uses(t.x):
			return u
		case u.Op == term.Eq && u.Args[1].Equals(0) && u.Args[0].Op == term.Rem && t.hasPeriod(u.Args[0], f) && !t.nonNegativeIn(c, u.Args[0].Args[0]):
			// Whether it divides does not depend on the sign.
			return floored(t.congruence(t.Eq(t.Binary(term.Mod, u.Args[0].Args[0], u.Args[0].Args[1]), u.Args[1]), t.x))
		case u.Op != term.Quo && u.Op != term.Rem || !t.hasPeriod(u, f) || t.nonNegativeIn(c, u.Args[0]):
			return nil
		}
		op, n, k := term.Div, u.Args[0], u.Args[1]
		if u.Op == term.Rem {
			op = term.Mod
		}
		return t.If(t.Less(n, t.Int(0)), t.Neg(t.Binary(op, t.Neg(n), k)), t.Binary(op, n, k))
	})
}

// nonNegativeIn reports whether n, which is a·x + d, is at least 0 throughout c.
func (t *table) nonNegativeIn(c class, n *term.Term) bool {
	a, _, _ := t.Affine(n, t.x)
	ends, offset := bounds(term.Max, c.lo), int64(0)
	if !a.NonNegative() {
		ends, offset = bounds(term.Min, c.hi), -1
	}
	return n.NonNegative() || slices.ContainsFunc(ends, func(end *term.Term) bool {
		return t.Less(t.Subst(n, t.x, t.Plus(end, offset)), t.Int(0)) == t.False
	})
}

// divided returns the division u of a·x + d at x = k·q + r. It rounds down, or the
// dividend is not negative.
func (t *table) divided(u, k, q, r *term.Term) *term.Term {
	a, d, _ := t.Affine(u.Args[0], t.x)
	divisor, isRemainder := u.Args[1], u.Op == term.Rem || u.Op == term.Mod
	if divisor.Op == term.Const {
		low := t.Add(t.Mul(a, r), d)
		if isRemainder {
			return t.Binary(term.Mod, low, divisor)
		}
		return t.Add(t.Mul(a, t.Quo(k, divisor), q), t.Binary(term.Div, low, divisor))
	}
	// d%k ± r is less than one period outside [0, k).
	low, wraps := t.Mul(a, r), t.False
	if !d.Equals(0) {
		low = t.Add(low, t.Binary(term.Mod, d, k))
	}
	if a.Equals(-1) {
		wraps = t.Less(low, t.Int(0))
	} else if !d.Equals(0) {
		wraps = t.LessEq(k, low)
	}
	if isRemainder {
		return t.If(wraps, t.Sub(low, t.Mul(a, k)), low)
	}
	quotient := t.Mul(a, t.Add(q, t.Indicator(wraps)))
	if !d.Equals(0) {
		quotient = t.Add(quotient, t.Binary(term.Div, d, k))
	}
	return t.If(t.Less(divisor, t.Int(0)), t.Neg(quotient), quotient)
}

// period returns a k after which every division of x in f repeats, or nil.
func (t *table) period(f *term.Term) *term.Term {
	var divisors []*term.Term
	term.Walk(f, func(u *term.Term) bool {
		if t.hasPeriod(u, f) {
			divisors = append(divisors, t.modulus(u.Args[1]))
		}
		return u.Uses(t.x)
	})
	if divisors = distinct(divisors); len(divisors) == 0 || readsData(f, t.x) {
		return nil
	}
	if slices.ContainsFunc(divisors, func(d *term.Term) bool { return d.Op != term.Const }) {
		if len(divisors) > 1 {
			return nil
		}
		return divisors[0]
	}
	k := big.NewInt(1)
	for _, d := range divisors {
		k.Mul(k, new(big.Int).Quo(d.Num.Num(), new(big.Int).GCD(nil, nil, k, d.Num.Num())))
	}
	if len(divisors) > 1 && k.Cmp(big.NewInt(maxPeriod)) > 0 {
		return nil
	}
	return t.BigInt(k)
}

// remaindersFirst lifts a fold whose body loops over a few remainders by putting
// that loop outside, where the remainder is as good as a parameter. Otherwise it
// returns nil.
func (p *planner) remaindersFirst(m term.Monoid, x, body *term.Term) *term.Term {
	inner := term.Find(body, x, func(t *term.Term) bool {
		return t.Op == term.Fold && t.IsPlain() && t.MonoidOf() == m && t.Args[0].Op == term.Range && t.Args[0].Args[0].Op == term.Const && outside(p.Subst(t, x, p.Int(0)), body, x)
	})
	if inner == nil || readsData(body, x) || term.Asks(body, x) {
		return nil
	}
	with := func(t *term.Term) *term.Term { return p.Replace(body, map[*term.Term]*term.Term{inner: t}, x) }
	if !p.distributes(m, body, inner) {
		return nil
	}
	r := p.Element(inner.Vars[0].Name, inner.Args[0])
	rest, each := with(p.Identity(m, inner.Type)), with(p.Subst(inner.Args[1], inner.Vars[0], r))
	switch m {
	case or:
		each = p.And(with(p.True), p.Subst(inner.Args[1], inner.Vars[0], r))
	case sum:
		each = p.Sub(each, rest)
	}
	return p.Combine(m, p.individuals(m, x, rest, false), p.Plain(m, r, p.individuals(m, x, each, false), p.Why(inner)))
}

// distributes reports whether body, as a function f of its part v, is such that
// f(a ⊕ b) ⊕ f(identity) = f(a) ⊕ f(b).
func (p *planner) distributes(m term.Monoid, body, v *term.Term) bool {
	mentions := func(t *term.Term) (found bool) {
		term.Walk(t, func(u *term.Term) bool { found = found || u == v; return !found && u.ID() > v.ID() })
		return found
	}
	if m == or {
		return !slices.ContainsFunc(term.Atoms(body), func(atom *term.Term) bool { return atom != v && mentions(atom) }) &&
			p.Implies(p.Restrict(body, p.Not(v)), p.Restrict(body, v))
	} else if !m.Idempotent() && (m != sum || !body.Kind().Exact()) {
		return false
	}
	ok := true
	term.Walk(body, func(t *term.Term) bool {
		switch {
		case t == v || !mentions(t):
			return false
		case t.Op == term.If:
			ok = ok && !mentions(t.Args[0])
		case m == sum && t.Op == term.Mul:
			ok = ok && !slices.ContainsFunc(t.Args[slices.IndexFunc(t.Args, mentions)+1:], mentions)
		default:
			ok = ok && t.Op == m.Op && t.Func == m.Func
		}
		return ok
	})
	return ok
}
