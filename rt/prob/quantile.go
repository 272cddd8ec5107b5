package prob

import (
	"fmt"
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

func checkProbability(p float64) {
	if !(p >= 0 && p <= 1) {
		panic(fmt.Sprintf("prob: Quantile of %v, which is not from 0 to 1", p))
	}
}

// quantile returns the least float64 at which the CDF reaches p.
//
// It keeps a range that holds the answer, and whose ends are values that X takes.
// So steps and gaps in the CDF need no care. It tries Newton's method on the
// logarithm of the smaller tail, and bisects whenever that does not make headway.
func (b blend) quantile(p float64) float64 {
	checkProbability(p)
	bottom, top := b.support()
	switch {
	case p == 0 || bottom == top:
		return bottom
	case p == 1:
		return top
	}
	edge := bottom // of the smaller tail
	if p > 0.5 {
		edge = top
	}
	lo, x, hi := b.bracket(p)
	lastGap, bisections := math.Inf(1), 0
	for lo < hi {
		x = max(lo, b.floor(min(max(x, lo), math.Nextafter(hi, lo))))
		atom := b.isAtom(x)
		gap, run := b.probe(x, p, atom)
		switch {
		case gap == 0 && !atom:
			return b.preferZero(x, p)
		case gap >= 0:
			hi = x
		default:
			lo = b.next(x)
		}

		// Towards a finite edge a tail is like a power, so step in log |x - edge|.
		step := -gap * run
		if d := x - edge; isFinite(d) && step/d < 0 {
			if step = d * math.Expm1(step/d); math.Abs(step) > math.Abs(d)/2 {
				x, step = edge, d*math.Exp(-gap*run/d)
			}
		}
		slow := math.Abs(gap) >= lastGap/2
		lastGap = math.Abs(gap)
		if x += step; slow || !isFinite(x) || x > hi || b.next(x) < lo {
			x, lastGap = bisect(lo, hi, bisections), math.Inf(1)
			bisections++
		}
	}
	return hi
}

// bracket returns a range that holds the quantile, and a guess at it. By Cantelli's
// inequality, a tail beyond k standard deviations has mass at most 1/(1+k²).
func (b blend) bracket(p float64) (lo, guess, hi float64) {
	lo, hi = b.next(math.Inf(-1)), b.floor(math.Inf(1))
	var r num.Run
	r.Refine(func() {
		mean, variance := b.moments(&r, true)
		guess = bisect(lo, hi, 0)
		if r.IsNaN(variance) || variance.LogBound() > 1000 || mean.LogBound() > 1000 {
			return
		}
		// A mean near zero is not worth a rerun.
		sd, mu := math.Exp2(variance.LogBound()/2), 0.0
		if mean.LogBound() > variance.LogBound()/2-20 {
			mu = r.Float64(mean)
		}
		margin := sd + 1e-9*math.Abs(mu) + 0x1p-1000
		odds := math.Sqrt(p) / math.Sqrt(1-p)
		lo, hi = b.next(mu-2*sd/odds-margin), b.floor(mu+2*sd*odds+margin)
		guess = mu + sd*math.Sqrt2*math.Erfinv(max(2*p-1, 0x1p-52-1))
		if guess < lo || guess > hi {
			guess = mu
		}
	})
	return lo, guess, hi
}

// probe returns by how much the CDF at x exceeds p, as the logarithm of a ratio of
// the smaller tails, and how far x must move to change that by 1.
func (b blend) probe(x, p float64, atom bool) (gap, run float64) {
	upper, sign, target := p > 0.5, 1.0, p
	if upper {
		sign, target = -1, 1-p
	}
	var r num.Run
	r.Refine(func() {
		var tail num.Real
		switch {
		case !atom:
			tail = b.tailBall(&r, x, upper)
		case upper: // go by the rounded CDF, so that Quantile(CDF(x)) is x
			tail = r.Real(1 - b.tail(x, false))
		default:
			tail = r.Real(b.tail(x, false))
		}
		gap = sign * logRatio(&r, tail, target)
		run = math.Exp2(tail.LogBound() - b.logProbBall(&r, x).Exp().LogBound())
	})
	if atom {
		run *= math.Abs(b[0].Scale)
	}
	return gap, run
}

// logRatio returns a rough log(x/y). Its sign is right, and it is 0 only if x and y
// agree far beyond a float64.
func logRatio(r *num.Run, x num.Real, y float64) float64 {
	ratio := x.Quo(r.Real(y))
	excess := ratio.Sub(r.Real(1))
	size := excess.LogBound()
	switch below := size >= -100 && r.Less(excess, r.Real(0)); {
	case size < -100:
		return 0
	case size > -1 && below:
		return min(ratio.LogBound()*math.Ln2, -0.5)
	case size > 60:
		return size * math.Ln2
	case below:
		return math.Log1p(-math.Exp2(size))
	}
	return math.Log1p(math.Exp2(size))
}

// preferZero returns 0 if that is as good a quantile as x, which is as good as can
// be told. No nearby number would be relatively close to a true answer of 0.
func (b blend) preferZero(x, p float64) float64 {
	if x != 0 && b.floor(0) == 0 {
		if gap, _ := b.probe(0, p, false); gap == 0 {
			return 0
		}
	}
	return x + 0
}

// bisect returns a point from lo to hi. In turn it halves the distance, and the
// number of float64s between them, which finds the order of magnitude.
func bisect(lo, hi float64, turn int) float64 {
	if turn%2 == 0 && hi-lo < math.MaxFloat64 {
		return lo + (hi-lo)/2
	}
	rank := func(x float64) int64 {
		n := int64(math.Float64bits(math.Abs(x)))
		if x < 0 {
			return -n
		}
		return n
	}
	n := rank(lo)/2 + rank(hi)/2
	return math.Copysign(math.Float64frombits(uint64(max(n, -n))), float64(n))
}

// floor returns the greatest value that X takes up to x, or -Inf if there is none.
func (b blend) floor(x float64) float64 {
	floor := math.Inf(-1)
	for _, s := range b {
		floor = max(floor, s.floor(x))
	}
	return floor
}

// next returns the least value that X takes above x, or +Inf if there is none.
func (b blend) next(x float64) float64 {
	next := math.Inf(1)
	for _, s := range b {
		next = min(next, s.next(x))
	}
	return next
}
