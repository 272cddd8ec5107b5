package exact

import (
	"slices"

	"github.com/liftgen/liftgen/internal/algebra"
	"github.com/liftgen/liftgen/internal/term"
)

// In a chain each turn reads the state that the last one left. The integral over all
// earlier turns is a function of that state, the message, and a loop can carry it if a
// few numbers describe it: a table for a finite state, or the coefficients of a
// family's terms. For normal draws that is Kalman's filter, in information form.

// A chain is a plate whose first turn has been taken.
type chain struct {
	turn                      // any later one
	states, olds []*term.Term // those of turn's locals and previous that are handed on
	first        []factor     // the message after the first turn
	size         *term.Term
}

// outOfChain takes out a plate whose turns read the one before, and then the other draws.
func (s *solver) outOfChain(fs []factor, draws []*term.Term, p plate) *term.Term {
	some, others := s.Less(s.Int(0), p.size), without(draws, p.members...)
	where := func(c *term.Term) []factor {
		return append(s.assume(fs, c), s.flatten(s.forbid(s.And(s.Bool(c.Uses(others...)), s.Not(c))))...)
	}
	none := s.Never
	if some != s.True {
		own, rest := partition(where(s.Not(some)), using(p.members...))
		own, data := partition(s.open(own), using(p.members...))
		none = s.solve(slices.Concat(rest, data, s.turnOf(own, p).outside), others)
	}
	if some.Uses(others...) { // a draw ends the loop
		return s.mix(s.passMessage(where(some), others, p), none)
	}
	return s.If(some, s.passMessage(where(some), others, p), none)
}

// passMessage is outOfChain for a plate that has a turn.
func (s *solver) passMessage(fs []factor, draws []*term.Term, p plate) *term.Term {
	finals := s.copies(p)
	atEnd := s.redraw(p, func(member int, turn *term.Term) *term.Term {
		if turn == s.Plus(p.size, -1) {
			return finals[member]
		}
		return nil
	})
	own, rest := partition(s.rewrite(fs, atEnd), using(p.members...))
	t := s.turnOf(own, p)
	rest = append(rest, t.outside...)
	c := chain{turn: t, size: p.size}
	last := map[*term.Term]*term.Term{}
	for i, x := range t.locals {
		if slices.ContainsFunc(t.body, using(t.previous[i])) || slices.ContainsFunc(rest, using(finals[i])) {
			c.states, c.olds, last[x] = append(c.states, x), append(c.olds, t.previous[i]), finals[i]
		}
	}
	opened, body := partition(t.body, using(c.states...))
	body = append(body, slices.DeleteFunc(s.open(opened), func(f factor) bool {
		isMark := f.weight.Op == term.Exists && variableOf(f.weight.Args[0]).Uses(c.states...)
		if isMark && (f.when != s.True || f.weight.Args[0].Op != term.Var) {
			s.refuse(f.site(), "the state that one turn hands to the next is not a few numbers")
		}
		return isMark
	})...)
	c.index = s.Element("i", s.Population(term.Range, s.Plus(p.size, -1)))
	c.body = s.substitute(body, t.index, s.Plus(c.index, 1))
	first := s.substitute(body, t.index, s.Int(0))
	for _, old := range c.olds {
		first = s.substitute(first, old, s.ZeroOf(old.Type))
	}

	// The draws that the chain starts from go into its first message, if nothing later reads them.
	later := slices.Concat(c.body, slices.DeleteFunc(slices.Clone(rest), func(f factor) bool { return !f.uses(finals...) }))
	early := slices.DeleteFunc(without(draws, s.result), func(x *term.Term) bool { return slices.ContainsFunc(later, using(x)) })
	var starts []*term.Term
	for _, x := range early {
		if slices.ContainsFunc(first, using(x)) {
			_, linked, _ := connected(slices.Concat(first, rest), early, x)
			starts = append(without(starts, linked...), linked...)
		}
	}
	before, rest := partition(rest, using(starts...))
	c.first, before = partition(s.factors(s.solve(slices.Concat(before, first), slices.Concat(starts, without(t.locals, c.states...)))), using(c.states...))

	var message *term.Term
	if slices.ContainsFunc(c.states, isContinuous) {
		message = s.carryCoefficients(c)
	} else {
		message = s.carryTable(c)
	}
	rest, draws = slices.Concat(rest, before, s.factors(s.Substitution(last)(message))), without(draws, starts...)
	for _, x := range c.states {
		s.note(x, "is handed from turn to turn as a message")
		rest, draws = append(rest, s.exists(last[x])), append(draws, last[x])
	}
	return s.solve(rest, draws)
}

// step returns the message after a turn, given the one before it.
func (s *solver) step(c chain, message *term.Term) []factor {
	back := map[*term.Term]*term.Term{}
	fs := slices.Clone(c.body)
	for i, x := range c.states {
		back[x], fs = c.olds[i], append(fs, s.exists(c.olds[i]))
	}
	fs = append(s.factors(s.Substitution(back)(message)), fs...)
	return s.open(s.factors(s.solve(fs, slices.Concat(without(c.locals, c.states...), c.olds))))
}

