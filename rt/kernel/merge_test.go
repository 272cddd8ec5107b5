package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/liftgen/liftgen/rt/num"
)

func TestMerge(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 1}
	draws := map[string]func() float64{
		"normal": random.NormFloat64,
		"few":    func() float64 { return float64(random.IntN(7) - 3) },
		"odd":    func() float64 { return odd[random.IntN(len(odd))] },
		"close":  func() float64 { return float64(random.IntN(2)*2-1) * (1 + float64(random.IntN(900))*0x1p-52) },
	}
	for name, draw := range draws {
		for _, n := range []int{0, 1, 5, 2000} {
			keys := make([]float64, n)
			for i := range keys {
				keys[i] = draw()
			}
			key := func(y int64) (float64, bool) { return keys[y], y%5 != 0 }
			probe := func(x int64) (float64, bool) { return keys[x], x%3 != 1 }
			var want Pairs
			for x := range int64(n) {
				for y := range int64(n) {
					a, isItem := key(y)
					if b, isQuery := probe(x); isItem && isQuery {
						want = Pairs{want.Less + Count(a < b), want.LessEq + Count(a <= b), want.Equal + Count(a == b), want.GreaterEq + Count(a >= b), want.Greater + Count(a > b)}
					}
				}
			}
			assert.Equal(t, want, Merge(new(num.Run), int64(n), key, int64(n), probe), "%s, %d", name, n)
		}
	}
}
