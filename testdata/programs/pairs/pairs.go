// Package pairs has loops over pairs of records: joins, orders and sweeps.
package pairs

import (
	"cmp"
	"math"
	"strings"
)

type Order struct {
	Customer string
	Cents    int
}

type Customer struct {
	Name string
	VIP  bool
}

type Member struct {
	Group  string
	Weight int
	Value  float64
}

//lift:gen Revenue // O(len(customers) + len(orders))
func revenue(orders []Order, customers []Customer) (cents int) {
	for _, c := range customers {
		if !c.VIP {
			continue
		}
		for _, o := range orders {
			if o.Customer == c.Name {
				cents += o.Cents
			}
		}
	}
	return cents
}

//lift:gen HasDuplicate // O(len(names))
func hasDuplicate(names []string) bool {
	for i, a := range names {
		for _, b := range names[i+1:] {
			if a == b {
				return true
			}
		}
	}
	return false
}

//lift:gen FoldedDuplicates // O(len(names))
func foldedDuplicates(names []string) (n int) {
	for i := range names {
		for j := range i {
			if strings.ToLower(names[i]) == strings.ToLower(names[j]) {
				n++
			}
		}
	}
	return n
}

//lift:gen TwoSum // O(len(xs))
func twoSum(xs []int32, target int32) (n int) {
	for i := 0; i < len(xs); i++ {
		for j := i + 1; j < len(xs); j++ {
			if int(xs[i])+int(xs[j]) == int(target) {
				n++
			}
		}
	}
	return n
}

//lift:gen Gini // O(len(income)·log len(income))
func gini(income []float64) float64 {
	var gaps, total float64
	for _, a := range income {
		total += a
		for _, b := range income {
			gaps += math.Abs(a - b)
		}
	}
	return gaps / (2 * float64(len(income)) * total)
}

type Point struct{ X, Y float64 }

//lift:gen Kendall // O(len(ps)·log len(ps))
func kendall(ps []Point) (tau int) {
	for i, p := range ps {
		for _, q := range ps[:i] {
			switch d := (p.X - q.X) * (p.Y - q.Y); {
			case d > 0:
				tau++
			case d < 0:
				tau--
			}
		}
	}
	return tau
}

//lift:gen KendallBySigns // O(len(xs)·log len(xs))
func kendallBySigns(xs, ys []int) (tau int) {
	for i := range xs {
		for j := i + 1; j < len(xs); j++ {
			tau += cmp.Compare(xs[i], xs[j]) * cmp.Compare(ys[i], ys[j])
		}
	}
	return tau
}

//lift:gen Undominated // O(len(ps)·log len(ps))
func undominated(ps []Point) (n int) {
outer:
	for _, p := range ps {
		for _, q := range ps {
			if q.X > p.X && q.Y > p.Y {
				continue outer
			}
		}
		n++
	}
	return n
}

//lift:gen Ranks // O(len(score)·log len(score))
func ranks(score []float64) []int {
	rank := make([]int, len(score))
	for i, s := range score {
		for _, other := range score {
			if other > s {
				rank[i]++
			}
		}
	}
	return rank
}

type Span struct{ From, To int }

//lift:gen Overlaps
func overlaps(spans []Span) (n int) {
	for i, a := range spans {
		for j, b := range spans {
			if i != j && a.From < b.To && b.From < a.To {
				n++
			}
		}
	}
	return n
}

//lift:gen Near
func near(at []int, reach int) (n int) {
	for _, a := range at {
		for _, b := range at {
			if d := a - b; -reach <= d && d <= reach {
				n++
			}
		}
	}
	return n
}

//lift:gen BestTrade // O(len(price))
func bestTrade(price []int) (gain int) {
	for sell := range price {
		for buy := range sell {
			gain = max(gain, price[sell]-price[buy])
		}
	}
	return gain
}

//lift:gen Spread // O(len(xs))
func spread(xs []float64) (sum float64) {
	for _, a := range xs {
		for _, b := range xs {
			sum += (a - b) * (a - b)
		}
	}
	return sum
}

//lift:gen Mode // O(len(votes))
func mode(votes []string) (most int) {
	for _, v := range votes {
		n := 0
		for _, w := range votes {
			if v == w {
				n++
			}
		}
		most = max(most, n)
	}
	return most
}

//lift:gen Distinct // O(len(xs))
func distinct(xs []float64) (n int) {
	for i, x := range xs {
		seen := false
		for _, y := range xs[:i] {
			seen = seen || x == y
		}
		if !seen {
			n++
		}
	}
	return n
}

//lift:gen MannWhitney
func mannWhitney(a, b []float64) (u float64) {
	for _, x := range a {
		for _, y := range b {
			if x > y {
				u++
			} else if x == y {
				u += 0.5
			}
		}
	}
	return u
}

//lift:gen Peaks
func peaks(h []int) (n int) {
	for j := range h {
		for i := range j {
			for k := j + 1; k < len(h); k++ {
				if h[i] < h[j] && h[k] < h[j] {
					n++
				}
			}
		}
	}
	return n
}

