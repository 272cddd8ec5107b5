package plan

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/liftgen/liftgen/internal/term"
)

// A graphSurvey is a survey whose steps are the vertices and the pairs of a network,
// for kernel.Graphs. What the other worlds say of a vertex is its option, and what the
// graphs say of a pair is its link: each is a number, with a digit for each answer.
type graphSurvey struct {
	*survey
	net    *network
	isPair *term.Term // which of the two a step is
	// If the relations' rows and columns have nothing to do with each other, they are
	// vertices apart, and these say whether x and y are columns.
	columns [2]*term.Term

	options [2][]*term.Term // the digits, for x and for y
	links   []*term.Term
	answers map[*term.Term]*term.Term
	valid   [2]*term.Term // whether the option of a vertex, and the link of a pair, can be

	counts   []*term.Term // the kernel's count for each counter
	adds     []*term.Term // what a pair adds to each count of x, if y comes first
	later    []*term.Term // the same if x does
	ordered  *term.Site   // where it matters which comes first, or nil
	counters []*term.Term // kernel.Counter literals
	shapes   map[term.Op]*statistic
	choosy   bool // whether to decline what a census of the pairs does faster
	why      *term.Refusal
}

// byVertices lifts the network with kernel.Graphs, or says why it cannot.
func (net *network) byVertices(choosy bool, lift func(*term.Term) *term.Term) (*term.Term, *term.Refusal) {
	s := &graphSurvey{net: net, choosy: choosy, answers: map[*term.Term]*term.Term{}, shapes: map[term.Op]*statistic{}}
	s.survey = &survey{planner: net.planner, w: net.worlds[0], step: net.x, locals: []*term.Term{net.y}, needs: net.True, bag: s.call, wholes: map[*term.Term]whole{}, testsSteps: true}
	s.isPair = s.Less(s.Int(0), s.digit("pair", s.Int(2)))
	values := s.collect(lift)
	if s.why != nil {
		return nil, s.why
	}
	t := s.unlessInfinite(s.total(net.m, lift(net.with(values))), func() *term.Term { return nil })
	if t == nil {
		s.refuse(net.Site, term.Individual, "its totals over a graph with degrees, or one that must be connected or acyclic, are not sums, products or searches of at most six integer counts")
		return nil, s.why
	}
	for _, shape := range net.shapes {
		if shape.Op == term.Connected {
			t = s.If(s.LessEq(s.Size(net.n), s.Size(shape.Args[0].Domain.Args[0])), t, s.Trap(t.Type, "a loop runs past the vertices of a graph that it asks to be connected"))
		}
	}
	return t, nil
}

func (s *graphSurvey) refuse(site *term.Site, category term.Category, reason string) {
	if s.why == nil {
		s.why = &term.Refusal{Category: category, Site: cmp.Or(site, s.Site), Reason: reason}
	}
}

// digit returns a new variable of a step.
func (s *graphSurvey) digit(name string, values *term.Term) *term.Term {
	s.locals = append(s.locals, s.Element(name, s.Population(term.Range, values)))
	return s.locals[len(s.locals)-1]
}

