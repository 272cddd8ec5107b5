package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/liftgen/liftgen/internal/term"
)

// A Cost is a bound on the number of arithmetic operations, as a sum of
// products of sizes. Each product is sorted, and none divides another.
type Cost [][]string

// String writes c as in O(n² + m).
func (c Cost) String() string {
	var products []string
	for _, factors := range c {
		var parts []string
		ordered := slices.Compact(slices.Clone(factors))
		slices.SortStableFunc(ordered, func(f, g string) int { return isLog(f) - isLog(g) })
		for _, f := range ordered {
			switch power := count(factors, f); {
			case power == 1:
				parts = append(parts, f)
			case power <= 3 && !strings.ContainsAny(f, "^ "):
				parts = append(parts, f+[]string{2: "²", 3: "³"}[power])
			case strings.ContainsAny(f, "^ "):
				parts = append(parts, fmt.Sprintf("(%s)^%d", f, power))
			default:
				parts = append(parts, fmt.Sprintf("%s^%d", f, power))
			}
		}
		if len(parts) > 0 {
			products = append(products, strings.Join(parts, "·"))
		}
	}
	if len(products) == 0 {
		return "O(1)"
	}
	return "O(" + strings.Join(products, " + ") + ")"
}

// Exponential reports whether c grows as fast as 2ⁿ.
func (c Cost) Exponential() bool {
	return slices.ContainsFunc(slices.Concat(c...), func(factor string) bool { return strings.ContainsAny(factor, "^!") })
}

// Below reports whether c grows more slowly than other.
func (c Cost) Below(other Cost) bool { return c.within(other) && !other.within(c) }

func (c Cost) within(other Cost) bool {
	return !slices.ContainsFunc(c, func(p []string) bool {
		return len(p) > 0 && !slices.ContainsFunc(other, func(q []string) bool { return divides(p, q) })
	})
}

func isLog(factor string) int {
	if strings.HasPrefix(factor, "log ") {
		return 1
	}
	return 0
}

func count(factors []string, f string) (n int) {
	for _, g := range factors {
		if g == f {
			n++
		}
	}
	return n
}

// divides reports whether the product p grows no faster than q.
func divides(p, q []string) bool {
	q = slices.Clone(q)
	for _, f := range p {
		i := slices.Index(q, f)
		if size, ok := strings.CutPrefix(f, "log "); i < 0 && ok {
			i = slices.Index(q, size)
		}
		if i >= 0 {
			q = slices.Delete(q, i, i+1)
		} else if !slices.ContainsFunc(q, func(g string) bool { return strings.HasSuffix(g, "^"+strings.TrimPrefix(f, "log ")) }) {
			return false
		}
	}
	return true
}

func (c Cost) plus(product []string) Cost {
	product = slices.Sorted(slices.Values(product))
	if slices.ContainsFunc(c, func(q []string) bool { return divides(product, q) }) {
		return c
	}
	return append(slices.DeleteFunc(c, func(p []string) bool { return divides(p, product) }), product)
}

// costOfNests is the cost of loops that run as they are written.
func costOfNests(nests [][]*term.Term) (cost Cost) {
	for _, nest := range nests {
		var factors, population []string
		triangles := 0 // the loops that run up to the variable of another
		for _, domain := range nest {
			turns := turnsOf(domain)
			if factors = append(factors, turns...); domain.Op != term.Range {
				continue
			} else if len(turns) > 0 {
				population = turns
			} else if varies(domain) {
				triangles++
			}
		}
		factors = append(factors, slices.Repeat(population, triangles)...)
		cost = cost.plus(factors)
	}
	return cost
}

// costOf charges each loop and power for the loops whose variables it depends
// on, since the emitter moves it out of the others. It takes weights to be finite.
func costOf(root *term.Term) (cost Cost) {
	loops := map[*term.Term]*term.Term{} // by their variables
	var around func(t *term.Term, seen map[*term.Term]bool) []string
	around = func(t *term.Term, seen map[*term.Term]bool) (factors []string) {
		for _, v := range t.Free() {
			if loop := loops[v]; loop != nil && !seen[loop] {
				seen[loop] = true
				factors = slices.Concat(factors, turnsOf(loop.Args[0]), around(loop, seen))
			}
		}
		return factors
	}
	walkUsual(root, func(t *term.Term) bool {
		var own []string
		switch {
		case t.Op == term.Kernel:
			for factor := range strings.SplitSeq(t.Cost, "·") {
				switch size := turnsOf(t.Args[0]); {
				case factor == "":
				case factor == "n":
					own = append(own, size...)
				case factor != "log n":
					own = append(own, factor)
				case len(size) > 0:
					own = append(own, "log "+size[0])
				}
			}
		case len(t.Vars) > 0:
			for _, v := range t.Vars {
				loops[v] = t
			}
			own = turnsOf(t.Args[0])
		case t.Op == term.Pow && t.Args[1].Kind() == term.Int, t.Op == term.Repeat:
			for _, size := range sizeNames(t.Args[1]) {
				cost = cost.plus(append(around(t, map[*term.Term]bool{}), "log "+size))
			}
			return true
		default:
			return t.Is(term.Costly)
		}
		cost = cost.plus(append(around(t, map[*term.Term]bool{}), own...))
		return true
	})
	return cost
}

