package plan

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/liftgen/liftgen/internal/term"
)

// maxShown is the size above which a value that has a name goes by it.
const maxShown = 24

// maxWidth is where a description is cut off.
const maxWidth = 100

// describe writes t much as Go would, in the user's names. [c] is 1 if c holds
// and otherwise 0, and a population's size is written as if it were not negative.
func (p *planner) describe(t *term.Term) string {
	d := describer{budget: 40 * maxShown, sizes: p.sizes}
	text := []rune(d.operation(p.Rewrite(t, p.spell)).text)
	if len(text) > maxWidth {
		return string(text[:maxWidth]) + "…"
	}
	return string(text)
}

// Describe writes a term much as Go would, in the user's names.
func Describe(b *term.Builder, t *term.Term) string {
	d := describer{budget: 40 * maxShown, loops: true}
	return d.operation(b.Rewrite(t, (&planner{Builder: b}).spell)).text
}

type describer struct {
	budget int
	sizes  []*term.Term
	loops  bool // whether to write out sums
}

type phrase struct {
	text string
	prec int
}

func word(text string) phrase { return phrase{text, token.HighestPrec} }

func (d *describer) operand(t *term.Term, prec int) string {
	p := word(t.Name)
	if t.Name == "" || d.loops || t.Kind() == term.Bool || term.Size(t) <= maxShown {
		p = d.operation(t)
	}
	if p.prec < prec {
		return "(" + p.text + ")"
	}
	return p.text
}

func (d *describer) list(ts []*term.Term, separator string, prec int) string {
	texts := make([]string, len(ts))
	for i, t := range ts {
		texts[i] = d.operand(t, prec)
	}
	return strings.Join(texts, separator)
}

var (
	infixes = map[term.Op]token.Token{
		term.Add: token.ADD, term.Sub: token.SUB, term.Mul: token.MUL, term.Times: token.MUL, term.Quo: token.QUO, term.Div: token.QUO,
		term.Rem: token.REM, term.Mod: token.REM, term.Shr: token.SHR, term.BitAnd: token.AND, term.BitOr: token.OR, term.BitXor: token.XOR,
		term.And: token.LAND, term.Or: token.LOR, term.Eq: token.EQL, term.Less: token.LSS, term.LessEq: token.LEQ, term.Concat: token.ADD,
	}
	negations = map[term.Op]token.Token{term.Eq: token.NEQ, term.Less: token.GEQ, term.LessEq: token.GTR}
)

func (d *describer) infix(op token.Token, args []*term.Term) phrase {
	right := op.Precedence()
	if op == token.SUB || op == token.QUO || op == token.REM {
		right++
	}
	separator := " " + op.String() + " "
	return phrase{d.operand(args[0], op.Precedence()) + separator + d.list(args[1:], separator, right), op.Precedence()}
}

