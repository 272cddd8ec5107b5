package family

import "github.com/liftgen/liftgen/rt/num"

// A count is a distribution on the natural numbers.
type count interface {
	// only returns its one value, if it has no other.
	only(r *num.Run) (z num.Real, ok bool)
	// biased returns its mean, and the count whose probability at z-1 is
	// z/mean times its own at z.
	biased(r *num.Run) (mean num.Real, next count)
	// The rest are for a count with several values, and a whole z ≥ 0.
	log(r *num.Run, z num.Real) num.Real
	// tail returns P(Z > z) if upper is set, and otherwise P(Z ≤ z).
	tail(r *num.Run, z num.Real, upper bool) num.Real
}

func countLog(r *num.Run, c count, z num.Real) num.Real {
	only, ok := c.only(r)
	switch {
	case !ok:
		return c.log(r, z)
	case r.Equal(z, only):
		return r.Real(0)
	}
	return r.Real(-inf)
}

// countSum returns Σ zᵐ·P(z) from lo to hi, which are whole. As z·P(z) is
// mean·P′(z-1), and z = (z-1) + 1, the moments are sums of positive terms.
func countSum(r *num.Run, c count, m int, lo, hi num.Real) num.Real {
	if r.Less(hi, zero) {
		return r.Real(0)
	}
	if z, ok := c.only(r); ok {
		if r.Less(z, lo) || r.Less(hi, z) {
			return r.Real(0)
		}
		return z.PowInt(num.I(int64(m)))
	}
	mean, next := c.biased(r)
	if m == 0 {
		return countMass(r, c, mean, lo.Max(zero), hi)
	}
	var sum num.Real
	for j := range m {
		sum = sum.Add(countSum(r, next, j, plus(r, lo, -1), plus(r, hi, -1)))
	}
	return sum.Mul(mean)
}

// Up to this many probabilities are quicker to add up than a tail is.
const fewValues = 32

// countMass returns P(lo ≤ Z ≤ hi), from the tails that lie away from the mean.
func countMass(r *num.Run, c count, mean, lo, hi num.Real) num.Real {
	if width := hi.Sub(lo); size(width) < fewValues {
		var sum num.Real
		for k := range int(r.Whole(width).Int64()) + 1 {
			sum = sum.Add(c.log(r, plus(r, lo, k)).Exp())
		}
		return sum
	}
	var below, above num.Real
	if finite(r, hi) {
		if atLeast(mean, hi) {
			above = c.tail(r, hi, false)
			if !isZero(lo) {
				below = c.tail(r, plus(r, lo, -1), false)
			}
			return above.Sub(below)
		}
		above = c.tail(r, hi, true)
	}
	switch {
	case isZero(lo):
	case atLeast(lo, mean):
		return c.tail(r, plus(r, lo, -1), true).Sub(above)
	default:
		below = c.tail(r, plus(r, lo, -1), false)
	}
	return r.Real(1).Sub(below).Sub(above)
}

// betaTail returns P(X > x) if upper is set, and otherwise P(X ≤ x), for X from
// Beta(a, b).
func betaTail(r *num.Run, a, b num.Real, x fraction, upper bool) num.Real {
	lo, hi := fractionOf(r, r.Real(0)), x
	if upper {
		lo, hi = hi, fractionOf(r, r.Real(1))
	}
	return incompleteBeta(r, logBeta(a, b).Neg(), a, b, lo, hi)
}

func logFactorial(r *num.Run, z num.Real) num.Real { return plus(r, z, 1).Lgamma() }

type poisson struct{ lambda num.Real }

func newPoisson(r *num.Run, p []num.Real) poisson {
	require(r.LessEq(zero, p[0]), "Poisson's Lambda is negative")
	return poisson{p[0]}
}

func poissonLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	return countLog(r, newPoisson(r, p), z)
}

func poissonSum(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	return countSum(r, newPoisson(r, p), m, lo, hi)
}

func (c poisson) only(r *num.Run) (num.Real, bool) { return r.Real(0), r.Equal(c.lambda, zero) }

func (c poisson) biased(*num.Run) (num.Real, count) { return c.lambda, c }

func (c poisson) log(r *num.Run, z num.Real) num.Real {
	return z.Mul(c.lambda.Log()).Sub(c.lambda).Sub(logFactorial(r, z))
}

