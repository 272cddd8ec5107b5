package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// prepare is the rule that runs before lifting. It expands the functions of
// package math, and keeps a count of worlds from being computed exactly where
// nothing needs its digits: for a billion individuals it has a billion bits.
func (p *planner) prepare(t *term.Term, prepare func(*term.Term) *term.Term) *term.Term {
	switch {
	case t.Op == term.Attempt && t.Kind() != term.Bool && !p.enumerating: // only a panic is worth the attempt
		return t.Args[1]
	case t.Op == term.If && t.Kind() == term.Bool && retests(t):
		atom := t.Args[0] // what it says of a number may settle later tests, as it would have in an if statement
		return p.If(prepare(atom), prepare(p.Assume(t.Args[1], atom)), prepare(p.Assume(t.Args[2], p.Not(atom))))
	case t.Op == term.Math && t.Kind() == term.Real:
		args := make([]*term.Term, len(t.Args))
		for i, arg := range t.Args {
			args[i] = prepare(arg)
		}
		return p.Formula(t, args)
	case t.Op == term.Convert && t.Kind() == term.Real && t.Args[0].Kind().Exact():
		return p.approximate(prepare(t.Args[0]))
	case t.Op == term.Export && t.Text == term.Signed && t.Args[0].Kind() == term.Int && mayBeHuge(t.Args[0]):
		// A result that is far too large is then an overflow at once.
		if x := p.approximate(prepare(t.Args[0])); x.Op != term.Convert {
			return p.Like(t, p.Node(term.Whole, term.IntType, term.Attr{}, x))
		}
	case (t.Op == term.Eq || t.Op == term.Less || t.Op == term.LessEq) && t.Args[0].Kind() == term.Float:
		return p.compareCounts(p.Map(t, prepare))
	case t.Op == term.Less && t.Args[0].Kind() == term.Int:
		if search := p.extremeTest(t); search != nil {
			return prepare(search)
		} else if t.Args[1].Equals(1) {
			return p.noWorld(t.Args[0], prepare)
		}
	case t.Op == term.BitAnd && len(t.Args) == 2 && varies(t):
		if remainder := p.lowBits(t); remainder != nil {
			return prepare(remainder)
		}
	case t.Op == term.Fold && !p.enumerating:
		if all := p.unordered(t); all != nil {
			return prepare(all)
		} else if whole := p.widened(t); whole != nil {
			return prepare(whole)
		} else if count := p.counted(t); count != nil {
			return prepare(count)
		} else if coarse := p.coarsened(t); coarse != nil {
			return prepare(coarse)
		}
	case t.Op == term.Eq && t.Args[1].Equals(0):
		return p.noWorld(t.Args[0], prepare)
	}
	return nil
}

// retests reports whether the condition c compares the Int of its first atom again.
func retests(c *term.Term) bool {
	first := c.Args[0]
	return isIntTest(first) && slices.ContainsFunc(term.Atoms(c), func(atom *term.Term) bool {
		return atom != first && isIntTest(atom) && atom.Args[0] == first.Args[0]
	})
}

// noWorld returns "count is 0" as a search, if count is a huge sum of counts, or nil.
func (p *planner) noWorld(count *term.Term, prepare func(*term.Term) *term.Term) *term.Term {
	if count.Kind() != term.Int || count.Op != term.Fold || count.Monoid != term.Add || !mayBeHuge(count) {
		return nil
	} else if some := p.positive(count); some != nil {
		return p.Not(prepare(some))
	}
	return nil
}

