package term

// A Bool is a reduced, ordered binary decision diagram: a constant, an atom,
// or If(atom, then, else) where atom precedes every atom of the branches.
// Equivalent conditions are therefore one term however they were spelt, and
// the guards of two paths that join cancel exactly.

// precedes orders atoms. Code tests them in this order, so an atom that may
// fail or take long comes after the cheap ones that could guard it.
func precedes(x, y *Term) bool {
	if rx, ry := rank(x), rank(y); rx != ry {
		return rx < ry
	}
	return x.id < y.id
}

func rank(atom *Term) int {
	switch {
	case atom.Op == Trap:
		return 3
	case atom.Is(Partial):
		return 2
	case atom.Is(Costly):
		return 1
	case atom.Op == Alone:
		return -1
	}
	return 0
}

// Top returns the first atom of the Bool t, or nil if t is constant.
func (t *Term) Top() *Term {
	switch t.Op {
	case Const:
		return nil
	case If:
		return t.Args[0]
	}
	return t
}

// Branches returns what the Bool t is if atom holds and if it does not.
// No atom of t may precede atom.
func (b *Builder) Branches(t, atom *Term) (then, els *Term) {
	switch {
	case t == atom:
		return b.True, b.False
	case t.Op == If && t.Args[0] == atom:
		return t.Args[1], t.Args[2]
	}
	return t, t
}

func firstAtom(ts ...*Term) (first *Term) {
	for _, t := range ts {
		if atom := t.Top(); atom != nil && (first == nil || precedes(atom, first)) {
			first = atom
		}
	}
	return first
}

func (b *Builder) ite(c, x, y *Term) *Term {
	switch {
	case c == b.True || x == y:
		return x
	case c == b.False:
		return y
	case x == b.True && y == b.False:
		return c
	}
	k := [3]*Term{c, x, y}
	if t, ok := b.ites[k]; ok {
		return t
	}
	b.Spend(1)
	atom := firstAtom(c, x, y)
	if atom == nil { // the recursion would never end
		panic("a constant that is no Bool is used as a condition")
	}
	c1, c0 := b.Branches(c, atom)
	x1, x0 := b.Branches(x, atom)
	y1, y0 := b.Branches(y, atom)
	t := b.decision(atom, b.ite(c1, x1, y1), b.ite(c0, x0, y0))
	b.ites[k] = t
	return t
}

func (b *Builder) decision(atom, then, els *Term) *Term {
	switch {
	case then == els:
		return then
	case then == b.True && els == b.False:
		return atom
	}
	return b.Node(If, BoolType, Attr{}, atom, then, els)
}

// Not returns ¬x.
func (b *Builder) Not(x *Term) *Term { return b.ite(x, b.False, b.True) }

// And returns the conjunction of xs.
func (b *Builder) And(xs ...*Term) *Term {
	all := b.True
	for _, x := range xs {
		all = b.ite(all, x, b.False)
	}
	return all
}

// Or returns the disjunction of xs.
func (b *Builder) Or(xs ...*Term) *Term {
	some := b.False
	for _, x := range xs {
		some = b.ite(some, b.True, x)
	}
	return some
}

// Implies reports whether y follows from x, taking atoms as unrelated.
func (b *Builder) Implies(x, y *Term) bool { return b.ite(x, y, b.True) == b.True }

// Restrict returns a condition, usually simpler than c, that equals c wherever
// care holds. This is Coudert and Madre's operator.
func (b *Builder) Restrict(c, care *Term) *Term {
	if c.Op == Const || care.Op == Const {
		return c
	}
	k := [2]*Term{c, care}
	if t, ok := b.restricts[k]; ok {
		return t
	}
	b.Spend(1)
	atom := firstAtom(c, care)
	c1, c0 := b.Branches(c, atom)
	care1, care0 := b.Branches(care, atom)
	var t *Term
	switch {
	case c1 == c0:
		t = b.Restrict(c, b.Or(care1, care0))
	case care0 == b.False:
		t = b.Restrict(c1, care1)
	case care1 == b.False:
		t = b.Restrict(c0, care0)
	default:
		t = b.decision(atom, b.Restrict(c1, care1), b.Restrict(c0, care0))
	}
	b.restricts[k] = t
	return t
}

