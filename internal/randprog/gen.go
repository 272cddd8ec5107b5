package randprog

import (
	"fmt"
	"go/token"
	"slices"

	"pgregory.net/rapid"
)

// A gen draws one program.
type gen struct {
	t     *rapid.T
	names map[string]int // how many variables have each stem

	params        []variable
	before, after []stmt // around the main loop
	results       []expr
	maxSize       int

	enclosing expr  // the variable of a loop around the main one, if any
	divisors  maker // see [gen.divisor]

	writes  bool // whether the program changes an argument
	safe    bool // whether to write nothing that can panic
	mutable bool // whether a mutation is yet to be made; see [gen.slips]
}

func (g *gen) between(lo, hi int) int { return rapid.IntRange(lo, hi).Draw(g.t, "") }
func (g *gen) oneIn(n int) bool       { return g.between(0, n-1) == n/2 } // rapid favours the ends

func pick[T any](g *gen, options ...T) T { return options[g.between(0, len(options)-1)] }

// A maker draws an expression. Makers put off the draw, so that an alternative
// that is not taken adds no parameter.
type maker = func() expr

func (g *gen) either(makers ...maker) expr { return pick(g, makers...)() }

// slips reports whether to stray from the liftable grammar here. That happens
// only in a mutant, and only once.
func (g *gen) slips() bool {
	if g.mutable && g.oneIn(4) {
		g.mutable = false
		return true
	}
	return false
}

// fresh returns a new local variable.
func (g *gen) fresh(stem string, t typ) variable {
	if g.names[stem]++; g.names[stem] > 1 {
		stem = fmt.Sprint(stem, g.names[stem])
	}
	return variable{stem, t}
}

func (g *gen) individual() variable { return g.fresh("x", intType) }

// param returns a parameter, and adds it if it is new.
func (g *gen) param(name string, t typ) expr {
	v := variable{name, t}
	if !slices.Contains(g.params, v) {
		g.params = append(g.params, v)
	}
	return v
}

// limitSize keeps the program's inputs small enough for its source to be quick.
func (g *gen) limitSize(n int) { g.maxSize = min(g.maxSize, n) }

// named returns an individual who stays the same throughout the loop in hand.
func (g *gen) named() expr {
	if g.enclosing != nil && g.oneIn(2) {
		return g.enclosing
	}
	return g.param(pick(g, "a", "b"), intType)
}

func (g *gen) small() expr { return num(g.between(1, 3)) }
func (g *gen) rate() expr  { return g.param(pick(g, "p", "q"), floatType) }

// bound returns a number to compare with.
func (g *gen) bound() expr {
	switch {
	case g.oneIn(3):
		return num(g.between(0, 3))
	case g.enclosing != nil && g.oneIn(2):
		return g.enclosing
	}
	return g.param(pick(g, "k", "limit"), intType)
}

// divisor returns what to divide an individual by. As in the manual, a program
// divides by constants or by one variable.
func (g *gen) divisor() expr {
	if g.divisors == nil {
		g.divisors = func() expr { return num(g.between(2, 4)) }
		if !g.safe && g.oneIn(2) {
			g.divisors = func() expr { return g.param("d", intType) }
		}
	}
	if g.slips() {
		return g.named()
	}
	return g.divisors()
}

func (g *gen) order(x, y expr) expr {
	return binary{x, pick(g, token.LSS, token.GEQ, token.GTR, token.LEQ), y}
}

func (g *gen) equality(x, y expr) expr { return binary{x, pick(g, token.EQL, token.NEQ), y} }

func (g *gen) compare(x, y expr) expr {
	if g.oneIn(3) {
		return g.equality(x, y)
	}
	return g.order(x, y)
}

func (g *gen) perhapsNot(cond expr) expr {
	if g.oneIn(3) {
		return not(cond)
	}
	return cond
}

// connect joins conditions with && and ||.
func (g *gen) connect(conds ...expr) expr {
	all := conds[0]
	for _, cond := range conds[1:] {
		all = pick(g, and, or, and)(all, cond)
	}
	return all
}

// formula returns a condition made of a few tests.
func (g *gen) formula(test maker) expr {
	conds := make([]expr, pick(g, 1, 2, 1, 3, 2, 1))
	for i := range conds {
		conds[i] = test()
	}
	return g.connect(conds...)
}

// A population is the individuals 0..size-1, who may have data.
type population struct {
	*gen
	size    expr
	records expr // nil if they have none, or only what slices of numbers hold
	hasData bool
}

func (g *gen) anonymous() population { return population{gen: g, size: g.param("n", intType)} }

// described returns a population that has data. Unless the program is to be
// safe, there may be too little of it.
func (g *gen) described(name string) population {
	switch {
	case g.safe || !g.oneIn(3):
		records := g.param(name, sliceOf(recordType))
		return population{g, length(records), records, true}
	case g.oneIn(2):
		return population{g, g.param("n", intType), nil, true}
	}
	return population{g, length(g.param("xs", sliceOf(intType))), nil, true}
}

func (g *gen) population() population {
	if g.oneIn(3) {
		return g.described("people")
	}
	return g.anonymous()
}

// whom returns x, or in a mutant someone else.
func (g *gen) whom(x expr) expr {
	if g.slips() {
		return pick(g, add(x, num(1)), sub(x, num(1)), mul(num(2), x), mul(x, x), quo(x, num(2)), sub(num(3), x))
	}
	return x
}

func (p population) field(x expr, name string, t typ, slice string) expr {
	if x = p.whom(x); p.records == nil {
		return element{p.param(slice, sliceOf(t)), x}
	}
	return selection{element{p.records, x}, name, t}
}

func (p population) intOf(x expr) expr   { return p.field(x, pick(p.gen, "Age", "Kind"), intType, "xs") }
func (p population) floatOf(x expr) expr { return p.field(x, "Score", floatType, "ws") }
func (p population) nameOf(x expr) expr  { return p.field(x, "Name", stringType, "names") }

// trait returns a test of the data of x.
func (p population) trait(x expr) expr {
	return p.either(
		func() expr { return p.compare(p.intOf(x), p.bound()) },
		func() expr { return p.perhapsNot(p.field(x, "OK", boolType, "oks")) },
		func() expr { return p.order(p.floatOf(x), p.rate()) },
		func() expr { return p.equality(rem(p.intOf(x), num(2)), num(0)) },
	)
}