// extremeTest writes a comparison of a world's maximum or minimum as a search,
// which has a far smaller state. It returns nil for any other atom.
func (p *planner) extremeTest(atom *term.Term) *term.Term {
	for _, part := range p.Linear(atom.Args[0]).Parts {
		t := part.Term
		rest := p.Sub(atom.Args[0], p.Mul(p.BigInt(part.Coef.Num()), t))
		op := extremeOf(t)
		if op == term.Invalid || rest.Is(term.Looping) {
			continue
		}
		// The extreme is past the bound if any operand is. Past it, the atom is crossed.
		crossed := p.Bool((op == term.Max) == (part.Coef.Sign() < 0))
		var some func(u *term.Term) *term.Term
		some = func(u *term.Term) *term.Term {
			switch {
			case u.Op == term.Empty:
				return p.False
			case u.Op == term.If:
				return p.If(u.Args[0], some(u.Args[1]), some(u.Args[2]))
			case u.Op == term.Fold && u.Monoid == op:
				return p.Fold(or, u.Vars[0], some(u.Args[1]))
			case u.Op == term.NonEmpty:
				return some(u.Args[0])
			case u.Op == op:
				found := p.False
				for _, arg := range u.Args {
					found = p.Or(found, some(arg))
				}
				return found
			}
			return p.Eq(p.Less(p.Add(rest, p.Mul(p.BigInt(part.Coef.Num()), u)), atom.Args[1]), crossed)
		}
		return p.Eq(some(t), crossed)
	}
	return nil
}

// extremeOf returns Min or Max if t takes that over the individuals of a world, and otherwise Invalid.
func extremeOf(t *term.Term) (op term.Op) {
	term.Walk(t, func(u *term.Term) bool {
		if u.Op == term.Fold && (u.Monoid == term.Min || u.Monoid == term.Max) && !u.IsTurn() && u.Args[0].Op == term.Range && usesWorld(u) && u.Kind() == term.Int {
			op = u.Monoid
		}
		return u.Kind() == term.Int && (u.Op == term.Min || u.Op == term.Max || u.Op == term.NonEmpty || u.Op == term.If)
	})
	return op
}

// unseeded returns a maximum or minimum over the values of an assignment that
// starts from the first as one over them all, so that they stay alike, or nil.
func (p *planner) unseeded(t *term.Term) *term.Term {
	m := t.MonoidOf()
	for _, fold := range t.Args {
		i := slices.IndexFunc(fold.Free(), func(v *term.Term) bool { return v.Kind() == term.Assignment && v.IsWorld() })
		if i < 0 || fold.Op != term.Fold || fold.MonoidOf() != m || fold.Args[0].Op != term.Range {
			continue
		}
		w, x := fold.Free()[i], fold.Vars[0]
		for skipped := range int64(2) {
			seed, values := p.Subst(fold.Args[1], x, p.Int(-skipped)), w.Domain.Args[1]
			if !slices.Contains(t.Args, seed) || p.Size(p.Plus(fold.Args[0].Args[0], skipped)) != p.Size(values) {
				continue
			}
			v := p.Element(x.Name, p.Population(term.Range, values))
			nobody := p.Rewrite(seed, func(u *term.Term, _ func(*term.Term) *term.Term) *term.Term {
				if u.Op == term.ValueOf && u.Args[0] == w {
					return p.Int(-1)
				}
				return nil
			})
			all := p.If(p.Less(p.Int(0), values), p.NonEmpty(term.Named(p.Fold(m, v, p.Subst(fold.Args[1], x, p.Plus(v, -skipped))), fold.Name)), nobody)
			return p.Combine(m, append(slices.DeleteFunc(slices.Clone(t.Args), func(u *term.Term) bool { return u == seed || u == fold }), all)...)
		}
	}
	return nil
}

// compareCounts returns a comparison of Floats. Go converts counts to float64 to
// make it, and counts too large for that are compared in real arithmetic instead.
func (p *planner) compareCounts(t *term.Term) *term.Term {
	if !t.Is(term.Costly) || len(t.Args) != 2 {
		return t
	}
	fits := p.True
	unround := p.Rewriter(func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		switch {
		case t.Kind() != term.Float:
			return t
		case t.Op == term.Convert && t.Args[0].Kind() == term.Int && mayBeHuge(t.Args[0]):
			x := p.approximate(t.Args[0])
			fits = p.And(fits, p.Less(p.Unary(term.Abs, x), p.Floating(term.RealType, 0x1.8p500)))
			return x
		case t.Is(term.Costly) && (slices.Contains(smoothOps, t.Op) || slices.Contains(smoothRealOps, t.Op) || t.Op == term.If):
			return nil
		}
		return p.Convert(t, term.RealType)
	})
	inReals := p.Map(t, unround)
	return p.If(fits, t, inReals)
}

