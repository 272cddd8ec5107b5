// Package probtest compares a closed form with its model, run many times and
// weighted by likelihood. The tests that "liftgen -test" writes call it.
//
// The runs are the same each time. They tell nothing if few of them have much
// weight, as with long data, or with a Given on a continuous quantity.
package probtest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/liftgen/liftgen/rt/prob"
	"github.com/liftgen/liftgen/rt/twintest"
)

// How many inputs to compare at each size, how many to try for that, and the runs on each.
const (
	perSize       = 3
	tried         = 100
	runs          = 10_000
	runsOnOneCase = 200_000
)

// Posterior fails t if, on some small generated input, the closed form is far from
// what runs of the model give. It skips t if the runs tell nothing on any.
func Posterior(t testing.TB, model, closedForm any) {
	t.Helper()
	compared, last := 0, errors.New("there are no inputs")
	for size := range 5 {
		left := perSize
		for args := range twintest.Arguments(t.Context(), reflect.TypeOf(closedForm), size, tried) {
			if err := compare(model, closedForm, args, runs); errors.Is(err, errInconclusive) {
				last = err
				continue
			} else if err != nil {
				t.Fatalf("for %v: %v", interfaces(args), err)
			}
			if compared, left = compared+1, left-1; left == 0 || len(args) == 0 {
				break
			}
		}
	}
	if compared == 0 {
		t.Skipf("%v; call probtest.Agree with arguments that suit the model", last)
	}
}

// Agree fails t unless runs of the model on args bear out the closed form.
func Agree(t testing.TB, model, closedForm any, args ...any) {
	t.Helper()
	values := make([]reflect.Value, len(args))
	for i, arg := range args {
		values[i] = reflect.ValueOf(arg)
	}
	if err := compare(model, closedForm, values, runsOnOneCase); err != nil {
		t.Errorf("for %v: %v", args, err)
	}
}

var errInconclusive = errors.New("the runs tell nothing")

func interfaces(values []reflect.Value) (all []any) {
	for _, v := range values {
		all = append(all, v.Interface())
	}
	return all
}

// call returns the results of f, or what it panics with.
func call(f any, args []reflect.Value) (results []reflect.Value, panicked any) {
	defer func() { panicked = recover() }()
	if fn := reflect.ValueOf(f); fn.Type().IsVariadic() {
		return fn.CallSlice(args), nil
	}
	return reflect.ValueOf(f).Call(args), nil
}

func compare(model, closedForm any, args []reflect.Value, runs int) error {
	results, panicked := call(closedForm, args)
	if panicked != nil {
		return fmt.Errorf("%w: the closed form panics: %v", errInconclusive, panicked)
	}
	err, _ := results[1].Interface().(error)
	if err != nil && !errors.Is(err, prob.ErrImpossible) {
		return fmt.Errorf("%w: %w", errInconclusive, err)
	}
	// A method's receiver comes before the trace.
	at := slices.Index(slices.Collect(reflect.TypeOf(model).Ins()), reflect.TypeFor[*prob.Trace]())
	var s sample
	for seed := range uint64(runs) {
		trace := prob.NewTrace(seed)
		result, panicked := call(model, slices.Insert(slices.Clone(args), at, reflect.ValueOf(trace)))
		if panicked != nil && err != nil { // a run goes on after its evidence has failed
			return fmt.Errorf("%w: %w, and the model panics: %v", errInconclusive, err, panicked)
		} else if panicked != nil {
			return fmt.Errorf("the model panics, and the closed form does not: %v", panicked)
		}
		if s.add(trace.LogWeight(), result[0]); int(seed) == runs/10 && len(s.results) == 0 {
			break
		}
	}
	switch {
	case err != nil && len(s.results) > 0:
		return errors.New("the closed form finds the evidence impossible, and a run has met it")
	case err != nil:
		return fmt.Errorf("%w: %w", errInconclusive, err)
	}
	return s.bearsOut(results[0].FieldByName("LogEvidence").Float(), results[0].FieldByName("Dist"))
}
