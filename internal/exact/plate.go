package exact

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A plate is the draws that one loop makes, and that are taken out together. If
// each factor reads those of one turn only, the integral of the product over the
// turns is the product of the integrals.
type plate struct {
	members []*term.Term
	size    *term.Term // nil if only named turns are left
}

// drawsIn returns the places where a factor reads one of vars in some turn.
func drawsIn(f factor, vars ...*term.Term) (draws []*term.Term) {
	visit := func(t *term.Term) bool {
		if t.Op == term.Drawn && slices.Contains(vars, t.Args[0]) && !slices.Contains(draws, t) {
			draws = append(draws, t)
		}
		return t.Uses(vars...)
	}
	for _, i := range f.over {
		term.Walk(i.Domain, visit)
	}
	term.Walk(f.when, visit)
	term.Walk(f.weight, visit)
	return draws
}

// turnsIn returns the turns of the outermost loop in which a factor reads vars.
func turnsIn(f factor, vars ...*term.Term) (turns []*term.Term) {
	for _, draw := range drawsIn(f, vars...) {
		if !slices.Contains(turns, draw.Args[1]) {
			turns = append(turns, draw.Args[1])
		}
	}
	return turns
}

func isPlate(fs []factor, x *term.Term) bool {
	return slices.ContainsFunc(fs, func(f factor) bool { return len(drawsIn(f, x)) > 0 })
}

// isAddedUp reports whether some factor reads x in a loop of its own, as it does a total.
func isAddedUp(fs []factor, x *term.Term) bool {
	return slices.ContainsFunc(fs, func(f factor) bool { return addsUp(f, x) })
}

func addsUp(f factor, vars ...*term.Term) bool {
	return slices.ContainsFunc(turnsIn(f, vars...), func(turn *term.Term) bool {
		return slices.ContainsFunc(turn.Free(), func(v *term.Term) bool { return !f.uses(v) })
	})
}

// turnsOf returns the number of turns in which x may be drawn, or nil.
func (s *solver) turnsOf(fs []factor, x *term.Term) (n *term.Term) {
	for _, f := range fs {
		if op := f.weight.Op; op != term.Draws && op != term.Exists || f.weight.Args[0].Op != term.Drawn || f.weight.Args[0].Args[0] != x {
			continue
		}
		if turn := f.weight.Args[0].Args[1]; slices.Contains(f.over, turn) && n == nil {
			n = turn.Domain.Args[0]
		} else if slices.Contains(f.over, turn) {
			n = s.Max(n, turn.Domain.Args[0])
		}
	}
	return n
}

// plateOf returns x with the draws that factors read in the same turn, or the one before or after.
func (s *solver) plateOf(fs []factor, draws []*term.Term, x *term.Term) plate {
	p := plate{[]*term.Term{x}, s.turnsOf(fs, x)}
	near := func(i, j *term.Term) bool { return i == j || s.Plus(i, 1) == j || s.Plus(j, 1) == i }
	for i := 0; i < len(p.members); i++ {
		for _, f := range fs {
			for _, turn := range turnsIn(f, p.members[i]) {
				for _, draw := range drawsIn(f, without(draws, p.members...)...) {
					y := draw.Args[0]
					if near(turn, draw.Args[1]) && !slices.Contains(p.members, y) && s.turnsOf(fs, y) == p.size && (isAddedUp(fs, x) || !isAddedUp(fs, y)) {
						p.members = append(p.members, y)
					}
				}
			}
		}
	}
	return p
}

