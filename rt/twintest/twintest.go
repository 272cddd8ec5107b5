// Package twintest compares twins with their sources, and checks the laws of
// monoids, on small generated inputs. The tests that "liftgen -test" writes call it.
//
// The inputs are the same on every run. They start at size 0 and grow to 6,
// unless the source becomes slow first. They include named individuals that
// coincide or lie outside the population, zero, negative and infinite weights,
// nil pointers, nil maps and short slices.
package twintest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/liftgen/liftgen/rt"
)

// An Effort says which inputs to try.
type Effort struct {
	MaxSize int
	Cases   int // of each size
	// Patience, unless it is zero, is how long one size may take before no
	// larger one is tried.
	Patience time.Duration
}

// usual returns the effort of a generated test, which is less under "go test -short".
func usual() Effort {
	if testing.Short() {
		return Effort{MaxSize: 6, Cases: 150, Patience: 60 * time.Millisecond}
	}
	return Effort{MaxSize: 6, Cases: 300, Patience: 300 * time.Millisecond}
}

// Same fails t unless, on each input, twin and source return the same results
// or both panic, and twin leaves its arguments as they were.
//
// Floats must agree to a relative 1e-9, give or take the source's own rounding.
// An input is passed over if the twin says that it cannot answer, or reports an
// overflow where the source's results could have met one.
func Same[F any](t testing.TB, source, twin F) {
	t.Helper()
	tally, err := Compare(t.Context(), source, twin, usual())
	switch last := len(tally.Declined) - 1; {
	case err != nil:
		t.Fatal(err)
	case tally.Compared == 0:
		t.Fatalf("the twin answered no input; %v", tally.Declined[last])
	case last >= 0:
		t.Logf("the twin declined some inputs, as %v", tally.Declined[last])
	}
}

// A Tally says what became of the inputs of a comparison.
type Tally struct {
	Compared int     // the inputs on which twin and source agree
	Panicked int     // those of them on which both panic
	Declined []error // one for each input that the twin would not answer
}

// Compare is [Same] for callers that choose the effort and count the outcomes.
// Source and twin are functions of one type. It stops at the first difference,
// which the error describes.
func Compare(ctx context.Context, source, twin any, effort Effort) (tally Tally, err error) {
	typ := reflect.TypeOf(source)
	for in := range inputs(ctx, effort) {
		args := in.arguments(typ)
		got := call(twin, args)
		if before := in.arguments(typ); !equalAll(before, args) {
			return tally, fmt.Errorf("the twin changed its arguments from %s to %s", format(before), format(args))
		}
		if err := got.declined(); err != nil && (!errors.Is(err, rt.ErrOverflow) || !in.finite) {
			tally.Declined = append(tally.Declined, fmt.Errorf("for (%s): %w", format(args), err))
			continue
		}
		want, finished := callWithin(effort.Patience*sourcePatience, source, args)
		switch {
		case !finished:
			return tally, nil
		case got.declined() != nil && (want.panicked != nil || slices.ContainsFunc(want.results, mayHaveOverflowed)):
			tally.Declined = append(tally.Declined, fmt.Errorf("for (%s): %w", format(args), got.declined()))
			continue
		case !got.equals(want) && isNoise(source, twin, func() []reflect.Value { return in.arguments(typ) }):
			continue
		case !got.equals(want):
			return tally, fmt.Errorf("for (%s):\n  twin: %v\nsource: %v", format(args), got, want)
		}
		if tally.Compared++; got.panicked != nil {
			tally.Panicked++
		}
	}
	return tally, nil
}

// isNoise reports whether the source's own rounding swamps its result: the last few
// bits of the arguments change it, and do not change the twin's. Both trials lie to
// one side of the arguments, so that a jump at them does not pass for noise.
func isNoise(source, twin any, arguments func() []reflect.Value) bool {
	isSteady := func(f any) bool {
		return call(f, nudged(arguments(), 0x1p-46)).equals(call(f, nudged(arguments(), 0x1p-45)))
	}
	return !isSteady(source) && isSteady(twin)
}

// nudged returns values with each float, alone or in a slice, grown by a share of itself.
func nudged(values []reflect.Value, share float64) []reflect.Value {
	for i, v := range values {
		switch {
		case v.CanFloat():
			values[i] = reflect.ValueOf(v.Float() * (1 + share)).Convert(v.Type())
		case v.Kind() == reflect.Slice:
			for j, member := range nudged(members(v), share) {
				v.Index(j).Set(member)
			}
		}
	}
	return values
}

// Monoid fails t unless combine is associative and commutative on each input.
// Inputs on which it panics are passed over.
func Monoid[T any](t testing.TB, combine func(T, T) T) {
	t.Helper()
	laws := []struct {
		name, equation string
		left, right    func(a, b, c T) T
	}{
		{"commutative", "a⊕b = b⊕a",
			func(a, b, _ T) T { return combine(a, b) }, func(a, b, _ T) T { return combine(b, a) }},
		{"associative", "(a⊕b)⊕c = a⊕(b⊕c)",
			func(a, b, c T) T { return combine(combine(a, b), c) }, func(a, b, c T) T { return combine(a, combine(b, c)) }},
	}
	for in := range inputs(t.Context(), usual()) {
		in.finite = true
		for _, law := range laws {
			typ := reflect.TypeOf(law.left)
			left, right := call(law.left, in.arguments(typ)), call(law.right, in.arguments(typ))
			if left.panicked == nil && right.panicked == nil && !left.equals(right) {
				t.Fatalf("it is not %s: %s fails for a, b, c = %s:\n left: %v\nright: %v", law.name, law.equation, format(in.arguments(typ)), left, right)
			}
		}
	}
}

// An outcome is what a call came to.
type outcome struct {
	results  []reflect.Value
	panicked any
}

func call(f any, args []reflect.Value) (o outcome) {
	defer func() { o.panicked = recover() }()
	fn := reflect.ValueOf(f)
	if fn.Type().IsVariadic() {
		return outcome{results: fn.CallSlice(args)}
	}
	return outcome{results: fn.Call(args)}
}

// sourcePatience is how many times the patience for a size one call of a source may take.
const sourcePatience = 10

// callWithin is call, but leaves f running if that takes longer than a limit other than 0.
func callWithin(limit time.Duration, f any, args []reflect.Value) (o outcome, finished bool) {
	if limit == 0 {
		return call(f, args), true
	}
	done := make(chan outcome, 1)
	go func() { done <- call(f, args) }()
	select {
	case o := <-done:
		return o, true
	case <-time.After(limit):
		return o, false
	}
}

// declined returns the error with which a twin refused to answer, or nil.
func (o outcome) declined() error {
	err, _ := o.panicked.(error)
	if len(o.results) > 0 {
		err, _ = o.results[len(o.results)-1].Interface().(error)
	}
	if errors.Is(err, rt.ErrOverflow) || errors.Is(err, rt.ErrTooLarge) || errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

func (o outcome) equals(other outcome) bool {
	return (o.panicked == nil) == (other.panicked == nil) && equalAll(o.results, other.results)
}

func (o outcome) String() string {
	if o.panicked != nil {
		return fmt.Sprint("panic: ", o.panicked)
	}
	return format(o.results)
}
