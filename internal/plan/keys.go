package plan

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// A loop over a map runs over every key that could exist, and does nothing for
// those that are absent. The condition for being present says where keys come
// from: it compares the key with a value in some turn of a loop, looks it up in
// an argument, or bounds it. Those are enough candidates, and a loop over them is
// a loop over individuals like any other.

// A source of keys is a nest of loops, perhaps of none, that yields one in each turn.
type source struct {
	loops []*term.Term // their variables, from the outermost in
	when  *term.Term
	key   *term.Term // or, if it has another type than the keys, a Go map of them
}

// sourcesOf returns sources that yield every key for which c may hold.
func (p *planner) sourcesOf(c, key *term.Term) (sources []source, ok bool) {
	rest := p.Rewrite(c, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if !t.Uses(key) {
			return t
		}
		found, ok := p.sourcesIn(t, key)
		if !ok && len(t.Vars) > 0 {
			return t
		} else if !ok {
			return nil
		}
		when := p.Forget(c, key)
		if slices.Contains(term.Atoms(c), t) {
			when = p.Forget(p.And(c, t), key)
		}
		for _, s := range found {
			s.when = p.And(when, s.when)
			sources = append(sources, s)
		}
		return p.ZeroOf(t.Type)
	})
	ranges, ok := p.rangesOf(p.expose(key, rest), key, p.True, nil, nil)
	return append(sources, ranges...), ok
}

// sourcesIn returns the sources of the only keys for which t is not false or zero, if t itself tells.
func (p *planner) sourcesIn(t, key *term.Term) (sources []source, ok bool) {
	switch {
	case t.Op == term.Eq && p.Pinned(t, key) != nil:
		return []source{{nil, p.True, p.Pinned(t, key)}}, true
	case t.Op == term.Eq && slices.Contains(t.Args, p.asGoKey(key, key)):
		other := t.Args[1-slices.Index(t.Args, p.asGoKey(key, key))]
		return []source{{nil, p.True, p.fromGoKey(key, other)}}, !other.Uses(key)
	case t.Op == term.Contains:
		return []source{{nil, p.True, t.Args[0]}}, t.Args[1] == p.asGoKey(key, key) && !t.Args[0].Uses(key)
	case t.Op != term.Fold || t.MonoidOf() != or && (t.MonoidOf() != sum || t.Kind() != term.Int) || t.Args[0].Uses(key):
		return nil, false
	}
	x, body := t.Vars[0], t.Args[1]
	if x.IsKey() {
		if t = p.listed(t); t == nil {
			return nil, false
		}
		return p.sourcesOf(p.Support(t.MonoidOf(), t), key)
	}
	sources, ok = p.sourcesOf(p.Support(t.MonoidOf(), body), key)
	if x.IsWorld() { // the keys may be the same in every world, as those that come from data are
		for i, s := range sources {
			sources[i].when, ok = p.True, ok && !p.Tuple(append(domainsOf(s.loops), s.key)...).Uses(x)
		}
		return sources, ok
	}
	for i, s := range sources {
		sources[i].loops = slices.Insert(slices.Clone(s.loops), 0, x)
	}
	return sources, ok && t.Args[0].Op == term.Range
}

func domainsOf(loops []*term.Term) (sizes []*term.Term) {
	for _, x := range loops {
		sizes = append(sizes, x.Domain.Args[0])
	}
	return sizes
}

