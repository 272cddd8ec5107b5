package family

import (
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// Degenerate fails, for arguments at which a closed form is NaN or infinite.
func Degenerate(*num.Run) error {
	return num.Decline[error]("the closed form has no value for these arguments, as when a scale is 0 or a weight is NaN")
}

// Float64 returns a parameter of a posterior, and fails if that is NaN.
func Float64(r *num.Run, x num.Real) float64 {
	f := r.Float64(x)
	if math.IsNaN(f) {
		_ = Degenerate(r)
	}
	return f
}
