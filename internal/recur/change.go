package recur

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A fold is a monoid, or plain assignment if Op is Invalid.
type fold struct {
	term.Monoid
	nan nanRule
}

// A nanRule says what a fold of floats does with NaN.
type nanRule int

const (
	spreadsNaN  nanRule = iota // hi = max(hi, v)
	skipsNaN                   // if v > hi { hi = v }
	trapsNaN                   // if v <= hi { continue }; hi = v, where the order decides
	mixesNaN                   // both of the first two, in one loop
	distributes                // w += w*r, which is a product only while all is finite
)

// A change describes a turn as
//
//	if resets { by } else { old ⊕ by }
//
// where neither term uses old.
type change struct{ resets, by *term.Term }

type changeFinder struct {
	*solver
	fold
	old  *term.Term
	memo map[*term.Term]*change
}

// changeOf reads next as a change to old.
func (s *solver) changeOf(f fold, old, next *term.Term) (change, bool) {
	c := (&changeFinder{s, f, old, map[*term.Term]*change{}}).find(next)
	if c == nil {
		return change{}, false
	}
	return *c, true
}

func (f *changeFinder) find(t *term.Term) *change {
	c, ok := f.memo[t]
	if !ok {
		f.Spend(1)
		outer := f.Site
		if t.Op != term.Var && t.Site != nil {
			f.Site = t.Site
		}
		c = f.findAnew(t)
		f.Site = outer
		f.memo[t] = c
	}
	return c
}

func (f *changeFinder) findAnew(t *term.Term) *change {
	switch {
	case t == f.old && f.Op == term.Invalid:
		return &change{f.False, nil}
	case t == f.old:
		return &change{f.False, f.Identity(f.Monoid, t.Type)}
	case !t.Uses(f.old):
		return &change{f.True, t}
	case t.Op == term.If && t.Args[0].Uses(f.old):
		return f.comparison(t)
	case t.Op == term.If:
		return f.either(t.Args[0], f.find(t.Args[1]), f.find(t.Args[2]))
	case f.nan == distributes && t.Op == term.Add:
		return f.factor(t)
	case f.nan == skipsNaN || f.nan == trapsNaN:
		return nil
	case f.Op == term.Mul && t.Op == term.Neg:
		return f.with(t.Args[0], f.Number(t.Type, -1))
	case f.Op == term.Mul && t.Op == term.Quo && t.Kind() == term.Real && !t.Args[1].Uses(f.old):
		return f.with(t.Args[0], f.Quo(f.Number(t.Type, 1), t.Args[1]))
	case f.Op == term.Mul && t.Op == term.Add && t.Kind() == term.Real && t.Args[0] == t.Args[1]:
		return f.with(t.Args[0], f.Number(t.Type, 2))
	case t.Op == f.Op && t.Func == f.Func:
		i := slices.IndexFunc(t.Args, func(x *term.Term) bool { return x.Uses(f.old) })
		rest := slices.Delete(slices.Clone(t.Args), i, i+1)
		if by := f.Combine(f.Monoid, rest...); !by.Uses(f.old) {
			return f.with(t.Args[i], by)
		}
	}
	if f.Op == term.Mul && t.Op == term.Add && t.Kind().Exact() {
		return f.factor(t)
	}
	return nil
}

// with returns the change that gives t ⊕ by.
func (f *changeFinder) with(t, by *term.Term) *change {
	c := f.find(t)
	if c == nil {
		return nil
	}
	return &change{c.resets, f.Combine(f.Monoid, c.by, by)}
}

// factor reads old·a + old·b as old·(a+b).
func (f *changeFinder) factor(sum *term.Term) *change {
	var parts []*term.Term
	for _, t := range sum.Args {
		c := f.find(t)
		if c == nil || c.resets != f.False {
			return nil
		}
		parts = append(parts, c.by)
	}
	return &change{f.False, f.mustBeFinite(f.Add(parts...))}
}

// either joins the changes of two branches. What they have in common stays
// outside the test, or a run of if statements would double the term at each.
func (f *changeFinder) either(c *term.Term, x, y *change) *change {
	switch {
	case x == nil || y == nil:
		return nil
	case x.by == nil:
		return &change{f.And(f.Not(c), y.resets), y.by}
	case y.by == nil:
		return &change{f.And(c, x.resets), x.by}
	}
	resets := f.If(c, x.resets, y.resets)
	if f.Op == term.Invalid || resets != f.False {
		return &change{resets, f.If(c, x.by, y.by)}
	}
	identity := f.Identity(f.Monoid, x.by.Type)
	common, onlyX, onlyY := []*term.Term{identity}, []*term.Term{identity}, append(f.flatten(y.by), identity)
	for _, t := range f.flatten(x.by) {
		if i := slices.Index(onlyY, t); i >= 0 && t.Op != term.Const && t.Op != term.Empty {
			common, onlyY = append(common, t), slices.Delete(onlyY, i, i+1)
		} else {
			onlyX = append(onlyX, t)
		}
	}
	rest := f.If(c, f.Combine(f.Monoid, onlyX...), f.Combine(f.Monoid, onlyY...))
	return &change{resets, f.Combine(f.Monoid, append(common, rest)...)}
}

