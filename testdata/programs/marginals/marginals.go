// Package marginals asks for every individual's marginal at once, and probes filters.
package marginals

import (
	"cmp"
	"math"
	"math/big"

	"github.com/liftgen/liftgen/rt"
)

//lift:gen Blame // O(len(fail)·sums)
func blame(fail []float64, tolerated int) []float64 {
	posterior, z := make([]float64, len(fail)), 0.0
	for down := range rt.Subsets(len(fail)) {
		if down.Len() <= tolerated {
			continue
		}
		w := 1.0
		for x, p := range fail {
			if down.Has(x) {
				w *= p
			} else {
				w *= 1 - p
			}
		}
		z += w
		for x := range down.All() {
			posterior[x] += w
		}
	}
	for x := range posterior {
		posterior[x] /= z
	}
	return posterior
}

//lift:gen Independent // O(len(odds))
func independent(odds []float64) []float64 {
	mean := make([]float64, len(odds))
	for s := range rt.Subsets(len(odds)) {
		w := 1.0
		for x := range s.All() {
			w *= odds[x]
		}
		for x := range odds {
			if s.Has(x) {
				mean[x] += w
			} else {
				mean[x] -= w
			}
		}
	}
	return mean
}

//lift:gen Chain // O(len(field))
func chain(field []float64, coupling float64) []float64 {
	up := make([]float64, len(field))
	for s := range rt.Subsets(len(field)) {
		energy := 0.0
		for x, h := range field {
			if s.Has(x) {
				energy += h
			}
			if s.Has(x) == s.Has((x+1)%len(field)) {
				energy += coupling
			}
		}
		for x := range s.All() {
			up[x] += math.Exp(energy) * float64(s.Len())
		}
	}
	return up
}

//lift:gen Packed // O(len(size)·sums)
func packed(size []int, room int) []*big.Int {
	ways := make([]*big.Int, len(size))
	for x := range ways {
		ways[x] = new(big.Int)
	}
	for s := range rt.Subsets(len(size)) {
		used := 0
		for x := range s.All() {
			used += 3 * size[x]
		}
		if used <= room {
			for x := range s.All() {
				ways[x].Add(ways[x], big.NewInt(1))
			}
		}
	}
	return ways
}

//lift:gen Faces // O(len(bias)·sides·sums)
func faces(bias []float64, sides, total int) (table [][]float64, mean []float64) {
	table, mean = make([][]float64, len(bias)), make([]float64, len(bias))
	for d := range table {
		table[d] = make([]float64, sides)
	}
	for roll := range rt.Assignments(len(bias), sides) {
		sum, w := 0, 1.0
		for d, b := range bias {
			sum += roll.At(d)
			w *= 1 + b*float64(roll.At(d))
		}
		if sum != total {
			continue
		}
		for d := range bias {
			table[d][roll.At(d)] += w
			mean[d] += w * float64(roll.At(d))
		}
	}
	return table, mean
}

//lift:gen Infected // O(n + len(known) + (len(known)+n)·groups)
func infected(n int, known map[int]bool, pull float64) map[int]float64 {
	weight := map[int]float64{}
worlds:
	for sick := range rt.Subsets(n) {
		for x, is := range known {
			if sick.Has(x) != is {
				continue worlds
			}
		}
		for x := range sick.All() {
			weight[x] += math.Exp(pull * float64(sick.Len()*sick.Len()) / 8)
		}
	}
	return weight
}

//lift:gen Named // O(groups·n²)
func named(n, alice, cut int) []float64 {
	weight := make([]float64, n)
	for s := range rt.Subsets(n) {
		early := 0
		for x := range cut {
			if s.Has(x) {
				early++
			}
		}
		for x := range n {
			if s.Has(x) && s.Has(alice) && cmp.Compare(2*early, s.Len()) > 0 {
				weight[x]++
			}
		}
	}
	return weight
}

//lift:gen Bloom // O(inserts²·sums² + sums·log probes)
func bloom(bits, inserts, probes int) float64 {
	hits, all := 0.0, 0.0
	for set := range rt.Assignments(min(inserts, 1000), bits) {
		filter := make([]bool, bits)
		for i := range min(inserts, 1000) {
			filter[set.At(i)] = true
		}
		for probe := range rt.Assignments(min(probes, 3), bits) {
			all++
			found := true
			for j := range min(probes, 3) {
				found = found && filter[probe.At(j)]
			}
			if found {
				hits++
			}
		}
	}
	return hits / all
}

//lift:gen Probed // O(n²·sums² + sums²·log size)
func probed(n, m int) (hits int) {
	for f := range rt.Assignments(n+2, min(m, 4)) {
		filter := map[int]bool{}
		for i := range n {
			filter[f.At(i)] = true
		}
		for j := n; j < n+2; j++ {
			if !filter[f.At(j)] {
				break
			} else if j == n+1 {
				hits++
			}
		}
	}
	return hits
}

//lift:gen EarlyClash // O(n²·sums² + log first)
func earlyClash(n, m, first int) (count int) {
	for f := range rt.Assignments(n, m) {
		seen := map[int]bool{}
		for i := range min(first, n) {
			seen[f.At(i)] = true
		}
		if len(seen) < first {
			count++
		}
	}
	return count
}

//lift:gen Sampled // O(n·log n)
func sampled(n, space, cutoff, least int) float64 {
	enough, all := 0.0, 0.0
	for hash := range rt.Assignments(n, space) {
		kept := 0
		for x := range n {
			if hash.At(x) < cutoff {
				kept++
			}
		}
		if all++; kept >= least {
			enough++
		}
	}
	return enough / all
}

//lift:gen Stranded // O(hosts·log shards)
func stranded(hosts, shards int) (total int) {
	for dark := range rt.Subsets(min(hosts, 4)) {
		for home := range rt.Assignments(shards, min(hosts, 4)) {
			lost := 0
			for x := range shards {
				if dark.Has(home.At(x)) {
					lost++
				}
			}
			total += lost * lost
		}
	}
	return total
}

//lift:gen FalsePositive // O(bits² + items²·log items)
func falsePositive(bits, items int) (hits int) {
	const hashes = 2
	items, bits = min(items, 2), min(bits, 4)
	for hash := range rt.Assignments((items+1)*hashes, bits) {
		filter := make([]bool, bits)
		for item := range items {
			for j := range hashes {
				filter[hash.At(item*hashes+j)] = true
			}
		}
		if filter[hash.At(items*hashes)] && filter[hash.At(items*hashes+1)] {
			hits++
		}
	}
	return hits
}
