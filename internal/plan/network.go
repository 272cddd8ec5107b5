package plan

import (
	"cmp"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A body over graphs lifts if it sees them two individuals at a time. This file
// reads it as a function of totals, each of the form
//
//	⊕ vertex(x) over the x, ⊕ pair(x, y) over all x and y,
//
// where vertex may also know some counts of x's pairs, such as its degree.

// A network is a body in that form.
type network struct {
	*planner
	m      term.Monoid
	worlds []*term.Term
	body   *term.Term

	n, x, y  *term.Term // the population, and two variables over it
	totals   []*total
	counters []*degree
	shapes   []*term.Term // the atoms Connected and Acyclic
	needs    *term.Term   // that the factors which were moved into sums are finite
	ends     []*term.Term // of the loops over individuals
	traits   []trait
}

// A total stands for the term of in the body.
type total struct {
	of           *term.Term
	m            term.Monoid
	vertex, pair *term.Term
}

// A degree is the sum of each over the y. The variable v stands for it.
type degree struct{ v, each *term.Term }

// A trait is a condition on the other pairs of y, or of x, that the pair of the two depends on.
// The network has one more world for it: the set of those for whom it holds.
type trait struct{ holds, set *term.Term }

// An obstacle stops the reading of a body.
type obstacle struct{ why *term.Refusal }

func isEdgeWorld(w *term.Term) bool { return w.Kind() == term.Graph }

// maxTraits bounds the conditions on one end of a pair that get a set of their own.
const maxTraits = 3

// networkOf reads body, or says why it cannot.
func (p *planner) networkOf(m term.Monoid, worlds []*term.Term, body *term.Term) (*network, *term.Refusal) {
	start := network{planner: p, m: m, worlds: slices.Clip(worlds), needs: p.True}
	start.body = start.decided(body, maxTraits)
	draft, net := start, start
	if why := draft.read(p.NewVar("n", term.IntType)); why != nil { // only to find the population
		return nil, why
	}
	return &net, net.read(p.Max(slices.DeleteFunc(draft.ends, func(end *term.Term) bool { return end.Uses(draft.n) })...))
}

// decided returns t with up to n conditions on the whole world taken out of the loops that they are in.
func (net *network) decided(t *term.Term, n int) *term.Term {
	var inner *term.Term
	term.Walk(t, func(loop *term.Term) bool {
		if inner == nil && loop.Op == term.Fold && net.asked(loop.Args[1], loop.Vars[0]) != nil {
			term.Walk(loop.Args[1], func(u *term.Term) bool {
				if inner == nil && u.Kind() == term.Bool && u.Op != term.If && u.Uses(net.worlds...) && outside(u, t, nil) {
					inner = u
				}
				return u.Uses(net.worlds...)
			})
			return false
		}
		return loop.Uses(net.worlds...)
	})
	if inner == nil || n == 0 {
		return t
	}
	given := func(v *term.Term) *term.Term {
		return net.decided(net.Replace(t, map[*term.Term]*term.Term{inner: v}, net.worlds...), n-1)
	}
	return net.If(inner, given(net.True), given(net.False))
}

// individualsIn returns whom t asks one of the worlds about, if it is such a question.
func (net *network) individualsIn(t *term.Term) []*term.Term {
	if t.Op != term.Edge && t.Op != term.Has && t.Op != term.ValueOf || !slices.Contains(net.worlds, t.Args[0]) {
		return nil
	}
	return t.Args[1:]
}

// asked returns an individual that depends on z and that t asks about, or nil.
func (net *network) asked(t, z *term.Term) (who *term.Term) {
	term.Walk(t, func(u *term.Term) bool {
		for _, other := range net.individualsIn(u) {
			if other.Uses(z) && (who == nil || other == z) {
				who = other
			}
		}
		return u.Uses(z)
	})
	return who
}

func (net *network) isLoop(t *term.Term) bool {
	if len(t.Vars) == 0 {
		return false
	}
	z, body := t.Vars[0], net.Tuple(t.Body()...)
	// An inner loop may also pick z out by comparing it with its own variable.
	picks := func(inner *term.Term) bool {
		return inner.Op == term.Fold && net.asked(inner.Args[1], inner.Vars[0]) != nil && term.Find(inner.Args[1], z, func(u *term.Term) bool {
			return u.Op == term.Eq && isIntTest(u) && u.Uses(inner.Vars[0]) && !u.Uses(net.worlds...) && !readsData(u, inner.Vars[0])
		}) != nil
	}
	return net.asked(body, z) != nil || term.Find(body, z, picks) != nil
}

// loopIn returns an outermost loop in t that asks about its own variable, or nil.
func (net *network) loopIn(t *term.Term) (loop *term.Term) {
	term.Walk(t, func(u *term.Term) bool {
		if loop == nil && net.isLoop(u) {
			loop = u
		}
		return loop == nil && u.Uses(net.worlds...)
	})
	return loop
}

func (net *network) stop(site *term.Site, category term.Category, reason string) {
	panic(&obstacle{why: &term.Refusal{Category: category, Site: cmp.Or(site, net.Site), Reason: reason}})
}

// read finds the totals of the body, in a population of n.
func (net *network) read(n *term.Term) (why *term.Refusal) {
	defer func() {
		if p := recover(); p != nil {
			stop, ok := p.(*obstacle)
			if !ok {
				panic(p)
			}
			why = stop.why
		}
	}()
	net.n, net.x, net.y = n, net.Element("x", net.Population(term.Range, n)), net.Element("y", net.Population(term.Range, n))
	for _, w := range net.worlds {
		if net.ends = append(net.ends, w.Domain.Args[0]); isEdgeWorld(w) {
			net.ends = append(net.ends, w.Domain.Args[1])
		}
	}
	term.Walk(net.body, func(t *term.Term) bool {
		switch {
		case !t.Uses(net.worlds...):
		case t.Op == term.Connected || t.Op == term.Acyclic:
			net.shapes = append(net.shapes, t)
		case t.IsWorld(), len(t.Vars) > 0 && t.Vars[0].IsWorld():
			net.stop(t.Site, term.Individual, "it uses a graph as a whole, or in a loop over other worlds that has a total of its own; use its methods, and add to one total in the innermost loop")
		case t.Op == term.Edges, t.Op == term.Card, net.individualsIn(t) != nil, net.isLoop(t):
			if !outside(t, net.body, nil) {
				net.stop(t.Site, term.Individual, "what it counts of a graph differs from turn to turn of another loop; move the loop over graphs inside that loop")
			}
			net.totals = append(net.totals, net.totalOf(t))
		default:
			return true
		}
		return false
	})
	for i := 0; i < len(net.traits); i++ { // one trait may lead to another
		x, t := net.Element("x", net.x.Domain), net.traits[i]
		wrong := net.Fold(or, x, net.Not(net.Eq(net.Has(t.set, x), net.Subst(t.holds, net.y, x))))
		net.body = net.If(wrong, net.Identity(net.m, net.body.Type), net.body)
		net.totals = append(net.totals, net.totalOf(wrong))
	}
	return nil
}

// totalOf reads a fold, a count or a question about named individuals.
func (net *network) totalOf(t *term.Term) *total {
	x, y := net.x, net.y
	switch zero := net.ZeroOf(t.Type); {
	case t.Op == term.Edges && t.Args[0].Domain.Op == term.Graphs:
		return &total{t, sum, zero, net.Indicator(net.And(net.Less(y, x), net.Edge(t.Args[0], x, y)))}
	case t.Op == term.Edges:
		return &total{t, sum, zero, net.Indicator(net.Edge(t.Args[0], x, y))}
	case len(t.Vars) == 0 && net.Tuple(t.Args[1:]...).Uses(net.worlds...) && t.Op != term.Card || t.Op == term.Card && t.Args[0].Uses(net.worlds...):
		net.stop(t.Site, term.Order, "which individuals it asks about depends on the world; ask about a parameter, or about the variable of a loop over the population")
	case t.Op == term.Card:
		return &total{t, sum, net.Indicator(net.contains(class{lo: zero, hi: t.Args[0], in: t.Args[1:]}, x)), zero}
	case t.Op == term.Edge:
		return &total{t, or, zero, net.And(net.Eq(x, t.Args[1]), net.Eq(y, t.Args[2]), net.Edge(t.Args[0], x, y))}
	case t.Op == term.Has:
		return &total{t, or, net.And(net.Eq(x, t.Args[1]), net.Has(t.Args[0], x)), zero}
	case t.Op == term.ValueOf:
		return &total{t, sum, net.If(net.Eq(x, t.Args[1]), net.Like(t, t.Args[0], x), zero), zero}
	}
	each := net.aligned(t, x)
	all := &total{of: t, m: t.MonoidOf()}
	if all.vertex, all.pair = net.besideNamed(all.m, each); all.vertex == nil {
		all.vertex, all.pair = net.flatten(all.m, each)
	}
	return all
}

// aligned returns what the individual v adds to a loop that asks about its own variable.
func (net *network) aligned(loop, v *term.Term) *term.Term {
	if loop.Op != term.Fold || loop.Args[0].Op != term.Range || loop.Args[0].Uses(net.worlds...) {
		net.stop(loop.Site, term.Order, "each turn of this loop needs the one before, and the pairs of a graph come in no order; fold them with a sum, a product or a search")
	}
	z, body := loop.Vars[0], loop.Args[1]
	who := cmp.Or(net.asked(body, z), z)
	coef, d, ok := net.Affine(who, z)
	if !ok || !coef.Equals(1) && !coef.Equals(-1) || d.Uses(net.worlds...) {
		net.stop(who.Site, term.Order, "it asks a graph about an individual that is computed from the loop's variable; ask about the variable itself, or about a parameter")
	}
	w, population, body := net.renumber(z, body, coef, d)
	if !population.lo.NonNegative() && net.Less(population.lo, net.Int(0)) != net.False {
		net.stop(loop.Site, term.Order, "it may ask a graph about individuals below 0; start the loop from max(0, …)")
	}
	if !population.hi.Uses(net.x) {
		net.ends = append(net.ends, population.hi)
	} else if net.Less(net.Plus(net.x, 1), population.hi) != net.False {
		net.stop(loop.Site, term.Order, "its bound moves with the outer individual in a way that liftgen cannot follow; loop over everyone, or over those before or after it")
	}
	return net.If(net.contains(population, v), net.Subst(body, w, v), net.Identity(loop.MonoidOf(), loop.Type))
}

// besideNamed reads each as a function of the pair of x and one named individual, or returns nils.
func (net *network) besideNamed(m term.Monoid, each *term.Term) (vertex, pair *term.Term) {
	var named []*term.Term
	term.Walk(each, func(t *term.Term) bool {
		named = append(named, slices.DeleteFunc(slices.Clone(net.individualsIn(t)), func(who *term.Term) bool { return who == net.x })...)
		return t.Uses(net.worlds...)
	})
	if named = distinct(named); len(named) != 1 || named[0].Uses(append(net.worlds, net.x)...) || net.loopIn(each) != nil {
		return nil, nil
	}
	with := func(who *term.Term) *term.Term {
		return net.Rewrite(each, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
			if !slices.Contains(net.individualsIn(t), named[0]) {
				return nil
			} else if who == nil {
				return net.ZeroOf(t.Type)
			}
			args := slices.Clone(t.Args)
			for i := range args {
				if args[i] == named[0] {
					args[i] = who
				}
			}
			return net.Rebuild(t, args)
		})
	}
	identity := net.Identity(m, each.Type)
	return net.checked(net.If(net.InRange(named[0], net.n), identity, with(nil))), net.checked(net.If(net.Eq(net.y, named[0]), with(net.y), identity))
}

