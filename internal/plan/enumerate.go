package plan

import "github.com/liftgen/liftgen/internal/term"

// Inf and NaN do not obey the distributive law, so a twin that meets them among its
// weights cannot add those up first. If the worlds are few, it then tries each.

// needsEnumeration reports whether the lifted t can stop for a reason that trying each world does not have.
func needsEnumeration(t *term.Term) (found bool) {
	term.Walk(t, func(t *term.Term) bool {
		found = found || t.Op == term.Trap && (t.Text == infiniteWeight || t.Text == badWeight || t.N == term.InOrder)
		return !found && t.Is(term.Partial)
	})
	return found
}

// maxEnumerated is more individuals than the worlds of which could be tried.
const maxEnumerated = 64

// enumeration returns the source with each loop as it is, and each world as a number
// whose digits are its individuals' values. It returns nil if it cannot.
func (p *planner) enumeration(source *term.Term) *term.Term {
	p.enumerating = true
	ok := true
	numbers := map[*term.Term]*term.Term{}
	digit := func(w, who *term.Term) *term.Term {
		if ok = ok && numbers[w] != nil; !ok {
			return who
		}
		base := p.Max(p.valuesOf(w), p.Int(1))
		return p.Binary(term.Rem, p.Binary(term.Quo, numbers[w], p.Pow(base, p.Min(p.Size(who), p.Int(maxEnumerated)))), base)
	}
	enumerate := p.Rewriter(func(t *term.Term, enumerate func(*term.Term) *term.Term) *term.Term {
		switch {
		case !ok:
			return t
		case t.Op == term.Attempt:
			return enumerate(t.Args[0])
		case t.Op == term.Unliftable, t.Op == term.Connected, t.Op == term.Acyclic:
			ok = false
			return t
		case t.Op == term.Collect:
			if entries := enumerate(t.Args[0]); ok {
				return p.collected(t, entries)
			}
			return t
		case len(t.Vars) > 0 && t.Vars[0].IsKey():
			key, body := t.Vars[0], enumerate(t.Args[1])
			sources, found := p.sourcesOf(enumerate(p.presenceIn(t)), key)
			if ok = ok && found; !ok {
				return t
			}
			i, at, _ := p.candidates(key, sources, false)
			return p.withVariable(t, i, p.Subst(body, key, at))
		case t.Op == term.Fold && t.Vars[0].IsWorld():
			w := t.Vars[0]
			digits, body := p.digitsOfWorld(w, t.MonoidOf(), t.Args[1])
			numbers[w] = p.Element(w.Name, p.Population(term.Range, enumerate(p.Pow(p.Size(p.valuesOf(w)), p.Min(digits, p.Int(maxEnumerated))))))
			return term.Named(p.Plain(t.MonoidOf(), numbers[w], enumerate(body), nil), t.Name)
		case t.Op == term.Edge && t.Args[0].IsWorld():
			present, place := p.placeOfEdge(t.Args[0], t.Args[1], t.Args[2])
			return p.And(enumerate(present), p.Eq(digit(t.Args[0], enumerate(place)), p.Int(1)))
		case t.Op == term.Edges && t.Args[0].IsWorld():
			digits, _ := p.digitsOfWorld(t.Args[0], sum, t)
			i := p.Element("i", p.Population(term.Range, enumerate(digits)))
			return p.Fold(sum, i, digit(t.Args[0], i))
		case t.Op == term.Card:
			x := p.Element("x", p.Population(term.Range, t.Args[0]))
			return enumerate(p.Fold(sum, x, p.Indicator(p.contains(class{lo: p.Int(0), hi: t.Args[0], in: t.Args[1:]}, x))))
		case t.Op == term.Has && t.Args[0].IsWorld():
			who := enumerate(t.Args[1])
			return p.And(p.InRange(who, enumerate(t.Args[0].Domain.Args[0])), p.Eq(digit(t.Args[0], who), p.Int(1)))
		case t.Op == term.ValueOf:
			return digit(t.Args[0], enumerate(t.Args[1]))
		}
		return nil
	})
	list, prepare := p.Rewriter(p.list), p.Rewriter(p.prepare)
	t := p.withDefinitions(source, func(t *term.Term) *term.Term { return prepare(enumerate(list(t))) })
	if !ok || varies(t) {
		return nil
	}
	return t
}

// digitsOfWorld returns how many digits the number of the world w has, and body
// with no value for the numbers that stand for none.
func (p *planner) digitsOfWorld(w *term.Term, m term.Monoid, body *term.Term) (digits, guarded *term.Term) {
	switch n := p.Size(w.Domain.Args[0]); w.Domain.Op {
	case term.Graphs:
		return p.pairsAmong(n), body
	case term.Relations:
		return p.Mul(n, p.Size(w.Domain.Args[1])), body
	case term.Permutations:
		x := p.Element("x", p.Population(term.Range, n))
		y := p.Element("y", p.Population(term.Range, x))
		return n, p.If(p.Fold(or, x, p.Fold(or, y, p.Eq(p.ValueOf(w, x), p.ValueOf(w, y)))), p.Identity(m, body.Type), body)
	default:
		return n, body
	}
}

// pairsAmong returns C(n, 2), for an n that is not negative.
func (p *planner) pairsAmong(n *term.Term) *term.Term {
	return p.Binary(term.Quo, p.Mul(n, p.Size(p.Plus(n, -1))), p.Int(2))
}

// placeOfEdge returns whether g could have the edge from x to y, and which digit says if it does.
func (p *planner) placeOfEdge(g, x, y *term.Term) (present, place *term.Term) {
	present = p.And(p.InRange(x, g.Domain.Args[0]), p.InRange(y, g.Domain.Args[1]))
	if g.Domain.Op == term.Relations {
		return present, p.Add(p.Mul(x, g.Domain.Args[1]), y)
	}
	return p.And(present, p.Not(p.Eq(x, y))), p.Add(p.pairsAmong(p.Max(x, y, p.Int(0))), p.Min(x, y))
}
