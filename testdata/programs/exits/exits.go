// Package exits leaves loops early, and panics.
package exits

import (
	"context"
	"errors"
	"fmt"

	"github.com/liftgen/liftgen/rt"
)

//lift:gen Before // O(1)
func before(n, stop, a int) (c int) {
	for x := range n {
		if x == stop {
			break
		}
		if x != a {
			c++
		}
	}
	return c
}

//lift:gen FirstFree // O(1)
func firstFree(n, a, b int) int {
	for x := 0; x < n; x++ {
		if x != a && x != b {
			return x
		}
	}
	return -1
}

//lift:gen WhoFirst // O(1)
func whoFirst(n, a, b int) string {
	for x := n - 1; x >= 0; x-- {
		if x == a {
			return "a"
		}
		if x == b {
			return "b"
		}
	}
	return "nobody"
}

//lift:gen Labelled // O(1)
func labelled(n, a, b int) (c int) {
rows:
	for x := range n {
		for y := range n {
			if x == a && y == b {
				break rows
			}
			if y == x {
				continue rows
			}
			c++
		}
	}
	return c
}

//lift:gen Flag // O(1)
func flag(n, a int) (bool, int) {
	found, c := false, 0
	for x := 0; x < n && !found; x++ {
		c++
		if x == a {
			found = true
		}
	}
	return found, c
}

//lift:gen FlagInWorld // O(log n)
func flagInWorld(n, a int) (c int) {
	for s := range rt.Subsets(n) {
		found := false
		for x := 0; x < n && !found; x++ {
			found = x != a && s.Has(x)
		}
		if found {
			c++
		}
	}
	return c
}

//lift:gen OkFlag // O(log n)
func okFlag(n, a int) (c int) {
	for s := range rt.Subsets(n) {
		ok, w := true, 1
		for x := range s.All() {
			if x == a {
				ok = false
				break
			}
			w *= 2
		}
		if ok {
			c += w
		}
	}
	return c
}

//lift:gen TooMany // O(n)
func tooMany(n, limit int) (c int) {
worlds:
	for s := range rt.Subsets(n) {
		down := 0
		for x := range n {
			if s.Has(x) {
				if down++; down > limit {
					continue worlds
				}
			}
		}
		c += down
	}
	return c
}

//lift:gen AnyWorld // O(1)
func anyWorld(n, a, k int) bool {
	for s := range rt.Subsets(n) {
		if s.Len() == k && !s.Has(a) {
			return true
		}
	}
	return false
}

//lift:gen Forestalled // O(1)
func forestalled(n, stop, bad, d int) (c int) {
	for x := range n {
		if x == stop {
			return c
		}
		if x == bad {
			c += 10 / d
		}
	}
	return c
}

//lift:gen Explicit // O(1)
func explicit(n, a, b int) (c int) {
	if n > 5 {
		panic(fmt.Sprintf("too many: %d", n))
	}
	for x := range n {
		if x == a && x == b {
			panic("twins")
		}
		c++
	}
	return c
}

var errEmpty = errors.New("nobody")

//lift:gen Checked // O(n)
func checked(ctx context.Context, n, k int, cost []float64) (float64, error) {
	if n <= 0 {
		return 0, errEmpty
	}
	if k > n {
		return 0, fmt.Errorf("%d of %d: %w", k, n, errEmpty)
	}
	total := 0.0
	for s := range rt.Subsets(n) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		select {
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		default:
		}
		if s.Len() <= k {
			total += cost[s.Len()]
		}
	}
	return total, nil
}

//lift:gen Answer // O(log n)
func answer(n, bob int) (c int) {
	for s := range rt.Subsets(n) {
		sick := false
		for x := range n {
			if x == bob {
				sick = s.Has(x)
				break
			}
		}
		if sick {
			c++
		}
	}
	return c
}
