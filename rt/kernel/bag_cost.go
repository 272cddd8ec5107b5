package kernel

import (
	"math"
	"reflect"

	"github.com/liftgen/liftgen/rt/num"
)

// Costs are in nanoseconds, and come on top of those of long numbers.
const (
	callCost    = 50  // to call a step and record its move
	cellCost    = 20  // to multiply and add in a strip
	hashCost    = 120 // to find a strip
	productCost = 300 // to set up a product of layers

	stripBytes = 250 // with its share of the index
)

// An effort is an estimate of the work of a fold.
type effort struct {
	ops, opCost     float64 // multiply-adds, and the cost of each
	cells, cellSize float64 // the most held at once, and the bytes of each
}

// afford fails if e is beyond the limits of r.
func (e effort) afford(r *num.Run) {
	const huge = 1e280 // keeps the message finite
	cells := min(e.cells, huge)
	r.Admit("weighing up to %.3g combinations of sums and neighbouring values, a number that depends on the data,",
		cells, min(e.ops, huge)*e.opCost, cells*e.cellSize)
}

// sumTooLarge fails because a sum has left the range of int64.
func sumTooLarge() {
	num.TooLarge("a sum over the individuals of a world is beyond int64; use smaller terms")
}

// with returns e for weights of the given bits, multiplied by ones of other bits.
func (e effort) with(bits, other float64) effort {
	e.opCost += longCost(bits, other)
	e.cellSize += bits / 8
	return e
}

// longCost is about what it costs to multiply numbers of a and b bits.
func longCost(a, b float64) float64 {
	long, short := max(a, b)/64, min(a, b)/64+1
	return long * min(short, 4.6*math.Pow(short, math.Log2(3)-1)) // Karatsuba
}

func sizeOf[T any]() float64 { return float64(reflect.TypeFor[T]().Size()) }

// effort returns an effort in the layout of f. The bag that ends a fold takes
// room too, which is counted in.
func (f *folder[T]) effort(ops, cells float64) effort {
	e := effort{ops, cellCost, cells, sizeOf[T]() + sizeOf[bagEntry[T]]()/2}
	if f.axis == noAxis {
		e.opCost, e.cellSize = e.opCost+hashCost, e.cellSize+stripBytes
	}
	return e
}

// convolution bounds the operations that multiply bags of a and b entries,
// if at most c entries of the result are wanted.
func convolution(a, b, c float64) float64 { return min(a, b) * min(max(a, b), c) }

// A growth follows the length of exact weights, which no survey can foretell:
// under the same moves, a sum of products grows and a maximum of sums does not.
type growth struct {
	done, bits float64 // individuals and bits at the last look
}

// due reports whether it is time for another look.
func (g *growth) due(done float64) bool { return done >= 2*g.done }

// project returns the bits that the weights of l, which covers done
// individuals, are expected to have when it covers all.
//
// Weights that have kept pace with the individuals are taken to go on so.
// But a limit on a key can end that, and then they must first be very long.
func (f *folder[T]) project(g *growth, l *layer[T], done, all float64) float64 {
	bits := 0.0
	for i := 0; i < len(l.cells); i += len(l.cells)/16 + 1 {
		if l.filled[i] {
			bits = max(bits, watch(f.r, &l.cells[i]))
		}
	}
	long := 256.0
	for _, k := range f.keys {
		if k.Lo > math.MinInt64 || k.Hi < math.MaxInt64 {
			long = 1 << 20
		}
	}
	before := *g
	*g = growth{done, bits}
	if before.bits > long && bits/done > 0.95*before.bits/before.done {
		return bits / done * all
	}
	return bits
}
