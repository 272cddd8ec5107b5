// Package twintest compares twins with their sources, and checks the laws of
// monoids, on small generated inputs. The tests that "liftgen -test" writes call it.
//
// The inputs are the same on every run. They start at size 0 and grow to 6,
// unless the source becomes slow first. They include named individuals that
// coincide or lie outside the population, zero, negative and infinite weights,
// nil pointers and short slices.
package twintest

import (
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/liftgen/liftgen/rt"
)

const (
	maxSize      = 6
	casesPerSize = 300
	// patience is how long one size may take before no larger one is tried.
	patience = 300 * time.Millisecond
)

// Same fails t unless, on each input, twin and source return the same results
// or both panic, and twin leaves its arguments as they were.
//
// Floats must agree to a relative 1e-9, give or take the source's own rounding.
// An input is passed over if the twin says that it cannot answer, as it does
// where the source's result overflows.
func Same[F any](t testing.TB, source, twin F) {
	t.Helper()
	typ := reflect.TypeFor[F]()
	var compared int
	var declined error
	for in := range inputs(t.Context()) {
		args := in.arguments(typ)
		got := call(twin, args)
		if before := in.arguments(typ); !equalAll(before, args) {
			t.Fatalf("the twin changed its arguments from %s to %s", format(before), format(args))
		}
		if got.declined() != nil {
			declined = fmt.Errorf("for (%s): %w", format(args), got.declined())
			continue
		}
		if want := call(source, args); !got.equals(want) {
			t.Fatalf("for (%s):\n  twin: %v\nsource: %v", format(args), got, want)
		}
		compared++
	}
	if compared == 0 {
		t.Fatalf("the twin answered no input; %v", declined)
	} else if declined != nil {
		t.Logf("the twin declined some inputs, as %v", declined)
	}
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
	for in := range inputs(t.Context()) {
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
