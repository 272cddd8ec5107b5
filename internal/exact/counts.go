package exact

import (
	"cmp"
	"slices"

	"github.com/liftgen/liftgen/internal/density"
	"github.com/liftgen/liftgen/internal/term"
)

// outOfTotals takes out a plate whose draws are added up, and then the other draws.
func (s *solver) outOfTotals(fs []factor, draws []*term.Term, p plate) *term.Term {
	if p.size == nil {
		s.refuse(s.Site, "liftgen cannot tell in which turns %s is drawn", s.latents[p.members[0]].name)
	}
	own, rest := partition(fs, using(p.members...))
	others := without(draws, p.members...)
	with := func(out func([]factor, plate) ([]factor, []*term.Term)) move {
		return func() *term.Term {
			fs, added := out(own, p)
			return s.solve(slices.Concat(rest, fs), slices.Concat(others, added))
		}
	}
	if fs, total := s.asOneDraw(own, p); total != nil {
		return s.solve(append(rest, fs...), append(others, total))
	} else if slices.ContainsFunc(p.members, isContinuous) {
		return s.first(append(s.solveEachTurn(fs, draws, p), with(s.asGaussian))...)
	}
	needsTable := slices.ContainsFunc(others, func(x *term.Term) bool { return isContinuous(x) || x == s.result })
	asCount := func(fs []factor, p plate) ([]factor, []*term.Term) { return s.asCount(fs, p, needsTable) }
	return s.first(with(asCount), with(s.asWorlds))
}

// asOneDraw makes one draw of the sum of a plate's, if that is all that is read of them
// and the sum has a distribution of its own. Otherwise it returns nil.
func (s *solver) asOneDraw(fs []factor, p plate) ([]factor, *term.Term) {
	x := p.members[0]
	readers, own := partition(fs, func(f factor) bool { return addsUp(f, x) })
	if len(p.members) > 1 || len(own) != 1 || own[0].weight.Op != term.Draws || len(own[0].over) != 1 || own[0].when.Uses(own[0].over...) {
		return nil, nil
	}
	total, some := s.newLatent(x), s.Less(s.Int(0), p.size)
	prior := density.SumOf(s.Algebra, own[0].weight, own[0].over[0], total)
	readers = s.rewrite(readers, s.Rewriter(func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if t.Op == term.Fold && t.Monoid == term.Add && t.Args[0] == own[0].over[0].Domain && t.Args[1] == s.Node(term.Drawn, x.Type, term.Attr{}, x, t.Vars[0]) {
			return s.If(some, total, s.ZeroOf(x.Type))
		}
		return nil
	}))
	if prior == nil || slices.ContainsFunc(readers, using(x)) {
		return nil, nil
	}
	s.latents[total].prior = prior
	s.note(x, "is only added up")
	return append(readers, s.flatten(factor{nil, s.And(own[0].when, some), prior})...), total
}

// asCount makes one draw of how many turns pass a test, if that is all that is read of them. It is
// binomial if the turns are alike. If not, it has a table, which is only made if that is asked for.
func (s *solver) asCount(fs []factor, p plate, table bool) ([]factor, []*term.Term) {
	t := s.turnOf(nil, p)
	count, n := s.addLatent(s.natural("count")), s.Size(p.size)
	var test *term.Term
	readers, own := partition(fs, func(f factor) bool { return addsUp(f, p.members...) })
	counted := s.Rewriter(func(u *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if !u.Uses(p.members...) {
			return u
		} else if u.Op != term.Fold || u.Args[0] != t.index.Domain || u.Monoid != term.Add && u.Monoid != term.Or {
			return nil
		}
		body := s.Subst(u.Args[1], u.Vars[0], t.index)
		if u.Monoid == term.Or {
			body = s.Indicator(body)
		}
		if body.Op != term.If || s.Tuple(body.Args[1:]...).Uses(append(slices.Clip(p.members), t.index)...) || test != nil && test != body.Args[0] && test != s.Not(body.Args[0]) {
			return u
		}
		if test == nil {
			test = body.Args[0]
		}
		passes := s.If(s.Eq(test, body.Args[0]), count, s.Sub(n, count))
		total := s.Add(s.Times(body.Args[1], passes), s.Times(body.Args[2], s.Sub(n, passes)))
		if u.Monoid == term.Or {
			return s.Less(s.Int(0), total)
		}
		return total
	})
	readers = s.rewrite(s.rewrite(readers, counted), s.decide)
	isNamed := func(f factor) bool {
		return slices.ContainsFunc(turnsIn(f, p.members...), func(turn *term.Term) bool { return !turn.Uses(f.over...) })
	}
	if test == nil || slices.ContainsFunc(readers, using(p.members...)) || slices.ContainsFunc(own, isNamed) {
		s.refuse(s.Site, "more is read of the draws of %s than one count", s.latents[p.members[0]].name)
	}
	var weights [2]*term.Term
	for i, ruledOut := range []*term.Term{test, s.Not(test)} {
		one := s.turnOf(append(slices.Clip(own), factor{[]*term.Term{t.index}, ruledOut, s.Never}), p)
		if len(one.outside) > 0 || slices.ContainsFunc(one.body, using(one.previous...)) {
			s.refuse(s.Site, "the turns that are counted are not independent")
		}
		weights[i] = s.Subst(s.close(s.factors(s.solve(one.body, one.locals))), one.index, t.index)
	}
	weight := s.binomial(s.AsReal(n), s.AsReal(count), weights[1], weights[0])
	if weight.Uses(t.index) {
		if !table || len(s.continuousIn(weight)) > 0 {
			s.refuse(s.Site, "the turns that are counted are not alike")
		}
		weight = s.Log(s.At(s.product([]raised{{t.index, []*term.Term{s.Exp(weights[0]), s.Exp(weights[1])}, s.Int(1)}}), count))
	}
	s.latents[count].size = s.Plus(n, 1)
	s.note(p.members[0], "is only counted")
	return slices.Concat(readers, s.factors(s.weight(s.exists(count), s.forbid(s.Less(n, count)), s.always(s.weighs(weight))))), []*term.Term{count}
}

