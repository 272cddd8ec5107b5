package spellings

import (
	"math/big"

	"github.com/liftgen/liftgen/rt"
)

// The paths that a flag tells apart do the same to another total.
//
//lift:gen Stocked // O(len(stock))
func stocked(stock map[int]int, limit, k int) (*big.Int, bool) {
	total, enough := new(big.Int), true
	for key, value := range stock {
		if key >= limit {
			total.Add(total, big.NewInt(1))
		}
		if key == k {
			if enough && value < 2 {
				enough = false
			}
		}
	}
	return total, enough
}

// Once the streak is known, no turn changes the count.
//
//lift:gen NeverCounted // O(log n)
func neverCounted(n int) (total int) {
	for s := range rt.Subsets(n) {
		count, streak := 0, 0
		for x := range n {
			if streak++; !s.Has(x) {
				streak = 0
			}
			if streak < 0 {
				count++
			}
		}
		if count%2 == 0 {
			total++
		}
	}
	return total
}