// flatten splits what x adds to a fold into its own part, and that of each pair.
func (net *network) flatten(m term.Monoid, t *term.Term) (vertex, pair *term.Term) {
	identity, loop := net.Identity(m, t.Type), net.loopIn(t)
	isPlain := func(u *term.Term) bool { return net.loopIn(u) == nil && net.stranger(u) == nil }
	with := func(u *term.Term) *term.Term {
		return net.Replace(t, map[*term.Term]*term.Term{loop: u}, net.worlds...)
	}
	switch parts := m.Operands(t); {
	case loop == nil:
	case len(parts) > 1:
		vertex, pair = identity, identity
		for _, part := range parts {
			v, p := net.flatten(m, part)
			vertex, pair = net.Combine(m, vertex, v), net.Combine(m, pair, p)
		}
		return vertex, pair
	case t == loop && t.MonoidOf() == m:
		return identity, net.pairOf(t)
	case t.Op == term.If && t.Kind() != term.Bool && isPlain(t.Args[0]):
		v1, p1 := net.flatten(m, t.Args[1])
		v2, p2 := net.flatten(m, t.Args[2])
		return net.If(t.Args[0], v1, v2), net.If(t.Args[0], p1, p2)
	case m == or && loop.MonoidOf() == or && slices.Contains(term.Atoms(t), loop):
		if guard := net.Restrict(with(net.True), net.Not(with(net.False))); net.Implies(with(net.False), t) && isPlain(guard) {
			vertex, pair = net.flatten(m, with(net.False))
			return vertex, net.Or(pair, net.And(guard, net.pairOf(loop)))
		}
	case m == sum && loop.MonoidOf() == sum && isLinear(t, loop):
		factor := with(net.Number(loop.Type, 1))
		if finite := net.finite(factor); isPlain(factor) && !finite.Uses(append(net.worlds, net.x)...) {
			net.needs = net.And(net.needs, finite)
			return identity, with(net.pairOf(loop))
		}
	case m == product && t.Op == term.Exp:
		vertex, pair = net.flatten(sum, t.Args[0])
		return net.Unary(term.Exp, vertex), net.Unary(term.Exp, pair)
	case m == product && t.Op == term.Pow && isPlain(t.Args[0]) && loop.MonoidOf() == sum && loop.Kind() == term.Int && loop.NonNegative() &&
		t.Args[1] == net.Convert(loop, t.Args[1].Type):
		return identity, net.Pow(t.Args[0], net.pairOf(loop))
	}
	return net.counting(t), identity
}

