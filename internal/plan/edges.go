package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// Where the totals only have a term for each pair, each pair is a slot that picks
// its edges by itself. Slots that add the same to the totals, whichever they pick,
// form a class, and all that matters is how many of each class make each pick. Those
// numbers are the counts of a census, and the sizes of the classes are sums over
// pairs with no graph in them.

// A slotKind is the pairs, or the individuals with their self-loops.
type slotKind struct {
	where *term.Term   // which (x, y) are slots
	edges []*term.Term // the questions that each answers
	valid []*term.Term // whether each of those may be true
	each  []*term.Term // what it adds to each total
}

// slots returns the kinds of slot, and what the totals have besides.
func (net *network) slots() (kinds []slotKind, rest []*term.Term) {
	x, y := net.x, net.y
	pairs, loops := slotKind{where: net.Less(y, x)}, slotKind{where: net.Eq(y, x)}
	ordered := net.oriented()
	for _, g := range net.worlds {
		pairs.edges, pairs.valid = append(pairs.edges, net.Edge(g, x, y)), append(pairs.valid, net.exists(g, x, y))
		if g.Domain.Op == term.Relations && ordered == nil {
			pairs.edges, pairs.valid = append(pairs.edges, net.Edge(g, y, x)), append(pairs.valid, net.exists(g, y, x))
			loops.edges, loops.valid = append(loops.edges, net.Edge(g, x, x)), append(loops.valid, net.exists(g, x, x))
		}
	}
	for i, t := range net.totals {
		own, identity := net.ofVertex(t), net.Identity(t.m, t.vertex.Type)
		if ordered == nil {
			pairs.each = append(pairs.each, net.ofPair(t))
		} else if own, pairs.each = t.vertex, append(pairs.each, ordered[i]); own.Uses(net.worlds...) {
			asPair := map[*term.Term]*term.Term{}
			for _, g := range net.worlds {
				asPair[net.Edge(g, x, x)] = net.Edge(g, x, y)
			}
			pairs.each[i], own = net.Combine(t.m, ordered[i], net.If(net.Eq(x, y), net.Replace(own, asPair, x), identity)), identity
		}
		if own.Uses(net.worlds...) {
			loops.each, rest = append(loops.each, own), append(rest, identity)
		} else {
			loops.each, rest = append(loops.each, identity), append(rest, net.Fold(t.m, x, own))
		}
	}
	if ordered != nil {
		pairs.where = net.True
	}
	if len(loops.edges) == 0 {
		return []slotKind{pairs}, rest
	}
	return []slotKind{pairs, loops}, rest
}

// maxSlotEdges bounds the edges that one pair may have, in all the graphs together.
const maxSlotEdges = 6

// byEdges lifts a network that has only graphs for worlds and no counts, or returns nil.
func (net *network) byEdges(lift func(*term.Term) *term.Term) *term.Term {
	kinds, values := net.slots()
	isSelfLoop := func(t *term.Term) bool { return t.Op == term.Edge && t.Args[1] == t.Args[2] }
	if pairs := net.Tuple(kinds[0].each...); len(kinds[0].edges) > maxSlotEdges || term.Find(pairs, net.x, isSelfLoop) != nil || term.Find(pairs, net.y, isSelfLoop) != nil {
		return nil
	}
	if t := net.byClasses(kinds, slices.Clone(values), lift); t != nil {
		return t
	}
	if t := net.pairByPair(kinds, slices.Clone(values), lift); t != nil {
		return t
	}
	return net.byFactors(kinds, values, lift)
}

// A pick is what some choices of edges add to the totals.
type pick struct {
	values *term.Term
	ways   int64
}

func (net *network) byClasses(kinds []slotKind, values []*term.Term, lift func(*term.Term) *term.Term) *term.Term {
	var c census
	for _, kind := range kinds {
		classes := net.classesOf(net.Tuple(net.Tuple(kind.valid...), net.Tuple(kind.each...)), kind.edges)
		if classes == nil {
			return nil
		}
		for _, class := range classes {
			left := net.Size(lift(net.countSlots(kind.where, class.when)))
			picks := net.picksOf(kind.edges, class.value)
			if left.Equals(0) {
				continue
			} else if len(picks) == 0 {
				c.powers = append(c.powers, power{net.Int(0), left})
			}
			for i, pick := range picks {
				count := left
				if i < len(picks)-1 {
					count = net.Element("k", net.Population(term.Range, net.Plus(left, 1)))
					c.cells, left = append(c.cells, cell{left, count}), net.Sub(left, count)
				}
				if pick.ways > 1 {
					c.powers = append(c.powers, power{net.Int(pick.ways), count})
				}
				for j, t := range net.totals {
					values[j] = net.Combine(t.m, values[j], net.Repeat(t.m, net.Proj(pick.values, j), count))
				}
			}
		}
	}
	c.body = lift(net.withTotals(values))
	return net.overCensus(net.m, c)
}

func (net *network) withTotals(values []*term.Term) *term.Term {
	byTerm := map[*term.Term]*term.Term{}
	for i, t := range net.totals {
		byTerm[t.of] = values[i]
	}
	return net.with(byTerm)
}

