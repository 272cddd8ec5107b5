package twintest

import (
	"context"
	"iter"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"time"
)

// An input is a recipe for arguments. It gives equal ones each time, which
// share no memory.
type input struct {
	ctx    context.Context
	size   int
	seed   uint64
	finite bool // whether to leave out Inf and NaN

	*rand.Rand
}

func inputs(ctx context.Context, effort Effort) iter.Seq[input] {
	return func(yield func(input) bool) {
		for size := range effort.MaxSize + 1 {
			start := time.Now()
			for seed := range uint64(effort.Cases) {
				if !yield(input{ctx: ctx, size: size, seed: seed, finite: seed%8 != 7}) || effort.Patience > 0 && time.Since(start) > effort.Patience {
					return
				}
			}
		}
	}
}

// Arguments yields the given number of lists of arguments for a function of type fn.
// They have the given size, and no Inf or NaN.
func Arguments(ctx context.Context, fn reflect.Type, size, cases int) iter.Seq[[]reflect.Value] {
	return func(yield func([]reflect.Value) bool) {
		for seed := range uint64(cases) {
			if !yield(input{ctx: ctx, size: size, seed: seed, finite: true}.arguments(fn)) {
				return
			}
		}
	}
}

func (in input) arguments(fn reflect.Type) (args []reflect.Value) {
	in.Rand = rand.New(rand.NewPCG(in.seed, uint64(in.size)))
	for typ := range fn.Ins() {
		arg := reflect.New(typ).Elem()
		in.fill(arg, 0)
		args = append(args, arg)
	}
	return args
}

// Weights are exact in binary, so that the source rounds as little as it can.
var (
	weights  = []float64{0, 1, 0.5, 0.5, 0.25, 0.75, 0.125, 0.375, 1.5, 2, 3, -1, -0.5, -1.25}
	specials = []float64{math.Inf(1), math.Inf(-1), math.NaN()}
	words    = []string{"", "a", "b", "ab"}
)

// maxDepth ends the values of recursive types.
const maxDepth = 6

// count returns a size or an individual: most often the size itself, so that
// slices and populations tend to match.
func (in input) count() int {
	if in.IntN(3) == 0 {
		return in.size
	}
	return in.IntN(in.size + 1)
}

func (in input) integer() int64 {
	if in.IntN(10) == 0 {
		return -1 - in.Int64N(2)
	}
	return int64(in.count())
}

// fill gives the addressable v a value.
func (in input) fill(v reflect.Value, depth int) {
	v = exposed(v)
	switch p := v.Addr().Interface().(type) {
	case *context.Context:
		*p = in.ctx
		return
	case *big.Int:
		p.SetInt64(in.integer())
		return
	case *big.Rat:
		p.SetFrac64(in.integer(), 1+in.Int64N(4))
		return
	case *time.Time:
		*p = time.Unix(in.integer(), 0)
		return
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(in.integer())
	case v.CanUint():
		v.SetUint(uint64(in.count()))
	case v.CanFloat() && !in.finite && in.IntN(3) == 0:
		v.SetFloat(specials[in.IntN(len(specials))])
	case v.CanFloat():
		v.SetFloat(weights[in.IntN(len(weights))])
	case kind == reflect.Bool:
		v.SetBool(in.IntN(2) == 0)
	case kind == reflect.String:
		v.SetString(words[in.IntN(len(words))])
	case depth < maxDepth:
		in.fillComposite(v, depth+1)
	}
}

func (in input) fillComposite(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.Pointer:
		if in.IntN(30) > 0 {
			v.Set(reflect.New(v.Type().Elem()))
			in.fill(v.Elem(), depth)
		}
	case reflect.Struct:
		if path := v.Type().PkgPath(); path != "sync" && path != "sync/atomic" {
			for i := range v.NumField() {
				in.fill(v.Field(i), depth)
			}
		}
	case reflect.Slice:
		if n := in.count() + in.IntN(2); n > 0 || in.IntN(2) == 0 {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			in.fill(v.Index(i), depth)
		}
	case reflect.Map:
		n := in.count()
		if n > 0 || in.IntN(2) == 0 {
			v.Set(reflect.MakeMap(v.Type()))
		}
		in.finite = true // a NaN key is never found again
		for range n {
			key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			in.fill(key, depth)
			in.fill(elem, depth)
			v.SetMapIndex(key, elem)
		}
	default: // functions, channels and interfaces stay nil
	}
}

// exposed returns the addressable v as a value that can be read and set even if
// it is an unexported field.
func exposed(v reflect.Value) reflect.Value {
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
}
