package models

import "github.com/liftgen/liftgen/rt"

//lift:gen Overlap
func overlap(n, a, b int) []float64 {
	d := make([]float64, n+1)
	tot := 0
	for s := range rt.Subsets(n) {
		if s.Len() != a {
			continue
		}
		for t := range rt.Subsets(n) {
			if t.Len() != b {
				continue
			}
			k := 0
			for x := range s.All() {
				if t.Has(x) {
					k++
				}
			}
			d[k]++
			tot++
		}
	}
	for i := range d {
		d[i] /= float64(tot)
	}
	return d
}
