package kernel

import (
	"math"
	"math/bits"
)

// Transitions are gathered, up to maxHeld cells, for a bag of longBag cells.
const longBag, maxHeld = 256, 16

// A chain is a layer that takes in one stretch of individuals after another.
type chain[T any] struct {
	*folder[T]
	now, spare *layer[T]
	held       *layer[T] // transitions that are yet to multiply now, or nil
	states     int64     // that a transition may start in

	planned        effort
	stepped, steps float64 // individuals taken singly: so far, and in all
	growth         growth
}

// A tariff prices the two ways to take in a stretch.
type tariff struct {
	origins, states float64 // the chain's layer is origins × states
	fan             float64 // moves from each state
	bitsEach        float64 // that an individual is taken to add to a weight

	after func(m int64) float64 // entries in a bag of the chain, m individuals on
	power func(m int64) float64 // entries in a bag of the mth power of the transition
}

// A quote is the price of one way to take in a stretch.
type quote struct {
	ops, cells float64
	cost       float64 // only for comparing quotes
}

// stepping prices n products with the transition, by the midpoint rule.
func (t *tariff) stepping(n int64) (q quote) {
	samples := min(n, 8)
	for i := range samples {
		cells := t.origins * t.states * t.after(n/samples*i+(n/samples+1)/2)
		q.ops += (cells*t.fan + productCost/cellCost) * float64(n) / float64(samples)
		q.cells = max(q.cells, 2*cells)
	}
	if n > samples {
		q.cells = max(q.cells, 2*t.origins*t.states*t.after(n))
	}
	q.cost = q.ops * (cellCost + longCost(t.bitsEach*float64(n)/2, 0))
	return q
}

// squaring prices the nth power of the transition, and one product with it.
func (t *tariff) squaring(n int64) (q quote) {
	charge := func(ops float64, a, b int64) {
		ops = ops*t.states*t.states + productCost/cellCost
		q.ops += ops
		q.cost += ops * (cellCost + longCost(t.bitsEach*float64(a), t.bitsEach*float64(b)))
	}
	for m := n; m > 1; m /= 2 {
		half, square := t.power(m/2), t.power(m&^1)
		charge(t.states*convolution(half, half, square), m/2, m/2)
		if m%2 != 0 {
			charge(convolution(square, t.fan, t.power(m)), m, 0)
		}
		q.cells = max(q.cells, 2*t.states*t.states*max(half, square))
	}
	before, after := t.after(0), t.after(n)
	charge(t.origins*convolution(before, t.power(n), after), n, 0)
	q.cells += t.origins * t.states * (before + after)
	return q
}

// choose returns the cheaper way to take in n individuals.
func (t *tariff) choose(n int64) (q quote, squared bool) {
	if q = t.stepping(n); n > 1 {
		if s := t.squaring(n); s.cost < q.cost {
			return s, true
		}
	}
	return q, false
}

// bitsEach guesses the bits that an individual adds to a weight.
func bitsEach[T any]() float64 {
	if watched[T]() {
		return 2
	}
	return 0
}

