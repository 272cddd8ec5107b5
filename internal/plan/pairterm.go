package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// This file writes the body of a loop over pairs as pairTerms.

// maxPairTerms bounds the joins of one loop.
const maxPairTerms = 32

// terms writes t as a sum of pairTerms, or returns nil.
func (j *joiner) terms(t *term.Term) []pairTerm {
	j.Spend(10)
	atom := term.Find(t, j.y, func(u *term.Term) bool {
		return u.Kind() == term.Bool && j.comparison(u) != nil && outside(j.Subst(u, j.y, j.anyone), j.Tuple(t, j.x), j.y)
	})
	if atom == nil {
		return j.separate(t)
	}
	// t = t|¬atom + [atom]·(t|atom - t|¬atom)
	otherwise, holds := j.Assume(t, j.Not(atom)), j.And(atom, j.exclusions(atom))
	all, more, less := j.terms(otherwise), j.terms(j.Assume(t, holds)), j.terms(j.Assume(otherwise, holds))
	if all == nil || more == nil || less == nil {
		return nil
	}
	for i, u := range slices.Concat(more, less) {
		if u.comparisons = append(slices.Clip(u.comparisons), atom); i >= len(more) {
			u.ofX = j.Neg(u.ofX)
		}
		all = j.addTerm(all, u)
	}
	if len(all) > maxPairTerms {
		return nil
	}
	return all
}

// exclusions returns what else is false of two floats or strings if atom holds.
func (j *joiner) exclusions(atom *term.Term) *term.Term {
	u, v := atom.Args[0], atom.Args[1]
	switch {
	case atom.Op == term.Native || u.Kind() != term.Float && u.Kind() != term.String:
		return j.True
	case atom.Op == term.Eq:
		return j.Not(j.Or(j.Less(u, v), j.Less(v, u)))
	case atom.Op == term.Less:
		return j.Not(j.Or(j.Eq(u, v), j.Less(v, u)))
	}
	return j.Not(j.Less(v, u))
}

func (j *joiner) addTerm(all []pairTerm, u pairTerm) []pairTerm {
	u.comparisons = distinct(u.comparisons)
	i := slices.IndexFunc(all, func(v pairTerm) bool {
		return u.keep == v.keep && u.ofY == v.ofY && slices.Equal(u.comparisons, v.comparisons)
	})
	switch {
	case u.ofX.Equals(0) || u.keep == j.False:
	case i < 0:
		all = append(slices.Clip(all), u)
	case all[i].ofX == j.Neg(u.ofX):
		all = slices.Delete(slices.Clone(all), i, i+1)
	default:
		all = slices.Clone(all)
		all[i].ofX = j.Add(all[i].ofX, u.ofX)
	}
	return all
}

// separate writes t as a sum of products of a term in x and one in y, or returns nil.
func (j *joiner) separate(t *term.Term) []pairTerm {
	j.Spend(1)
	one, all := j.Number(t.Type, 1), []pairTerm{}
	times := func(us, vs []pairTerm) []pairTerm {
		if us == nil || vs == nil || len(us)*len(vs) > maxPairTerms {
			return nil
		}
		all := []pairTerm{}
		for _, u := range us {
			for _, v := range vs {
				all = j.addTerm(all, pairTerm{nil, j.And(u.keep, v.keep), j.Mul(u.ofY, v.ofY), j.Mul(u.ofX, v.ofX)})
			}
		}
		return all
	}
	plus := func(us, vs []pairTerm) []pairTerm {
		if us == nil || vs == nil {
			return nil
		}
		for _, v := range vs {
			us = j.addTerm(us, v)
		}
		return us
	}
	switch {
	case !t.Uses(j.y):
		return j.addTerm(all, pairTerm{nil, j.True, one, t})
	case t.Op == term.If && (t.Uses(j.x) || t.Args[1].Op == term.Const && t.Args[2].Op == term.Const):
		atom := t.Args[0].Top()
		for _, c := range []*term.Term{atom, j.Not(atom)} {
			side := j.separate(j.Assume(t, c))
			if j.mixed(atom) || side == nil {
				return nil
			}
			for _, u := range side {
				if atom.Uses(j.y) {
					u.keep = j.And(u.keep, c)
				} else {
					u.ofX = j.If(c, u.ofX, j.ZeroOf(t.Type))
				}
				all = j.addTerm(all, u)
			}
		}
		return all
	case !t.Uses(j.x):
		return []pairTerm{{nil, j.True, t, one}}
	}
	switch t.Op {
	case term.Add, term.Mul:
		all = j.separate(t.Args[0])
		for _, arg := range t.Args[1:] {
			all = map[term.Op]func(us, vs []pairTerm) []pairTerm{term.Add: plus, term.Mul: times}[t.Op](all, j.separate(arg))
		}
		return all
	case term.Neg:
		return times(j.separate(j.Neg(one)), j.separate(t.Args[0]))
	case term.Times:
		return times(j.separate(t.Args[0]), j.separate(j.Convert(t.Args[1], t.Type)))
	case term.Quo:
		if t.Kind() != term.Int && !j.mixed(t.Args[1]) {
			return times(j.separate(t.Args[0]), j.separate(j.Quo(one, t.Args[1])))
		}
	case term.Pow:
		if t.Args[1].Equals(2) {
			return times(j.separate(t.Args[0]), j.separate(t.Args[0]))
		}
	case term.Convert:
		if t.Args[0].Kind().Exact() && t.Kind() != term.Int {
			all = j.separate(t.Args[0])
			for i, u := range all {
				all[i].ofX, all[i].ofY = j.Convert(u.ofX, t.Type), j.Convert(u.ofY, t.Type)
			}
			return all
		}
	case term.Exp:
		if ofX, ofY := j.summands(t.Args[0]); ofY != nil {
			return []pairTerm{{nil, j.True, j.Unary(term.Exp, ofY), j.Unary(term.Exp, ofX)}}
		}
	}
	return nil
}

// summands writes the Real t as a term in x plus one in y, or returns nils.
func (j *joiner) summands(t *term.Term) (ofX, ofY *term.Term) {
	if t.Kind() != term.Real {
		return nil, nil
	}
	parts := j.separate(t)
	ofX, ofY = j.ZeroOf(t.Type), j.ZeroOf(t.Type)
	for _, u := range parts {
		switch {
		case u.keep == j.True && u.ofY.Equals(1):
			ofX = j.Add(ofX, u.ofX)
		case u.ofX.Uses(j.x):
			return nil, nil
		default:
			ofY = j.Add(ofY, j.If(u.keep, j.Mul(u.ofX, u.ofY), j.ZeroOf(t.Type)))
		}
	}
	if parts == nil {
		return nil, nil
	}
	return ofX, ofY
}
