package plan

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// This file finds the comparisons of a pair, however they are spelt.

var (
	relations       = map[term.Op]string{term.Eq: "Equal", term.Less: "Less", term.LessEq: "LessEq"}
	nativeRelations = map[token.Token]string{token.LSS: "Less", token.LEQ: "LessEq", token.GTR: "Greater", token.GEQ: "GreaterEq"}
	mirrored        = map[string]string{"Equal": "Equal", "Less": "Greater", "LessEq": "GreaterEq", "Greater": "Less", "GreaterEq": "LessEq"}
	opposite        = map[string]string{"Less": "GreaterEq", "LessEq": "Greater", "Greater": "LessEq", "GreaterEq": "Less"}
)

// comparison reads t as a comparison of a key of y with one of x, or returns nil.
func (j *joiner) comparison(t *term.Term) *comparison {
	relation := relations[t.Op]
	if t.Op == term.Native { // of float32s or of a type parameter
		relation = nativeRelations[token.Token(t.N)]
	}
	if relation == "" || !j.mixed(t) || t.Is(term.Partial|term.Looping) {
		return nil
	}
	key, probe := t.Args[0], t.Args[1]
	flip := func() { relation = mirrored[relation] }
	if key.Kind() == term.Int {
		if t.Op == term.Less && probe.Equals(1) {
			probe, relation = j.Int(0), "LessEq"
		}
		with, rest := j.partsOf(key, j.y)
		if key, probe = with, j.Sub(probe, rest); j.Linear(key).Parts[0].Coef.Sign() < 0 {
			key, probe = j.Neg(key), j.Neg(probe)
			flip()
		}
	} else if probe.Uses(j.y) {
		key, probe = probe, key
		flip()
	}
	ordered := key.Kind() == term.Int || key.Kind() == term.Float || key.Kind() == term.String || t.Op == term.Native
	if key.Uses(j.x) || probe.Uses(j.y) || !ordered && (key.Kind() != term.Opaque || relation != "Equal" || !isHashable(key.Type.Go)) || key.Kind() == term.Int && mayBeHuge(t.Args[0]) {
		return nil
	}
	return &comparison{key, probe, relation}
}

// isHashable reports whether a map may have keys of type t without a panic. The
// source may never compare two interfaces that hold slices, but a join hashes each.
func isHashable(t types.Type) bool {
	if _, generic := types.Unalias(t).(*types.TypeParam); generic {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return isHashable(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !isHashable(f.Type()) })
	}
	return !types.IsInterface(t)
}

// signed is comparison for an atom or its negation. Floats have no opposite
// comparison, because of NaN.
func (j *joiner) signed(t *term.Term) *comparison {
	if t.Op != term.If {
		return j.comparison(t)
	}
	c := j.comparison(t.Top())
	if c == nil || c.relation == "Equal" || c.key.Kind() != term.Int && c.key.Kind() != term.String {
		return nil
	}
	c.relation = opposite[c.relation]
	return c
}

// expose is the rule that turns what depends on the order of a pair into tests of it.
func (j *joiner) expose(t *term.Term, expose func(*term.Term) *term.Term) *term.Term {
	if !j.mixed(t) {
		return t
	}
	switch t = j.Map(t, expose); {
	case t.Op == term.Cmp:
		return j.If(expose(j.Less(t.Args[0], t.Args[1])), j.Int(-1), j.Indicator(expose(j.Less(t.Args[1], t.Args[0]))))
	case t.Op == term.Abs:
		if negative := j.exactly(t.Args[0], j.ZeroOf(t.Type)); negative != nil {
			return j.If(expose(negative), j.Neg(t.Args[0]), t.Args[0])
		}
	case t.Op >= term.Min && t.Op <= term.MathMax && len(t.Args) == 2 && !slices.ContainsFunc(t.Args, maybeEmpty):
		if u, v := t.Args[0], t.Args[1]; j.exactly(u, v) != nil {
			if t.Op == term.Min || t.Op == term.MathMin {
				return j.If(expose(j.exactly(u, v)), u, v)
			}
			return j.If(expose(j.exactly(u, v)), v, u)
		}
	case t.Op == term.Eq || t.Op == term.Less || t.Op == term.LessEq:
		if c := j.bySigns(t); c != nil {
			return c
		}
		return j.congruence(t, j.y)
	}
	return t
}

