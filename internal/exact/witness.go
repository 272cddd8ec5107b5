package exact

import (
	"cmp"
	"math"
	"slices"

	"github.com/liftgen/liftgen/internal/density"
	"github.com/liftgen/liftgen/internal/term"
)

// This file asks whether something happens in any run.

// reached returns a condition that holds if some run meets a failure. It is True unless that reads
// the state of a chain, where not every state need occur in every turn. There it asks
// whether the failure has any probability, by the draws alone.
func (s *solver) reached(fs []factor, failure factor) *term.Term {
	isState := func(x *term.Term) bool {
		prior := s.latents[x].prior
		return prior != nil && (prior.Text == copied || s.Tuple(prior.Args[1:]...).Uses(x))
	}
	if !slices.ContainsFunc(s.latentsIn(failure.when), isState) {
		return s.True
	}
	return cmp.Or(s.quietly(func() *term.Term {
		fs, _ := partition(fs, func(f factor) bool { return f.weight.Op == term.Draws })
		fails := failure.when
		if failure.inLoop() { // so the loop carries one more flag
			flag, i := s.addLatent(s.NewVar("failed", term.BoolType)), failure.over[0]
			after := func(turns *term.Term) *term.Term {
				return s.And(s.Less(s.Int(0), turns), s.Node(term.Drawn, term.BoolType, term.Attr{}, flag, s.Plus(turns, -1)))
			}
			now := s.Or(after(i), s.ever(factor{failure.over[1:], failure.when, s.Zero}))
			draw := s.Node(term.Draws, term.RealType, term.Attr{Text: copied}, s.Node(term.Drawn, term.BoolType, term.Attr{}, flag, i), now)
			fs, fails = append(fs, factor{failure.over[:1], s.True, draw}), after(i.Domain.Args[0])
		}
		fs = s.withoutUnread(append(fs, s.flatten(s.forbid(s.Not(fails)))...), s.draws())
		stuck := s.False // a draw that has no value takes its runs' probability with it
		for _, f := range fs {
			if !isStatement(f) || f.weight.Text == copied || f.weight.Args[0].Kind() == term.Bool {
				continue
			}
			size := density.Of(s.Algebra, f.weight).Size()
			if size == nil {
				return s.True
			}
			some, _ := s.witness(factor{f.over, s.And(f.when, s.Less(size, s.Int(1))), s.Zero})
			stuck = s.Or(stuck, s.ever(some))
		}
		weight := s.solve(fs, s.draws())
		if holds(weight, term.Subsets, term.Assignments) { // which the planner may refuse
			return s.True
		}
		return s.aside(s.Or(stuck, s.Not(s.Eq(s.close(s.factors(weight)), s.Never))))
	}), s.True)
}

// possible returns a condition without draws that holds if c does in any run.
func (s *solver) possible(c *term.Term) *term.Term {
	f, _ := s.witness(factor{nil, c, s.Zero})
	return s.ever(f)
}

// witness returns f with a loop over the values of each draw. It leaves out the
// tests of those that have too many, and reports whether there were any.
func (s *solver) witness(f factor) (_ factor, loose bool) {
	for f = s.overAllTurns(f); ; {
		both := s.Tuple(f.when, f.weight)
		var u *term.Term
		term.Walk(both, func(t *term.Term) bool {
			isDraw := s.latents[variableOf(t)] != nil || t.Op == term.Fold && t.Kind() == term.Int && s.isLatent(t)
			if u == nil && isDraw && s.isFree(t, both) && (t.Kind() == term.Bool || t.Kind() == term.Int && !slices.Contains(s.limitsOf(t), nil)) {
				u = t
			}
			return u == nil && s.isLatent(t) && t.Op != term.Drawn
		})
		if u == nil {
			break
		}
		with := func(value *term.Term) factor {
			return s.mapFactor(f, func(t *term.Term) *term.Term { return s.Replace(t, map[*term.Term]*term.Term{u: value}, u.Free()...) })
		}
		if u.Kind() == term.Bool {
			yes, no := with(s.True), with(s.False)
			f.when, f.weight = s.Or(yes.when, no.when), s.If(yes.when, yes.weight, no.weight)
			continue
		}
		limits := s.rangeOf(u)
		if u.Op == term.Var {
			f.when = s.And(f.when, s.Less(u, s.sizeOf(u)))
		}
		k := s.Element("k", s.Population(term.Range, s.Max(s.Int(1), s.Plus(s.Sub(limits[upper], limits[lower]), 1))))
		f = with(s.Add(k, limits[lower]))
		f.over = append(slices.Clip(f.over), k)
	}
	for _, atom := range term.Atoms(f.when) {
		yes, no := s.Restrict(f.when, atom), s.Restrict(f.when, s.Not(atom))
		switch {
		case !s.isLatent(atom):
		case atom.Op == term.Fold && atom.Monoid == term.Or && !s.isLatent(atom.Args[0]):
			inner, isLoose := s.witness(factor{atom.Vars, atom.Args[1], s.Zero})
			f.when, loose = s.Or(no, s.And(yes, s.ever(inner))), loose || isLoose
		case atom.Op == term.Less && atom.Args[0].Kind() == term.Real && s.Sign(s.Minus(atom.Args[0], atom.Args[1])) != 0:
			f.when = map[int]*term.Term{+1: no, -1: yes}[s.Sign(s.Minus(atom.Args[0], atom.Args[1]))]
		default:
			f.when, loose = s.Or(yes, no), true
		}
	}
	if s.isLatent(f.weight) {
		f.weight = s.Real(math.NaN())
	}
	return f, loose
}

// overAllTurns gives each of f's loops that runs up to a draw the most turns that it can have.
func (s *solver) overAllTurns(f factor) factor {
	for n := range f.over {
		i := f.over[n]
		if !s.isLatent(i.Domain) {
			continue
		}
		turns := i.Domain.Args[0]
		most := s.rangeOf(turns)[upper]
		if most == nil && s.Tuple(f.when, f.weight).Uses(i) {
			s.refuse(f.site(), "this is read in a loop whose length has no bound")
		}
		wider := s.Element(i.Name, s.Population(term.Range, cmp.Or(most, s.Int(1))))
		f.over = slices.Concat(f.over[:n], []*term.Term{wider}, f.over[n+1:])
		f = s.mapFactor(f, s.Substitution(map[*term.Term]*term.Term{i: wider}))
	}
	return f
}

func (s *solver) limitsOf(t *term.Term) []*term.Term {
	limits := s.rangeOf(t)
	return limits[:]
}
