package plan

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// This file finds the blocks that a body has in mind, and rewrites its loops and
// questions in terms of one block.

// A partition gives each individual the label of its block.
type partition struct {
	label   *term.Term // of p.anyone; nil if each individual is a block
	divisor *term.Term // k, if the label is x/k or x%k
	members *term.Term // otherwise the kernel.Partition
}

// partitionsIn returns the partitions that body may look at the worlds through.
func (p *planner) partitionsIn(worlds []*term.Term, body *term.Term) (all []partition) {
	add := func(label *term.Term) {
		if !label.Uses(worlds...) && outside(label, body, worlds[0]) && !slices.ContainsFunc(all, func(other partition) bool { return other.label == label }) {
			if all = append(all, partition{label: label}); isDivision(label) && label.Args[0] == p.anyone && !label.Args[1].Uses(p.anyone) {
				all[len(all)-1].divisor = label.Args[1]
			}
		}
	}
	innerVars := func(t *term.Term) []*term.Term {
		return slices.DeleteFunc(slices.Clone(t.Free()), func(v *term.Term) bool { return isParameter(v) || body.Uses(v) })
	}
	// addLabels adds each operand of t that is a function of one individual alone.
	addLabels := func(t *term.Term) {
		for _, u := range p.operandsOf(t) {
			if inner := innerVars(u); len(inner) == 1 && isLabel(u, inner[0]) {
				add(p.Subst(u, inner[0], p.anyone))
			}
		}
	}
	term.Walk(body, func(t *term.Term) bool {
		switch {
		case t.Op == term.Eq && len(innerVars(t)) > 1:
			addLabels(t)
		case (t.Op == term.Has || t.Op == term.ValueOf) && slices.Contains(worlds, t.Args[0]):
			addLabels(t)
			for _, k := range p.strides(t.Args[1]) {
				add(p.Node(term.Quo, term.IntType, term.Attr{}, p.anyone, k))
				add(p.Node(term.Rem, term.IntType, term.Attr{}, p.anyone, k))
			}
		}
		return true
	})
	if len(worlds) > 1 {
		all = append(all, partition{})
	}
	return all
}

// isLabel reports whether t, a function of the individual x, can name its block.
func isLabel(t, x *term.Term) bool {
	switch {
	case t.Is(term.Looping):
		return false
	case isDivision(t) && t.Args[0] == x:
		return true
	case !isDivision(t) && !readsData(t, x):
		return false
	case t.Kind() == term.Opaque:
		return isHashable(t.Type.Go)
	}
	return t.Kind() == term.String || t.Kind() == term.Int && fitKeys(t)
}

// operandsOf returns the operands of t, with each Int taken apart.
func (p *planner) operandsOf(t *term.Term) (operands []*term.Term) {
	for _, arg := range t.Args {
		if arg.Kind() != term.Int {
			operands = append(operands, arg)
			continue
		}
		for _, part := range p.Linear(arg).Parts {
			operands = append(operands, part.Term)
		}
	}
	return operands
}

// strides returns what the variables of loops are multiplied by in an index.
func (p *planner) strides(who *term.Term) (ks []*term.Term) {
	for _, part := range term.Operands(term.Add, who) {
		factors := slices.DeleteFunc(slices.Clone(term.Operands(term.Mul, part)), varies)
		if k := p.Mul(append(factors, p.Int(1))...); varies(part) && !k.Equals(1) && !k.Equals(-1) {
			ks = append(ks, k)
		}
	}
	return ks
}

// labelDomain returns the domain of all the labels that there could be.
func (b partition) labelDomain(p *planner) *term.Term {
	switch {
	case b.label != nil && b.label.Kind() == term.Opaque:
		return p.Keys(b.label.Type, b.label.Type.Go, "", "blocks")
	case b.label != nil && b.label.Kind() == term.String:
		return p.Keys(term.StringType, types.Typ[types.String], "", "blocks")
	case b.label != nil && b.label.Kind() == term.Int && !b.label.Bounds().Within(term.Int64s) && b.divisor == nil:
		return p.Keys(term.IntType, types.Typ[types.Uint64], term.Unsigned, "blocks")
	}
	return p.Keys(term.IntType, types.Typ[types.Int64], term.Signed, "blocks")
}

