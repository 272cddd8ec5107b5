// Package keyed uses Go maps as input, as evidence, as scratch space and as results.
package keyed

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/rt"
)

//lift:gen Sizes // O(n)
func sizes(n int, p float64) map[int]float64 {
	dist := map[int]float64{}
	for s := range rt.Subsets(n) {
		dist[s.Len()] += math.Pow(p, float64(s.Len())) * math.Pow(1-p, float64(n-s.Len()))
	}
	return dist
}

//lift:gen Overlaps // O((k+n))
func overlaps(n, k int) map[int]float64 {
	hist, total := make(map[int]float64), 0.0
	for a := range rt.Combinations(n, k) {
		for b := range rt.Combinations(n, k) {
			both := 0
			for x := range n {
				if a.Has(x) && b.Has(x) {
					both++
				}
			}
			hist[both]++
			total++
		}
	}
	for j, ways := range hist {
		hist[j] = ways / total
	}
	return hist
}

//lift:gen SubsetSums // O(len(ways) + len(values)·sums)
func subsetSums(values []int) map[int]*big.Int {
	ways := map[int]*big.Int{}
	for s := range rt.Subsets(len(values)) {
		sum := 0
		for x := range s.All() {
			sum += values[x]
		}
		if ways[sum] == nil {
			ways[sum] = new(big.Int)
		}
		ways[sum].Add(ways[sum], big.NewInt(1))
	}
	return ways
}

//lift:gen Reachable // O(len(sums) + len(values)·sums)
func reachable(values []int) int {
	sums := map[int]struct{}{}
	for s := range rt.Subsets(len(values)) {
		sum := 0
		for x := range s.All() {
			sum += 1000 * values[x]
		}
		sums[sum] = struct{}{}
	}
	return len(sums)
}

//lift:gen Sparse // O(len(ways) + n)
func sparse(n int) map[int]uint64 {
	ways := map[int]uint64{}
	for s := range rt.Subsets(n) {
		ways[1000*s.Len()*s.Len()-7]++
	}
	return ways
}

//lift:gen Entropy // O(len(ways) + dice·sides·sums)
func entropy(dice, sides int) (h float64) {
	ways, all := map[int]float64{}, 0.0
	for roll := range rt.Assignments(dice, sides) {
		sum := 0
		for d := range dice {
			sum += roll.At(d) + 1
		}
		ways[sum]++
		all++
	}
	for _, w := range ways {
		h -= w / all * math.Log(w/all)
	}
	return h
}

type split struct{ left, right int }

//lift:gen Joint // O(len(ways) + n²)
func joint(n, cut int) map[split]int {
	ways := map[split]int{}
	for s := range rt.Subsets(n) {
		var at split
		for x := range s.All() {
			if x < cut {
				at.left++
			} else {
				at.right++
			}
		}
		ways[at]++
	}
	for at := range ways {
		ways[at] *= 1 + at.left
	}
	return ways
}

// Verdicts is a named map.
type Verdicts map[string]float64

//lift:gen Votes // O(len(v) + groups·n)
func votes(n int) Verdicts {
	v := Verdicts{"void": 0}
	for yes := range rt.Subsets(n) {
		switch k := 2 * yes.Len(); {
		case k > n:
			v["passes"]++
		case k == n:
			v["ties"]++
		default:
			v["fails"]++
		}
	}
	return v
}

//lift:gen ByParity // O(len(ways) + n)
func byParity(n, alice int) map[bool]int {
	ways := map[bool]int{}
	for s := range rt.Subsets(n) {
		ways[s.Has(alice) && s.Len()%2 == 0]++
	}
	return ways
}

//lift:gen Shares // O(len(ways) + n)
func shares(n int) map[float64]int {
	ways := map[float64]int{}
	for s := range rt.Subsets(n) {
		ways[float64(s.Len())/4]++
	}
	return ways
}

