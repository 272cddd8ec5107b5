package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// extremes lifts a minimum or maximum of a body that is monotone between its
// tests on x, or a parabola, and otherwise returns nil. The extreme then lies at
// the end of a piece or beside a vertex. A
// power of a negative number is monotone for even x and for odd x, so the
// neighbour of each end is a candidate too.
func (p *planner) extremes(m term.Monoid, x, body *term.Term) *term.Term {
	if !m.Idempotent() || m.Op == term.BitAnd || m.Op == term.BitOr || body.Kind() == term.Bool || p.testsOn(x, body).sets {
		return nil
	}
	if !readsData(body, x) && !term.Asks(body, x) {
		body = p.unnested(x, body)
	}
	ts := p.testsOn(x, body)
	shape := monotony{planner: p, x: x, tests: slices.Concat(ts.equals, ts.splits), needs: p.True, memo: map[*term.Term]bool{}}
	if !shape.holds(m, body) {
		return nil
	}
	n := x.Domain.Args[0]
	starts, ends := slices.Concat([]*term.Term{p.Int(0)}, ts.cuts, ts.named), slices.Concat([]*term.Term{n}, ts.cuts)
	for _, who := range ts.named {
		starts, ends = append(starts, p.Plus(who, 1)), append(ends, who)
	}
	var candidates []*term.Term
	for i := range 1 + shape.alternates {
		for _, start := range starts {
			if shape.falls && m.Op == term.Max || shape.rises && m.Op != term.Max || shape.falls == shape.rises || slices.Contains(ts.named, start) || body.Kind() == term.Real {
				candidates = append(candidates, p.Plus(start, i))
			}
		}
		for _, end := range ends {
			if shape.rises && m.Op == term.Max || shape.falls && m.Op != term.Max || body.Kind() == term.Real {
				candidates = append(candidates, p.Plus(end, -1-i))
			}
		}
	}
	for _, vertex := range shape.vertices {
		candidates = append(candidates, vertex, p.Plus(vertex, 1))
	}
	identity := p.Identity(m, body.Type)
	best := identity
	for _, c := range distinct(candidates) {
		if when := p.InRange(c, n); when != p.False {
			best = p.Combine(m, best, p.If(when, p.Subst(p.Assume(body, shape.needs), x, c), identity))
		}
	}
	return p.If(shape.needs, best, p.Fallback(p.Plain(m, x, body, nil)))
}

// monotony finds whether a term is monotone in x where no test changes.
type monotony struct {
	*planner
	x     *term.Term
	tests []*term.Term
	memo  map[*term.Term]bool

	needs        *term.Term   // that the floats involved are finite
	rises, falls bool         // whether some piece may
	alternates   int64        // 1 if a piece may alternate in sign
	vertices     []*term.Term // where each piece that is a parabola turns, rounded down
}

func (s *monotony) holds(m term.Monoid, t *term.Term) bool {
	ok, seen := s.memo[t]
	if !seen {
		ok = s.holdsAnew(m, t)
		s.memo[t] = ok
	}
	return ok
}

func (s *monotony) holdsAnew(m term.Monoid, t *term.Term) bool {
	switch {
	case !t.Uses(s.x):
		return true
	case t.Op == term.If:
		for _, atom := range term.Atoms(t.Args[0]) {
			// A piece that is monotone is finite too, so it is not NaN.
			if atom.Uses(s.x) && !slices.Contains(s.tests, atom) && (atom.Op != term.IsNaN || atom.Args[0].Op == term.Log || !s.holds(m, atom.Args[0])) {
				return false
			}
		}
		return s.holds(m, t.Args[1]) && s.holds(m, t.Args[2])
	case t.Op == m.Op:
		return !slices.ContainsFunc(t.Args, func(u *term.Term) bool { return !s.holds(m, u) })
	case t.Op == term.Log && t.Kind() == term.Real: // a NaN shows at an end too
		return s.holds(m, t.Args[0])
	}
	if choice := choiceIn(t, s.x); choice != nil {
		with := func(u *term.Term) *term.Term { return s.Replace(t, map[*term.Term]*term.Term{choice: u}, s.x) }
		return s.holds(m, s.If(choice.Args[0], with(choice.Args[1]), with(choice.Args[2])))
	}
	f := s.seriesOf(t, s.x, s.Plus(s.x.Domain.Args[0], -1))
	if f == nil || len(f.terms) != 1 {
		return false
	}
	s.needs = s.And(s.needs, f.needs)
	g := f.terms[0]
	switch {
	case len(g.coefs) == 1:
		s.rises, s.falls, s.alternates = true, true, 1
		return true
	case !g.isPolynomial() || len(g.coefs) > 3:
		return false
	case len(g.coefs) == 3:
		if t.Kind() != term.Int {
			return false
		}
		// ⌊-b/2a⌋, with the signs arranged so that Div rounds down
		a, b := g.coefs[2], g.coefs[1]
		s.vertices = append(s.vertices, s.Binary(term.Div, s.If(s.Less(a, s.Int(0)), b, s.Neg(b)), s.Mul(s.Int(2), s.Unary(term.Abs, a))))
		s.rises, s.falls = true, true
	case t.Kind() != term.Int:
		s.rises, s.falls = true, true
	default:
		s.rises, s.falls = s.rises || !s.Neg(g.coefs[1]).NonNegative(), s.falls || !g.coefs[1].NonNegative()
	}
	return true
}