// rangesOf returns a source for each way that c can hold, given that when does and
// that the key lies in [lo, hi), where nil is no bound.
func (p *planner) rangesOf(c, key, when, lo, hi *term.Term) (sources []source, ok bool) {
	p.Spend(10)
	switch {
	case c == p.False:
		return nil, true
	case lo != nil && hi != nil && !c.Uses(key):
		i := p.Element(key.Name, p.Population(term.Range, p.Sub(hi, lo)))
		return []source{{[]*term.Term{i}, p.And(when, c), p.Add(lo, i)}}, true
	case c.Op == term.Trap: // listing the keys must stop the twin too
		return []source{{nil, p.And(when, c), p.ZeroOf(key.Type)}}, true
	case c == p.True:
		return nil, false
	}
	atom := c.Top()
	then, els := p.Branches(c, atom)
	test, solved := p.Solve(atom, key)
	if atom.Uses(key) && (!solved || test.Op != term.Less) {
		return p.rangesOf(p.Or(then, els), key, when, lo, hi)
	}
	for i, branch := range []*term.Term{then, els} {
		when, lo, hi := when, lo, hi
		switch holds := i == 0; {
		case !solved:
			when = p.And(when, p.Literal(term.Literal{Atom: atom, Holds: holds}))
		case test.Value.Op == term.Const && !test.Value.Bounds().Within(term.ValuesOf(int32Type, "")): // only that it fits its type
		case holds == test.Holds:
			hi = p.Min(cmp.Or(hi, test.Value), test.Value)
		default:
			lo = p.Max(cmp.Or(lo, test.Value), test.Value)
		}
		more, ok := p.rangesOf(branch, key, when, lo, hi)
		if !ok {
			return nil, false
		}
		sources = append(sources, more...)
	}
	return sources, true
}

var int32Type = types.Typ[types.Int32]

// asGoKey returns a value of key's kind as a key of the Go map.
func (p *planner) asGoKey(key, value *term.Term) *term.Term {
	typ, class := key.KeyType()
	return p.Export(value, typ, class)
}

func (p *planner) fromGoKey(key, value *term.Term) *term.Term {
	switch _, class := key.KeyType(); {
	case key.Kind() == term.Opaque:
		return value
	case value.Op == term.Export:
		return value.Args[0]
	default:
		return p.Import(value, key.Type, class)
	}
}

func usesWorld(t *term.Term) bool { return slices.ContainsFunc(t.Free(), (*term.Term).IsWorld) }

// inAnyWorld returns sources that yield what s does in any world, or nil.
func (p *planner) inAnyWorld(s source) []source {
	s.when, s.loops = p.True, slices.Clone(s.loops)
	if s.key.Op == term.If && s.key.Kind() != term.Bool {
		then, els := p.inAnyWorld(source{s.loops, s.when, s.key.Args[1]}), p.inAnyWorld(source{s.loops, s.when, s.key.Args[2]})
		if then == nil || els == nil {
			return nil
		}
		return append(then, els...)
	}
	s.key = p.Rewrite(s.key, func(t *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		var n *term.Term
		switch {
		case !usesWorld(t):
			return t
		case t.Op == term.ValueOf && t.Args[0].IsWorld():
			n = t.Args[0].Domain.Args[1]
		case t.Op == term.Card && !usesWorld(t.Args[0]):
			n = p.Plus(p.Size(t.Args[0]), 1)
		case t.Op == term.Fold && t.MonoidOf() == sum && t.Kind() == term.Int && t.Args[0].Op == term.Range && t.Args[1].Bounds().Within(bits):
			n = p.Plus(p.Size(t.Args[0].Args[0]), 1)
		case t.Op == term.Has:
			s.loops = append(s.loops, p.Element("has", p.Population(term.Range, p.Int(2))))
			return p.Less(p.Int(0), s.loops[len(s.loops)-1])
		default:
			return nil
		}
		s.loops = append(s.loops, p.Element("value", p.Population(term.Range, n)))
		return s.loops[len(s.loops)-1]
	})
	used := s.key
	for i, x := range slices.Backward(s.loops) {
		if used.Uses(x) {
			used = p.Tuple(used, x.Domain.Args[0])
		} else {
			s.loops = slices.Delete(s.loops, i, i+1)
		}
	}
	if usesWorld(used) {
		return nil
	}
	return []source{s}
}

