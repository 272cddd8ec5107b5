package rt_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt"
)

func ExampleSubsets() {
	majorities := 0
	for s := range rt.Subsets(5) {
		if s.Has(0) && s.Len() >= 3 {
			majorities++
		}
	}
	fmt.Println(majorities)
	// Output: 11
}

func TestSubsets(t *testing.T) {
	for n := -2; n <= 8; n++ {
		seen := map[rt.Set]bool{}
		for s := range rt.Subsets(n) {
			seen[s] = true
			var members []int
			for x := -70; x < 70; x++ {
				if s.Has(x) {
					require.True(t, 0 <= x && x < n)
					members = append(members, x)
				}
			}
			require.Equal(t, members, slices.Collect(s.All()))
			require.Len(t, members, s.Len())
		}
		require.Len(t, seen, 1<<max(n, 0))
	}
}

func TestSubsetsTooLarge(t *testing.T) {
	defer func() {
		err, _ := recover().(error)
		require.ErrorIs(t, err, rt.ErrTooLarge)
		require.ErrorContains(t, err, "twin")
	}()
	rt.Subsets(41)
}
