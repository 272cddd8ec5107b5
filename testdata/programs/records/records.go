// Package records has loops over the subsets of slices of records.
package records

import (
	"math"
	"math/big"

	"github.com/liftgen/liftgen/rt"
)

type Person struct {
	Age     int
	Smokes  bool
	Exposed float64
}

type Member struct {
	Group  string
	Weight int
	Value  float64
}

//lift:gen Outbreak
func outbreak(people []Person, spread float64) (z float64) {
	for sick := range rt.Subsets(len(people)) {
		w := 1.0
		for i, p := range people {
			risk := 0.125
			if p.Smokes {
				risk = 0.25
			}
			if sick.Has(i) {
				w *= risk
			} else {
				w *= 1 - risk
			}
		}
		z += w * math.Pow(spread, float64(sick.Len()*sick.Len()))
	}
	return z
}

//lift:gen Mixing
func mixing(people []Person) *big.Int {
	total := new(big.Int)
	for s := range rt.Subsets(len(people)) {
		w := big.NewInt(1)
		for x := range s.All() {
			for y := range s.All() {
				if people[x].Smokes && !people[y].Smokes {
					w.Mul(w, big.NewInt(2))
				}
			}
		}
		total.Add(total, w)
	}
	return total
}

//lift:gen Coupled
func coupled(kind []bool, j [2][2]float64) (z float64) {
	index := func(b bool) int {
		if b {
			return 1
		}
		return 0
	}
	for up := range rt.Subsets(len(kind)) {
		energy := 0.0
		for x := range up.All() {
			for y := range up.All() {
				if x != y {
					energy += j[index(kind[x])][index(kind[y])]
				}
			}
		}
		z += math.Exp(-energy)
	}
	return z
}

//lift:gen DataLoss
func dataLoss(racks int, rackOf []int, need int, p float64) (lost float64) {
	for dark := range rt.Subsets(racks) {
		w := math.Pow(p, float64(dark.Len())) * math.Pow(1-p, float64(racks-dark.Len()))
		alive := 0
		for _, rack := range rackOf {
			if !dark.Has(rack) {
				alive++
			}
		}
		if alive < need {
			lost += w
		}
	}
	return lost
}

//lift:gen Expected
func expected(people []Person) (mean float64) {
	for sick := range rt.Subsets(len(people)) {
		w, years := 1.0, 0
		for i := range people {
			if p := &people[i]; sick.Has(i) {
				w *= p.Exposed
				years += p.Age
			} else {
				w *= 1 - p.Exposed
			}
		}
		mean += w * float64(years)
	}
	return mean
}

//lift:gen HowMany
func howMany(chance []float64) []float64 {
	pmf := make([]float64, len(chance)+1)
	for s := range rt.Subsets(len(chance)) {
		w := 1.0
		for i, p := range chance {
			if !s.Has(i) {
				p = 1 - p
			}
			w *= p
		}
		pmf[s.Len()] += w
	}
	return pmf
}

//lift:gen Committees
func committees(people []Person, size int) (n int) {
	for c := range rt.Combinations(len(people), size) {
		smokers, elder := 0, false
		for i := range c.All() {
			if people[i].Smokes {
				smokers++
			}
			elder = elder || people[i].Age > 1
		}
		if elder && 2*smokers <= size {
			n++
		}
	}
	return n
}

//lift:gen Leader
func leader(chance []float64, who int) float64 {
	var yes, all float64
	for s := range rt.Subsets(len(chance)) {
		w := 1.0
		for i := range s.All() {
			w *= chance[i]
		}
		if s.Len() >= 2 {
			all += w
			if s.Has(who) {
				yes += w
			}
		}
	}
	return yes / all
}

//lift:gen Halves
func halves(weight []int) (n int) {
	mid := len(weight) / 2
	for s := range rt.Subsets(len(weight)) {
		left, right := 0, 0
		for i, w := range weight[:mid] {
			if s.Has(i) {
				left += w
			}
		}
		for i, w := range weight[mid:] {
			if s.Has(mid + i) {
				right += w
			}
		}
		if left == right {
			n++
		}
	}
	return n
}

//lift:gen Priced
func priced(sku []string, price map[string]int, budget int) (n int) {
	for s := range rt.Subsets(len(sku)) {
		cost := 0
		for i := range s.All() {
			cost += price[sku[i]]
		}
		if cost <= budget {
			n++
		}
	}
	return n
}

//lift:gen AnySmoker
func anySmoker(n int, people []Person) (count int) {
	for s := range rt.Subsets(min(n, len(people))) {
		found := false
		for x := range s.All() {
			found = found || people[x].Smokes
		}
		if found {
			count++
		}
	}
	return count
}

//lift:gen Colleagues
func colleagues(ps []Member) (z float64) {
	for s := range rt.Subsets(len(ps)) {
		w := 1.0
		for i, p := range ps {
			for j, q := range ps {
				if i < j && p.Group == q.Group && s.Has(i) && s.Has(j) {
					w *= 0.5
				}
			}
		}
		z += w
	}
	return
}

//lift:gen Dearest
func dearest(ps []Member) (best float64) {
	for s := range rt.Subsets(len(ps)) {
		v, w := 0.0, 0
		for i := range s.All() {
			v += ps[i].Value
			w += ps[i].Weight
		}
		if w <= 10 {
			best = math.Max(best, v)
		}
	}
	return
}

//lift:gen Cuts
func cuts(n int, edge [][2]int) (c int) {
	for s := range rt.Subsets(n) {
		for _, e := range edge {
			if s.Has(e[0]) != s.Has(e[1]) {
				c++
			}
		}
	}
	return
}

//lift:gen Narrow
func narrow(w []int) (c int) {
	for s := range rt.Subsets(len(w)) {
		lo, hi := 100, -100
		for x := range s.All() {
			lo = min(lo, w[x])
			hi = max(hi, w[x])
		}
		if s.Len() > 0 && hi-lo <= 2 {
			c++
		}
	}
	return
}
