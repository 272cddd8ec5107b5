package rt_test

import (
	"fmt"
	"math"
	"math/big"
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

func TestCombinations(t *testing.T) {
	cases := [][2]int{{300, 2}, {100, 99}, {70, 68}, {67, 3}, {64, 64}, {65, 65}}
	for n := -1; n <= 7; n++ {
		for k := -1; k <= 8; k++ {
			cases = append(cases, [2]int{n, k})
		}
	}
	for _, c := range cases {
		n, k := c[0], c[1]
		seen := map[rt.Set]bool{}
		for s := range rt.Combinations(n, k) {
			var members []int
			for x := -2; x < n+2; x++ {
				if s.Has(x) {
					members = append(members, x)
				}
			}
			if seen[s] || len(members) != k || s.Len() != k || !slices.Equal(members, slices.Collect(s.All())) {
				t.Fatalf("Combinations(%d, %d) yields %v", n, k, members)
			}
			seen[s] = true
		}
		want := 0
		if k >= 0 {
			want = int(new(big.Int).Binomial(int64(max(n, 0)), int64(k)).Int64())
		}
		require.Len(t, seen, want, "Combinations(%d, %d)", n, k)
	}
}

func TestSetsWithTheSameMembersAreEqual(t *testing.T) {
	for _, c := range [][3]int{{3, 9, 2}, {66, 68, 65}} {
		larger := slices.Collect(rt.Combinations(c[1], c[2]))
		for s := range rt.Combinations(c[0], c[2]) {
			require.True(t, slices.Contains(larger, s))
		}
	}
	for s := range rt.Combinations(math.MaxInt, math.MaxInt) {
		require.Equal(t, math.MaxInt, s.Len())
		require.True(t, s.Has(math.MaxInt-1))
	}
}

func TestAssignments(t *testing.T) {
	for n := -1; n <= 4; n++ {
		for m := -1; m <= 5; m++ {
			var got []string
			for a := range rt.Assignments(n, m) {
				require.Equal(t, -1, a.At(-1))
				require.Equal(t, -1, a.At(n))
				values := make([]int, max(n, 0))
				for x := range values {
					values[x] = a.At(x)
					require.True(t, 0 <= values[x] && values[x] < m)
				}
				got = append(got, fmt.Sprint(values))
			}
			want := int(math.Pow(float64(max(m, 0)), float64(max(n, 0))))
			require.Len(t, got, want)
			slices.Sort(got)
			require.Len(t, slices.Compact(got), want)
		}
	}
	require.Len(t, slices.Collect(rt.Assignments(math.MaxInt, 1)), 1)
	require.Equal(t, -1, rt.Assignment{}.At(0))
}

func TestTooManyWorlds(t *testing.T) {
	for name, loop := range map[string]func(){
		"Subsets(41)":          func() { rt.Subsets(41) },
		"Combinations(60, 30)": func() { rt.Combinations(60, 30) },
		"Assignments(26, 3)":   func() { rt.Assignments(26, 3) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				err, _ := recover().(error)
				require.ErrorIs(t, err, rt.ErrTooLarge)
				require.ErrorContains(t, err, name)
				require.ErrorContains(t, err, "twin")
			}()
			loop()
		})
	}
}
