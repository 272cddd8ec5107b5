package num

import (
	"math"
	"slices"
	"strings"

	"github.com/liftgen/liftgen/rt"
)

// No rerun narrows the result of a function that exists only for float64. But
// a ball does not say where its radius came from, and a twin that calls such a
// function may need more bits for another reason. So reruns trust these
// results as exact until the precision is enough for everything else. One more
// pass then gives them their radius, and if that falls short, they are why.

// A trust is the state of that search in one rerun.
type trust struct {
	given bool
	names []string // of the functions that were trusted
}

// libraryErr is the relative error allowed to a function of another package.
const libraryErr = 0x1p-48

// Inexact returns a ball around f, the result of the named library function,
// which has no precise version here. Zero, the infinities and NaN are exact.
// If a result needs more accuracy than that ball has, [Run.Refine] fails.
func (r *Run) Inexact(f float64, name string) Real {
	x := r.Real(f)
	if x.isZero() || !x.Finite() {
		return x
	}
	if m := r.rerun(); m != nil && m.trust.given {
		if !slices.Contains(m.trust.names, name) {
			m.trust.names = append(m.trust.names, name)
		}
		return x
	}
	if math.Abs(f) < 0x1p-1022 { // it has lost bits to underflow
		x = x.Add(ulp(-1074))
	}
	return x.Add(x.spread().Mul(Real{hi: libraryErr}))
}

// confirm follows a rerun that reached its end. If that trusted anything, it
// calls body once more without trust, and with bits to spare.
func (r *Run) confirm(body func(), outer float64) {
	names := r.shared.trust.names
	r.shared.trust = trust{}
	if len(names) == 0 {
		return
	}
	r.next = min(2*r.prec, maxPrec-1) // at the cap, abandon would take the blame
	r.restart(outer)
	if r.pass(body); r.next != 0 {
		fail(rt.ErrTooLarge, "a result needs more accuracy than the 48 bits of %s; avoid subtracting, comparing or raising to a huge power what comes from it",
			strings.Join(names, " or "))
	}
}