func (b partition) byQuotient() bool { return b.label.Op == term.Quo || b.label.Op == term.Div }

// period returns the size of the divisor, or 1 for 0. Division by that gives 0 for
// all, which the conditions for panics may still depend on.
func (s *blockSurvey) period() *term.Term { return s.Max(s.Unary(term.Abs, s.divisor), s.Int(1)) }

// below returns how many members of the step's block are less than n.
func (s *blockSurvey) below(n *term.Term) *term.Term { return term.Named(s.countBelow(n), blockSize) }

func (s *blockSurvey) countBelow(n *term.Term) *term.Term {
	if s.divisor == nil {
		return s.Size(s.IntMethod(s.members, "Below", s.step, s.clamped(n)))
	}
	k, zero := s.period(), s.Int(0)
	full, rest := s.Binary(term.Quo, s.Size(n), k), s.Binary(term.Rem, s.Size(n), k)
	if !s.byQuotient() {
		return s.If(s.InRange(s.current, k), s.Add(full, s.Indicator(s.Less(s.current, rest))), zero)
	}
	sizeOf := func(q *term.Term) *term.Term { return s.If(s.InRange(q, full), k, s.If(s.Eq(q, full), rest, zero)) }
	return s.If(s.Eq(s.divisor, zero), s.If(s.Eq(s.current, zero), s.Size(n), zero),
		s.If(s.Less(s.divisor, zero), sizeOf(s.Neg(s.current)), sizeOf(s.current)))
}

// member returns member j of the step's block.
func (s *blockSurvey) member(j *term.Term) *term.Term {
	switch {
	case s.divisor == nil:
		return s.Size(s.IntMethod(s.members, "At", s.step, j))
	case s.byQuotient():
		return s.Add(s.Size(s.Mul(s.current, s.divisor)), j)
	}
	return s.Add(s.Size(s.current), s.Mul(s.period(), j))
}

// isMember reports whether body asks a world about x as an individual in a block.
func (s *blockSurvey) isMember(x, body *term.Term) bool {
	return term.Find(body, x, func(t *term.Term) bool {
		if t.Op != term.Has && t.Op != term.ValueOf || !s.split[t.Args[0]] {
			return false
		}
		coef, _, ok := s.Affine(t.Args[1], x)
		return ok && (coef.Equals(1) || coef.Equals(-1)) && len(s.strides(t.Args[1])) == 0
	}) != nil
}

// An inBlock rewrites one fold of a body.
type inBlock struct {
	*blockSurvey
	named  *term.Term                // the label of the block that it has asked about, if any yet
	places map[*term.Term]*term.Term // the number in the block of each individual that is in scope
}

// isNamed reports whether a label is that of the block that the fold is about.
func (in *inBlock) isNamed(label *term.Term) bool {
	in.named = cmp.Or(in.named, label)
	return label == in.named
}

// localised returns t with the worlds of the block in place of the whole. Where it
// asks about others, the whole stays.
func (in *inBlock) localised(t *term.Term) *term.Term {
	return in.Rewrite(t, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		switch {
		case isIntTest(t) && in.byPlace(t) != nil:
			return in.byPlace(t)
		case t.Op == term.Fold && t.Args[0].Op == term.Range && in.isMember(t.Vars[0], t.Args[1]):
			return cmp.Or(in.overMembers(t.MonoidOf(), t.Vars[0], t.Args[1], true), t)
		case (t.Op == term.Has || t.Op == term.ValueOf) && slices.Contains(in.worlds, t.Args[0]):
			return cmp.Or(in.answer(t), t)
		}
		return nil
	})
}

