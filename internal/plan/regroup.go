package plan

import "github.com/liftgen/liftgen/internal/term"

// These rules take the turns of a loop in another order: by the value that an
// assignment gives each individual, or by the individual that each points at.

// asMembership reads the test f.At(x) == v as "x is among those with value v".
func (p *planner) asMembership(atom, x *term.Term) *term.Term {
	if !isIntTest(atom) || atom.Op != term.Eq {
		return atom
	}
	for _, part := range p.Linear(atom.Args[0]).Parts {
		if value := part.Term; value.Op == term.ValueOf && value.Args[0].IsWorld() && value.Uses(x) {
			v := p.NewVar("v", term.IntType)
			if test, ok := p.Solve(p.Replace(atom, map[*term.Term]*term.Term{value: v}, x), v); ok && !test.Value.Uses(x) {
				return p.And(test.When, p.Has(p.Preimage(value.Args[0], test.Value), value.Args[1]))
			}
		}
	}
	return atom
}

// byValue lifts a fold whose body counts those with the same value as x, or returns nil.
func (p *planner) byValue(m term.Monoid, x, body *term.Term) *term.Term {
	same := term.Find(body, x, func(t *term.Term) bool { return t.Op == term.Preimage })
	if same == nil {
		return nil
	}
	value := term.Find(same, x, func(t *term.Term) bool {
		return t.Op == term.ValueOf && t.Args[0].IsWorld() && !term.Asks(t.Args[1], x)
	})
	if value == nil {
		return nil
	}
	return p.overValues(m, x, body, value)
}

// overValues folds over each value of an assignment, and within that over the x
// for which the term value is that.
func (p *planner) overValues(m term.Monoid, x, body, value *term.Term) *term.Term {
	assignment, who, identity := value.Args[0], value.Args[1], p.Identity(m, body.Type)
	v := p.Element("value", p.Population(term.Range, assignment.Domain.Args[1]))
	inside, has := p.InRange(who, assignment.Domain.Args[0]), p.Has(p.Preimage(assignment, v), who)
	each := p.Assume(p.Replace(body, map[*term.Term]*term.Term{value: v}, x), p.And(inside, has))
	others := p.If(inside, identity, p.Replace(p.Assume(body, p.Not(inside)), map[*term.Term]*term.Term{value: p.Int(-1)}, x))
	return p.Combine(m, p.individuals(m, v, p.individuals(m, x, p.If(has, each, identity), false), false), p.individuals(m, x, others, false))
}

// byTarget lifts a fold whose body asks a set about some target(x), as in
// dark.Has(rackOf[x]), or returns nil. The turns that share a target are folded
// beforehand for either answer, which leaves a loop over the targets.
func (p *planner) byTarget(m term.Monoid, x, body *term.Term) *term.Term {
	has := term.Find(body, x, func(t *term.Term) bool { return t.Op == term.Has })
	if has == nil || !has.Args[0].IsWorld() || !outside(p.Subst(has, x, p.anyone), body, x) {
		return nil
	}
	set, target, identity := has.Args[0], has.Args[1], p.Identity(m, body.Type)
	given := func(member bool) *term.Term {
		return p.Replace(body, map[*term.Term]*term.Term{has: p.Bool(member)}, x)
	}
	if _, _, affine := p.Affine(target, x); affine || term.Asks(p.Tuple(target, given(true), given(false)), x) || isAround(target, x, set) {
		return nil
	}
	r := p.Element("target", p.Population(term.Range, set.Domain.Args[0]))
	sharing := func(member bool) *term.Term {
		return p.individuals(m, x, p.If(p.Eq(target, r), given(member), identity), false)
	}
	return p.Combine(m,
		p.individuals(m, r, p.If(p.Has(set, r), sharing(true), sharing(false)), false),
		p.individuals(m, x, p.If(p.InRange(target, set.Domain.Args[0]), identity, given(false)), false))
}

// isAround reports whether target is a neighbour of x on a ring of the world's individuals.
func isAround(target, x, world *term.Term) bool {
	return (target.Op == term.Rem || target.Op == term.Mod) && target.Args[1] == world.Domain.Args[0] && !readsData(target, x) && target.Args[0] != x
}
