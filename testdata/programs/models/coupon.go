package models

import "github.com/liftgen/liftgen/rt"
import "math"

//lift:gen Coupon
func coupon(n, draws int) float64 {
	t := 0.0
	for s := range rt.Subsets(n) {
		sign := 1.0
		for range s.All() {
			sign = -sign
		}
		t += sign * math.Pow(1-float64(s.Len())/float64(n), float64(draws))
	}
	return t
}
