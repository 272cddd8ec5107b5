package kernel

import (
	"flag"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/liftgen/liftgen/rt"
	"github.com/liftgen/liftgen/rt/num"
)

// A testNetwork has one sum, then the answers about its shape. Its weights are hashes.
type testNetwork struct {
	Network
	classes []int64 // by vertex
	ordered bool
	salt    int64
	spread  int64 // how many values a weight can take
}

func drawNetwork(t *rapid.T) *testNetwork {
	n := &testNetwork{salt: rapid.Int64().Draw(t, "salt"), spread: rapid.Int64Range(1, 4).Draw(t, "spread")}
	n.Classes, n.Options, n.Links = 2, rapid.Int64Range(1, 2).Draw(t, "options"), 2
	n.Keys = []Key{{Hi: 1 << 20}, {Hi: 1}, {Hi: 1}}
	switch rapid.SampledFrom([]string{"plain", "plain", "ordered", "shape", "dag"}).Draw(t, "kind") {
	case "ordered":
		n.ordered = true
	case "shape":
		n.Connected, n.Acyclic = 2, 3
	case "dag":
		n.Acyclic, n.Directed, n.Links = 3, true, 4
	}
	most := 5 - int(n.Options-1) - int(Count(n.Directed))
	n.classes = rapid.SliceOfN(rapid.Int64Range(0, 1), 0, most).Draw(t, "classes")
	n.Counters = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Counter {
		return Counter{rapid.Int64Range(0, 2).Draw(t, "cap"), rapid.Int64Range(0, 4).Draw(t, "period")}
	}), 0, 2).Draw(t, "counters")
	return n
}

func (n *testNetwork) hash(values int64, parts ...int64) int64 {
	h := uint64(n.salt)
	for _, p := range parts {
		h = (h ^ h>>29 + uint64(p) + 1) * 0x9e3779b97f4a7c15
	}
	return int64(h >> 40 % uint64(values))
}

// weight is 1, 0, 2/3 or -1/2.
func (n *testNetwork) weight(parts ...int64) *big.Rat {
	return []*big.Rat{big.NewRat(1, 1), new(big.Rat), big.NewRat(2, 3), big.NewRat(-1, 2)}[n.hash(n.spread, parts...)]
}

func (n *testNetwork) vertex(x Vertex, counts Sums) (*big.Rat, int64) {
	for i, c := range n.Counters {
		if counts[i] > c.Cap {
			counts[i] = c.Cap + (counts[i]-c.Cap)%max(c.Period, 1)
		}
	}
	return n.weight(x.Class, x.Option, counts[0], counts[1]), n.hash(2, x.Option, counts[0])
}

func (n *testNetwork) pair(x, y Vertex, number int64) (*big.Rat, int64) {
	a, b := 2*x.Class+x.Option, 2*y.Class+y.Option
	if !n.ordered {
		a, b, number = min(a, b), max(a, b), Count(number > 0)
	}
	return n.weight(a, b, number), number * n.hash(2, a, b)
}

func (n *testNetwork) counts(x, y Vertex, number int64) (forX, forY Sums) {
	other := link[int]{number: number}.mirrored(n.Directed).number
	for i := range int64(len(n.Counters)) {
		forX[i], forY[i] = Count(number > 0)*n.hash(3, i, y.Option, number, 0), Count(other > 0)*n.hash(3, i, x.Option, other, Count(n.ordered))
	}
	return forX, forY
}

func lifted[T num.Rat | num.Real](r *num.Run, n *testNetwork, convert func(*big.Rat) T) *Bag[T] {
	w := Weights[T]{Counts: n.counts}
	w.Size = func(class int64) (size int64) {
		for _, c := range n.classes {
			size += Count(c == class)
		}
		return size
	}
	w.Vertex = func(x Vertex, counts Sums, _ int64) (T, Sums, bool) {
		weight, sum := n.vertex(x, counts)
		return convert(weight), Sums{sum}, true
	}
	w.Pair = func(x, y Vertex, link, _ int64) (T, Sums, bool) {
		weight, sum := n.pair(x, y, link)
		return convert(weight), Sums{sum}, true
	}
	if n.ordered {
		w.Class = func(x int64) int64 { return n.classes[x] }
	}
	return Graphs(r, n.Network, w)
}

// enumerated tries each choice of options and links.
func (n *testNetwork) enumerated() map[Sums]*big.Rat {
	size, totals := len(n.classes), map[Sums]*big.Rat{}
	add := func(options rt.Assignment, has func(x, y int) bool, sums Sums) {
		at := func(x int) Vertex { return Vertex{n.classes[x], int64(options.At(x))} }
		weight, counts := big.NewRat(1, 1), make([]Sums, size)
		for x := range size {
			for y := range x {
				link := Count(has(x, y)) + 2*Count(n.Directed && has(y, x))
				w, sum := n.pair(at(x), at(y), link)
				forX, forY := n.counts(at(x), at(y), link)
				for i := range n.Counters {
					counts[x][i], counts[y][i] = counts[x][i]+forX[i], counts[y][i]+forY[i]
				}
				weight, sums[0] = weight.Mul(weight, w), sums[0]+sum
			}
		}
		for x := range size {
			w, sum := n.vertex(at(x), counts[x])
			weight, sums[0] = weight.Mul(weight, w), sums[0]+sum
		}
		if totals[sums] != nil {
			weight.Add(weight, totals[sums])
		}
		totals[sums] = weight
	}
	for options := range rt.Assignments(size, int(n.Options)) {
		if !n.Directed {
			for g := range rt.Graphs(size) {
				add(options, g.Has, Sums{0, Count(n.Connected > 0 && g.Connected()), Count(n.Acyclic > 0 && g.Acyclic())})
			}
			continue
		}
	relations:
		for r := range rt.Relations(size, size) {
			for x := range size {
				if r.Has(x, x) != (options.At(x) == 1) {
					continue relations
				}
			}
			add(options, r.Has, Sums{0, 0, Count(r.Acyclic())})
		}
	}
	return totals
}

func TestGraphsAgreeWithEnumeration(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		require.NoError(t, flag.Set(name, value))
	}
	rapid.Check(t, func(t *rapid.T) {
		n := drawNetwork(t)
		want, got := map[Sums]string{}, map[Sums]string{}
		exact := n.enumerated()
		for sums, weight := range exact {
			if weight.Sign() != 0 {
				want[sums] = weight.String()
			}
		}
		var r num.Run
		for _, e := range lifted(&r, n, r.Rat).entries {
			got[e.sums] = e.weight.Big().String()
		}
		require.Equal(t, want, got)

		r.Refine(func() {
			for _, e := range lifted(&r, n, func(x *big.Rat) num.Real { return r.RatReal(r.Rat(x)) }).entries {
				if x := exact[e.sums]; x != nil && x.Sign() != 0 {
					f, _ := x.Float64()
					require.InEpsilon(t, f, r.Float64(e.weight), 1e-9)
				}
			}
		})
	})
}