// spanOf returns a range that holds the keys of s and few others, if there is one.
func (p *planner) spanOf(s source) (span class, ok bool) {
	switch {
	case s.key.Kind() != term.Int || len(s.loops) > 1:
		return class{}, false
	case len(s.loops) == 0:
		return class{lo: s.key, hi: p.Plus(s.key, 1)}, true
	}
	x, n := s.loops[0], s.loops[0].Domain.Args[0]
	if coef, d, ok := p.Affine(s.key, x); ok && (coef.Equals(1) || coef.Equals(-1)) {
		_, span, _ = p.renumber(x, x, coef, d)
		return span, true
	} else if !isDivision(s.key) || s.key.Args[0] != x || s.key.Args[1].Uses(x) {
		return class{}, false
	} else if s.key.Op == term.Rem || s.key.Op == term.Mod {
		return class{lo: p.Int(0), hi: p.Min(n, p.Max(p.Unary(term.Abs, s.key.Args[1]), p.Int(1)))}, true
	}
	last := p.Subst(s.key, x, p.Size(p.Plus(n, -1)))
	return class{lo: p.Min(last, p.Int(0)), hi: p.Plus(p.Size(last), 1)}, true
}

// candidates returns a variable that numbers the keys of sources, and the key for it.
// If they are held in a kernel.KeySet, it returns that too.
func (p *planner) candidates(key *term.Term, sources []source, spanned bool) (i, at, set *term.Term) {
	var los, his []*term.Term
	for _, s := range sources {
		if span, ok := p.spanOf(s); ok && spanned {
			los, his = append(los, span.lo), append(his, span.hi)
		}
	}
	if len(los) == len(sources) && len(los) > 0 {
		lo := p.Min(los...)
		i = p.Element(key.Name, p.Population(term.Range, p.Sub(p.Max(his...), lo)))
		return i, p.Add(lo, i), nil
	}
	goType, _ := key.KeyType()
	typ := p.HandleOf("*KeySet", p.GoType(goType))
	var parts []*term.Term
	for _, s := range sources {
		parts = append(parts, p.keySet(typ, key, s))
	}
	if len(parts) == 1 && parts[0].Op == term.Kernel {
		set = parts[0]
	} else {
		part, n := p.Element("part", p.Population(term.Range, p.Int(int64(len(parts))))), p.Int(int64(len(parts)))
		set = p.ZeroOf(typ)
		for j, t := range slices.Backward(parts) {
			set = p.If(p.Eq(part, p.Int(int64(j))), t, set)
		}
		set = p.Kernel(typ, "Union", "", n, p.ToInt64(n), p.ForEach(n, part, set))
	}
	list := p.asArgument(term.Named(p.Method(p.GoType(types.NewSlice(goType)), term.Named(set, "keys"), "List"), key.Domain.Text))
	i = p.Element("i", p.Population(term.Range, p.Len(list)))
	return i, term.Named(p.fromGoKey(key, p.Node(term.Index, p.GoType(goType), term.Attr{}, list, i)), key.Name), set
}

// A definition is a slice that the twin computes once, and the variable that
// stands for it while loops are lifted.
type definition struct{ v, value *term.Term }

// asArgument returns a slice as if it were an argument, if it is the same all
// through the call. Loops over it are then loops over plain data.
func (p *planner) asArgument(slice *term.Term) *term.Term {
	if varies(slice) {
		return slice
	}
	return p.share("argument", []*term.Term{slice}, func() *term.Term {
		v := p.Param(types.NewVar(0, nil, slice.Name, slice.Type.Go))
		p.definitions = append(p.definitions, definition{v, slice})
		return v
	})
}

// withDefinitions applies plan to t, and puts in the planned value of each definition.
func (p *planner) withDefinitions(t *term.Term, plan func(*term.Term) *term.Term) *term.Term {
	for t = plan(t); ; {
		i := slices.IndexFunc(p.definitions, func(d definition) bool { return t.Uses(d.v) })
		if i < 0 {
			return t
		}
		t = p.Subst(t, p.definitions[i].v, plan(p.definitions[i].value))
	}
}