// Z > z when arrival z+1 of a process of unit rate comes before Lambda.
func (c poisson) tail(r *num.Run, z num.Real, upper bool) num.Real {
	lo, hi := c.lambda, r.Real(inf)
	if upper {
		lo, hi = r.Real(0), c.lambda
	}
	return incompleteGamma(r, logFactorial(r, z).Neg(), plus(r, z, 1), r.Real(1), lo, hi)
}

type binomial struct{ n, p num.Real }

func newBinomial(r *num.Run, p []num.Real) binomial {
	n := r.Floor(p[0])
	require(r.Equal(n, p[0]) && r.LessEq(zero, n), "Binomial's N is not a natural number")
	require(r.LessEq(zero, p[1]) && r.LessEq(p[1], r.Real(1)), "Binomial's P is not a probability")
	return binomial{n, p[1]}
}

func binomialLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	return countLog(r, newBinomial(r, p), z)
}

func binomialSum(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	c := newBinomial(r, p)
	if r.LessEq(c.n, hi) { // so that the whole sum needs no terms
		hi = r.Real(inf)
	}
	return countSum(r, c, m, lo, hi)
}

func (c binomial) only(r *num.Run) (num.Real, bool) {
	if r.Equal(c.p, zero) {
		return r.Real(0), true
	}
	return c.n, r.Equal(c.n, zero) || r.Equal(c.p, r.Real(1))
}

func (c binomial) biased(r *num.Run) (num.Real, count) {
	return c.n.Mul(c.p), binomial{plus(r, c.n, -1), c.p}
}

func (c binomial) log(r *num.Run, z num.Real) num.Real {
	if r.Less(c.n, z) {
		return r.Real(-inf)
	}
	rest := c.n.Sub(z)
	ways := logFactorial(r, c.n).Sub(logFactorial(r, z)).Sub(logFactorial(r, rest))
	return ways.Add(z.Mul(c.p.Log())).Add(rest.Mul(r.Real(1).Sub(c.p).Log()))
}

// Z > z when, of N uniform numbers in order, number z+1 is below P.
func (c binomial) tail(r *num.Run, z num.Real, upper bool) num.Real {
	switch {
	case r.Less(z, c.n):
		return betaTail(r, plus(r, z, 1), c.n.Sub(z), fractionOf(r, c.p), !upper)
	case upper:
		return r.Real(0)
	}
	return r.Real(1)
}

// A negativeBinomial counts the failures before success r. It has the odds of a
// failure, as a float64 probability near 1 would lose its complement.
type negativeBinomial struct{ r, odds num.Real }

func newNegativeBinomial(r *num.Run, p []num.Real) negativeBinomial {
	require(r.LessEq(zero, p[0]), "NegativeBinomial's R is negative")
	require(r.LessEq(zero, p[1]), "NegativeBinomial's Odds is negative")
	return negativeBinomial{p[0], p[1]}
}

func negativeBinomialLog(r *num.Run, p []num.Real, z num.Real) num.Real {
	return countLog(r, newNegativeBinomial(r, p), z)
}

func negativeBinomialSum(r *num.Run, p []num.Real, m int, lo, hi num.Real) num.Real {
	return countSum(r, newNegativeBinomial(r, p), m, lo, hi)
}

func (c negativeBinomial) only(r *num.Run) (num.Real, bool) {
	return r.Real(0), r.Equal(c.r, zero) || r.Equal(c.odds, zero)
}

func (c negativeBinomial) biased(r *num.Run) (num.Real, count) {
	return c.r.Mul(c.odds), negativeBinomial{plus(r, c.r, 1), c.odds}
}

func (c negativeBinomial) log(r *num.Run, z num.Real) num.Real {
	chance := withOdds(r, c.odds)
	ways := z.Add(c.r).Lgamma().Sub(c.r.Lgamma()).Sub(logFactorial(r, z))
	return ways.Add(z.Mul(chance.x.Log())).Add(c.r.Mul(chance.rest.Log()))
}

// Z > z when R+z trials have more than z failures, which is a binomial's tail.
func (c negativeBinomial) tail(r *num.Run, z num.Real, upper bool) num.Real {
	return betaTail(r, plus(r, z, 1), c.r, withOdds(r, c.odds), !upper)
}
