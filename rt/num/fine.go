package num

import (
	"math"
	"math/big"
)

// A fine is a Real of a rerun: the ball mant×2^exp + err, where mant has at
// most meter.prec bits. For a Real that is not finite it only names the meter.
//
// The Real that holds it is a first-pass ball around the same number, so
// signs, magnitudes and special cases need no code of their own here.
type fine struct {
	mant  *big.Int
	exp   int64
	err   Real // around zero
	meter *meter
}

// coarse returns a first-pass ball that encloses x.
func (x Real) coarse() Real {
	if x.fine() != nil {
		x.extra = scaleOf(x.exp())
	}
	return x
}

// with returns the Real for f, which x encloses.
func (x Real) with(f fine) Real {
	both := &struct {
		extra
		fine fine
	}{fine: f}
	both.extra = extra{x.exp(), &both.fine}
	x.extra = &both.extra
	return x
}

// wide reports whether x is so imprecise that its coarse ball does as well.
func (x Real) wide() bool { return x.rad > math.Abs(x.hi)*0x1p-20 }

// lift returns x at the precision of m. A nil m is the first pass.
func (m *meter) lift(x Real) Real {
	if m == nil || x.fine() != nil {
		return x
	}
	if !x.Finite() {
		return x.with(fine{mant: new(big.Int), meter: m})
	}
	hi, exp := split(x.hi)
	z := m.round(big.NewInt(hi), exp+x.exp(), x.err())
	if x.lo != 0 {
		lo, exp := split(x.lo)
		z = z.Add(m.round(big.NewInt(lo), exp+x.exp(), Real{}))
	}
	return z
}

// round returns mant×2^exp + err. It keeps mant, and changes it only if it
// has more bits than the precision.
func (m *meter) round(mant *big.Int, exp int64, err Real) Real {
	if drop := mant.BitLen() - m.prec; drop > 0 {
		exp += int64(drop)
		if int(mant.TrailingZeroBits()) < drop {
			err = err.Add(ulp(exp))
		}
		truncate(mant, uint(drop))
	}
	x := approximate(mant, exp).Add(err)
	switch {
	case !x.Finite():
		return m.lift(x)
	case mant.Sign() == 0:
		exp = 0
	case exp+int64(mant.BitLen()) < -maxExp:
		mant, exp, err = new(big.Int), 0, x.spread()
	}
	return x.with(fine{mant, exp, err, m})
}

// truncate drops the low n bits of |z|. Unlike Rsh it never gains a bit.
func truncate(z *big.Int, n uint) {
	negative := z.Sign() < 0
	if z.Rsh(z.Abs(z), n); negative {
		z.Neg(z)
	}
}

// shifted returns ⌊x×2ⁿ⌋.
func shifted(x *big.Int, n int64) *big.Int {
	if n >= 0 {
		return new(big.Int).Lsh(x, uint(n))
	}
	return new(big.Int).Rsh(x, uint(min(-n, int64(x.BitLen()))))
}

// charge accounts for an operation on fine balls that costs so much beyond
// the fixed price of making one.
func (m *meter) charge(cost float64) {
	m.admit(job{"arithmetic with %.0f bits of precision", float64(m.prec), 200 + cost, 0})
}

func (f *fine) size() float64 { return float64(f.mant.BitLen()) }

// top returns the exponent just above the highest bit of f's midpoint.
func (f *fine) top() int64 { return f.exp + int64(f.mant.BitLen()) }

func (m *meter) add(x, y Real) Real {
	m.charge(0)
	a, b := m.lift(x).fine(), m.lift(y).fine()
	if a.mant.Sign() == 0 || b.mant.Sign() != 0 && a.top() < b.top() {
		a, b = b, a
	}
	err := a.err.Add(b.err)
	switch {
	case b.mant.Sign() == 0:
		return m.round(a.mant, a.exp, err)
	case b.top() < a.top()-int64(m.prec):
		return m.round(a.mant, a.exp, err.Add(ulp(b.top())))
	case a.exp < b.exp:
		a, b = b, a
	}
	sum := shifted(a.mant, a.exp-b.exp)
	return m.round(sum.Add(sum, b.mant), b.exp, err)
}

