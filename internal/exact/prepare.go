package exact

import (
	"cmp"
	"slices"

	"github.com/liftgen/liftgen/internal/density"
	"github.com/liftgen/liftgen/internal/term"
)

// copied is the distribution of a draw that is equal to its one parameter.
const copied = "="

// A preparer takes the evaluator's terms to those that the solver knows.
type preparer struct {
	*solver
	states map[int][]*term.Term // the draws that stand for a loop's variables, by the N of its Iterate
	extra  []factor             // what defines those, if the loop has no statements
}

// addDraws registers the model's own draws.
func (s *solver) addDraws(m *term.Model) {
	for i, x := range m.Draws {
		s.latents[x] = &latent{name: x.Name, order: i, site: x.Site}
	}
	term.Walk(s.Tuple(m.Score, m.Result), func(t *term.Term) bool {
		draw := t
		if t.Op == term.Draws {
			s.latents[variableOf(t.Args[0])].prior = t
		} else if t.Op == term.Convert || t.Op == term.If && t.Kind() == term.Real && t.Args[1].Equals(1) && t.Args[2].Equals(0) {
			draw = t.Args[0]
		}
		if l := s.latents[variableOf(draw)]; l != nil && l.name == "" && t.Op != term.Draws {
			l.name = t.Name
		}
		return true
	})
	for _, x := range m.Draws {
		s.latents[x].name = cmp.Or(s.latents[x].name, "draw")
		x.Name = s.latents[x].name
	}
}

func (p *preparer) rule(t *term.Term, prepare func(*term.Term) *term.Term) *term.Term {
	switch {
	case t.Op == term.Math && t.Kind() == term.Real:
		return p.Formula(t, p.Map(t, prepare).Args)
	case t.Op == term.Weighs:
		p.reweighed = true
		return p.reweigh(t.Site, prepare(t.Args[0]))
	case t.Op == term.Min && t.Kind() == term.Int && p.lastTurnIn(t) != nil:
		return p.lastTurnIn(t)
	case t.Op == term.Survives:
		return density.Of(p.Algebra, p.Map(t, prepare)).Survival()
	case t.Op == term.Draws:
		t = p.Map(t, prepare)
		p.latents[variableOf(t.Args[0])].prior = t
		return t
	case t.Op == term.Proj && t.Args[0].Op == term.Iterate:
		if loop := t.Args[0]; p.isLatent(loop) || holds(loop, term.Observes, term.Given, term.Weighs) || loop.Vars[t.N].Name == term.ScoreName {
			return prepare(p.unwound(loop, t.N))
		}
	case t.Op == term.Fold && t.Kind() == term.Real && t.Monoid == term.Add && p.isLatent(t) && p.asWhole(t.Args[1]) != nil:
		return p.AsReal(prepare(p.Fold(sum, t.Vars[0], p.asWhole(t.Args[1]))))
	}
	return nil
}

// lastTurnIn returns the draw that says when a loop ends, if t is that or else the
// loop's whole length. The draw is never more than that. Otherwise it returns nil.
func (p *preparer) lastTurnIn(t *term.Term) *term.Term {
	if len(t.Args) != 2 {
		return nil
	}
	for i, early := range t.Args {
		most := t.Args[1-i]
		if early.Op != term.If {
			continue
		}
		ends, last, never := early.Args[0], early.Args[1], early.Args[2]
		if last.Op == term.Empty {
			ends, last, never = p.Not(ends), never, last
		}
		l := p.latents[variableOf(last)]
		if l == nil || l.prior == nil || l.prior.Text != term.TurnsBelow || l.prior.Args[1] != p.Plus(most, 1) || never.Op != term.Empty {
			continue
		}
		if slices.ContainsFunc(append(slices.Clip(most.Args), most), func(n *term.Term) bool { return n.Kind() == term.Int && p.Size(n) == most && ends == p.Less(last, n) }) {
			return last
		}
	}
	return nil
}