// carryTable returns the last message of a chain whose state is finite.
func (s *solver) carryTable(c chain) *term.Term {
	k := s.NewVar("state", term.IntType)
	index, count, values := s.Int(0), s.Int(1), map[*term.Term]*term.Term{}
	var limits []factor
	for _, x := range c.states {
		size := s.sizeOf(x)
		if size == nil {
			s.refuse(s.latents[x].site, "%s is handed from turn to turn, and has no end of values", s.latents[x].name)
		}
		digit, value := x, k
		if len(c.states) > 1 {
			value = s.Binary(term.Mod, s.Binary(term.Div, k, count), size)
		}
		if x.Kind() == term.Bool {
			digit, value = s.Indicator(x), s.Eq(value, s.Int(1))
		} else {
			limits = append(limits, s.forbid(s.Not(s.InRange(x, size))))
		}
		index, count, values[x] = s.Add(index, s.Mul(count, digit)), s.Mul(count, size), value
	}
	tabulate := func(fs []factor) *term.Term {
		return s.Tabulate(s.ArrayOf(term.RealType), count, k, s.Exp(s.Substitution(values)(s.close(fs))))
	}
	message := func(table *term.Term) *term.Term {
		unreached := s.forbid(s.And(s.Not(s.dead(limits)), s.Eq(s.At(table, index), s.Zero)))
		return s.Add(s.weight(append(limits, unreached)...), s.weighs(s.Log(s.At(table, index))))
	}
	old := s.NewVar("message", s.ArrayOf(term.RealType))
	next := tabulate(s.step(c, message(old)))
	return message(s.Proj(s.Iterate([]*term.Term{c.index, old}, []*term.Term{tabulate(c.first)}, s.False, []*term.Term{next}, nil), 1))
}

// maxRounds bounds the search for the terms that a message comes to have.
const maxRounds = 4

// carryCoefficients returns the last message of a chain whose state is continuous.
func (s *solver) carryCoefficients(c chain) *term.Term {
	forbidden, first := s.asSeries(c, s.open(c.first))
	shapes := []*term.Term{s.One}
	grow := func(series algebra.Series) (grown bool) {
		for _, u := range series {
			if !slices.Contains(shapes, u.Shape) {
				shapes, grown = append(shapes, u.Shape), true
			}
		}
		return grown
	}
	grow(first)
	message := func(coefs []*term.Term) *term.Term {
		log := s.Zero
		for i, shape := range shapes {
			log = s.Sum(log, s.Product(coefs[i], shape))
		}
		return s.Add(s.weight(s.forbid(forbidden)), s.weighs(log))
	}
	for range maxRounds {
		var olds, inits, nexts []*term.Term
		for range shapes {
			olds = append(olds, s.NewVar("coefficient", term.RealType))
		}
		stillForbidden, next := s.asSeries(c, s.step(c, message(olds)))
		if stillForbidden != forbidden || slices.ContainsFunc(next, func(u algebra.Summand) bool { return u.Shape.Uses(append(olds, c.index)...) }) {
			break
		} else if grow(next) {
			continue
		}
		for _, shape := range shapes {
			inits, nexts = append(inits, s.Coef(first, shape)), append(nexts, s.Coef(next, shape))
		}
		return message(s.recur(c, olds, inits, nexts))
	}
	x := s.latents[c.states[0]]
	s.refuse(x.site, "the distribution of %s is of no one family from turn to turn", x.name)
	return nil
}

// asSeries returns the states that a message forbids, and its terms in all continuous draws.
func (s *solver) asSeries(c chain, message []factor) (forbidden *term.Term, log algebra.Series) {
	forbidden, dead := s.False, s.False
	var weights []factor
	for _, f := range message {
		switch {
		case holds(f.weight, term.Given, term.Exists) || slices.ContainsFunc(c.states, func(x *term.Term) bool { return !isContinuous(x) }):
			s.refuse(f.site(), "the state that one turn hands to the next has no density; give each part of it some noise, or a prior")
		case s.forbids(f) && len(s.continuousIn(s.weight(f))) > 0:
			forbidden = s.Or(forbidden, s.ever(f))
		case s.forbids(f):
			dead = s.Or(dead, s.ever(f))
		default:
			weights = append(weights, f)
		}
	}
	whole := s.Add(s.close(weights), s.Only(dead, s.Never))
	log = s.Expand(whole, s.continuousIn(whole)...)
	if i := slices.IndexFunc(log, func(u algebra.Summand) bool { return u.When != s.True }); i >= 0 {
		s.refuse(log[i].When.Top().Site, "this test cuts the state that one turn hands to the next into more and more pieces")
	}
	return forbidden, log
}

// maxRigorous is the most coefficients whose errors are carried as they are.
const maxRigorous = 3

// recur returns the last values of a chain's coefficients.
//
// A ball forgets how its error goes with those of others, so in two dimensions the
// radii grow with each turn, even though a filter damps the true errors. There each
// turn starts from the midpoints, and the errors that the turns add are totalled.
func (s *solver) recur(c chain, olds, inits, nexts []*term.Term) (lasts []*term.Term) {
	n := len(olds)
	part := func(name string, t *term.Term) *term.Term {
		return s.Node(term.Special, term.RealType, term.Attr{Text: name}, t)
	}
	for i := 0; i < n && n > maxRigorous; i++ {
		drift := s.NewVar("drift", term.RealType)
		olds, inits, nexts = append(olds, drift), append(inits, s.Zero), append(nexts, s.Add(drift, part("Spread", nexts[i])))
		nexts[i] = part("Midpoint", nexts[i])
	}
	loop := s.Iterate(append([]*term.Term{c.index}, olds...), inits, s.False, nexts, nil)
	for i := range n {
		if lasts = append(lasts, s.Proj(loop, 1+i)); n > maxRigorous {
			lasts[i] = s.Node(term.Stored, term.RealType, term.Attr{}, s.Add(lasts[i], s.Mul(s.Proj(loop, 1+n+i), s.Real(driftMargin))))
		}
	}
	return lasts
}

// driftMargin allows for one coefficient's errors passing to the others.
const driftMargin = 1 << 20
