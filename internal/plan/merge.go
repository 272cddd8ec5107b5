package plan

import (
	"github.com/liftgen/liftgen/internal/term"
)

// A join answers for each turn of the outer loop. If that loop only adds the
// answers up, and one order is all that is tested, it is quicker to sort both
// sides and count as they are merged.

// A merge counts the matches of all the queries x for which when holds.
type merge struct {
	x     *term.Term
	total func(when *term.Term) *term.Term
}

// offerMerge records how to add up count, the number of the y that keep and c let pass.
func (j *joiner) offerMerge(count, keep *term.Term, c comparison) {
	keys := j.asKeys(c.key, c.probe)
	if c.key.Kind() != term.Int && c.key.Type != term.FloatType || c.key == j.y || !j.ordered(c) {
		return
	}
	items, queries := j.whole, j.x.Domain.Args[0]
	j.merges[count] = merge{j.x, func(when *term.Term) *term.Term {
		parts := []*term.Term{items, queries, j.Subst(j.Tuple(c.key, keep), j.y, j.anyone), j.Subst(j.Tuple(c.probe, when), j.x, j.anyone)}
		pairs := j.share("merge", parts, func() *term.Term {
			return term.Named(j.Kernel(j.HandleOf("Pairs"), "Merge", "n·log n", j.Add(items, queries),
				j.ToInt64(items), j.ForEach(items, j.y, keys[0], keep), j.ToInt64(queries), j.ForEach(queries, j.x, keys[1], when)), "merged")
		})
		return j.Size(j.FromInt64(j.Member(j.Int64Type(), pairs, c.relation)))
	}}
}

// byMerging lifts a sum of such counts, or returns nil.
func (p *planner) byMerging(m term.Monoid, x, body *term.Term) *term.Term {
	isCount := func(t *term.Term) bool { return p.merges[t].x == x }
	if m != sum || term.Find(body, x, isCount) == nil {
		return nil
	} else if body.Kind() != term.Int {
		return p.gather(m, x, body)
	}
	when := p.Support(sum, body)
	if term.Find(when, x, isCount) != nil || when.Is(term.Partial|term.Looping) || term.Asks(body, x) {
		return nil
	}
	linear := p.Linear(p.Assume(body, when))
	total, rest := p.Int(0), p.Assume(body, when)
	for _, part := range linear.Parts {
		if coef := p.BigInt(part.Coef.Num()); isCount(part.Term) {
			total, rest = p.Add(total, p.Mul(coef, p.merges[part.Term].total(when))), p.Sub(rest, p.Mul(coef, part.Term))
		}
	}
	if term.Find(rest, x, isCount) != nil { // the join is needed anyway
		return nil
	}
	return p.Add(total, p.individuals(sum, x, p.If(when, rest, p.Int(0)), false))
}
