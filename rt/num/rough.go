package num

import "math"

// A Quick is an attempt at a short formula in plain float64s, made before
// [Run.Refine]. Its results stand only if [Quick.OK] says so afterwards.
// The zero Quick is ready to use, and nothing in an attempt panics.
type Quick struct{ failed bool }

// A Rough is the ball hi+lo ± rad of a [Quick] attempt. Its methods mirror
// those of [Real]. What it cannot handle, such as overflow or a special case,
// makes lo or rad infinite or NaN, and so too in whatever depends on it.
//
// Only sums have a low part, with |lo| ≤ 2⁻⁵³|hi|. It lets Log and PowInt see
// all of the q in 1-q.
type Rough struct{ hi, lo, rad float64 }

const (
	roundErr = 0x1p-53
	underErr = 0x1p-1000 // covers underflow
)

var hopeless = Rough{rad: math.Inf(1)}

// Real returns f, exactly.
func (*Quick) Real(f float64) Rough { return Rough{hi: f, rad: f * 0} } // NaN unless f is finite

// IntReal returns n as a Rough.
func (*Quick) IntReal(n Int) Rough {
	f := n.rounded()
	if math.Abs(f) < 1<<53 {
		return Rough{hi: f}
	}
	return Rough{hi: f, rad: math.Abs(f) * roundErr}
}

// rounded returns the float64 nearest to x, which may be infinite.
func (x Int) rounded() float64 {
	if x.large == nil {
		return float64(x.small)
	}
	return x.large.nearest()
}

// Float64 returns x. The attempt fails unless that is finite and within 1e-10
// relatively, or exactly 0.
func (q *Quick) Float64(x Rough) float64 {
	if !(x.reach()/resultTolerance-math.Abs(x.hi) <= 0) {
		q.failed = true
	}
	return x.hi
}

// OK reports whether every result of [Quick.Float64] so far is good.
func (q *Quick) OK() bool { return !q.failed }

// reach returns how far x may be from x.hi, up to one rounding.
func (x Rough) reach() float64 { return x.rad + math.Abs(x.lo) }

func (x Rough) isZero() bool { return x.hi == 0 && x.rad == 0 }

// Add returns x+y.
func (x Rough) Add(y Rough) Rough {
	hi, lo := twoSum(x.hi, y.hi)
	rad := x.rad + y.rad
	if x.lo != 0 || y.lo != 0 {
		rad += (math.Abs(lo) + math.Abs(x.lo) + math.Abs(y.lo)) * (2 * roundErr)
		hi, lo = twoSum(hi, lo+(x.lo+y.lo))
	}
	return Rough{hi, lo, rad * slack}
}

// Sub returns x-y.
func (x Rough) Sub(y Rough) Rough { return x.Add(Rough{-y.hi, -y.lo, y.rad}) }

// Neg returns -x.
func (x Rough) Neg() Rough { return Rough{-x.hi, -x.lo, x.rad} }

// Abs returns |x|.
func (x Rough) Abs() Rough {
	if x.hi < 0 {
		return x.Neg()
	}
	return x
}

// Mul returns x×y, by the rule of [Real.Mul].
func (x Rough) Mul(y Rough) Rough {
	z, s := float64(x.hi*y.hi), y.reach()
	rad := math.Abs(x.hi)*s + (math.Abs(y.hi)+s)*x.reach() + math.Abs(z)*roundErr
	if z != 0 || !x.isZero() && !y.isZero() {
		rad += underErr
	}
	return Rough{hi: z, rad: rad * slack}
}

// Times returns the sum of n ≥ 0 copies of x. For n = 0 that is 0, whatever x is.
func (x Rough) Times(n Int) Rough {
	if n.small == 0 {
		return Rough{}
	}
	return x.times(n.rounded())
}

// times returns x×n, where n ≠ 0 is an integer rounded once. The product's
// error is relative, as below the normal range it is exact.
func (x Rough) times(n float64) Rough {
	z := float64(x.hi * n)
	return Rough{hi: z, rad: x.reach()*math.Abs(n*slack) + math.Abs(z)*(4*roundErr)}
}

// least returns a lower bound on x, up to one rounding, if that is positive.
func (x Rough) least() float64 { return x.hi - x.reach()*slack }

