package plan

import (
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// maxDegree bounds the polynomials that are summed in closed form.
const maxDegree = 12

// polynomialSum folds an f that still depends on x over the unnamed of c, or returns nil.
func (t *table) polynomialSum(c class, f *term.Term) *term.Term {
	if t.m != sum || !f.Kind().Exact() {
		if len(t.roster.named)+len(c.in)+len(c.out) > 0 || term.Asks(f, t.x) { // they cannot be taken out again
			return nil
		}
		return t.periodic(c, f)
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

func isDivision(t *term.Term) bool {
	return t.Kind() == term.Int && (t.Op == term.Quo || t.Op == term.Rem || t.Op == term.Div || t.Op == term.Mod)
}

// maxPeriod bounds the common multiple of constant divisors.
const maxPeriod = 1 << 20

// periodic folds over c an f that divides x, or returns nil. With x = k·q + r,
// x/k is q and x%k is r, so the fold is one over r of folds over q, which have
// switch tables of their own.
func (t *table) periodic(c class, f *term.Term) *term.Term {
	k := t.period(f)
	if k == nil || !c.lo.NonNegative() {
		return nil
	}
	// The individuals with remainder r below h have quotients below (h-r+k-1)/k,
	// which is h/k, plus 1 if r < h%k.
	r := t.Element("r", t.Population(term.Range, k))
	quotients := func(h *term.Term) *term.Term {
		return t.Add(t.Binary(term.Quo, h, k), t.Indicator(t.Less(r, t.Binary(term.Rem, h, k))))
	}
	q := t.Bounded("q", term.Interval{Lo: new(big.Int)})
	split := t.Rewrite(f, func(u *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		switch {
		case u == t.x:
			return t.Add(t.Mul(k, q), r)
		case !u.Uses(t.x):
			return u
		case !isDivision(u) || !t.dividesAffine(u):
			return nil
		}
		a, d, _ := t.Affine(u.Args[0], t.x)
		var low, periods *term.Term
		if divisor := u.Args[1]; divisor.Op == term.Const {
			low, periods = t.Binary(u.Op, t.Add(t.Mul(a, r), d), divisor), t.Mul(a, t.Quo(k, divisor), q)
		} else if low, periods = r, t.If(t.Less(divisor, t.Int(0)), t.Neg(q), q); u.Op == term.Quo || u.Op == term.Div {
			low = t.Int(0)
		}
		if u.Op == term.Rem || u.Op == term.Mod {
			return low
		}
		return t.Add(periods, low)
	})
	if t.periods++; t.periods > maxPeriods {
		return nil
	}
	defer func() { t.periods-- }()
	overQuotients := func(r0 *term.Term) *term.Term {
		at := t.Substitution(map[*term.Term]*term.Term{r: r0})
		lo, hi := at(quotients(c.lo)), at(quotients(t.Max(c.lo, c.hi)))
		i := t.Element("q", t.Population(term.Range, t.Sub(hi, lo)))
		return t.individuals(t.m, i, t.Subst(at(split), q, t.Add(lo, i)), false)
	}
	total := t.Identity(t.m, f.Type)
	if n, ok := k.Int64(); ok && n <= maxWrittenOut {
		for i := range n {
			total = t.Combine(t.m, total, overQuotients(t.Int(i)))
		}
	} else {
		total = t.individuals(t.m, r, overQuotients(r), false)
	}
	unlifted := false // a loop over the quotients or over many remainders is no gain
	term.Walk(total, func(u *term.Term) bool {
		unlifted = unlifted || u.IsPlain() && u.ID() > q.ID() && u.Args[0].Op == term.Range && u.Args[0].Args[0].Op != term.Const
		return u.Is(term.Looping)
	})
	if unlifted {
		return nil
	}
	return total
}

// maxPeriods bounds how often a sum is split within a split.
const maxPeriods = 3

// maxWrittenOut is the longest period whose remainders are taken one by one.
const maxWrittenOut = 6

// dividesAffine reports whether u divides a·x + d in a way that has a period.
// Truncated division has none across zero.
func (t *table) dividesAffine(u *term.Term) bool {
	a, d, ok := t.Affine(u.Args[0], t.x)
	if divisor := u.Args[1]; !ok || divisor.Uses(t.x) || divisor.Op != term.Const {
		return u.Args[0] == t.x && !divisor.Uses(t.x)
	}
	return u.Args[1].NonNegative() && (u.Op == term.Div || u.Op == term.Mod || a.NonNegative() && d.NonNegative())
}

// period returns a k after which every division of x in f repeats, or nil.
func (t *table) period(f *term.Term) *term.Term {
	var divisors []*term.Term
	term.Walk(f, func(u *term.Term) bool {
		if u.Uses(t.x) && isDivision(u) && t.dividesAffine(u) && outside(u.Args[1], f, t.x) {
			divisors = append(divisors, t.Max(t.Unary(term.Abs, u.Args[1]), t.Int(1))) // division by 0 has panicked
		}
		return u.Uses(t.x)
	})
	if divisors = distinct(divisors); len(divisors) == 0 || readsData(f, t.x) {
		return nil
	}
	if slices.ContainsFunc(divisors, func(d *term.Term) bool { return d.Op != term.Const }) {
		if len(divisors) > 1 {
			return nil
		}
		return divisors[0]
	}
	k := big.NewInt(1)
	for _, d := range divisors {
		k.Mul(k, new(big.Int).Quo(d.Num.Num(), new(big.Int).GCD(nil, nil, k, d.Num.Num())))
	}
	if len(divisors) > 1 && k.Cmp(big.NewInt(maxPeriod)) > 0 {
		return nil
	}
	return t.BigInt(k)
}