// approximate returns an Int or Rat as a Real, converted before it grows large.
func (p *planner) approximate(t *term.Term) *term.Term {
	return p.Rewrite(t, func(t *term.Term, approximate func(*term.Term) *term.Term) *term.Term {
		switch {
		case !t.Is(term.Costly):
		case t.Op == term.Add, t.Op == term.Mul:
			args := make([]*term.Term, len(t.Args))
			for i, arg := range t.Args {
				args[i] = approximate(arg)
			}
			return p.Combine(t.MonoidOf(), args...)
		case t.Op == term.If:
			return p.If(t.Args[0], approximate(t.Args[1]), approximate(t.Args[2]))
		case t.Op == term.Pow:
			return p.Pow(approximate(t.Args[0]), t.Args[1])
		case t.Op == term.Choose:
			return p.Choose(term.RealType, t.Args[0], t.Args[1])
		case t.Op == term.Quo && t.Kind() == term.Rat:
			return p.Quo(approximate(t.Args[0]), approximate(t.Args[1]))
		case t.Op == term.Convert && t.Args[0].Kind() == term.Int:
			return approximate(t.Args[0])
		case t.Op == term.Fold && (t.Monoid == term.Mul || t.Monoid == term.Add && mayBeHuge(t)):
			return p.Fold(t.MonoidOf(), t.Vars[0], approximate(t.Args[1]))
		}
		return p.Convert(t, term.RealType)
	})
}

// mayBeHuge reports whether the Int or Rat t may be exponentially large.
func mayBeHuge(t *term.Term) (huge bool) {
	term.Walk(t, func(t *term.Term) bool {
		switch t.Op {
		case term.Pow, term.Choose:
			huge = true
		case term.Fold:
			huge = huge || t.Monoid == term.Mul || t.Args[0].Op.OverWorlds() && t.Monoid == term.Add || t.Args[0].Op == term.Binomials
		}
		return t.Is(term.Costly) && t.Kind().Exact() && (t.Kind() != term.Int || t.Bounds().Hi == nil)
	})
	return huge
}

// positive returns t > 0 for a sum over worlds of counts, or nil if t is not one.
func (p *planner) positive(t *term.Term) *term.Term {
	switch {
	case t.Op == term.Fold && t.Monoid == term.Add && mayBeHuge(t):
		if some := p.positive(t.Args[1]); some != nil {
			return p.Fold(or, t.Vars[0], some)
		}
	case t.Op == term.If:
		if then, els := p.positive(t.Args[1]), p.positive(t.Args[2]); then != nil && els != nil {
			return p.If(t.Args[0], then, els)
		}
	case t.NonNegative():
		return p.Less(p.Int(0), t)
	}
	return nil
}

// wholeNumber returns the Int that the Real t plainly is, or nil.
func (p *planner) wholeNumber(t *term.Term) *term.Term {
	whole := true
	n := p.Rewrite(t, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		switch f, _ := t.Float64(); {
		case t.Kind() != term.Real:
			return t
		case t.Op == term.Convert && t.Args[0].Kind() == term.Int:
			return t.Args[0]
		case t.Op == term.Const && f == float64(int32(f)):
			return p.Int(int64(f))
		case t.Op == term.Add, t.Op == term.Mul, t.Op == term.Neg, t.Op == term.If, t.Op == term.Times:
			return nil
		}
		whole = false
		return p.Int(0)
	})
	if !whole {
		return nil
	}
	return n
}
