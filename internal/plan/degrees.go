package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// This file has what an individual of a network counts of its own pairs.

// counting returns t with a variable for each count of x's pairs.
func (net *network) counting(t *term.Term) *term.Term {
	count := func(each *term.Term) *term.Term {
		i := slices.IndexFunc(net.counters, func(c *degree) bool { return c.each == each })
		if i < 0 {
			i, net.counters = len(net.counters), append(net.counters, &degree{net.Element("degree", net.Population(term.Range, net.Int(1<<62))), each})
		}
		return net.counters[i].v
	}
	return net.checked(net.Rewrite(t, func(u *term.Term, counted func(*term.Term) *term.Term) *term.Term {
		switch {
		case !u.Uses(net.worlds...) || !u.Uses(net.x):
			return u
		case u.Op == term.Edge && net.stranger(u) != nil:
			_, each := net.besideNamed(or, u)
			if each == nil {
				return u
			}
			return net.Less(net.Int(0), count(net.Indicator(each)))
		case u.Op == term.Add && u.Kind() == term.Int: // counts that are only added up need one counter
			isCount := func(t *term.Term) bool {
				return net.isLoop(t) && t.MonoidOf() == sum && t.NonNegative() && t.Uses(net.x)
			}
			each, rest := []*term.Term{}, []*term.Term{}
			for _, part := range u.Args {
				if isCount(part) {
					each = append(each, net.pairOf(part))
				} else {
					rest = append(rest, counted(part))
				}
			}
			if len(each) > 0 {
				rest = append(rest, count(net.Add(each...)))
			}
			return net.Add(rest...)
		case !net.isLoop(u):
			return nil
		case u.MonoidOf() == or:
			return net.Less(net.Int(0), count(net.Indicator(net.pairOf(u))))
		case u.Op == term.Fold && u.Monoid == term.Xor:
			return net.Eq(net.Binary(term.Rem, count(net.Indicator(net.pairOf(u))), net.Int(2)), net.Int(1))
		case u.MonoidOf() == sum && u.Kind() == term.Int && u.NonNegative():
			return count(net.pairOf(u))
		}
		net.pairOf(u) // which may have a better reason
		net.stop(u.Site, term.Individual, "it takes a function of this total over an individual's pairs, and only counts are followed that way; count the pairs, or add this total straight to an outer one")
		return nil
	}))
}

// pairOf returns what y adds to a loop inside that over x.
func (net *network) pairOf(loop *term.Term) *term.Term {
	if each := net.scattered(loop); each != nil {
		return each
	}
	each := net.aligned(loop, net.y)
	return net.checked(net.Rewrite(each, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		who := net.y
		switch {
		case !t.Uses(net.x, net.y) || len(t.Vars) > 0:
			if t.Kind() != term.Bool || t.Uses(net.x) == t.Uses(net.y) || !net.isLoop(t) {
				return t
			}
		case t.Kind() != term.Bool || t.Op == term.If || t.Uses(net.x) && t.Uses(net.y) || net.loopIn(t) == nil && (t.Op != term.Edge || t.Args[1] == t.Args[2]):
			return nil
		}
		if t.Uses(net.x) {
			who, t = net.x, net.Subst(t, net.x, net.y)
		}
		i := slices.IndexFunc(net.traits, func(other trait) bool {
			both := net.ShareFolds(net.Tuple(other.holds, t))
			return net.Proj(both, 0) == net.Proj(both, 1)
		})
		if i < 0 {
			if i = len(net.traits); i == maxTraits {
				net.stop(t.Site, term.Budget, "it asks too much about the other neighbours of each end of an edge; ask at most three such things")
			}
			net.traits = append(net.traits, trait{t, net.Element("have", net.Population(term.Subsets, net.n))})
			net.worlds = append(net.worlds, net.traits[i].set)
		}
		return net.Has(net.traits[i].set, who)
	}))
}