// outOfLoop takes out x, which a loop draws, and then the other draws.
func (s *solver) outOfLoop(fs []factor, draws []*term.Term, x *term.Term, dead deadEnds) *term.Term {
	p := s.plateOf(fs, draws, x)
	s.Site = s.latents[x].site
	own, rest := partition(fs, using(p.members...))
	var named *term.Term
	isChain := false
	for _, f := range own {
		loose := 0
		for _, turn := range turnsIn(f, p.members...) {
			if turn.Uses(f.over...) {
				loose++
			} else if named == nil {
				named = turn
			}
		}
		isChain = isChain || loose > 1
	}
	if i := slices.IndexFunc(fs, func(f factor) bool { return isMixture(f) && f.uses(x) && holds(f.weight, term.Exists) }); i >= 0 {
		return s.distribute(fs, i, draws, func(fs []factor) *term.Term { return s.solve(fs, draws) })
	} else if extra := s.extraTurn(own, p); extra != nil && slices.ContainsFunc(own, func(f factor) bool { return addsUp(f, p.members...) }) {
		s.refuse(s.Site, "the draws of %s are added up, and a draw ends their loop", s.latents[x].name)
	} else if extra != nil {
		named, isChain = extra, false
	}
	switch {
	case isAddedUp(own, x):
		return s.outOfTotals(fs, draws, p)
	case isChain && p.size != nil:
		moves := slices.Concat([]move{func() *term.Term { return s.outOfChain(fs, draws, p) }}, s.solveEachTurn(fs, draws, p))
		if isContinuous(x) {
			moves = append(moves, func() *term.Term { return s.outOfTotals(fs, draws, p) })
		}
		return s.first(moves...)
	case named != nil && holds(named, term.Drawn):
		s.refuse(s.Site, "other draws of the loop choose the turn in which %s is read", s.latents[x].name)
	case named != nil:
		peeled, copies := s.peel(own, p, named)
		return s.search(append(rest, peeled...), slices.Concat(draws, copies), dead)
	case p.size == nil:
		s.refuse(s.Site, "liftgen cannot tell in which turns %s is drawn", s.latents[x].name)
	}
	turn := s.turnOf(own, p)
	inner := s.factors(s.solve(turn.body, turn.locals))
	for _, f := range inner {
		rest = append(rest, s.factors(s.weight(factor{slices.Insert(slices.Clone(f.over), 0, turn.index), f.when, f.weight}))...)
	}
	return s.search(append(rest, turn.outside...), without(draws, p.members...), dead)
}

// extraTurn returns a turn in which a member is drawn and that may be none of the
// plate's, as the one that ends a loop is. It returns nil if there is none.
func (s *solver) extraTurn(fs []factor, p plate) *term.Term {
	for _, f := range fs {
		if op := f.weight.Op; p.size == nil || op != term.Draws && op != term.Exists || f.weight.Args[0].Op != term.Drawn {
			continue
		}
		draw := f.weight.Args[0]
		if turn := draw.Args[1]; slices.Contains(p.members, draw.Args[0]) && !turn.Uses(f.over...) && s.Decide(s.InRange(turn, p.size), f.when) != s.True {
			return turn
		}
	}
	return nil
}

// solveEachTurn returns the moves that take a member out by an equation that every turn has.
func (s *solver) solveEachTurn(fs []factor, draws []*term.Term, p plate) (moves []move) {
	for _, x := range p.members {
		own, rest := partition(fs, using(x))
		own = s.open(own)
		marks, own := partition(own, func(f factor) bool { return f.weight.Op == term.Exists && variableOf(f.weight.Args[0]) == x })
		everyTurn := func(f factor) bool {
			draws := drawsIn(f, x)
			return f.when == s.True && len(f.over) == 1 && f.over[0].Domain.Args[0] == p.size && len(draws) == 1 && slices.Equal(draws[0].Args[1:], f.over)
		}
		at := slices.IndexFunc(own, func(f factor) bool { return isDirac(f) && everyTurn(f) })
		if at < 0 || len(marks) != 1 || !everyTurn(marks[0]) {
			continue
		}
		moves = append(moves, func() *term.Term {
			f, one := own[at], plate{members: []*term.Term{x}}
			local := s.newLatent(x)
			roots := s.roots(s.redraw(one, func(int, *term.Term) *term.Term { return local })(f.weight.Args[0]), local)
			if len(roots) != 1 {
				s.refuse(f.site(), "this has several solutions in each turn")
			}
			solved := s.redraw(one, func(_ int, turn *term.Term) *term.Term { return s.Subst(roots[0].value, f.over[0], turn) })
			others := s.rewrite(slices.Concat(own[:at], own[at+1:]), func(t *term.Term) *term.Term { return s.decide(solved(t)) })
			for i, g := range others {
				if isDirac(g) { // so that what has cancelled is not taken to be read
					others[i].weight = s.Like(g.weight, s.Sum(g.weight.Args[0]))
				}
			}
			return s.solve(slices.Concat(rest, others, s.flatten(factor{f.over, s.True, roots[0].weight})), without(draws, x))
		})
	}
	return moves
}

