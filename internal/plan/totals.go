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
			p.pass(groups[keyOf(t)], values)
		} else if !t.Is(term.Looping) {
			return t
		}
		return values[t]
	})
}

// joinsPass reports whether t is a sum or a search that has to read each datum, and can in float64s.
// One that tests the variable of an outer loop is left to be lifted with that loop.
func (p *planner) joinsPass(t *term.Term) bool {
	if t.Op != term.Fold || t.IsFallback() || t.IsTurn() || t.Args[0].Op != term.Range || t.Monoid != term.Add && t.Monoid != term.Or {
		return false
	}
	x, body := t.Vars[0], t.Args[1]
	outer := slices.DeleteFunc(slices.Clone(t.Free()), isParameter)
	plain := readsData(body, x) && !body.Is(term.Looping|term.Partial) && !slices.ContainsFunc(outer, (*term.Term).IsWorld)
	term.Walk(body, func(u *term.Term) bool {
		comparesReals := u.Kind() == term.Bool && u.Op != term.If && len(u.Args) > 0 && u.Args[0].Kind() == term.Real
		plain = plain && !(comparesReals && u.Uses(x)) && !(isIntTest(u) && u.Uses(outer...) && u.Uses(x))
		return plain
	})
	switch {
	case !plain:
		return false
	case t.Kind() == term.Real:
		return p.rounded(body, x).value != nil
	}
	return t.Kind() == term.Bool || t.Kind() == term.Int && t.Args[1].Bounds().Within(bits)
}

// pass gives values the replacement for each of folds.
func (p *planner) pass(folds []*term.Term, values map[*term.Term]*term.Term) {
	domain := folds[0].Args[0]
	x, n := p.Element("i", domain), p.Size(domain.Args[0])
	var bodies, olds, inits, nexts []*term.Term
	place := func(body *term.Term) int {
		if !slices.Contains(bodies, body) {
			bodies = append(bodies, body)
		}
		return slices.Index(bodies, body)
	}
	type places struct{ value, size, again, steps int }
	var all []places
	for _, t := range folds {
		body := p.Subst(t.Args[1], t.Vars[0], x)
		if t.Kind() != term.Real {
			all = append(all, places{value: place(body)})
			continue
		}
		r := p.rounded(body, x)
		all = append(all, places{place(r.value), place(r.size), len(olds), r.steps})
		old := p.NewVar(statisticName(body), term.RealType)
		olds, inits, nexts = append(olds, old), append(inits, p.ZeroOf(term.RealType)), append(nexts, p.Add(old, body))
	}
	totals := p.Totals(x, bodies)
	inBalls := p.Iterate(append([]*term.Term{x}, olds...), inits, p.False, nexts, nil)
	var near, exact []*term.Term
	for i, t := range folds {
		if at := all[i]; t.Kind() == term.Real {
			near = append(near, p.Helper(t.Type, "Rounded", p.Proj(totals, at.value), p.Proj(totals, at.size), p.ToInt64(p.Int(int64(at.steps)))))
			exact = append(exact, p.Proj(inBalls, 1+at.again))
		}
	}
	sums := term.Named(p.If(p.Helper(term.BoolType, "Hasty", n), p.Tuple(near...), p.Tuple(exact...)), "sums")
	for i, t := range folds {
		if values[t] = p.Proj(totals, all[i].value); t.Kind() == term.Real {
			values[t] = term.Named(p.Node(term.Stored, t.Type, term.Attr{}, p.Proj(sums, all[i].again)), olds[all[i].again].Name)
		}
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
