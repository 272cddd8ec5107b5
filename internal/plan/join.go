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
	isOwn := func(t *term.Term) bool { return t.Op == term.Index && t.Args[1].Uses(x) && !readsData(t.Args[1], x) }
	if index := term.Find(body, x, isOwn); index != nil {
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
		return w, ok
	}
	return w, true
}

// startsInside returns whether no turn of w lies before the whole.
func (p *planner) startsInside(w window) *term.Term { return p.LessEq(p.Int(0), w.lo) }

// widened returns a loop over a sub-slice as one over the whole slice, if it has
// loops inside it. Those can then be joined with it once, rather than for each
// sub-slice. Otherwise it returns nil.
func (p *planner) widened(t *term.Term) *term.Term {
	x, m := t.Vars[0], t.MonoidOf()
	if t.IsTurn() || t.Args[0].Op != term.Range || outerIndividual(t.Args[0]) == nil || term.Asks(t.Args[1], x) ||
		term.Find(t.Args[1], x, func(u *term.Term) bool {
			return u.Op == term.Fold && readsData(u, x) && readsData(u.Args[1], u.Vars[0])
		}) == nil {
		return nil
	}
	w, ok := p.windowOf(x, t.Args[1])
	if !ok || varies(w.whole) || p.startsInside(w) != p.True {
		return nil
	}
	y := p.Element(x.Name, p.Population(term.Range, w.whole))
	return term.Named(p.Fold(m, y, p.If(p.contains(w.class, y), p.Subst(w.body, w.y, y), p.Identity(m, t.Type))), t.Name)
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
	j := &joiner{planner: p, window: w, x: x, needs: []*term.Term{p.startsInside(w)}}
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
		if u.ofY.Kind() == term.Real && m == sum && (!u.ofY.Equals(1) || len(terms) > 1) { // they have been distributed, or subtracted
			j.needs = append(j.needs, p.finite(u.ofX), p.Or(p.Not(u.keep), p.finite(u.ofY)))
		}
		switch {
		case m == sum:
			total = p.Add(total, j.weighted(u))
		case maybeEmpty(total) || u.ofX != nil:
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
	if t.Kind() == term.Real { // a NaN is skipped, but there is none among finite data
		term.Walk(t, func(nan *term.Term) bool {
			if nan.Op == term.IsNaN && j.mixed(nan) {
				if ofX, ofY := j.summands(nan.Args[0]); ofY != nil {
					t, j.needs = j.Assume(t, j.Not(nan)), append(j.needs, j.finite(ofX), j.finite(ofY))
				}
			}
			return true
		})
	}
	when := j.Support(m, t)
	u := pairTerm{keep: when, ofY: j.Assume(t, when)}
	for _, l := range j.Implied(when) {
		if c := j.Literal(l); j.signed(c) != nil {
			u.comparisons, u.keep = append(u.comparisons, c), j.Assume(u.keep, c)
		}
	}
	if maybeEmpty(u.ofY) {
		return nil
	}
	if (m.Op == term.Min || m.Op == term.Max) && u.ofY.Kind() == term.Int && u.ofY.Uses(j.x) { // max (a + b) = a + max b
		u.ofY, u.ofX = j.partsOf(u.ofY, j.y)
	} else if m.Idempotent() && u.ofY.Kind() == term.Real && u.ofY.Uses(j.x) && !u.keep.Uses(j.x) {
		u.ofX, u.ofY = j.summands(u.ofY)
		if u.ofY == nil {
			return nil
		}
		j.needs = append(j.needs, j.finite(u.ofX), j.finite(u.ofY))
	}
	if u.keep.Uses(j.x) || u.ofY.Uses(j.x) {
		return nil
	}
	return []pairTerm{u}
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

// best is matches for a minimum or maximum, plus u.ofX. If that has no identity,
// the worst of all the candidates serves as one.
func (j *joiner) best(m term.Monoid, u pairTerm) *term.Term {
	worst := j.Identity(m, u.ofY.Type)
	if maybeEmpty(worst) {
		reverse := term.Monoid{Op: term.Min + term.Max - m.Op}
		worst = j.overWhole(reverse, j.If(u.keep, u.ofY, j.Identity(reverse, u.ofY.Type)))
	}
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
