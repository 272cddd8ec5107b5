// Package colourings counts the ways to colour a triangular prism so that no
// edge joins two vertices of one colour. Its twin is the chromatic polynomial.
package colourings

import "math/big"

//go:generate go run ../../cmd/liftgen -test

//lift:gen Prism
func prism(colours int) *big.Int {
	total, one := new(big.Int), big.NewInt(1)
	for a := range colours {
		for b := range colours {
			for c := range colours {
				if a == b || b == c || c == a {
					continue
				}
				for d := range colours {
					for e := range colours {
						for f := range colours {
							if d != e && e != f && f != d && a != d && b != e && c != f {
								total.Add(total, one)
							}
						}
					}
				}
			}
		}
	}
	return total
}