// stranger returns a question in t about someone other than x and y, or about the whole world, or nil.
func (net *network) stranger(t *term.Term) (found *term.Term) {
	term.Walk(t, func(u *term.Term) bool {
		who := net.individualsIn(u)
		switch {
		case found != nil && found.Op == term.Edge:
		case who == nil && slices.ContainsFunc(u.Args, func(arg *term.Term) bool { return slices.Contains(net.worlds, arg) }),
			slices.ContainsFunc(who, func(v *term.Term) bool { return v != net.x && v != net.y }):
			found = u
		}
		return u.Uses(net.worlds...)
	})
	return found
}

// checked returns t if it only asks about x and y.
func (net *network) checked(t *term.Term) *term.Term {
	switch other := net.stranger(t); {
	case other == nil:
	case net.individualsIn(other) == nil:
		net.stop(other.Site, term.Individual, "what it does with each individual depends on a count of the whole world; compare that count after the loop")
	case !slices.ContainsFunc(net.individualsIn(other), func(who *term.Term) bool { return who != net.x && who != net.y && !who.Uses(net.x, net.y) }):
		net.stop(other.Site, term.Order, "it asks about an individual that is computed from another, such as x+1, so no two are alike; ask about the loops' own variables")
	default:
		net.stop(other.Site, term.Individual, "three individuals meet through a relation here, as in a triangle or a transitive rule, which in general cannot be counted in polynomial time; ask about two at a time")
	}
	return t
}

