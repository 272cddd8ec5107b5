package main

import "github.com/liftgen/liftgen/rt"

//go:generate go run ../../cmd/liftgen -test

// bobSick is the chance that Bob is sick, given that Alice is not. The disease
// is as likely infectious as not, and being healthy weighs less if it is.
//
//lift:gen BobSick
func bobSick(n, alice, bob int) float64 {
	var total, hit float64
	for _, healthy := range []float64{9, 4} {
		for sick := range rt.Subsets(n) {
			if sick.Has(alice) {
				continue
			}
			w := 1.0
			for x := range n {
				if !sick.Has(x) {
					w *= healthy
				}
			}
			total += w
			if sick.Has(bob) {
				hit += w
			}
		}
	}
	return hit / total
}
