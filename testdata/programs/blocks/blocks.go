// Package blocks looks at worlds rack by rack, and at several worlds at once.
package blocks

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/liftgen/liftgen/rt"
)

func chance(s rt.Set, n int, p float64) float64 {
	return math.Pow(p, float64(s.Len())) * math.Pow(1-p, float64(n-s.Len()))
}

func chances(s rt.Set, p []float64) float64 {
	w := 1.0
	for x := range p {
		if s.Has(x) {
			w *= p[x]
		} else {
			w *= 1 - p[x]
		}
	}
	return w
}

//lift:gen TwoPairs // O(blocks·sums + ranks·suits)
func twoPairs(ranks, suits, size int) *big.Int {
	hands := new(big.Int)
	for hand := range rt.Combinations(min(ranks*suits, 8*ranks), size) {
		byRank := map[int]int{}
		for card := range hand.All() {
			byRank[card%ranks]++
		}
		pairs := 0
		for _, c := range byRank {
			if c == 2 {
				pairs++
			}
		}
		if pairs == 2 {
			hands.Add(hands, big.NewInt(1))
		}
	}
	return hands
}

//lift:gen Flush // O(blocks·sums + block)
func flush(n, perSuit, size int) (hands int) {
	for hand := range rt.Combinations(n, size) {
		suits := map[int]bool{}
		for card := range hand.All() {
			suits[card/perSuit] = true
		}
		if len(suits) == 1 {
			hands++
		}
	}
	return hands
}

//lift:gen WorstRack // O(log blocks + block·log block + log n)
func worstRack(n, k, limit int, p float64) (sum float64) {
	for down := range rt.Subsets(n) {
		lost := make([]int, (n+k-1)/k)
		for x := range down.All() {
			lost[x/k]++
		}
		if slices.Max(lost) > limit {
			sum += chance(down, n, p)
		}
	}
	return sum
}

//lift:gen OnePerRack // O(log blocks + log block)
func onePerRack(n, k int) (c int) {
	for s := range rt.Subsets(n) {
		ok := true
		for x := range s.All() {
			for y := range s.All() {
				if x < y && x/k == y/k {
					ok = false
				}
			}
		}
		if ok {
			c++
		}
	}
	return c
}

//lift:gen Spread // O(blocks·sums + block)
func spread(n, k, size int) (c int) {
worlds:
	for s := range rt.Combinations(n, size) {
		used := map[int]bool{}
		for x := range s.All() {
			if used[x%k] {
				continue worlds
			}
			used[x%k] = true
		}
		c++
	}
	return c
}

//lift:gen DeadRacks // O(blocks·sums + log block + log per + racks)
func deadRacks(racks, per int, p float64) []float64 {
	racks, per = min(racks, 3), min(per, 3)
	dist := make([]float64, racks+1)
	for down := range rt.Subsets(racks * per) {
		dead := 0
		for r := range racks {
			all := true
			for j := range per {
				all = all && down.Has(r*per+j)
			}
			if all {
				dead++
			}
		}
		dist[dead] += chance(down, racks*per, p)
	}
	return dist
}

//lift:gen Columns // O(block·blocks·sums)
func columns(p []float64, width, parity int) (lost float64) {
	for down := range rt.Subsets(len(p)) {
		for column := range width {
			bad := 0
			for x := column; x < len(p); x += width {
				if down.Has(x) {
					bad++
				}
			}
			if bad > parity {
				lost += chances(down, p)
				break
			}
		}
	}
	return lost
}

//lift:gen Chunks // O(block·blocks + blocks·log k + blocks·log n)
func chunks(n, k int) (total int) {
	k = max(k, 1)
	for s := range rt.Subsets(n) {
		full := 0
		for start := 0; start < n; start += k {
			in := 0
			for x := start; x < min(start+k, n); x++ {
				if s.Has(x) {
					in++
				}
			}
			if 2*in > k {
				full++
			}
		}
		total += full * full
	}
	return total
}

// A Node is in a zone.
type Node struct {
	Zone string
	Fail float64
	Size int
}

//lift:gen ZonesLeft // O(len(capacity) + len(nodes) + len(blocks)·size·sums + (matches[…]+sums)·len(blocks)·sums)
func zonesLeft(nodes []Node, need, zones int) (sum float64) {
	for up := range rt.Subsets(len(nodes)) {
		w, capacity := 1.0, map[string]int{}
		for x, node := range nodes {
			if up.Has(x) {
				w *= 1 - node.Fail
				capacity[node.Zone] += node.Size
			} else {
				w *= node.Fail
			}
		}
		healthy := 0
		for _, c := range capacity {
			if c >= need {
				healthy++
			}
		}
		if healthy >= zones {
			sum += w
		}
	}
	return sum
}

