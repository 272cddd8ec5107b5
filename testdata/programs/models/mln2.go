package models

import "github.com/liftgen/liftgen/rt"
import "math"

//lift:gen Cancer
func cancer(n, bob int, w float64) float64 {
	num, den := 0.0, 0.0
	for s := range rt.Subsets(n) {
		for c := range rt.Subsets(n) {
			wt := 1.0
			for x := range n {
				if !s.Has(x) || c.Has(x) {
					wt *= math.Exp(w)
				}
			}
			den += wt
			if c.Has(bob) {
				num += wt
			}
		}
	}
	return num / den
}
