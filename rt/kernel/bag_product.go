package kernel

import (
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

const (
	noAxis = -1

	// The values on an axis stay within this, so their differences fit.
	maxAxis = 1 << 61

	pollEvery = 64 // operations on weights
)

// A folder multiplies the layers of one fold.
type folder[T any] struct {
	*survey
	axis   int   // a key, or noAxis
	stride int64 // the difference between neighbouring values on the axis

	add, mul func(T, T) T
	isOne    func(T) bool // may err towards false
	unit     T            // the weight of no individuals
	rescale  func(T) T    // if not nil, applied to each cell of a product

	ticks uint
}

func newFolder[T any](s *survey, one T, add, mul func(T, T) T) *folder[T] {
	return &folder[T]{survey: s, axis: noAxis, add: add, mul: mul, isOne: equalTo(one), unit: one}
}

// equalTo returns a cheap test for x, which is always false if T has none.
func equalTo[T any](x T) func(T) bool {
	var test any
	switch x := any(x).(type) {
	case num.Int:
		test = x.Eq
	case num.Rat:
		test = x.Eq
	case num.Real:
		test = func(y num.Real) bool { return x == y }
	}
	if test, ok := test.(func(T) bool); ok {
		return test
	}
	return func(T) bool { return false }
}

// tick polls the context, once in a while.
func (f *folder[T]) tick() {
	if f.ticks++; f.ticks%pollEvery == 0 {
		f.r.Poll()
	}
}

// product sets dst, which is neither a nor b, to what is wanted of ab.
func (f *folder[T]) product(dst, a, b *layer[T]) {
	dst.reset(f.plus(&a.reach, &b.reach))
	lim := f.limits(&dst.reach)
	if f.axis == noAxis {
		f.pairs(a, b, &lim, func(at place, p, q *strip) {
			f.put(dst, at, f.times(a.cells[p.offset], b.cells[q.offset]))
		})
	} else {
		f.pairs(a, b, &lim, func(at place, p, q *strip) { f.widen(dst, at, f.overlay(p, q, &lim)) })
		dst.allocate(f.r)
		// In the square of a single bag, each product comes up twice.
		square := a == b && !slices.ContainsFunc(a.strips, func(s strip) bool { return s.from != 0 || s.to != 0 })
		f.pairs(a, b, &lim, func(at place, p, q *strip) {
			if !square || p.offset <= q.offset {
				f.convolve(dst, at, f.overlay(p, q, &lim), a.run(p), b.run(q), square)
			}
		})
	}
	if f.rescale != nil {
		for i, ok := range dst.filled {
			if f.tick(); ok {
				dst.cells[i] = f.rescale(dst.cells[i])
			}
		}
	}
}

func (f *folder[T]) times(x, y T) T {
	if f.isOne(y) {
		return x
	}
	return f.mul(x, y)
}

// pairs visits each strip p of a with each strip q of b that can follow it,
// if their product is within the limits off the axis. That product belongs at
// the given place, where the axis is left as 0.
func (f *folder[T]) pairs(a, b *layer[T], lim *limits, visit func(at place, p, q *strip)) {
	for i := range a.strips {
		p := &a.strips[i]
		next := b.leaving(p.to)
		for j := range next {
			f.tick()
			q := &next[j]
			if sums, ok := f.join(&p.sums, &q.sums, lim, f.axis); ok {
				visit(place{p.from, q.to, sums}, p, q)
			}
		}
	}
}

// An overlay is where the product of two strips lies on the axis. The product
// of their cells i and j is at origin + (i+j)×stride, or else at the cap,
// and is wanted if lo ≤ i+j ≤ hi.
type overlay struct {
	origin int64
	lo, hi int
}

func (f *folder[T]) overlay(p, q *strip, lim *limits) overlay {
	origin := p.sums[f.axis] + q.sums[f.axis]
	lo, hi := int64(0), int64(p.n+q.n-2)
	if least := min(lim.lo[f.axis], 2*maxAxis); least > origin {
		lo = min((least-origin-1)/f.stride+1, hi+1)
	}
	if most := lim.hi[f.axis]; most < origin {
		hi = -1
	} else if most < origin+hi*f.stride {
		hi = (most - origin) / f.stride
	}
	return overlay{origin, int(lo), int(hi)}
}

// widen makes room in dst for an overlay.
func (f *folder[T]) widen(dst *layer[T], at place, o overlay) {
	if o.lo > o.hi {
		return
	}
	first, last := o.origin+int64(o.lo)*f.stride, o.origin+int64(o.hi)*f.stride
	if c := f.keys[f.axis].Cap; c > 0 {
		first, last = min(first, c), min(last, c)
	}
	i, ok := dst.index[at]
	if ok {
		s := &dst.strips[i]
		first, last = min(first, s.sums[f.axis]), max(last, s.sums[f.axis]+int64(s.n-1)*f.stride)
	} else {
		i = len(dst.strips)
		dst.index[at] = i
		dst.strips = append(room(f.r, dst.strips, 1), strip{place: at})
	}
	s := &dst.strips[i]
	s.sums[f.axis], s.n = first, int((last-first)/f.stride)+1
}

// A cellRun is the cells of one strip.
type cellRun[T any] struct {
	cells  []T
	filled []bool
}

// absent returns a run of n cells that are all absent.
func (f *folder[T]) absent(n int64) cellRun[T] {
	f.r.Poll()
	return cellRun[T]{num.Grow[T](f.r, nil, int(n))[:n], num.Grow[bool](f.r, nil, int(n))[:n]}
}

func (l *layer[T]) run(s *strip) cellRun[T] {
	return cellRun[T]{l.cells[s.offset:][:s.n], l.filled[s.offset:][:s.n]}
}

// convolve adds the product of two strips to dst, which has room for it.
// If mirrored is set, it stands for their product in the other order too,
// unless they are the same strip.
func (f *folder[T]) convolve(dst *layer[T], at place, o overlay, long, short cellRun[T], mirrored bool) {
	if o.lo > o.hi {
		return
	}
	if len(long.cells) < len(short.cells) {
		long, short = short, long
	}
	s := &dst.strips[dst.index[at]]
	out, base := dst.run(s), int(min((o.origin-s.sums[f.axis])/f.stride, int64(s.n)))
	for j := max(o.lo-len(long.cells)+1, 0); j <= min(o.hi, len(short.cells)-1); j++ {
		if !short.filled[j] {
			continue
		}
		w, start, end := short.cells[j], max(o.lo-j, 0), min(o.hi-j+1, len(long.cells))
		if mirrored {
			if &long.cells[0] == &short.cells[0] {
				f.addScaled(out, base+j, long, max(start, j), min(end, j+1), w)
				start = max(start, j+1)
			}
			w = f.add(w, w)
		}
		f.addScaled(out, base+j, long, start, end, w)
	}
}

// addScaled adds w times cell i of in to cell i+shift of out, for i in
// start..end-1. Only a cap can put that beyond out, whose last cell it then is.
func (f *folder[T]) addScaled(out cellRun[T], shift int, in cellRun[T], start, end int, w T) {
	add, mul, scale, last := f.add, f.mul, !f.isOne(w), len(out.cells)-1
	for i := start; i < end; i++ {
		if f.tick(); !in.filled[i] {
			continue
		}
		x, k := in.cells[i], min(i+shift, last)
		if scale {
			x = mul(x, w)
		}
		if out.filled[k] {
			x = add(out.cells[k], x)
		}
		out.cells[k], out.filled[k] = x, true
	}
}

// include adds x to cell i.
func (c cellRun[T]) include(i int64, x T, add func(T, T) T) {
	if c.filled[i] {
		x = add(c.cells[i], x)
	}
	c.cells[i], c.filled[i] = x, true
}
