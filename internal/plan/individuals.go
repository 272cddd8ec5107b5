package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

const (
	// maxWrittenTurns is the longest loop of constant length that is written out
	// when it has no switch table. Each turn may add a count to sum over.
	maxWrittenTurns = 4
	// maxTable is how many terms may depend on outer loops before a switch table
	// is left for run time. Each outer loop would multiply them.
	maxTable = 400
)

// individuals lifts a fold over a Range. isTurn says that it looks for the first
// or last turn to do something. What does not lift is left as a plain fold. If
// that asks a world, the loop over those worlds may yet make something of it.
func (p *planner) individuals(m term.Monoid, x, body *term.Term, isTurn bool) *term.Term {
	site := p.Site
	plain := func(m term.Monoid, body *term.Term) *term.Term {
		return p.Plain(m, x, p.exposeChoices(x, body), p.whyApart(x, body, site, isTurn))
	}
	if term.Find(body, x, isPrefixCount(x)) != nil { // the pairs in order must be counted together
		if t := p.gather(m, x, p.expose(x, body)); t != nil {
			return t
		}
	}
	lifted := p.compact(p.decompose(m, x, body, func(m term.Monoid, body *term.Term) *term.Term {
		if t := p.overRange(m, x, body); t != nil {
			return t
		}
		return plain(m, body)
	}))
	if hasOrderedPairs(lifted) {
		return plain(m, body)
	}
	return lifted
}

// overRange lifts a fold that does not decompose, or returns nil.
func (p *planner) overRange(m term.Monoid, x, body *term.Term) *term.Term {
	n := x.Domain.Args[0]
	if !body.Uses(x) {
		return p.Repeat(m, body, p.Size(n))
	}
	if term.Find(body, x, func(t *term.Term) bool { return t.Op == term.Classes }) != nil {
		return p.classes(m, x, body)
	}
	if t := p.byValue(m, x, body); t != nil {
		return t
	}
	if !term.Asks(body, x) && !readsData(body, x) {
		body = p.positiveDivisors(x, p.quotientsAsCuts(x, body))
	}
	for _, body := range slices.Compact([]*term.Term{body, p.expose(x, body)}) {
		y, population, shifted := p.align(x, body)
		t := p.switchTable(m, y, population, shifted)
		if t != nil && (p.symbolic || varyingSize(t) <= maxTable || varyingSize(p.compact(t)) <= maxTable) {
			return t
		}
		if t == nil {
			t = p.extremes(m, x, body)
		} else if later := p.classes(m, x, body); later != nil {
			return later
		}
		if t != nil {
			return t
		}
	}
	for _, lift := range []func(m term.Monoid, x, body *term.Term) *term.Term{
		p.classes, p.writeOut, p.withinData, p.byRemainder, p.byTarget, p.byMerging, p.byCounts, p.join, p.byGroups,
		p.pastFallbacks, p.byCoefficients, p.remaindersFirst, p.byNestedTests, p.byCuts,
	} {
		if t := lift(m, x, body); t != nil {
			return t
		}
	}
	return nil
}

// writeOut takes the few turns of a loop that asks a world one by one, or returns nil.
func (p *planner) writeOut(m term.Monoid, x, body *term.Term) *term.Term {
	turns, ok := x.Domain.Args[0].Int64()
	if !ok || turns > maxWrittenTurns || !term.Asks(body, x) {
		return nil
	}
	all := p.Identity(m, body.Type)
	for i := range turns {
		all = p.Combine(m, all, p.Subst(body, x, p.Int(i)))
	}
	return all
}

// varyingSize counts the subterms of t that depend on a loop's variable.
func varyingSize(t *term.Term) (n int) {
	term.Walk(t, func(t *term.Term) bool {
		if varies(t) {
			n++
		}
		return varies(t)
	})
	return n
}

// align renumbers the turns of a loop that asks its sets about ±x + d, as one
// does that counts down or from 1, so that it asks about the new variable.
// A loop that asks no set is renumbered to suit its divisions.
func (p *planner) align(x, body *term.Term) (y *term.Term, population class, aligned *term.Term) {
	n := x.Domain.Args[0]
	population = class{lo: p.Int(0), hi: n}
	who := p.anchor(x, p.directly(x, body))
	if who == nil {
		who = p.dividend(x, body)
	}
	if who == x {
		return x, population, body
	}
	coef, d, ok := p.Affine(who, x)
	if !ok || !outside(d, p.Tuple(body, n), x) {
		return x, population, body
	}
	return p.renumber(x, body, coef, d)
}

// dividend returns the ±x + d that body divides, or x if there is none or x is one.
func (p *planner) dividend(x, body *term.Term) *term.Term {
	if readsData(body, x) || term.Asks(body, x) {
		return x
	}
	var all []*term.Term
	term.Walk(body, func(t *term.Term) bool {
		if isDivision(t) && t.Args[0].Uses(x) {
			if coef, _, ok := p.Affine(t.Args[0], x); ok && (coef.Equals(1) || coef.Equals(-1)) && p.Less(t.Args[0], p.Int(0)) == p.False {
				all = append(all, t.Args[0])
			}
		}
		return t.Uses(x)
	})
	if len(all) == 0 || slices.Contains(all, x) {
		return x
	}
	return all[0]
}

// isQuestion reports whether t asks a world about the individual or the value Args[1].
func isQuestion(t *term.Term) bool {
	return t.Op == term.Has || t.Op == term.ValueOf || t.Op == term.Preimage
}