//lift:gen Evidence // O(len(known) + (len(known)+n))
func evidence(n int, known map[int]bool, pull float64) (mean float64) {
	z := 0.0
	for sick := range rt.Subsets(n) {
		if !agrees(sick, known) {
			continue
		}
		k := float64(sick.Len())
		w := math.Exp(pull * k * k / 8)
		z += w
		mean += w * k
	}
	return mean / z
}

func agrees(s rt.Set, known map[int]bool) bool {
	for x, is := range known {
		if s.Has(x) != is {
			return false
		}
	}
	return true
}

//lift:gen LookedUp // O(len(named) + len(known) + log n)
func lookedUp(n int, known map[int]bool) (count int) {
worlds:
	for s := range rt.Subsets(n) {
		for x := range n {
			if is, ok := known[x]; ok && is != s.Has(x) {
				continue worlds
			}
		}
		count += s.Len()
	}
	return count
}

//lift:gen Pinned // O(len(home) + m·n)
func pinned(n, m int, home map[int]int) (count int) {
	for f := range rt.Assignments(n, m) {
		ok := true
		for x, v := range home {
			ok = ok && f.At(x) == v
		}
		if ok {
			count++
		}
	}
	return count
}

//lift:gen Overrides // O(n·sums)
func overrides(n, quorum int, usual float64, rate map[int]float64) (lost float64) {
	for down := range rt.Subsets(n) {
		w := 1.0
		for x := range n {
			p, ok := rate[x]
			if !ok {
				p = usual
			}
			if !down.Has(x) {
				p = 1 - p
			}
			w *= p
		}
		if n-down.Len() < quorum {
			lost += w
		}
	}
	return lost
}

//lift:gen Stakes // O(n·sums + len(stake))
func stakes(n int, stake map[uint8]int) (majorities int) {
	all := 0
	for v := range maps.Values(stake) {
		all += v
	}
	for s := range rt.Subsets(n) {
		sum := 0
		for who, v := range stake {
			if s.Has(int(who)) {
				sum += v
			}
		}
		if 2*sum > all {
			majorities++
		}
	}
	return majorities
}

//lift:gen Outranks // O(len(score)·log len(score))
func outranks(score map[string]int) (pairs int) {
	for a, x := range score {
		for b, y := range score {
			if a != b && x <= y {
				pairs++
			}
		}
	}
	return pairs
}

//lift:gen Tally // O(len(counts) + len(words))
func tally(words []string) (counts map[string]int, distinct, repeats int) {
	counts = map[string]int{}
	for _, w := range words {
		repeats += counts[w]
		counts[w]++
	}
	return counts, len(counts), repeats
}

//lift:gen Pruned // O(len(left) + len(stock) + len(extra))
func pruned(stock map[string]int, extra map[string]int) (map[string]int, bool) {
	left := map[string]int{}
	maps.Copy(left, stock)
	for k, v := range extra {
		left[k] += v
	}
	for k, v := range left {
		if v <= 0 {
			delete(left, k)
		}
	}
	return left, maps.Equal(left, stock)
}

//lift:gen Rates // O(len(named) + len(weight))
func rates(n int, weight map[float64]int) (sum float64) {
	for x := range n {
		for rate, w := range weight {
			if x != w {
				sum += rate
			}
		}
	}
	return sum
}

//lift:gen Distinct // O(len(ways) + n²·sums²)
func distinct(n, m int) map[int]int {
	ways := map[int]int{}
	for f := range rt.Assignments(n, m) {
		seen := map[int]bool{}
		for i := range n {
			seen[f.At(i)] = true
		}
		ways[len(seen)]++
	}
	return ways
}

//lift:gen FirstSeen // O(n²)
func firstSeen(n, m int) (total int) {
	for f := range rt.Assignments(n, m) {
		seen, kinds := make([]bool, m), 0
		for i := range n {
			if v := f.At(i); !seen[v] {
				seen[v] = true
				kinds++
			}
		}
		total += kinds * kinds
	}
	return total
}

