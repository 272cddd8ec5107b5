package prob

import (
	"fmt"
	"math"

	"github.com/liftgen/liftgen/rt/family"
	"github.com/liftgen/liftgen/rt/num"
)

// A component is a Law with its support worked out.
type component struct {
	Law
	family      *family.Family // nil for a point
	bottom, top end            // in the order of X, which a negative Scale makes the reverse of Z's
}

// An end is where a support stops.
type end struct {
	x float64
	z float64 // NaN if the end is a cut through a density, which is exactly at x
}

// newComponent returns the component for l. It panics if there can be none.
func newComponent(l Law) *component {
	if !isFinite(l.Shift) {
		l.invalid("its Shift is not finite")
	}
	if l.isPoint() {
		return point(l.Shift)
	}
	c := &component{Law: l, family: family.Named(l.Family)}
	switch {
	case c.family == nil:
		l.invalid("there is no such family")
	case len(l.Params) != len(c.family.Params):
		l.invalid("it has the wrong number of Params")
	case !isFinite(l.Scale):
		l.invalid("its Scale is not finite")
	case !(l.Min <= l.Max):
		l.invalid("its Min is not at most its Max")
	}

	lo, hi := c.natural()
	if l.Scale < 0 {
		lo, hi = hi, lo
	}
	c.bottom, c.top = end{c.at(lo), lo}, end{c.at(hi), hi}
	if l.Min > c.bottom.x {
		c.bottom = c.cut(c.bottom, l.Min, +1)
	}
	if l.Max < c.top.x {
		c.top = c.cut(c.top, l.Max, -1)
	}
	switch {
	case c.bottom.x > c.top.x, c.bottom.x == c.top.x && !isFinite(c.top.x):
		l.invalid("it has no mass from Min to Max")
	case c.bottom.x == c.top.x && c.discrete():
		return point(c.top.x)
	}
	return c
}

func point(x float64) *component {
	return &component{Law: Law{Family: "Point", Shift: x}, bottom: end{x, 0}, top: end{x, 0}}
}

func (l Law) invalid(why string) { panic(fmt.Sprintf("prob: %v is not a distribution: %s", l, why)) }

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func (c *component) discrete() bool { return c.family == nil || c.family.Discrete() }

// natural returns the support of Z before truncation, which the parameters of a
// discrete family can narrow.
func (c *component) natural() (lo, hi float64) {
	switch p := c.Params; {
	case c.Family == "Poisson" && p[0] == 0,
		c.Family == "Binomial" && p[1] == 0,
		c.Family == "NegativeBinomial" && (p[0] == 0 || p[1] == 0):
		return 0, 0
	case c.Family == "Binomial" && p[1] == 1:
		return p[0], p[0]
	case c.Family == "Binomial":
		return 0, p[0]
	}
	return c.family.Min, c.family.Max
}

// at returns X for a value of Z.
func (c *component) at(z float64) float64 { return math.FMA(c.Scale, z, c.Shift) }

// near reports whether x is c.at(z), but for the rounding of x, Shift and Scale.
func (c *component) near(x, z float64) bool {
	const few = 0x1p-51 // units in the last place
	return isFinite(z) && math.Abs(x-c.at(z)) <= few*(math.Abs(c.Shift)+math.Abs(c.Scale*z))
}

// cut returns the end e, moved to x. The support lies in the given direction.
func (c *component) cut(e end, x, direction float64) end {
	switch {
	case c.discrete():
		z := c.index(x, direction)
		return end{c.at(z), z}
	case c.near(x, e.z): // beside a pole, the last bit can hold most of the mass
		return end{x, e.z}
	}
	return end{x, math.NaN()}
}

// index returns the whole z for which c.at(z) is x, or failing that is next to x in
// the given direction.
func (c *component) index(x, direction float64) float64 {
	z := math.Round((x - c.Shift) / c.Scale)
	if c.hits(x, z) || (c.at(z)-x)*direction > 0 {
		return z
	}
	return z + math.Copysign(1, direction*c.Scale)
}

// hits reports whether x stands for the whole number z. Whole values have no
// rounding to allow for.
func (c *component) hits(x, z float64) bool {
	whole := c.Shift == math.Round(c.Shift) && c.Scale == math.Round(c.Scale)
	return x == c.at(z) || !whole && c.near(x, z)
}

// atom returns the value of Z for x, if x has positive probability.
func (c *component) atom(x float64) (z float64, ok bool) {
	if c.family == nil || !c.discrete() || !isFinite(x) {
		return 0, c.family == nil && x == c.Shift
	}
	z = c.index(x, -1)
	return z, c.hits(x, z) && c.bottom.x <= c.at(z) && c.at(z) <= c.top.x
}