// walkUsual is [term.Walk] without the loops that stand by for when a closed form fails.
func walkUsual(t *term.Term, visit func(*term.Term) bool) {
	term.Walk(t, func(t *term.Term) bool { return !t.IsFallback() && visit(t) })
}

func turnsOf(domain *term.Term) []string {
	switch domain.Op {
	case term.Classes:
		return nil
	case term.Range:
		if inputs := inputsOf(domain.Args[0]); len(inputs) == 1 && nameOf(inputs[0]) == fewEntries {
			return nil
		}
	case term.Forever:
		return []string{"turns"}
	case term.Keys:
		return []string{"len(" + domain.Text + ")"}
	}
	factors := growth(domain.Args[0], map[*term.Term][]string{})
	switch {
	case domain.Op == term.Assignments && len(factors) > 0:
		values := domain.Args[1].String()
		if domain.Args[1].Op != term.Const {
			values = strings.Join(growth(domain.Args[1], map[*term.Term][]string{}), "·")
		}
		return []string{values + "^" + strings.Join(factors, "·")}
	case domain.Op == term.Permutations && len(factors) > 0:
		return []string{strings.Join(factors, "·") + "!"}
	case (domain.Op == term.Graphs || domain.Op == term.Relations) && len(factors) > 0:
		return []string{"2^(" + strings.Join(append(factors, growth(domain.Args[1], map[*term.Term][]string{})...), "·") + ")"}
	case domain.Op == term.Subsets && len(factors) > 1:
		return []string{"2^(" + strings.Join(factors, "·") + ")"}
	case domain.Op == term.Subsets && len(factors) == 1:
		return []string{"2^" + factors[0]}
	}
	return factors
}

// growth returns the factors that the size n grows as.
func growth(n *term.Term, memo map[*term.Term][]string) (factors []string) {
	if factors, ok := memo[n]; ok {
		return factors
	} else if isBlockMeasure(n) {
		return []string{n.Name}
	}
	switch n.Op {
	case term.Mul:
		for _, arg := range n.Args {
			factors = append(factors, growth(arg, memo)...)
		}
	case term.Quo, term.Div:
		factors = growth(n.Args[0], memo)
	case term.Add, term.Max, term.Min:
		var largest Cost
		for _, arg := range n.Args {
			largest = largest.plus(growth(arg, memo))
		}
		if factors = largest[0]; n.Op == term.Min { // a length is the likelier bound
			factors = largest[max(0, slices.IndexFunc(largest, func(p []string) bool { return len(p) == 1 && strings.HasPrefix(p[0], "len(") }))]
		}
		if len(largest) == 1 || n.Op == term.Min {
			break
		}
		fallthrough
	default:
		if factors = sizeNames(n); len(factors) > 1 {
			factors = []string{"(" + strings.Join(factors, "+") + ")"}
		}
	}
	memo[n] = factors
	return factors
}

func isBlockMeasure(t *term.Term) bool {
	return t.Op != term.Var && (t.Name == blockCount || t.Name == blockSize)
}

func sizeNames(n *term.Term) (names []string) {
	for _, t := range inputsOf(n) {
		names = append(names, nameOf(t))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// inputsOf returns the inputs that the size n grows with.
func inputsOf(n *term.Term) (inputs []*term.Term) {
	var visit func(t *term.Term) bool
	visit = func(t *term.Term) bool {
		switch {
		case t.Kind() == term.Bool:
		case t.Op == term.Import, t.Op == term.Len, isBlockMeasure(t):
			inputs = append(inputs, t)
		case t.Op == term.Method:
			inputs = append(inputs, t)
		case t.Op == term.Card:
			term.Walk(t.Args[0], visit)
		case t.Op == term.Var && t.Domain != nil && len(t.Domain.Args) > 0:
			term.Walk(t.Domain.Args[0], visit)
		default:
			return true
		}
		return false
	}
	term.Walk(n, visit)
	return inputs
}

// nameOf writes an input as the user would.
func nameOf(t *term.Term) string {
	switch t.Op {
	case term.Var:
		return t.Name
	case term.Global:
		return t.Obj.Name()
	case term.Len:
		return "len(" + nameOf(t.Args[0]) + ")"
	case term.Field:
		return nameOf(t.Args[0]) + "." + t.Text
	case term.Index, term.Lookup:
		return nameOf(t.Args[0]) + "[…]"
	case term.Import, term.Deref, term.Cast:
		if t.Args[0].Op != term.Method || t.Args[0].Name != "" {
			return nameOf(t.Args[0])
		}
	}
	if t.Name != "" {
		return t.Name
	}
	return "size"
}
