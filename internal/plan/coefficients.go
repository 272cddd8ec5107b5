package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A float that depends on x only through integers is Σᵢ cᵢ·fᵢ(x), for floats cᵢ and
// integers fᵢ(x). While the cᵢ are finite, its sum over x is Σᵢ cᵢ·Σₓ fᵢ(x), and
// sums of integers have closed forms.

// byCoefficients lifts such a sum of floats, or returns nil.
func (p *planner) byCoefficients(m term.Monoid, x, body *term.Term) *term.Term {
	if m != sum || body.Kind() != term.Real || readsData(body, x) || term.Asks(body, x) || body.Is(term.Partial) {
		return nil
	}
	e := &expansion{planner: p, x: x, needs: p.True, memo: map[*term.Term][]multiple{}}
	multiples := e.of(body)
	if multiples == nil {
		return nil
	}
	start, total := p.Fresh(x), p.ZeroOf(body.Type)
	for _, u := range multiples {
		total = p.Add(total, p.Mul(u.coef, p.Convert(p.individuals(sum, x, u.count, false), body.Type)))
	}
	if unliftedSince(total, start) {
		return nil
	}
	return p.If(e.needs, total, p.Fallback(p.Plain(m, x, body, nil)))
}

// A multiple is a Real that does not use x, times an Int.
type multiple struct{ coef, count *term.Term }

// maxMultiples bounds the sums that one sum of floats becomes.
const maxMultiples = 32

type expansion struct {
	*planner
	x     *term.Term
	needs *term.Term // that the coefficients are finite
	memo  map[*term.Term][]multiple
}

// of writes the Real t as a sum of multiples, or returns nil.
func (e *expansion) of(t *term.Term) []multiple {
	all, ok := e.memo[t]
	if !ok {
		if all = e.ofAnew(t); len(all) > maxMultiples {
			all = nil
		}
		e.memo[t] = all
	}
	return all
}

func (e *expansion) ofAnew(t *term.Term) []multiple {
	one := e.Number(t.Type, 1)
	whole := func(n *term.Term) []multiple { return []multiple{{one, n}} }
	switch {
	case t.Equals(0):
		return []multiple{}
	case !t.Uses(e.x):
		e.needs = e.And(e.needs, e.finite(t))
		return []multiple{{t, e.Int(1)}}
	case t.Op == term.Convert && t.Args[0].Kind() == term.Int:
		return whole(t.Args[0])
	case t.Op == term.If:
		c := t.Args[0]
		where := func(c *term.Term, all []multiple) []multiple {
			all = slices.Clone(all)
			for i, u := range all {
				all[i].count = e.If(c, u.count, e.Int(0))
			}
			return all
		}
		return e.plus(where(c, e.of(t.Args[1])), where(e.Not(c), e.of(t.Args[2])))
	case t.Op == term.Add:
		return e.plus(e.of(t.Args[0]), e.of(t.Args[1]))
	case t.Op == term.Neg:
		return e.times(e.of(t.Args[0]), whole(e.Int(-1)))
	case t.Op == term.Mul:
		return e.times(e.of(t.Args[0]), e.of(t.Args[1]))
	case t.Op == term.Times && t.Args[1].Kind() == term.Int:
		return e.times(e.of(t.Args[0]), whole(t.Args[1]))
	case t.Op == term.Quo && !t.Args[1].Uses(e.x):
		return e.times(e.of(t.Args[0]), e.of(e.Quo(one, t.Args[1])))
	case t.Op == term.Pow && t.Args[1].Equals(2):
		return e.times(e.of(t.Args[0]), e.of(t.Args[0]))
	}
	return nil
}

// plus and times return nil if either operand is nil.
func (e *expansion) plus(us, vs []multiple) []multiple {
	if us == nil || vs == nil {
		return nil
	}
	all := slices.Clone(us)
	for _, v := range vs {
		if i := slices.IndexFunc(all, func(u multiple) bool { return u.coef == v.coef }); i >= 0 {
			all[i].count = e.Add(all[i].count, v.count)
		} else {
			all = append(all, v)
		}
	}
	return all
}

func (e *expansion) times(us, vs []multiple) []multiple {
	if us == nil || vs == nil {
		return nil
	}
	all := []multiple{}
	for _, u := range us {
		for _, v := range vs {
			all = e.plus(all, []multiple{{e.Mul(u.coef, v.coef), e.Mul(u.count, v.count)}})
		}
	}
	return all
}

// pastFallbacks lifts a fold whose body has closed forms with loops standing by,
// if one test outside the fold can tell that none of those will run. Otherwise it
// returns nil.
func (p *planner) pastFallbacks(m term.Monoid, x, body *term.Term) *term.Term {
	standsBy := func(t *term.Term) bool { return term.Find(t, x, (*term.Term).IsFallback) != nil }
	if readsData(body, x) || term.Asks(body, x) || !standsBy(body) {
		return nil
	}
	fails := p.Rewrite(body, func(t *term.Term, fails func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Uses(x) || !t.Is(term.Looping):
			return p.False
		case len(t.Vars) > 0:
			return p.Bool(standsBy(t))
		case t.Op == term.If:
			return p.Or(fails(t.Args[0]), p.If(t.Args[0], fails(t.Args[1]), fails(t.Args[2])))
		}
		some := p.False
		for _, arg := range t.Args {
			some = p.Or(some, fails(arg))
		}
		return some
	})
	usual := p.Not(p.Forget(fails, x))
	if usual == p.False || standsBy(p.Assume(body, usual)) {
		return nil
	}
	return p.given(usual, body, p.Fallback(p.Plain(m, x, body, nil)), func(body *term.Term) *term.Term { return p.individuals(m, x, body, false) })
}