// scattered is pairOf for a loop over all pairs, to which only those of x add, as
// when a slice holds the degrees. For any other loop it returns nil.
func (net *network) scattered(loop *term.Term) *term.Term {
	if loop.Op != term.Fold || !loop.Uses(net.x) || net.asked(loop, net.x) != nil || net.loopIn(loop.Args[1]) == nil {
		return nil
	}
	m, inner := loop.MonoidOf(), *net
	a, b := net.Element("a", net.x.Domain), net.Element("b", net.x.Domain)
	inner.x, inner.y = a, b
	vertex, pair := inner.flatten(m, inner.aligned(loop, a))
	if len(inner.counters) > len(net.counters) || len(inner.traits) > len(net.traits) {
		return nil
	}
	net.ends, net.needs = inner.ends, inner.needs
	identity := net.Identity(m, loop.Type)
	pair = net.Combine(m, pair, net.If(net.Eq(a, b), vertex, identity))
	at := func(first, second *term.Term) *term.Term {
		return net.Substitution(map[*term.Term]*term.Term{a: first, b: second})(pair)
	}
	switch elseA, elseB := net.Not(net.Eq(a, net.x)), net.Not(net.Eq(b, net.x)); identity {
	case net.Assume(pair, elseA):
		return at(net.x, net.y)
	case net.Assume(pair, elseB):
		return at(net.y, net.x)
	case net.Assume(pair, net.And(elseA, elseB)):
		same := net.Eq(net.x, net.y)
		return net.If(same, at(net.x, net.x), net.Assume(net.Combine(m, at(net.x, net.y), at(net.y, net.x)), net.Not(same)))
	}
	return nil
}

// onlySearches reports whether all that matters of a count is whether it is 0.
func (net *network) onlySearches(c *degree) bool {
	limit, period := net.limitOf(c)
	return limit != nil && limit.Equals(1) && period.Equals(0)
}

// limitOf returns a number from which on only the remainder of a count by period matters.
// A period of 0 is none. If there is no such number, it returns nils.
func (net *network) limitOf(c *degree) (limit, period *term.Term) {
	var vertices []*term.Term
	for _, t := range net.totals {
		vertices = append(vertices, t.vertex)
	}
	period = net.Int(0)
	uses := net.Rewrite(net.Tuple(vertices...), func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		dividend, divisor := net.remainderIn(t)
		if dividend == nil || !t.Uses(c.v) || !net.isFixed(divisor) {
			return nil
		} else if _, _, ok := net.Affine(dividend, c.v); !ok {
			return nil
		}
		if k := net.Unary(term.Abs, divisor); period.Equals(0) || period == k {
			period = k
		} else {
			period = net.Mul(period, k)
		}
		return net.NewVar("", t.Type)
	})
	limit, onlyCompared := net.pastComparisons(c.v, uses, func(t *term.Term) bool {
		return !t.Uses(net.degrees()...) && (!t.Uses(net.worlds...) || t.Bounds().Within(term.Int64s)) && outside(t, net.Tuple(append(net.worlds, net.body, net.x)...), nil)
	})
	switch {
	case !onlyCompared:
		return nil, nil
	case limit.Uses(net.worlds...):
		limit = net.BigInt(limit.Bounds().Hi)
	case limit.Uses(net.x):
		limit = net.Max(net.Int(1), net.individuals(term.Monoid{Op: term.Max}, net.x, limit, false))
	}
	return limit, period
}

// remainderIn returns a and k if t stays the same when k is added to a. Otherwise it returns nils.
func (p *planner) remainderIn(t *term.Term) (a, k *term.Term) {
	switch {
	case t.Op == term.Mod, t.Op == term.Rem && t.Args[0].NonNegative():
		return t.Args[0], t.Args[1]
	case t.Op == term.Eq && isIntTest(t) && t.Args[0].Op == term.Rem && t.Args[1].Equals(0):
		return t.Args[0].Args[0], t.Args[0].Args[1]
	case t.Op == term.BitAnd && len(t.Args) == 2:
		for i, arg := range t.Args {
			if mask, ok := arg.Int64(); ok && mask > 0 && mask&(mask+1) == 0 {
				return t.Args[1-i], p.Plus(arg, 1)
			}
		}
	}
	return nil, nil
}