//lift:gen Collides // O(n²)
func collides(n, m int) (count int) {
	for f := range rt.Assignments(n, m) {
		seen := map[int]struct{}{}
		for i := range n {
			if _, dup := seen[f.At(i)]; dup {
				count++
				break
			}
			seen[f.At(i)] = struct{}{}
		}
	}
	return count
}

//lift:gen Overflows // O(n²)
func overflows(n, m, limit int) (count int) {
	for f := range rt.Assignments(n, m) {
		load := map[int]int{}
		for i := range n {
			if load[f.At(i)]++; load[f.At(i)] > limit {
				count++
				break
			}
		}
	}
	return count
}

//lift:gen Fullest // O(n²·sums²)
func fullest(n, m int) (sum, pairs int) {
	for f := range rt.Assignments(n, m) {
		load, most := make([]int, m), 0
		for i := range n {
			pairs += load[f.At(i)]
			load[f.At(i)]++
			most = max(most, load[f.At(i)])
		}
		sum += most
	}
	return sum, pairs
}

//lift:gen Singles // O(n²)
func singles(n, m int) (total int) {
	for f := range rt.Assignments(n, m) {
		load := map[int]int{}
		for i := range n + 1 {
			load[f.At(i)]++
		}
		for _, c := range load {
			if c == 1 {
				total++
			}
		}
	}
	return total
}

//lift:gen PerSize // O(n)
func perSize(n int) []map[int]int {
	all := make([]map[int]int, 2)
	for i := range all {
		all[i] = map[int]int{}
	}
	for s := range rt.Subsets(n) {
		all[s.Len()%2][s.Len()]++
	}
	return all
}

//lift:gen Cheapest // O(len(price)·sums)
func cheapest(price []int) map[int]int {
	best := map[int]int{}
	for s := range rt.Subsets(len(price)) {
		sum := 0
		for x := range s.All() {
			sum += price[x]
		}
		if old, ok := best[s.Len()]; !ok || sum < old {
			best[s.Len()] = sum
		}
	}
	return best
}

//lift:gen Nested // O(len(ways) + groups·n)
func nested(n int) map[int]*big.Rat {
	ways := map[int]*big.Rat{}
	for a := range rt.Subsets(n) {
		for b := range rt.Subsets(n) {
			k := a.Len() - b.Len()
			w, ok := ways[k]
			if !ok {
				w = new(big.Rat)
				ways[k] = w
			}
			w.Add(w, big.NewRat(1, 3))
		}
	}
	return ways
}

//lift:gen Few // O(n)
func few(n int) [3]*big.Int {
	var ways [3]*big.Int
	for i := range ways {
		ways[i] = new(big.Int)
	}
	for s := range rt.Subsets(n) {
		w := ways[min(s.Len(), 2)]
		w.Add(w, big.NewInt(1))
	}
	return ways
}

//lift:gen Listed // O(len(named) + len(vips) + log n)
func listed(n int, vips []int) (sum int, product float64) {
	product = 1
	for x := range n {
		if slices.Contains(vips, x) {
			sum += 3 * x
			product *= 0.5
		} else {
			sum += x
			product *= 1.25
		}
	}
	return sum, product
}

//lift:gen Crafts // O(len(recipe) + bins·drops²)
func crafts(drops, items int, recipe map[int]int) (count int) {
	for loot := range rt.Assignments(drops, items) {
		bag := map[int]int{}
		for d := range drops {
			bag[loot.At(d)]++
		}
		ok := true
		for item, need := range recipe {
			ok = ok && bag[item] >= need
		}
		if ok {
			count++
		}
	}
	return count
}

//lift:gen ByName // O(len(ways) + len(keys))
func byName(stake map[string]int) map[int]int {
	names, ways := slices.Sorted(maps.Keys(stake)), map[int]int{}
	for s := range rt.Subsets(len(names)) {
		sum := 0
		for i := range s.All() {
			sum += max(stake[names[i]], 0)
		}
		ways[min(sum, 3)]++
	}
	return ways
}
