package num

// Loops mostly ask for a power or a binomial next to the last one, which is
// one product or quotient away.

// maxSteps is how often a value is stepped before it is computed afresh. So
// many roundings still cost fewer bits than one Exp of the first pass does.
const maxSteps = 1 << 12

// Powers gives the powers of one base. It belongs to the pass that made it,
// and is not safe for concurrent use.
type Powers struct {
	base  Real
	log   logCache
	last  Real // base^at
	at    int64
	steps int64 // how many more last may take
}

// Powers returns the powers of base, for a loop that needs many of them.
func (r *Run) Powers(base Real) Powers { return Powers{base: r.rerun().lift(base)} }

// At is like [Real.PowInt] of the base.
func (p *Powers) At(n Int) Real {
	if p.steps > 0 {
		switch k := n.small; {
		case k == p.at:
			return p.last
		case k == p.at+1 && (k > 0 || p.mayShrink()):
			return p.step(k, p.last.Mul(p.base))
		case k == p.at-1 && (k < 0 || p.mayShrink()):
			return p.step(k, p.last.Quo(p.base))
		}
	}
	z := p.base.powInt(n, &p.log)
	p.last, p.at, p.steps = z, n.small, 0
	// Going back adds the base's radius just as going on does, so a walk is
	// kept short beside the exponent that it starts from.
	if size := magnitude(n.small); size < 1<<62 && z.steady() && p.base.steady() {
		p.steps = int64(min(size+firstPrec, maxSteps))
	}
	return z
}

// steady reports whether dividing by x undoes multiplying by it: x is narrow,
// is not special, and is so far from the cap on exponents that no walk meets it.
func (x Real) steady() bool {
	return x.Finite() && x.hi != 0 && !x.wide() && magnitude(x.exp()) < maxExp/(4*maxSteps)
}

// mayShrink reports whether a step towards exponent 0 is as good as starting
// afresh. It is not where squaring would give a narrower or an exact ball.
func (p *Powers) mayShrink() bool {
	small := 1 << firstSquarings
	if m := p.base.rerun(); m != nil {
		small = m.prec
	}
	return magnitude(p.at) > uint64(small) || p.last.err().isZero()
}

func (p *Powers) step(to int64, z Real) Real {
	p.last, p.at, p.steps = z, to, p.steps-1
	return z
}

// AtCount is like [Real.PowCount] of the base.
func (p *Powers) AtCount(n Real) Real {
	if k, ok := n.nearestInt(); ok {
		return p.At(k)
	}
	return p.base.powCount(n, &p.log)
}

// A realBinomialCache has room for the latest result of a few call sites.
type realBinomialCache struct {
	recent [4]realBinomial
	misses uint
}

// A realBinomial is a known value of C(n,k).
type realBinomial struct {
	n, k  int64
	value Real
	prec  int32 // of the pass that made value
	steps int32 // that it has taken
}

// choose returns C(n,k), for 0 < k ≤ n/2.
func (c *realBinomialCache) choose(r *Run, n, k int64) Real {
	for i := range c.recent {
		b := &c.recent[i]
		switch {
		case b.n != n || b.prec != r.prec || magnitude(b.k-k) > 1:
			continue
		case b.k == k:
		case b.steps == maxSteps || k < b.k && k <= fewFactors:
			b.value, b.steps = r.realChooseAfresh(I(n), I(k)), 0
		case k > b.k:
			b.value, b.steps = r.timesRatio(b.value, I(n-b.k), I(k)), b.steps+1
		default:
			b.value, b.steps = r.timesRatio(b.value, I(b.k), I(n-k)), b.steps+1
		}
		b.k = k
		return b.value
	}
	value := r.realChooseAfresh(I(n), I(k))
	c.recent[c.misses%uint(len(c.recent))] = realBinomial{n, k, value, r.prec, 0}
	c.misses++
	return value
}

// timesRatio returns c×over/under. Multiplying first keeps a binomial exact.
func (r *Run) timesRatio(c Real, over, under Int) Real {
	return c.Mul(r.IntReal(over)).Quo(r.IntReal(under))
}
