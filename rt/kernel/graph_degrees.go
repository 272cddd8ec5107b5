package kernel

import (
	"encoding/binary"
	"slices"
)

// A vertex is in a state: its cell, and the tally of its pairs so far. What the
// other pairs can weigh depends only on how many vertices are in each state. So one
// vertex is taken out, with each choice of links to the rest, and the sum for each
// histogram is kept. Taking the vertex that has the least room left keeps the
// histograms few: about n^(d-1) for graphs of degree d.
//
// An acyclic relation has a source. By inclusion and exclusion, the sum over those is
//
//	Σ (-1)^(|S|+1) (those in which all of S are sources), over the sets S ≠ ∅,
//
// and the vertices of S are then taken out as before, with no links that lead to them.

// A histogram counts the vertices in each state.
type histogram []int32

type eliminator[E any] struct {
	*automaton[E]
	acyclic bool
	outward int64         // the bit of the edges that the vertices of S may have
	moves   [][][]move[E] // by the states of the vertex and of the other; nil until needed
	known   map[string]E
	key     []byte
	visits  int // to known
}

// A move is all the links that do the same to two vertices.
type move[E any] struct {
	self   []int // the next state of the vertex, by its state
	other  int
	idle   bool // whether it leaves the vertex's counts as they are
	forX   Sums
	weight E
	power  func(int64) E
}

func (s *solver[E]) eliminator(acyclic bool) *eliminator[E] {
	e := &eliminator[E]{automaton: s.automaton(acyclic), acyclic: acyclic, outward: 1, known: map[string]E{}}
	// Sinks do as well as sources, and better if the others then stay as they are.
	if slices.ContainsFunc(slices.Concat(slices.Concat(s.links...)...), func(l link[E]) bool { return l.number&3 == 1 && l.forY != Sums{} }) {
		e.outward = 2
	}
	s.r.Reserve(float64(len(e.states))*float64(len(e.states)), 24)
	e.moves = square[[]move[E]](len(e.states))
	return e
}

// movesOf returns the moves between a vertex of the same cell and kind as state i, and one
// in state j. Those that leave the first's counts alone come last.
func (e *eliminator[E]) movesOf(i, j int) []move[E] {
	if e.moves[i][j] != nil {
		return e.moves[i][j]
	}
	moves := []move[E]{}
	for _, l := range e.links[e.states[i].cell][e.states[j].cell] {
		other := e.after(j, &l.forY)
		if other == dead || e.isZero(l.weight) || e.acyclic && (l.number&3&^e.outward != 0 || l.number&3 != 0 && e.states[j].source) {
			continue
		}
		if k := slices.IndexFunc(moves, func(m move[E]) bool { return m.other == other && m.forX == l.forX }); k >= 0 {
			moves[k].weight = e.add(moves[k].weight, l.weight)
		} else {
			moves = append(moves, move[E]{other: other, forX: l.forX, idle: l.forX == Sums{}, weight: l.weight})
		}
	}
	slices.SortStableFunc(moves, func(a, b move[E]) int { return int(Count(a.idle) - Count(b.idle)) })
	for k := range moves {
		moves[k].power = e.powers(moves[k].weight)
		for i := range e.states {
			moves[k].self = append(moves[k].self, e.after(i, &moves[k].forX))
		}
	}
	e.moves[i][j] = moves
	return moves
}

func (e *eliminator[E]) isOpen(c int) bool { return e.numbers[c][0] != dead }

func (e *eliminator[E]) all() E {
	e.admit()
	return e.deal(e.isOpen, e.ofCells)
}

// admit fails if the histograms are surely too many.
// The rest of the estimate is left until they are met.
func (e *eliminator[E]) admit() {
	n := float64(e.vertices)
	histograms := max(n, e.deals(e.isOpen), e.spreads(func(i int) bool {
		st := e.states[i]
		return st.room > 1 && st.rank == 0 && !st.source
	}))
	if e.acyclic {
		histograms *= n / 2
	}
	checkLabelled(e.r, n)
	e.afford(histograms, n)
}

// spreads returns the most ways that one class has to spread over all but one of its open states.
func (e *eliminator[E]) spreads(open func(state int) bool) (most float64) {
	states := make([]float64, len(e.sizes))
	for i, st := range e.states {
		states[e.cells[st.cell].class] += float64(Count(open(i)))
	}
	for class, size := range e.sizes {
		most = max(most, multisets(float64(size), max(states[class]-1, 1)))
	}
	return most
}

// ofCells returns the weight of the graphs on so many vertices in each cell.
func (e *eliminator[E]) ofCells(counts []int64) E {
	h := make(histogram, len(e.states))
	for c, k := range counts {
		if k > 0 {
			h[e.numbers[c][0]] += int32(k)
		}
	}
	return e.of(h)
}

