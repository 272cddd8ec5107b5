// Package plan lifts the loops of a term: it replaces each with a term of the
// same value that takes polynomial or logarithmic time.
//
// It works from the innermost loop outward, in the two steps of Kiselyov and
// Shan's "Lifted inference: normalizing loops by evaluation":
//
//  1. A loop over individuals becomes a switch table. Tests split the population
//     into classes of like individuals, and a class contributes its value
//     repeated as often as its size (table.go). Where the tests ask a set, the
//     sizes are counts, and that is all that is left of the set.
//  2. A loop over subsets becomes a sum over those counts, each weighted by a
//     binomial coefficient (worlds.go, census.go). If the summand factorises,
//     the binomial theorem removes the sum too (series.go).
//
// A loop that does not lift may stay as it is when that costs little next to
// what was lifted; otherwise it is refused (plain.go). Last, the term is lowered
// to the few forms that the emitter knows (lower.go).
//
// The planner sees terms only, so the spelling of a loop cannot matter to it.
package plan

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A Plan is what a twin computes. Its loops are Iterates, Tabulates and sums
// over Binomials, and no two of them share a variable.
type Plan struct {
	Body *term.Term
	// Otherwise, if not nil, tries each world. It is for few of them, where Body meets a Trap.
	Otherwise *term.Term
	Funcs     []*term.Func // those that Body applies, with their bodies planned too

	// Quick says that Body is short, and worth trying in plain float64s first.
	Quick bool

	Before, After Cost
	Folds         []Fold // if asked for, from the innermost loop outward
}

// Terms returns the Body and, if there is one, the Otherwise.
func (plan *Plan) Terms() []*term.Term {
	if plan.Otherwise == nil {
		return []*term.Term{plan.Body}
	}
	return []*term.Term{plan.Body, plan.Otherwise}
}

type planner struct {
	*term.Builder
	// symbolic is set when switch tables must not be left for run time.
	symbolic    bool
	usedClasses bool
	isModel     bool
	enumerating bool // whether the source is being prepared to run as it is
	splitting   bool // whether [planner.bySplitting] is under way
	periods     int  // the calls of [table.periodic] under way

	// known holds wherever the fold in hand is evaluated. The fold may have been
	// simplified by it, so proofs about the fold may need it too.
	known     *term.Term
	presences []presence
	anyone    *term.Term            // the variable of every Filter
	shared    map[string]*term.Term // see [planner.share]
	merges    map[*term.Term]merge  // by the count that each adds up

	definitions []definition

	explaining bool
	folds      []Fold
	sizes      []*term.Term                          // of the populations explained so far
	onRow      func(x, when, size, value *term.Term) // see [planner.rowsOf]

	tables []*term.Term // the lengths of the slices that the source makes
	lifted []*term.Term // the sizes of the populations whose loops were lifted
	worlds bool         // whether one of those loops was over subsets
}

// maxOperations bounds the distinct operations of a twin. The Go compiler fails on far longer functions.
const maxOperations = 25_000

// Lift plans a function, and explains its folds if asked. It refuses by [term.Refuse].
func Lift(b *term.Builder, source *term.Source, explain bool) *Plan {
	return liftSource(b, source, explain, false)
}

func liftSource(b *term.Builder, source *term.Source, explain, isModel bool) *Plan {
	funcs := funcsOf(source.Body)
	roots := []*term.Term{source.Body}
	for _, f := range funcs {
		roots = append(roots, f.Body)
	}
	start := func(symbolic bool) *planner {
		anyone := b.Param(types.NewVar(0, nil, "x", types.Typ[types.Int]))
		anyone.Type = term.IntType
		return &planner{Builder: b, known: b.True, tables: source.Tables, explaining: explain, isModel: isModel, symbolic: symbolic, anyone: anyone, shared: map[string]*term.Term{}, merges: map[*term.Term]merge{}}
	}
	p := start(false)
	lifted, why := p.liftAll(roots, funcs)
	if why != nil && p.usedClasses { // a table left for run time hides its tests from outer loops
		p = start(true)
		lifted, why = p.liftAll(roots, funcs)
	}
	if why != nil {
		panic(why)
	}
	plan := &Plan{Before: costOfNests(source.Nests), Folds: p.folds, After: costOf(lifted[0]), Body: p.lower(lifted[0])}
	operations := 0
	if term.Walk(plan.Body, func(*term.Term) bool { operations++; return true }); operations > maxOperations {
		term.Refuse(p.Site, term.Budget, "its twin would have %d operations, which is too long to compile; split the function, or give the loop fewer distinct tests", operations)
	}
	if p.worlds && !isModel && needsEnumeration(lifted[0]) {
		if t := p.enumeration(source.Body); t != nil {
			plan.Otherwise = p.lower(t)
		}
	}
	for i := range funcs {
		lifted[1+i] = p.lower(lifted[1+i])
	}
	for i, f := range funcs {
		f.Body = lifted[1+i]
	}
	if i := slices.IndexFunc(plan.Body.Free(), func(v *term.Term) bool { return !isParameter(v) }); i >= 0 {
		panic(fmt.Sprintf("%v is unbound in the plan", plan.Body.Free()[i]))
	}
	plan.Funcs = funcsOf(p.Tuple(plan.Terms()...))
	plan.Quick = !p.worlds && !isModel && len(plan.Funcs) == 0 && suitsFloat64(plan.Body)
	return plan
}

