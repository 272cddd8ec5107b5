package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// occupancy folds body over the assignments w, if it knows them only by how many
// individuals have each value. It is a survey whose steps are the values, or
// bins. It returns nil for any other body.
func (p *planner) occupancy(m term.Monoid, w, body *term.Term) *term.Term {
	byValue := func(t *term.Term) bool {
		return t.Op == term.Fold && t.IsPlain() && term.Find(t.Args[1], t.Vars[0], func(u *term.Term) bool { return u.Op == term.Preimage && u.Args[0] == w }) != nil
	}
	if w.Kind() != term.Assignment || term.Find(body, w, byValue) == nil {
		return nil
	}
	n, bins := w.Domain.Args[0], w.Domain.Args[1]
	bin, load := p.Element("bin", p.Population(term.Range, bins)), p.Element("load", p.Population(term.Range, p.Plus(p.Size(n), 1)))
	s := &survey{planner: p, w: w, steps: bins, step: bin, locals: []*term.Term{load}, needs: p.True}
	s.bag = func(b *bag) *term.Term { return s.occupy(b, n, load) }

	loadOf := func(value *term.Term) *term.Term { return p.Card(n, p.Preimage(w, value)) }
	body = p.withoutValues(w, body)
	t := p.Rewrite(body, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		var value *term.Term
		switch {
		case !t.Uses(w):
			return t
		case slices.ContainsFunc(t.Free(), func(v *term.Term) bool { return v != w && !outside(v, body, w) }):
		case byValue(t):
			value = s.overBins(t, load, loadOf)
		case t.Op == term.Card && len(t.Args) == 2 && t.Args[1].Op == term.Preimage && t == loadOf(t.Args[1].Args[1]) && !t.Args[1].Args[1].Uses(w):
			value = s.record(sum, "load", p.If(p.Eq(bin, t.Args[1].Args[1]), load, p.Int(0)))
		}
		return value
	})
	if t.Uses(w) {
		return nil
	}
	return s.unlessInfinite(s.total(m, t), func() *term.Term { return nil })
}

// overBins records a fold over values as a statistic, or returns nil.
func (s *survey) overBins(t, load *term.Term, loadOf func(value *term.Term) *term.Term) *term.Term {
	m, identity := t.MonoidOf(), s.Identity(t.MonoidOf(), t.Type)
	v, values, body := s.align(t.Vars[0], t.Args[1])
	with := func(n, value *term.Term) *term.Term {
		return s.Subst(s.Replace(body, map[*term.Term]*term.Term{loadOf(v): n}, s.w), v, value)
	}
	each := s.If(s.contains(values, s.step), with(load, s.step), identity)
	if each.Uses(s.w) {
		return nil
	}
	inside := s.record(m, t.Name, each)
	if inside == nil {
		return nil
	}
	i := s.Element(v.Name, t.Args[0]) // the values that are no bin have nobody
	value := s.Add(values.lo, i)
	return s.Combine(m, inside, s.individuals(m, i, s.If(s.InRange(value, s.steps), identity, with(s.Int(0), value)), false))
}

// occupy returns the kernel.Occupancy that fills b with n individuals.
func (s *survey) occupy(b *bag, n, load *term.Term) *term.Term {
	if b.add != sum { // the kernel only adds weights up
		return nil
	}
	alike := !s.Tuple(append([]*term.Term{b.weight}, b.sums...)...).Uses(s.step)
	var params []*term.Term
	values := map[*term.Term]*term.Term{}
	for _, v := range []*term.Term{s.step, load, b.variant} {
		params = append(params, s.NewVar(v.Name, s.Int64Type()))
		values[v] = s.FromInt64(params[len(params)-1])
	}
	shape := s.Struct("Bins", term.Setting{Name: "N", Value: s.Size(n)}, term.Setting{Name: "M", Value: s.Size(s.steps)},
		term.Setting{Name: "Variants", Value: s.Int(b.variants &^ 1)}, term.Setting{Name: "Alike", Value: s.Bool(alike)}, s.keyList(b))
	cost := "n·n"
	if !b.bounded {
		cost += "·sums·sums"
	}
	if !alike {
		cost += "·bins"
	}
	return s.Kernel(s.HandleOf("*Bag", b.weight.Type), "Occupancy", cost, n, shape, s.Closure(s.Int(1), params, s.stepResults(b, values)...))
}
