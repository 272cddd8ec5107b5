package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// smooth returns the sum t with a Real for its variable, if it can. The runtime
// can then bound the summand over many k at once, and skip what cannot matter.
func (p *planner) smooth(t *term.Term) *term.Term {
	if !isKernelSum(t) || t.Kind() != term.Real {
		return t
	}
	k, ok := t.Vars[0], true
	ball := p.NewVar(k.Name, term.RealType)
	body := p.Rewrite(t.Args[1], func(u *term.Term, smooth func(*term.Term) *term.Term) *term.Term {
		switch {
		case u == k:
			return ball
		case !u.Uses(k) && (u.Kind().Exact() || u.Kind() == term.Real):
			return p.Convert(u, term.RealType)
		case u.Kind() != term.Real && !u.Kind().Exact():
		case u.Op == term.If && !u.Args[0].Uses(k):
			return p.If(u.Args[0], smooth(u.Args[1]), smooth(u.Args[2]))
		case (u.Op == term.Pow || u.Op == term.Times) && !u.Args[1].Uses(k):
			return p.Rebuild(u, []*term.Term{smooth(u.Args[0]), u.Args[1]})
		case u.Op == term.Pow && u.Args[1].Kind() == term.Int:
			return p.Node(term.PowCount, term.RealType, term.Attr{}, smooth(u.Args[0]), smooth(u.Args[1]))
		case u.Op == term.Convert && u.Kind() != term.Int && u.Args[0].Kind().Exact():
			return smooth(u.Args[0])
		case slices.Contains(smoothOps, u.Op), u.Kind() == term.Real && slices.Contains(smoothRealOps, u.Op):
			return nil
		}
		ok = false
		return p.ZeroOf(term.RealType)
	})
	if !ok {
		return t
	}
	return p.FoldOver(sum, t.Args[0], ball, body)
}

var (
	smoothOps     = []term.Op{term.Add, term.Mul, term.Abs, term.Min, term.Max}
	smoothRealOps = []term.Op{term.Neg, term.Quo, term.Exp, term.Log, term.Sqrt, term.Pow, term.Times, term.Special}
)