// floor returns the greatest value that X takes up to x, or -Inf if there is none.
// A density does not take the lower end of its support.
func (c *component) floor(x float64) float64 {
	if x >= c.top.x {
		return c.top.x
	}
	if c.family != nil && c.discrete() {
		x = c.at(c.index(x, -1))
	}
	if x < c.bottom.x || x == c.bottom.x && !c.discrete() {
		return math.Inf(-1)
	}
	return x
}

// next returns the least value that X takes above x, or +Inf if there is none.
func (c *component) next(x float64) float64 {
	switch floor := c.floor(x); {
	case floor == c.top.x:
		return math.Inf(1)
	case !c.discrete():
		return math.Nextafter(max(x, c.bottom.x), math.Inf(1))
	case math.IsInf(floor, -1):
		return max(c.bottom.x, -math.MaxFloat64)
	}
	return max(c.at(c.index(x, -1)+math.Copysign(1, c.Scale)), math.Nextafter(x, math.Inf(1)))
}

// The rest is ball arithmetic, for one pass of a Run.

func (c *component) params(r *num.Run) []num.Real {
	params := make([]num.Real, len(c.Params))
	for i, p := range c.Params {
		params[i] = r.Real(p)
	}
	return params
}

// z returns the value of Z at e.
func (c *component) z(r *num.Run, e end) num.Real {
	if !math.IsNaN(e.z) {
		return r.Real(e.z)
	}
	return r.Real(e.x).Sub(r.Real(c.Shift)).Quo(r.Real(c.Scale))
}

// integral returns that of zᵐ times the kernel, between two ends.
func (c *component) integral(r *num.Run, m int, from, to end) num.Real {
	if c.Scale < 0 {
		from, to = to, from
	}
	return c.family.Integral(r, c.params(r), m, c.z(r, from), c.z(r, to))
}

// total returns the integral of the kernel over the support.
func (c *component) total(r *num.Run) num.Real {
	total := c.integral(r, 0, c.bottom, c.top)
	switch log := total.LogBound(); {
	case math.IsInf(log, -1):
		c.invalid("it has no mass from Min to Max")
	case log < -0x1p60: // no precision would help
		c.invalid("its mass is too small to tell from none")
	case r.IsNaN(total) || !total.Finite():
		c.invalid("its mass is infinite")
	}
	return total
}

// moments returns the mean of X, and its variance if that is wanted.
func (c *component) moments(r *num.Run, both bool) (mean, variance num.Real) {
	if c.family == nil {
		return r.Real(c.Shift), r.Real(0)
	}
	total, scale := c.total(r), r.Real(c.Scale)
	first := c.integral(r, 1, c.bottom, c.top).Quo(total)
	switch {
	case !both:
	case r.IsNaN(first) || !first.Finite():
		variance = first.Abs()
	default: // what cancels here, a rerun restores
		variance = c.integral(r, 2, c.bottom, c.top).Quo(total).Sub(first.Mul(first))
	}
	return first.Mul(scale).Add(r.Real(c.Shift)), variance.Mul(scale).Mul(scale)
}

// tail returns P(X > x) if upper is set, and otherwise P(X ≤ x).
func (c *component) tail(r *num.Run, x float64, upper bool) num.Real {
	x = c.floor(x)
	if none, all := math.IsInf(x, -1), x == c.top.x; none || all {
		if upper == none {
			return r.Real(1)
		}
		return r.Real(0)
	}
	below, above := end{x, math.NaN()}, end{x, math.NaN()}
	if c.discrete() {
		below.z = c.index(x, -1)
		above.z = below.z + math.Copysign(1, c.Scale)
	}
	if upper {
		return c.integral(r, 0, above, c.top).Quo(c.total(r))
	}
	return c.integral(r, 0, c.bottom, below).Quo(c.total(r))
}

// logProb returns the logarithm of the probability of x if c is discrete, and
// otherwise of the density there.
func (c *component) logProb(r *num.Run, x float64) num.Real {
	e, unit := end{x, math.NaN()}, math.Abs(c.Scale)
	switch z, ok := c.atom(x); {
	case ok && c.family == nil:
		return r.Real(0)
	case ok:
		e.z, unit = z, 1
	case c.discrete() || x < c.bottom.x || x > c.top.x:
		return r.Real(math.Inf(-1))
	case x == c.bottom.x:
		e = c.bottom
	case x == c.top.x:
		e = c.top
	}
	return c.family.LogKernel(r, c.params(r), c.z(r, e)).Sub(c.total(r).Mul(r.Real(unit)).Log())
}