// keySet returns the kernel.KeySet of one source.
func (p *planner) keySet(typ *term.Type, key *term.Term, s source) *term.Term {
	isMap := s.key.Type != key.Type
	x := p.Element("", p.Population(term.Range, p.Int(1)))
	if len(s.loops) > 0 {
		x = s.loops[0]
	}
	n := x.Domain.Args[0]
	switch {
	case isMap && len(s.loops) == 0:
		return p.If(s.when, p.share("keys", []*term.Term{s.key}, func() *term.Term { return p.Kernel(typ, "KeysIn", "n", p.Len(s.key), s.key) }), p.ZeroOf(typ))
	case isMap || len(s.loops) > 1:
		return p.Kernel(typ, "Union", "n", n, p.ToInt64(n), p.ForEach(n, x, p.keySet(typ, key, source{s.loops[1:], s.when, s.key})))
	}
	value := p.asGoKey(key, s.key)
	return p.Kernel(typ, "KeysOf", "n", n, p.ToInt64(n), p.ForEach(n, x, p.If(s.when, value, p.ZeroOf(value.Type)), s.when))
}

// presenceIn returns the condition outside which the loop t over Keys does nothing.
func (p *planner) presenceIn(t *term.Term) *term.Term {
	if t.Op == term.Tabulate {
		return p.Proj(t.Args[1], 2)
	}
	return p.Support(t.MonoidOf(), t.Args[1])
}

// withVariable returns the loop t over Keys as one over i.
func (p *planner) withVariable(t, i, body *term.Term) *term.Term {
	if t.Op == term.Tabulate {
		return p.Entries(i, body)
	}
	return term.Named(p.Fold(t.MonoidOf(), i, body), t.Name)
}

// list is the first rule. It gives each loop over Keys its candidates, unless only
// lifting a loop over worlds can tell them.
func (p *planner) list(t *term.Term, list func(*term.Term) *term.Term) *term.Term {
	switch {
	case !t.Is(term.Looping):
		return t
	case t.Op == term.Min || t.Op == term.Max:
		if all := p.unseeded(t); all != nil {
			return list(all)
		}
		return nil
	case t.Op == term.Fold && t.Args[0].Op == term.Range && !t.IsTurn():
		if flat := p.flattened(t); flat != nil {
			return list(flat)
		} else if named := p.byExceptions(t.MonoidOf(), t.Vars[0], list(t.Args[1]), p.Fold); named != nil {
			return named
		}
		return nil
	case len(t.Vars) == 0 || !t.Vars[0].IsKey():
		return nil
	}
	if listed := p.listed(t); listed != nil {
		return list(listed)
	}
	return nil
}

// listed returns the loop t over Keys as one over individuals, or nil.
func (p *planner) listed(t *term.Term) *term.Term {
	key, body := t.Vars[0], t.Args[1]
	if asked := p.overAsked(t); asked != nil {
		return asked
	}
	sources, ok := p.sourcesOf(p.presenceIn(t), key)
	if !ok {
		return nil
	}
	inWorld := slices.ContainsFunc(sources, func(s source) bool { return usesWorld(p.Tuple(s.when, s.key)) })
	if inWorld {
		var all []source
		for _, s := range sources {
			more := p.inAnyWorld(s)
			if more == nil {
				return nil
			}
			all = append(all, more...)
		}
		sources = all
	}
	i, at, set := p.candidates(key, sources, inWorld || len(sources) == 1)
	if len(sources) == 1 && set != nil && set.Text == "KeysIn" { // they are all there
		body = p.Assume(body, p.Node(term.Contains, term.BoolType, term.Attr{}, set.Args[1], p.asGoKey(key, key)))
	}
	return p.withVariable(t, i, p.Subst(body, key, at))
}

