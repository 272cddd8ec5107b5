// Package shards asks what happens when keys are hashed to shards, by trying
// every way that they could fall.
package shards

import "github.com/liftgen/liftgen/rt"

//go:generate go run ../../cmd/liftgen -test

// overflow is the chance that some shard gets more keys than it can hold.
//
//lift:gen Overflow
func overflow(keys, shards, capacity int) float64 {
	var bad, all float64
	for shardOf := range rt.Assignments(keys, shards) {
		load := make([]int, shards)
		for key := range keys {
			load[shardOf.At(key)]++
		}
		all++
		for _, n := range load {
			if n > capacity {
				bad++
				break
			}
		}
	}
	return bad / all
}

// survival is the chance that no shard of a ring is down together with the next
// one, which holds its replica.
//
//lift:gen Survival
func survival(shards int, failure float64) (p float64) {
	for down := range rt.Subsets(shards) {
		w, lost := 1.0, false
		for s := range shards {
			if down.Has(s) {
				w *= failure
				lost = lost || down.Has((s+1)%shards)
			} else {
				w *= 1 - failure
			}
		}
		if !lost {
			p += w
		}
	}
	return p
}
