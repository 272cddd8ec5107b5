package models

import "github.com/liftgen/liftgen/rt"

func fact(k int) float64 {
	if k <= 1 {
		return 1
	}
	return float64(k) * fact(k-1)
}

//lift:gen Shapley
func shapley(n, me, q int) float64 {
	t := 0.0
	for s := range rt.Subsets(n) {
		if s.Has(me) {
			continue
		}
		if k := s.Len(); k == q-1 {
			t += fact(k) * fact(n-k-1) / fact(n)
		}
	}
	return t
}
