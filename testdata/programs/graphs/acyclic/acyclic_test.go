package acyclic

import (
	"testing"

	"programs/check"
)

func TestSmall(t *testing.T) {
	check.Same(t, dags, DAGs, check.Ints(0, 4))
	check.Same(t, trees, Trees, check.Ints(0, 6))
	check.Big(t, DAGs(4), 10, 543)
	check.Big(t, Trees(6), 11, 1296)
}

func TestLarge(t *testing.T) {
	check.Big(t, DAGs(400), 82458, 20889586798160531)
	check.Big(t, Trees(80), 494, 357837676266321205)
}
