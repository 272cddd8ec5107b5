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
		case t.Op == term.Unliftable:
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
			worlds := p.Pow(p.Size(p.valuesOf(w)), p.Min(p.Size(w.Domain.Args[0]), p.Int(maxEnumerated)))
			number := p.Element(w.Name, p.Population(term.Range, enumerate(worlds)))
			numbers[w] = number
			return term.Named(p.Plain(t.MonoidOf(), number, enumerate(t.Args[1]), nil), t.Name)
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