// exactly returns u < v for Ints, or for Reals that are data or their difference.
// Data is compared just as well on the machine, as long as it is finite.
func (j *joiner) exactly(u, v *term.Term) *term.Term {
	if u.Kind() == term.Int {
		return j.Less(u, v)
	}
	switch {
	case v.Equals(0) && u.Op == term.Add && u.Args[1].Op == term.Neg:
		u, v = u.Args[0], u.Args[1].Args[0]
	case u.Equals(0) && v.Op == term.Add && v.Args[1].Op == term.Neg:
		u, v = v.Args[1].Args[0], v.Args[0]
	case v.Equals(0) && u.Op == term.Convert && u.Args[0].Kind() == term.Int:
		return j.Less(u.Args[0], j.Int(0))
	}
	if u.Kind() != term.Real || u.Op != term.Convert || v.Op != term.Convert || u.Args[0].Type != v.Args[0].Type || j.mixed(u) || j.mixed(v) {
		return nil
	}
	j.needs = append(j.needs, j.finite(u), j.finite(v))
	return j.Less(u.Args[0], v.Args[0])
}

// bySigns rewrites a comparison of a difference, or of a product of two, with
// zero. It returns nil for any other atom.
func (j *joiner) bySigns(atom *term.Term) *term.Term {
	t, zero, op := atom.Args[0], atom.Args[1], atom.Op
	swapped := t.Equals(0)
	if swapped {
		t, zero = zero, t
	} else if op == term.Less && zero.Equals(1) && t.Kind() == term.Int {
		zero, op = j.Int(0), term.LessEq
	}
	if !zero.Equals(0) || t.Op != term.Mul && t.Kind() != term.Float {
		return nil
	}
	negative, positive := j.signs(t)
	if negative == nil {
		return nil
	} else if swapped {
		negative, positive = positive, negative
	}
	return map[term.Op]*term.Term{term.Less: negative, term.LessEq: j.Not(positive), term.Eq: j.Not(j.Or(negative, positive))}[op]
}

// signs returns when t is negative and when it is positive, or nils.
func (j *joiner) signs(t *term.Term) (negative, positive *term.Term) {
	switch {
	case t.Op == term.Mul && len(t.Args) == 2 && (t.Kind() == term.Int || t.Args[0].Op == term.Add && t.Args[1].Op == term.Add):
		n0, p0 := j.signs(t.Args[0])
		n1, p1 := j.signs(t.Args[1])
		if n0 == nil || n1 == nil {
			return nil, nil
		}
		return j.Or(j.And(n0, p1), j.And(p0, n1)), j.Or(j.And(n0, n1), j.And(p0, p1))
	case t.Kind() == term.Int:
		return j.Less(t, j.Int(0)), j.Less(j.Int(0), t)
	case t.Kind() != term.Float || t.Op != term.Add || t.Args[1].Op != term.Neg:
		return nil, nil
	}
	u, v := t.Args[0], t.Args[1].Args[0]
	if j.mixed(u) || j.mixed(v) {
		return nil, nil
	}
	// Between these sizes, no product of two differences overflows or underflows.
	for _, key := range []*term.Term{u, v} {
		size := j.Unary(term.Abs, key)
		j.needs = append(j.needs, j.And(j.Less(size, j.Floating(key.Type, 0x1p400)), j.Or(j.Less(j.Floating(key.Type, 0x1p-400), size), j.Eq(key, j.ZeroOf(key.Type)))))
	}
	return j.Less(u, v), j.Less(v, u)
}
