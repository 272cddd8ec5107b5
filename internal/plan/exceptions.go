package plan

import (
	"go/types"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// Data can name individuals too: the keys of a map, or the elements of a slice
// that x is compared with. All the others are alike, however many they are.

// byExceptions writes a fold over individuals as one over those that the data
// names, which fold makes, and a repetition for the rest. Otherwise it returns nil.
func (p *planner) byExceptions(m term.Monoid, x, body *term.Term, fold func(m term.Monoid, x, body *term.Term) *term.Term) *term.Term {
	n := x.Domain.Args[0]
	if term.Asks(body, x) || varies(p.Fold(m, x, body)) || p.passesOverData(n) {
		return nil
	}
	var sources []source
	var loops []*term.Term
	keyType, class := types.Type(types.Typ[types.Int64]), term.Signed
	usual := p.Rewrite(body, func(t *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Uses(x):
			return t
		case t.Op == term.Fold && t.Args[0].Op == term.Range && !t.Args[0].Uses(x) && t.Args[0].Args[0].Op != term.Const && p.passesOverData(t.Args[0].Args[0]):
			loops = append(loops, t.Vars[0])
			defer func() { loops = loops[:len(loops)-1] }()
			return p.Map(t, rewrite)
		case len(t.Vars) > 0:
			return t
		case (t.Op == term.Contains || t.Op == term.Lookup) && !varies(t.Args[0]) && t.Args[1].Op == term.Export && t.Args[1].Args[0] == x:
			if len(sources) > 0 && !types.Identical(keyType, t.Args[1].Type.Go) {
				return t
			}
			if s := (source{nil, p.True, t.Args[0]}); !slices.ContainsFunc(sources, func(other source) bool { return other.key == s.key }) {
				sources, keyType, class = append(sources, s), t.Args[1].Type.Go, t.Args[1].Text
			}
			return p.ZeroOf(t.Type)
		case t.Op == term.Eq && p.Pinned(t, x) != nil && varies(p.Pinned(t, x)):
			who := p.Pinned(t, x)
			sources = append(sources, source{slices.Clone(loops), p.InRange(who, n), who})
			return p.False
		}
		return nil
	})
	if len(sources) == 0 || readsData(usual, x) {
		return nil
	}
	i, who, _ := p.candidates(p.Element(x.Name, p.Keys(term.IntType, keyType, class, "named")), sources, false)
	overNamed := func(m term.Monoid, t *term.Term) *term.Term {
		return fold(m, i, p.If(p.InRange(who, n), p.Subst(t, x, who), p.Identity(m, t.Type)))
	}
	if m == sum && body.Kind().Exact() {
		return p.Add(fold(m, x, usual), overNamed(m, p.Sub(body, usual)))
	}
	// Any other fold cannot take the named out again, but it can leave them out of its counts.
	counted := (&gatherer{p, m, x, p.Identity(m, body.Type), map[*term.Term]tally{}}).of(usual)
	if usual.Kind() == term.Bool && m == or {
		counted = tally{[]*term.Term{p.True}, []*term.Term{p.Indicator(usual)}, p.False}
	}
	if counted.rest != p.Identity(m, body.Type) {
		return nil
	}
	all := overNamed(m, body)
	for j, value := range counted.values {
		all = p.Combine(m, all, p.Repeat(m, value, p.Sub(fold(sum, x, counted.counts[j]), overNamed(sum, counted.counts[j]))))
	}
	return all
}

// withEvidence returns body with each search for an individual whose data rules
// out its membership of s, or its absence, written in terms of counts. Evidence
// then costs no more than it does to count those that it is about.
func (p *planner) withEvidence(s, body *term.Term) *term.Term {
	return p.Rewrite(body, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(s) {
			return t
		} else if t.Op != term.Fold || !t.IsPlain() || t.MonoidOf() != or {
			return nil
		}
		x, n := t.Vars[0], t.Args[0].Args[0]
		given := func(member bool) *term.Term {
			return p.Subst(p.Replace(t.Args[1], map[*term.Term]*term.Term{p.Has(s, x): p.Bool(member)}, x), x, p.anyone)
		}
		in, out := given(true), given(false)
		if both := p.Tuple(in, out, n); varies(both) || both.Is(term.Looping) || t.Args[1].Uses(p.anyone) {
			return t
		}
		some := func(c *term.Term, within func(class) class) *term.Term {
			if c == p.False {
				return c
			}
			return p.Less(p.Int(0), p.sizeOf(within(class{lo: p.Int(0), hi: n, in: []*term.Term{p.filter(c)}})))
		}
		return p.Or(some(p.And(in, out), func(c class) class { return c }),
			some(p.And(in, p.Not(out)), func(c class) class { return c.within(s, true) }),
			some(p.And(out, p.Not(in)), func(c class) class { return c.within(s, false) }))
	})
}

// filter returns the set of the individuals for which c holds of p.anyone.
func (p *planner) filter(c *term.Term) *term.Term {
	return p.Node(term.Filter, term.SetType, term.Attr{}, p.anyone, c)
}
