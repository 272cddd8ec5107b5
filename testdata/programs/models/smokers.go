package models

import "github.com/liftgen/liftgen/rt"
import "math"

//lift:gen Smokers
func smokers(n int, w, v float64) float64 {
	z := 0.0
	for s := range rt.Subsets(n) {
		e := 0.0
		for x := range n {
			if s.Has(x) {
				e += v
			}
			for y := range n {
				if x != y && s.Has(x) == s.Has(y) {
					e += w
				}
			}
		}
		z += math.Exp(e)
	}
	return math.Log(z)
}
