package num

import (
	"context"
	"errors"
	"fmt"
)

// A Run is the state of one call of a twin. The zero Run has no context and
// the default limits. It is not safe for concurrent use.
type Run struct {
	budget
	shared   *meter // nil until a value needs it
	prec     int32  // bits in this pass; 0 in the first
	next     int32  // bits wanted by a pass that is being abandoned
	refining bool
	isModel  bool
	haste    haste
	chosen   bool // RealChoose has met a binomial beyond int64
}

// A meter is the part of a Run that large values point to, so that their
// methods keep to its limits while the Run itself stays on the stack.
// A nil meter has no context and the default limits.
type meter struct {
	budget
	prec      int // bits in the latest rerun
	binomials binomialCache
	stirling  *stirling
	knownPi   Real // zero until this rerun needs it
	trust     trust

	realBinomials realBinomialCache
}

// Start begins a run that ends with ctx, which may be nil.
func Start(ctx context.Context) Run {
	if ctx != nil {
		poll(ctx)
	}
	return Run{budget: budget{ctx: ctx}}
}

// Poll fails if the run's context has ended.
func (r *Run) Poll() {
	if r.ctx != nil {
		poll(r.ctx)
	}
}

func poll(ctx context.Context) {
	if err := ctx.Err(); err != nil {
		fail(err, "the twin was stopped")
	}
}

func (r *Run) meter() *meter {
	if r.shared == nil {
		r.shared = &meter{budget: r.budget}
	}
	return r.shared
}

// A failure is what this package panics with.
type failure struct {
	cause  error
	detail string
}

func (f *failure) Error() string { return f.cause.Error() + ": " + f.detail }
func (f *failure) Unwrap() error { return f.cause }

func fail(cause error, format string, args ...any) {
	panic(&failure{cause, fmt.Sprintf(format, args...)})
}

// Recover stores a failure of this runtime in *err, and lets any other panic
// go on. It must be deferred directly.
func Recover(err *error) {
	switch p := recover().(type) {
	case nil:
	case *failure:
		*err = p
	default:
		panic(p)
	}
}

// Decline is [Trap] for a model, whose source does not give the answer.
func Decline[T any](reason string) T {
	fail(errors.ErrUnsupported, "%s", reason)
	panic("unreachable")
}

// Trap stops a twin that has met a case which it cannot answer for certain.
// The failure is an [errors.ErrUnsupported].
func Trap[T any](reason string) T {
	fail(errors.ErrUnsupported, "%s; call the source instead", reason)
	panic("unreachable")
}
