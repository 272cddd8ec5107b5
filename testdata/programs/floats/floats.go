// Package floats needs more range or more precision than a float64 has.
package floats

import (
	"math"

	"github.com/liftgen/liftgen/rt"
)

// surjections cancels: it is n!/nⁿ, by inclusion and exclusion.
//
//lift:gen Surjections
func surjections(n int) (total float64) {
	for missed := range rt.Subsets(n) {
		sign := 1.0
		for range missed.All() {
			sign = -sign
		}
		total += sign * math.Pow(1-float64(missed.Len())/float64(n), float64(n))
	}
	return total
}

//lift:gen AnyFails // O(log n)
func anyFails(n int, p float64) float64 {
	ok := 1.0
	for range n {
		ok *= 1 - p
	}
	return 1 - ok
}

//lift:gen Tail
func tail(n, k int, p float64) (total float64) {
	for s := range rt.Subsets(n) {
		if s.Len() >= k {
			total += math.Pow(p, float64(s.Len())) * math.Pow(1-p, float64(n-s.Len()))
		}
	}
	return math.Log(total)
}

//lift:gen Balanced
func balanced(n int, beta float64) float64 {
	var z, m float64
	for s := range rt.Subsets(n) {
		spin := float64(2*s.Len() - n)
		w := math.Exp(beta * spin * spin / float64(n+1))
		z += w
		m += w * spin
	}
	return m / z
}

//lift:gen Share // O(n)
func share(n, k int) float64 {
	hits, all := 0, 0
	for s := range rt.Subsets(n) {
		if all++; s.Len() > k {
			hits++
		}
	}
	if all == 0 {
		return 0
	}
	return float64(hits) / float64(all)
}

//lift:gen Rounded
func rounded(n, a int, p float64) (int, float64, bool) {
	sum := 0.0
	for x := range n {
		if x != a {
			sum += p
		}
	}
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return 0, 0, false
	}
	return int(sum), math.Floor(sum) + math.Round(-sum) + math.Hypot(sum, 1) + math.Cos(sum), sum >= 1.5
}
