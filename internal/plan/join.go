package plan

import (
	"go/types"
	"math"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// In a loop over pairs, the inner loop over y runs again for each outer x. If it
// relates the two only by comparing a key of y with a key of x, then by inclusion
// and exclusion its body is a sum of terms
//
//	a(x) · b(y) · [some comparisons hold].
//
// The sum of b(y) over the y that pass is found for every x at once: by hashing
// for equalities, and by sorting and sweeping for orders.

// outerIndividual returns the innermost variable of a loop over individuals that t uses, or nil.
func outerIndividual(t *term.Term) *term.Term {
	for _, v := range slices.Backward(t.Free()) {
		if v.Domain != nil && v.Domain.Op == term.Range {
			return v
		}
	}
	return nil
}

// A window is a loop's turns as the y in [lo, hi), part of a whole that is the
// same for each turn of the outer loop.
type window struct {
	class
	y, whole, body *term.Term
}

// windowOf renumbers a loop over a sub-slice so that its variable indexes the slice.
func (p *planner) windowOf(x, body *term.Term) (w window, ok bool) {
	n := x.Domain.Args[0]
	w = window{class{lo: p.Int(0), hi: n}, x, n, body}
	if index := term.Find(body, x, func(t *term.Term) bool { return t.Op == term.Index && t.Args[1].Uses(x) }); index != nil {
		if coef, d, ok := p.Affine(index.Args[1], x); ok && outerIndividual(d) != nil && outside(d, p.Tuple(body, n), x) {
			w.y, w.class, w.body = p.renumber(x, body, coef, d)
		}
	}
	if w.whole = w.hi; outerIndividual(w.hi) != nil {
		w.whole = outerIndividual(w.hi).Domain.Args[0]
		for slack := range int64(3) { // as when the outer loop starts from 1
			if ok = p.LessEq(w.hi, p.Plus(w.whole, slack)) == p.True; ok {
				w.whole = p.Plus(w.whole, slack)
				break
			}
		}
		return w, ok && p.Less(w.lo, p.Int(0)) == p.False
	}
	return w, p.Less(w.lo, p.Int(0)) == p.False
}

// A comparison relates a key of y to a key of x.
type comparison struct {
	key, probe *term.Term
	relation   string // the method of kernel.Labels
}

// A pairTerm is ofX · ofY where keep and all the comparisons hold.
type pairTerm struct {
	comparisons    []*term.Term // atoms, or their negations
	keep, ofY, ofX *term.Term
}

type joiner struct {
	*planner
	window
	x     *term.Term
	needs []*term.Term // conditions on x or on y, under which the terms are exact
}

// join lifts the inner loop of a loop over pairs, or returns nil.
func (p *planner) join(m term.Monoid, y, body *term.Term) *term.Term {
	x := outerIndividual(p.Fold(m, y, body))
	if x == nil || term.Asks(body, y) || !readsData(body, y) || body.Kind() == term.Bool {
		return nil
	}
	w, ok := p.windowOf(y, body)
	if !ok || w.whole.Uses(x) {
		return nil
	}
	j := &joiner{planner: p, window: w, x: x}
	var terms []pairTerm
	if m == sum {
		terms = j.terms(p.Rewrite(w.body, j.expose))
	} else {
		terms = j.conjunction(m, w.body)
	}
	if terms == nil {
		return nil
	}
	total := p.Identity(m, body.Type)
	for _, u := range terms {
		if u.ofY.Kind() == term.Real && m == sum && !(u.ofY.Equals(1) && len(terms) == 1) { // they have been distributed, or subtracted
			j.needs = append(j.needs, p.finite(u.ofX), p.Or(p.Not(u.keep), p.finite(u.ofY)))
		}
		switch {
		case m == sum:
			total = p.Add(total, j.weighted(u))
		case maybeEmpty(total):
			total = j.best(m, u)
		default:
			total = j.matches(m, u, total)
		}
	}
	return p.If(j.allNeeds(), total, p.Fallback(p.Plain(m, y, body, nil)))
}

func (j *joiner) allNeeds() *term.Term {
	all := j.True
	for _, c := range distinct(j.needs) {
		if c.Uses(j.y) {
			c = j.share("for all", []*term.Term{j.whole, j.Subst(c, j.y, j.anyone)}, func() *term.Term {
				return j.Not(j.overWhole(or, j.Not(c)))
			})
		}
		all = j.And(all, c)
	}
	return all
}

// overWhole folds t over every y, whichever x it is for.
func (j *joiner) overWhole(m term.Monoid, t *term.Term) *term.Term {
	y := j.Element(j.y.Name, j.Population(term.Range, j.whole))
	return j.individuals(m, y, j.Subst(t, j.y, y), false)
}

func (j *joiner) mixed(t *term.Term) bool { return t.Uses(j.x) && t.Uses(j.y) }

// conjunction reads t as one value of y that counts if some comparisons hold.
// Without subtraction, that is all that can be joined.
func (j *joiner) conjunction(m term.Monoid, t *term.Term) []pairTerm {
	when := j.Support(m, t)
	u := pairTerm{keep: when, ofY: j.Assume(t, when)}
	for _, l := range j.Implied(when) {
		if c := j.Literal(l); j.signed(c) != nil {
			u.comparisons, u.keep = append(u.comparisons, c), j.Restrict(u.keep, c)
		}
	}
	if (m.Op == term.Min || m.Op == term.Max) && u.ofY.Kind() == term.Int && u.ofY.Uses(j.x) { // max (a + b) = a + max b
		parts := term.Operands(term.Add, u.ofY)
		ofY := j.Add(append(slices.DeleteFunc(slices.Clone(parts), func(t *term.Term) bool { return !t.Uses(j.y) }), j.Int(0))...)
		u.ofX, u.ofY = j.Sub(u.ofY, ofY), ofY
	}
	if u.keep.Uses(j.x) || u.ofY.Uses(j.x) || u.ofY.Is(term.MaybeEmpty) {
		return nil
	}
	return []pairTerm{u}
}

// maxPairTerms bounds the joins of one loop.
const maxPairTerms = 32

// terms writes t as a sum of pairTerms, or returns nil.
func (j *joiner) terms(t *term.Term) []pairTerm {
	j.Spend(10)
	atom := term.Find(t, j.y, func(u *term.Term) bool {
		return u.Kind() == term.Bool && j.comparison(u) != nil && outside(j.Subst(u, j.y, j.anyone), j.Tuple(t, j.x), j.y)
	})
	if atom == nil {
		return j.separate(t)
	}
	// t = t|¬atom + [atom]·(t|atom - t|¬atom)
	otherwise, holds := j.Assume(t, j.Not(atom)), j.And(atom, j.exclusions(atom))
	all, more, less := j.terms(otherwise), j.terms(j.Assume(t, holds)), j.terms(j.Assume(otherwise, holds))
	if all == nil || more == nil || less == nil {
		return nil
	}
	for i, u := range slices.Concat(more, less) {
		if u.comparisons = append(slices.Clip(u.comparisons), atom); i >= len(more) {
			u.ofX = j.Neg(u.ofX)
		}
		all = j.addTerm(all, u)
	}
	if len(all) > maxPairTerms {
		return nil
	}
	return all
}

// exclusions returns what else is false of two floats or strings if atom holds.
func (j *joiner) exclusions(atom *term.Term) *term.Term {
	u, v := atom.Args[0], atom.Args[1]
	switch {
	case u.Kind() != term.Float && u.Kind() != term.String:
		return j.True
	case atom.Op == term.Eq:
		return j.Not(j.Or(j.Less(u, v), j.Less(v, u)))
	case atom.Op == term.Less:
		return j.Not(j.Or(j.Eq(u, v), j.Less(v, u)))
	}
	return j.Not(j.Less(v, u))
}

func (j *joiner) addTerm(all []pairTerm, u pairTerm) []pairTerm {
	u.comparisons = distinct(u.comparisons)
	i := slices.IndexFunc(all, func(v pairTerm) bool {
		return u.keep == v.keep && u.ofY == v.ofY && slices.Equal(u.comparisons, v.comparisons)
	})
	switch {
	case u.ofX.Equals(0) || u.keep == j.False:
	case i < 0:
		all = append(slices.Clip(all), u)
	case all[i].ofX == j.Neg(u.ofX):
		all = slices.Delete(slices.Clone(all), i, i+1)
	default:
		all = slices.Clone(all)
		all[i].ofX = j.Add(all[i].ofX, u.ofX)
	}
	return all
}

// separate writes t as a sum of products of a term in x and one in y, or returns nil.
func (j *joiner) separate(t *term.Term) []pairTerm {
	j.Spend(1)
	one, all := j.Number(t.Type, 1), []pairTerm{}
	times := func(us, vs []pairTerm) []pairTerm {
		if us == nil || vs == nil || len(us)*len(vs) > maxPairTerms {
			return nil
		}
		all := []pairTerm{}
		for _, u := range us {
			for _, v := range vs {
				all = j.addTerm(all, pairTerm{nil, j.And(u.keep, v.keep), j.Mul(u.ofY, v.ofY), j.Mul(u.ofX, v.ofX)})
			}
		}
		return all
	}
	plus := func(us, vs []pairTerm) []pairTerm {
		if us == nil || vs == nil {
			return nil
		}
		for _, v := range vs {
			us = j.addTerm(us, v)
		}
		return us
	}
	switch {
	case !t.Uses(j.y):
		return j.addTerm(all, pairTerm{nil, j.True, one, t})
	case t.Op == term.If && (t.Uses(j.x) || t.Args[1].Op == term.Const && t.Args[2].Op == term.Const):
		atom := t.Args[0].Top()
		for _, c := range []*term.Term{atom, j.Not(atom)} {
			side := j.separate(j.Assume(t, c))
			if j.mixed(atom) || side == nil {
				return nil
			}
			for _, u := range side {
				if atom.Uses(j.y) {
					u.keep = j.And(u.keep, c)
				} else {
					u.ofX = j.If(c, u.ofX, j.ZeroOf(t.Type))
				}
				all = j.addTerm(all, u)
			}
		}
		return all
	case !t.Uses(j.x):
		return []pairTerm{{nil, j.True, t, one}}
	}
	switch t.Op {
	case term.Add, term.Mul:
		all = j.separate(t.Args[0])
		for _, arg := range t.Args[1:] {
			all = map[term.Op]func(us, vs []pairTerm) []pairTerm{term.Add: plus, term.Mul: times}[t.Op](all, j.separate(arg))
		}
		return all
	case term.Neg:
		return times(j.separate(j.Neg(one)), j.separate(t.Args[0]))
	case term.Times:
		return times(j.separate(t.Args[0]), j.separate(j.Convert(t.Args[1], t.Type)))
	case term.Quo:
		if t.Kind() != term.Int && !j.mixed(t.Args[1]) {
			return times(j.separate(t.Args[0]), j.separate(j.Quo(one, t.Args[1])))
		}
	case term.Pow:
		if t.Args[1].Equals(2) {
			return times(j.separate(t.Args[0]), j.separate(t.Args[0]))
		}
	case term.Convert:
		if t.Args[0].Kind().Exact() && t.Kind() != term.Int {
			all = j.separate(t.Args[0])
			for i, u := range all {
				all[i].ofX, all[i].ofY = j.Convert(u.ofX, t.Type), j.Convert(u.ofY, t.Type)
			}
			return all
		}
	case term.Exp:
		return j.separateExp(t.Args[0])
	}
	return nil
}

func (j *joiner) separateExp(exponent *term.Term) []pairTerm {
	parts := j.separate(exponent)
	ofX, ofY := j.ZeroOf(exponent.Type), j.ZeroOf(exponent.Type)
	for _, u := range parts {
		switch {
		case u.keep == j.True && u.ofY.Equals(1):
			ofX = j.Add(ofX, u.ofX)
		case u.ofX.Uses(j.x):
			return nil
		default:
			ofY = j.Add(ofY, j.If(u.keep, j.Mul(u.ofX, u.ofY), j.ZeroOf(exponent.Type)))
		}
	}
	if parts == nil {
		return nil
	}
	return []pairTerm{{nil, j.True, j.Unary(term.Exp, ofY), j.Unary(term.Exp, ofX)}}
}

// weighted returns the sum of u over the y in the window.
func (j *joiner) weighted(u pairTerm) *term.Term {
	when := j.Support(sum, u.ofX)
	if !u.ofY.Equals(1) {
		return j.If(when, j.Mul(j.Assume(u.ofX, when), j.total(u)), j.ZeroOf(u.ofX.Type))
	}
	u.ofY = j.Int(1)
	return j.If(when, j.Times(j.Assume(u.ofX, when), j.total(u)), j.ZeroOf(u.ofX.Type))
}

func (j *joiner) total(u pairTerm) *term.Term { return j.matches(sum, u, j.ZeroOf(u.ofY.Type)) }

// best is matches for a minimum or maximum that has no identity. The worst of all
// the candidates serves as one.
func (j *joiner) best(m term.Monoid, u pairTerm) *term.Term {
	opposite := term.Monoid{Op: term.Min + term.Max - m.Op}
	worst := j.overWhole(opposite, j.If(u.keep, u.ofY, j.Identity(opposite, u.ofY.Type)))
	best := j.NonEmpty(j.matches(m, u, j.NonEmpty(worst)))
	if u.ofX != nil {
		best = j.Add(u.ofX, best)
	}
	count := j.total(pairTerm{comparisons: u.comparisons, keep: u.keep, ofY: j.Int(1)})
	return j.If(j.Less(j.Int(0), count), best, j.Identity(m, best.Type))
}

// matches folds u.ofY over the y in the window that u keeps and that pass its comparisons.
func (j *joiner) matches(m term.Monoid, u pairTerm, identity *term.Term) *term.Term {
	value := j.If(u.keep, u.ofY, identity)
	var comparisons []comparison
	for _, atom := range u.comparisons {
		c := *j.signed(atom)
		if comparisons = append(comparisons, c); c.key == j.y && c.relation == "Equal" { // there is one match at most
			return j.If(j.contains(j.class, c.probe), j.Subst(j.If(j.And(u.comparisons...), value, identity), j.y, c.probe), identity)
		}
	}
	if len(comparisons) == 0 && !value.Uses(j.y) && m == sum {
		return j.Repeat(m, value, j.sizeOf(j.class))
	}
	if !j.lo.Equals(0) {
		comparisons = append(comparisons, comparison{j.y, j.lo, "GreaterEq"})
	}
	if j.hi != j.whole {
		comparisons = append(comparisons, comparison{j.y, j.hi, "Less"})
	}
	if len(comparisons) == 0 {
		return j.overWhole(m, value)
	}
	var tests []*term.Term
	cost, orders := "n", 0
	for _, c := range comparisons {
		tests = append(tests, j.Method(j.HandleOf("Test"), j.labels(c), c.relation))
		if c.relation != "Equal" {
			if orders++; orders > 1 {
				cost += "·log n"
			}
		}
	}
	list := j.List(j.ArrayOf(j.HandleOf("Test")), tests...)
	parts := []*term.Term{list, j.Subst(value, j.y, j.anyone), identity}
	if m != sum || !u.ofY.Equals(1) {
		return j.At(j.share("sums "+m.Op.String(), parts, func() *term.Term {
			return term.Named(j.Kernel(j.ArrayOf(value.Type), "SumMatches", cost, j.whole, list, identity, j.Operation(m, value.Type), j.ForEach(j.whole, j.y, value)), "sums")
		}), j.x)
	}
	counts := j.share("counts", parts, func() *term.Term {
		keep := j.ZeroOf(j.GoType(types.NewSignatureType(nil, nil, nil, types.NewTuple(types.NewParam(0, nil, "", types.Typ[types.Int64])), types.NewTuple(types.NewParam(0, nil, "", types.Typ[types.Bool])), false)))
		if u.keep != j.True {
			keep = j.ForEach(j.whole, j.y, u.keep)
		}
		return term.Named(j.Kernel(j.GoType(types.NewSlice(types.Typ[types.Int64])), "CountMatches", cost, j.whole, list, keep), "matches")
	})
	count := j.Node(term.Import, term.IntType, term.Attr{Text: term.Count}, j.Node(term.Index, j.Int64Type(), term.Attr{}, counts, j.x))
	if len(comparisons) == 1 {
		j.offerMerge(count, u.keep, comparisons[0])
	}
	return count
}

// ordered reports whether the keys of c must be sorted. Then they need no hashing as well.
func (j *joiner) ordered(c comparison) bool {
	return c.relation != "Equal" || term.Find(j.body, j.y, func(t *term.Term) bool {
		other := j.comparison(t)
		return other != nil && other.key == c.key && other.probe == c.probe && other.relation != "Equal"
	}) != nil
}

// labels returns the kernel.Labels by which c is tested.
func (j *joiner) labels(c comparison) *term.Term {
	items, queries, typ := j.whole, j.x.Domain.Args[0], j.HandleOf("*Labels")
	key, probe := j.Subst(c.key, j.y, j.anyone), j.Subst(c.probe, j.x, j.anyone)
	if c.key == j.y {
		return j.share("position", []*term.Term{items, queries, probe}, func() *term.Term {
			bound := j.ToInt64(j.Max(j.Int(-1), j.Min(c.probe, j.Size(items))))
			return term.Named(j.Kernel(typ, "Position", "n", queries, j.ToInt64(items), j.ToInt64(queries), j.ForEach(queries, j.x, bound)), "position")
		})
	}
	if !fitKeys(c.key, c.probe) { // a clamped probe compares rightly with all but the extremes
		j.needs = append(j.needs, j.And(j.Less(j.Int(math.MinInt64), c.key), j.Less(c.key, j.Int(math.MaxInt64))))
	}
	name, cost := "Label", "n"
	if j.ordered(c) {
		name, cost = "Rank", "n·log n"
	}
	return j.share(name, []*term.Term{items, queries, key, probe}, func() *term.Term {
		keys := j.asKeys(c.key, c.probe)
		args := []*term.Term{j.ToInt64(items), j.ForEach(items, j.y, keys[0])}
		if key != probe || items != queries {
			name, args = name+"Both", append(args, j.ToInt64(queries), j.ForEach(queries, j.x, keys[1]))
		}
		return term.Named(j.Kernel(typ, name, cost, items, args...), "by."+nameOf(c.key))
	})
}
