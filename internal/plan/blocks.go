package plan

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A body may look at a world block by block: rack by rack, or rank by rank. What
// the world says of one block is then a small world of its own, independent of the
// others. So the fold is a survey whose steps are the blocks, and each step is a
// fold over those small worlds, which is lifted like any other.
//
// Nested loops over worlds are taken together. A world whose individuals are the
// blocks themselves, such as the racks that are dark, adds one value to each step.
// If all are such, this is a sweep over several worlds at once.

// maxJoint is the most nested loops over worlds that are taken together.
const maxJoint = 3

// These name the sizes that the cost of blocks is given in.
const blockCount, blockSize = "blocks", "block"

// byBlocks lifts the fold t over worlds, which is as the source has it, or returns nil.
func (p *planner) byBlocks(t *term.Term, lift func(*term.Term) *term.Term) *term.Term {
	m := t.MonoidOf()
	worlds, body := p.joint(t, maxJoint)
	if slices.ContainsFunc(worlds, isOverPairs) {
		return nil
	}
	for _, blocks := range p.partitionsIn(worlds, body) {
		for split := range 1 << len(worlds) { // which of the worlds have individuals in blocks
			if (split == 0) != (blocks.label == nil) {
				continue
			}
			s := &blockSurvey{partition: blocks, split: map[*term.Term]bool{}, worlds: worlds, lift: lift}
			for i, w := range worlds {
				s.split[w] = split>>i&1 == 1
			}
			if lifted := s.fold(p, m, body); lifted != nil && p.check(lifted) == nil {
				return lifted
			}
		}
	}
	return nil
}

// joint reads t as one fold over the worlds of several loops.
func (p *planner) joint(t *term.Term, most int) (worlds []*term.Term, body *term.Term) {
	m, w := t.MonoidOf(), t.Vars[0]
	worlds, body = []*term.Term{w}, t.Args[1]
	for len(worlds) < most {
		inner := term.Find(body, w, func(u *term.Term) bool { return u.Op == term.Fold && u.Vars[0].IsWorld() })
		if inner == nil || inner.MonoidOf() != m || inner.Type != t.Type || inner.Args[0].Uses(worlds...) {
			break
		}
		guard, identity := p.Support(m, body), p.Identity(m, t.Type)
		if t.Kind() == term.Bool {
			guard = p.Restrict(guard, inner)
		}
		if p.If(guard, inner, identity) != body {
			break
		}
		w = inner.Vars[0]
		worlds, body = append(worlds, w), p.If(guard, inner.Args[1], identity)
	}
	return worlds, body
}

type blockSurvey struct {
	*survey
	partition
	worlds []*term.Term
	split  map[*term.Term]bool
	lift   func(*term.Term) *term.Term

	current *term.Term                // the label of the step's block
	local   map[*term.Term]*term.Term // for each world, the block's world or value
	labels  []source                  // of the blocks that the body may be about
	ends    []*term.Term              // of the individuals that it may be about
}

// fold surveys the body twice: first to learn which blocks there are.
func (s *blockSurvey) fold(p *planner, m term.Monoid, body *term.Term) *term.Term {
	label := p.Element("block", s.labelDomain(p))
	s.members = p.NewVar("members", p.HandleOf("*Partition"))
	s.start(p, p.Element("block", p.Population(term.Range, p.NewVar("blocks", term.IntType))), label)
	if s.collect(body, func(t *term.Term) *term.Term { return t }) == nil {
		return nil
	}
	n := p.Size(p.Max(append(s.ends, p.Int(0))...))
	x := p.Element("x", p.Population(term.Range, n))
	if s.label != nil {
		s.labels = append(s.labels, source{[]*term.Term{x}, p.True, p.Subst(s.label, p.anyone, x)})
	}
	step, current, set := p.candidates(label, s.labels, s.label == nil || s.divisor != nil)
	if s.label != nil && s.divisor == nil {
		blockOf := p.Method(p.Int64Type(), set, "Index", p.asGoKey(label, p.Subst(s.label, p.anyone, x)))
		s.members = p.Kernel(s.members.Type, "NewPartition", "n", n, p.ToInt64(n), p.ToInt64(step.Domain.Args[0]), p.ForEach(n, x, blockOf))
	}
	if blocks := step.Domain.Args[0]; s.label != nil && len(inputsOf(blocks)) > 1 {
		term.Named(blocks, blockCount)
	}
	s.start(p, step, current)
	t := s.collect(body, s.lift)
	if t == nil {
		return nil
	}
	return s.unlessInfinite(s.total(m, s.lift(t)), func() *term.Term { return nil })
}

