package num

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/liftgen/liftgen/rt"
)

// enumerationTime bounds the estimate of a fallback that tries every world.
const enumerationTime = time.Second

// RefineOr is [Run.Refine] of lifted. If that meets a [Trap], it refines enumerated
// instead, unless that would take long. The failure is then the Trap's.
func (r *Run) RefineOr(lifted, enumerated func()) {
	trap := r.failureOf(lifted, errors.ErrUnsupported)
	if trap == nil {
		return
	}
	limits := r.limits()
	limits.Time = min(limits.Time, enumerationTime)
	*r = Start(rt.WithLimits(cmp.Or(r.ctx, context.Background()), limits))
	if r.failureOf(enumerated, rt.ErrTooLarge) != nil {
		panic(trap)
	}
}

// failureOf refines body, and returns its failure if that has the given cause.
func (r *Run) failureOf(body func(), cause error) (f *failure) {
	defer func() {
		p := recover()
		if f, _ = p.(*failure); p != nil && (f == nil || !errors.Is(f, cause)) {
			panic(p)
		}
	}()
	r.Refine(body)
	return nil
}
