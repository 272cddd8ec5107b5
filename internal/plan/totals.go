package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/liftgen/liftgen/internal/term"
)

// A model reads its data through a few sums, counts and checks. Those over one range
// share a single pass in plain float64s, which also bounds its rounding errors. Only
// if the results need more than that are the sums taken again, in balls.

// LiftModel is [Lift] for a closed form. Any loop that is polynomial may stay.
func LiftModel(b *term.Builder, source *term.Source, explain bool) *Plan {
	fused := *source
	p := &planner{Builder: b}
	fused.Body = p.Rewrite(p.onePass(b.ShareFolds(source.Body)), p.separate())
	return liftSource(b, &fused, explain, true)
}

// onePass replaces each set of folds over the same data by one Totals.
func (p *planner) onePass(root *term.Term) *term.Term {
	groups := map[string][]*term.Term{}
	keyOf := func(t *term.Term) string {
		return fmt.Sprint(t.Args[0].ID(), slices.DeleteFunc(slices.Clone(t.Free()), isParameter))
	}
	term.Walk(root, func(t *term.Term) bool {
		if p.joinsPass(t) {
			groups[keyOf(t)] = append(groups[keyOf(t)], t)
		}
		return t.Is(term.Looping) && !t.IsFallback()
	})
	values := map[*term.Term]*term.Term{}
	return p.Rewrite(root, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if t.Op == term.Fold && values[t] == nil && slices.Contains(groups[keyOf(t)], t) {
			p.fuse(groups[keyOf(t)], values)
		} else if !t.Is(term.Looping) {
			return t
		}
		return values[t]
	})
}

// joinsPass reports whether t is a sum, an extreme or a search that has to read each datum, and can in float64s.
// One that tests the variable of an outer loop is left to be lifted with that loop.
func (p *planner) joinsPass(t *term.Term) bool {
	if t.Op != term.Fold || t.IsFallback() || t.IsTurn() || t.Args[0].Op != term.Range || t.Monoid != term.Add && t.Monoid != term.Or && t.Kind() != term.Float {
		return false
	}
	x, body := t.Vars[0], t.Args[1]
	outer := slices.DeleteFunc(slices.Clone(t.Free()), isParameter)
	plain := readsData(body, x) && !body.Is(term.Looping|term.Partial) && !slices.ContainsFunc(outer, (*term.Term).IsWorld)
	term.Walk(body, func(u *term.Term) bool {
		comparesReals := u.Kind() == term.Bool && u.Op != term.If && len(u.Args) > 0 && u.Args[0].Kind() == term.Real
		if u.Uses(x) && (comparesReals || isIntTest(u) && u.Uses(outer...)) {
			plain = false
		}
		return plain
	})
	switch {
	case !plain:
		return false
	case t.Kind() == term.Real:
		return p.rounded(body, x).value != nil
	}
	return t.Kind() == term.Bool || t.Kind() == term.Float && (t.Monoid == term.Max || t.Monoid == term.Min) || t.Kind() == term.Int && t.Args[1].Bounds().Within(bits)
}

// A pass is the folds over one range, as they are put together.
type pass struct {
	*planner
	x       *term.Term
	bodies  []*term.Term // of the Totals
	squared []*term.Term // the data whose squares are summed
}

// A reading makes a value from the Totals, once that is complete.
type reading func(totals *term.Term) *term.Term

func (s *pass) total(body *term.Term) reading {
	if !slices.Contains(s.bodies, body) {
		s.bodies = append(s.bodies, body)
	}
	i := slices.Index(s.bodies, body)
	return func(totals *term.Term) *term.Term { return s.Proj(totals, i) }
}

