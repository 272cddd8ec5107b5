package kernel

import (
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// Let α be the layer of the individuals before x, and let β give each cell of the
// layer after x the worth of all the ways to go on from it. Then the ways in which
// x takes a move of weight w are worth
//
//	w · Σ α[cell] β[cell + move]
//
// together, and the β of the layer before x is Σ w β[cell + move], over the moves.
// So one pass forward and one back give the marginals of all. Only every √N-th α
// is kept on the way, and those between are made again when they are needed.

// A Marginal holds a weight for each individual and value.
type Marginal[T any] struct {
	values int64
	cellRun[T]
	zero T
}

// At returns the weight of the ways in which x has a value.
func (m *Marginal[T]) At(x, value int64) T {
	if x < 0 || x >= int64(len(m.cells))/m.values || uint64(value) >= uint64(m.values) || !m.filled[x*m.values+value] {
		return m.zero
	}
	return m.cells[x*m.values+value]
}

// Marginals is like [Sweep], but adds the ways up by the value that they give each
// individual. Each counts with its weight times the worth of its sums, if that
// accepts them. It does not support [Shape.Running].
func Marginals[T any](r *num.Run, s Shape, one T, add, mul func(T, T) T, step func(t *Turn) (T, Sums), zero T, worth func(Sums) (T, bool)) *Marginal[T] {
	m := &Marginal[T]{values: max(s.Values, 1), zero: zero}
	if s.N <= 0 || s.Values <= 0 {
		return m
	}
	s.Alike = false
	w := newSweeper(r, s, one, add, mul, step)
	weights := w.prepare()
	span := int(math.Ceil(math.Sqrt(float64(s.N))))
	w.effort(4*w.planned.ops, float64(span)*w.planned.cells+float64(s.N)*float64(s.Values)).afford(r)
	m.cellRun = w.absent(s.N * s.Values)

	var transition layer[T]
	advance := func(to, from *layer[T], x int) {
		w.transition(&transition, w.stretches[x], weights, func(move int) (from, to int64) { return w.ends(w.stretches[x], move) })
		w.product(to, from, &transition)
	}
	kept, between := []*layer[T]{w.now}, make([]*layer[T], span+1)
	fill := func(first int) (n int) { // sets between to the layers from first on
		between[0], n = kept[first/span], min(span, int(s.N)-first)
		for i := range n {
			if between[i+1] == nil {
				between[i+1] = new(layer[T])
			}
			advance(between[i+1], between[i], first+i)
		}
		return n
	}
	for first := 0; first+span < int(s.N); first += span {
		fill(first)
		kept, between[span] = append(kept, between[span]), nil
	}
	var after, before cellRun[T]
	for first := (len(kept) - 1) * span; first >= 0; first -= span {
		n := fill(first)
		if first+n == int(s.N) {
			after = w.worths(between[n], worth)
		}
		for i := n - 1; i >= 0; i-- {
			before.reset(r, len(between[i].cells))
			w.stepBack(m, w.stretches[first+i], weights, between[i], between[i+1], before, after)
			before, after = after, before
		}
	}
	return m
}

// reset makes c a run of n absent cells.
func (c *cellRun[T]) reset(r *num.Run, n int) {
	c.cells, c.filled = room(r, c.cells[:0], n)[:n], room(r, c.filled[:0], n)[:n]
	clear(c.filled)
}

// worths returns β for the last layer.
func (w *sweeper[T]) worths(l *layer[T], worth func(Sums) (T, bool)) (beta cellRun[T]) {
	beta.reset(w.r, len(l.cells))
	for _, s := range l.strips {
		for i := s.offset; i < s.offset+s.n; i++ {
			if w.tick(); l.filled[i] && wanted(w.keys, &s.sums) && (!w.frame.Ring || s.from == s.to) {
				beta.cells[i], beta.filled[i] = worth(Sums(s.sums[:maxKeys]))
			}
			if w.axis != noAxis {
				s.sums[w.axis] += w.stride
			}
		}
	}
	return beta
}

// stepBack adds to m the marginals of the individual of st, who takes the layer
// from to the layer to. It sets before to the β of the first, given that of the second.
func (w *sweeper[T]) stepBack(m *Marginal[T], st stretch, weights []T, from, to *layer[T], before, after cellRun[T]) {
	lim := w.limits(&to.reach)
	for move := st.first; move < st.end; move++ {
		var increments totals
		copy(increments[:], w.move(move))
		turn := Turn{X: st.x, frame: w.frame, window: w.window(st, move-st.first)}
		start, end := w.frame.ends(turn.window)
		dot := w.absent(1)
		for i := range from.strips {
			p := &from.strips[i]
			if w.tick(); p.to != start {
				continue
			}
			sums, ok := w.join(&p.sums, &increments, &lim, w.axis)
			j, reached := to.index[place{p.from, end, sums}]
			if !ok || !reached {
				continue
			}
			q := &to.strips[j]
			for cell := p.offset; cell < p.offset+p.n; cell++ {
				k := w.landing(p, q, cell-p.offset, &increments)
				if w.tick(); k >= 0 && from.filled[cell] && after.filled[k] {
					dot.include(0, w.mul(from.cells[cell], after.cells[k]), w.add)
					before.include(int64(cell), w.times(after.cells[k], weights[move]), w.add)
				}
			}
		}
		if dot.filled[0] {
			m.include(st.x*m.values+turn.At(0), w.times(dot.cells[0], weights[move]), w.add)
		}
	}
}

// landing returns the cell of q that a move takes cell i of p to, or -1.
func (f *folder[T]) landing(p, q *strip, i int, increments *totals) int {
	if f.axis == noAxis {
		return q.offset
	}
	v := p.sums[f.axis] + int64(i)*f.stride + increments[f.axis]
	if limit := f.keys[f.axis].Cap; limit > 0 {
		v = min(v, limit)
	}
	k := v - q.sums[f.axis]
	if f.stride > 1 {
		k /= f.stride
	}
	if k < 0 || k >= int64(q.n) {
		return -1
	}
	return q.offset + int(k)
}