// redraw replaces the draws of a plate. to gets the member and its first turn, and returns
// what stands for it there, or nil. That keeps the turns of inner loops, if it is a variable.
func (s *solver) redraw(p plate, to func(member int, turn *term.Term) *term.Term) func(*term.Term) *term.Term {
	return s.Rewriter(func(t *term.Term, redraw func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Uses(p.members...):
			return t
		case t.Op != term.Drawn || !slices.Contains(p.members, t.Args[0]):
			return nil
		}
		u := to(slices.Index(p.members, t.Args[0]), t.Args[1])
		if u == nil || u.Op != term.Var || len(t.Args) == 2 {
			return u
		}
		args := []*term.Term{u}
		for _, turn := range t.Args[2:] {
			args = append(args, redraw(turn))
		}
		return s.Like(t, args...)
	})
}

// copies returns a new draw for each member of a plate, as it is in one turn.
func (s *solver) copies(p plate) (all []*term.Term) {
	for _, x := range p.members {
		y := s.newLatent(x)
		if l := s.latents[y]; x.Kind() == term.Int && l.prior != nil {
			l.size, l.prior = s.greatestSize(x), nil
		}
		all = append(all, y)
	}
	return all
}

// greatestSize returns the most values that an Int draw has in any turn, or nil.
func (s *solver) greatestSize(x *term.Term) *term.Term {
	l := s.latents[x]
	if l.prior == nil {
		return l.size
	}
	size := s.sizeOf(l.prior.Args[0])
	if size != nil {
		size = s.rangeOf(size)[upper]
	}
	for _, turn := range slices.Backward(l.prior.Args[0].Args) {
		if size != nil && turn.Domain != nil && size.Uses(turn) {
			size = s.Max(s.Int(0), s.Fold(term.Monoid{Op: term.Max}, turn, size))
		}
	}
	return size
}

// peel gives the draws of one turn variables of their own.
func (s *solver) peel(fs []factor, p plate, named *term.Term) (peeled []factor, copies []*term.Term) {
	copies = s.copies(p)
	for _, f := range fs {
		cases := []factor{f}
		for _, turn := range turnsIn(f, p.members...) {
			same := s.Eq(turn, named)
			redraw := s.redraw(p, func(member int, at *term.Term) *term.Term {
				if at == turn {
					return copies[member]
				}
				return nil
			})
			for i, c := range cases {
				cases = append(cases, s.mapFactor(factor{c.over, s.And(c.when, same), c.weight}, redraw))
				cases[i].when = s.And(c.when, s.Not(same))
			}
		}
		peeled = append(peeled, s.factors(s.decide(s.weight(cases...)))...)
	}
	return peeled, copies
}

// A turn is any one turn of a plate.
type turn struct {
	index *term.Term
	// locals stand for the members in this turn, and previous in the one before.
	locals, previous []*term.Term
	body             []factor
	// outside are the factors, or the parts of them, that turn out to read no member.
	outside []factor
}

