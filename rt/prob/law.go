package prob

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/liftgen/liftgen/rt/family"
)

// A Law is the distribution of X = Shift + Scale·Z, where Z is from a named family,
// given that X is from Min to Max. These are the families, with their Params and
// their densities or probabilities, up to a factor:
//
//	Point                               Z = 0
//	Uniform                             1                                0 ≤ z ≤ 1
//	Normal            Mu, Sigma         exp(-(z-Mu)²/2Sigma²)
//	StudentsT         Nu                (1+z²/Nu)^(-(Nu+1)/2)
//	Exponential       Rate              exp(-Rate·z)                     z ≥ 0
//	Gamma             Alpha, Beta       z^(Alpha-1)·exp(-Beta·z)         z ≥ 0
//	InverseGamma      Alpha, Beta       z^(-Alpha-1)·exp(-Beta/z)        z ≥ 0
//	GeneralizedGamma  Alpha, Beta, K    z^(Alpha·K-1)·exp(-Beta·z^K)     z ≥ 0
//	LogNormal         Mu, Sigma         exp(-(log z-Mu)²/2Sigma²)/z      z ≥ 0
//	Power             Alpha             z^(Alpha-1)                      z ≥ 0
//	Pareto            Alpha             z^(-Alpha-1)                     z ≥ 1
//	Beta              Alpha, Beta       z^(Alpha-1)·(1-z)^(Beta-1)       0 ≤ z ≤ 1
//	BetaPrime         Alpha, Beta       z^(Alpha-1)·(1+z)^(-Alpha-Beta)  z ≥ 0
//	Poisson           Lambda            Lambda^z/z!                      z = 0, 1, …
//	Binomial          N, P              C(N,z)·P^z·(1-P)^(N-z)           z = 0, …, N
//	NegativeBinomial  R, Odds           C(z+R-1,z)·(Odds/(1+Odds))^z     z = 0, 1, …
//
// A NegativeBinomial counts the failures before success R. Odds is (1-P)/P, where P
// is the probability of a success, so the mean is R·Odds.
//
// Results are within 1e-9 relatively, however far into a tail, and are infinite if
// too large for a float64. The methods panic if the fields describe no
// distribution, as when there is no mass from Min to Max.
type Law struct {
	Family string
	Params []float64
	// Scale may be negative. It is 1 for Z itself: 0 makes a point.
	Shift, Scale float64
	// Min and Max are both included, and are infinite if there is no truncation. One
	// that is within rounding of an end of the support, or of a value of a discrete
	// family, stands for that. A point ignores them.
	Min, Max float64
}

// Mean returns the mean. If the integral diverges that is ±Inf, or NaN if it does
// so both ways.
func (l Law) Mean() float64 { return l.blend().mean() }

// Variance returns the variance: +Inf if it diverges, or NaN if the mean is NaN.
func (l Law) Variance() float64 { return l.blend().variance() }

// StdDev returns the square root of the variance.
func (l Law) StdDev() float64 { return l.blend().stdDev() }

// CDF returns P(X ≤ x).
func (l Law) CDF(x float64) float64 { return l.blend().tail(x, false) }

// Survival returns P(X > x), which is accurate even where CDF rounds to 1.
func (l Law) Survival(x float64) float64 { return l.blend().tail(x, true) }

// Quantile returns the least x for which P(X ≤ x) ≥ p, and for p = 0 the lower end
// of the support. It panics unless p is from 0 to 1.
func (l Law) Quantile(p float64) float64 { return l.blend().quantile(p) }

// LogProb returns the logarithm of Prob(x), even where that underflows.
func (l Law) LogProb(x float64) float64 { return l.blend().logProb(x) }

// Prob returns the probability of x if that is positive, and otherwise the density
// at x.
func (l Law) Prob(x float64) float64 { return l.blend().prob(x) }

func (l Law) blend() blend { return blend{{newComponent(l), 1}} }

func (l Law) isPoint() bool {
	return l.Family == "Point" || l.Scale == 0 && family.Named(l.Family) != nil
}

// String returns a formula, such as "1 + 2·Gamma(3, 0.5)" or "Normal(0, 1) on [0, +Inf]".
func (l Law) String() string {
	if l.isPoint() {
		return "Point(" + format(l.Shift) + ")"
	}
	params := make([]string, len(l.Params))
	for i, p := range l.Params {
		params[i] = format(p)
	}
	s := l.Family + "(" + strings.Join(params, ", ") + ")"
	if l.Family == "Uniform" {
		s = "Uniform(0, 1)"
	}
	if scale := math.Abs(l.Scale); scale != 1 {
		s = format(scale) + "·" + s
	}
	switch {
	case l.Shift != 0 && l.Scale < 0:
		s = format(l.Shift) + " - " + s
	case l.Shift != 0:
		s = format(l.Shift) + " + " + s
	case l.Scale < 0:
		s = "-" + s
	}
	if !math.IsInf(l.Min, -1) || !math.IsInf(l.Max, 1) {
		s += fmt.Sprintf(" on [%s, %s]", format(l.Min), format(l.Max))
	}
	return s
}

// format prints x without the digits that are only rounding, or the sign of zero.
func format(x float64) string { return strconv.FormatFloat(x+0, 'g', 12, 64) }
