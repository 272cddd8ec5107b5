package bench

import "github.com/liftgen/liftgen/rt"

func chanceOf(down rt.Set, failure []float64) float64 {
	p := 1.0
	for node, f := range failure {
		if !down.Has(node) {
			f = 1 - f
		}
		p *= f
	}
	return p
}

//lift:gen Outage
func outage(failure []float64, most int) (lost float64) {
	for down := range rt.Subsets(len(failure)) {
		if down.Len() > most {
			lost += chanceOf(down, failure)
		}
	}
	return lost
}

//lift:gen Blame
func blame(failure []float64, most int) []float64 {
	lost := make([]float64, len(failure))
	for down := range rt.Subsets(len(failure)) {
		if down.Len() > most {
			for node := range down.All() {
				lost[node] += chanceOf(down, failure)
			}
		}
	}
	return lost
}