func (d *describer) operation(t *term.Term) phrase {
	if d.budget--; d.budget < 0 {
		return word("…")
	}
	if who, isPresence := strings.CutSuffix(t.Name, presentSuffix); isPresence && t.Op == term.And {
		return phrase{who + " exists", token.EQL.Precedence()}
	}
	if t.Op == term.Eq && t.Args[1].Op == term.Var { // the individual goes first
		return d.infix(token.EQL, []*term.Term{t.Args[1], t.Args[0]})
	} else if op, ok := infixes[t.Op]; ok {
		return d.infix(op, t.Args)
	}
	switch t.Op {
	case term.Const:
		return word(t.String())
	case term.Var:
		return word(cmp.Or(t.Name, "i"))
	case term.Field:
		return word(d.operand(t.Args[0], token.HighestPrec) + "." + t.Text)
	case term.Global, term.Len:
		return word(nameOf(t))
	case term.Empty:
		return word("nothing")
	case term.Import, term.Export, term.Convert, term.Deref, term.Cast, term.Wrap, term.NonEmpty:
		return d.operation(t.Args[0])
	case term.Not:
		return d.negation(t.Args[0])
	case term.Neg:
		return phrase{"-" + d.operand(t.Args[0], token.UnaryPrec), token.UnaryPrec}
	case term.Pow:
		return phrase{d.list(t.Args, "^", token.HighestPrec), token.UnaryPrec}
	case term.If:
		return d.choice(t)
	case term.Index, term.Lookup:
		return word(d.operand(t.Args[0], token.HighestPrec) + "[" + d.operand(t.Args[1], 0) + "]")
	case term.Has:
		return word(d.operand(t.Args[0], token.HighestPrec) + ".Has(" + d.operand(t.Args[1], 0) + ")")
	case term.Edge:
		return word(d.operand(t.Args[0], token.HighestPrec) + ".Has(" + d.list(t.Args[1:], ", ", 0) + ")")
	case term.Edges:
		return word(d.operand(t.Args[0], token.HighestPrec) + ".Len()")
	case term.Connected, term.Acyclic:
		return word(d.operand(t.Args[0], token.HighestPrec) + "." + t.Op.String() + "()")
	case term.ValueOf:
		return word(d.operand(t.Args[0], token.HighestPrec) + ".At(" + d.operand(t.Args[1], 0) + ")")
	case term.Preimage:
		return word("{x: " + d.operand(t.Args[0], token.HighestPrec) + ".At(x) == " + d.operand(t.Args[1], 0) + "}")
	case term.Filter:
		return word("{x: " + d.operand(t.Args[1], 0) + "}")
	case term.Card:
		return d.count(t)
	case term.Tuple:
		return word("{" + d.list(t.Args, ", ", 0) + "}")
	case term.Drawn:
		return word(t.Args[0].Name + "[" + d.list(t.Args[1:], "][", 0) + "]")
	case term.Pi:
		return word("π")
	case term.Special:
		return word(strings.ToLower(t.Text) + "(" + d.list(t.Args, ", ", 0) + ")")
	case term.Trap:
		return word("an error")
	case term.MixOver:
		return word("logsum(" + d.operand(t.Args[1], 0) + ")")
	case term.Fold, term.Iterate, term.Tabulate, term.Proj, term.Kernel, term.Method:
		if d.loops && t.Op == term.Fold {
			return word(monoidNames[t.Monoid] + "(" + d.operand(t.Args[1], 0) + ")")
		}
		if t.Name != "" {
			return word(t.Name)
		} else if d.loops && t.Op == term.Kernel {
			return word(t.Text + "(" + d.list(t.Args[1:], ", ", 0) + ")")
		}
		return word("…")
	case term.Max:
		if len(t.Args) == 2 && t.Args[1].Equals(0) && slices.Contains(d.sizes, t.Args[0]) {
			return d.operation(t.Args[0])
		}
	}
	name := strings.ToLower(t.Op.String())
	if t.Obj != nil {
		name = t.Obj.Name()
	} else if t.Func != nil && t.Op != term.Repeat {
		name = t.Func.Name
	}
	return word(name + "(" + d.list(t.Args, ", ", 0) + ")")
}

func (d *describer) negation(c *term.Term) phrase {
	switch op, isComparison := negations[c.Op]; {
	case c.Op == term.Not:
		return d.operation(c.Args[0])
	case c.Op == term.Or:
		x, y := d.negation(c.Args[0]), d.negation(c.Args[1])
		return phrase{x.text + " && " + y.text, token.LAND.Precedence()}
	case !isComparison || c.Args[0].Kind().Floating():
		return phrase{"!" + d.operand(c, token.UnaryPrec), token.UnaryPrec}
	case c.Op == term.LessEq && c.Args[1].Op != term.Const:
		return d.infix(token.LSS, []*term.Term{c.Args[1], c.Args[0]})
	case c.Op == term.Eq && c.Args[1].Op == term.Var:
		return d.infix(op, []*term.Term{c.Args[1], c.Args[0]})
	default:
		return d.infix(op, c.Args)
	}
}

func (d *describer) choice(t *term.Term) phrase {
	switch {
	case t.Args[1].Equals(1) && t.Args[2].Equals(0):
		return word("[" + d.operation(t.Args[0]).text + "]")
	case t.Args[1].Equals(0) && t.Args[2].Equals(1):
		return word("[" + d.negation(t.Args[0]).text + "]")
	}
	return phrase{"if " + d.operation(t.Args[0]).text + " then " + d.operand(t.Args[1], 1) + " else " + d.operand(t.Args[2], 0), 0}
}

func (d *describer) count(t *term.Term) phrase {
	sets := d.list(t.Args[1:], " ∩ ", 0)
	whole := t.Args[1].Domain != nil && nameOf(t.Args[1].Domain.Args[0]) == nameOf(t.Args[0]) && t.Args[0].Op != term.Min
	switch {
	case whole && len(t.Args) == 2:
		return word(sets + ".Len()")
	case whole:
		return word("|" + sets + "|")
	}
	return word("|" + sets + " ∩ [0, " + d.operand(t.Args[0], 0) + ")|")
}