func (m *meter) mul(x, y Real) Real {
	a, b := m.lift(x).fine(), m.lift(y).fine()
	m.charge(mulCost(a.size(), b.size()))
	err := x.coarse().Mul(b.err).Add(y.coarse().Mul(a.err))
	return m.round(new(big.Int).Mul(a.mant, b.mant), a.exp+b.exp, err)
}

// quo returns x/y, for a y that is clear of zero.
func (m *meter) quo(x, y Real) Real {
	a, b := m.lift(x).fine(), m.lift(y).fine()
	m.charge(quoCost(float64(m.prec)+b.size(), b.size()))
	shift := int64(m.prec + b.mant.BitLen() - a.mant.BitLen())
	exp := a.exp - b.exp - shift
	q := shifted(a.mant, shift)
	_, rem := q.QuoRem(q, b.mant, new(big.Int))

	var rounding Real
	if rem.Sign() != 0 {
		rounding = ulp(exp)
	}
	err := approximate(q, exp).Add(rounding).Mul(b.err).Add(a.err).Quo(y.coarse())
	return m.round(q, exp, err.Add(rounding))
}

// sqrt returns √x, for a narrow positive x.
func (m *meter) sqrt(x Real) Real {
	a, prec := x.fine(), float64(m.prec)
	m.charge(math.Log2(prec) * quoCost(2*prec, prec))
	exp := (a.top() - 2*int64(m.prec)) &^ 1
	square := shifted(a.mant, a.exp-exp)
	root := new(big.Int).Sqrt(square)

	err := a.err.Quo(x.coarse().Sqrt())
	if new(big.Int).Mul(root, root).Cmp(square) != 0 {
		err = err.Add(ulp(exp / 2))
	}
	return m.round(root, exp/2, err)
}

// exp returns eˣ, for an x that is in range and has a radius of at most ¼.
//
// It sums the series of eᵗ for t = x/2ˢ in fixed point with w bits, and
// squares s times. With |t| < 2^-√prec, both take about √prec products. Each
// of fewer than 2¹⁰ terms errs by at most 4 units, and each squaring doubles
// the relative error and adds 2 units, which leaves less than 2^(s+14-w).
func (m *meter) exp(x Real) Real {
	a := x.fine()
	spread := a.err.Mul(Real{hi: 1.25}) // eʳ-1 ≤ r + r²
	if a.mant.Sign() == 0 {
		return m.lift(unit).Add(spread)
	}
	root := int64(math.Sqrt(float64(m.prec)))
	s := max(a.top()+root, 0)
	w := int64(m.prec) + s + 14
	step := mulCost(float64(w), float64(w))
	m.charge(float64(s+root) * (50 + step))

	t := shifted(a.mant, a.exp-s+w)
	sum := shifted(big.NewInt(1), w)
	term := new(big.Int).Set(t)
	var product, k, rem big.Int
	for i := int64(2); term.Sign() != 0; i++ {
		m.charge(step)
		sum.Add(sum, term)
		product.Mul(term, t)
		term.QuoRem(product.Rsh(&product, uint(w)), k.SetInt64(i), &rem)
	}
	exp := -w
	for range s {
		m.charge(step)
		product.Mul(sum, sum)
		drop := int64(product.BitLen()) - w
		sum.Rsh(&product, uint(drop))
		exp = 2*exp + drop
	}
	relative := spread.Add(ulp(1 - int64(m.prec)))
	return m.round(sum, exp, approximate(sum, exp).Mul(relative))
}

// log returns ln x, for a narrow positive x.
//
// It corrects the first pass's y ≈ ln x by ln(x/eʸ) = -Σ tᵏ/k, where
// t = 1 - x/eʸ. As |t| < ½, what follows the k-th term is less than |t|ᵏ.
func (m *meter) log(x Real) Real {
	a := x.mid()
	y := m.lift(a.coarse().Log().mid())
	t := unit.Sub(a.Mul(y.Neg().Exp()))
	if !(t.LogBound() < -1) {
		return m.lift(x.coarse().Log()) // x is at the edge of the exponent's range
	}
	for k, power := 1.0, t; ; k, power = k+1, power.Mul(t) {
		y = y.Sub(power.Quo(Real{hi: k}))
		if power.LogBound() < -float64(m.prec) {
			return y.Add(power.spread()).Add(x.err().Quo(x.coarse()))
		}
	}
}
