package num

import "math"

// Error-free transformations: each returns a rounded result and exactly what
// the rounding lost. Go may fuse a product into a later sum unless it is
// converted first, so the conversions here are not redundant.

func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	v := sum - a
	return sum, (a - (sum - v)) + (b - v)
}

// quickTwoSum is twoSum for |a| ≥ |b|, or a = 0.
func quickTwoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	return sum, b - (sum - a)
}

// twoProd is exact unless the product is within 2⁵³ of underflow.
func twoProd(a, b float64) (product, lost float64) {
	product = float64(a * b)
	return product, math.FMA(a, b, -product)
}

// mulDouble returns (a+b)(c+d), where |b| ≤ 2⁻⁵³|a| and |d| ≤ 2⁻⁵³|c|, in
// the same form and with a relative error below 2⁻¹⁰².
func mulDouble(a, b, c, d float64) (hi, lo float64) {
	hi, lo = twoProd(a, c)
	return quickTwoSum(hi, lo+(a*d+b*c))
}

// nearestWhole rounds f to an integer, for |f| < 2⁵¹.
func nearestWhole(f float64) float64 {
	const shifter = 0x1.8p52 // a sum with it has no bits left for a fraction
	return float64(f) + shifter - shifter
}

// pow2 returns 2ⁿ, for -1022 ≤ n ≤ 1023.
func pow2(n int64) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// ldexp returns f×2ⁿ for any n.
func ldexp(f float64, n int64) float64 {
	if magnitude(n) <= 1022 {
		return float64(f * pow2(n))
	}
	return math.Ldexp(f, int(min(max(n, -4096), 4096)))
}
