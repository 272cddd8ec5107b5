package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// An element of a table is a fold over the turns whose key is its index:
//
//	table[i] = ⊕ (if key(k) == i then v(k))
//
// Where the key can be solved for k, only one turn is left. Otherwise each element
// would take a pass over all the turns, so the table is filled in one pass instead.

// tabulated returns a Tabulate whose loops are lifted, with the work shared among its elements.
func (p *planner) tabulated(t *term.Term) *term.Term {
	if t.Args[0].Op != term.Range {
		return t
	}
	return p.Like(t, t.Args[0], p.pooled(t.Args[0].Args[0], t.Vars[0], t.Args[1]))
}

// pooled does that for the element at i of a table of n.
func (p *planner) pooled(n, i, elem *term.Term) *term.Term {
	return p.memoised(n, i, p.scatter(n, i, elem))
}

// scatter returns the element at i, with such folds read from tables filled beforehand.
func (p *planner) scatter(n, i, body *term.Term) *term.Term {
	return p.Rewrite(body, func(u *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if !u.Uses(i) || !u.Is(term.Looping) || u.IsFallback() {
			return u
		}
		if u.Op != term.Fold || u.Is(term.MaybeEmpty) || slices.ContainsFunc(u.Free(), func(v *term.Term) bool { return !body.Uses(v) }) {
			return nil
		}
		s := scatterer{p, u.MonoidOf(), i, n}
		empty := p.Tabulate(p.ArrayOf(u.Type), s.n, i, p.Identity(s.m, u.Type))
		if table := s.loop(empty, u, nil); table != nil {
			return p.At(table, i)
		}
		return nil
	})
}

type scatterer struct {
	*planner
	m    term.Monoid
	i, n *term.Term // the table's index and length
}

// loop returns table after the turns of a Fold, each multiplied by weight if
// that is not nil. It returns nil if a turn does not say which element it is for.
func (s scatterer) loop(table, t, weight *term.Term) *term.Term {
	domain, x, body := t.Args[0], t.Vars[0], t.Args[1]
	if t.MonoidOf() != s.m || len(t.Vars) > 1 || domain.Uses(s.i) {
		return nil
	}
	if domain.Op == term.Binomials {
		n, lo := domain.Args[0], s.Size(domain.Args[1])
		x = s.Element(x.Name, s.Population(term.Range, s.Sub(s.Min(domain.Args[2], s.Plus(n, 1)), lo)))
		k := s.Add(lo, x)
		ways := s.Mul(s.Choose(t.Type, n, k), s.Pow(domain.Args[3], k), s.Pow(domain.Args[4], s.Sub(n, k)))
		if body = s.Subst(body, t.Vars[0], k); weight == nil {
			weight = ways
		} else {
			weight = s.Mul(weight, ways)
		}
	}
	old := s.NewVar("table", table.Type)
	next := s.turn(old, body, weight)
	if next == nil {
		return nil
	}
	return s.Proj(s.Iterate([]*term.Term{x, old}, []*term.Term{table}, s.False, []*term.Term{next}, nil), 1)
}

func (s scatterer) turn(table, t, weight *term.Term) *term.Term {
	support := s.Support(s.m, t)
	if key := s.Pinned(support, s.i); key != nil {
		when := s.And(s.Subst(support, s.i, key), s.InRange(key, s.n))
		v := s.Assume(s.Subst(t, s.i, key), when)
		if weight != nil {
			v = s.Mul(weight, v)
		}
		return s.Node(term.Update, table.Type, term.Attr{}, table, when, key, s.If(when, s.Combine(s.m, s.At(table, key), v), s.ZeroOf(t.Type)))
	}
	support = s.Forget(support, s.i)
	if t = s.Assume(t, support); t.Op == term.Fold {
		if after := s.loop(table, t, weight); after != nil {
			return s.If(support, after, table)
		}
	}
	return nil
}
