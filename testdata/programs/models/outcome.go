package models

import "github.com/liftgen/liftgen/rt"
import "math"
import "cmp"

type Tally struct{ Win, Tie, Lose float64 }

//lift:gen Election
func election(n, m int, p float64) Tally {
	var t Tally
	for a := range rt.Subsets(n) {
		for b := range rt.Subsets(m) {
			w := math.Pow(p, float64(a.Len()+b.Len())) * math.Pow(1-p, float64(n+m-a.Len()-b.Len()))
			switch cmp.Compare(a.Len(), b.Len()) {
			case 1:
				t.Win += w
			case 0:
				t.Tie += w
			default:
				t.Lose += w
			}
		}
	}
	return t
}
