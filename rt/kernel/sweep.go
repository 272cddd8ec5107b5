package kernel

import (
	"iter"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

// A Shape describes a fold over the ways to give each of N individuals one of
// Values values.
type Shape struct {
	N, Values int64

	// The step of individual X may look at X-Before..X+After, which wrap
	// around modulo N if Ring is set.
	Before, After int64
	Ring          bool

	// Each individual also picks one of this many variants, which no
	// neighbour sees. Zero means one.
	Variants int64

	// Running says that the step reads [Turn.Sums].
	Running bool

	// Alike says that the step does not depend on X, except that it may change
	// at each of Cuts, and on a line wherever the window reaches past an end.
	// A cut c separates X < c from X ≥ c. They may be unsorted, repeat
	// themselves and lie outside the population.
	Alike bool
	Cuts  []int64

	Keys []Key // one for each sum in use
}

// Sweep folds over all the ways to give values and variants to the individuals
// of s. Each individual contributes the weight and the increments that step
// returns for it. The result has an entry for each wanted vector of sums that
// some way ends with, whose weight is
//
//	add, over those ways, of mul, over the individuals, of their weights.
//
// Add and mul must form a commutative semiring with the unit one. It need have
// no zero. The Turn is valid only during the call of step.
func Sweep[T any](r *num.Run, s Shape, one T, add, mul func(T, T) T, step func(t *Turn) (T, Sums)) *Bag[T] {
	switch {
	case s.N <= 0:
		f := newFolder(&survey{r: r, keys: s.Keys}, one, add, mul)
		return f.bag(f.identity(1), len(s.Keys), false)
	case s.Values <= 0:
		return new(Bag[T])
	}
	w := newSweeper(r, s, one, add, mul, step)
	if s.Running {
		w.runAll()
	} else {
		w.takeAll(w.prepare(), w.ends)
	}
	return w.bag(w.now, len(s.Keys), s.Ring)
}

func newSweeper[T any](r *num.Run, s Shape, one T, add, mul func(T, T) T, step func(t *Turn) (T, Sums)) *sweeper[T] {
	w := &sweeper[T]{chain: chain[T]{folder: newFolder(&survey{r: r, keys: s.Keys}, one, add, mul)}, frame: newFrame(r, s), step: step}
	w.turn.frame = w.frame
	return w
}

// A sweeper holds the state of one [Sweep].
type sweeper[T any] struct {
	chain[T]
	frame *frame
	turn  Turn
	step  func(t *Turn) (T, Sums)
}

// fan returns the number of choices that an individual has.
func (w *sweeper[T]) fan() float64 { return float64(w.frame.Values) * float64(w.frame.Variants) }

// prepare plans the fold for a step that does not read the sums, and returns the weights of its moves.
func (w *sweeper[T]) prepare() (weights []T) {
	weights = w.surveyMoves()
	origins, states := w.frame.extent()
	w.states = w.frame.states
	w.plan(origins, states, w.fan())
	w.begin()
	return weights
}

// window returns the window of move m of a stretch.
func (w *sweeper[T]) window(st stretch, m int) int64 {
	_, spacing := w.frame.windows(st.x)
	return int64(m) / w.frame.Variants * spacing
}

// ends returns the states that move m of a stretch goes between.
func (w *sweeper[T]) ends(st stretch, m int) (from, to int64) { return w.frame.ends(w.window(st, m)) }

// surveyMoves calls the step for each stretch, window and variant, and returns
// the weights.
func (w *sweeper[T]) surveyMoves() (weights []T) {
	fr := w.frame
	_, states := fr.extent()
	stretches := float64(fr.N)
	if fr.Alike {
		stretches = min(stretches, float64(len(fr.Cuts))+float64(fr.Before+fr.After+1))
	}
	calls := stretches * states * w.fan()
	w.r.Reserve(calls, sizeOf[T]()+8*float64(len(w.keys))+sizeOf[stretch]()*stretches/calls)
	defer w.r.Leave(w.r.Enter(calls, callCost))

	for x, n := range fr.stretches() {
		count, spacing := fr.windows(x)
		for i := range count {
			for variant := range fr.Variants {
				w.r.Poll()
				w.turn.X, w.turn.Variant, w.turn.window = x, variant, i*spacing
				weight, sums := w.step(&w.turn)
				weights = append(weights, weight)
				w.record(totalsOf(sums, len(w.keys)))
			}
		}
		w.endStretch(x, n)
	}
	return weights
}

// begin sets the chain to the layer of no individuals.
func (w *sweeper[T]) begin() {
	w.now = w.identity(w.frame.starts())
	if !w.frame.Ring {
		// A line need not remember where it started.
		for i := range w.now.strips {
			w.now.strips[i].from = 0
		}
	}
}

// stretches yields the first individual and the size of each stretch of alike
// ones, in order.
func (f *frame) stretches() iter.Seq2[int64, int64] {
	return func(yield func(x, n int64) bool) {
		cuts := slices.Sorted(slices.Values(f.Cuts))
		for x, end := int64(0), int64(0); x < f.N; x = end {
			switch {
			case !f.Alike, !f.Ring && (x < f.Before || x >= f.N-f.After):
				end = x + 1
			case f.Ring:
				end = f.N
			default:
				end = f.N - f.After
			}
			for len(cuts) > 0 && cuts[0] <= x {
				cuts = cuts[1:]
			}
			if len(cuts) > 0 {
				end = min(end, cuts[0])
			}
			if !yield(x, end-x) {
				return
			}
		}
	}
}
