package kernel

import (
	"cmp"
	"fmt"
	"slices"
)

// An automaton has the states that a vertex goes through as its pairs add to its counts.
// States with the same future are one, so that a vertex that wants four edges and has
// one is like a vertex that wants three.
type automaton[E any] struct {
	*solver[E]
	states  []state // in the order in which vertices are best taken out
	numbers [][]int // of the states, by cell and tally
	like    []int   // for each cell, the first with the same links
}

type state struct {
	cell, tally int
	source      bool // whether it is in S; those follow all the others, in the same order
	rank, room  int  // the least go first; room is the live tallies that it can reach
}

// dead is the state from which no tally with a weight can be reached.
const dead = -1

func (s *solver[E]) automaton(acyclic bool) *automaton[E] {
	a, cells := &automaton[E]{solver: s}, float64(len(s.cells))
	s.r.Leave(s.r.Enter(cells*(float64(s.tallies)*float64(s.tallies)+cells*cells), rangeCost))
	for c := range s.cells {
		like := 0
		for !a.linkAlike(like, c) {
			like++
		}
		a.like, a.numbers = append(a.like, like), append(a.numbers, slices.Repeat([]int{dead}, s.tallies))
		if !acyclic || s.cells[c].option&1 == 0 {
			a.states = append(a.states, a.liveStates(c)...)
		}
	}
	slices.SortStableFunc(a.states, func(x, y state) int { return cmp.Or(x.rank-y.rank, x.room-y.room) })
	for i, st := range a.states {
		a.numbers[st.cell][st.tally] = i
	}
	if a.minimize(); acyclic {
		for _, st := range a.states {
			st.source = true
			a.states = append(a.states, st)
		}
	}
	return a
}