// renumber returns the loop over x as one over y = coef·x + d, if coef is ±1.
func (p *planner) renumber(x, body, coef, d *term.Term) (y *term.Term, population class, renumbered *term.Term) {
	n := x.Domain.Args[0]
	if !coef.Equals(1) && !coef.Equals(-1) {
		return x, class{lo: p.Int(0), hi: n}, body
	}
	if population = (class{lo: d, hi: p.Add(d, n)}); coef.Equals(-1) {
		population = class{lo: p.Plus(p.Sub(d, n), 1), hi: p.Plus(d, 1)}
	}
	y = p.NewVar(x.Name, term.IntType)
	return y, population, p.Subst(body, x, p.Mul(coef, p.Sub(y, d)))
}

// expose turns each minimum, maximum and choice that x takes part in into a
// test on x.
func (p *planner) expose(x, body *term.Term) *term.Term {
	return p.Rewrite(body, func(t *term.Term, expose func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(x) {
			return t
		}
		t = p.Map(t, expose)
		switch {
		case t.Kind() == term.Bool && t.Op != term.If && t.Uses(x):
			if lifted := p.liftChoice(t, x, expose); lifted != t {
				return lifted
			}
			return p.asMembership(p.congruence(t, x), x)
		case t.Kind() != term.Int:
		case t.Op == term.Card:
			return p.prefixCount(t, x)
		case t.Op == term.Abs:
			return expose(p.If(p.Less(t.Args[0], p.Int(0)), p.Neg(t.Args[0]), t.Args[0]))
		case t.Op != term.Min && t.Op != term.Max || t.Is(term.MaybeEmpty|term.Looping):
		case slices.ContainsFunc(t.Args, maybeEmpty):
			return expose(p.withoutEmpty(t, func(t *term.Term) *term.Term { return t }))
		default:
			i := slices.IndexFunc(t.Args, func(u *term.Term) bool { return u.Uses(x) })
			if i < 0 {
				break
			}
			u, rest := t.Args[i], p.Combine(t.MonoidOf(), slices.Delete(slices.Clone(t.Args), i, i+1)...)
			if gap := p.Sub(rest, u); !gap.Uses(x) { // min(n-x, k-x) needs no test
				return p.Add(u, p.Combine(t.MonoidOf(), gap, p.Int(0)))
			}
			if t.Op == term.Min {
				return expose(p.If(p.Less(u, rest), u, rest))
			}
			return expose(p.If(p.Less(u, rest), rest, u))
		}
		return t
	})
}

// liftChoice turns an atom about "if c then a else b" into a choice of atoms,
// if x is among the values chosen.
func (p *planner) liftChoice(atom, x *term.Term, expose func(*term.Term) *term.Term) *term.Term {
	if readsData(atom, x) && !term.Asks(atom, x) { // no test on x can come of it
		return atom
	}
	for _, arg := range atom.Args {
		if arg.Kind() != term.Int {
			continue
		}
		for _, part := range p.Linear(arg).Parts {
			if t := part.Term; t.Op == term.If && (t.Args[1].Uses(x) || t.Args[2].Uses(x)) {
				with := func(u *term.Term) *term.Term { return expose(p.Replace(atom, map[*term.Term]*term.Term{t: u}, x)) }
				return p.If(t.Args[0], with(t.Args[1]), with(t.Args[2]))
			}
		}
	}
	return atom
}

// classes returns a loop over classes that the twin finds at run time, or nil.
// Its code is the size of the body, and each level of a nest costs a factor of
// the number of individuals named so far.
func (p *planner) classes(m term.Monoid, x, body *term.Term) *term.Term {
	if p.symbolic {
		return nil
	}
	ts := p.testsOn(x, body)
	named, cuts, ok := ts.named, ts.cuts, !ts.sets
	inner := map[*term.Term]bool{} // representatives of inner classes that x is named for
	term.Walk(body, func(t *term.Term) bool {
		if !t.Uses(x) || slices.Contains(ts.equals, t) || slices.Contains(ts.splits, t) {
			return false
		}
		if t.Op == term.Fold && t.Args[0].Op == term.Classes && t.Args[0].Uses(x) {
			// x stands for its class in there too, so it must be told from all
			// that the inner individual is told from.
			domain := t.Args[0]
			inner[t.Vars[0]] = true
			cuts = append(cuts, p.Int(0))
			for i, u := range domain.Args {
				isNamed := 1 <= i && i <= domain.N
				switch {
				case u == x && isNamed, isNamed && inner[u]:
				case !outside(u, body, x):
					ok = false
				case isNamed:
					named = append(named, u)
				default:
					cuts = append(cuts, u)
				}
			}
		}
		if test, solved := p.Solve(t, x); solved && test.Op == term.Eq && inner[test.Value] {
			return false
		}
		ok = ok && t != x
		return t.Op != term.Classes
	})
	if !ok {
		return nil
	}
	n := x.Domain.Args[0]
	cuts = slices.DeleteFunc(distinct(cuts), func(t *term.Term) bool { return t == n || t.Equals(0) })
	y := p.Element(x.Name, p.Classes(n, distinct(named), cuts))
	size := p.Bounded("size", term.Interval{Lo: p.Int(1).Bounds().Lo, Hi: n.Bounds().Hi})
	p.usedClasses = true
	return p.FoldClasses(m, y, size, p.Repeat(m, p.Subst(body, x, y), size))
}
