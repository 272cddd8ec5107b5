// Package cluster works out how often a replicated service loses its quorum.
package cluster

import (
	"context"

	"github.com/liftgen/liftgen/rt"
)

//go:generate go run ../../cmd/liftgen -test

// A Cluster has nodes that fail independently. Its leader works harder, and so
// fails at a rate of its own.
type Cluster struct {
	Nodes, Leader          int
	NodeFails, LeaderFails float64
}

func (c Cluster) chance(down rt.Set) float64 {
	p := 1.0
	for node := range c.Nodes {
		fails := c.NodeFails
		if node == c.Leader {
			fails = c.LeaderFails
		}
		if down.Has(node) {
			p *= fails
		} else {
			p *= 1 - fails
		}
	}
	return p
}

// unavailable is the chance that half the nodes or more are down.
//
//lift:gen Unavailable
func (c Cluster) unavailable(_ context.Context) (p float64, err error) {
	for down := range rt.Subsets(c.Nodes) {
		if 2*down.Len() >= c.Nodes {
			p += c.chance(down)
		}
	}
	return p, nil
}

// failures is the chance of each number of nodes being down.
//
//lift:gen Failures
func (c Cluster) failures() []float64 {
	dist := make([]float64, c.Nodes+1)
	for down := range rt.Subsets(c.Nodes) {
		dist[down.Len()] += c.chance(down)
	}
	return dist
}
