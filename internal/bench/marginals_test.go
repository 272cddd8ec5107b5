package bench

import "testing"

func BenchmarkMarginals(b *testing.B) {
	failure := make([]float64, 3000)
	for node := range failure {
		failure[node] = 0.4 + 0.2*float64(node)/float64(len(failure))
	}
	b.Run("One", func(b *testing.B) {
		for b.Loop() {
			Outage(failure, len(failure)/2)
		}
	})
	b.Run("All", func(b *testing.B) {
		for b.Loop() {
			Blame(failure, len(failure)/2)
		}
	})
}