// collect records the network's totals and shapes, and returns what stands for each.
func (s *graphSurvey) collect(lift func(*term.Term) *term.Term) map[*term.Term]*term.Term {
	net, values := s.net, map[*term.Term]*term.Term{}
	vertices, pairs := s.inTwoSides()
	n := s.Size(net.n)
	if vertices == nil {
		vertices, pairs = s.inOne()
	} else {
		n = s.Add(n, n)
	}
	allPairs := s.Binary(term.Quo, s.Mul(n, s.Plus(n, -1)), s.Int(2)) // as the source would spell it
	s.steps = s.Add(n, allPairs)
	s.number()
	answered := func(t *term.Term) *term.Term { return lift(s.Replace(t, s.answers, net.worlds...)) }
	for i, c := range net.counters {
		limit, period := net.limitOf(c)
		if limit == nil {
			s.refuse(c.each.Site, term.Individual, "it uses each individual's count of its pairs as a number, and there are exponentially many lists of those; compare the count with a bound, or take its remainder")
			return nil
		}
		s.adds[i], s.later[i] = answered(s.adds[i]), answered(s.later[i])
		s.counters = append(s.counters, s.Struct("Counter", term.Setting{Name: "Cap", Value: s.clamped(limit)}, term.Setting{Name: "Period", Value: s.clamped(period)}))
	}
	for i, t := range net.totals {
		vertex, pair := answered(vertices[i]), answered(pairs[i])
		each := s.If(s.isPair, pair, vertex)
		if values[t.of] = s.record(t.m, t.of.Name, each); values[t.of] == nil {
			s.refuse(t.of.Site, term.NoFold, "this total over a graph with degrees, or one that must be connected or acyclic, is not a sum, a product, a search or an integer extreme")
		} else if t.m == sum && each.Kind() == term.Int && each.Bounds().Within(fewValues) {
			most := [2]*term.Term{s.BigInt(vertex.Bounds().Hi), s.BigInt(pair.Bounds().Hi)}
			s.wholes[each] = whole{s.If(s.isPair, most[1], most[0]), s.Add(s.Mul(most[0], n), s.Mul(most[1], allPairs))}
		}
	}
	for _, shape := range net.shapes {
		st := &statistic{m: sum, v: s.Bounded(strings.ToLower(shape.Op.String()), bits), each: s.Int(0), next: s.Int(0)}
		s.stats, s.shapes[shape.Op], values[shape] = append(s.stats, st), st, s.Less(s.Int(0), st.v)
		g := shape.Args[0]
		if g != net.shapes[0].Args[0] {
			s.refuse(shape.Site, term.Individual, "it asks of two graphs whether they are connected or acyclic; ask it of one")
		} else if g.Domain.Op == term.Graphs && !s.Subst(s.Add(append(slices.Concat(s.adds, s.later), s.Int(0))...), s.links[0], s.Int(0)).Equals(0) {
			s.refuse(shape.Site, term.Individual, "individuals count pairs that are not edges of this graph, so its components are not independent; count only its edges")
		}
	}
	return values
}

// inOne returns what a vertex and a pair add to each total, and notes the counts.
func (s *graphSurvey) inOne() (vertices, pairs []*term.Term) {
	net, whole := s.net, map[*term.Term]*term.Term{}
	for _, c := range net.counters {
		s.counts = append(s.counts, s.digit("degree", c.v.Domain.Args[0]))
		whole[c.v] = s.Add(s.counts[len(s.counts)-1], s.Subst(c.each, net.y, net.x))
		below, above := s.byOrder(c.each, false)
		s.adds, s.later = append(s.adds, below), append(s.later, above)
	}
	for _, t := range net.totals {
		s.byOrder(t.pair, true)
		vertices, pairs = append(vertices, s.Substitution(whole)(net.ofVertex(t))), append(pairs, net.ofPair(t))
	}
	return vertices, pairs
}

// byOrder returns t for y < x and for x < y, and notes if that order matters. Where both
// orders count, it does not if each is the same with x and y swapped.
func (s *graphSurvey) byOrder(t *term.Term, both bool) (below, above *term.Term) {
	net := s.net
	below, above = s.Assume(t, s.Less(net.y, net.x)), s.Assume(t, s.Less(net.x, net.y))
	if !s.Agree(below, above) && (!both || !s.Agree(below, net.swapped(below)) || !s.Agree(above, net.swapped(above))) {
		s.ordered = cmp.Or(t.Site, s.Site)
	}
	return below, above
}

