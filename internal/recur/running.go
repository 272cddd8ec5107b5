package recur

import (
	"math"
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A variable that reads another while the loop runs is no fold. But it is one
// again once the other is written as a function of the turn:
//
//   - An element of a slice or map is its own fold over the earlier turns. So
//     seen[v] is "some earlier turn had v", and the loop is one over pairs.
//   - The integers and Bools that follow a world from one individual to the next
//     are the state of a machine, which a sweep over the worlds can run.

// inlineElements writes each read of a slice or map that the loop is filling as
// a fold over the earlier turns. A slice in a loop over plain data is left
// alone, since one pass is all that the loop takes.
func (s *solver) inlineElements() {
	for i := 0; i < len(s.vars); i++ {
		v := s.vars[i]
		isMap := slices.ContainsFunc(v.Keys, func(k Key) bool { return k.InitLen == nil })
		if len(v.Keys) == 0 || v.after == nil || !s.Tuple(s.readers(v)...).Uses(v.Old) || !isMap && s.score == nil && !s.asksWorld(v.Next) {
			continue
		}
		s.inline(s.Substitution(map[*term.Term]*term.Term{v.Old: s.whole(v, v.after(s.index))}))
		i = -1 // that may have solved an earlier one
	}
}

// readers returns the terms that need the running values of variables other than v.
func (s *solver) readers(v *variable) []*term.Term {
	ts := slices.Concat(s.exits, s.watch)
	for _, u := range s.vars {
		if u != v && u.after == nil {
			ts = append(ts, u.Next)
		}
	}
	return ts
}

// inline applies f to all the readers, and solves those that are then folds.
func (s *solver) inline(f func(*term.Term) *term.Term) {
	apply(s.exits, f)
	apply(s.watch, f)
	for _, v := range s.vars {
		if v.after == nil {
			v.Next = f(v.Next)
		}
	}
	s.findFolds()
}

// A machine is the state of a loop that follows a world. It stands still once
// the loop has left early.
type machine struct {
	state []*variable
	scan  *term.Term // over all the turns; the last of its values says whether the loop has left
	// now writes the state as a function of the turn.
	now       func(*term.Term) *term.Term
	alive     *term.Term // whether the turn runs
	leavesNow *term.Term // whether it is the one that leaves
}

func (s *solver) hasLeft(scan *term.Term) *term.Term { return s.Proj(scan, len(scan.Type.Elems)-1) }

// findMachine gives the loop a machine, if it follows a world and has a use for one.
func (s *solver) findMachine() {
	leaves, state := s.Or(s.exits...), s.runningState()
	if slices.ContainsFunc(s.vars, func(v *variable) bool { return leaves.Uses(v.Old) && !slices.Contains(state, v) }) {
		return
	}
	leavesByWorld := s.asksWorld(leaves) && (leaves.Uses(s.olds()...) || s.Pinned(leaves, s.index) == nil)
	if !leavesByWorld && !slices.ContainsFunc(state, func(v *variable) bool { return s.asksWorld(v.Next) }) {
		return
	}
	m := &machine{state: state, scan: s.newScan(state, leaves)}
	before := s.ScanOver(m.scan, s.index)
	values := map[*term.Term]*term.Term{}
	for i, v := range state {
		values[v.Old] = s.Proj(before, 1+i)
	}
	m.now, m.alive = s.Substitution(values), s.True
	if leaves != s.False {
		m.alive = s.Not(s.hasLeft(before))
	}
	s.machine = m
}

// runningState returns the variables that must be followed turn by turn, and can be.
func (s *solver) runningState() []*variable {
	wanted := s.needs(slices.Concat(s.exits, s.watch)...)
	for _, v := range s.vars {
		if needsOrder := len(v.Keys) == 0 && s.needsOrder(v); needsOrder || v.after == nil {
			for u := range s.needs(v.Next) {
				wanted[u] = wanted[u] || u != v || needsOrder
			}
			wanted[v] = wanted[v] || needsOrder
		}
	}
	return slices.DeleteFunc(slices.Clone(s.vars), func(v *variable) bool {
		for u := range s.needs(v.Old) {
			if len(u.Keys) > 0 || u.Old.Kind() != term.Bool && (u.Old.Kind() != term.Int || !s.growsSlowly(s.unwrapped(u, u.Next))) {
				return true
			}
		}
		return !wanted[v]
	})
}

// needsOrder reports whether v is no fold even if all the others are known, or
// one that depends on which individual of a world came last.
func (s *solver) needsOrder(v *variable) (ordered bool) {
	if v.Old.Kind() != term.Int && v.Old.Kind() != term.Bool || !s.followsWorld(v.Old) {
		return false
	}
	after := s.solve(recurrence{v.Old, v.Init, v.Next, v.Old.Go})
	if after == nil {
		return true
	}
	start := s.NewVar("", term.BoolType).ID()
	term.Walk(after(s.turns()), func(t *term.Term) bool {
		ordered = ordered || t.ID() > start && t.IsTurn() && (term.Asks(t.Args[1], t.Vars[0]) || t.Uses(s.olds()...))
		return t.Is(term.Ordered)
	})
	return ordered
}

// fewValues is the widest range that counts as small for a part of a state.
var fewValues = big.NewInt(1 << 16)

// growsSlowly reports whether the Int next changes by no more than the old values do
// together, unless a bound holds it back. A state that doubles, such as a hash, would
// tell all the worlds apart.
func (s *solver) growsSlowly(next *term.Term) bool {
	var slope func(t *term.Term) (lo, hi float64) // as all the old values grow by 1
	slopes := map[*term.Term][2]float64{}
	slope = func(t *term.Term) (lo, hi float64) {
		if known, ok := slopes[t]; ok || !t.Uses(s.olds()...) || t.Kind() == term.Bool {
			return known[0], known[1]
		}
		switch iv := t.Bounds(); {
		case iv.Lo != nil && iv.Hi != nil && new(big.Int).Sub(iv.Hi, iv.Lo).Cmp(fewValues) <= 0, t.Op == term.Import:
		case t.Op == term.Rem || t.Op == term.Mod:
			lo, hi = slope(t.Args[1])
		case t.Op == term.Var:
			lo, hi = 1, 1
		case t.Op == term.Quo || t.Op == term.Shr:
			lo, hi = slope(t.Args[0])
		case t.Op == term.Add, t.Op == term.Mul:
			lo, hi = s.slopeOfSum(t, slope)
		case t.Op == term.If, t.Op == term.Min, t.Op == term.Max, t.Op == term.Abs, t.Op == term.BitAnd:
			for _, arg := range t.Args {
				l, h := slope(arg)
				lo, hi = min(lo, l), max(hi, h)
			}
			if s.isHeldBack(t) {
				lo, hi = max(lo, -1), min(hi, 1)
			}
		default:
			hi = math.Inf(1)
		}
		slopes[t] = [2]float64{lo, hi}
		return lo, hi
	}
	lo, hi := slope(next)
	return -1 <= lo && hi <= 1
}

func (s *solver) slopeOfSum(t *term.Term, slope func(*term.Term) (lo, hi float64)) (lo, hi float64) {
	for _, part := range s.Linear(t).Parts {
		var l, h float64
		for _, factor := range term.Operands(term.Mul, part.Term) {
			if l, h = slope(factor); factor != part.Term && (l != 0 || h != 0) {
				return 0, math.Inf(1)
			}
		}
		coef, _ := part.Coef.Float64()
		lo, hi = lo+min(coef*l, coef*h), hi+max(coef*l, coef*h)
	}
	return lo, hi
}

// isHeldBack reports whether t is a value with a cap or a mask on it.
func (s *solver) isHeldBack(t *term.Term) bool {
	isFixed := func(u *term.Term) bool { return !u.Uses(s.olds()...) }
	if t.Op == term.If {
		return !isFixed(t.Args[0]) && slices.ContainsFunc(t.Args[1:], isFixed)
	}
	return slices.ContainsFunc(t.Args, isFixed)
}

// newScan returns the loop that runs a state over all the turns.
func (s *solver) newScan(state []*variable, leaves *term.Term) *term.Term {
	left := s.NewVar("left", term.BoolType)
	stops := s.Or(left, leaves)
	if leaves == s.False {
		stops = s.False
	}
	vars, bounded := []*term.Term{s.index}, map[*term.Term]*term.Term{}
	var inits, nexts []*term.Term
	for _, v := range state {
		old := v.Old
		if old.Kind() == term.Int && old.Go == nil && v.Init.NonNegative() {
			if natural := s.Bounded(old.Name, term.Interval{Lo: new(big.Int)}); s.Subst(v.Next, old, natural).NonNegative() {
				old, bounded[old] = natural, natural
			}
		}
		vars, inits, nexts = append(vars, old), append(inits, v.Init), append(nexts, s.If(stops, v.Old, v.Next))
	}
	nexts = append(nexts, stops)
	apply(nexts, s.Substitution(bounded))
	return s.Rename(s.Scan(append(vars, left), append(inits, s.False), nexts, s.whyUnswept(state)))
}

// whyUnswept explains, should no sweep run it, why a machine is in the way.
func (s *solver) whyUnswept(state []*variable) *term.Refusal {
	why := &term.Refusal{Category: term.Order, Site: s.site, Loop: s.site}
	const advice = ", which lifts only where each turn asks one world about its own individual and a few neighbours, and there are at most six running values and totals"
	if len(state) == 0 {
		why.Reason = "the result depends on which individual of the world comes first" + advice
		return why
	}
	v := state[0]
	why.Site, why.Reason = culprit(v.Next, v.Old), nameOf(v)+" is read while the loop runs"+advice
	return why
}

// runMachine solves the variables that need the machine. It returns whether the
// loop leaves early, and in which turn.
func (s *solver) runMachine(leaves *term.Term) (early, stop *term.Term) {
	m := s.machine
	goesOn := s.And(m.alive, s.Not(m.now(leaves)))
	switch {
	case leaves == s.False:
		early = s.False
	case !leaves.Uses(s.olds()...):
		early = s.exists(s.turns(), leaves)
	default:
		early = s.crossing(leaves)
	}
	// Each variable is solved once more, for the turns that run to their end.
	guarded := *s
	guarded.vars = nil
	for _, v := range s.vars {
		if !slices.Contains(m.state, v) {
			u := &variable{Var: v.Var}
			u.Next = s.If(goesOn, m.now(v.Next), s.element(v))
			guarded.vars = append(guarded.vars, u)
		}
	}
	guarded.findFolds()
	for _, v := range s.vars {
		s.subject = v.Old.Name
		var final *term.Term
		if i := slices.Index(m.state, v); i >= 0 {
			final = s.Proj(m.scan, 1+i)
		} else if u := guarded.varOf(v.Old); u.after != nil {
			guarded.subject = s.subject
			final = u.after(s.turns())
		} else {
			continue
		}
		if v.atExit == nil {
			v.atExit = s.whole(v, term.Named(final, v.Old.Name))
		}
		if v.after == nil || early == nil || len(v.Keys) == 0 && s.needsOrder(v) {
			v.after = func(*term.Term) *term.Term { return final }
		}
	}
	switch early {
	case s.False:
		return early, nil
	case nil:
		early = s.hasLeft(m.scan)
	}
	m.leavesNow = s.And(m.alive, m.now(leaves))
	s.subject = "turns"
	return early, s.foldOver(term.Monoid{Op: term.Add}, s.turns(), s.Indicator(goesOn))
}

// atLastTurn is the rule that answers each question that the turn which leaves puts to a world.
func (s *solver) atLastTurn(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
	switch {
	case !t.Uses(s.index):
		return t
	case t.Op != term.Has && t.Op != term.ValueOf && len(t.Vars) == 0:
		return nil
	case t.Uses(s.olds()...) || !s.asksWorld(t):
		return t
	case t.Kind() == term.Bool:
		return s.exists(s.turns(), s.And(s.machine.leavesNow, t))
	case t.Kind() == term.Int && !t.Is(term.MaybeEmpty):
		return s.foldOver(term.Monoid{Op: term.Add}, s.turns(), s.If(s.machine.leavesNow, t, s.Int(0)))
	}
	return t
}

func (s *solver) varOf(old *term.Term) *variable {
	return s.vars[slices.IndexFunc(s.vars, func(v *variable) bool { return v.Old == old })]
}

// inOrder returns whether c holds in a turn that runs, where that depends on the
// order of a world's individuals. The twin declines if that cannot be lifted.
func (s *solver) inOrder(c *term.Term, reason string) *term.Term {
	if s.machine == nil || s.machine.now(c).Uses(s.olds()...) {
		return s.Trap(term.BoolType, reason)
	}
	return s.Attempt(s.exists(s.turns(), s.And(s.machine.alive, s.machine.now(c))), reason)
}