// turnOf hands each factor to the last turn whose draws it reads.
func (s *solver) turnOf(fs []factor, p plate) turn {
	t := turn{index: s.Element("i", s.Population(term.Range, p.size)), locals: s.copies(p), previous: s.copies(p)}
	for _, f := range fs {
		turns := turnsIn(f, p.members...)
		last := turns[0]
		if len(turns) == 2 && s.Plus(last, 1) == turns[1] {
			last = turns[1]
		} else if len(turns) > 2 || len(turns) == 2 && s.Plus(turns[1], 1) != last || last.Uses(p.members...) {
			s.refuse(f.site(), "this ties together the draws of turns that are not neighbours")
		}
		when := f.when
		if last.Op == term.Import { // a key, which other tests may compare too
			when = s.Replace(when, map[*term.Term]*term.Term{last: t.index}, last.Free()...)
		}
		local := s.mapFactor(factor{f.over, s.And(when, s.Eq(last, t.index)), f.weight}, s.redraw(p, func(member int, turn *term.Term) *term.Term {
			if turn == last || turn == t.index {
				return t.locals[member]
			}
			return t.previous[member]
		}))
		t.body = append(t.body, s.factors(s.decide(s.weight(local)))...)
		if beyond := s.Not(s.InRange(last, p.size)); s.And(f.when, beyond) != s.False && f.weight.Op != term.Exists {
			t.outside = append(t.outside, s.beyond(f, p, last)...)
		}
	}
	return t
}

// beyond returns the part of a factor in which its turn is none of the plate's. It reads no draw there.
func (s *solver) beyond(f factor, p plate, turn *term.Term) (all []factor) {
	if f.weight.Op == term.Draws && slices.Contains(p.members, variableOf(f.weight.Args[0])) {
		return nil
	}
	unread := s.redraw(p, func(member int, _ *term.Term) *term.Term { return s.ZeroOf(p.members[member].Type) })
	before := s.Less(turn, s.Int(0))
	if s.Less(turn, s.Int(-1)) == s.False { // so that a loop is seen to have one such turn
		before = s.Eq(turn, s.Int(-1))
	}
	for _, c := range []*term.Term{before, s.And(s.Not(before), s.LessEq(p.size, turn))} {
		part := factor{f.over, s.And(s.Assume(f.when, c), c), s.Assume(f.weight, c)}
		all = append(all, s.factors(s.weight(s.mapFactor(part, unread)))...)
	}
	return all
}

// maxUnrolled is the most turns of a loop whose draws may each get a variable.
const maxUnrolled = 16

// unrollLoop returns the move that writes out a short loop's draws.
func (s *solver) unrollLoop(fs []factor, draws []*term.Term) []move {
	for _, x := range draws {
		size := s.turnsOf(fs, x)
		if size == nil {
			continue
		}
		if n, ok := size.Int64(); ok && n <= maxUnrolled {
			if p := s.plateOf(fs, draws, x); s.extraTurn(fs, p) == nil {
				return []move{func() *term.Term { return s.unrolled(fs, draws, p, n) }}
			}
		}
	}
	return nil
}

func (s *solver) unrolled(fs []factor, draws []*term.Term, p plate, n int64) *term.Term {
	var copies [][]*term.Term
	for turn := range n {
		copies = append(copies, s.copies(p))
		for _, y := range copies[turn] {
			s.latents[y].order += int(turn) * len(s.latents)
		}
	}
	draws = append(without(draws, p.members...), slices.Concat(copies...)...)
	return s.solve(s.rewrite(fs, s.Rewriter(func(t *term.Term, unroll func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Uses(p.members...):
			return t
		case t.Op == term.Drawn && slices.Contains(p.members, t.Args[0]):
			value := s.ZeroOf(t.Type)
			for turn := range n {
				one := copies[turn][slices.Index(p.members, t.Args[0])]
				if len(t.Args) > 2 {
					one = s.Map(s.Like(t, slices.Concat([]*term.Term{one}, t.Args[2:])...), unroll)
				}
				if turn == 0 {
					value = one
				}
				value = s.If(s.Eq(unroll(t.Args[1]), s.Int(turn)), one, value)
			}
			return value
		case t.Op == term.Fold && t.Args[0].Op == term.Range:
			if turns, ok := t.Args[0].Args[0].Int64(); ok && turns <= maxUnrolled {
				all := s.Identity(t.MonoidOf(), t.Type)
				for i := range turns {
					all = s.Combine(t.MonoidOf(), all, unroll(s.Subst(t.Args[1], t.Vars[0], s.Int(i))))
				}
				return all
			}
		}
		return nil
	})), draws)
}
