package family

import "github.com/liftgen/liftgen/rt/num"

// Named returns the family with the given name, or nil if there is none.
func Named(name string) *Family {
	for _, f := range Table {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// Discrete reports whether the family's support is the natural numbers.
func (f *Family) Discrete() bool { return f.Ratio != "" }

// LogIntegral returns the logarithm of the integral or sum of the named family's
// kernel from lo to hi, both included.
func LogIntegral(r *num.Run, name string, lo, hi num.Real, params ...num.Real) num.Real {
	f := Named(name)
	if f == nil {
		return num.Decline[num.Real]("there is no family named " + name)
	}
	integral := f.Integral(r, params, 0, lo, hi)
	if !isZero(integral) && integral.LogBound() < bottomless { // no precision would help
		if name == "Normal" {
			if log, ok := remoteNormalLog(r, params, lo, hi); ok {
				return log
			}
		}
		num.TooLarge("a tail of " + name + " is below 2^(-2^60)")
	}
	return integral.Log()
}

func init() {
	for _, f := range Table {
		f.guard()
	}
}

// guard puts what all families share in front of f's functions. Those can then
// count on finite parameters, and on a point or a nonempty range of the support.
func (f *Family) guard() {
	logKernel, integral := f.LogKernel, f.Integral
	f.LogKernel = func(r *num.Run, params []num.Real, z num.Real) num.Real {
		f.check(r, params, z)
		z, ok := f.locate(r, z)
		if !ok {
			return r.Real(-inf)
		}
		return logKernel(r, params, z)
	}
	f.Integral = func(r *num.Run, params []num.Real, m int, lo, hi num.Real) num.Real {
		f.check(r, params, lo, hi)
		require(0 <= m && m <= 2, "a moment is not of order 0, 1 or 2")
		lo, hi, ok := f.clip(r, lo, hi)
		if !ok {
			return r.Real(0)
		}
		return integral(r, params, m, lo, hi)
	}
}

func (f *Family) check(r *num.Run, params []num.Real, points ...num.Real) {
	if len(params) != len(f.Params) {
		trap(f.Name + " has the wrong number of parameters")
	}
	for i, p := range params {
		if !finite(r, p) {
			trap(f.Name + "'s " + f.Params[i].Name + " is not finite")
		}
	}
	for _, z := range points {
		require(!r.IsNaN(z), "a point or a bound of a distribution is NaN")
	}
}

// locate reports whether z is in the support. It makes z exact if that is whole
// or an end, as a ball around a pole would never narrow to an answer.
func (f *Family) locate(r *num.Run, z num.Real) (_ num.Real, ok bool) {
	if !z.Finite() {
		return z, false
	}
	lo, hi := r.Real(f.Min), r.Real(f.Max)
	switch {
	case r.LessEq(z, lo):
		return lo, r.Equal(z, lo)
	case r.LessEq(hi, z):
		return hi, r.Equal(z, hi)
	case f.Discrete():
		whole := r.Floor(z)
		return whole, r.Equal(z, whole)
	}
	return z, true
}

// clip returns the part of [lo, hi] in the support, and whether it can have mass.
func (f *Family) clip(r *num.Run, lo, hi num.Real) (_, _ num.Real, ok bool) {
	if end := r.Real(f.Min); r.LessEq(lo, end) {
		lo = end
	}
	if end := r.Real(f.Max); r.LessEq(end, hi) {
		hi = end
	}
	if !f.Discrete() {
		return lo, hi, r.Less(lo, hi)
	}
	lo, hi = r.Floor(lo.Neg()).Neg(), r.Floor(hi)
	return lo, hi, lo.Finite() && r.LessEq(lo, hi)
}
