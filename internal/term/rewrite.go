package term

import (
	"math/big"
	"slices"
)

// A Rule rewrites one term. It may call rewrite for any subterm. If it returns
// nil, the term is rebuilt from its rewritten operands.
type Rule func(t *Term, rewrite func(*Term) *Term) *Term

// Rewrite applies rule from the root of t downward, once to each distinct subterm.
func (b *Builder) Rewrite(t *Term, rule Rule) *Term { return b.Rewriter(rule)(t) }

// maxDepth bounds the nesting of rewrites, since a stack overflow cannot be recovered from.
const maxDepth = 100_000

// Rewriter returns a function that applies rule and remembers its results.
func (b *Builder) Rewriter(rule Rule) func(*Term) *Term {
	memo := map[*Term]*Term{}
	var rewrite func(*Term) *Term
	rewrite = func(t *Term) *Term {
		if u, ok := memo[t]; ok {
			return u
		}
		b.Spend(1)
		if b.depth++; b.depth > maxDepth {
			b.Spend(b.Budget)
		}
		outer := b.Site
		if t.Site != nil {
			b.Site = t.Site
		}
		u := rule(t, rewrite)
		if u == nil {
			u = b.Map(t, rewrite)
		}
		b.Site, b.depth = outer, b.depth-1
		memo[t] = Named(u, t.Name)
		return u
	}
	return rewrite
}

// Map rebuilds t with f applied to each operand.
func (b *Builder) Map(t *Term, f func(*Term) *Term) *Term {
	if t.Op == If { // skip the branch that is not taken
		switch c := f(t.Args[0]); c {
		case b.True:
			return f(t.Args[1])
		case b.False:
			return f(t.Args[2])
		}
	}
	if len(t.Vars) > 0 {
		t = b.Rebind(t, f(t.Args[0]))
	}
	args := slices.Clone(t.Args)
	for i, arg := range args {
		if i > 0 || len(t.Vars) == 0 {
			args[i] = f(arg)
		}
	}
	if slices.Equal(args, t.Args) && t.id != 0 {
		return t
	}
	return b.Rebuild(t, args)
}

// Rebind returns the parts of the binder t moved to another domain. A loop
// variable knows its domain, so that takes a new variable. The result is not a
// term until it has been through [Builder.Rebuild].
func (b *Builder) Rebind(t, domain *Term) *Term {
	if domain == t.Args[0] {
		return t
	}
	u := &Term{Op: t.Op, Type: t.Type, Attr: t.Attr, Site: t.Site, Args: slices.Clone(t.Args), Vars: slices.Clone(t.Vars)}
	u.Args[0] = domain
	if x := t.Vars[0]; x.Domain != nil {
		u.Vars[0] = b.Element(x.Name, domain)
		u.Vars[0].Site = x.Site
		rename := b.Substitution(map[*Term]*Term{x: u.Vars[0]})
		for i, arg := range u.Body() {
			u.Body()[i] = rename(arg)
		}
	}
	return u
}

// Rename returns the binder t with new variables.
func (b *Builder) Rename(t *Term) *Term {
	u := &Term{Op: t.Op, Type: t.Type, Attr: t.Attr, Args: slices.Clone(t.Args)}
	fresh := map[*Term]*Term{}
	for _, v := range t.Vars {
		fresh[v] = b.Fresh(v)
		u.Vars = append(u.Vars, fresh[v])
	}
	rename := b.Substitution(fresh)
	for i, arg := range u.Body() {
		u.Body()[i] = rename(arg)
	}
	u = b.intern(u)
	u.Site, u.Name = t.Site, t.Name
	return u
}

// Rebuild returns a term like t with other operands, simplified.
func (b *Builder) Rebuild(t *Term, args []*Term) *Term {
	switch t.Op {
	case If:
		return b.If(args[0], args[1], args[2])
	case Eq, Less:
		return b.compare(t.Op, args[0], args[1])
	case LessEq:
		return b.LessEq(args[0], args[1])
	case Cmp:
		return b.Cmp(args[0], args[1])
	case IsNaN:
		return b.IsNaN(args[0])
	case Finite:
		return b.Finite(args[0])
	case Has:
		return b.Has(args[0], args[1])
	case Add, Mul, Min, Max, MathMin, MathMax, BitAnd, BitOr, BitXor, User:
		return b.Combine(t.MonoidOf(), args...)
	case NonEmpty:
		return b.NonEmpty(args[0])
	case Neg:
		return b.Neg(args[0])
	case Quo:
		return b.Quo(args[0], args[1])
	case Rem, Div, Mod, Shr, GCD:
		return b.Binary(t.Op, args[0], args[1])
	case Pow:
		return b.Pow(args[0], args[1])
	case Times:
		return b.Times(args[0], args[1])
	case Repeat:
		return b.Repeat(t.MonoidOf(), args[0], args[1])
	case Choose:
		return b.Choose(t.Type, args[0], args[1])
	case Wrap:
		return b.Wrap(args[0], t.Go)
	case Abs, Sqrt, Exp, Log, Floor, BitLen, Numer, Denom:
		return b.Unary(t.Op, args[0])
	case Convert:
		if t.Go == nil {
			return b.Convert(args[0], t.Type)
		}
	case Concat:
		return b.Concat(args[0], args[1])
	case Import:
		return b.Import(args[0], t.Type, t.Text)
	case Export:
		if t.N == 0 {
			return b.Export(args[0], t.Type.Go, t.Text)
		}
	case Len:
		return b.Len(args[0])
	case IsNil:
		return b.IsNil(args[0])
	case Index:
		if args[0].Kind() == Array {
			return b.At(args[0], args[1])
		}
	case Tuple:
		return b.Tuple(args...)
	case Proj:
		return b.Proj(args[0], t.N)
	case Range, Subsets:
		return b.Population(t.Op, args[0])
	case Assignments:
		return b.Assignments(args[0], args[1])
	case Graphs, Relations, Permutations:
		return b.Pairs(t.Op, args[0], args[1])
	case Edge:
		return b.Edge(args[0], args[1], args[2])
	case Edges, Connected, Acyclic:
		return b.OfGraph(t.Op, args[0])
	case Card:
		return b.Card(args[0], args[1:]...)
	case Fold:
		return b.fold(t.Attr, args[0], t.Vars, args[1])
	}
	return b.Like(t, args...)
}