// Quo returns x/y, by the rule of [Real.Quo].
func (x Rough) Quo(y Rough) Rough {
	least := y.Abs().least()
	switch {
	case !(least > underErr):
		return hopeless
	case x.isZero():
		return x
	}
	z := x.hi / y.hi
	size := math.Abs(z) + underErr
	return Rough{hi: z, rad: ((x.reach()+size*y.reach()+underErr)/least + size*roundErr + underErr) * slack}
}

// Sqrt returns √x.
//
//	√(a ± r) ⊆ √a ± r/√a
func (x Rough) Sqrt() Rough {
	switch {
	case x.isZero():
		return x
	case !(x.least() > underErr):
		return hopeless
	}
	z := math.Sqrt(x.hi)
	return Rough{hi: z, rad: (x.reach()/z + z*roundErr) * slack}
}

// Exp returns eˣ.
func (x Rough) Exp() Rough { return roughExp(x.hi, x.reach()) }

// roughExp returns e^(a ± r), as [expNarrow] does but in single float64s.
// The terms of eᵗ after t⁴/24 are below 2⁻⁶¹.
func roughExp(a, r float64) Rough {
	switch {
	case !(r <= 1 && a < 700):
		return hopeless
	case a < -700:
		return Rough{rad: underErr}
	}
	k := nearestWhole(a * (steps / math.Ln2))
	t := math.FMA(k, -ln2Hi/steps, a) - k*(ln2Lo/steps)
	power, sq := powers[int64(k)&(steps-1)].hi*pow2(int64(k)>>stepBits), t*t
	z := power * ((1 + t) + sq*((0.5+t*(1.0/6))+sq*(1.0/24)))
	return Rough{hi: z, rad: z * ((r + 8*roundErr) * (slack + r*slack))}
}

// Log returns ln x, as [logNarrow] does but in single float64s.
//
// The terms of ln(1+t) after t⁵/5 are below 2⁻⁵⁶|t|. Each part of the sum errs
// by under 2⁻⁵¹ relatively, and together they are under 16 times the result.
func (x Rough) Log() Rough {
	if !(x.hi > underErr && x.hi < 1/underErr && 2*x.rad < x.hi) {
		return hopeless
	}
	whole, t := 0.0, (x.hi-1)+x.lo
	if t*t > 0x1p-24 {
		k, scale, power := nearestStep(x.hi)
		whole = float64(k) * (math.Ln2 / steps)
		t = math.FMA(x.hi*scale, power.hi, -1) + (x.hi*scale*power.lo + x.lo*scale*power.hi)
	} else if t == 0 && x.rad == 0 {
		return Rough{}
	}
	sq := t * t
	z := (whole + t) + sq*((t*(1.0/3)-0.5)+sq*(t*(1.0/5)-0.25))
	spread := underErr
	if x.rad != 0 {
		spread += x.rad * slack / (x.hi - x.rad)
	}
	return Rough{hi: z, rad: math.Abs(z)*0x1p-47 + spread}
}

// Up to this power, products cost less than a logarithm and an exponential.
const fewProducts = 8

// PowInt returns xⁿ. For n = 0 that is 1, whatever x is.
func (x Rough) PowInt(n Int) Rough {
	switch {
	case n.small == 0:
		return Rough{hi: 1}
	case n.small > 0 && x.isZero():
		return x
	case uint64(n.small) > fewProducts:
		y := x.Log().times(n.rounded())
		return roughExp(y.hi, y.rad)
	}
	z := x
	for range n.small - 1 {
		z = z.Mul(x)
	}
	return z
}

// Min returns the lesser of x and y. If the balls overlap, that is as close to
// the lesser hi as the wider ball is to its own.
func (x Rough) Min(y Rough) Rough {
	r, s := x.reach(), y.reach()
	switch gap := (r + s) * slack; {
	case y.hi-x.hi > gap:
		return x
	case x.hi-y.hi > gap:
		return y
	}
	return Rough{hi: min(x.hi, y.hi), rad: max(r, s) * slack}
}

// Max returns the greater of x and y.
func (x Rough) Max(y Rough) Rough { return x.Neg().Min(y.Neg()).Neg() }
