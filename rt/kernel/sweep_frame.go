package kernel

import (
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// A frame numbers what the steps of a [Sweep] can see.
//
// A window is the values of X-Before..X+After, as digits in base Values with
// the earliest the highest. Those outside a line are 0. A window is a move
// between two states: from its digits but the last, to its digits but the first.
//
// The values on a line are then a path through these states. Those on a ring,
// repeated for ever, are a path that is back at its start after N moves, so
// the fold over a ring is the trace of its layer.
type frame struct {
	Shape          // with a window no wider than it need be
	powers []int64 // of Values, one for each digit of a window
	states int64
}

func newFrame(r *num.Run, s Shape) *frame {
	s.Variants = max(s.Variants, 1)
	s.Before, s.After = min(max(s.Before, 0), s.N-1), min(max(s.After, 0), s.N-1)
	f := &frame{Shape: s}
	if s.Ring && s.Before >= s.N-s.After { // the window is the whole ring
		f.Before, f.After = 0, s.N-1
	}
	digits := float64(f.Before) + float64(f.After) + 1
	r.Reserve(digits, 8)
	if windows := math.Pow(float64(s.Values), digits); windows > 1<<62 {
		effort{cells: windows, cellSize: 8}.afford(r)
	}
	f.powers = make([]int64, int(digits))
	f.powers[0] = 1
	for i := 1; i < len(f.powers); i++ {
		f.powers[i] = f.powers[i-1] * s.Values
	}
	f.states = f.powers[len(f.powers)-1]
	return f
}

// extent bounds the states that paths start in, if that must be remembered,
// and those that they are in at any one time.
func (f *frame) extent() (origins, states float64) {
	if f.Ring {
		return float64(f.states), float64(f.states)
	}
	return 1, float64(f.powers[min(f.Before+f.After, f.N-1)])
}

// starts returns the number of states that a path can start in, from 0 up.
func (f *frame) starts() int64 {
	if f.Ring {
		return f.states
	}
	return f.powers[f.After]
}

// windows returns the number of windows of individual x, which are evenly
// spaced from 0 up.
func (f *frame) windows(x int64) (count, spacing int64) {
	before, after := f.Before, f.After
	if !f.Ring {
		before, after = min(before, x), min(after, f.N-1-x)
	}
	return f.powers[before+after] * f.Values, f.powers[f.After-after]
}

// choices returns the number of values that the last digit of a window of x has.
func (f *frame) choices(x int64) int64 {
	if !f.Ring && x >= f.N-f.After {
		return 1
	}
	return f.Values
}

// ends returns the states that a window goes between.
func (f *frame) ends(window int64) (from, to int64) { return window / f.Values, window % f.states }

// A Turn is what the step of one individual sees.
type Turn struct {
	X, Variant int64
	Sums       Sums // over the individuals before X; valid only if [Shape.Running]

	frame  *frame
	window int64
}

// At returns the value of individual X+offset. It is -1 outside the population
// on a line, and outside the window.
func (t *Turn) At(offset int64) int64 {
	f := t.frame
	switch {
	case f.Ring && (offset < -f.Before || offset > f.After):
		if offset %= f.N; offset > f.After {
			offset -= f.N
		} else if offset < -f.Before {
			offset += f.N
		}
	case !f.Ring && (offset < -t.X || offset >= f.N-t.X):
		return -1
	}
	if offset < -f.Before || offset > f.After {
		return -1
	}
	return t.window / f.powers[f.After-offset] % f.Values
}
