// Package styles is ordinary Go around the loops: methods, interfaces, closures
// and generics.
package styles

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/liftgen/liftgen/rt"
)

// A Cluster has a leader and a witness among its nodes.
type Cluster struct {
	mu     sync.Mutex
	Nodes  int
	Roles  struct{ Leader, Witness int }
	Region string
	*Rates
}

type Rates struct{ Node, Leader float64 }

var margin = 0.5

func (c *Cluster) rate(x int) float64 {
	if x == c.Roles.Leader {
		return c.Leader
	}
	if strings.HasPrefix(c.Region, "a") {
		return c.Node * margin
	}
	return c.Node
}

//lift:gen Availability
func (c *Cluster) availability() (up float64) {
	for down := range rt.Subsets(c.Nodes) {
		p := 1.0
		for x := range c.Nodes {
			if down.Has(x) {
				p *= c.rate(x)
			} else {
				p *= 1 - c.rate(x)
			}
		}
		if 2*down.Len() < c.Nodes || !down.Has(c.Roles.Witness) && 2*down.Len() == c.Nodes {
			up += p
		}
	}
	return up
}

type number interface{ ~int | ~float64 }

func sum[T number](n int, f func(int) T) (total T) {
	for x := range n {
		total += f(x)
	}
	return total
}

func fold[A, B any](n int, start B, step func(B, A) B, f func(int) A) B {
	for x := range n {
		start = step(start, f(x))
	}
	return start
}

func count(n int, keep func(int) bool) int {
	return sum(n, func(x int) int {
		if keep(x) {
			return 1
		}
		return 0
	})
}

//lift:gen HigherOrder // O(n·log n)
func higherOrder(n, a int) (z float64) {
	for s := range rt.Subsets(n) {
		in := count(n, s.Has)
		z += fold(n, 1.0, func(w float64, member bool) float64 {
			if member {
				return w / float64(in)
			}
			return w
		}, func(x int) bool { return s.Has(x) && x != a })
	}
	return z
}

type rule interface{ weight(x, y int) int }

type (
	diagonal int
	hub      struct{ who int }
	scaled   struct {
		rule
		by int
	}
)

func (d diagonal) weight(x, y int) int {
	if x == y {
		return int(d)
	}
	return 0
}

func (h *hub) weight(x, _ int) int { return count(1, func(int) bool { return x == h.who }) }

//lift:gen Interfaces // O(1)
func interfaces(n, a int) (total int) {
	for _, r := range []rule{diagonal(3), &hub{a}, scaled{diagonal(5), 2}} {
		by := 1
		if s, ok := r.(scaled); ok {
			by = s.by
		}
		for x := range n {
			for y := range n {
				total += by * r.weight(x, y)
			}
		}
	}
	return total
}

type counter[T number] struct{ total T }

func (c *counter[T]) add(v T) { c.total += v }

type Model[T number] struct {
	N, Special int
	Each       T
}

//lift:gen Total // O(1)
func (m Model[T]) total() T {
	var c counter[T]
	add := c.add
	for x := range m.N {
		if x != m.Special {
			add(m.Each)
		}
	}
	return c.total
}

//lift:gen Listed // O(1)
func listed(n, a, b int) (c int) {
	special := []int{a, b, 0}
	for x := range n {
		if !slices.Contains(special, x) {
			c++
		}
	}
	return c
}

func paths(n, length, from int) (c int) {
	if length == 0 {
		return 1
	}
	for to := range n {
		if to != from {
			c += paths(n, length-1, to)
		}
	}
	return c
}

//lift:gen Walks // O(1)
func walks(n, start int) int { return paths(n, 4, start) }

//lift:gen CallsTwin // O(1)
func callsTwin(n int) (c int) {
	for x := range n {
		c += Walks(n, x)
	}
	return c
}

type Result struct {
	Mean  float64
	Worst *int
	Tags  []string
}

//lift:gen Report
func report(n int, weights map[string]float64, scale float32, more ...float64) *Result {
	if n <= 0 {
		return nil
	}
	w := weights["a"] * float64(scale*2)
	for _, m := range more {
		w += m
	}
	r, worst := Result{Tags: []string{"n", "ok"}}, 0
	for s := range rt.Subsets(n) {
		r.Mean += w * float64(s.Len()) / math.Exp2(float64(n))
		worst = max(worst, s.Len())
	}
	r.Worst = &worst
	return &r
}

//lift:gen Shadows // O(1)
func shadows(num, kernel, math, max, run int) (result int) {
	for x := range num {
		if x != kernel && x != math {
			result += max * run
		}
	}
	return result
}