// start begins a survey whose step is at the block with the label current.
func (s *blockSurvey) start(p *planner, step, current *term.Term) {
	s.survey = &survey{planner: p, w: s.worlds[0], steps: step.Domain.Args[0], step: step, needs: p.True, bag: s.call, wholes: map[*term.Term]whole{}}
	s.current, s.local, s.labels, s.ends = current, map[*term.Term]*term.Term{}, nil, nil
	for _, w := range s.worlds {
		n := w.Domain.Args[0]
		switch {
		case s.split[w] && w.Kind() == term.Set:
			s.local[w] = p.Element(w.Name, p.Population(term.Subsets, s.below(n)))
		case s.split[w]:
			s.local[w] = p.Element(w.Name, p.Assignments(s.below(n), w.Domain.Args[1]))
		default:
			s.local[w] = p.Element(w.Name, p.Population(term.Range, p.If(s.isAmong(n), p.valuesOf(w), p.Int(1))))
		}
		if s.locals = append(s.locals, s.local[w]); s.split[w] {
			s.ends = append(s.ends, n)
		} else {
			x := p.Element("x", p.Population(term.Range, n))
			s.labels = append(s.labels, source{[]*term.Term{x}, p.True, x})
		}
	}
}

// valuesOf returns the number of values that the world w may give an individual.
func (p *planner) valuesOf(w *term.Term) *term.Term {
	if w.Kind() == term.Assignment {
		return w.Domain.Args[1]
	}
	return p.Int(2)
}

// isAmong returns whether the step's block is one of the individuals [0, n).
func (s *blockSurvey) isAmong(n *term.Term) *term.Term {
	if s.current.Kind() != term.Int {
		return s.False
	}
	return s.InRange(s.current, n)
}

// collect returns body with a statistic for each use of the worlds, or nil.
func (s *blockSurvey) collect(body *term.Term, lift func(*term.Term) *term.Term) *term.Term {
	t := s.Rewrite(body, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(s.worlds...) {
			return t
		}
		m, each := s.perBlock(t)
		switch {
		case each == nil && (len(t.Vars) > 0 || isQuestion(t) || t.Op == term.Card):
			return t
		case each == nil:
			return nil
		case each.Uses(s.worlds...):
			return t
		}
		return cmp.Or(s.record(m, t.Name, lift(each)), t)
	})
	if t.Uses(s.worlds...) {
		return nil
	}
	return t
}

// perBlock returns what the step's block adds to t, if that is a fold or a question. Otherwise each is nil.
func (s *blockSurvey) perBlock(t *term.Term) (m term.Monoid, each *term.Term) {
	switch {
	case t.Op == term.Card && len(t.Args) == 2 && t.Args[1].IsWorld() && !t.Args[0].Uses(s.worlds...):
		w := t.Args[1]
		if !s.split[w] {
			return sum, s.Indicator(s.And(s.isAmong(t.Args[0]), s.Eq(s.local[w], s.Int(1))))
		}
		each = s.Card(s.below(t.Args[0]), s.local[w])
		s.wholes[each] = whole{s.below(t.Args[0]), s.Size(t.Args[0])}
		return sum, each
	case (t.Op == term.Has || t.Op == term.ValueOf) && t.Args[0].IsWorld() && !t.Args[1].Uses(s.worlds...):
		if m = sum; t.Op == term.Has {
			m = or
		}
		return m, s.aboutNamed(t)
	case t.Op == term.Fold && t.Args[0].Op == term.Range && !t.Args[0].Uses(s.worlds...):
		return t.MonoidOf(), s.overBlock(t.MonoidOf(), t.Vars[0], t.Args[1])
	}
	return m, nil
}

// aboutNamed returns the answer to a question about a named individual if that is in
// the step's block, and otherwise false or 0.
func (s *blockSurvey) aboutNamed(question *term.Term) *term.Term {
	w, who, zero := question.Args[0], question.Args[1], s.ZeroOf(question.Type)
	in := &inBlock{blockSurvey: s, named: who, places: map[*term.Term]*term.Term{}}
	switch {
	case !s.split[w]:
	case s.divisor == nil:
		in.named, in.places[who] = s.Subst(s.label, s.anyone, who), s.below(who)
	case s.byQuotient():
		in.named = s.Subst(s.label, s.anyone, who)
		in.places[who] = s.Sub(who, s.Mul(in.named, s.divisor))
	default:
		in.named, in.places[who] = s.Subst(s.label, s.anyone, who), s.Binary(term.Quo, who, s.period())
	}
	if in.named.Type != s.current.Type {
		return nil
	}
	return s.If(s.And(s.InRange(who, w.Domain.Args[0]), s.Eq(in.named, s.current)), in.answer(question), zero)
}

// overBlock folds body over the turns that are about the step's block, or returns nil.
func (s *blockSurvey) overBlock(m term.Monoid, x, body *term.Term) *term.Term {
	in := &inBlock{blockSurvey: s, places: map[*term.Term]*term.Term{}}
	if s.isMember(x, body) {
		in.named = s.current
		return in.overMembers(m, x, body, false)
	}
	each := in.localised(body)
	if in.named == nil || !outside(in.named, s.Tuple(body, x), nil) || in.named.Type != s.current.Type {
		return nil
	}
	s.labels = append(s.labels, source{[]*term.Term{x}, s.True, in.named})
	return s.Fold(m, x, s.If(s.Eq(in.named, s.current), each, s.Identity(m, body.Type)))
}

