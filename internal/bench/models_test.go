package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"

	"github.com/liftgen/liftgen/rt/prob"
)

// An update gives a posterior's mean and the log evidence.
type update func() (mean, logEvidence float64, err error)

func summary[D interface{ Mean() float64 }](e prob.Exact[D], err error) (_, _ float64, _ error) {
	return e.Dist.Mean(), e.LogEvidence, err
}

func lgamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

var log2Pi = math.Log(2 * math.Pi)

type modelCase struct {
	name           string
	closed, direct update
}

// modelCases pairs each closed form with the loop that one would write for it, over n observations.
func modelCases(n int) []modelCase {
	rng, size := rand.New(rand.NewPCG(1, 2)), float64(n)
	heads, xs, ys, far, waits, history := make([]bool, n), make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n), make([]Period, n)
	for i := range n {
		heads[i], xs[i], waits[i] = rng.IntN(3) == 0, rng.NormFloat64(), rng.ExpFloat64()
		ys[i], far[i], history[i] = 3+2*xs[i]+rng.NormFloat64(), 1e9+rng.NormFloat64(), Period{0.5 + rng.Float64(), float64(rng.IntN(8))}
	}
	// moments works about the first observation, or data far from zero would lose their digits.
	moments := func(seen []float64) (mean, squares float64) {
		sum, origin := 0.0, seen[0]
		for _, y := range seen {
			sum, squares = sum+(y-origin), squares+(y-origin)*(y-origin)
		}
		return origin + sum/size, squares - sum*sum/size
	}
	directLevel := func(seen []float64) update {
		return func() (_, _ float64, _ error) {
			mean, squares := moments(seen)
			return mean * size / (size + 0.01), -(size*log2Pi + squares + math.Log(100*size+1) + mean*mean/(100+1/size)) / 2, nil
		}
	}
	return []modelCase{
		{"coin", func() (_, _ float64, _ error) { return summary(Coin(heads)) }, func() (_, _ float64, _ error) {
			k := 0
			for _, h := range heads {
				if h {
					k++
				}
			}
			a, b := 2+float64(k), 2+float64(n-k)
			return a / (a + b), mathext.Lbeta(a, b) - mathext.Lbeta(2, 2), nil
		}},
		{"level", func() (_, _ float64, _ error) { return summary(Level(1, ys)) }, directLevel(ys)},
		{"level near 0", func() (_, _ float64, _ error) { return summary(Level(1, xs)) }, directLevel(xs)},
		{"level near 1e9", func() (_, _ float64, _ error) { return summary(Level(1, far)) }, directLevel(far)},
		{"precision", func() (_, _ float64, _ error) { return summary(Precision(ys)) }, func() (_, _ float64, _ error) {
			mean, squares := moments(ys)
			a, b := 2+size/2, 2+(squares+mean*mean*size/(size+1))/2
			return a / b, lgamma(a) - a*math.Log(b) + 2*math.Ln2 - (size*log2Pi+math.Log(size+1))/2, nil
		}},
		{"slope", func() (_, _ float64, _ error) { return summary(Slope(xs, ys)) }, func() (_, _ float64, _ error) {
			var sx, sy, xx, xy, yy float64
			for i, x := range xs {
				y := ys[i]
				sx, sy, xx, xy, yy = sx+x, sy+y, xx+x*x, xy+x*y, yy+y*y
			}
			det := (xx+1)*(size+1) - sx*sx
			a, b := ((size+1)*xy-sx*sy)/det, ((xx+1)*sy-sx*xy)/det
			return a, -(size*log2Pi + math.Log(det) + yy - a*xy - b*sy) / 2, nil
		}},
		{"failures", func() (_, _ float64, _ error) { return summary(FailureRate(history)) }, func() (_, _ float64, _ error) {
			a, b, rest := 2.0, 1.0, 0.0
			for _, p := range history {
				a, b, rest = a+p.Failures, b+p.Hours, rest+p.Failures*math.Log(p.Hours)-lgamma(p.Failures+1)
			}
			return a / b, rest + lgamma(a) - a*math.Log(b), nil
		}},
		{"waits", func() (_, _ float64, _ error) { return summary(WaitingRate(waits)) }, func() (_, _ float64, _ error) {
			a, b := 2+size, 1.0
			for _, w := range waits {
				b += w
			}
			return a / b, lgamma(a) - a*math.Log(b), nil
		}},
		{"greatest", func() (_, _ float64, _ error) { return summary(Greatest(waits)) }, func() (_, _ float64, _ error) {
			a, most := 2+size, 1.0
			for _, w := range waits {
				if w > most {
					most = w
				}
			}
			return most * a / (a - 1), math.Log(2/a) - a*math.Log(most), nil
		}},
		{"filter", func() (_, _ float64, _ error) { return summary(Filter(xs)) }, func() (mean, logEvidence float64, _ error) {
			variance := 1.0
			for _, y := range xs {
				mean, variance = 0.9*mean, 0.81*variance+0.25
				spread, miss := variance+1, y-mean
				logEvidence -= (log2Pi + math.Log(spread) + miss*miss/spread) / 2
				mean, variance = mean+miss*variance/spread, variance/spread
			}
			return mean, logEvidence, nil
		}},
	}
}

func TestModelsMatchDirect(t *testing.T) {
	for _, n := range []int{5, 1000, 100_003} {
		for _, c := range modelCases(n) {
			mean, evidence, err := c.closed()
			require.NoError(t, err, c.name)
			wantMean, wantEvidence, _ := c.direct()
			assert.InEpsilon(t, wantMean, mean, 1e-9, "%s, n = %d", c.name, n)
			assert.InEpsilon(t, wantEvidence, evidence, 1e-9, "%s, n = %d", c.name, n)
		}
	}
}

func TestModelsAllocateNothingPerObservation(t *testing.T) {
	for _, c := range modelCases(20_000) {
		assert.Less(t, testing.AllocsPerRun(1, func() { _, _, _ = c.closed() }), 50.0, c.name)
	}
}

func BenchmarkModels(b *testing.B) {
	for _, n := range []int{10, 10_000_000} {
		for _, c := range modelCases(n) {
			for i, f := range []update{c.closed, c.direct} {
				b.Run(fmt.Sprint(c.name, "/", n, "/", []string{"closed", "direct"}[i]), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						_, _, _ = f()
					}
				})
			}
		}
	}
}