// inTwoSides is inOne for rows and columns that are vertices apart. It returns nils if they cannot be.
func (s *graphSurvey) inTwoSides() (vertices, pairs []*term.Term) {
	net := s.net
	ordered, signs := net.oriented(), map[*term.Term]int{}
	all := slices.Clone(ordered)
	for _, c := range net.counters {
		sign, ok := net.orientation(c.each)
		if signs[c.v], all = sign, append(all, c.each); !ok {
			return nil, nil
		}
	}
	isColumn := func(t *term.Term) bool {
		return slices.ContainsFunc(t.Free(), func(v *term.Term) bool { return signs[v] < 0 })
	}
	isRow := func(t *term.Term) bool {
		return slices.ContainsFunc(t.Free(), func(v *term.Term) bool { return signs[v] > 0 })
	}
	if ordered == nil || len(net.shapes) > 0 || len(net.counters) == 0 ||
		term.Find(s.Tuple(all...), net.x, func(t *term.Term) bool { return isIntTest(t) && t.Uses(net.y) && !readsData(t, net.x) }) != nil ||
		slices.ContainsFunc(net.totals, func(t *total) bool { return t.vertex.Uses(net.worlds...) || isRow(t.vertex) && isColumn(t.vertex) }) {
		return nil, nil
	}
	s.columns = [2]*term.Term{s.digit("column", s.Int(2)), s.digit("column", s.Int(2))}
	columnX, columnY := s.Less(s.Int(0), s.columns[0]), s.Less(s.Int(0), s.columns[1])
	across := func(fromRow, fromColumn, otherwise *term.Term) *term.Term {
		return s.If(s.Eq(columnX, columnY), otherwise, s.If(columnY, fromRow, fromColumn))
	}
	for _, c := range net.counters {
		s.counts, s.locals = append(s.counts, c.v), append(s.locals, c.v)
		if s.adds = append(s.adds, across(c.each, s.Int(0), s.Int(0))); signs[c.v] < 0 {
			s.adds[len(s.adds)-1] = across(s.Int(0), c.each, s.Int(0))
		}
	}
	s.later = slices.Clone(s.adds)
	for i, t := range net.totals {
		identity := s.Identity(t.m, t.vertex.Type)
		vertices = append(vertices, s.If(s.Eq(columnX, s.Bool(isColumn(t.vertex))), t.vertex, identity))
		pairs = append(pairs, across(ordered[i], net.swapped(ordered[i]), identity))
	}
	return vertices, pairs
}

// number gives each question to a world its digit. Those of a graph whose shape is asked about come first.
func (s *graphSurvey) number() {
	net, x, y := s.net, s.net.x, s.net.y
	worlds := slices.Clone(net.worlds)
	if len(net.shapes) > 0 {
		i := slices.Index(worlds, net.shapes[0].Args[0])
		worlds[0], worlds[i] = worlds[i], worlds[0]
	}
	s.valid = [2]*term.Term{s.True, s.True}
	option := func(values *term.Term, question func(who *term.Term) *term.Term, present *term.Term) {
		for i, who := range []*term.Term{x, y} {
			digit := s.digit(question(x).Args[0].Name, s.Max(values, s.Int(1)))
			if s.options[i], s.answers[question(who)] = append(s.options[i], digit), digit; question(who).Kind() == term.Bool {
				s.answers[question(who)] = s.Less(s.Int(0), digit)
			}
		}
		s.valid[0] = s.And(s.valid[0], s.Less(s.options[0][len(s.options[0])-1], s.If(present, values, s.Int(1))))
	}
	link := func(present *term.Term, questions ...*term.Term) {
		s.links = append(s.links, s.digit(questions[0].Args[0].Name, s.Int(2)))
		has := s.Less(s.Int(0), s.links[len(s.links)-1])
		for _, question := range questions {
			s.answers[question] = has
		}
		s.valid[1] = s.And(s.valid[1], s.Or(present, s.Not(has)))
	}
	for _, w := range worlds {
		switch {
		case w.Kind() == term.Set:
			option(s.Int(2), func(who *term.Term) *term.Term { return s.Node(term.Has, term.BoolType, term.Attr{}, w, who) }, s.Less(x, w.Domain.Args[0]))
		case w.Kind() == term.Assignment:
			option(w.Domain.Args[1], func(who *term.Term) *term.Term { return s.Node(term.ValueOf, term.IntType, term.Attr{}, w, who) }, s.Less(x, w.Domain.Args[0]))
		case s.columns[0] != nil:
			link(s.If(s.Less(s.columns[0], s.columns[1]), net.exists(w, x, y), s.And(s.Less(s.columns[1], s.columns[0]), net.exists(w, y, x))), s.edge(w, x, y), s.edge(w, y, x))
		case w.Domain.Op == term.Graphs:
			link(net.exists(w, x, y), s.edge(w, x, y), s.edge(w, y, x))
		default:
			option(s.Int(2), func(who *term.Term) *term.Term { return s.edge(w, who, who) }, net.exists(w, x, x))
			link(net.exists(w, x, y), s.edge(w, x, y))
			link(net.exists(w, y, x), s.edge(w, y, x))
		}
	}
}

