package family

import (
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// Degenerate fails, for arguments at which a closed form is NaN or infinite.
func Degenerate(*num.Run) error {
	return num.Decline[error]("the closed form has no value for these arguments, as when a scale is 0 or a weight is NaN")
}

// Float64 returns a parameter of a posterior, and fails unless that is finite.
func Float64(r *num.Run, x num.Real) float64 { return Finite(r, r.Float64(x)) }

// Finite is [Float64] for a parameter that is already rounded.
func Finite(r *num.Run, f float64) float64 {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		_ = Degenerate(r)
	}
	return f
}
