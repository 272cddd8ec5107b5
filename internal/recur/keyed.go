package recur

import (
	"fmt"
	"maps"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A slice that a loop updates is a function of its index. The store
// dist[i] += w makes its next value at k
//
//	if k == i { dist[i] + w } else { dist[k] }
//
// and where k == i, dist[i] is dist[k]. So each element is a recurrence of its
// own, with k as a parameter, and the rules for plain variables apply.

// element is v's old value at its keys.
func (s *solver) element(v *variable) *term.Term {
	t := v.Old
	for _, k := range v.Keys {
		t = s.At(t, k.Var)
	}
	return t
}

// whole turns a value at v's keys into one that can stand for v.Old.
func (s *solver) whole(v *variable, elem *term.Term) *term.Term {
	for _, k := range slices.Backward(v.Keys) {
		elem = s.Lambda(k.Var, elem)
	}
	return elem
}

// pointwise returns v's next value with scalars[u] for each read of an array u
// at v's own keys.
func (s *solver) pointwise(v *variable, scalars map[*variable]*term.Term) *term.Term {
	if len(v.Keys) == 0 {
		return v.Next
	}
	olds := s.olds()
	rewriters := map[string]func(*term.Term) *term.Term{}

	// under returns the rewriter for the places where each key equals its pin.
	var under func(pins map[*term.Term]*term.Term) func(*term.Term) *term.Term
	under = func(pins map[*term.Term]*term.Term) func(*term.Term) *term.Term {
		var name string
		for _, k := range v.Keys {
			name += fmt.Sprintf("%p", pins[k.Var])
		}
		if rewriters[name] != nil {
			return rewriters[name]
		}
		branch := func(c, t *term.Term) *term.Term {
			more := maps.Clone(pins)
			for _, k := range v.Keys {
				if pin := s.Pinned(c, k.Var); pin != nil {
					more[k.Var] = pin
				}
			}
			return under(more)(t)
		}
		rewriters[name] = s.Rewriter(func(t *term.Term, rewrite func(*term.Term) *term.Term) *term.Term {
			switch {
			case !t.Uses(olds...):
				return t
			case t.Op == term.If && t.Kind() != term.Bool:
				c := t.Args[0]
				return s.If(rewrite(c), branch(c, t.Args[1]), branch(s.Not(c), t.Args[2]))
			case t.Op == term.If: // the test of a key may be anywhere in a condition
				for _, atom := range term.Atoms(t) {
					if slices.ContainsFunc(v.Keys, func(k Key) bool { return s.Pinned(atom, k.Var) != nil }) && !atom.Uses(olds...) {
						return s.If(atom, branch(atom, s.Restrict(t, atom)), rewrite(s.Restrict(t, s.Not(atom))))
					}
				}
			}
			for _, u := range s.vars {
				if readsAt(t, u, v.Keys, pins) {
					return scalars[u]
				}
			}
			return nil
		})
		return rewriters[name]
	}
	next := under(map[*term.Term]*term.Term{})(v.Next)
	if next.Uses(olds...) { // an element may be read before its key is tested
		next = under(map[*term.Term]*term.Term{})(s.keysFirst(v, v.Next, maxKeyTests))
	}
	return next
}

// maxKeyTests bounds the stores in one turn that are told apart.
const maxKeyTests = 4

// keysFirst returns t with up to n tests of v's keys taken before all others.
func (s *solver) keysFirst(v *variable, t *term.Term, n int) *term.Term {
	var test *term.Term
	term.Walk(t, func(u *term.Term) bool {
		if test == nil && u.Op == term.Eq && !u.Uses(s.olds()...) && slices.ContainsFunc(v.Keys, func(k Key) bool { return s.Pinned(u, k.Var) != nil }) {
			test = u
		}
		return test == nil && len(u.Vars) == 0
	})
	if test == nil || n == 0 {
		return t
	}
	return s.If(test, s.keysFirst(v, s.Assume(t, test), n-1), s.keysFirst(v, s.Assume(t, s.Not(test)), n-1))
}

// readsAt reports whether t is the element of u at keys, or at their pins.
func readsAt(t *term.Term, u *variable, keys []Key, pins map[*term.Term]*term.Term) bool {
	if len(u.Keys) != len(keys) {
		return false
	}
	for i, k := range slices.Backward(keys) {
		if u.Keys[i].Var != k.Var || t.Op != term.Index || t.Args[1] != k.Var && t.Args[1] != pins[k.Var] {
			return false
		}
		t = t.Args[0]
	}
	return t == u.Old
}