// call returns the kernel.SweepBlocks that fills b, or its one weight if there is a closed form.
func (s *blockSurvey) call(b *bag) *term.Term {
	typ, values := b.weight.Type, []*term.Term{b.variant}
	var small []*term.Term // the block's worlds
	for _, v := range s.locals {
		if v.IsWorld() {
			small = append(small, v)
		} else {
			values = append(values, v)
		}
	}
	overSmall := func(m term.Monoid, t *term.Term) *term.Term {
		for _, w := range slices.Backward(small) {
			t = s.overWorlds(m, w, t)
		}
		return t
	}
	// A move is a choice of the values, and of each sum that the small worlds decide.
	sums, match := slices.Clone(b.sums), s.True
	for i, t := range sums {
		if t.Uses(small...) {
			present := s.True
			if i < len(b.stats) && b.stats[i].m.Op == term.Max { // it may be a maximum of nothing, which is far from the rest
				present = s.Less(s.Int(math.MinInt64), t)
			}
			lo, hi := s.rangeOf(t, present, func(m term.Monoid, t *term.Term) *term.Term {
				t = overSmall(m, t)
				for _, v := range values {
					t = s.individuals(m, v, t, false)
				}
				return t
			})
			v := s.Element("sum", s.Population(term.Range, s.Add(s.Plus(s.Sub(hi, lo), 1), s.Indicator(s.Bool(present != s.True)))))
			if sums[i], values = s.Add(lo, v), append(values, v); present != s.True {
				sums[i] = s.If(s.LessEq(sums[i], hi), sums[i], s.Int(math.MinInt64))
			}
			match = s.And(match, s.Eq(t, sums[i]))
		}
	}
	weight := overSmall(b.add, s.If(match, b.weight, s.Identity(b.add, typ)))
	if len(b.keys) == 0 && b.add == sum {
		for _, v := range values {
			weight = s.individuals(sum, v, weight, false)
		}
		return s.individuals(b.mul, s.step, s.ifFinite(weight), false)
	}
	move, digits := s.Bounded("move", term.Interval{Lo: bits.Lo, Hi: term.Int64s.Hi}), map[*term.Term]*term.Term{}
	count := s.digitsOf(move, values, digits)
	at, possible := s.Substitution(digits), overSmall(or, match)
	handle := s.HandleOf("*Bag", typ)
	for i := range sums {
		sums[i] = s.If(at(possible), at(sums[i]), s.Int(0))
	}
	moves := s.Kernel(handle, "BagOf", "", count, s.ToInt64(count), s.ForEach(count, move,
		at(s.If(possible, s.ifFinite(s.NonEmpty(weight)), s.ZeroOf(typ))), s.List(s.HandleOf("Sums"), sums...), at(possible)))
	cuts, alike := s.stretches(s.step, move, moves)
	shape := s.Struct("Shape", term.Setting{Name: "N", Value: s.Size(s.steps)}, term.Setting{Name: "Alike", Value: s.Bool(alike)},
		term.Setting{Name: "Cuts", Value: s.List(s.ArrayOf(s.Int64Type()), cuts...)}, s.keyList(b))
	calls := s.steps
	if alike {
		calls = s.Int(1)
	}
	return s.Kernel(handle, "SweepBlocks", b.cost(alike), s.steps,
		shape, s.Identity(b.mul, typ), s.Operation(b.add, typ), s.Operation(b.mul, typ), s.ForEach(calls, s.step, moves))
}

// rangeOf returns the least and the greatest value that the Int t has under a fold, where it is present.
func (s *blockSurvey) rangeOf(t, present *term.Term, fold func(term.Monoid, *term.Term) *term.Term) (lo, hi *term.Term) {
	iv := t.Bounds()
	if iv.Within(fewValues) {
		return s.BigInt(iv.Lo), s.BigInt(iv.Hi)
	} else if whole, ok := s.wholes[t]; ok {
		return s.Int(0), whole.step
	}
	extreme := func(m term.Monoid) *term.Term { return s.NonEmpty(fold(m, s.If(present, t, s.Identity(m, t.Type)))) }
	return extreme(term.Monoid{Op: term.Min}), extreme(term.Monoid{Op: term.Max})
}

var fewValues = term.Interval{Lo: big.NewInt(-4), Hi: big.NewInt(4)}

// ifFinite returns a sum of weights, which is a factor only if it is finite.
func (p *planner) ifFinite(weight *term.Term) *term.Term {
	if weight.Kind() != term.Real {
		return weight
	}
	return p.If(p.Finite(weight), weight, p.Trap(weight.Type, infiniteWeight))
}