// swapped returns t with x and y in each other's place.
func (net *network) swapped(t *term.Term) *term.Term {
	return net.Substitution(map[*term.Term]*term.Term{net.x: net.y, net.y: net.x})(t)
}

// ofPair returns what the pair y < x adds to a total, in both orders.
func (net *network) ofPair(t *total) *term.Term {
	return net.Assume(net.Combine(t.m, t.pair, net.swapped(t.pair)), net.Less(net.y, net.x))
}

// ofVertex returns what x adds to a total, alone and as a pair with itself.
func (net *network) ofVertex(t *total) *term.Term {
	return net.Combine(t.m, t.vertex, net.Subst(t.pair, net.y, net.x))
}

// exists returns whether g could have the edge from x to y.
func (net *network) exists(g, x, y *term.Term) *term.Term {
	return net.And(net.Less(x, g.Domain.Args[0]), net.Less(y, g.Domain.Args[1]))
}

// orientation returns +1 if t only asks relations about (x, y), -1 if only about
// (y, x), and 0 if about neither. Otherwise ok is false.
func (net *network) orientation(t *term.Term) (sign int, ok bool) {
	ok = true
	term.Walk(t, func(u *term.Term) bool {
		if u.Op == term.Edge && net.individualsIn(u) != nil {
			way := map[[2]*term.Term]int{{net.x, net.y}: +1, {net.y, net.x}: -1}[[2]*term.Term(u.Args[1:])]
			sign, ok = way, ok && way != 0 && sign != -way
		}
		return u.Uses(net.worlds...)
	})
	return sign, ok
}

// oriented returns each total's pair as a function of the edges from x to y, if
// the pairs (x, y) and (y, x) have nothing to do with each other. Otherwise it returns nil.
func (net *network) oriented() (pairs []*term.Term) {
	if slices.ContainsFunc(net.worlds, func(w *term.Term) bool { return w.Domain.Op != term.Relations }) {
		return nil
	}
	pairs = []*term.Term{}
	for _, t := range net.totals {
		sign, ok := net.orientation(t.pair)
		if !ok {
			return nil
		} else if pairs = append(pairs, t.pair); sign < 0 {
			pairs[len(pairs)-1] = net.swapped(t.pair)
		}
	}
	return pairs
}

// with returns the body with a value for each total and shape.
func (net *network) with(values map[*term.Term]*term.Term) *term.Term {
	return net.Replace(net.body, values, net.worlds...)
}

// forbids reports whether a world counts for nothing once the search t has found something.
func (net *network) forbids(t *total) bool {
	return t.m == or && net.with(map[*term.Term]*term.Term{t.of: net.True}) == net.Identity(net.m, net.body.Type)
}

// overAll returns the fold of body over some worlds, the first outermost.
func (p *planner) overAll(m term.Monoid, worlds []*term.Term, body *term.Term) *term.Term {
	for _, w := range slices.Backward(worlds) {
		body = p.Fold(m, w, body)
	}
	return body
}