//lift:gen BestTeam // O(len(club) + clubs + block·len(blocks)·sums + len(blocks)·size·sums)
func bestTeam(club, skill []int, clubs, limit int) (best int) {
	for team := range rt.Subsets(len(club)) {
		from, total := make([]int, clubs), 0
		for x := range team.All() {
			from[club[x]]++
			total += skill[x]
		}
		if !slices.ContainsFunc(from, func(c int) bool { return c > limit }) && team.Len() <= 3 {
			best = max(best, total)
		}
	}
	return best
}

//lift:gen Stripe // O(block²·blocks + block·blocks·sums)
func stripe(rackFail, diskFail []float64, per, parity int) (loss float64) {
	for racks := range rt.Subsets(min(len(rackFail), 3)) {
		for disks := range rt.Subsets(len(diskFail)) {
			lost := 0
			for i := range diskFail {
				if disks.Has(i) || racks.Has(i/per) {
					lost++
				}
			}
			if lost > parity {
				loss += chances(racks, rackFail) * chances(disks, diskFail)
			}
		}
	}
	return loss
}

//lift:gen Missed // O((len(detect)+len(risk))·sums)
func missed(risk, detect []float64, most int) (sum float64) {
	for sick := range rt.Subsets(len(risk)) {
		if sick.Len() == 0 {
			continue
		}
		for found := range rt.Subsets(len(detect)) {
			hidden := 0
			for x := range sick.All() {
				if !found.Has(x) {
					hidden++
				}
			}
			if hidden > most {
				sum += chances(sick, risk) * chances(found, detect)
			}
		}
	}
	return sum
}

//lift:gen Rainbow // O(blocks·sums + block²·sums² + (size+sums)·sums)
func rainbow(n, m, k int) (c int) {
	for f := range rt.Assignments(n, min(m, 3)) {
		clashes := 0
		for x := range n {
			for y := range x {
				if x/k == y/k && f.At(x) == f.At(y) {
					clashes++
				}
			}
		}
		if clashes == 0 {
			c++
		}
	}
	return c
}

//lift:gen Triples // O(n)
func triples(n int) (c int) {
	for s := range rt.Subsets(n) {
		var by [3]int
		for x := range s.All() {
			by[x%3]++
		}
		if by[0] == by[1] && by[2] < 2 {
			c++
		}
	}
	return c
}

//lift:gen Hottest // O(n²·sums²)
func hottest(n, m, limit int) (hot, coldest int) {
	for f := range rt.Assignments(n, m) {
		load := make([]int, m)
		for x := range n {
			load[f.At(x)]++
		}
		most := load[0]
		for _, v := range load[1:] {
			most = max(most, v)
		}
		if most > limit && slices.Contains(load, 0) {
			hot++
		}
		coldest += slices.Min(load)
	}
	return hot, coldest
}

//lift:gen OfAKind // O(len(ways) + blocks·sums + block²)
func ofAKind(n, ranks, size int, p float64) (ways map[int]int, mean float64) {
	ways = map[int]int{}
	for hand := range rt.Combinations(n, size) {
		byRank := map[int]int{}
		for card := range hand.All() {
			byRank[card%ranks]++
		}
		most := 0
		for _, c := range byRank {
			most = max(most, c)
		}
		ways[most]++
		mean += p * float64(most)
	}
	return ways, mean
}

//lift:gen ZonesAlive // O(len(alive) + len(chance) + groups·len(nodes) + block·len(blocks)·matches[…])
func zonesAlive(nodes []Node, need int) (chance map[string]float64, strong int) {
	chance = map[string]float64{}
	for up := range rt.Subsets(len(nodes)) {
		w, alive := 1.0, map[string]int{}
		for x := range up.All() {
			w *= 1 - nodes[x].Fail
			alive[nodes[x].Zone]++
		}
		for zone := range alive {
			chance[zone] += w
		}
		if len(alive) > 0 && slices.Max(slices.Collect(maps.Values(alive))) >= need {
			strong++
		}
	}
	return chance, strong
}

//lift:gen Pooled // O(blocks·sums + block)
func pooled(n, size, alice int, p float64) (mass float64) {
	for sick := range rt.Subsets(n) {
		hot, columns := map[int]bool{}, 0
		for x := range sick.All() {
			hot[x/size] = true
			columns++
		}
		if len(hot) < columns && sick.Has(alice) {
			mass += chance(sick, n, p)
		}
	}
	return mass
}
