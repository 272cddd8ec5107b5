package models

import "github.com/liftgen/liftgen/rt"

func forall(n int, f func(int) bool) bool {
	for i := range n {
		if !f(i) {
			return false
		}
	}
	return true
}
func exists(n int, f func(int) bool) bool { return !forall(n, func(i int) bool { return !f(i) }) }

//lift:gen Intersecting
func intersecting(n, r, w int) bool {
	for a := range rt.Subsets(n) {
		for b := range rt.Subsets(n) {
			if a.Len() >= r && b.Len() >= w && !exists(n, func(x int) bool { return a.Has(x) && b.Has(x) }) {
				return false
			}
		}
	}
	return true
}