// remembered returns sum, which it works out only once for each histogram.
func (e *eliminator[E]) remembered(h histogram, sum func(histogram) E) E {
	if e.visits++; e.visits%(1<<14) == 0 { // what has been done is the least that is left to do
		e.afford(float64(e.visits), float64(len(e.known)))
	}
	e.r.Poll()
	e.key = e.key[:0]
	for i, k := range h {
		if k > 0 {
			e.key = binary.AppendUvarint(binary.AppendUvarint(e.key, uint64(i)), uint64(k))
		}
	}
	if total, ok := e.known[string(e.key)]; ok {
		return total
	}
	key := string(e.key)
	e.known[key] = sum(slices.Clone(h))
	return e.known[key]
}

// of returns what the vertices of h and the pairs among them weigh.
func (e *eliminator[E]) of(h histogram) E { return e.remembered(h, e.byRemoval) }

func (e *eliminator[E]) byRemoval(h histogram) E {
	first := dead
	for i, k := range h {
		if k > 0 && (first == dead || e.states[i].source && !e.states[first].source) {
			first = i
		}
	}
	switch {
	case first == dead:
		return e.one
	case e.acyclic && !e.states[first].source:
		return e.neg(e.withSources(h, 0, false))
	}
	if total, ok := e.inBulk(first, h); ok {
		return total
	}
	h[first]--
	return e.overLinks(first, h, func(self int, others histogram) E {
		if e.isZero(e.weightOf(self)) {
			return e.zero
		}
		return e.mul(e.of(others), e.weightOf(self))
	})
}

// inBulk takes out all the vertices in a state at once, if their links change no states.
func (e *eliminator[E]) inBulk(first int, h histogram) (total E, ok bool) {
	for j, k := range h {
		if k > 0 && slices.ContainsFunc(e.movesOf(first, j), func(m move[E]) bool { return m.self[first] != first || m.other != j }) {
			return total, false
		}
	}
	n := int64(h[first])
	total, h[first] = e.pow(e.weightOf(first), n), 0
	for j, k := range h {
		pairs := n * int64(k)
		if j == first {
			pairs = n * (n - 1) / 2
		}
		if pairs > 0 {
			weight := e.zero
			for _, m := range e.movesOf(first, j) {
				weight = e.add(weight, m.weight)
			}
			total = e.mul(total, e.pow(weight, pairs))
		}
	}
	return e.mul(total, e.of(h)), true
}

// withSources sums (-1)^|S| times the weight, over the ways to add vertices in the states from i on to S.
func (e *eliminator[E]) withSources(h histogram, i int, some bool) E {
	half := len(h) / 2
	switch {
	case i == half && some:
		return e.of(h)
	case i == half:
		return e.zero
	}
	n, total := h[i], e.zero
	for k := range n + 1 {
		h[i], h[half+i] = n-k, k
		term := e.mul(e.withSources(h, i+1, some || k > 0), e.choose(int64(n), int64(k)))
		total = e.sub(term, total) // by the end, the last has the sign +
	}
	if h[i], h[half+i] = n, 0; n%2 != 0 {
		return e.neg(total)
	}
	return total
}

// overLinks sums over the links of a vertex to some others, each times value of the states that they lead to.
func (e *eliminator[E]) overLinks(start int, others histogram, value func(self int, others histogram) E) E {
	return (&linking[E]{e, start, others, make(histogram, len(others)), value}).from(0, start)
}

type linking[E any] struct {
	*eliminator[E]
	start      int
	rest, next histogram // the others: before, and as far as they have had their links
	value      func(int, histogram) E
}

// from sums over the links to the states from j on, with the vertex in the state self.
func (v *linking[E]) from(j, self int) E {
	for j < len(v.rest) && v.rest[j] == 0 {
		j++
	}
	if j < len(v.rest) {
		return v.share(j, self, v.movesOf(v.start, j), v.rest[j])
	}
	return v.value(self, v.next)
}

// share sums over the ways for n vertices in state j to take the given moves.
func (v *linking[E]) share(j, self int, moves []move[E], n int32) E {
	if n == 0 {
		return v.from(j+1, self)
	} else if len(moves) == 0 {
		return v.zero
	}
	m, total, k := &moves[0], v.zero, int32(0)
	if len(moves) == 1 && m.idle {
		k = n
	}
	for ; k <= n && self != dead; k, self = k+1, m.self[self] {
		v.next[m.other] += k
		rest := v.share(j, self, moves[1:], n-k)
		if v.next[m.other] -= k; !v.isZero(rest) {
			total = v.add(total, v.mul(rest, v.mul(v.choose(int64(n), int64(k)), m.power(int64(k)))))
		}
	}
	return total
}