// countSlots returns the number of the slots for which c holds.
func (net *network) countSlots(where, c *term.Term) *term.Term {
	x := net.Element(net.x.Name, net.x.Domain)
	y := net.Element(net.y.Name, net.y.Domain)
	orders := int64(1)
	switch {
	case where != net.Less(net.y, net.x):
		c = net.And(where, c)
	case c != net.True && c == net.swapped(c): // then it shows that it does not matter where the named stand
		c, orders = net.And(net.Not(net.Eq(net.x, net.y)), c), 2
	default:
		y = net.Element(y.Name, net.Population(term.Range, x))
	}
	count := net.Fold(sum, x, net.Fold(sum, y, net.Indicator(net.Substitution(map[*term.Term]*term.Term{net.x: x, net.y: y})(c))))
	return net.Binary(term.Quo, count, net.Int(orders))
}

// A slotClass is the slots for which a term has one value, in terms of their edges.
type slotClass struct{ when, value *term.Term }

// maxSlotCases bounds the tests' outcomes that are tried, and maxSlotClasses what they come to.
const maxSlotCases, maxSlotClasses = 512, 12

// classesOf splits the slots by the tests in t, or returns nil if it tells them apart in other ways.
func (net *network) classesOf(t *term.Term, edges []*term.Term) (classes []slotClass) {
	cases := 0
	var split func(t, when *term.Term) bool
	split = func(t, when *term.Term) bool {
		var test *term.Term
		apart := false
		term.Walk(t, func(u *term.Term) bool {
			if test != nil || !u.Uses(net.x, net.y) || slices.Contains(edges, u) {
				return false
			} else if u.Kind() == term.Bool && u.Op != term.If && !u.Uses(net.worlds...) && outside(u, t, nil) {
				test = u
			}
			apart = apart || u.Op == term.Var
			return true
		})
		if cases++; test != nil {
			return cases < maxSlotCases && split(net.Assume(t, test), net.And(when, test)) && split(net.Assume(t, net.Not(test)), net.And(when, net.Not(test)))
		}
		if i := slices.IndexFunc(classes, func(c slotClass) bool { return c.value == t }); i >= 0 {
			classes[i].when = net.Or(classes[i].when, when)
		} else {
			classes = append(classes, slotClass{when, t})
		}
		return !apart
	}
	if !split(t, net.True) {
		return nil
	}
	// Tests that differ may still come to the same picks.
	var merged []slotClass
	for _, c := range classes {
		picks := net.picksOf(edges, c.value)
		if i := slices.IndexFunc(merged, func(other slotClass) bool { return slices.Equal(net.picksOf(edges, other.value), picks) }); i >= 0 {
			merged[i].when = net.Or(merged[i].when, c.when)
		} else {
			merged = append(merged, c)
		}
	}
	if len(merged) > maxSlotClasses {
		return nil
	}
	return merged
}

// picksOf returns the picks of a class that the body does not rule out.
func (net *network) picksOf(edges []*term.Term, class *term.Term) (picks []pick) {
	valid, each := net.Proj(class, 0), net.Proj(class, 1)
choices:
	for choice := range 1 << len(edges) {
		answers := map[*term.Term]*term.Term{}
		for i, edge := range edges {
			if answers[edge] = net.Bool(choice>>i&1 == 1); answers[edge] == net.True && net.Proj(valid, i) == net.False {
				continue choices
			}
		}
		values := net.Replace(each, answers, net.worlds...)
		for i, t := range net.totals {
			if net.Proj(values, i) == net.True && net.forbids(t) {
				continue choices
			}
		}
		if i := slices.IndexFunc(picks, func(other pick) bool { return other.values == values }); i >= 0 {
			picks[i].ways++
		} else {
			picks = append(picks, pick{values, 1})
		}
	}
	slices.SortFunc(picks, func(a, b pick) int { return term.ByID(b.values, a.values) })
	return picks
}

// pairByPair lifts slots that each have data of their own, as the individuals of a
// population of n², whose values are their edges.
func (net *network) pairByPair(kinds []slotKind, values []*term.Term, lift func(*term.Term) *term.Term) *term.Term {
	n := net.Size(net.n)
	w := net.Element(net.worlds[0].Name, net.Assignments(net.Mul(n, n), net.Int(1<<len(kinds[0].edges))))
	slot := net.Element("pair", net.Population(term.Range, net.Mul(n, n)))
	value := net.Node(term.ValueOf, term.IntType, term.Attr{}, w, slot)
	at := net.Substitution(map[*term.Term]*term.Term{net.x: net.Binary(term.Quo, slot, n), net.y: net.Binary(term.Rem, slot, n)})
	stray, each := net.Less(net.Int(0), value), make([]*term.Term, len(values))
	for i, t := range net.totals {
		each[i] = net.Identity(t.m, t.vertex.Type)
	}
	for _, kind := range kinds {
		answers, invalid := map[*term.Term]*term.Term{}, net.LessEq(net.Int(1<<len(kind.edges)), value)
		for i, edge := range kind.edges {
			answers[edge] = net.Eq(net.Binary(term.Rem, net.Binary(term.Shr, value, net.Int(int64(i))), net.Int(2)), net.Int(1))
			invalid = net.Or(invalid, net.And(answers[edge], net.Not(kind.valid[i])))
		}
		stray = net.If(kind.where, invalid, stray)
		for i := range each {
			each[i] = net.If(kind.where, net.Replace(kind.each[i], answers, net.worlds...), each[i])
		}
	}
	for i, t := range net.totals {
		values[i] = net.Combine(t.m, lift(values[i]), net.Plain(t.m, slot, at(lift(each[i])), nil))
	}
	body := net.If(net.Plain(or, slot, at(stray), nil), net.Identity(net.m, net.body.Type), net.withTotals(values))
	if body.Is(term.Ordered) || usesWorld(net.Fold(net.m, w, body)) {
		return nil
	}
	return net.sweep(net.m, w, body).result
}

