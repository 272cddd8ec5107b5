package num

import "sync"

// Stirling's series is
//
//	ln n! = (n+½) ln n - n + ln √2π + tail(n),
//	tail(n) = Σⱼ B₂ⱼ / (2j(2j-1) n²ʲ⁻¹).
//
// It diverges, but wherever it is cut off, the error is less than the first
// term left out. The j-th term is about (j/πen)²ʲ, so for n ≥ prec/2 some
// prec/10 terms reach 2^-prec.

// A stirling is the series at one precision.
type stirling struct {
	prec     int
	coeffs   []Real // of the tail
	constant Real   // ln √2π
}

var firstStirling = sync.OnceValue(func() *stirling { return newStirling(new(Run)) })

func (r *Run) stirling() *stirling {
	m := r.rerun()
	if m == nil {
		return firstStirling()
	}
	if m.stirling == nil {
		r.Once(func() { m.stirling = newStirling(r) })
	}
	return m.stirling
}

func newStirling(r *Run) *stirling {
	s := &stirling{prec: r.Precision()}

	// B₂ⱼ/2j = (-1)ʲ⁻¹ Tⱼ / 4ʲ(4ʲ-1), where Tⱼ is a tangent number.
	for i, t := range r.tangentNumbers(s.prec/10 + 2) {
		j := int64(i + 1)
		four := r.Pow(I(4), I(j))
		c := r.IntReal(t).Quo(r.IntReal(four.Mul(four.Sub(one)).Mul(I(2*j - 1))))
		if j%2 == 0 {
			c = c.Neg()
		}
		s.coeffs = append(s.coeffs, c)
	}

	// One factorial gives the constant, with no need for π.
	n := I(int64(s.prec / 2))
	x := r.IntReal(n)
	s.constant = r.IntReal(r.Product(Int{}, n)).Log().Sub(halfMore(x).Mul(x.Log())).Add(x).Sub(s.tail(x))
	return s
}

// tangentNumbers returns the first n of 1, 2, 16, 272, …, by the recurrence
// of Brent and Harvey.
func (r *Run) tangentNumbers(n int) []Int {
	size := float64(n)
	outer := r.Enter(size*size/2, 3*linearCost(size*I(int64(n)).log2()))
	t := make([]Int, n)
	t[0] = one
	for k := 1; k < n; k++ {
		t[k] = t[k-1].Mul(I(int64(k)))
	}
	for k := 1; k < n; k++ {
		for j := k; j < n; j++ {
			r.Poll()
			t[j] = t[j-1].Mul(I(int64(j - k))).Add(t[j].Mul(I(int64(j - k + 2))))
		}
	}
	r.Leave(outer)
	return t
}

func halfMore(x Real) Real { return x.Add(Real{hi: 0.5}) }

func (s *stirling) tail(n Real) Real {
	power := unit.Quo(n)
	step := power.Mul(power)
	var sum Real
	for j := 0; ; j++ {
		term := s.coeffs[j].Mul(power)
		if j == len(s.coeffs)-1 || term.top() < -int64(s.prec) {
			return sum.Add(term.spread())
		}
		sum, power = sum.Add(term), power.Mul(step)
	}
}

// RealChoose returns C(n,k), or 0 unless 0 ≤ k ≤ n, in a time that does not
// grow with n and k. It is quickest if k is next to that of a recent call.
func (r *Run) RealChoose(n, k Int) Real {
	k = k.Min(n.Sub(k))
	if k.small < 0 {
		return r.Real(0)
	}
	if c, ok := chooseSmall(n, k); ok {
		return r.IntReal(I(c))
	}
	if k.small < 16*int64(r.prec) { // the integer is cheaper than the series
		return r.IntReal(r.Choose(n, k))
	}
	if !r.chosen || n.large != nil { // a lone call is not worth a meter
		r.chosen = true
		return r.realChooseAfresh(n, k)
	}
	return r.meter().realBinomials.choose(r, n.small, k.small)
}

// Up to this k a binomial is a plain product, which is exact if it can be.
const fewFactors = firstPrec / 2

// realChooseAfresh returns C(n,k), for 0 < k ≤ n/2.
func (r *Run) realChooseAfresh(n, k Int) Real {
	if k.small <= fewFactors {
		c := r.Real(1)
		for i := range k.small {
			c = r.timesRatio(c, n.Sub(I(i)), I(i+1))
		}
		return c
	}
	// With n = a+b, the linear terms cancel. Pairing the logarithms keeps
	// the others no larger than the result.
	s := r.stirling()
	x, a, b := r.IntReal(n), r.IntReal(k), r.IntReal(n.Sub(k))
	log := halfMore(a).Mul(x.Quo(a).Log()).Add(halfMore(b).Mul(x.Quo(b).Log()))
	log = log.Add(s.tail(x).Sub(s.tail(a)).Sub(s.tail(b)).Sub(s.constant))
	return log.Exp().Quo(x.Sqrt())
}