// maxOperands stops flatten on a value like x+x+x+x built by doubling.
const maxOperands = 1000

func (f *changeFinder) flatten(t *term.Term) (operands []*term.Term) {
	var visit func(*term.Term)
	visit = func(t *term.Term) {
		parts := f.Operands(t)
		if len(parts) == 1 || len(operands) > maxOperands {
			operands = append(operands, t)
			return
		}
		for _, part := range parts {
			visit(part)
		}
	}
	visit(t)
	return operands
}

// comparison reads "if v > hi { hi = v }", in any spelling, as a maximum.
func (f *changeFinder) comparison(t *term.Term) *change {
	if f.Op != term.Min && f.Op != term.Max {
		return nil
	}
	c, v, best := t.Args[0], t.Args[1], t.Args[2]
	if v.Uses(f.old) {
		c, v, best = f.Not(c), best, v
	}
	if !v.Uses(f.old) {
		guard := f.Forget(c, f.old)
		for _, test := range f.tests(v, best) {
			if c == f.And(guard, test) || c == f.And(guard, f.Assume(test, guard)) {
				return f.either(guard, f.with(best, f.candidate(f.fold, v)), f.find(best))
			}
		}
	}
	if u := f.ShareFolds(t); u != t { // v may have been computed twice
		return f.find(u)
	}
	// Tests of other things may stand in the way: take them one at a time.
	for _, atom := range term.Atoms(c) {
		if !atom.Uses(f.old) {
			return f.either(atom, f.find(f.Assume(t, atom)), f.find(f.Assume(t, f.Not(atom))))
		}
	}
	// An earlier update to the same value has merged with this one, so that best is
	// no longer what the test compares with. Compare with each value it may have.
	for _, atom := range term.Atoms(c) {
		if choice := f.choiceIn(atom); choice != nil {
			with := func(u *term.Term) *term.Term { return f.Replace(atom, map[*term.Term]*term.Term{choice: u}, f.old) }
			cases := f.If(choice.Args[0], with(choice.Args[1]), with(choice.Args[2]))
			return f.find(f.If(f.If(cases, f.Restrict(c, atom), f.Restrict(c, f.Not(atom))), v, best))
		}
	}
	return nil
}

// choiceIn returns an operand of the comparison atom that chooses among values by
// way of old, or nil.
func (f *changeFinder) choiceIn(atom *term.Term) *term.Term {
	for _, arg := range atom.Args {
		parts := []term.Part{{Term: arg}}
		if arg.Kind() == term.Int {
			parts = f.Linear(arg).Parts
		}
		for _, part := range parts {
			if t := part.Term; t.Op == term.If && t.Type == f.old.Type && t.Uses(f.old) {
				return t
			}
		}
	}
	return nil
}

// tests returns the conditions under which replacing best by v is f's operation.
func (f *changeFinder) tests(v, best *term.Term) []*term.Term {
	strictly, weakly := f.beats(f.Op, v, best), f.LessEq(best, v)
	if f.Op == term.Min {
		weakly = f.LessEq(v, best)
	}
	switch {
	case v.Kind() != term.Real || f.nan == skipsNaN || f.nan == mixesNaN:
		equal := f.Eq(v, best)
		return []*term.Term{strictly, weakly, f.And(f.Not(equal), strictly), f.Or(equal, strictly)}
	case f.nan == trapsNaN && f.Op == term.Max:
		return []*term.Term{f.Not(f.LessEq(v, best)), f.Not(f.Less(v, best))}
	case f.nan == trapsNaN:
		return []*term.Term{f.Not(f.LessEq(best, v)), f.Not(f.Less(best, v))}
	}
	return nil
}

// beats is the test by which v would replace best in a Min or Max.
func (s *solver) beats(op term.Op, v, best *term.Term) *term.Term {
	if op == term.Max {
		return s.Less(best, v)
	}
	return s.Less(v, best)
}

// candidate is what v contributes to a Min or Max.
func (s *solver) candidate(f fold, v *term.Term) *term.Term {
	switch f.nan {
	case skipsNaN, mixesNaN:
		return s.If(s.IsNaN(v), s.Identity(f.Monoid, v.Type), v)
	case trapsNaN:
		return s.notNaN(v)
	}
	return v
}

func (s *solver) mustBeFinite(v *term.Term) *term.Term {
	if v.Kind() != term.Real {
		return v
	}
	return s.If(s.Finite(v), v, s.Trap(v.Type, "a total that grows by a multiple of itself meets Inf or NaN, so its value depends on the order of the turns"))
}

func (s *solver) notNaN(v *term.Term) *term.Term {
	return s.If(s.IsNaN(v), s.Trap(v.Type, "a minimum or maximum meets NaN, so its value depends on the order of the turns"), v)
}