// sameLinks reports whether two lists have the same links, as far as the weights, the counts and the shape go.
func (s *solver[E]) sameLinks(ks, ls []link[E]) bool {
	shape := int64(1) + 2*Count(s.Directed)
	if s.Connected == 0 && s.Acyclic == 0 {
		shape = 0
	}
	left := slices.Clone(ls)
	for _, k := range ks {
		i := slices.IndexFunc(left, func(l link[E]) bool {
			return (k.number^l.number)&shape == 0 && k.forX == l.forX && k.forY == l.forY && s.same(k.weight, l.weight)
		})
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return len(left) == 0
}

func (a *automaton[E]) linkAlike(c, d int) bool {
	for e := range a.cells {
		if c != d && (!a.sameLinks(a.links[c][e], a.links[d][e]) || !a.sameLinks(a.links[e][c], a.links[e][d])) {
			return false
		}
	}
	return true
}

// withoutLowerBounds returns the same sum with two cells for each whose count may pass its Cap: one
// that takes any count at the weight from there on, and one that makes up the difference below.
// A vertex then has few links or does not count them, and both are quick.
func (s *solver[E]) withoutLowerBounds() *solver[E] {
	m, stride := *s.model, 1
	for i, counter := range s.Counters {
		var cells []cell[E]
		var from []int
		for c, old := range m.cells {
			beyond, below := old, old
			beyond.weights, below.weights = make([]E, s.tallies), make([]E, s.tallies)
			for tally, w := range old.weights {
				beyond.weights[tally], below.weights[tally] = old.weights[tally+int(counter.Cap-s.countsOf(tally)[i])*stride], s.zero
				if !s.same(w, beyond.weights[tally]) {
					below.weights[tally] = s.sub(w, beyond.weights[tally])
				}
			}
			isVoid := func(c cell[E]) bool { return !slices.ContainsFunc(c.weights, func(w E) bool { return !s.isZero(w) }) }
			if counter.Period > 1 || counter.Cap >= s.vertices-1 || isVoid(beyond) || isVoid(below) {
				cells, from = append(cells, old), append(from, c)
			} else {
				cells, from = append(cells, beyond, below), append(from, c, c)
			}
		}
		links := square[[]link[E]](len(cells))
		for c := range cells {
			for d := range cells {
				links[c][d] = m.links[from[c]][from[d]]
			}
		}
		m.cells, m.links, stride = cells, links, stride*int(counter.Cap+counter.Period)
	}
	return &solver[E]{&m, s.ring, s.r}
}

// minimize merges states by Moore's algorithm: it splits those that look alike until their steps lead alike.
func (a *automaton[E]) minimize() {
	first := make([]int, len(a.states)) // of the states that are still taken to be the same
	for i, st := range a.states {
		for a.r.Poll(); first[i] < i && (a.like[a.states[first[i]].cell] != a.like[st.cell] || !a.same(a.weightOf(first[i]), a.weightOf(i))); {
			first[i]++
		}
	}
	steps := make([][]Sums, len(a.cells))
	for c, like := range a.like {
		steps[c] = a.steps(like, true)
	}
	for split := true; split; {
		seen, next := map[string]int{}, make([]int, len(first))
		for i, st := range a.states {
			future := []int{first[i]}
			for _, step := range steps[st.cell] {
				if future = append(future, a.after(i, &step)); future[len(future)-1] != dead {
					future[len(future)-1] = first[future[len(future)-1]]
				}
			}
			key := fmt.Sprint(future)
			if _, ok := seen[key]; !ok {
				seen[key] = i
			}
			next[i] = seen[key]
		}
		a.r.Poll()
		first, split = next, !slices.Equal(first, next)
	}
	var kept []state
	for i, st := range a.states {
		if first[i] == i {
			a.numbers[st.cell][st.tally], kept = len(kept), append(kept, st)
		} else {
			a.numbers[st.cell][st.tally] = a.numbers[a.states[first[i]].cell][a.states[first[i]].tally]
		}
	}
	a.states = kept
}

// steps returns the increments that a vertex in cell c can have as the Y of a pair, and as the X too if asked.
func (a *automaton[E]) steps(c int, asX bool) (steps []Sums) {
	add := func(step Sums) {
		if step != (Sums{}) && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	for d := range a.cells {
		for _, l := range a.links[d][c] {
			add(l.forY)
		}
		for _, l := range a.links[c][d] {
			if asX {
				add(l.forX)
			}
		}
	}
	return steps
}

// reach returns the tallies that some steps lead to.
func (a *automaton[E]) reach(tally int, steps []Sums) []int {
	a.r.Poll()
	reached, seen := []int{tally}, map[int]bool{tally: true}
	for i := 0; i < len(reached); i++ {
		for _, step := range steps {
			if next := a.advance(reached[i], &step); !seen[next] {
				reached, seen[next] = append(reached, next), true
			}
		}
	}
	return reached
}

func (a *automaton[E]) weighsAny(c int, tallies []int) bool {
	return slices.ContainsFunc(tallies, func(t int) bool { return !a.isZero(a.cells[c].weights[t]) })
}

// liveStates returns the states of a cell that are not dead.
func (a *automaton[E]) liveStates(c int) (states []state) {
	steps := a.steps(c, true)
	tallies, rank := a.reach(0, steps), 0
	switch {
	case !slices.ContainsFunc(tallies, func(t int) bool { return !a.same(a.cells[c].weights[t], a.cells[c].weights[0]) }): // it never spreads over several states, so it can wait
		rank = 1
	case !slices.ContainsFunc(a.links[c][c], func(l link[E]) bool { return l.forX != Sums{} }): // nor does it until another cell's turn
		rank = -len(tallies)*len(a.cells) - a.like[c]
	}
	isDead := make([]bool, a.tallies)
	for _, tally := range tallies {
		isDead[tally] = !a.weighsAny(c, a.reach(tally, steps))
	}
	for _, tally := range tallies {
		if !isDead[tally] {
			room := len(slices.DeleteFunc(a.reach(tally, steps), func(t int) bool { return isDead[t] }))
			states = append(states, state{cell: c, tally: tally, room: room, rank: rank})
		}
	}
	return states
}

func (a *automaton[E]) weightOf(state int) E {
	return a.cells[a.states[state].cell].weights[a.states[state].tally]
}

// after returns a state after some increments.
func (a *automaton[E]) after(i int, by *Sums) int {
	st := a.states[i]
	next := a.numbers[st.cell][a.advance(st.tally, by)]
	if st.source && next != dead {
		return next + len(a.states)/2
	}
	return next
}