// Like returns t with other operands, and simplifies nothing.
func (b *Builder) Like(t *Term, args ...*Term) *Term {
	return b.intern(&Term{Op: t.Op, Type: t.Type, Attr: t.Attr, Vars: t.Vars, Args: args})
}

// Subst returns t with value in place of the variable x.
func (b *Builder) Subst(t, x, value *Term) *Term {
	if x == value || !t.Uses(x) {
		return t
	}
	return b.Substitution(map[*Term]*Term{x: value})(t)
}

// Substitution returns a function that replaces variables, all at once.
func (b *Builder) Substitution(values map[*Term]*Term) func(*Term) *Term {
	replaced := func(v *Term) bool { return values[v] != nil }
	return b.Rewriter(func(t *Term, subst func(*Term) *Term) *Term {
		switch {
		case !slices.ContainsFunc(t.free, replaced):
			return t
		case t.Op == Var:
			return values[t]
		}
		for _, v := range t.Vars {
			if replaced(v) || slices.ContainsFunc(t.free, func(u *Term) bool { return replaced(u) && values[u].Uses(v) }) {
				return b.Map(b.Rename(t), subst)
			}
		}
		return nil
	})
}

// Replace returns t with the subterms in values replaced. They must all use one of vars.
func (b *Builder) Replace(t *Term, values map[*Term]*Term, vars ...*Term) *Term {
	return b.Rewrite(t, func(t *Term, _ func(*Term) *Term) *Term {
		if !t.Uses(vars...) {
			return t
		}
		return values[t]
	})
}

// Assume returns a term that equals t wherever the condition known holds.
func (b *Builder) Assume(t, known *Term) *Term { return b.Assuming(known)(t) }

// Assuming returns a function that simplifies terms where known holds.
// It looks only at subterms that use one of vars, if there are any.
func (b *Builder) Assuming(known *Term, vars ...*Term) func(*Term) *Term {
	if known.Op == Const {
		return func(t *Term) *Term { return t }
	}
	if len(vars) == 0 && !slices.ContainsFunc(Atoms(known), func(atom *Term) bool { return len(atom.free) == 0 }) {
		vars = known.free
	}
	facts := b.factsOf(known)
	return b.Rewriter(func(t *Term, assume func(*Term) *Term) *Term {
		switch {
		case len(vars) > 0 && !t.Uses(vars...):
			return t
		case t.Kind() == Int && divisions[t.Op] != nil && facts[t.Args[1]].Within(span(0, 0)):
			return b.Int(0)
		case t.Op == Draws: // which must still say what is drawn
			return b.Like(t, slices.Concat(t.Args[:1], b.Map(t, assume).Args[1:])...)
		case t.Kind() != Bool:
			return nil
		}
		if r := b.Restrict(t, known); r != t {
			return assume(r)
		}
		if c := facts.decide(t); c != 0 {
			return b.Bool(c > 0)
		}
		return b.Restrict(b.Map(t, assume), known)
	})
}

// Decide returns True or False if known settles the condition c, and otherwise c.
func (b *Builder) Decide(c, known *Term) *Term {
	r := b.Restrict(c, known)
	if r.Op != Const && known.Op != Const {
		facts := b.factsOf(known)
		for _, atom := range Atoms(r) {
			if v := facts.decide(atom); v != 0 {
				r = b.Restrict(r, b.Literal(Literal{atom, v > 0}))
			}
		}
	}
	if r.Op == Const {
		return r
	}
	return c
}

// facts bounds the linear forms that a condition compares with constants.
type facts map[*Term]Interval

func (b *Builder) factsOf(known *Term) facts {
	f := facts{}
	for _, l := range b.Implied(known) {
		if !isIntTest(l.Atom) {
			continue
		}
		form, c := l.Atom.Args[0], l.Atom.Args[1].bounds
		switch {
		case l.Atom.Op == Eq && !l.Holds:
			continue
		case l.Atom.Op == Less && l.Holds:
			c = Interval{Hi: plus(c.Hi, big.NewInt(-1))}
		case l.Atom.Op == Less:
			c = Interval{Lo: c.Lo}
		}
		f[form] = f[form].meet(c).meet(form.bounds)
	}
	return f
}

func isIntTest(t *Term) bool { return (t.Op == Eq || t.Op == Less) && t.Args[0].Kind() == Int }

func (f facts) decide(atom *Term) int {
	if !isIntTest(atom) {
		return 0
	}
	return decide(atom.Op, f[atom.Args[0]], atom.Args[1])
}
