package bench

import (
	"flag"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

var records = flag.Int("records", 2_000_000, "the length of the slices in BenchmarkPairs")

// pairCases makes its data only when a case is run.
var pairCases = []struct {
	name string
	make func(n int) pair
}{
	{"RandIndex", func(n int) pair {
		items, random := make([]Item, n), rand.New(rand.NewPCG(1, 2))
		for i := range items {
			cluster := random.IntN(25_000)
			items[i] = Item{strconv.Itoa(cluster), cluster/3 + random.IntN(2)}
		}
		return of(func() float64 { return Agreement(items) }, func() float64 { return directAgreement(items) })
	}},
	{"AUCWhole", func(n int) pair { return auc(n, func(r *rand.Rand) float64 { return float64(r.IntN(1_000_000)) }) }},
	{"AUCNormal", func(n int) pair { return auc(n, (*rand.Rand).NormFloat64) }},
}

func auc(n int, draw func(*rand.Rand) float64) pair {
	score, positive, random := make([]float64, n), make([]bool, n), rand.New(rand.NewPCG(1, 2))
	for i := range score {
		if score[i], positive[i] = draw(random), random.IntN(3) == 0; positive[i] {
			score[i]++
		}
	}
	return of(func() float64 { return Area(score, positive) }, func() float64 { return directArea(score, positive) })
}

func BenchmarkPairs(b *testing.B) {
	for _, c := range pairCases {
		b.Run(c.name, func(b *testing.B) { c.make(*records).bench(b) })
	}
}

func TestPairsAgree(t *testing.T) {
	for _, c := range pairCases {
		twin, direct := c.make(20_000).results()
		assert.InEpsilon(t, direct, twin, 1e-12, c.name)
	}
}
