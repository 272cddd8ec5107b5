package num

import "math"

// Exp and Log of the first pass share one table, of 2^(j/steps), which brings
// their arguments within about 2⁻¹¹ of where a short series will do.
const (
	stepBits = 10
	steps    = 1 << stepBits

	ln2Hi = 0x1.62e42fefa39efp-1
	ln2Lo = math.Ln2 - ln2Hi

	tableErr = 0x1p-91 // relative; the first and last entries are exact

	maxLog = maxExp * math.Ln2
)

var (
	ln2 = Real{hi: ln2Hi, lo: ln2Lo, rad: 0x1p-108}

	// powers[j] is 2^(j/steps).
	powers [steps + 1]struct{ hi, lo float64 }

	// nearestPower[i] is the j for which powers[j] is closest to 1 + i/2steps.
	nearestPower [2*steps + 1]uint16
)

func init() {
	root := Real{hi: 2}
	for range stepBits {
		root = root.Sqrt()
	}
	powers[0].hi, powers[steps].hi = 1, 2
	for j := 1; j < steps; j++ {
		powers[j].hi, powers[j].lo = mulDouble(powers[j-1].hi, powers[j-1].lo, root.hi, root.lo)
	}
	j := uint16(0)
	for i := range nearestPower {
		for j < steps && powers[j].hi+powers[j+1].hi < 2+float64(i)/steps {
			j++
		}
		nearestPower[i] = j
	}
}

// Exp returns eˣ.
func (x Real) Exp() Real {
	if x.extra == nil && math.Abs(x.hi) < 0x1p40 && x.rad <= 0.25 {
		return expNarrow(x.hi, x.lo, x.rad)
	}
	m := x.rerun()
	if !x.Finite() {
		return special(x, x, math.Exp(x.hi), false)
	}
	lo, hi := x.bounds()
	switch rad := ldexp(x.rad, x.exp()); {
	case lo > maxLog:
		panic(errExponent)
	case hi > maxLog:
		return m.lift(unknown)
	case hi < -maxLog:
		return m.lift(ulp(-maxExp))
	case rad > 0.25:
		return m.lift(ball(max(lo, -2*maxLog), 0, 0, 0).Exp().hull(ball(hi, 0, 0, 0).Exp()))
	case m != nil:
		return m.exp(x)
	}
	// Take out the powers of two, which expNarrow could not count exactly.
	twos := math.Round(ldexp(x.hi, x.exp()) * math.Log2E)
	x = x.Sub(ln2.Mul(Real{hi: twos}))
	x = x.shift(x.exp())
	return expNarrow(x.hi, x.lo, x.rad).scale(int64(twos))
}

// expNarrow returns e^(hi+lo ± rad), for |hi| < 2⁴⁰ and rad ≤ 1.
//
// With x = k ln2/steps + t, eˣ = 2^(k/steps) eᵗ and |t| < 2⁻¹¹. In the
// series of eᵗ, the terms from t³/6 < 2⁻³⁵ on need only a float64, and those
// after t⁶/720 are below 2⁻⁸⁹. The radius follows from eʳ-1 ≤ r + r².
func expNarrow(hi, lo, rad float64) Real {
	if hi == 0 && rad == 0 {
		return unit
	}
	k := nearestWhole(hi * (steps / math.Ln2))
	p, e := twoProd(k, ln2Hi/steps)
	t, tLo := twoSum(hi-p, (lo-e)-k*(ln2Lo/steps))

	sq, sqLo := twoProd(t, t)
	tail := tLo + (sqLo/2 + t*tLo) + sq*t*((1.0/6+t*(1.0/24))+sq*(1.0/120+t*(1.0/720)))
	s, sLo := quickTwoSum(t, sq/2)
	y, yLo := quickTwoSum(1, s)
	y, yLo = quickTwoSum(y, yLo+(sLo+tail))

	power := &powers[int64(k)&(steps-1)]
	y, yLo = mulDouble(y, yLo, power.hi, power.lo)
	rad = y * (rad + rad*rad + 0x1p-83 + math.Abs(hi)*0x1p-101) * slack

	exp := int64(k) >> stepBits
	step := stepFor(exp)
	scale := pow2(exp - step)
	return Real{y * scale, yLo * scale, rad * scale, scaleOf(step)}
}

// Log returns the natural logarithm of x.
//
//	ln(a ± r) ⊆ ln a ± ln(1 + r/(a-r))
func (x Real) Log() Real {
	least := x.least()
	if !(least > 0 && least <= maxScale) || x.hi < 0 {
		return special(x, x, math.Log(x.hi), x.straddles())
	}
	rad := 0.0
	if x.rad != 0 {
		rad = x.rad/least + 0x1p-1000 // the quotient may underflow
	}
	if rad > 0x1p-10 {
		rad = math.Log1p(rad) * slack
	}
	switch m := x.rerun(); {
	case m == nil && magnitude(x.exp()) < 1<<40:
		return logNarrow(x.hi, x.lo, x.exp(), rad)
	case m != nil && !x.wide():
		return m.log(x)
	default:
		return m.lift(logNarrow(x.hi, x.lo, 0, rad).Add(ln2.Times(I(x.exp()))))
	}
}

// nearestStep returns the k for which 2^(k/steps) is closest to f > 0, and its
// reciprocal as a power of two times an entry of the table.
func nearestStep(f float64) (k int64, scale float64, power *struct{ hi, lo float64 }) {
	bits := math.Float64bits(f)
	twos := int64(bits>>52) - 1023
	j := nearestPower[(bits&(1<<52-1)>>(52-stepBits-2)+1)/2]

	// Dividing by 2^(j/steps) is multiplying by half of 2^(1 - j/steps).
	return twos*steps + int64(j), pow2(-twos - 1), &powers[steps-j]
}

// logNarrow returns ln((hi+lo)×2^exp) ± rad, for hi > 0 and |exp| < 2⁴⁰.
//
// With x = 2^(k/steps) (1+t), ln x = k ln2/steps + ln(1+t) and |t| < 2⁻¹⁰·⁷.
// In the series of ln(1+t), the terms from t³/3 on need only a float64, and
// those after t⁷/7 are below 2⁻⁷⁷|t|. Near 1, k is 0 and t is exact, so the
// error is small relative to the result, as a huge power of x needs.
func logNarrow(hi, lo float64, exp int64, rad float64) Real {
	if lo != 0 {
		rad += 0x1p-1000 // scaling may underflow
	}
	k := 0.0
	if exp != 0 || math.Abs(hi-1) > 0x1p-12 {
		step, scale, power := nearestStep(hi)
		k = float64(exp*steps + step)
		hi, lo = mulDouble(float64(hi*scale), float64(lo*scale), power.hi, power.lo)
	}
	t, tLo := quickTwoSum(hi-1, lo)

	sq, sqLo := twoProd(t, t)
	tail := tLo - (sqLo/2 + t*tLo) + sq*t*((1.0/3-t*(1.0/4))+sq*((1.0/5-t*(1.0/6))+sq*(1.0/7)))
	s, sLo := quickTwoSum(t, -sq/2)
	p, e := twoProd(k, ln2Hi/steps)
	y, yLo := twoSum(p, s)
	y, yLo = quickTwoSum(y, yLo+((e+k*(ln2Lo/steps))+(sLo+tail)))

	rad += math.Abs(t)*0x1p-71 + math.Abs(y)*0x1p-100
	if k != 0 {
		rad += tableErr
	}
	if rad *= slack; inScale(math.Abs(y) + rad) {
		return Real{hi: y, lo: yLo, rad: rad}
	}
	return ball(y, yLo, rad, 0)
}
