// Package num is the arithmetic of generated twins. Only generated code
// should call it.
//
// [Int] and [Rat] are exact and unbounded. A [Real] is a ball that encloses
// the value of a float64 formula read in real arithmetic. All three are
// immutable, and their zero values are 0. A [Run] is the state of one call of
// a twin: its context, its estimate of work and its precision.
//
// Every operation is total. Generated code tests for the source's panics
// itself, and may compute a value that it then discards, so an integer
// division by zero, or a negative exponent or shift, gives 0.
//
// An operation fails by panicking with an error that wraps rt.ErrOverflow,
// rt.ErrTooLarge or the context's error. [Recover] makes that a result.
package num
