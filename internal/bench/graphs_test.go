package bench

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
)

// graphCases have the remainder by 1,000,000,007 of the number, or the numerator, that WFOMC gives.
var graphCases = []struct {
	name      string
	count     func() *big.Int
	remainder int64
}{
	{"Friends/130", func() *big.Int { return Friends(130, big.NewRat(27, 10)).Num() }, 893200446},
	{"Coloured/4000,2", func() *big.Int { return Coloured(4000, 2) }, 566237835},
	{"Coloured/1200,3", func() *big.Int { return Coloured(1200, 3) }, 663760396},
	{"Coloured/770,4", func() *big.Int { return Coloured(770, 4) }, 848494819},
	{"Derangements/254", func() *big.Int { return Derangements(254) }, 534099480},
	{"Regular/255,2", func() *big.Int { return Regular(255, 2) }, 909128448},
	{"Regular/100,3", func() *big.Int { return Regular(100, 3) }, 810856547},
	{"Regular/120,3", func() *big.Int { return Regular(120, 3) }, 37706641},
	{"Regular/52,4", func() *big.Int { return Regular(52, 4) }, 926994460},
}

func TestGraphsAgreeWithWFOMC(t *testing.T) {
	for _, c := range graphCases {
		assert.Equal(t, c.remainder, new(big.Int).Mod(c.count(), big.NewInt(1_000_000_007)).Int64(), c.name)
	}
}

func BenchmarkGraphs(b *testing.B) {
	for _, c := range graphCases {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.count()
			}
		})
	}
}
