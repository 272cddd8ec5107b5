package kernel

import "github.com/liftgen/liftgen/rt/num"

// Exact sums of C(n,k) inᵏ outⁿ⁻ᵏ f(k) use binary splitting.
//
// From one term to the next, the weight of f changes by the ratio pₖ/qₖ₊₁,
// where pₖ = (n-k)·in and qₖ = k·out. For a window a ≤ k < b, let
//
//	P = Π pₖ,   Q = Π qₖ,   T = Σ (pₐ…pₖ₋₁) f(k) (qₖ₊₁…q_b₋₁).
//
// Two adjacent windows then join as P₁P₂, Q₁Q₂ and T₁Q₂ + P₁T₂, and the sum is
//
//	C(n,a) inᵃ outⁿ⁻ᵇ⁺¹ T / ((a+1)…(b-1)).
//
// Stepping a binomial through n terms passes over n bits n times, dividing.
// This divides once, and most of its products are of single words.

// fewTerms is the length of a window that is too short to be worth planning.
const fewTerms = 64

// SumInt returns Σ C(n,k) inᵏ outⁿ⁻ᵏ f(k) over each k in 0..n with lo ≤ k < hi.
func SumInt(r *num.Run, n, lo, hi, in, out num.Int, f func(k num.Int) num.Int) num.Int {
	s := series{n, in, out}
	sum, _ := s.sum(r, clip(n, lo, hi), func(k num.Int) num.Rat { return f(k).Rat() })
	return sum
}

// SumRat is like [SumInt], for rational numbers.
func SumRat(r *num.Run, n, lo, hi num.Int, in, out num.Rat, f func(k num.Int) num.Rat) num.Rat {
	// Over a common denominator d, every weight is an integer over dⁿ.
	a, b, d := commonDenominator(in.Num(), in.Denom(), out.Num(), out.Denom())
	w := clip(n, lo, hi)
	if w.len() > 0 {
		r.Expect(n.Estimate() * (bitLen(d) - 1))
	}
	s := series{n, a, b}
	return r.QuoPow(num.Frac(s.sum(r, w, f)), d, n)
}

// commonDenominator rewrites a/b and c/d as x/den and y/den.
func commonDenominator(a, b, c, d num.Int) (x, y, den num.Int) {
	if b.Eq(d) {
		return a, c, b
	}
	g := b.GCD(d)
	b = b.Quo(g)
	return a.Mul(d.Quo(g)), c.Mul(b), b.Mul(d)
}

// A series is the weights of an exact sum. Its summand is passed beside it,
// or it would escape to the heap with them.
type series struct{ n, in, out num.Int }

type summand = func(k num.Int) num.Rat

// sum returns the sum over w as a fraction that may not be in lowest terms.
func (s *series) sum(r *num.Run, w window, f summand) (sum, den num.Int) {
	// A weight of zero leaves at most one term.
	if s.in.Sign() == 0 {
		w = clip(w.n, w.lo, w.hi.Min(one))
	}
	if s.out.Sign() == 0 {
		w = clip(w.n, w.lo.Max(w.n), w.hi)
	}
	switch {
	case w.len() == 0:
		return zero, one
	case w.n.Estimate()*bitLen(s.in.Abs().Add(s.out.Abs()).Sub(one)) < 64:
		return s.horner(r, w, f)
	case w.len() > fewTerms:
		s.probe(r, w, f)
	}
	first := r.Choose(w.n, w.lo)
	outside := s.outside(r, w)
	_, _, t, den := s.split(r, f, w.lo, w.hi.Sub(w.lo).Int64(), false, false)
	return t.Mul(first).Quo(r.Product(w.lo, w.last())).Mul(outside), den
}

// outside returns the powers of in and out that all terms of w share.
func (s *series) outside(r *num.Run, w window) num.Int {
	return r.Pow(s.in, w.lo).Mul(r.Pow(s.out, w.n.Sub(w.last())))
}

// horner sums a window whose weights fit a word, as its factorials would not.
func (s *series) horner(r *num.Run, w window, f summand) (sum, den num.Int) {
	sum, den = zero, one
	power := one
	binomials(r, w, func(k, c num.Int) bool {
		v := f(k)
		var term num.Int
		sum, term, den = commonDenominator(sum, den, v.Num(), v.Denom())
		if w.lo.Less(k) {
			sum, power = sum.Mul(s.out), r.Track(power.Mul(s.in))
		}
		sum = r.Track(sum.Add(c.Mul(power).Mul(term)))
		return true
	})
	return sum.Mul(s.outside(r, w)), den
}

// probe fails at once if the sum is hopeless, going by the size of the
// products and by the terms that are likely to be the largest.
func (s *series) probe(r *num.Run, w window, f summand) {
	r.Expect(w.len() * (bitLen(w.n) + max(bitLen(s.in), bitLen(s.out))))
	outer := r.Enter(w.len(), termCost)
	bits := 0.0
	for _, k := range [...]num.Int{w.last(), w.peak()} {
		v := f(k)
		bits = max(bits, bitLen(v.Num())+bitLen(v.Denom()))
	}
	r.Leave(outer)
	r.Leave(r.Enter(w.len(), termCost+bits/16))
}

// split returns P, Q and T = t/den for the n terms from k on. The largest
// products of all are the P of a window at the right end and the Q of one at
// the left, which nothing needs.
func (s *series) split(r *num.Run, f summand, k num.Int, n int64, needP, needQ bool) (p, q, t, den num.Int) {
	if n == 1 {
		r.Poll()
		v := f(k)
		return s.n.Sub(k).Mul(s.in), k.Mul(s.out), v.Num(), v.Denom()
	}
	outer := r.Enter(2, 0)
	p1, q1, t1, den := s.split(r, f, k, n/2, true, needQ)
	p2, q2, t2, den2 := s.split(r, f, k.Add(num.I(n/2)), n-n/2, needP, true)
	r.Leave(outer)

	if !den.Eq(den2) {
		t1, t2, den = commonDenominator(t1, den, t2, den2)
	}
	if needP {
		p = p1.Mul(p2)
	}
	if needQ {
		q = q1.Mul(q2)
	}
	return r.Track(p), r.Track(q), r.Track(t1.Mul(q2).Add(p1.Mul(t2))), r.Track(den)
}
