package cluster_test

import (
	"context"
	"fmt"

	"github.com/liftgen/liftgen/examples/cluster"
)

func Example() {
	for _, nodes := range []int{3, 5, 101} {
		c := cluster.Cluster{Nodes: nodes, NodeFails: 0.01, LeaderFails: 0.05}
		p, err := c.Unavailable(context.Background())
		fmt.Printf("%3d nodes: %.4g %v\n", nodes, p, err)
	}
	fmt.Printf("%.6f\n", cluster.Cluster{Nodes: 3, NodeFails: 0.01, LeaderFails: 0.05}.Failures())
	// Output:
	//   3 nodes: 0.00109 <nil>
	//   5 nodes: 3.337e-05 <nil>
	// 101 nodes: 3.662e-73 <nil>
	// [0.931095 0.067815 0.001085 0.000005]
}
