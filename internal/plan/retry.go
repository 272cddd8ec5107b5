package plan

import "github.com/liftgen/liftgen/internal/term"

// These rules put the tests of a body that has no switch table in a form that may have one.

// byNestedTests lifts a fold that compares the result of one test on x in another,
// or returns nil.
func (p *planner) byNestedTests(m term.Monoid, x, body *term.Term) *term.Term {
	if readsData(body, x) || term.Asks(body, x) {
		return nil
	}
	exposed := p.expose(x, body)
	flat := p.unnested(x, exposed)
	if flat == exposed {
		return nil
	}
	y, population, aligned := p.align(x, flat)
	return p.switchTable(m, y, population, aligned)
}

// unnested takes the tests on x out of the operands of other tests, where the
// sizes of an inner loop's classes leave them.
func (p *planner) unnested(x, body *term.Term) *term.Term {
	return p.Rewrite(body, func(t *term.Term, unnest func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(x) || len(t.Vars) > 0 {
			return t
		} else if !isIntTest(t) {
			return nil
		}
		choice := choiceIn(t, x)
		if choice == nil {
			return t
		}
		with := func(u *term.Term) *term.Term { return unnest(p.Replace(t, map[*term.Term]*term.Term{choice: u}, x)) }
		return p.If(unnest(choice.Args[0]), with(choice.Args[1]), with(choice.Args[2]))
	})
}

// choiceIn returns a part of t that chooses between two Ints by a test on x, or nil.
func choiceIn(t, x *term.Term) *term.Term {
	if t.Is(term.Looping) {
		return nil
	}
	return term.Find(t, x, func(u *term.Term) bool {
		return u.Op == term.If && u.Kind() == term.Int && !maybeEmpty(u) && u.Args[0].Uses(x)
	})
}

// byCuts lifts a fold that cannot take its named individuals out of a period
// again, by cutting the population on both sides of each. Otherwise it returns nil.
func (p *planner) byCuts(m term.Monoid, x, body *term.Term) *term.Term {
	if !m.Idempotent() || readsData(body, x) || term.Asks(body, x) || term.Find(body, x, isDivision) == nil {
		return nil
	}
	body = p.unnested(x, p.expose(x, body))
	cuts := map[*term.Term]*term.Term{}
	for _, atom := range p.testsOn(x, body).equals {
		test, _ := p.Solve(atom, x)
		cuts[atom] = p.And(test.When, p.LessEq(test.Value, x), p.LessEq(x, test.Value))
	}
	if len(cuts) == 0 {
		return nil
	}
	y, population, aligned := p.align(x, p.Replace(body, cuts, x))
	return p.switchTable(m, y, population, aligned)
}