// isFixed reports whether t is the same for every individual and world.
func (net *network) isFixed(t *term.Term) bool {
	return !t.Uses(net.worlds...) && outside(t, net.body, nil)
}

func (net *network) degrees() (vs []*term.Term) {
	for _, c := range net.counters {
		vs = append(vs, c.v)
	}
	return vs
}

// withoutSearches returns the fold with no "exists" inside a loop. For each individual,
// "has such a pair" is "may have any" less "has none". So there is a set of those
// that have none, each of whom weighs -1 if the body takes it to have one.
func (net *network) withoutSearches() *term.Term {
	x, typ := net.x, net.body.Type
	vertices, sign, forbidden := map[*total]*term.Term{}, net.Int(0), net.False
	for _, t := range net.totals {
		vertices[t] = t.vertex
	}
	var sets []*term.Term
	for _, c := range net.counters {
		users := slices.DeleteFunc(slices.Clone(net.totals), func(t *total) bool { return !t.vertex.Uses(c.v) })
		none := net.Element("none", net.Population(term.Subsets, net.n))
		if must := net.mustHave(c, users); must != nil { // the body is 0 unless they all have one
			if test, ok := net.Solve(must, x); ok && test.Op == term.Less && test.Holds {
				none = net.Element("none", net.Population(term.Subsets, net.Min(test.Value, net.n)))
			} else {
				forbidden = net.Or(forbidden, net.Fold(or, x, net.And(net.Has(none, x), net.Not(must))))
			}
			vertices[users[0]], sign = net.Subst(vertices[users[0]], c.v, net.Int(1)), net.Add(sign, net.Card(net.n, none))
		} else {
			some := net.Element("some", net.Population(term.Subsets, net.n))
			for _, t := range users {
				vertices[t] = net.If(net.Has(some, x), net.Subst(vertices[t], c.v, net.Int(1)), net.Subst(vertices[t], c.v, net.Int(0)))
			}
			forbidden = net.Or(forbidden, net.Fold(or, x, net.Not(net.Or(net.Has(some, x), net.Has(none, x)))))
			sets, sign = append(sets, some), net.Add(sign, net.Card(net.n, some, none))
		}
		sets = append(sets, none)
		forbidden = net.Or(forbidden, net.Fold(or, x, net.Fold(or, net.y, net.And(net.Has(none, x), net.Less(net.Int(0), c.each)))))
	}
	values := map[*term.Term]*term.Term{}
	for _, t := range net.totals {
		if vertices[t] != t.vertex {
			values[t.of] = net.Combine(t.m, net.Fold(t.m, x, vertices[t]), net.Fold(t.m, x, net.Fold(t.m, net.y, t.pair)))
		}
	}
	inner := net.overAll(sum, net.worlds, net.If(forbidden, net.ZeroOf(typ), net.with(values)))
	return net.overAll(sum, sets, net.Mul(net.Pow(net.Number(typ, -1), sign), inner))
}

// mustHave returns who must have a positive count, if that is all that the body asks of it, or nil.
func (net *network) mustHave(c *degree, users []*total) *term.Term {
	if len(users) != 1 || !net.forbids(users[0]) {
		return nil
	}
	lacks, has := net.Subst(users[0].vertex, c.v, net.Int(0)), net.Subst(users[0].vertex, c.v, net.Int(1))
	must := net.Restrict(lacks, net.Not(has))
	if !net.Implies(has, lacks) || must.Uses(net.degrees()...) {
		return nil
	}
	return must
}
