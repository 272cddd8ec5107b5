package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A table of marginals has a sum over the worlds for each individual. Two rules
// keep that from costing n times as much as one sum. If the sum is a census,
// individuals with the same data have the same marginal. If it is a sweep, one pass
// forward and one back give them all.

// marginal lifts a sum over worlds that asks about an individual that an outer loop picks,
// and knows no more of it. Otherwise it returns nil.
func (p *planner) marginal(m term.Monoid, w, body *term.Term) *term.Term {
	question := term.Find(body, w, func(t *term.Term) bool {
		return (t.Op == term.Has || t.Op == term.ValueOf) && t.Args[0] == w && varies(t.Args[1]) && outside(t.Args[1], body, w)
	})
	if m != sum || question == nil {
		return nil
	}
	x, zero := question.Args[1], p.ZeroOf(body.Type)
	given := func(answer *term.Term) *term.Term {
		return p.Replace(body, map[*term.Term]*term.Term{question: answer}, w)
	}
	var inside *term.Term
	if question.Op == term.ValueOf {
		value := p.Element("value", p.Population(term.Range, w.Domain.Args[1]))
		if inside = p.withValue(w, x, value, given(value)); inside != nil {
			inside = p.individuals(sum, value, inside, false)
		}
	} else if in, out := p.withValue(w, x, p.Int(1), given(p.True)), p.withValue(w, x, p.Int(0), given(p.False)); in != nil && out != nil {
		inside = p.Add(in, out)
	}
	if inside == nil {
		return nil
	}
	present := p.InRange(x, w.Domain.Args[0])
	outsider := p.given(p.Not(present), given(p.ZeroOf(question.Type)), zero, func(t *term.Term) *term.Term { return p.overWorlds(m, w, t) })
	return p.If(present, inside, outsider)
}

// withValue sums body over the worlds w in which x has a value. It returns nil
// unless body is a function of the world times one of x and the value.
func (p *planner) withValue(w, x, value, body *term.Term) *term.Term {
	zero, own := p.ZeroOf(body.Type), slices.DeleteFunc(slices.Clone(p.Tuple(x, value).Free()), isParameter)
	if body == zero {
		return zero
	}
	guard := p.Forget(p.Support(sum, body), w)
	when := p.Support(sum, p.Assume(body, guard))
	factor, rest := p.factored(p.Assume(p.Assume(body, guard), when), own)
	if body = p.If(when, rest, zero); body.Uses(own...) || factor.Uses(w) || p.finite(factor) != p.True {
		return nil
	}
	s := p.newSweep(w, body, false)
	s.focus = []*term.Term{x, value}
	t := s.collect(body)
	if t == nil {
		return nil
	}
	t = s.unlessInfinite(s.total(sum, t), func() *term.Term {
		if w.Kind() != term.Set {
			return nil
		}
		t, _ := p.byChoices(sum, w, p.If(p.Eq(p.Indicator(p.Has(w, x)), value), body, zero))
		return t
	})
	if t == nil {
		return nil
	}
	return p.If(guard, p.Mul(factor, t), zero)
}

// factored returns the factors of t that use some of vars, and the others.
func (p *planner) factored(t *term.Term, vars []*term.Term) (with, without *term.Term) {
	with, without = p.Number(t.Type, 1), p.Number(t.Type, 1)
	switch {
	case !t.Uses(vars...):
		return with, t
	case t.Op != term.Mul:
		return t, without
	}
	for _, arg := range t.Args {
		a, b := p.factored(arg, vars)
		with, without = p.Mul(with, a), p.Mul(without, b)
	}
	return with, without
}

// marginals returns the weight of the sweep's focus, from the operands of a kernel.Sweep that fills b.
func (s *sweep) marginals(b *bag, cost string, operands []*term.Term) *term.Term {
	typ, sums := b.weight.Type, s.NewVar("sums", s.HandleOf("Sums"))
	when, worth := b.worth(func(i int) *term.Term { return s.FromInt64(s.sumAt(sums, i)) })
	zero := s.ZeroOf(typ)
	all := s.Kernel(s.HandleOf("*Marginal", typ), "Marginals", cost, s.steps,
		append(operands, zero, s.Closure(s.Int(1), []*term.Term{sums}, s.If(when, worth, zero), when))...)
	return s.Method(typ, all, "At", s.focus...)
}

// memoised returns the element at i of a table of n, with each loop in it run once
// for each group of like individuals.
func (p *planner) memoised(n, i, elem *term.Term) *term.Term {
	if !p.worlds {
		return elem
	}
	return p.Rewrite(elem, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(i) || !t.Is(term.Looping) {
			return t
		}
		repeats := false
		walkUsual(t, func(u *term.Term) bool {
			repeats = repeats || u.Uses(i) && (u.Op == term.Kernel || u.Op == term.Fold && len(turnsOf(u.Args[0])) > 0)
			return u.Uses(i)
		})
		if !repeats || t.Op == term.Tabulate {
			return t
		} else if t.Allocates() || t.Is(term.MaybeEmpty) || t.Kind() == term.Record {
			return nil
		}
		reads, ok := p.readsOf(i, t, func(v *term.Term) bool { return !isParameter(v) }, func(*term.Term) bool { return false })
		if !ok || slices.ContainsFunc(t.Free(), func(v *term.Term) bool { return v != i && !isParameter(v) }) || p.comparesWithInner(i, t) {
			return t
		}
		groups := p.groupsOf(n, reads)
		group := p.eachGroup(groups)
		size := group.Domain.Args[0]
		table := p.Kernel(p.ArrayOf(t.Type), "Table", "", size, p.ToInt64(size), p.ForEach(size, group, p.Subst(t, i, p.IntMethod(groups, "First", group))))
		return p.At(table, p.IntMethod(groups, "Of", i))
	})
}

// comparesWithInner reports whether t tells i from the individuals of its own loops.
func (p *planner) comparesWithInner(i, t *term.Term) bool {
	return term.Find(t, i, func(u *term.Term) bool {
		test, ok := p.Solve(u, i)
		return ok && varies(test.Value)
	}) != nil
}
