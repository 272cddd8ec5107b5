package term

import "go/types"

// Keys returns the domain of every value of a map's key type, which terms hold as
// typ and Go as key. It has no end, so a fold over it must be the identity for all
// but a few. name is what the source calls the map.
func (b *Builder) Keys(typ *Type, key types.Type, class, name string) *Term {
	zero := b.Node(Zero, typ, Attr{Go: key, Text: class})
	return b.Node(Keys, domainType, Attr{Text: name}, zero)
}

// KeyType returns the Go type of a variable that ranges over Keys, and its class.
func (t *Term) KeyType() (key types.Type, class string) {
	return t.Domain.Args[0].Go, t.Domain.Args[0].Text
}

// IsKey reports whether t is a variable that ranges over Keys.
func (t *Term) IsKey() bool { return t.Domain != nil && t.Domain.Op == Keys }

func (b *Builder) newKey(name string, domain *Term) *Term {
	zero := domain.Args[0]
	if zero.Kind() == Int {
		return b.Bounded(name, ValuesOf(zero.Go, zero.Text))
	}
	return b.NewVar(name, zero.Type)
}

// MayBe reports whether the variable x, which ranges over Keys, ever is value.
func (b *Builder) MayBe(x, value *Term) *Term {
	if x.Kind() != Int {
		return b.True
	}
	return b.And(b.LessEq(b.BigInt(x.bounds.Lo), value), b.LessEq(value, b.BigInt(x.bounds.Hi)))
}

// Collect returns the Go map, of type typ, that has elem at key for each x that is present.
func (b *Builder) Collect(typ *Type, x, present, key, elem *Term) *Term {
	only := func(t *Term) *Term { return b.If(present, t, b.ZeroOf(t.Type)) }
	entry := b.Tuple(only(key), only(b.Assume(elem, present)), present)
	return b.Node(Collect, typ, Attr{}, b.Entries(x, entry))
}

// Entries returns the operand of a Collect that has entry for each x.
func (b *Builder) Entries(x, entry *Term) *Term {
	return b.intern(&Term{Op: Tabulate, Type: b.ArrayOf(entry.Type), Vars: []*Term{x}, Args: []*Term{x.Domain, entry}})
}
