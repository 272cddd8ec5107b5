package kernel

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/rt/num"
)

func TestGroupsAgreeWithTheQuadraticLoop(t *testing.T) {
	random, r := seeded(), new(num.Run)
	for range 500 {
		n := random.Int64N(40)
		columns := drawKeys(random.IntN(4), func() []float64 { return drawKeys(int(n), awkwardFloats(random)) })
		var labels []*Labels
		for _, column := range columns {
			labels = append(labels, Label(r, n, keysOf(column)))
		}
		g := Group(r, n, labels)

		var want [][]int64
		for x := range n {
			c := slices.IndexFunc(want, func(members []int64) bool {
				return !slices.ContainsFunc(columns, func(column []float64) bool { return column[x] != column[members[0]] })
			})
			if c < 0 {
				c, want = len(want), append(want, nil)
			}
			want[c] = append(want[c], x)
			require.EqualValues(t, c, g.Of(x))
		}
		require.EqualValues(t, len(want), g.Len())
		for i, members := range want {
			c, lo, hi := int64(i), random.Int64N(n+6)-3, random.Int64N(n+6)-3
			require.Equal(t, members[0], g.First(c))
			require.EqualValues(t, len(members), g.Size(c))
			inside := slices.DeleteFunc(members, func(x int64) bool { return x < lo || x >= hi })
			require.EqualValues(t, len(inside), g.Count(c, lo, hi))
		}
		for _, c := range []int64{-1, g.Len()} {
			require.Zero(t, g.First(c)|g.Size(c)|g.Count(c, 0, n)|g.Taken(1, c))
		}
		require.EqualValues(t, -1, g.Of(-1)&g.Of(n))
	}
}

func TestChoicesAreEveryWayToTake(t *testing.T) {
	r := new(num.Run)
	g := Group(r, 6, []*Labels{Label(r, 6, keysOf([]string{"a", "b", "a", "c", "a", "b"}))})
	require.Equal(t, "24", g.Choices().String())
	for choice := range int64(24) {
		require.Equal(t, []int64{choice % 4, choice / 4 % 3, choice / 12}, []int64{g.Taken(choice, 0), g.Taken(choice, 1), g.Taken(choice, 2)})
	}
	require.Zero(t, g.Taken(-1, 0)|g.Taken(25, 0))
}

func TestExtremeGroups(t *testing.T) {
	r := new(num.Run)
	none := Group(r, -1, nil)
	require.Zero(t, none.Len())
	require.Equal(t, "1", none.Choices().String())

	all := Group(r, math.MaxInt64, nil)
	require.Equal(t, "9223372036854775808", all.Choices().String())
	require.EqualValues(t, int64(math.MaxInt64), all.Taken(math.MaxInt64, 0))
	require.EqualValues(t, int64(math.MaxInt64-5), all.Count(0, 5, math.MaxInt64))

	apart := Group(r, 5000, []*Labels{Label(r, 5000, scrambled)})
	require.InDelta(t, 1000, apart.Choices().BitLen().Int64(), 64)
	require.EqualValues(t, 1, apart.Taken(math.MaxInt64, 62))
	require.Zero(t, apart.Taken(math.MaxInt64, 63))
}