//lift:gen SamePlace // O(len(ps))
func samePlace(ps []Span) (n int) {
	for i := range ps {
		for j := range ps {
			if i < j && ps[i] == ps[j] {
				n++
			}
		}
	}
	return n
}

//lift:gen Affinity
func affinity(kind []uint8, table *[256][256]float64) (sum float64) {
	for i, a := range kind {
		for j, b := range kind {
			if i != j {
				sum += table[a][b]
			}
		}
	}
	return sum
}

//lift:gen SmallerSum // O(len(xs)·log len(xs))
func smallerSum(xs []int) (sum int) {
	for i, a := range xs {
		for _, b := range xs[:i] {
			sum += min(a, b)
		}
	}
	return sum
}

//lift:gen Dearest // O(len(customers) + len(orders))
func dearest(orders []Order, customers []Customer) (sum int) {
	for _, c := range customers {
		most := -1
		for _, o := range orders {
			if o.Customer == c.Name && o.Cents > most {
				most = o.Cents
			}
		}
		sum += most
	}
	return sum
}

//lift:gen Closest // O(len(xs)·log len(xs))
func closest(xs []int) int {
	gap := math.MaxInt
	for _, a := range xs {
		for _, b := range xs {
			if a < b {
				gap = min(gap, b-a)
			}
		}
	}
	return gap
}

//lift:gen Concordance // O(len(t)·log len(t))
func concordance(t []float64, e []bool, r []float64) float64 {
	var c, d float64
	for i := range t {
		for j := range t {
			if e[i] && t[i] < t[j] {
				d++
				if r[i] > r[j] {
					c++
				} else if r[i] == r[j] {
					c += .5
				}
			}
		}
	}
	return c / d
}

//lift:gen RisingTriples // O(len(x)·log len(x))
func risingTriples(x []int) (c int) {
	for i := range x {
		for j := i + 1; j < len(x); j++ {
			for k := j + 1; k < len(x); k++ {
				if x[i] < x[j] && x[j] < x[k] {
					c++
				}
			}
		}
	}
	return
}

//lift:gen Congruent // O(len(x))
func congruent(x []int, k int) (c int) {
	for i := range x {
		for j := range i {
			if (x[i]+x[j])%k == 0 {
				c++
			}
		}
	}
	return
}

//lift:gen GroupMeans // O(len(ps))
func groupMeans(ps []Member) []float64 {
	r := make([]float64, len(ps))
	for i, p := range ps {
		n := 0
		for _, q := range ps {
			if p.Group == q.Group {
				r[i] += q.Value
				n++
			}
		}
		r[i] /= float64(n)
	}
	return r
}

//lift:gen Kolmogorov
func kolmogorov(a, b []float64) (d float64) {
	for _, x := range a {
		n, m := 0, 0
		for _, y := range a {
			if y <= x {
				n++
			}
		}
		for _, y := range b {
			if y <= x {
				m++
			}
		}
		d = max(d, math.Abs(float64(n)/float64(len(a))-float64(m)/float64(len(b))))
	}
	return
}

//lift:gen NearbyRepeats
func nearbyRepeats(x []int, w int) (c int) {
	for i := range x {
		for j := i + 1; j < len(x) && j <= i+w; j++ {
			if x[i] == x[j] {
				c++
			}
		}
	}
	return
}

//lift:gen Singles
func singles(x []float32) (c int) {
	for i := range x {
		for j := range i {
			if x[i] < x[j] {
				c++
			}
		}
	}
	return
}

//lift:gen Inversions
func inversions[T cmp.Ordered](x []T) (c int) {
	for i := range x {
		for j := range i {
			if x[i] < x[j] {
				c++
			}
		}
	}
	return
}

//lift:gen Hinge // O(len(x)·log len(x))
func hinge(x []float64) (c float64) {
	for i := range x {
		for j := range x {
			c += max(0, x[i]-x[j])
		}
	}
	return
}

//lift:gen FirstRepeat // O(len(x))
func firstRepeat(x []int) (i, j int) {
	for i := range x {
		for j := range i {
			if x[i] == x[j] {
				return i, j
			}
		}
	}
	return -1, -1
}

//lift:gen Conflicts // O(len(keys))
func conflicts(keys, values []int) bool {
	for i := range keys {
		for j := i + 1; j < len(keys); j++ {
			if keys[i] == keys[j] && values[i] != values[j] {
				return true
			}
		}
	}
	return false
}

//lift:gen Drops // O(len(xs)·log len(xs))
func drops(xs []int, gap int) (n int) {
	for i := range xs {
		for j := i + gap; j < len(xs); j++ {
			if xs[i] > 2*xs[j] {
				n++
			}
		}
	}
	return n
}

//lift:gen Rally // O(len(price))
func rally(price []float64) (gain float64) {
	for i, buy := range price {
		for _, sell := range price[i+1:] {
			if sell-buy > gain {
				gain = sell - buy
			}
		}
	}
	return gain
}

func at[S []byte | string](s S, i int) byte { return s[i] }

//lift:gen SharedBytes
func sharedBytes(a []byte, b string) (n int) {
	for i := range len(a) {
		for j := range len(b) {
			if at(a, i) == at(b, j) {
				n++
			}
		}
	}
	return n
}