// reweigh returns the weight of AddLogWeight(t). A LogProb in it is an observation.
func (p *preparer) reweigh(site *term.Site, t *term.Term) *term.Term {
	inline := p.Rewriter(func(t *term.Term, inline func(*term.Term) *term.Term) *term.Term {
		if t.Op != term.Observes {
			return nil
		}
		d := density.Of(p.Algebra, p.Map(t, inline))
		return p.If(d.Outside(), p.Never, d.Log())
	})
	fs := p.factors(t)
	for i, f := range fs {
		if f.weight.Op != term.Observes && !p.forbids(f) {
			weight := inline(f.weight)
			p.Site = site
			fs[i].weight = p.weighs(weight)
		}
	}
	return p.weight(fs...)
}

// unwound returns the last value of one of a loop's variables. A variable that
// depends on draws becomes a draw itself, for each turn, so that the loop's statements
// are an ordinary sum. One that does not is tabulated.
func (p *preparer) unwound(loop *term.Term, which int) *term.Term {
	site, inits, stop, nexts := p.Site, loop.Head()[1:], loop.Body()[0], loop.Body()[1:]
	if loop.Args[0].Op != term.Range || stop.Uses(loop.Vars[1:]...) {
		panic(noClosedForm(site, "when this loop ends depends on its running values; loop a given number of times"))
	}
	n := p.Size(loop.Args[0].Args[0])
	if stop != p.False {
		n = p.Turn(term.Min, loop.Vars[0], stop)
	}
	if n.Op == term.Min {
		n = cmp.Or(p.lastTurnIn(n), n)
	}
	if which == 0 {
		return n
	}
	i, olds := p.Element("i", p.Population(term.Range, n)), loop.Vars[1:]
	random := p.randomVars(olds, inits, nexts)
	history := p.history(loop, random)
	states, isNew := p.statesOf(loop, random)
	state := func(j int, turn *term.Term) *term.Term {
		return p.Node(term.Drawn, olds[j].Type, term.Attr{}, slices.Concat(states[j:j+1], p.turnsAround(loop), []*term.Term{turn})...)
	}
	values := map[*term.Term]*term.Term{loop.Vars[0]: i}
	for j, old := range olds {
		switch values[old] = p.Zero; {
		case states[j] != nil:
			values[old] = p.If(p.Eq(i, p.Int(0)), inits[j], state(j, p.Plus(i, -1)))
		case old.Name != term.ScoreName:
			values[old] = p.At(p.Proj(history, 1+len(olds)+j), i)
		}
	}
	inTurn, statements := p.Substitution(values), p.Zero
	for j, old := range olds {
		if old.Name == term.ScoreName {
			statements = p.Add(statements, inTurn(nexts[j]))
		} else if states[j] != nil {
			statements = p.Add(statements, p.Node(term.Draws, term.RealType, term.Attr{Text: copied}, state(j, i), inTurn(nexts[j])))
		}
	}
	if isNew && !slices.ContainsFunc(olds, func(old *term.Term) bool { return old.Name == term.ScoreName }) {
		p.extra = append(p.extra, p.always(p.Fold(sum, i, statements)))
	}
	switch j := which - 1; {
	case olds[j].Name == term.ScoreName:
		return p.Fold(sum, i, statements)
	case states[j] != nil:
		return p.If(p.Less(p.Int(0), n), state(j, p.Plus(n, -1)), inits[j])
	}
	return p.Proj(history, which)
}

// randomVars returns those of a loop's variables that depend on draws, and its score.
func (p *preparer) randomVars(olds, inits, nexts []*term.Term) (random []*term.Term) {
	for n := -1; n < len(random); {
		n = len(random)
		for j, old := range olds {
			if !slices.Contains(random, old) && (old.Name == term.ScoreName || p.isLatent(p.Tuple(inits[j], nexts[j])) || nexts[j].Uses(random...)) {
				random = append(random, old)
			}
		}
	}
	return random
}

