package bench

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The arguments are variables, so that the compiler cannot fold a closed form away.
var (
	billion, million, alice, bob = 1_000_000_000, 1_000_000, 17, 3
	p, tiny                      = 0.25, 1e-12
	third                        = big.NewRat(1, 3)
)

type pair interface {
	bench(b *testing.B)
	results() (twin, direct any)
}

type both[T any] struct{ twin, direct func() T }

func (c both[T]) results() (twin, direct any) { return c.twin(), c.direct() }

func (c both[T]) bench(b *testing.B) {
	for _, side := range []struct {
		name string
		run  func() T
	}{{"twin", c.twin}, {"direct", c.direct}} {
		b.Run(side.name, func(b *testing.B) {
			for b.Loop() {
				side.run()
			}
		})
	}
}

func of[T any](twin, direct func() T) pair { return both[T]{twin, direct} }

var cases = []struct {
	name string
	pair
}{
	{"Pairs", of(func() int { return Pairs(billion, alice, bob) }, func() int { return directPairs(billion, alice, bob) })},
	{"Surprise", of(func() float64 { return Surprise(billion, bob, p, tiny) }, func() float64 { return directSurprise(billion, bob, p, tiny) })},
	{"Survival", of(func() float64 { return Survival(billion, bob, p, tiny) }, func() float64 { return directSurvival(billion, bob, p, tiny) })},
	{"Hash", of(func() uint64 { return Hash(billion, bob) }, func() uint64 { return directHash(billion, bob) })},
	{"Weight", of(func() *big.Int { return Weight(million, alice, bob) }, func() *big.Int { return directWeight(million, alice, bob) })},
	{"Colourings", of(func() *big.Int { return Colourings(billion) }, func() *big.Int { return directColourings(billion) })},
	{"Best", of(func() Cheapest { return Best(billion, -bob) }, func() Cheapest { return directBest(billion, -bob) })},
	{"BobSick", of(func() float64 { return BobSick(billion, alice, bob) }, func() float64 { return directBobSick(billion, alice, bob) })},
	{"Magnetization", of(func() float64 { return Magnetization(million, 1.5, 0.125) }, func() float64 { return directMagnetization(million, 1.5, 0.125) })},
	{"Failures", of(func() []float64 { return Failures(100_000, p) }, func() []float64 { return directFailures(100_000, p) })},
	{"Majority", of(func() *big.Rat { return Majority(2001, third) }, func() *big.Rat { return directMajority(2001, third) })},
	{"BestScore", of(func() int { return BestScore(million) }, func() int { return directBestScore(million) })},
}

func BenchmarkClosedForms(b *testing.B) {
	for _, c := range cases {
		b.Run(c.name, c.bench)
	}
}

// TestAgree checks that the two sides of each benchmark do the same job.
func TestAgree(t *testing.T) {
	for _, c := range cases {
		switch twin, direct := c.results(); twin := twin.(type) {
		case float64:
			assert.InEpsilon(t, direct, twin, 1e-7, c.name)
		case []float64:
			assert.InDeltaSlice(t, direct, twin, 1e-10, c.name)
		case *big.Int:
			assert.Zero(t, twin.Cmp(direct.(*big.Int)), c.name)
		case *big.Rat:
			assert.Zero(t, twin.Cmp(direct.(*big.Rat)), c.name)
		default:
			assert.Equal(t, direct, twin, c.name)
		}
	}
}