// byPlace returns a comparison of two members as one of their places, or nil.
func (in *inBlock) byPlace(atom *term.Term) *term.Term {
	parts, c := in.Linear(atom.Args[0]).Parts, atom.Args[1]
	if len(parts) != 2 || !c.Equals(0) && (atom.Op != term.Less || !c.Equals(1)) {
		return nil
	}
	x, y := parts[0].Term, parts[1].Term
	if in.places[x] == nil || in.places[y] == nil || atom.Args[0] != in.Sub(x, y) {
		return nil
	}
	return in.Rebuild(atom, []*term.Term{in.Sub(in.places[x], in.places[y]), c})
}

// answer returns a question to a world as one to the block's, or nil.
func (in *inBlock) answer(question *term.Term) *term.Term {
	w, who := question.Args[0], question.Args[1]
	local := in.local[w]
	if !in.split[w] {
		if !in.isNamed(who) {
			return nil
		} else if question.Op == term.Has {
			return in.Eq(local, in.Int(1))
		}
		return local
	}
	place := in.places[who]
	if place == nil && in.divisor != nil { // it may be written as k·q + r
		q, r := in.divided(who)
		switch proper := in.InRange(r, in.divisor) == in.True; {
		case proper && in.byQuotient() && in.isNamed(q):
			place = r
		case proper && !in.byQuotient() && in.isNamed(r):
			place = q
		}
	}
	if place == nil || place.Uses(in.worlds...) {
		return nil
	}
	return in.Rebuild(question, []*term.Term{local, place})
}

// divided writes who as k·q + r, for the divisor k.
func (in *inBlock) divided(who *term.Term) (q, r *term.Term) {
	q, r = in.Int(0), in.Int(0)
	for _, part := range term.Operands(term.Add, who) {
		moving := slices.DeleteFunc(slices.Clone(term.Operands(term.Mul, part)), func(t *term.Term) bool { return !varies(t) })
		if multiple := in.Mul(append(moving, in.Int(1))...); in.Mul(multiple, in.divisor) == part {
			q = in.Add(q, multiple)
		} else {
			r = in.Add(r, part)
		}
	}
	return q, r
}

// overMembers folds body over the x in the block. If only is set, the fold must be
// the identity for all others. It returns nil if it is not.
func (in *inBlock) overMembers(m term.Monoid, x, body *term.Term, only bool) *term.Term {
	question := term.Find(body, x, func(t *term.Term) bool { return isQuestion(t) && in.split[t.Args[0]] && t.Args[1].Uses(x) })
	coef, d, _ := in.Affine(question.Args[1], x)
	if coef == nil {
		return nil
	}
	y, population, body := in.renumber(x, body, coef, d)
	label := in.NewVar("block", in.label.Type)
	body = in.Replace(body, in.spellings(y, label), y)
	if only {
		named := in.Pinned(in.Support(m, body), label)
		if named == nil || named.Uses(y) || !in.isNamed(named) {
			return nil
		}
	}
	lo, hi := in.placeOf(population.lo), in.placeOf(population.hi)
	if lo == nil || hi == nil || !population.lo.NonNegative() && in.Less(population.lo, in.Int(0)) != in.False {
		return nil
	}
	j := in.Element(x.Name, in.Population(term.Range, hi))
	in.places[y] = j
	defer delete(in.places, y)
	each := in.Subst(in.localised(in.Subst(body, label, in.named)), y, in.member(j))
	return in.Fold(m, j, in.If(in.LessEq(lo, j), each, in.Identity(m, body.Type)))
}

// spellings maps each way to write the label of x to value.
func (in *inBlock) spellings(x, value *term.Term) map[*term.Term]*term.Term {
	all := map[*term.Term]*term.Term{in.Subst(in.label, in.anyone, x): value}
	if in.divisor != nil {
		all[in.Node(in.label.Op, term.IntType, term.Attr{}, x, in.divisor)] = value
	}
	return all
}

// placeOf returns how many members of the block are less than end, or nil.
func (in *inBlock) placeOf(end *term.Term) *term.Term {
	for offset := range int64(2) {
		if place := in.places[in.Plus(end, -offset)]; place != nil {
			return in.Plus(place, offset)
		}
	}
	switch {
	case end.Equals(0):
		return end
	case varies(end):
		return nil
	}
	in.ends = append(in.ends, end)
	return in.below(end)
}