// asWorlds makes a world of each of a plate's draws, for the planner of loops to sum over.
func (s *solver) asWorlds(fs []factor, p plate) ([]factor, []*term.Term) {
	var worlds []*term.Term
	for _, x := range p.members {
		l := s.latents[x]
		domain := s.Population(term.Subsets, p.size)
		if size := s.greatestSize(x); x.Kind() == term.Int && size != nil && size.Op != term.Const && l.prior != nil && l.prior.Text == copied {
			s.refuse(l.site, "the values of %s in all turns are read together, and it has more with each turn", l.name)
		} else if x.Kind() == term.Int && size != nil {
			domain = s.Assignments(p.size, size)
		} else if x.Kind() != term.Bool {
			s.refuse(l.site, "the draws of %s are added up, and have no end of values", l.name)
		}
		s.Site = l.site
		worlds = append(worlds, s.Element(l.name, domain))
		s.note(x, "is a world, for the planner of loops")
	}
	var all []factor
	made, i := map[*term.Term]*term.Term{}, s.Element("i", s.Population(term.Range, p.size))
	for _, f := range s.open(fs) {
		draws := drawsIn(f, p.members...)
		steersChain := func(x *term.Term) bool {
			return term.Find(s.weight(f), x, func(t *term.Term) bool { return t.Op == term.Iterate }) != nil
		}
		switch {
		case slices.ContainsFunc(draws, func(draw *term.Term) bool { return len(draw.Args) > 2 }) || f.weight.Op != term.Exists && holds(f.weight, term.Exists):
			s.refuse(f.site(), "draws from loops within loops are added up; make it one loop")
		case slices.ContainsFunc(p.members, steersChain):
			s.refuse(f.site(), "the draws of %s are added up, and also steer a state from turn to turn", s.latents[p.members[0]].name)
		case f.weight.Op == term.Exists && slices.Contains(p.members, variableOf(f.weight.Args[0])):
			draw := f.weight.Args[0]
			made[draw.Args[0]] = s.Or(cmp.Or(made[draw.Args[0]], s.False), s.ever(factor{f.over, s.And(f.when, s.Eq(draw.Args[1], i)), s.Never}))
		default:
			all = append(all, f)
		}
	}
	for _, x := range p.members { // a draw that is not made has one value
		isZero := s.Eq(s.Node(term.Drawn, x.Type, term.Attr{}, x, i), s.ZeroOf(x.Type))
		all = append(all, factor{[]*term.Term{i}, s.Not(s.Or(cmp.Or(made[x], s.False), isZero)), s.Never})
	}
	weight := s.redraw(p, func(member int, turn *term.Term) *term.Term {
		if p.members[member].Kind() == term.Bool {
			return s.Has(worlds[member], turn)
		}
		return s.ValueOf(worlds[member], turn)
	})(s.weight(all...))
	for _, w := range worlds {
		weight = s.mixOver(w, weight)
	}
	return s.factors(weight), nil
}
