package kernel

import (
	"iter"
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// A step that reads the sums must be called for each vector of them, and its
// increments cannot be surveyed first. So such a fold goes cell by cell, and
// judges its cost from how its layers have grown so far.
//
// But if alike individuals can only ever meet a few situations, then those are
// the states of a fold without keys, whose transition can be squared.

const (
	maxSituations = 1 << 12

	// Layers that still multiply at this size are taken to go on so.
	manyCells = 1 << 16
)

// A situation is all that a step can read of the individuals before it.
type situation struct {
	state int64
	sums  totals
}

// runAll is the fold for a step that reads the sums.
func (w *sweeper[T]) runAll() {
	origins, states := w.frame.extent()
	w.effort(origins*states, origins*states).afford(w.r)
	w.begin()
	w.spare = new(layer[T])
	for x, n := range w.frame.stretches() {
		if n > 1 && w.runClosed(x, n) {
			continue
		}
		for i := range n {
			if len(w.now.cells) == 0 {
				return
			}
			w.foresee(x+i, x+n)
			w.runOne(x + i)
		}
	}
}

// movesFrom yields the situations that individual x can lead to from s, and
// the weights of those moves.
func (w *sweeper[T]) movesFrom(x int64, s situation) iter.Seq2[situation, T] {
	return func(yield func(situation, T) bool) {
		var lim limits
		for i, k := range w.keys {
			lim.lo[i], lim.hi[i] = math.MinInt64, math.MaxInt64
			if k.Max || k.Cap > 0 { // no other key is known never to fall
				lim.hi[i] = k.Hi
			}
		}
		for value := range w.frame.choices(x) {
			for variant := range w.frame.Variants {
				w.r.Poll()
				window := s.state*w.frame.Values + value
				w.turn = Turn{x, variant, Sums(s.sums[:maxKeys]), w.frame, window}
				weight, sums := w.step(&w.turn)
				increments := totalsOf(sums, len(w.keys))
				_, to := w.frame.ends(window)
				if next, ok := w.join(&s.sums, &increments, &lim, noAxis); ok && !yield(situation{to, next}, weight) {
					return
				}
			}
		}
	}
}

// runOne takes individual x into the chain.
func (w *sweeper[T]) runOne(x int64) {
	defer w.r.Leave(w.r.Enter(float64(len(w.now.cells))*w.fan(), callCost))
	w.spare.reset(reach{})
	for at, sofar := range w.each(w.now) {
		for next, weight := range w.movesFrom(x, situation{at.to, at.sums}) {
			w.put(w.spare, place{at.from, next.state, next.sums}, w.times(sofar, weight))
		}
	}
	w.now, w.spare = w.spare, w.now
}

// foresee fails if the fold looks too large, on reaching individual x of a
// stretch that stops before end.
func (w *sweeper[T]) foresee(x, end int64) {
	cells, before := float64(len(w.now.cells)), float64(len(w.spare.cells))
	left := float64(w.frame.N - x)
	if w.frame.Alike {
		left = float64(end - x) // the next stretch may be squared
	}
	e := w.effort(left*cells*w.fan(), 2*cells)
	if ratio := cells / before; cells > manyCells && ratio > 1.5 && x > 0 && before > 0 {
		last := min(cells*math.Pow(ratio, left), w.projectBox((float64(x)+left)/float64(x)))
		e = w.effort(max(e.ops, last*w.fan()), 2*max(cells, last))
	}
	e.opCost += callCost
	if w.stepped++; watched[T]() && w.growth.due(w.stepped) {
		e = e.with(w.project(&w.growth, w.now, w.stepped, w.stepped+left)/2, 0)
	}
	e.afford(w.r)
}

// projectBox returns the cells in the box around the chain's layer, if each of
// its sums were to spread by the given factor.
func (w *sweeper[T]) projectBox(factor float64) float64 {
	origins, states := w.frame.extent()
	box := origins * states
	for i, k := range w.keys {
		first := w.now.strips[0].sums[i]
		least, most, stride := first, first, zero
		for at := range w.each(w.now) {
			v := at.sums[i]
			least, most, stride = min(least, v), max(most, v), stride.GCD(num.I(v).Sub(num.I(first)))
		}
		spread := difference(most, least) * factor
		if k.Cap > 0 {
			spread = min(spread, float64(k.Cap))
		}
		box *= spread/max(stride.Estimate(), 1) + 1
	}
	return box
}

// A closure numbers situations as they are met.
type closure struct {
	numbers map[situation]int64
	list    []situation
}

func (c *closure) number(s situation) int64 {
	i, ok := c.numbers[s]
	if !ok {
		i = int64(len(c.list))
		c.numbers[s], c.list = i, append(c.list, s)
	}
	return i
}

// runClosed takes n alike individuals from x on into the chain, if they can
// meet only a few situations, and reports whether it did.
func (w *sweeper[T]) runClosed(x, n int64) bool {
	// With at most n situations, each is met within the stretch.
	few := int(min(n, maxSituations))
	plain := chain[T]{folder: newFolder(&survey{r: w.r}, w.unit, w.add, w.mul), now: new(layer[T]), steps: float64(n)}
	met := closure{numbers: map[situation]int64{}}
	plain.now.reset(reach{})
	for at, weight := range w.each(w.now) {
		if plain.put(plain.now, place{from: at.from, to: met.number(situation{at.to, at.sums})}, weight); len(met.list) > few {
			return false
		}
	}
	var transition layer[T]
	transition.reset(reach{})
	w.r.Leave(w.r.Enter(w.fan(), callCost))
	for from := 0; from < len(met.list); from++ {
		for next, weight := range w.movesFrom(x, met.list[from]) {
			if plain.put(&transition, place{from: int64(from), to: met.number(next)}, weight); len(met.list) > few {
				return false
			}
		}
	}

	plain.states = int64(len(met.list))
	single := func(int64) float64 { return 1 }
	t := tariff{states: max(float64(plain.states), 1), bitsEach: bitsEach[T](), after: single, power: single}
	t.origins, _ = w.frame.extent()
	t.fan = float64(len(transition.cells)) / t.states
	q, squared := t.choose(n)
	plain.planned = plain.effort(q.ops, q.cells)
	plain.planned.afford(w.r)
	plain.take(&transition, n, squared)
	plain.flush()

	w.now.reset(reach{})
	for at, weight := range plain.each(plain.now) {
		s := met.list[at.to]
		w.put(w.now, place{at.from, s.state, s.sums}, weight)
	}
	return true
}
