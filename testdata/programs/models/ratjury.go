package models

import "github.com/liftgen/liftgen/rt"
import "math/big"

//lift:gen RatJury
func ratJury(n int, p *big.Rat) *big.Rat {
	q := new(big.Rat).Sub(big.NewRat(1, 1), p)
	t := new(big.Rat)
	w := new(big.Rat)
	for s := range rt.Subsets(n) {
		w.SetInt64(1)
		for x := range n {
			if s.Has(x) {
				w.Mul(w, p)
			} else {
				w.Mul(w, q)
			}
		}
		if 2*s.Len() > n {
			t.Add(t, w)
		}
	}
	return t
}
