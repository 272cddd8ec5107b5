package term

// ShareFolds returns t with one Fold for all those that differ only in the names
// of their variables, as when the source computes one value twice.
func (b *Builder) ShareFolds(t *Term) *Term {
	canonical, first := b.Canonicalizer(), map[*Term]*Term{}
	return b.Rewrite(t, func(t *Term, _ func(*Term) *Term) *Term {
		switch {
		case !t.Is(Looping):
			return t
		case t.Op != Fold:
			return nil
		}
		key := canonical(t)
		if first[key] == nil {
			first[key] = t
		}
		return first[key]
	})
}

// Canonicalizer returns a function that renames the variable of each Fold after its
// domain and its height, which is how deeply binders nest inside it. A Fold is
// higher than all those in its body, so none of them captures its variable.
func (b *Builder) Canonicalizer() func(*Term) *Term {
	heights := map[*Term]int{}
	var height func(t *Term) int
	height = func(t *Term) int {
		h, ok := heights[t]
		if ok || !t.Is(Looping) {
			return h
		}
		for _, arg := range t.Args {
			h = max(h, height(arg))
		}
		heights[t] = h + min(len(t.Vars), 1)
		return heights[t]
	}
	type name struct {
		domain *Term
		height int
	}
	vars := map[name]*Term{}
	return b.Rewriter(func(t *Term, canonical func(*Term) *Term) *Term {
		switch {
		case !t.Is(Looping):
			return t
		case t.Op != Fold || len(t.Vars) != 1 || t.Vars[0].Domain == nil:
			return nil
		}
		n := name{canonical(t.Args[0]), height(t)}
		if vars[n] == nil {
			vars[n] = b.Element(t.Vars[0].Name, n.domain)
		}
		x := vars[n]
		if t.Uses(x) { // renaming has simplified an enclosing Fold to the same height
			return t
		}
		return b.fold(t.Attr, n.domain, []*Term{x}, canonical(b.Subst(t.Args[1], t.Vars[0], x)))
	})
}

// maxCases bounds the outcomes of tests that Agree tries.
const maxCases = 256

// Agree reports whether two terms are the same however their tests turn out. It may err towards false.
func (b *Builder) Agree(x, y *Term) bool {
	cases := 0
	var agree func(x, y *Term) bool
	agree = func(x, y *Term) bool {
		var test *Term
		Walk(b.Tuple(x, y), func(t *Term) bool {
			if test == nil && t.Op == If {
				test = t.Args[0].Top()
			}
			return test == nil && len(t.Vars) == 0
		})
		if cases++; x == y || test == nil || cases > maxCases {
			return x == y
		}
		return agree(b.Assume(x, test), b.Assume(y, test)) && agree(b.Assume(x, b.Not(test)), b.Assume(y, b.Not(test)))
	}
	return agree(x, y)
}