func (p *planner) liftAll(roots []*term.Term, funcs []*term.Func) (lifted []*term.Term, why *term.Refusal) {
	list, prepare, lift := p.Rewriter(p.list), p.Rewriter(p.prepare), p.Rewriter(p.lift)
	for _, t := range roots {
		lifted = append(lifted, p.withDefinitions(t, func(t *term.Term) *term.Term { return lift(prepare(list(t))) }))
	}
	for _, t := range lifted {
		if why = p.check(t); why != nil {
			return nil, why
		}
	}
	for _, f := range funcs {
		if why = p.checkRecursion(f); why != nil {
			return nil, why
		}
	}
	return lifted, nil
}

// funcsOf returns the functions that t applies, directly or not.
func funcsOf(t *term.Term) (funcs []*term.Func) {
	var visit func(*term.Term) bool
	visit = func(t *term.Term) bool {
		applied := []*term.Func{t.Func}
		if t.Op == term.Repeat || t.Op == term.Fold && t.Func != nil {
			applied = append(applied, t.Func.Twice)
		}
		for _, f := range applied {
			if f != nil && !slices.Contains(funcs, f) {
				funcs = append(funcs, f)
				term.Walk(f.Body, visit)
			}
		}
		return true
	}
	term.Walk(t, visit)
	return funcs
}

// lift is the rule that lifts each loop, after the loops inside it.
func (p *planner) lift(t *term.Term, lift func(*term.Term) *term.Term) *term.Term {
	if !t.Is(term.Looping | term.Partial) {
		return t
	}
	switch {
	case t.Op == term.Attempt: // outside the condition for a panic
		return t.Args[1]
	case len(t.Vars) > 0 && t.Vars[0].IsKey():
		return p.overKeys(t, lift)
	case t.Op == term.Collect:
		return p.collected(t, lift(t.Args[0]))
	case t.Op == term.Tabulate:
		return p.tabulated(p.Map(t, lift))
	case t.Op == term.If && slices.ContainsFunc(t.Args, func(u *term.Term) bool { return u.Op == term.Panic }):
		return p.Rebuild(t, []*term.Term{p.Or(p.outOfData(t.Args[0], lift), p.racing(p.attempted(t.Args[0], lift))), lift(t.Args[1]), lift(t.Args[2])})
	case t.Op != term.Fold && t.Op != term.Iterate:
		return nil
	}
	source := t
	t = p.Rebind(t, lift(t.Args[0]))
	if t.Op == term.Iterate {
		return p.sequential(p.Map(t, func(u *term.Term) *term.Term {
			if u == t.Args[0] {
				return u
			}
			return lift(u)
		}))
	}
	m, x := t.MonoidOf(), t.Vars[0]
	p.Site, t.Name = source.Site, source.Name
	if x.IsWorld() {
		if result := p.liftGraphs(t, lift); result != nil {
			return result
		}
	}
	body := lift(t.Args[1])
	p.Site = source.Site
	var result *term.Term
	if x.IsWorld() {
		result = p.liftWorlds(t, body, lift)
	} else if result = p.individuals(m, x, body, t.IsTurn()); !result.IsPlain() {
		p.lifted = append(p.lifted, x.Domain.Args[0])
	}
	if p.explaining {
		p.explain(t, body, result)
	}
	return result
}

// refusalIn returns the refusal that the body of a loop over x has already met,
// if that would spoil the loop's own explanation.
func (p *planner) refusalIn(body, x *term.Term) (why *term.Refusal) {
	if !x.IsWorld() || !body.Is(term.Ordered) {
		return nil
	}
	term.Walk(body, func(t *term.Term) bool {
		if t.Op == term.Unliftable && why == nil {
			why = p.Why(t)
		}
		return t.Is(term.Ordered)
	})
	return why
}

// given returns "if c then f(t) else otherwise", where f may take c for granted.
func (p *planner) given(c, t, otherwise *term.Term, f func(*term.Term) *term.Term) *term.Term {
	if c == p.False {
		return otherwise
	}
	outer := p.known
	p.known = p.And(outer, c)
	defer func() { p.known = outer }()
	return p.If(c, f(p.Assume(t, c)), otherwise)
}

// share returns the term that build made for the same purpose and parts, so that
// the twin computes it once. Binders are otherwise all distinct.
func (p *planner) share(purpose string, parts []*term.Term, build func() *term.Term) *term.Term {
	for _, t := range parts {
		purpose += fmt.Sprint(" ", t.ID())
	}
	if p.shared[purpose] == nil {
		p.shared[purpose] = build()
	}
	return p.shared[purpose]
}

// isParameter reports whether v is fixed for a whole call of the twin.
func isParameter(v *term.Term) bool { return v.Obj != nil }

// varies reports whether t depends on the variable of some loop.
func varies(t *term.Term) bool {
	return slices.ContainsFunc(t.Free(), func(v *term.Term) bool { return !isParameter(v) })
}

// outside reports whether t, a subterm of body, has a value outside of body
// and of the loop over x.
func outside(t, body, x *term.Term) bool {
	return !slices.ContainsFunc(t.Free(), func(v *term.Term) bool { return v == x || !body.Uses(v) && !isParameter(v) })
}

var (
	sum     = term.Monoid{Op: term.Add}
	product = term.Monoid{Op: term.Mul}
	or      = term.Monoid{Op: term.Or}
)
