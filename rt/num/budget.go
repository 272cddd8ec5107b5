package num

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/liftgen/liftgen/rt"
	"github.com/liftgen/liftgen/rt/internal/ctxkey"
)

// Costs are nanoseconds on a nominal machine. They come from the sizes of
// operands, never from a clock, so a refusal is the same everywhere.
const (
	defaultTime   = time.Hour
	defaultMemory = 8 << 30

	// Less than this is not worth looking up the limits for.
	trivialCost  = 1000
	trivialBytes = 256

	// An operation estimated to take longer runs where it can be abandoned.
	// The margin to the promised 100 ms allows for a slow or busy machine.
	longCost = 5e6
)

// A budget compares estimates with the limits of a context.
type budget struct {
	ctx     context.Context // may be nil
	repeats float64         // the product of the enclosing loops' turns, less one
}

func (b budget) limits() rt.Limits {
	var l rt.Limits
	if b.ctx != nil {
		l, _ = b.ctx.Value(ctxkey.Limits{}).(rt.Limits)
	}
	if l.Time == 0 {
		l.Time = defaultTime
	}
	if l.Memory == 0 {
		l.Memory = defaultMemory
	}
	// Whatever the limit, the bits of a number must be countable in an int.
	l.Memory = min(l.Memory, math.MaxInt/8)
	return l
}

// A job is a piece of work to be estimated.
type job struct {
	what  string // a format with one verb, for size
	size  float64
	cost  float64
	bytes float64
}

// admit fails if doing j in every turn of the enclosing loops is too much,
// or if the context has ended.
func (b budget) admit(j job) {
	turns := b.repeats + 1
	cost := j.cost * turns
	if cost < trivialCost && j.bytes < trivialBytes {
		return
	}
	if b.ctx != nil {
		poll(b.ctx)
	}
	const advice = "use a smaller input, or raise the limit with rt.WithLimits"
	switch l := b.limits(); {
	case j.bytes > float64(l.Memory):
		fail(rt.ErrTooLarge, "%s would need about %s, over the limit of %s; %s",
			fmt.Sprintf(j.what, j.size), formatBytes(j.bytes), formatBytes(float64(l.Memory)), advice)
	case cost > float64(l.Time):
		what := fmt.Sprintf(j.what, j.size)
		if turns > 1 {
			what += fmt.Sprintf(", repeated %.3g times,", turns)
		}
		fail(rt.ErrTooLarge, "%s would take about %s, over the limit of %v; %s", what, formatCost(cost), l.Time, advice)
	}
}

func formatBytes(bytes float64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.3g MiB", bytes/(1<<20))
	}
	return fmt.Sprintf("%.3g GiB", bytes/(1<<30))
}

func formatCost(cost float64) string {
	const hour, year = float64(time.Hour), 8766 * float64(time.Hour)
	switch {
	case cost >= year:
		return fmt.Sprintf("%.3g years", cost/year)
	case cost >= hour:
		return fmt.Sprintf("%.3g hours", cost/hour)
	}
	return fmt.Sprintf("%.3g seconds", cost/float64(time.Second))
}

// Costs of integer arithmetic, by the operands' bits.

func linearCost(bits float64) float64 { return bits / 64 }

// mulCost follows math/big: schoolbook up to 40 words, then Karatsuba.
func mulCost(a, b float64) float64 {
	long, short := max(a, b)/64+1, min(a, b)/64+1
	if short > 40 {
		short = 40 * math.Pow(short/40, math.Log2(3)-1)
	}
	return long * short
}

func quoCost(a, b float64) float64 { return 3 * mulCost(max(a-b, 0), min(a, b)) }

// gcdCost is one division and then Lehmer's algorithm, which is quadratic.
func gcdCost(a, b float64) float64 {
	short := min(a, b)
	return quoCost(max(a, b), short) + 4*linearCost(short)*linearCost(short)
}

// integerJob is work of the given cost on an integer of the given bits.
func integerJob(bits, cost float64) job {
	return job{"arithmetic on an integer of %.3g bits", bits, cost, bits / 8}
}

// account returns the budget that m's values are charged to.
func (m *meter) account() budget {
	if m == nil {
		return budget{}
	}
	return m.budget
}

// await returns work(), or fails as soon as ctx ends. Nothing can interrupt
// math/big, so the goroutine is then left to finish unobserved; work must
// read only immutable values.
func await[T any](ctx context.Context, work func() T) T {
	result := make(chan T, 1)
	go func() { result <- work() }()
	select {
	case v := <-result:
		return v
	case <-ctx.Done():
		poll(ctx)
		return <-result
	}
}

// Grow returns a copy of s with room for n more elements. Clearing and copying
// a long array cannot be interrupted, so that runs where it can be abandoned.
func Grow[T any](r *Run, s []T, n int) []T {
	size := len(s) + n
	work := func() []T { return append(make([]T, 0, size), s...) }
	if r.ctx == nil || float64(size)*float64(reflect.TypeFor[T]().Size()) < longCost { // a byte takes about 1 ns
		return work()
	}
	r.Poll()
	return await(r.ctx, work)
}

// Enter announces a loop whose turns cost at least the given nanoseconds
// each, and fails if that is too much. Until [Run.Leave] is called with the
// result, all work is taken to be done in every turn.
func (r *Run) Enter(turns, cost float64) (outer float64) {
	outer = r.repeats
	if turns*cost*(outer+1) >= trivialCost {
		r.admit(job{"a loop of %.3g turns", turns, turns * cost, 0})
	}
	if turns > 1 {
		r.Leave((outer+1)*turns - 1)
	}
	return outer
}

// Leave ends the loop for which [Run.Enter] returned outer.
func (r *Run) Leave(outer float64) {
	r.repeats = outer
	if r.shared != nil {
		r.shared.repeats = outer
	}
}

// Once calls f, whose work the enclosing loops do not repeat.
func (r *Run) Once(f func()) {
	outer := r.repeats
	r.Leave(0)
	f()
	r.Leave(outer)
}

// Reserve fails if there is no room, or no time, to fill a table with the
// given number of elements and bytes in each.
func (r *Run) Reserve(elements, size float64) {
	bytes := elements * size
	r.admit(job{"a table of %.3g elements", elements, linearCost(8 * bytes), bytes})
}

// Expect fails if there is no room, or no time, to build an integer of the
// given bits by a balanced tree of multiplications.
func (r *Run) Expect(bits float64) {
	r.admit(integerJob(bits, mulCost(bits, bits)))
}

// Admit fails if work of the given nanoseconds and bytes is too much. The
// failure describes it by what, which is a format with one verb, for size.
func (r *Run) Admit(what string, size, cost, bytes float64) {
	r.admit(job{what, size, cost, bytes})
}

// TooLarge fails with [rt.ErrTooLarge], for a cause that no limit can lift.
func TooLarge(cause string) { fail(rt.ErrTooLarge, "%s", cause) }
