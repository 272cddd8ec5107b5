package family

import (
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// This file is the small change of ball arithmetic. The tests that take no Run
// never abandon a pass: they say no when in doubt. They are for choosing between
// methods that are all correct, where a tie must not cost a rerun.

var zero num.Real

// isZero reports whether x is exactly zero.
func isZero(x num.Real) bool { return math.IsInf(x.LogBound(), -1) }

// atLeast reports whether x is surely at least y.
func atLeast(x, y num.Real) bool { return isZero(x.Sub(y).Min(zero)) }

// size returns an upper bound on |x|, up to underflow.
func size(x num.Real) float64 { return math.Exp2(x.LogBound()) }

// finite reports whether x is neither infinite nor NaN.
func finite(r *num.Run, x num.Real) bool { return !r.IsNaN(x) && x.Finite() }

// unknown returns a ball that says nothing, so that whoever needs it reruns.
func unknown(r *num.Run) num.Real { return r.Real(1).Quo(zero.Widen(0)) }

// bottomless is the log₂ of a size near the least that a Real can tell from zero.
const bottomless = -0x1p60

// negligible returns the log₂ of an error that sum can absorb. It asks for about
// as many bits as the first pass gets from Exp.
func negligible(r *num.Run, sum num.Real) float64 {
	return max(sum.LogBound()-float64(r.Precision()-26), bottomless)
}

// widen returns x ± 2^log, which is x itself if log is -Inf.
func widen(x num.Real, log float64) num.Real {
	if math.IsInf(log, -1) {
		return x
	}
	return x.Widen(log)
}

// productCost returns the nanoseconds of one multiplication and one addition.
func productCost(r *num.Run) float64 {
	if !r.Rerun() {
		return 25
	}
	words := float64(r.Precision()) / 64
	return 600 + words*words
}

// realBytes returns the memory that one Real takes.
func realBytes(r *num.Run) float64 {
	if !r.Rerun() {
		return 32
	}
	return 160 + float64(r.Precision())/8
}

// plus returns x+k.
func plus(r *num.Run, x num.Real, k int) num.Real { return x.Add(r.Real(float64(k))) }

// half returns x/2.
func half(r *num.Run, x num.Real) num.Real { return x.Mul(r.Real(0.5)) }

// timesLog returns c·log x, where 0·log 0 is 0.
func timesLog(r *num.Run, c, x num.Real) num.Real {
	if isZero(c) || isZero(x) && r.Equal(c, zero) {
		return r.Real(0)
	}
	return c.Mul(x.Log())
}

// logBeta returns log B(a, b).
func logBeta(a, b num.Real) num.Real { return a.Lgamma().Add(b.Lgamma()).Sub(a.Add(b).Lgamma()) }

func trap(reason string) { num.Decline[struct{}](reason) }

func require(ok bool, otherwise string) {
	if !ok {
		trap(otherwise)
	}
}
