package kernel

import (
	"iter"
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// A pass over data adds up plain float64s, a batch at a time. A Tally adds up the
// batches with no error to speak of, so each summand meets at most batch roundings.

const (
	batch = 32
	// pollTurns is how many turns pass between looks at the context.
	pollTurns = 1024 * batch
	// minHasty is the least number of turns for which balls would be felt.
	minHasty = 2 * batch
)

// Batches yields the starts and ends of short ranges that make up 0..n-1.
func Batches(r *num.Run, n num.Int) iter.Seq2[int64, int64] { return ranges(r, n, batch) }

// Stretches is [Batches] for a pass that adds up no floats, whose ranges may be long.
func Stretches(r *num.Run, n num.Int) iter.Seq2[int64, int64] { return ranges(r, n, pollTurns) }

func ranges(r *num.Run, n num.Int, size int64) iter.Seq2[int64, int64] {
	return func(yield func(int64, int64) bool) {
		outer := r.Enter(n.Estimate(), 1)
		for lo, end := int64(0), n.Int64(); lo < end; lo += size {
			if lo%pollTurns == 0 {
				r.Poll()
			}
			if !yield(lo, min(lo+size, end)) {
				break
			}
		}
		r.Leave(outer)
	}
}

// A Tally is a sum that keeps what rounding drops. The zero Tally is 0.
type Tally struct{ sum, lost float64 }

// Add adds x, by Knuth's TwoSum.
func (t *Tally) Add(x float64) {
	sum := t.sum + x
	part := sum - t.sum
	t.sum, t.lost = sum, t.lost+((t.sum-(sum-part))+(x-part))
}

// within returns a ball around the sum.
func (t Tally) within(r *num.Run, radius float64) num.Real {
	return r.Within(t.sum, radius).Add(r.Within(t.lost, 0))
}

// Hasty reports whether a sum of n terms is to be taken from float64s in this pass.
func Hasty(r *num.Run, n num.Int) bool { return n.Int64() >= minHasty && r.Hasty() }

// Rounded returns a ball around a sum whose terms each took so many rounded steps.
// Their sizes add up to size.
func Rounded(r *num.Run, sum, size Tally, steps int64) num.Real {
	return sum.within(r, rounding(size.sum, steps))
}

// underflows bounds what 2⁶³ summands lose that way.
const underflows = 0x1p-1010

func rounding(size float64, steps int64) float64 {
	return float64(steps+batch+4)*0x1p-53*size + underflows
}

// A Column is data x, as the sums of d = x - Origin and of d².
type Column struct {
	Origin           float64
	Offsets, Squares Tally
}

func (c Column) norm() float64 { return math.Sqrt(c.Squares.sum + underflows) }

// offsets returns Σ d. By Cauchy and Schwarz, Σ|d| over m terms is at most √m·norm. If that is
// under a quarter of Origin in a batch, each d and each partial sum is a small multiple
// of half Origin's last place, and nothing has been rounded.
func (c Column) offsets(r *num.Run, n num.Int) num.Real {
	if math.Sqrt(batch)*c.norm() < math.Abs(c.Origin)/4 {
		return c.Offsets.within(r, 0)
	}
	return c.Offsets.within(r, rounding(math.Sqrt(n.Estimate())*c.norm(), 1))
}

// ColumnSum returns a ball around the sum of n data.
func ColumnSum(r *num.Run, n num.Int, c Column) num.Real {
	return r.Real(c.Origin).Times(n).Add(c.offsets(r, n))
}

// ColumnDot returns a ball around Σ x·y, given the sum of the products of their offsets.
func ColumnDot(r *num.Run, n num.Int, x, y Column, products Tally) num.Real {
	offsets := products.within(r, rounding(x.norm()*y.norm(), 3))
	return offsets.Add(r.Real(x.Origin).Mul(ColumnSum(r, n, y))).Add(r.Real(y.Origin).Mul(x.offsets(r, n)))
}

// smallLgammas has the values that counts mostly need.
var smallLgammas = func() (table [256]float64) {
	for i := range table {
		table[i] = lgamma(float64(i))
	}
	return table
}()

// Lgamma returns log|Γ(x)|.
func Lgamma(x float64) float64 {
	if i := uint8(int(x)); float64(i) == x {
		return smallLgammas[i]
	}
	return lgamma(x)
}

func lgamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}
