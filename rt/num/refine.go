package num

import (
	"math"

	"github.com/liftgen/liftgen/rt"
)

// Precisions, in bits.
const (
	firstPrec  = 106 // two float64s
	secondPrec = 256 // enough for ordinary cancellation, and hardly slower than less
	maxPrec    = 1 << 17
	// modelPrec resolves any cancellation among float64s. A closed form that needs
	// more is dividing by 0, and special functions would take minutes at maxPrec.
	modelPrec = 1 << 12
)

// abandoned is the panic that ends a pass whose precision is too low.
type abandoned struct{}

// Refine calls body, and calls it again with more precision each time that it
// needs more of a Real than the ball can tell. So body must start afresh, and
// make its Reals itself. A Refine within another leaves the reruns to that one.
func (r *Run) Refine(body func()) {
	if r.refining {
		body()
		return
	}
	r.refining = true
	outer := r.repeats
	if r.pass(body); r.next != 0 && r.haste == hasty {
		r.haste, r.next = careful, 0
		r.Leave(outer)
		r.pass(body)
	}
	for r.haste = careful; r.next != 0; r.pass(body) {
		r.restart(outer)
		r.shared.trust = trust{given: true}
	}
	if r.prec != 0 {
		r.confirm(body, outer)
	}
	r.refining, r.prec, r.haste = false, 0, unasked
}

// RefineModel is [Run.Refine] for a model's closed form, which has a lower cap on precision.
func (r *Run) RefineModel(body func()) {
	r.isModel = true
	r.Refine(body)
}

// restart prepares a pass of r.next bits, outside the loops of the last one.
func (r *Run) restart(outer float64) {
	r.Poll()
	r.Leave(outer)
	r.prec, r.next = r.next, 0
	m := r.meter()
	m.prec, m.stirling, m.knownPi = int(r.prec), nil, Real{}
}

func (r *Run) pass(body func()) {
	defer func() {
		if r.next != 0 { // any other panic goes on undisturbed
			_ = recover()
		}
	}()
	body()
}

// haste says whether a run has taken sums from plain float64s.
type haste uint8

const (
	unasked haste = iota
	hasty
	careful
)

// Hasty reports whether this pass may use balls as wide as float64's errors. If those
// prove too wide, the pass is repeated at the same precision, and Hasty is false.
func (r *Run) Hasty() bool {
	if r.haste == unasked {
		r.haste = hasty
	}
	return r.haste == hasty
}

// Rerun reports whether this pass comes after the first.
func (r *Run) Rerun() bool { return r.prec != 0 }

// Precision returns the bits that the midpoint of a Real has in this pass.
func (r *Run) Precision() int { return max(int(r.prec), firstPrec) }

// abandon ends a pass that lacks the given bits, or +Inf if it cannot tell.
//
// The precision at least doubles, so that all passes together cost little
// more than the last. It grows at most eightfold, as what a ball around zero
// lacks is only an upper bound.
func (r *Run) abandon(lacks float64) {
	prec, most := float64(r.prec), int32(maxPrec)
	if r.isModel {
		most = modelPrec
	}
	switch {
	case !r.refining:
		fail(rt.ErrTooLarge, "a number needs more than %d bits of precision outside Refine", firstPrec)
	case r.prec == most:
		fail(rt.ErrTooLarge, "a result is still uncertain at the cap of %d bits of precision; avoid subtracting nearly equal numbers", most)
	case r.prec == 0:
		r.next = secondPrec
	case math.IsInf(lacks, 1):
		r.next = min(4*r.prec, most)
	default:
		r.next = int32(min(prec+max(lacks+64, prec), 8*prec, float64(most)))
	}
	panic(abandoned{})
}

// Try returns f(x), or an unknown Real if that would abandon the pass or go
// beyond the cap on exponents. It is for bounding f over a wide ball.
func (r *Run) Try(f func(Real) Real, x Real) (y Real) {
	outer := r.repeats
	defer func() {
		switch p := recover(); p {
		case nil:
		case abandoned{}, errExponent:
			r.next, y = 0, r.rerun().lift(unknown)
			r.Leave(outer)
		default:
			panic(p)
		}
	}()
	return f(x)
}
