package twintest

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
)

func equalAll(xs, ys []reflect.Value) bool { return slices.EqualFunc(xs, ys, equal) }

// readable returns v, or a copy of it, as a value whose parts can all be read.
func readable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return exposed(v)
	}
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// equal is [reflect.DeepEqual], but with the rules for floats, big numbers and errors.
func equal(x, y reflect.Value) bool {
	x, y = readable(x), readable(y)
	switch p := x.Addr().Interface().(type) {
	case *context.Context:
		return true
	case *big.Int:
		return p.Cmp(y.Addr().Interface().(*big.Int)) == 0
	case *big.Rat:
		return p.Cmp(y.Addr().Interface().(*big.Rat)) == 0
	case *error:
		return fmt.Sprint(*p) == fmt.Sprint(y.Interface())
	}
	switch x.Kind() {
	case reflect.Float32, reflect.Float64:
		return near(x.Float(), y.Float())
	case reflect.Pointer, reflect.Interface:
		if x.IsNil() || y.IsNil() {
			return x.IsNil() == y.IsNil()
		}
		return x.Elem().Type() == y.Elem().Type() && equal(x.Elem(), y.Elem())
	case reflect.Struct, reflect.Array, reflect.Slice:
		return (x.Kind() != reflect.Slice || x.IsNil() == y.IsNil()) && equalAll(members(x), members(y))
	case reflect.Map:
		for key, elem := range x.Seq2() {
			if other := y.MapIndex(key); !other.IsValid() || !equal(elem, other) {
				return false
			}
		}
		return x.Len() == y.Len()
	case reflect.Func:
		return x.IsNil() == y.IsNil()
	default:
		return x.Equal(y)
	}
}

func members(v reflect.Value) (members []reflect.Value) {
	if v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			members = append(members, v.Field(i))
		}
		return members
	}
	for i := range v.Len() {
		members = append(members, v.Index(i))
	}
	return members
}

// near allows the twin its relative error, and the source some cancellation.
func near(x, y float64) bool {
	if math.IsInf(x, 0) || math.IsInf(y, 0) {
		return x == y
	}
	return math.Abs(x-y) <= 1e-9*max(math.Abs(x), math.Abs(y))+1e-10 || math.IsNaN(x) && math.IsNaN(y)
}

func format(values []reflect.Value) string {
	var texts []string
	for _, v := range values {
		v = readable(v)
		switch _, isContext := v.Interface().(context.Context); {
		case isContext:
			texts = append(texts, "ctx")
		case v.Kind() == reflect.String:
			texts = append(texts, fmt.Sprintf("%q", v))
		case v.Kind() == reflect.Slice && v.IsNil():
			texts = append(texts, "nil")
		default:
			texts = append(texts, fmt.Sprintf("%+v", v))
		}
	}
	return strings.Join(texts, ", ")
}

// mayHaveOverflowed reports whether v holds a signed integer, or a float that is not finite.
func mayHaveOverflowed(v reflect.Value) bool {
	switch v = readable(v); {
	case v.Type() == reflect.TypeFor[big.Int]() || v.Type() == reflect.TypeFor[big.Rat]():
		return false
	case v.CanInt(), v.Kind() == reflect.String, v.Kind() == reflect.Interface: // which may be made from one
		return true
	case v.CanFloat():
		return v.Float()-v.Float() != 0
	case v.Kind() == reflect.Pointer:
		return !v.IsNil() && mayHaveOverflowed(v.Elem())
	case v.Kind() == reflect.Map:
		for _, elem := range v.Seq2() {
			if mayHaveOverflowed(elem) {
				return true
			}
		}
	case v.Kind() == reflect.Struct, v.Kind() == reflect.Array, v.Kind() == reflect.Slice:
		return slices.ContainsFunc(members(v), mayHaveOverflowed)
	}
	return false
}
