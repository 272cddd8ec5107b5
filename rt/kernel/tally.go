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
func Batches(r *num.Run, n num.Int) iter.Seq2[int64, int64] {
	return func(yield func(int64, int64) bool) {
		outer := r.Enter(n.Estimate(), 1)
		for lo, end := int64(0), n.Int64(); lo < end; lo += batch {
			if lo%pollTurns == 0 {
				r.Poll()
			}
			if !yield(lo, min(lo+batch, end)) {
				break
			}
		}
		r.Leave(outer)
	}
}

// A Tally is a sum that keeps what rounding drops. The zero Tally is 0.
type Tally struct{ sum, lost float64 }

// Add returns t+x, by Knuth's TwoSum.
func (t Tally) Add(x float64) Tally {
	sum := t.sum + x
	part := sum - t.sum
	return Tally{sum, t.lost + ((t.sum - (sum - part)) + (x - part))}
}

// Float64 returns the sum.
func (t Tally) Float64() float64 { return t.sum + t.lost }

// Hasty reports whether a sum of n terms is to be taken from float64s in this pass.
func Hasty(r *num.Run, n num.Int) bool { return n.Int64() >= minHasty && r.Hasty() }

// Rounded returns a ball around a Tally of summands that each took so many rounded
// steps. Their sizes add up to size. Each may also have underflowed.
func Rounded(r *num.Run, sum, size float64, steps int64) num.Real {
	const underflows = 0x1p-1010 // of 2⁶³ summands
	return r.Within(sum, float64(steps+batch+4)*0x1p-53*size+underflows)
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