// overAsked splits a fold over an argument's keys, where those are individuals of a
// world or its values, into one over all of those, and one over the other keys.
// Otherwise it returns nil.
func (p *planner) overAsked(t *term.Term) *term.Term {
	key, body := t.Vars[0], t.Args[1]
	var n *term.Term
	nobody := map[*term.Term]*term.Term{}
	term.Walk(body, func(u *term.Term) bool {
		var asked, size *term.Term
		if (u.Op == term.Has || u.Op == term.ValueOf) && u.Args[1] == key && u.Args[0].IsWorld() {
			asked, size = u.Args[0], u.Args[0].Domain.Args[0]
		} else if u.Op == term.Eq && u.Uses(key) {
			if value := p.Pinned(u, key); value != nil && value.Op == term.ValueOf && value.Args[0].IsWorld() {
				asked, size = value.Args[0], p.valuesOf(value.Args[0])
			}
		}
		if asked != nil && body.Uses(asked) && cmp.Or(n, size) == size {
			n, nobody[u] = size, p.ZeroOf(u.Type)
		}
		return u.Uses(key)
	})
	if t.Op != term.Fold || n == nil || !term.Asks(body, key) && !readsData(body, key) {
		return nil
	}
	m := t.MonoidOf()
	x, identity := p.Element(key.Name, p.Population(term.Range, n)), p.Identity(m, t.Type)
	outsider := p.Replace(p.Assume(body, p.Not(p.InRange(key, n))), nobody, key)
	return p.Combine(m,
		term.Named(p.Fold(m, x, p.If(p.MayBe(key, x), p.Subst(body, key, x), identity)), t.Name),
		term.Named(p.Fold(m, key, p.If(p.InRange(key, n), identity, outsider)), t.Name))
}

// overKeys lifts a loop over the keys that a loop over worlds has made.
func (p *planner) overKeys(t *term.Term, lift func(*term.Term) *term.Term) *term.Term {
	key, present := t.Vars[0], p.presenceIn(t)
	sources, ok := p.sourcesOf(lift(present), key)
	if !ok { // the counts could not be solved for, so each is tried
		sources, ok = p.sourcesOf(lift(p.byEquality(present, key, func(value *term.Term) *term.Term {
			return p.Eq(p.asGoKey(key, key), p.asGoKey(key, value))
		})), key)
	}
	if !ok {
		why := p.check(lift(present))
		if why == nil {
			why = &term.Refusal{Category: term.Unsupported, Site: t.Site,
				Reason: "liftgen cannot list the keys that this map may have; tabulate into a slice that is made beforehand"}
		}
		return p.Unliftable(t.Type, why)
	}
	i, at, set := p.candidates(key, sources, len(sources) == 1)
	body := lift(t.Args[1])
	if set != nil { // so that one pass fills in all the values
		body = p.byEquality(body, key, func(value *term.Term) *term.Term {
			return p.Eq(i, p.IntMethod(set, "Index", p.asGoKey(key, value)))
		})
	} else if when := sources[0].when; !when.Uses(sources[0].loops...) {
		y := p.Element(i.Name, p.Population(term.Range, p.If(when, i.Domain.Args[0], p.Int(0))))
		i, at = y, p.Subst(at, i, y)
	}
	body = p.pooled(i.Domain.Args[0], i, p.Subst(body, key, at))
	if t.Op == term.Tabulate {
		return p.Entries(i, body)
	}
	return p.Plain(t.MonoidOf(), i, body, nil)
}

// byEquality returns t with another test for each comparison of key with a value that varies.
func (p *planner) byEquality(t, key *term.Term, equals func(value *term.Term) *term.Term) *term.Term {
	return p.Rewrite(t, func(u *term.Term, _ func(*term.Term) *term.Term) *term.Term {
		if !u.Uses(key) {
			return u
		} else if u.Op != term.Eq {
			return nil
		} else if value := p.Pinned(u, key); value != nil && varies(value) {
			return p.And(p.Subst(u, key, value), p.MayBe(key, value), equals(value))
		}
		return nil
	})
}

// collected returns the call that makes the map of a Collect.
func (p *planner) collected(t, entries *term.Term) *term.Term {
	if entries.Op == term.Unliftable {
		return p.Unliftable(t.Type, p.Why(entries))
	}
	n := entries.Args[0].Args[0]
	return p.Kernel(t.Type, term.MakeMap, "n", n, p.ToInt64(p.Size(n)), p.ForEach(n, entries.Vars[0], entries.Args[1].Args...))
}
