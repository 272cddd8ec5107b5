package plan

import "github.com/liftgen/liftgen/internal/term"

// liftWorlds lifts the fold t over worlds, whose body is lifted as given. If that
// leaves no good way, it goes back to the body as the source has it.
func (p *planner) liftWorlds(t, body *term.Term, lift func(*term.Term) *term.Term) (result *term.Term) {
	p.worlds = true
	site, w := p.Site, t.Vars[0]
	if why := p.refusalIn(body, w); why != nil {
		result = p.Unliftable(t.Type, why)
	} else if result = p.overWorlds(t.MonoidOf(), w, body); p.refusalIn(result, w) == nil && !triesChoices(result) {
		return result
	}
	defer func(explaining bool) { p.Site, p.explaining = site, explaining }(p.explaining)
	p.explaining = false
	if blocks := p.byBlocks(t, lift); blocks != nil {
		return blocks
	} else if graphs := p.overGraphs(t, true, lift); graphs != nil {
		return graphs
	} else if p.splitting || p.refusalIn(result, w) == nil {
		return result
	}
	defer func() { p.splitting = false }()
	p.splitting = true
	if split := p.bySplitting(t, lift); split != nil {
		return split
	} else if w.Kind() == term.Assignment { // it may take each individual to another
		if related := lift(p.asRelation(t.MonoidOf(), []*term.Term{w}, 0, t.Args[1])); p.check(related) == nil {
			return related
		}
	}
	return result
}

func triesChoices(t *term.Term) (found bool) {
	walkUsual(t, func(t *term.Term) bool {
		found = found || t.Op == term.Method && t.Text == "Choices"
		return !found
	})
	return found
}

// overWorlds lifts a fold over the worlds w. Once the loops inside it are lifted,
// its body knows a world by counts and by folds that are still plain. The first
// of these that can stand for all of them is used:
//
//   - counts alone, in a census (census.go, summation.go);
//   - folds over the values of an assignment, in an occupancy (occupancy.go);
//   - folds over single individuals and their neighbours, in a sweep (sweep.go);
//   - a sum that the body is linear in, one turn at a time (exchange.go);
//   - any folds over data, by groups of like individuals (groups.go).
func (p *planner) overWorlds(m term.Monoid, w, body *term.Term) *term.Term {
	site := p.Site
	return p.decompose(m, w, body, func(m term.Monoid, body *term.Term) *term.Term {
		body = p.fewValues(w, body)
		c, why := p.censusOf(w, body)
		if why == nil {
			byCounts := p.overCensus(m, c)
			if depth := sumDepth(byCounts) - sumDepth(body); depth >= 3 {
				if s := p.sweep(m, w, body); s.result != nil && s.keys+1 < depth {
					return s.result
				}
			}
			return byCounts
		}
		if t := p.givenEvidence(m, w, body); t != nil {
			return t
		} else if t := p.occupancy(m, w, body); t != nil {
			return t
		} else if t := p.marginal(m, w, body); t != nil {
			return t
		} else if s := p.sweep(m, w, body); s.result != nil {
			return s.result
		} else if t := p.exchanged(m, w, body); t != nil {
			return t
		} else if t, obstacle := p.byChoices(m, w, body); t != nil {
			return t
		} else if obstacle != nil {
			why = obstacle
		}
		if why.Loop == nil {
			why.Loop = site
		}
		return p.Unliftable(body.Type, why)
	})
}

// givenEvidence takes a census of a set that data only constrains, or returns nil.
func (p *planner) givenEvidence(m term.Monoid, w, body *term.Term) *term.Term {
	if w.Kind() != term.Set {
		return nil
	}
	c, why := p.censusOf(w, p.withEvidence(w, body))
	if why != nil || len(c.cells) > maxEvidenceCells {
		return nil
	}
	if t := p.overCensus(m, c); sumDepth(t) <= sumDepth(body)+1 {
		return t
	}
	return nil
}

// maxEvidenceCells bounds a census that a sweep could stand in for.
const maxEvidenceCells = 4

// sumDepth is how deeply the sums over counts nest in t.
func sumDepth(t *term.Term) int {
	depths := map[*term.Term]int{}
	var depth func(t *term.Term) int
	depth = func(t *term.Term) int {
		d, ok := depths[t]
		if ok || !t.Is(term.Looping) || t.IsFallback() {
			return d
		}
		for _, arg := range t.Args {
			d = max(d, depth(arg))
		}
		if t.Op == term.Fold && len(turnsOf(t.Args[0])) > 0 {
			d++
		}
		depths[t] = d
		return d
	}
	return depth(t)
}

// fewValues counts by value the folds over an assignment of very few values, if
// those are counted anyway.
func (p *planner) fewValues(w, body *term.Term) *term.Term {
	if w.Kind() != term.Assignment || term.Find(body, w, func(t *term.Term) bool { return t.Op == term.Card }) == nil {
		return body
	}
	if m, ok := w.Domain.Args[1].Int64(); !ok || m > maxWrittenTurns {
		return body
	}
	return p.withoutValues(w, body)
}

// withoutValues turns each fold that reads w.At(x), and no data, into one over w's values.
func (p *planner) withoutValues(w, body *term.Term) *term.Term {
	return p.Rewrite(body, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(w) {
			return t
		}
		if t.Op != term.Fold || !t.IsPlain() {
			return nil
		}
		x := t.Vars[0]
		value := p.Node(term.ValueOf, term.IntType, term.Attr{}, w, x)
		if rest := p.Replace(t.Args[1], map[*term.Term]*term.Term{value: p.anyone}, x); rest != t.Args[1] && !readsData(rest, x) && !term.Asks(rest, x) {
			return p.overValues(t.MonoidOf(), x, t.Args[1], value)
		}
		return t
	})
}
