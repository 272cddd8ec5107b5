package kernel

import (
	"math"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

// A Network describes a sum over graphs. The vertices come in classes. Each picks
// an option, and each pair of them a link, which says what edges join the two.
type Network struct {
	Classes, Options, Links int64
	// Each vertex and each pair also picks one of this many variants, which no other sees. Zero means one.
	Variants int64
	// A vertex has a count of each of these, to which its pairs add.
	Counters []Counter
	Keys     []Key // one for each sum in use

	// These are 1 more than the key that is 1 if the graph is so, and otherwise 0.
	// Zero means no such key. The graph is that of the lowest bit of each link.
	Connected, Acyclic int64
	// Directed makes that bit an edge from X to Y, and the next one from Y to X.
	// The lowest bit of an option is then a self-loop.
	Directed bool
}

// A Counter says how far a count matters: from Cap on, only its remainder by Period
// does. If Cap is 1 and there is no Period, that is whether it is positive.
type Counter struct{ Cap, Period int64 }

// A Vertex is what the weight of a vertex, or of a pair, sees of it.
type Vertex struct{ Class, Option int64 }

// Weights gives the parts of a [Network] their weights and their increments of the
// sums, or says that they cannot be. Unless there is an order, Pair and Counts
// must treat X and Y alike.
type Weights[T any] struct {
	Size   func(class int64) int64
	Vertex func(x Vertex, counts Sums, variant int64) (T, Sums, bool)
	Pair   func(x, y Vertex, link, variant int64) (T, Sums, bool)
	Counts func(x, y Vertex, link int64) (forX, forY Sums)
	// Class, if not nil, gives the class of each vertex in order. X is then the later
	// of a pair. If the Network asks about the graph's shape, the order must turn out not to matter.
	Class func(vertex int64) int64
}

// Graphs is like [Sweep] for sums of products, but over the ways to pick an option
// for each vertex and a link for each pair. If the Network asks whether a graph is
// connected or a forest, only its edges may add to a count.
//
// A cell is a class with an option. Once the vertices are dealt among the cells,
//
//   - with no counts, each pair has its own sum over the links (graph_cells.go);
//   - so it has if they only ask for remainders, or whether a count is 0 (graph_characters.go);
//   - with other counts, the vertices are taken out one at a time (graph_degrees.go);
//   - with an order, they are put in one at a time (graph_order.go);
//   - connected graphs and forests follow from their components (graph_components.go).
func Graphs[T num.Int | num.Rat | num.Real](r *num.Run, n Network, w Weights[T]) *Bag[T] {
	m := newModel(r, n, w)
	var bag any
	switch m := any(m).(type) {
	case *model[[]bagEntry[num.Int]]:
		bag = exactGraphs(r, m, num.Int.Rat, func(x, _ num.Int) num.Int { return x })
	case *model[[]bagEntry[num.Rat]]:
		bag = exactGraphs(r, m, func(x num.Rat) num.Rat { return x }, num.Frac)
	case *model[[]bagEntry[num.Real]]:
		bag = realGraphs(r, m)
	}
	return bag.(*Bag[T])
}

// A model is a Network with its weights, of type W, worked out.
type model[W any] struct {
	Network
	sizes    []int64 // of the classes that have vertices
	vertices int64
	order    []int // the class of each vertex, as an index in sizes; nil if order does not matter
	tallies  int   // the number of values that a vertex's counts can take together
	cells    []cell[W]
	links    [][][]link[W] // by the cells of X and Y
}

type cell[W any] struct {
	class   int // an index in sizes
	option  int64
	weights []W // by tally
}

type link[W any] struct {
	number     int64
	weight     W
	forX, forY Sums
}

func (l link[W]) mirrored(directed bool) link[W] {
	if l.forX, l.forY = l.forY, l.forX; directed {
		l.number = l.number&^3 | l.number&1<<1 | l.number>>1&1
	}
	return l
}

func newModel[T any](r *num.Run, n Network, w Weights[T]) *model[[]bagEntry[T]] {
	m := &model[[]bagEntry[T]]{Network: n}
	var vertices []Vertex
	r.Leave(r.Enter(float64(n.Classes)*float64(n.Options), callCost))
	index := map[int64]int{}
	for class := range n.Classes {
		if size := w.Size(class); size > 0 {
			index[class] = len(m.sizes)
			m.sizes, m.vertices = append(m.sizes, size), m.vertices+size
			for option := range n.Options {
				vertices, m.cells = append(vertices, Vertex{class, option}), append(m.cells, cell[[]bagEntry[T]]{class: len(m.sizes) - 1, option: option})
			}
		}
	}
	if w.Class != nil {
		checkLabelled(r, float64(m.vertices))
		for vertex := range m.vertices {
			m.order = append(m.order, index[w.Class(vertex)])
		}
	}
	variants := func(f func(variant int64) (T, Sums, bool)) (entries []bagEntry[T]) {
		r.Poll()
		for variant := range max(n.Variants, 1) {
			if weight, sums, ok := f(variant); ok && mayBeWanted(n.Keys, &sums) {
				entries = append(entries, bagEntry[T]{sums, weight})
			}
		}
		return entries
	}
	r.Reserve(float64(len(vertices))*float64(len(vertices))*float64(n.Links), sizeOf[link[[]bagEntry[T]]]()+sizeOf[bagEntry[T]]())
	m.links = square[[]link[[]bagEntry[T]]](len(vertices))
	for c, x := range vertices {
		for d, y := range vertices {
			// The weight of a pair that does not exist may make no sense.
			if d > c && m.order == nil || m.vertices == 1 {
				continue
			}
			for number := range n.Links {
				l := link[[]bagEntry[T]]{number: number, weight: variants(func(variant int64) (T, Sums, bool) { return w.Pair(x, y, number, variant) })}
				if l.weight == nil {
					continue
				} else if len(n.Counters) > 0 {
					l.forX, l.forY = w.Counts(x, y, number)
				}
				if m.links[c][d] = append(m.links[c][d], l); c != d && m.order == nil {
					m.links[d][c] = append(m.links[d][c], l.mirrored(n.Directed))
				}
			}
		}
	}
	m.limitCounters(r)
	for c, x := range vertices {
		for tally := range m.tallies {
			m.cells[c].weights = append(m.cells[c].weights, variants(func(variant int64) (T, Sums, bool) { return w.Vertex(x, m.countsOf(tally), variant) }))
		}
	}
	return m
}

func square[T any](n int) [][]T {
	rows := make([][]T, n)
	for i := range rows {
		rows[i] = make([]T, n)
	}
	return rows
}

// mayBeWanted reports whether more increments could bring sums within the keys' limits.
func mayBeWanted(keys []Key, sums *Sums) bool {
	for i, k := range keys {
		if k.Cap > 0 {
			sums[i] = min(sums[i], k.Cap)
		}
		if (k.Cap > 0 || k.Max) && sums[i] > k.Hi {
			return false
		}
	}
	return true
}

// limitCounters stops each counter at the most that it can reach, and numbers the tallies.
func (m *model[W]) limitCounters(r *num.Run) {
	m.Counters = slices.Clone(m.Counters)
	tallies := 1.0
	for i := range m.Counters {
		var step int64
		for _, l := range slices.Concat(slices.Concat(m.links...)...) {
			step = max(step, l.forX[i], l.forY[i])
		}
		c, most := &m.Counters[i], num.I(step).Mul(num.I(max(m.vertices-1, 0))).Int64()
		if c.Period = max(c.Period, 1); c.Cap > most-c.Period {
			c.Cap, c.Period = most, 1
		}
		tallies *= float64(c.Cap) + float64(c.Period)
	}
	r.Reserve(tallies*float64(len(m.cells)), 128)
	m.tallies = int(tallies)
}

// countsOf returns the counts that a tally stands for.
func (m *model[W]) countsOf(tally int) (counts Sums) {
	for i, c := range m.Counters {
		counts[i], tally = int64(tally)%(c.Cap+c.Period), tally/int(c.Cap+c.Period)
	}
	return counts
}

// advance returns a tally after some increments.
func (m *model[W]) advance(tally int, by *Sums) (next int) {
	counts := m.countsOf(tally)
	for i, c := range slices.Backward(m.Counters) {
		v := counts[i] + min(by[i], math.MaxInt64-counts[i])
		if v > c.Cap {
			v = c.Cap + (v-c.Cap)%c.Period
		}
		next = next*int(c.Cap+c.Period) + int(v)
	}
	return next
}

// reweighed returns m with other weights.
func reweighed[V, W any](m *model[V], vertex, pair func(V) W) *model[W] {
	other := &model[W]{Network: m.Network, sizes: m.sizes, vertices: m.vertices, order: m.order, tallies: m.tallies, links: square[[]link[W]](len(m.cells))}
	for c, old := range m.cells {
		other.cells = append(other.cells, cell[W]{class: old.class, option: old.option})
		for _, w := range old.weights {
			other.cells[c].weights = append(other.cells[c].weights, vertex(w))
		}
		for d, links := range m.links[c] {
			for _, l := range links {
				other.links[c][d] = append(other.links[c][d], link[W]{l.number, pair(l.weight), l.forX, l.forY})
			}
		}
	}
	return other
}

// A solver sums over the graphs of a model in a ring.
type solver[E any] struct {
	*model[E]
	*ring[E]
	r *num.Run
}

// graphsOf returns the sum over the graphs that are as asked: all, if neither is.
func graphsOf[E any](s *solver[E], connected, acyclic bool) E {
	switch {
	case s.vertices == 0:
		return s.one
	case s.order != nil && (connected || acyclic):
		return num.Trap[E]("a graph that must be connected or acyclic has pairs whose weight depends on which of the two comes first")
	case s.order != nil:
		return s.eliminator(false).inOrder()
	case acyclic && s.Directed:
		return s.eliminator(true).all()
	case connected || acyclic:
		return s.components().all(connected, acyclic)
	case !slices.ContainsFunc(s.Counters, func(c Counter) bool { return c.Cap > 1 || c.Period > 2 && s.vertices < int64(s.tallies) }):
		return byCharacters(s)
	}
	return s.withoutLowerBounds().eliminator(false).all()
}

// byShape calls add with the sum for each wanted answer to the Network's questions,
// and the keys that hold those answers. "Is not" is "all" less "is".
func byShape[E any](s *solver[E], add func(answers Sums, total E)) {
	known := map[[2]bool]E{}
	s.forgetOrder()
	var sum func(connected, acyclic, i int, is [2]bool) E
	sum = func(connected, acyclic, i int, is [2]bool) E {
		if i == len(is) {
			if _, ok := known[is]; !ok {
				known[is] = graphsOf(s, is[0], is[1])
			}
			return known[is]
		}
		answer, yes := []int{connected, acyclic}[i], is
		switch yes[i] = true; answer {
		case 1:
			return sum(connected, acyclic, i+1, yes)
		case 0:
			return s.sub(sum(connected, acyclic, i+1, is), sum(connected, acyclic, i+1, yes))
		}
		return sum(connected, acyclic, i+1, is)
	}
	for _, connected := range s.answers(s.Connected) {
		for _, acyclic := range s.answers(s.Acyclic) {
			var answers [1 + maxKeys]int64
			answers[s.Connected], answers[s.Acyclic] = int64(connected), int64(acyclic)
			add(Sums(answers[1:]), sum(connected, acyclic, 0, [2]bool{}))
		}
	}
}

// answers returns the wanted values of a key that says 0 or 1, or -1 if it is not asked.
func (n Network) answers(key int64) []int {
	if key == 0 {
		return []int{-1}
	}
	return slices.DeleteFunc([]int{0, 1}, func(v int) bool { return int64(v) < n.Keys[key-1].Lo || int64(v) > n.Keys[key-1].Hi })
}

// deal adds up value for each way to deal the vertices of each class among those of
// its cells that are open.
func (s *solver[E]) deal(open func(c int) bool, value func(counts []int64) E) E {
	counts, left := make([]int64, len(s.cells)), slices.Clone(s.sizes)
	last := slices.Repeat([]int{-1}, len(s.sizes))
	for c, cell := range s.cells {
		if open(c) {
			last[cell.class] = c
		}
	}
	if slices.Contains(last, -1) {
		return s.zero
	}
	var from func(c int) E
	from = func(c int) E {
		switch {
		case c == len(counts):
			return value(counts)
		case !open(c):
			return from(c + 1)
		}
		class, total := s.cells[c].class, s.zero
		n, k := left[class], int64(0)
		if c == last[class] {
			k = n
		}
		for ; k <= n; k++ {
			counts[c], left[class] = k, n-k
			total = s.add(total, s.mul(from(c+1), s.choose(n, k)))
		}
		left[class] = n
		return total
	}
	return from(0)
}

// deals returns the number of ways that deal tries.
func (s *solver[E]) deals(open func(c int) bool) float64 {
	cells, ways := make([]float64, len(s.sizes)), 1.0
	for c, cell := range s.cells {
		cells[cell.class] += float64(Count(open(c)))
	}
	for class, size := range s.sizes {
		ways *= multisets(float64(size), max(cells[class], 1))
	}
	return ways
}

// afford fails if so many operations in the ring, or so many values at once, are too much.
func (s *solver[E]) afford(ops, values float64) {
	const huge = 1e280 // keeps the message finite
	s.r.Admit("a sum of %.3g terms over the kinds of vertex and their counts", min(ops, huge), min(ops, huge)*s.cost, min(values, huge)*s.size)
}
