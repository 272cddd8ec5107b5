package models

import "github.com/liftgen/liftgen/rt"
import "math/big"

//lift:gen Banzhaf
func banzhaf(n, voter, quota int) *big.Rat {
	sw, all := new(big.Int), new(big.Int)
	one := big.NewInt(1)
	for c := range rt.Subsets(n) {
		all.Add(all, one)
		if c.Has(voter) && c.Len() >= quota && c.Len()-1 < quota {
			sw.Add(sw, one)
		}
	}
	return new(big.Rat).SetFrac(sw, all)
}
