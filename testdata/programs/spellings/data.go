package spellings

// These populations are not as long as their data.

//lift:gen DataBreak // O(len(xs))
func dataBreak(xs []int, a int) (total int) {
	for x := range xs {
		total += xs[x]
		if x == a {
			break
		}
	}
	return total
}

//lift:gen DataByN // O(len(oks))
func dataByN(n int, ws []float64, oks []bool) (total float64) {
	for x := range n {
		if oks[x] {
			for range n {
				total += ws[x]
			}
		}
	}
	return total
}

//lift:gen DataMax // O(len(ws))
func dataMax(n, b int, ws []float64) (best int) {
	for x := range n {
		for y := range n {
			if ws[x] > 0 && y == b {
				best = max(best, y)
			}
		}
	}
	return best
}

//lift:gen PairsByN // O(n)
func pairsByN(n int, xs []int) (c int) {
	for x := range n {
		for y := range n {
			if xs[x] == xs[y] {
				c++
			}
		}
	}
	return c
}

//lift:gen LaterInTable // O(len(kinds)·log len(kinds) + groups·len(kinds))
func laterInTable(kinds []int, table [][]bool) (c int) {
	for x := range kinds {
		for y := x + 1; y < len(kinds); y++ {
			if table[kinds[x]][kinds[y]] {
				c++
			}
		}
	}
	return c
}

//lift:gen OrderedGroups // O(groups·len(xs))
func orderedGroups(xs []int) (total int) {
	for x := range xs {
		for y := range xs {
			if x <= y && xs[x]*xs[y] > 1 {
				total ^= xs[x] + xs[y]
			}
		}
	}
	return total
}

//lift:gen EitherMinimum // O(groups·len(xs))
func eitherMinimum(xs []int, ws []float64, k int) int {
	best := 7
	for x := range xs {
		for y := x + 1; y < len(xs); y++ {
			if xs[x]-xs[y] == k {
				if xs[x]%2 != 0 {
					best = min(best, xs[x]+xs[y])
				}
				if ws[y] <= 1 {
					best = min(best, 2)
				}
			}
		}
	}
	return best
}

//lift:gen TwoKeysByN // O(n·log n)
func twoKeysByN(n int, xs []int, ws []float64) (c int) {
	for x := range n {
		for y := range x {
			if xs[x] == xs[y] && ws[x] < ws[y] {
				c++
			}
		}
	}
	return c
}
