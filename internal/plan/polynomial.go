package plan

import "github.com/liftgen/liftgen/internal/term"

// maxDegree bounds the polynomials that are summed in closed form.
const maxDegree = 12

// polynomialSum folds an f that still depends on x over the unnamed of c, or returns nil.
func (t *table) polynomialSum(c class, f *term.Term) *term.Term {
	if t.m != sum || !f.Kind().Exact() {
		if len(t.roster.named)+len(c.in)+len(c.out) > 0 || term.Asks(f, t.x) { // they cannot be taken out again
			return nil
		}
		if !t.divides || t.period(f) != nil { // a class without a period, among others that have one, may be monotone
			return t.periodic(c, f)
		}
		i := t.Element(t.x.Name, t.Population(term.Range, t.Sub(c.hi, c.lo)))
		return t.extremes(t.m, i, t.Subst(f, t.x, t.Add(c.lo, i)))
	}
	var total *term.Term
	switch degree := t.degree(f, t.x); {
	case degree <= maxDegree && len(c.in)+len(c.out) == 0:
		total = t.newton(c, f, degree)
	case len(c.in)+len(c.out) == 0 && !term.Asks(f, t.x):
		total = t.periodic(c, f)
	default:
		total = t.pairCount(c, f)
	}
	if total == nil {
		return nil
	}
	for i, who := range t.roster.named {
		total = t.Sub(total, t.If(t.And(t.roster.counts[i], t.contains(c, who)), t.Subst(f, t.x, who), t.ZeroOf(f.Type)))
	}
	return total
}

// newton sums a polynomial f over all of c. With Δf(x) = f(x+1) - f(x),
//
//	f(lo) + … + f(lo+n-1) = Σⱼ C(n, j+1) Δʲf(lo).
func (t *table) newton(c class, f *term.Term, degree int) *term.Term {
	var values []*term.Term
	for i := range int64(degree + 1) {
		values = append(values, t.Subst(f, t.x, t.Plus(c.lo, i)))
	}
	n, total := t.sizeOf(c), t.ZeroOf(f.Type)
	for j := range degree + 1 {
		ways := n
		if j > 0 {
			ways = t.Node(term.Falling, term.IntType, term.Attr{N: j + 1}, n)
		}
		total = t.Add(total, t.Times(t.compact(values[0]), ways))
		for i := range len(values) - 1 {
			values[i] = t.Sub(values[i+1], values[i])
		}
		values = values[:len(values)-1]
	}
	return total
}

// degree returns the degree of t in x, or more than maxDegree if t is no polynomial.
func (p *planner) degree(t, x *term.Term) int {
	memo := map[*term.Term]int{}
	var degree func(t *term.Term) int
	degree = func(t *term.Term) (d int) {
		if d, ok := memo[t]; ok || !t.Uses(x) {
			return d
		}
		switch {
		case t == x:
			d = 1
		case t.Op == term.Add, t.Op == term.If && !t.Args[0].Uses(x), t.Op == term.Convert && t.Kind() == term.Rat && t.Args[0].Kind() == term.Int:
			for _, arg := range t.Args {
				d = max(d, degree(arg))
			}
		case t.Op == term.Mul:
			for _, arg := range t.Args {
				d += degree(arg)
			}
		case t.Op == term.Falling:
			d = t.N * degree(t.Args[0])
		default:
			d = maxDegree + 1
		}
		memo[t] = min(d, maxDegree+1)
		return memo[t]
	}
	return degree(t)
}