func (s *graphSurvey) edge(g, x, y *term.Term) *term.Term {
	return s.Node(term.Edge, term.BoolType, term.Attr{}, g, x, y)
}

// digitsOf adds to values the digits of a number, the lowest first, and returns how many such numbers there are.
func (p *planner) digitsOf(number *term.Term, digits []*term.Term, values map[*term.Term]*term.Term) (count *term.Term) {
	count = p.Int(1)
	for i, v := range digits {
		radix := p.Size(v.Domain.Args[0])
		if values[v] = p.Binary(term.Quo, number, count); i < len(digits)-1 {
			values[v] = p.Binary(term.Rem, values[v], radix)
		}
		count = p.Mul(count, radix)
	}
	return count
}

// call returns the kernel.Graphs that fills b, or nil.
func (s *graphSurvey) call(b *bag) *term.Term {
	net, typ := s.net, b.weight.Type
	if b.add != sum || len(s.counters) > maxKeys {
		return nil
	}
	step := func(isPair, valid *term.Term) *term.Term {
		all := s.Assume(s.Tuple(b.weight, s.Tuple(b.sums...)), isPair)
		return s.Tuple(s.If(valid, s.ifFinite(s.Proj(all, 0)), s.ZeroOf(typ)), s.List(s.HandleOf("Sums"), s.components(s.Proj(all, 1))...), valid)
	}
	vertex, pair := step(s.Not(s.isPair), s.valid[0]), step(s.isPair, s.valid[1])
	if s.choosy && (s.ordered != nil && len(s.counters) == 0 || !b.bounded && (len(s.counters) == 0 || s.Proj(pair, 1).Uses(s.links...))) {
		return nil
	}
	adds := s.Tuple(s.List(s.HandleOf("Sums"), s.adds...), s.List(s.HandleOf("Sums"), s.components(s.mirrored(s.Tuple(s.later...)))...))
	kinds := s.kindsOf(s.Tuple(vertex, pair, adds))
	if kinds == nil {
		s.refuse(s.Site, term.Individual, "it tells each individual or each pair from the rest, by its number or by data of its own, where they must come in a few kinds; look at each only through a test or a small label")
		return nil
	} else if s.ordered != nil && len(net.shapes) > 0 && kinds.count.Equals(1) { // with kinds, the kernel may find that order does not matter
		s.refuse(s.ordered, term.Order, "it depends on which of two individuals has the lower number, and also on the graph's shape; treat the two of a pair alike")
		return nil
	}
	natural := func(t *term.Term) *term.Term {
		return s.Node(term.Import, term.IntType, term.Attr{Text: term.Count}, t)
	}
	ends := [2]*term.Term{s.NewVar("x", s.HandleOf("Vertex")), s.NewVar("y", s.HandleOf("Vertex"))}
	link, variant, counts := s.NewVar("link", s.Int64Type()), s.NewVar("variant", s.Int64Type()), s.NewVar("counts", s.HandleOf("Sums"))
	values, tests := map[*term.Term]*term.Term{b.variant: natural(variant)}, map[*term.Term]*term.Term{}
	var options *term.Term
	for i, end := range ends {
		options = s.digitsOf(natural(s.Member(s.Int64Type(), end, "Option")), s.options[i], values)
		kinds.place(i, natural(s.Member(s.Int64Type(), end, "Class")), values, tests)
	}
	links := s.digitsOf(natural(link), s.links, values)
	for i, count := range s.counts {
		values[count] = natural(s.sumAt(counts, i))
	}
	closure := func(results *term.Term, params ...*term.Term) *term.Term {
		// A test that the weights are finite may mention what only the other kind of step has.
		absent := map[*term.Term]*term.Term{ends[1]: ends[0], link: s.ToInt64(s.Int(0)), counts: s.List(s.HandleOf("Sums"))}
		for _, param := range params {
			delete(absent, param)
		}
		results = s.Substitution(values)(s.Replace(results, tests, net.x, net.y))
		return s.Closure(s.Int(1), params, s.components(s.Substitution(absent)(results))...)
	}
	weights := []term.Setting{{Name: "Size", Value: kinds.sizes()}, {Name: "Vertex", Value: closure(vertex, ends[0], counts, variant)}, {Name: "Pair", Value: closure(pair, ends[0], ends[1], link, variant)}}
	if len(s.counters) > 0 {
		weights = append(weights, term.Setting{Name: "Counts", Value: closure(adds, ends[0], ends[1], link)})
	}
	if s.ordered != nil {
		weights = append(weights, term.Setting{Name: "Class", Value: kinds.numbers()})
	}
	keyOf := func(op term.Op) *term.Term { return s.Int(int64(1 + slices.Index(b.stats, s.shapes[op]))) }
	shape := s.Struct("Network", term.Setting{Name: "Classes", Value: kinds.count}, term.Setting{Name: "Options", Value: options}, term.Setting{Name: "Links", Value: links},
		term.Setting{Name: "Variants", Value: s.Int(b.variants &^ 1)}, term.Setting{Name: "Counters", Value: s.List(s.ArrayOf(s.HandleOf("Counter")), s.counters...)}, s.keyList(b),
		term.Setting{Name: "Connected", Value: keyOf(term.Connected)}, term.Setting{Name: "Acyclic", Value: keyOf(term.Acyclic)},
		term.Setting{Name: "Directed", Value: s.Bool(len(net.shapes) > 0 && net.shapes[0].Args[0].Domain.Op == term.Relations)})
	cost := "histograms"
	if !b.bounded {
		cost += "·sums·sums"
	}
	return s.Kernel(s.HandleOf("*Bag", typ), "Graphs", cost, net.n, shape, s.GenericStruct(s.HandleOf("Weights", typ), weights...))
}

