// Package check holds the comparisons that the programs' tests share.
package check

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"testing"
)

// Ints is the axis lo, lo+1, ..., hi.
func Ints(lo, hi int) []any {
	var axis []any
	for i := lo; i <= hi; i++ {
		axis = append(axis, i)
	}
	return axis
}

// Of is an axis of the given values.
func Of(values ...any) []any { return values }

// Same calls source and twin on every combination of the axes' values.
// Both must return equal results, or both must panic.
func Same(t *testing.T, source, twin any, axes ...[]any) {
	t.Helper()
	if reflect.TypeOf(source) != reflect.TypeOf(twin) {
		t.Fatalf("twin is %T, source is %T", twin, source)
	}
	combos := [][]any{nil}
	for _, axis := range axes {
		var longer [][]any
		for _, combo := range combos {
			for _, v := range axis {
				longer = append(longer, append(combo[:len(combo):len(combo)], v))
			}
		}
		combos = longer
	}
	for _, args := range combos {
		before := fmt.Sprint(args)
		if want, got := call(source, args), call(twin, args); !equal(want, got, 1e-12) {
			t.Fatalf("arguments %v: twin gives %v, source gives %v", before, got, want)
		}
		if after := fmt.Sprint(args); after != before {
			t.Fatalf("arguments changed from %v to %v", before, after)
		}
	}
}

// Value requires got to equal want, floats to a relative 1e-9.
func Value(t *testing.T, got, want any) {
	t.Helper()
	if !equal(want, got, 0) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Big requires got to have the given length in bits and residue modulo 2⁶¹-1.
func Big(t *testing.T, got *big.Int, bits int, residue int64) {
	t.Helper()
	r := new(big.Int).Mod(got, big.NewInt(1<<61-1)).Int64()
	if got.BitLen() != bits || r != residue {
		t.Errorf("got %d bits and residue %d, want %d and %d", got.BitLen(), r, bits, residue)
	}
}

// Panics requires f to panic with an error that is want.
func Panics(t *testing.T, want error, f func()) {
	t.Helper()
	defer func() {
		got := recover()
		if err, _ := got.(error); !errors.Is(err, want) {
			t.Errorf("panic value is %v, want %v", got, want)
		}
	}()
	f()
}

// Fill returns f(0), ..., f(n-1).
func Fill[T any](n int, f func(i int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}

const panicked = "a panic"

func call(f any, args []any) (results []any) {
	defer func() {
		if recover() != nil {
			results = []any{panicked}
		}
	}()
	in := make([]reflect.Value, len(args))
	for i, a := range args {
		in[i] = reflect.ValueOf(a)
	}
	for _, out := range reflect.ValueOf(f).Call(in) {
		results = append(results, out.Interface())
	}
	return results
}

func equal(want, got any, slack float64) bool {
	if reflect.TypeOf(want) != reflect.TypeOf(got) {
		return false
	}
	switch w := want.(type) {
	case float64:
		g := got.(float64)
		if math.IsNaN(w) || math.IsInf(w, 0) {
			return fmt.Sprint(w) == fmt.Sprint(g)
		}
		return math.Abs(w-g) <= 1e-9*math.Abs(w)+slack
	case *big.Int, *big.Rat:
		return fmt.Sprint(want) == fmt.Sprint(got)
	}
	w, g := reflect.ValueOf(want), reflect.ValueOf(got)
	at := func(k reflect.Value) reflect.Value { return g.Index(int(k.Int())) }
	switch w.Kind() {
	case reflect.Slice:
	case reflect.Map:
		at = g.MapIndex
	default:
		return reflect.DeepEqual(want, got)
	}
	if w.Len() != g.Len() {
		return false
	}
	for k, v := range w.Seq2() {
		if other := at(k); !other.IsValid() || !equal(v.Interface(), other.Interface(), slack) {
			return false
		}
	}
	return true
}