// A Literal is an atom or its negation.
type Literal struct {
	Atom  *Term
	Holds bool
}

// Literal returns l as a condition.
func (b *Builder) Literal(l Literal) *Term {
	if l.Holds {
		return l.Atom
	}
	return b.Not(l.Atom)
}

// Atoms returns the atoms of the Bool c.
func Atoms(c *Term) (atoms []*Term) {
	Walk(c, func(t *Term) bool {
		if t.Op != If && t.Op != Const {
			atoms = append(atoms, t)
		}
		return t.Op == If
	})
	return atoms
}

// Implied returns the literals that hold whenever c does.
func (b *Builder) Implied(c *Term) (literals []Literal) {
	for c.Op != Const {
		atom := c.Top()
		then, els := b.Branches(c, atom)
		if then == b.False || els == b.False {
			literals = append(literals, Literal{atom, els == b.False})
		}
		c = b.Or(then, els)
	}
	return literals
}

// Forget returns the strongest consequence of c that has no atom using v.
func (b *Builder) Forget(c, v *Term) *Term {
	memo := map[*Term]*Term{}
	var forget func(*Term) *Term
	forget = func(c *Term) *Term {
		if !c.Uses(v) {
			return c
		}
		if t, ok := memo[c]; ok {
			return t
		}
		atom := c.Top()
		then, els := b.Branches(c, atom)
		if atom.Uses(v) {
			memo[c] = b.Or(forget(then), forget(els))
		} else {
			memo[c] = b.decision(atom, forget(then), forget(els))
		}
		return memo[c]
	}
	return forget(c)
}

// If returns x if c holds and y otherwise. Only the one chosen is evaluated.
func (b *Builder) If(c, x, y *Term) *Term {
	if x.Type != y.Type {
		panic("If of " + x.String() + " and " + y.String())
	}
	if x.Kind() == Bool {
		return b.ite(c, x, y)
	}
	switch c {
	case b.True:
		return x
	case b.False:
		return y
	}
	x, y = b.Peel(x, c), b.Peel(y, b.Not(c))
	switch {
	case x == y:
		return x
	case b.holdsByDefault(c):
		return b.If(b.Not(c), y, x)
	case c.Op == Eq && x.Kind() == Int && !x.Is(MaybeEmpty) && !y.Is(MaybeEmpty) && b.Eq(x, y) == c:
		return y
	case x.Op == If && x.Args[2] == y:
		return b.If(b.And(c, x.Args[0]), x.Args[1], y)
	case x.Op == If && x.Args[1] == y:
		return b.If(b.And(c, b.Not(x.Args[0])), x.Args[2], y)
	case y.Op == If && y.Args[1] == x:
		return b.If(b.Or(c, y.Args[0]), x, y.Args[2])
	case y.Op == If && y.Args[2] == x:
		return b.If(b.Or(c, b.Not(y.Args[0])), x, y.Args[1])
	}
	return b.Node(If, x.Type, Attr{}, c, x, y)
}

// holdsByDefault picks one of each condition and its negation, so that an If
// has one spelling: it reports whether c holds when no atom does.
func (b *Builder) holdsByDefault(c *Term) bool {
	for c.Op == If {
		c = c.Args[2]
	}
	return c == b.True
}

// Peel removes from the root of t the tests that the condition known decides.
func (b *Builder) Peel(t, known *Term) *Term {
	for t.Op == If && t.Kind() != Bool {
		switch b.Restrict(t.Args[0], known) {
		case b.True:
			t = t.Args[1]
		case b.False:
			t = t.Args[2]
		default:
			return t
		}
	}
	return t
}

// Indicator returns 1 if c holds and 0 otherwise.
func (b *Builder) Indicator(c *Term) *Term { return b.If(c, b.Int(1), b.Int(0)) }
