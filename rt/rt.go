// Package rt holds what annotated functions and the callers of their twins
// use: loops over possible worlds, the errors of a twin, and its limits.
//
// The loops really enumerate, so an annotated function runs as it stands on
// small inputs. Its twin gives the same results without them.
package rt

import (
	"context"
	"errors"
	"time"

	"github.com/liftgen/liftgen/rt/internal/ctxkey"
)

// A twin whose last result is an error returns these, and any other panics
// with them. They come wrapped in an explanation, so test with [errors.Is].
var (
	// ErrOverflow reports a result that does not fit its type.
	ErrOverflow = errors.New("liftgen: overflow")

	// ErrTooLarge reports work beyond the [Limits], or an exponent or a
	// precision beyond the runtime's caps.
	ErrTooLarge = errors.New("liftgen: too large")
)

// Limits bounds the work that a twin takes on. They are compared with
// estimates made before the work starts, not with a clock: to stop a twin at
// a given time, give its context a deadline.
type Limits struct {
	Time   time.Duration // zero means one hour
	Memory int64         // in bytes; zero means 8 GiB
}

// WithLimits returns a context under which twins keep to the given limits.
func WithLimits(ctx context.Context, limits Limits) context.Context {
	return context.WithValue(ctx, ctxkey.Limits{}, limits)
}