// history returns the loop without its random variables, and with an array of each
// other's values. The arrays come after all the variables, in the same order.
func (p *preparer) history(loop *term.Term, random []*term.Term) *term.Term {
	vars, inits, nexts := slices.Clone(loop.Vars), slices.Clone(loop.Head()[1:]), slices.Clone(loop.Body()[1:])
	for j, old := range loop.Vars[1:] {
		array, size := p.NewVar(old.Name+".before", p.ArrayOf(old.Type)), loop.Args[0].Args[0]
		next := p.Node(term.Update, array.Type, term.Attr{}, array, p.True, vars[0], old)
		if old.Kind() == term.Array {
			panic(noClosedForm(p.Site, "each turn reads elements of %s that earlier ones have changed; carry the few values that matter in variables", old.Name))
		} else if slices.Contains(random, old) {
			inits[j], nexts[j], size, next = p.ZeroOf(old.Type), old, p.Int(0), array
		}
		vars, nexts = append(vars, array), append(nexts, next)
		inits = append(inits, p.Tabulate(array.Type, size, p.NewVar("i", term.IntType), p.ZeroOf(old.Type)))
	}
	return p.Iterate(vars, inits, loop.Body()[0], nexts, nil)
}

// statesOf returns the draw for each of a loop's variables that needs one.
func (p *preparer) statesOf(loop *term.Term, random []*term.Term) (states []*term.Term, isNew bool) {
	if states, ok := p.states[loop.N]; ok {
		return states, false
	}
	for j, old := range loop.Vars[1:] {
		if states = append(states, nil); !slices.Contains(random, old) || old.Name == term.ScoreName {
			continue
		}
		states[j] = p.addLatent(p.NewVar(old.Name, old.Type))
		if old.Kind() == term.Int {
			if size := p.stateSize(old, loop.Args[1+j], loop.Body()[1+j], loop); size != nil {
				states[j] = p.addLatent(p.natural(old.Name))
				p.latents[states[j]].size = size
			}
		}
	}
	p.states[loop.N] = states
	return states, true
}

// stateSize returns a number that an Int state stays below, or nil unless it also stays at 0 or above.
func (p *preparer) stateSize(old, init, next, loop *term.Term) *term.Term {
	first := p.rangeOf(init)
	if first[lower] == nil || first[upper] == nil || !first[lower].NonNegative() {
		return nil
	}
	most := p.Max(first[upper], p.Int(1))
	for range maxRounds {
		natural := p.natural(old.Name)
		p.latents[natural] = &latent{size: p.Plus(most, 1)}
		limits := p.rangeOf(p.Subst(next, old, natural))
		if limits[lower] == nil || limits[upper] == nil || !limits[lower].NonNegative() || limits[upper].Uses(loop.Vars...) {
			return nil
		} else if p.Max(most, limits[upper]) == most {
			return p.Plus(most, 1)
		}
		most = p.Max(most, limits[upper])
	}
	// It grows, which is fine if that is by 1 at most in each turn.
	base := p.natural(old.Name)
	if step := p.rangeOf(p.Subst(next, old, base))[upper]; step != nil && !p.isLatent(loop.Args[0]) {
		if p.Less(p.Plus(base, 1), step) == p.False {
			return p.Plus(p.Add(first[upper], p.Size(loop.Args[0].Args[0])), 1)
		}
	}
	return nil
}

// turnsAround returns the turns of the loops that a loop is in.
func (p *preparer) turnsAround(loop *term.Term) []*term.Term {
	draw := term.Find(loop.Body()[len(loop.Body())-1], loop.Vars[0], func(t *term.Term) bool { return t.Op == term.Drawn && slices.Contains(t.Args, loop.Vars[0]) })
	if draw != nil {
		return draw.Args[1:slices.Index(draw.Args, loop.Vars[0])]
	}
	if slices.ContainsFunc(loop.Free(), func(v *term.Term) bool { return v.Obj == nil && p.latents[v] == nil }) {
		panic(noClosedForm(p.Site, "each turn computes on what the one before made of a draw; write the result as a formula"))
	}
	return nil
}
