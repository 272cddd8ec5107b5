package bench

import (
	"math/big"
	"testing"
)

func BenchmarkGraphs(b *testing.B) {
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"Friends/130", func() { Friends(130, big.NewRat(27, 10)) }},
		{"Coloured/4000,2", func() { Coloured(4000, 2) }},
		{"Coloured/1200,3", func() { Coloured(1200, 3) }},
		{"Coloured/770,4", func() { Coloured(770, 4) }},
		{"Derangements/254", func() { Derangements(254) }},
		{"Regular/255,2", func() { Regular(255, 2) }},
		{"Regular/100,3", func() { Regular(100, 3) }},
		{"Regular/120,3", func() { Regular(120, 3) }},
		{"Regular/52,4", func() { Regular(52, 4) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}
