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
	s := series{in, out, func(k num.Int) num.Rat { return f(k).Rat() }}
	sum, _ := s.sum(r, clip(n, lo, hi))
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
	return r.QuoPow(num.Frac(series{a, b, f}.sum(r, w)), d, n)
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

type series struct {
	in, out num.Int
	f       func(k num.Int) num.Rat
}

// A part is P, Q and T = t/den for one window.
type part struct{ p, q, t, den num.Int }

// sum returns the sum over w as a fraction that may not be in lowest terms.
func (s series) sum(r *num.Run, w window) (sum, den num.Int) {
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
	case w.n.Int64() < fewTerms:
		return s.horner(r, w)
	case w.len() > fewTerms:
		s.probe(r, w)
	}
	first := r.Choose(w.n, w.lo)
	outside := s.outside(r, w)
	all := s.split(r, w, false, false)
	return all.t.Mul(first).Quo(r.Product(w.lo, w.last())).Mul(outside), all.den
}

// outside returns the powers of in and out that all terms of w share.
func (s series) outside(r *num.Run, w window) num.Int {
	return r.Pow(s.in, w.lo).Mul(r.Pow(s.out, w.n.Sub(w.last())))
}

// horner sums a window whose binomials fit a word, as its factorials do not.
func (s series) horner(r *num.Run, w window) (sum, den num.Int) {
	sum, den = zero, one
	power := one
	binomials(r, w, func(k, c num.Int) bool {
		f := s.f(k)
		var term num.Int
		sum, term, den = commonDenominator(sum, den, f.Num(), f.Denom())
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
func (s series) probe(r *num.Run, w window) {
	r.Expect(w.len() * (bitLen(w.n) + max(bitLen(s.in), bitLen(s.out))))
	outer := r.Enter(w.len(), termCost)
	bits := 0.0
	for _, k := range [...]num.Int{w.last(), w.peak()} {
		f := s.f(k)
		bits = max(bits, bitLen(f.Num())+bitLen(f.Denom()))
	}
	r.Leave(outer)
	r.Leave(r.Enter(w.len(), termCost+bits/16))
}

// split returns the part for w. The largest products of all are the P of a
// window at the right end and the Q of one at the left, which nothing needs.
func (s series) split(r *num.Run, w window, needP, needQ bool) part {
	if k := w.lo; k.Eq(w.last()) {
		r.Poll()
		f := s.f(k)
		return part{w.n.Sub(k).Mul(s.in), k.Mul(s.out), f.Num(), f.Denom()}
	}
	left, right := w.halves()
	outer := r.Enter(2, termCost)
	a, b := s.split(r, left, true, needQ), s.split(r, right, needP, true)
	r.Leave(outer)

	var z part
	a.t, b.t, z.den = commonDenominator(a.t, a.den, b.t, b.den)
	z.t, z.den = r.Track(a.t.Mul(b.q).Add(a.p.Mul(b.t))), r.Track(z.den)
	if needP {
		z.p = r.Track(a.p.Mul(b.p))
	}
	if needQ {
		z.q = r.Track(a.q.Mul(b.q))
	}
	return z
}
