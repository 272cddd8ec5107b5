package models

import "github.com/liftgen/liftgen/rt"
import "math/big"

//lift:gen Derange
func derange(n int) *big.Int {
	t := new(big.Int)
	for s := range rt.Subsets(n) {
		f := big.NewInt(1)
		for i := 1; i <= n-s.Len(); i++ {
			f.Mul(f, big.NewInt(int64(i)))
		}
		if s.Len()%2 == 1 {
			t.Sub(t, f)
		} else {
			t.Add(t, f)
		}
	}
	return t
}
