package num

import (
	"math"

	"github.com/liftgen/liftgen/rt"
)

// Whole returns x, which is known to be an integer, and abandons the pass if
// the ball is too wide to tell which. It fails as soon as the ball shows that
// |x| ≥ 2⁶⁴, so a value that fits no machine integer is never worked out.
func (r *Run) Whole(x Real) Int {
	switch {
	case x.isUnknown():
		r.abandon(math.Inf(1))
	case !x.Finite():
		return Trunc(x.hi)
	case x.leastAbs() >= 1<<64:
		fail(rt.ErrOverflow, "a value of about %d bits %s", x.top(), misfit)
	}
	n, ok := x.nearestInt()
	if !ok {
		r.abandon(x.err().LogBound() + 2)
	}
	if n.bitLen() > 64 {
		overflowInt(n)
	}
	return r.Track(n)
}