// sumAt returns an element of a kernel.Sums.
func (p *planner) sumAt(sums *term.Term, i int) *term.Term {
	array := p.Node(term.Cast, p.GoType(types.NewArray(types.Typ[types.Int64], maxKeys)), term.Attr{}, sums)
	return p.Node(term.Index, p.Int64Type(), term.Attr{}, array, p.Int(int64(i)))
}

func (p *planner) components(tuple *term.Term) (parts []*term.Term) {
	for i := range tuple.Type.Elems {
		parts = append(parts, p.Proj(tuple, i))
	}
	return parts
}

// mirrored returns t for the same pair, seen from y.
func (s *graphSurvey) mirrored(t *term.Term) *term.Term {
	net, values := s.net, map[*term.Term]*term.Term{}
	swap := func(a, b *term.Term) { values[a], values[b] = b, a }
	swap(net.x, net.y)
	for i, digit := range s.options[0] {
		swap(digit, s.options[1][i])
	}
	if s.columns[0] != nil {
		swap(s.columns[0], s.columns[1])
	}
	for _, w := range net.worlds {
		if isEdgeWorld(w) {
			swap(s.answers[s.edge(w, net.x, net.y)].Free()[0], s.answers[s.edge(w, net.y, net.x)].Free()[0])
		}
	}
	return s.Substitution(values)(t)
}