// byFactors lifts a sum of products as the product of each slot's own sum. Unlike a sweep,
// that leaves plain loops, in which an outer world can still be lifted.
func (net *network) byFactors(kinds []slotKind, values []*term.Term, lift func(*term.Term) *term.Term) *term.Term {
	allowed, zero := map[*term.Term]*term.Term{}, net.ZeroOf(net.body.Type)
	for _, t := range net.totals {
		if net.forbids(t) {
			allowed[t.of] = net.False
		}
	}
	coef, factor := net.factorsOf(net.with(allowed))
	if net.m != sum || factor == nil {
		return nil
	}
	weigh := func(values []*term.Term) *term.Term {
		byTerm, forbidden := map[*term.Term]*term.Term{}, net.False
		for i, t := range net.totals {
			if byTerm[t.of] = values[i]; allowed[t.of] != nil {
				forbidden = net.Or(forbidden, values[i])
			}
		}
		return net.If(forbidden, zero, net.Replace(factor, byTerm, net.worlds...))
	}
	all := net.Mul(coef, weigh(values))
	for _, kind := range kinds {
		own := zero
		for choice := range 1 << len(kind.edges) {
			answers, valid := map[*term.Term]*term.Term{}, net.True
			for i, edge := range kind.edges {
				if answers[edge] = net.Bool(choice>>i&1 == 1); answers[edge] == net.True {
					valid = net.And(valid, kind.valid[i])
				}
			}
			own = net.Add(own, net.If(valid, net.Replace(weigh(kind.each), answers, net.worlds...), zero))
		}
		outer, inner := net.x, net.y
		if !term.Asks(own, outer) {
			outer, inner = inner, outer
		}
		all = net.Mul(all, net.Fold(product, outer, net.Fold(product, inner, net.If(kind.where, own, net.Number(zero.Type, 1)))))
	}
	return net.ifFinite(lift(all))
}

// factorsOf writes t as a coef with no graph in it, times a factor that turns
// the totals' monoids into products. If it cannot, factor is nil.
func (net *network) factorsOf(t *term.Term) (coef, factor *term.Term) {
	one := net.Number(t.Type, 1)
	switch {
	case !t.Uses(net.worlds...):
		return t, one
	case net.isTotal(t, product):
		return one, t
	case t.Op == term.If && !t.Args[0].Uses(net.worlds...):
		if i := slices.IndexFunc(t.Args[1:], func(u *term.Term) bool { return u.Equals(0) }); i >= 0 {
			if coef, factor = net.factorsOf(t.Args[2-i]); factor != nil {
				return net.If(net.Eq(t.Args[0], net.Bool(i == 1)), coef, t.Args[1+i]), factor
			}
		}
	case t.Op == term.Mul:
		coef, factor = one, one
		for _, arg := range t.Args {
			c, f := net.factorsOf(arg)
			if f == nil {
				return nil, nil
			}
			coef, factor = net.Mul(coef, c), net.Mul(factor, f)
		}
		return coef, factor
	case t.Op == term.Exp && net.isAffine(t.Args[0]):
		zeros := map[*term.Term]*term.Term{}
		for _, u := range net.totals {
			zeros[u.of] = net.ZeroOf(u.of.Type)
		}
		constant := net.Replace(t.Args[0], zeros, net.worlds...)
		return net.Unary(term.Exp, constant), net.Unary(term.Exp, net.Sub(t.Args[0], constant))
	}
	return nil, nil
}

func (net *network) isTotal(t *term.Term, m term.Monoid) bool {
	return slices.ContainsFunc(net.totals, func(u *total) bool { return u.of == t && u.m == m })
}

// isAffine reports whether t is a constant plus multiples of the sums.
func (net *network) isAffine(t *term.Term) bool {
	moving := slices.DeleteFunc(slices.Clone(t.Args), func(u *term.Term) bool { return !u.Uses(net.worlds...) })
	switch {
	case !t.Uses(net.worlds...) || net.isTotal(t, sum):
		return true
	case t.Op == term.Add, t.Op == term.Neg, t.Op == term.Mul && len(moving) == 1, t.Op == term.Convert && t.Args[0].Kind().Exact() && t.Kind() == term.Real:
		return !slices.ContainsFunc(moving, func(u *term.Term) bool { return !net.isAffine(u) })
	}
	return false
}
