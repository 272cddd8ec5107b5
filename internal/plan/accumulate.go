package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// An accumulator adds terms that may be Empty to a running value, as in
//
//	if c { best = max(best, v) }
type accumulator struct {
	*planner
	m     term.Monoid
	lower func(*term.Term) *term.Term
	// optional is set when the running value is a pair of a Bool, which says
	// whether there is a value yet, and that value.
	optional bool
}

// add returns total ⊕ t, with t repeated as often as times says if that is not nil.
func (a *accumulator) add(total, t, times *term.Term) *term.Term {
	a.Spend(1)
	switch {
	case t == a.Identity(a.m, t.Type):
		return total
	case t.Op == term.If && t.Kind() != term.Bool && (t.Is(term.MaybeEmpty) || slices.Contains(t.Args, a.Identity(a.m, t.Type))):
		return a.If(a.lower(t.Args[0]), a.add(total, t.Args[1], times), a.add(total, t.Args[2], times))
	case t.Op == term.Fold && t.MonoidOf() == a.m && !isKernelSum(t) && (t.Is(term.MaybeEmpty) || varies(t) && t.Args[0].Op == term.Classes):
		return a.loop(total, t, times)
	case !t.Is(term.MaybeEmpty):
		return a.addValue(total, a.lower(t), times)
	case t.Op == term.Repeat:
		n := a.lower(t.Args[1])
		if times != nil {
			n = a.Mul(times, n)
		}
		return a.If(a.Less(a.Int(0), a.lower(t.Args[1])), a.add(total, t.Args[0], n), total)
	}
	for _, arg := range t.Args {
		total = a.add(total, arg, times)
	}
	return total
}

func (a *accumulator) addValue(total, v, times *term.Term) *term.Term {
	if times != nil {
		v = a.NonEmpty(a.Repeat(a.m, v, times))
	}
	if a.optional {
		if a.m.Op == term.Invalid { // there is only one candidate
			return a.Tuple(a.True, v)
		}
		return a.Tuple(a.True, a.If(a.Proj(total, 0), a.Combine(a.m, a.Proj(total, 1), v), v))
	}
	return a.Combine(a.m, total, v)
}

// loop returns the Iterate that adds the turns of the Fold t to total.
func (a *accumulator) loop(total, t, times *term.Term) *term.Term {
	name := t.Name
	if name == "" {
		name = "total"
	}
	t = a.Rebind(t, a.lower(t.Args[0]))
	old := a.NewVar(name, total.Type)
	if t.Kind() == term.Int && !a.optional && (total.Op == term.Const || a.m.Idempotent()) && t.ID() != 0 {
		old = a.Bounded(name, a.Combine(a.m, total, t).Bounds().Hull(total.Bounds()))
	}
	stop := a.False
	if a.m == or {
		stop = old
	}
	vars := slices.Concat(t.Vars[:1], []*term.Term{old}, t.Vars[1:])
	return a.Proj(a.Iterate(vars, []*term.Term{total}, stop, []*term.Term{a.add(old, t.Args[1], times)}, nil), 1)
}