// fuse gives values the replacement for each of folds.
func (p *planner) fuse(folds []*term.Term, values map[*term.Term]*term.Term) {
	s := &pass{planner: p, x: p.Element("i", folds[0].Args[0])}
	var bodies, olds, inits, nexts []*term.Term
	for _, t := range folds {
		body := p.Subst(t.Args[1], t.Vars[0], s.x)
		if bodies = append(bodies, body); body.Op == term.Mul && body.Args[0] == body.Args[1] && isDatum(body.Args[0]) {
			s.squared = append(s.squared, body.Args[0])
		}
	}
	var readings []reading
	for i, t := range folds {
		switch body := bodies[i]; t.Kind() {
		case term.Real:
			old := p.NewVar(statisticName(body), term.RealType)
			olds, inits, nexts = append(olds, old), append(inits, p.ZeroOf(term.RealType)), append(nexts, p.Add(old, body))
			readings = append(readings, s.sum(body))
		case term.Float:
			readings = append(readings, s.total(p.Node(term.Extreme, t.Type, term.Attr{Monoid: t.Monoid}, body)))
		default:
			readings = append(readings, s.total(body))
		}
	}
	totals, inBalls := p.Totals(s.x, s.bodies), p.Iterate(append([]*term.Term{s.x}, olds...), inits, p.False, nexts, nil)
	var near, exact []*term.Term
	for i, t := range folds {
		if values[t] = readings[i](totals); t.Kind() == term.Real {
			near, exact = append(near, values[t]), append(exact, p.Proj(inBalls, 1+len(exact)))
		}
	}
	sums := term.Named(p.If(p.Helper(term.BoolType, "Hasty", s.size()), p.Tuple(near...), p.Tuple(exact...)), "sums")
	for i, t := range slices.DeleteFunc(slices.Clone(folds), func(t *term.Term) bool { return t.Kind() != term.Real }) {
		values[t] = term.Named(p.Node(term.Stored, t.Type, term.Attr{}, p.Proj(sums, i)), olds[i].Name)
	}
}

func (s *pass) size() *term.Term { return s.Size(s.x.Domain.Args[0]) }

func isDatum(t *term.Term) bool { return t.Op == term.Convert && t.Args[0].Kind() == term.Float }

// sum returns a ball around the sum of body. Data that are squared are taken from
// their first value, since the squares of data far from 0 would cancel to nothing.
func (s *pass) sum(body *term.Term) reading {
	factors := term.Operands(term.Mul, body)
	if slices.ContainsFunc(factors, func(t *term.Term) bool { return !slices.Contains(s.squared, t) }) {
		r := s.rounded(body, s.x)
		value, size := s.total(r.value), s.total(r.size)
		return func(totals *term.Term) *term.Term {
			return s.Helper(term.RealType, "Rounded", value(totals), size(totals), s.ToInt64(s.Int(int64(r.steps))))
		}
	}
	var offsets []*term.Term
	var columns []reading
	for _, datum := range factors {
		origin := term.Named(s.Subst(datum.Args[0], s.x, s.Int(0)), "origin")
		d := s.Sub(datum.Args[0], origin)
		sum, squares := s.total(d), s.total(s.Mul(d, d))
		offsets, columns = append(offsets, d), append(columns, func(totals *term.Term) *term.Term {
			return s.Struct("Column", term.Setting{Name: "Origin", Value: origin}, term.Setting{Name: "Offsets", Value: sum(totals)}, term.Setting{Name: "Squares", Value: squares(totals)})
		})
	}
	if len(factors) == 1 {
		return func(totals *term.Term) *term.Term {
			return s.Helper(term.RealType, "ColumnSum", s.size(), columns[0](totals))
		}
	}
	products := s.total(s.Mul(offsets...))
	return func(totals *term.Term) *term.Term {
		return s.Helper(term.RealType, "ColumnDot", s.size(), columns[0](totals), columns[1](totals), products(totals))
	}
}

// statisticName names a sum after the data that it reads.
func statisticName(body *term.Term) string {
	words := []string{"sum"}
	var visit func(t *term.Term)
	visit = func(t *term.Term) {
		switch {
		case len(words) > 3 || t.Kind() == term.Bool:
		case t.Op == term.Field:
			words = append(words, t.Text)
		case t.Op == term.Var && isParameter(t):
			words = append(words, t.Name)
		case t.Op == term.Index:
			visit(t.Args[0])
		default:
			if t.Op == term.Log || t.Op == term.Special {
				words = append(words, strings.ToLower(cmp.Or(t.Text, t.Op.String())))
			}
			for _, arg := range t.Args {
				visit(arg)
			}
		}
	}
	visit(body)
	return strings.Join(words, ".")
}
