package plan

import (
	"fmt"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A loop that does not lift is not always a reason to refuse. It may compute a
// function of a count, or pass once over a slice. This file decides, and finds
// the words for the refusals.

// maxConstant is the longest loop of constant length that may stay as it is.
const maxConstant = 4096

// sequential refuses the Iterate t if it walks through a world in order, unless a sweep can run it.
func (p *planner) sequential(t *term.Term) *term.Term {
	if t.Op != term.Iterate || t.IsScan() {
		return t
	}
	for _, v := range t.Vars {
		if slices.ContainsFunc(t.Body(), func(u *term.Term) bool { return term.Asks(u, v) }) {
			return p.Unliftable(t.Type, p.Why(t))
		}
	}
	return t
}

// racing lets the condition for a panic search data for the first turn that
// panics or leaves. It only does that once it has found that some turn could panic.
func (p *planner) racing(c *term.Term) *term.Term {
	return p.Rewrite(c, func(t *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
		if !t.Is(term.Looping) {
			return t
		} else if t.Op != term.Fold || !t.IsPlain() || t.Monoid != term.Min || !p.passesOverData(t.Args[0].Args[0]) && !p.readsOwn(t) || term.Asks(t.Args[1], t.Vars[0]) {
			return nil
		}
		return p.Fallback(p.Plain(t.MonoidOf(), t.Vars[0], rewrite(t.Args[1]), nil))
	})
}

// check returns the innermost reason to refuse t, or nil.
func (p *planner) check(root *term.Term) *term.Refusal {
	var why *term.Refusal
	loops := map[*term.Term]*term.Term{} // the plain loops, by their variables
	var order []*term.Term
	term.Walk(root, func(t *term.Term) bool {
		if t.Op == term.Unliftable { // the last, since results come after their bounds checks
			why = p.Why(t)
		}
		if t.IsPlain() && p.Why(t) != nil {
			loops[t.Vars[0]], order = t, append(order, t)
		}
		return true
	})
	slices.SortFunc(order, term.ByID)
	for _, t := range order {
		if why == nil && !p.mayStay(t, loops) {
			why = p.Why(t)
		}
	}
	return why
}

// mayStay reports whether the twin may run a plain loop turn by turn.
func (p *planner) mayStay(t *term.Term, loops map[*term.Term]*term.Term) bool {
	domain := t.Args[0]
	if domain.Op == term.Forever {
		return p.worlds || p.isModel || len(p.lifted) > 0 && p.Why(t).Loop.InHelper()
	}
	n := domain.Args[0]
	switch turns, constant := n.Int64(); {
	case constant:
		return turns <= maxConstant || p.isModel
	case mayBeHuge(n):
		return false
	case slices.ContainsFunc(t.Body(), func(u *term.Term) bool { return term.Asks(u, t.Vars[0]) }):
		return false
	case p.worlds || p.isModel: // the twin is polynomial in any case
		return true
	case p.passesOverData(n) || p.readsOwn(t):
		// Data for each turn of another such loop is fine, but the same data again is quadratic.
		again := slices.ContainsFunc(t.Free(), func(v *term.Term) bool {
			return loops[v] != nil && loops[v].Args[0].Op == term.Range && loops[v].Args[0].Args[0].Op != term.Const &&
				term.Find(n, v, func(u *term.Term) bool { return u.Op == term.Len }) == nil
		})
		return !again && (t.Op == term.Fold || len(p.lifted) > 0)
	}
	// It is a side calculation, if it does not range over a population that is lifted.
	shares := func(size *term.Term) bool {
		return slices.ContainsFunc(inputsOf(size), func(u *term.Term) bool { return slices.Contains(inputsOf(n), u) })
	}
	usesIndex := slices.ContainsFunc(t.Body(), func(u *term.Term) bool { return u.Uses(t.Vars[0]) })
	return len(p.lifted) > 0 && !slices.ContainsFunc(p.lifted, shares) && (p.Why(t).Loop.InHelper() || !usesIndex)
}

// passesOverData reports whether n turns are no more than the length of a slice.
func (p *planner) passesOverData(n *term.Term) bool {
	if n.Op == term.Min {
		return slices.ContainsFunc(n.Args, p.passesOverData)
	}
	return !slices.ContainsFunc(inputsOf(n), func(u *term.Term) bool { return u.Op != term.Len }) ||
		!maybeEmpty(n) && slices.ContainsFunc(p.tables, func(length *term.Term) bool { return p.Less(p.Plus(p.Size(length), 1), n) == p.False })
}

// checkRecursion refuses a recursion that is a loop in disguise, or that branches.
func (p *planner) checkRecursion(f *term.Func) *term.Refusal {
	var site *term.Site
	memo := map[*term.Term][]*term.Term{}
	var calls func(t *term.Term) []*term.Term // on the path that has most
	calls = func(t *term.Term) (all []*term.Term) {
		if all, ok := memo[t]; ok || !t.Is(term.Partial) {
			return all
		}
		for i, arg := range t.Args {
			switch {
			case t.Op == term.If && i > 0:
				if both := distinct(slices.Concat(calls(t.Args[0]), calls(arg))); len(both) > len(all) {
					all = both
				}
			case slices.ContainsFunc(calls(arg), func(call *term.Term) bool { return call.Uses(t.Vars...) }):
				all = distinct(slices.Concat(all, calls(arg), []*term.Term{t})) // one call in each turn
			default:
				all = distinct(slices.Concat(all, calls(arg)))
			}
		}
		if t.Op == term.Apply {
			all, site = append(all, t), t.Site
		}
		memo[t] = all
		return all
	}
	switch n := len(calls(f.Body)); {
	case n > 1:
		return &term.Refusal{Category: term.Unsupported, Site: site,
			Reason: f.Name + " calls itself more than once, which may take exponential time; write it as a loop, over rt.Subsets if it tries every subset"}
	case n == 1 && !p.worlds && len(p.lifted) == 0:
		return &term.Refusal{Category: term.Unsupported, Site: site,
			Reason: f.Name + " loops by recursion, which liftgen does not lift; write it as for x := range n"}
	}
	return nil
}

// whyApart explains how body tells the individuals x apart.
func (p *planner) whyApart(x, body *term.Term, loop *term.Site, isTurn bool) *term.Refusal {
	why := &term.Refusal{Category: term.Individual, Site: loop, Loop: loop}
	name := x.Name
	if name == "" {
		name = "the loop's variable"
	}
	use := p.firstUse(x, body)
	if use.Op != term.Var && use.Site != nil {
		why.Site = use.Site
	}
	const advice = "; use it in comparisons, polynomials and remainders by one divisor, as an index, or to ask a world"
	switch {
	case use.IsPlain() && p.Why(use) != nil:
		return p.Why(use)
	case isTurn && term.Asks(body, x):
		why.Category = term.Order
		why.Reason = "the result depends on which member of the set comes first, and only counts are kept; finish the loop, or leave it with a result that is the same for all"
	case mayBeHuge(x.Domain.Args[0]):
		why.Reason = "it takes exponentially many turns and tells them apart; to try every subset, range over rt.Subsets"
	case use.Op == term.Call:
		why.Reason = fmt.Sprintf("%s goes to %s.%s, which may tell it from every other individual", name, pkgName(use), use.Obj.Name()) + advice
	case use.Op == term.Apply:
		why.Reason = fmt.Sprintf("%s goes to the recursive function %s, which may tell it from every other individual", name, use.Func.Name) + advice
	case use.Op == term.Index || use.Op == term.Lookup || use.Op == term.Contains:
		why.Reason = fmt.Sprintf("%s picks an element here that no other individual shares, or that it shares in a way that liftgen cannot count; read each individual's own data, and compare it with == or <", name)
	case use.Op == term.Preimage:
		why.Category = term.Order
		why.Reason = "it counts those with each value, and also tells some individuals from others; count everyone alike, or name the values"
	case use.Op == term.Has || use.Op == term.Card || use.Op == term.ValueOf:
		why.Category = term.Order
		why.Reason = fmt.Sprintf("the world is asked about an individual that depends on %s in a way that liftgen cannot count; ask about %[1]s, a neighbour at a fixed offset, or one target such as rack[%[1]s]", name)
	default:
		why.Reason = fmt.Sprintf("the value of %s is used in a calculation, so every individual may differ", name) + advice
	}
	return why
}

func pkgName(call *term.Term) string {
	if call.Obj.Pkg() == nil {
		return "builtin"
	}
	return call.Obj.Pkg().Name()
}

// firstUse returns the operation in body that uses x other than in a test,
// looking past the conversions and sums that lead to it.
func (p *planner) firstUse(x, body *term.Term) *term.Term {
	ts := p.testsOn(x, body)
	seen := map[*term.Term]bool{}
	var find func(t *term.Term) *term.Term
	find = func(t *term.Term) *term.Term {
		if seen[t] || !t.Uses(x) || slices.Contains(ts.equals, t) || slices.Contains(ts.splits, t) {
			return nil
		}
		if seen[t] = t != x; t == x {
			return x
		}
		for _, arg := range t.Args {
			switch use := find(arg); {
			case use == nil:
			case t.IsPlain() && p.Why(t) != nil && use.Op != term.Index:
				return t
			case use == arg && t.Op != term.If && (use == x || use.Op == term.Export || use.Op == term.Add || use.Op == term.Min || use.Op == term.Max):
				return t
			default:
				return use
			}
		}
		return nil
	}
	if use := find(body); use != nil {
		return use
	}
	return body
}

// whyUncounted explains why t, which has the set s as an operand, is no count.
func (p *planner) whyUncounted(t, s *term.Term) *term.Refusal {
	why := &term.Refusal{Category: term.Order, Site: t.Site}
	if isQuestion(t) || t.Op == term.Card || len(t.Vars) > 0 {
		why.Reason = "which individuals the world is asked about depends on the world, or on an inner loop that does not lift; ask about a parameter, or about the variable of a loop over the population"
	} else {
		why.Category = term.Individual
		why.Reason = fmt.Sprintf("the world %s is used as a whole, and only counts are kept of it; use its methods", s.Name)
	}
	return why
}

// unliftedSince reports whether t has a loop of unbounded length that failed to
// lift after the variable v was made.
func unliftedSince(t, v *term.Term) (found bool) {
	walkUsual(t, func(u *term.Term) bool {
		found = found || u.IsPlain() && u.ID() > v.ID() && u.Args[0].Op == term.Range && u.Args[0].Args[0].Op != term.Const
		return u.Is(term.Looping)
	})
	return found
}
