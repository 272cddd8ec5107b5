package plan

import (
	"go/types"
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// lower takes a lifted term to the forms that the emitter knows.
func (p *planner) lower(t *term.Term) *term.Term {
	for _, rule := range []term.Rule{p.lowerPowers, p.lowerWords(), p.lowerFolds, p.separate(), p.spell} {
		t = p.Rewrite(t, rule)
	}
	return t
}

func (p *planner) lowerPowers(t *term.Term, lower func(*term.Term) *term.Term) *term.Term {
	switch {
	case t.Op == term.Falling:
		x, product := lower(t.Args[0]), p.Int(1)
		for i := range int64(t.N) {
			product = p.Mul(product, p.Plus(x, -i))
		}
		return p.Quo(product, p.BigInt(new(big.Int).MulRange(1, int64(t.N))))
	case t.Op == term.Pow && t.Args[1].Kind() == term.Real:
		if n := p.wholeNumber(t.Args[1]); n != nil {
			return p.Pow(lower(t.Args[0]), lower(n))
		}
	}
	return nil
}

// lowerWords returns the rule that computes what is wrapped in uint64. Wrapping
// commutes with sums, products and bitwise operations, so 3ⁿ is never large.
func (p *planner) lowerWords() term.Rule {
	var lower func(*term.Term) *term.Term
	word := p.Rewriter(func(t *term.Term, word func(*term.Term) *term.Term) *term.Term {
		ring := func(op term.Op) bool {
			return op == term.Add || op == term.Mul || op == term.BitAnd || op == term.BitOr || op == term.BitXor
		}
		switch {
		case t.Op == term.Wrap && t.Go == types.Typ[types.Uint64]:
			return word(t.Args[0])
		case t.Op == term.If:
			return p.If(lower(t.Args[0]), word(t.Args[1]), word(t.Args[2]))
		case t.Bounds().Within(term.Int64s):
		case ring(t.Op):
			return p.Map(t, word)
		case t.Op == term.Pow:
			return p.Pow(word(t.Args[0]), lower(t.Args[1]))
		case t.Op == term.Fold && ring(t.Monoid):
			t = p.Rebind(t, lower(t.Args[0]))
			body := word(t.Args[1])
			if !isKernelSum(t) {
				return p.Rebuild(t, []*term.Term{t.Args[0], body})
			}
			return p.Convert(p.Rebuild(t, []*term.Term{t.Args[0], p.FromWord(body, types.Typ[types.Uint64])}), term.WordType)
		}
		return p.Convert(lower(t), term.WordType)
	})
	return func(t *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
		if lower = rewrite; t.Op == term.Wrap {
			return p.FromWord(word(t.Args[0]), t.Go)
		}
		return nil
	}
}

// isKernelSum reports whether t is a sum that the runtime weights by itself.
func isKernelSum(t *term.Term) bool {
	return t.Op == term.Fold && t.Args[0].Op == term.Binomials && len(t.Vars) == 1
}

// lowerFolds turns folds into loops, and does away with Empty.
func (p *planner) lowerFolds(t *term.Term, lower func(*term.Term) *term.Term) *term.Term {
	switch {
	case isKernelSum(t):
		return p.smooth(p.Map(t, lower))
	case t.Op == term.Fold:
		return (&accumulator{planner: p, m: t.MonoidOf(), lower: lower}).loop(p.Identity(t.MonoidOf(), t.Type), t, nil)
	case t.Op == term.NonEmpty:
		acc := &accumulator{planner: p, m: monoidIn(t.Args[0]), lower: lower, optional: true}
		return p.Proj(acc.add(p.Tuple(p.False, p.ZeroOf(t.Type)), t.Args[0], nil), 1)
	case t.Op != term.If && slices.ContainsFunc(t.Args, maybeEmpty):
		return p.withoutEmpty(t, lower)
	}
	return nil
}

func maybeEmpty(t *term.Term) bool { return t.Is(term.MaybeEmpty) }

// withoutEmpty adds the operands of t that may be Empty to those that are not.
func (p *planner) withoutEmpty(t *term.Term, lower func(*term.Term) *term.Term) *term.Term {
	acc := &accumulator{planner: p, m: t.MonoidOf(), lower: lower}
	total := lower(p.Combine(acc.m, slices.DeleteFunc(slices.Clone(t.Args), maybeEmpty)...))
	for _, arg := range t.Args {
		if maybeEmpty(arg) {
			total = acc.add(total, arg, nil)
		}
	}
	return total
}

// monoidIn returns the monoid whose identity t may be.
func monoidIn(t *term.Term) (m term.Monoid) {
	term.Walk(t, func(t *term.Term) bool {
		if t.Is(term.MaybeEmpty) && t.Op != term.If && t.Op != term.Empty {
			m = t.MonoidOf()
		}
		return t.Op == term.If
	})
	return m
}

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

// separate returns the rule that gives each loop variables of its own.
func (p *planner) separate() term.Rule {
	return func(t *term.Term, separate func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Is(term.Looping):
			return t
		case len(t.Vars) > 0:
			return p.Map(p.Rename(t), separate)
		}
		return nil
	}
}

// smooth returns the sum t with a Real for its variable, if it can. The runtime
// can then bound the summand over many k at once, and skip what cannot matter.
func (p *planner) smooth(t *term.Term) *term.Term {
	if !isKernelSum(t) || t.Kind() != term.Real {
		return t
	}
	k, ok := t.Vars[0], true
	ball := p.NewVar(k.Name, term.RealType)
	body := p.Rewrite(t.Args[1], func(u *term.Term, smooth func(*term.Term) *term.Term) *term.Term {
		switch {
		case u == k:
			return ball
		case !u.Uses(k) && (u.Kind().Exact() || u.Kind() == term.Real):
			return p.Convert(u, term.RealType)
		case u.Kind() != term.Real && !u.Kind().Exact():
		case u.Op == term.If && !u.Args[0].Uses(k):
			return p.If(u.Args[0], smooth(u.Args[1]), smooth(u.Args[2]))
		case (u.Op == term.Pow || u.Op == term.Times) && !u.Args[1].Uses(k):
			return p.Rebuild(u, []*term.Term{smooth(u.Args[0]), u.Args[1]})
		case u.Op == term.Pow && u.Args[1].Kind() == term.Int:
			return p.Node(term.PowCount, term.RealType, term.Attr{}, smooth(u.Args[0]), smooth(u.Args[1]))
		case u.Op == term.Convert && u.Kind() != term.Int && u.Args[0].Kind().Exact():
			return smooth(u.Args[0])
		case slices.Contains(smoothOps, u.Op), u.Kind() == term.Real && slices.Contains(smoothRealOps, u.Op):
			return nil
		}
		ok = false
		return p.ZeroOf(term.RealType)
	})
	if !ok {
		return t
	}
	return p.FoldOver(sum, t.Args[0], ball, body)
}

var (
	smoothOps     = []term.Op{term.Add, term.Mul, term.Abs, term.Min, term.Max}
	smoothRealOps = []term.Op{term.Neg, term.Quo, term.Exp, term.Log, term.Sqrt, term.Pow, term.Times}
)