// plan picks the axis and the way through each stretch, and fails if the fold
// is too large. The chain's layer is to be origins × states, and each individual
// has the given number of choices.
func (c *chain[T]) plan(origins, states, choices float64) {
	g := c.gauge()
	var total quote
	var peak bulk
	var covered, widest reach
	var done int64
	ways := 1.0 // of the stretches so far, each with its own kinds of move
	for i := range c.stretches {
		c.r.Poll()
		st := &c.stretches[i]
		each, moves := c.reachOf(*st), float64(st.end-st.first)
		within := func(m int64) float64 {
			return min(multisets(float64(m), min(moves, g.kinds)), math.Pow(choices, float64(m)))
		}
		t := tariff{origins: origins, states: states, fan: math.Ceil(min(moves/states, states*g.kinds)), bitsEach: bitsEach[T]()}
		t.after = func(m int64) float64 {
			reach := c.extend(&covered, &each, m)
			b := g.bulk(&reach, done+m)
			if b.ways = min(b.ways, ways*within(m)); b.box >= peak.box {
				peak.box, widest = b.box, reach
			}
			peak.ways = max(peak.ways, b.ways)
			return min(b.box, b.ways)
		}
		t.power = func(m int64) float64 {
			reach := c.extend(&reach{}, &each, m)
			b := g.bulk(&reach, m)
			return min(b.box, b.ways, within(m))
		}
		var q quote
		if q, st.squared = t.choose(st.n); !st.squared {
			c.steps += float64(st.n)
		}
		total.ops, total.cells = total.ops+q.ops, max(total.cells, q.cells)
		covered, done, ways = c.extend(&covered, &each, st.n), done+st.n, ways*within(st.n)
	}
	if peak.box <= denseAdvantage*peak.ways {
		if c.axis = g.longestAxis(&widest); c.axis != noAxis {
			c.stride = g.strides[c.axis]
			holes := max(peak.box/peak.ways, 1)
			total.ops, total.cells = total.ops*holes, total.cells*holes
		}
	}
	c.planned = c.effort(total.ops, total.cells)
	c.planned.afford(c.r)
}

// takeAll multiplies the chain by each stretch in turn. Their moves have the given
// weights, and go between the given states.
func (c *chain[T]) takeAll(weights []T, states func(st stretch, m int) (from, to int64)) {
	var transition layer[T]
	for _, st := range c.stretches {
		c.transition(&transition, st, weights, func(m int) (from, to int64) { return states(st, m) })
		c.take(&transition, st.n, st.squared)
	}
	c.flush()
}

// take multiplies the chain by the nth power of a transition.
func (c *chain[T]) take(transition *layer[T], n int64, squared bool) {
	if squared {
		c.flush()
		c.push(c.power(transition, c.states, n))
		return
	}
	for range n {
		if len(c.now.strips) == 0 {
			return
		}
		c.gather(transition)
		if c.stepped++; watched[T]() && c.growth.due(c.stepped) {
			c.planned.with(c.project(&c.growth, c.now, c.stepped, c.steps)/2, 0).afford(c.r)
		}
	}
}

// gather is push, except that it may hold the transition back until [chain.flush].
//
// A long bag is better multiplied by the product of several transitions, as
// long as that has fewer cells than they have together. For a count, k of them
// then take k+1 passes over the bag instead of 2k. Exact weights gain nothing,
// as they are then multiplied by longer numbers.
func (c *chain[T]) gather(transition *layer[T]) {
	if c.held == nil {
		if watched[T]() || c.states > 1 || c.axis == noAxis || len(c.now.cells) < longBag || len(transition.cells) > maxHeld {
			c.push(transition)
			return
		}
		c.held = c.identity(1)
	}
	both := new(layer[T])
	c.product(both, c.held, transition)
	if len(both.cells) >= len(c.held.cells)+len(transition.cells) || len(both.cells) > maxHeld {
		c.flush()
		c.push(transition)
		return
	}
	c.held = both
}

// flush multiplies the chain by the transitions that are held back.
func (c *chain[T]) flush() {
	if c.held != nil {
		c.push(c.held)
		c.held = nil
	}
}

func (c *chain[T]) push(l *layer[T]) {
	if c.spare == nil {
		c.spare = new(layer[T])
	}
	c.product(c.spare, c.now, l)
	c.now, c.spare = c.spare, c.now
}

// power returns the nth power of a transition between the given states.
func (f *folder[T]) power(transition *layer[T], states, n int64) *layer[T] {
	z := chain[T]{folder: f, now: f.identity(states)}
	for i := bits.Len64(uint64(n)) - 1; i >= 0; i-- {
		if n>>i > 1 {
			z.push(z.now)
		}
		if n>>i&1 != 0 {
			z.push(transition)
		}
		if i > 0 && watched[T]() {
			bits, cells := f.project(&z.growth, z.now, float64(n>>i), float64(n/2)), float64(len(z.now.cells))
			f.effort(cells, 3*cells).with(bits, bits).afford(f.r)
		}
	}
	return z.now
}
