package plan

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A count that comes out of a switch table is a sum of products of small
// choices, and each outer loop multiplies its size. But the same count is also
// a decision tree on the outer individuals with a polynomial at each leaf, and
// that is often far smaller: once the last loop is gone, it is one polynomial.

const (
	maxLeaves    = 300
	maxMonomials = 200
	// minCompact is the size below which a count reads better as it is.
	minCompact = 12
)

// compact returns the Int t in whichever of the two forms is smaller.
func (p *planner) compact(t *term.Term) *term.Term {
	if t.Kind() != term.Int || t.Is(term.MaybeEmpty|term.Partial) || term.Size(t) < minCompact {
		return t
	}
	if p.periods > 0 { // the whole will be compacted, and its many parts seldom shrink
		return t
	}
	leaves, size, inLeaves := 0, term.Size(t), map[*term.Term]bool{}
	hopeless := func() bool { return leaves > maxLeaves || len(inLeaves) > size }
	var tree func(t, known *term.Term) *term.Term
	tree = func(t, known *term.Term) *term.Term {
		if hopeless() {
			return t
		}
		atom := firstChoice(t)
		if atom == nil {
			leaf := p.horner(t)
			term.Walk(leaf, func(u *term.Term) bool { inLeaves[u] = true; return true })
			leaves++
			return leaf
		}
		holds, fails := p.And(known, atom), p.And(known, p.Not(atom))
		then := p.Assume(t, holds)
		// Putting one individual for its equal lets transitivity show.
		if x := atom.Free()[len(atom.Free())-1]; x.Domain != nil && x.Kind() == term.Int {
			if test, ok := p.Solve(atom, x); ok && test.Op == term.Eq && test.When == p.True {
				if holds = p.Subst(known, x, test.Value); holds == p.False {
					return tree(p.Assume(t, fails), fails)
				}
				then = p.Assume(p.Subst(then, x, test.Value), holds)
			}
		}
		return p.If(atom, tree(then, holds), tree(p.Assume(t, fails), fails))
	}
	if u := tree(t, p.True); !hopeless() && term.Size(u) < size {
		return u
	}
	if u := p.horner(t); term.Size(u) < size {
		return u
	}
	return t
}

// firstChoice returns the earliest test on a loop's variable that the
// polynomial t chooses by, or nil.
func firstChoice(t *term.Term) (first *term.Term) {
	term.Walk(t, func(t *term.Term) bool {
		if t.Kind() == term.Bool && t.Op != term.If && varies(t) && !t.Is(term.Costly) && (first == nil || t.ID() < first.ID()) {
			first = t
		}
		return varies(t) && (t.Op == term.Add || t.Op == term.Mul || t.Op == term.If)
	})
	return first
}

// A polynomial maps the name of each monomial to it.
type polynomial map[string]monomial

type monomial struct {
	coef    *big.Rat
	factors []*term.Term // ordered, with repeats
}

func (f polynomial) add(m monomial) {
	var name []byte
	for _, t := range m.factors {
		name = fmt.Appendf(name, "%d ", t.ID())
	}
	if old, ok := f[string(name)]; ok {
		m.coef = new(big.Rat).Add(old.coef, m.coef)
	}
	if f[string(name)] = m; m.coef.Sign() == 0 {
		delete(f, string(name))
	}
}

// expand multiplies out t, or returns nil if that gives too many monomials.
func (p *planner) expand(t *term.Term, memo map[*term.Term]polynomial) polynomial {
	if f, ok := memo[t]; ok {
		return f
	}
	f := polynomial{}
	switch t.Op {
	case term.Const:
		f.add(monomial{coef: t.Num})
	case term.Add, term.Mul:
		if t.Op == term.Mul {
			f.add(monomial{coef: big.NewRat(1, 1)})
		}
		for _, arg := range t.Args {
			g := p.expand(arg, memo)
			if g == nil {
				return nil
			}
			if f = p.combinePolynomials(t.Op, f, g); len(f) > maxMonomials {
				return nil
			}
		}
	default:
		f.add(monomial{big.NewRat(1, 1), []*term.Term{t}})
	}
	memo[t] = f
	return f
}

func (p *planner) combinePolynomials(op term.Op, f, g polynomial) polynomial {
	if op == term.Add {
		p.Spend(len(g))
		for _, m := range g {
			f.add(m)
		}
		return f
	}
	p.Spend(len(f) * len(g))
	h := polynomial{}
	for _, m := range f {
		for _, n := range g {
			factors := slices.Concat(m.factors, n.factors)
			slices.SortFunc(factors, term.ByID)
			h.add(monomial{new(big.Rat).Mul(m.coef, n.coef), factors})
		}
	}
	return h
}

// horner returns t multiplied out, with like terms collected, and nested again.
func (p *planner) horner(t *term.Term) *term.Term {
	f := p.expand(t, map[*term.Term]polynomial{})
	if f == nil {
		return t
	}
	return p.nest(f.sorted())
}

func (f polynomial) sorted() (monomials []monomial) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		monomials = append(monomials, f[name])
	}
	return monomials
}

// nest takes the commonest factor out of the monomials that have it.
func (p *planner) nest(monomials []monomial) *term.Term {
	uses := map[*term.Term]int{}
	for _, m := range monomials {
		for _, t := range slices.Compact(slices.Clone(m.factors)) {
			uses[t]++
		}
	}
	if len(uses) == 0 {
		total := new(big.Rat)
		for _, m := range monomials {
			total.Add(total, m.coef)
		}
		return p.BigInt(total.Num())
	}
	x := slices.MaxFunc(slices.Collect(maps.Keys(uses)), func(x, y *term.Term) int {
		return cmp.Or(uses[x]-uses[y], term.ByID(x, y))
	})
	var with, without []monomial
	for _, m := range monomials {
		if i := slices.Index(m.factors, x); i >= 0 {
			with = append(with, monomial{m.coef, slices.Delete(slices.Clone(m.factors), i, i+1)})
		} else {
			without = append(without, m)
		}
	}
	return p.Add(p.Mul(x, p.nest(with)), p.nest(without))
}
