package lint

import "github.com/liftgen/liftgen/rt"

type counter interface{ worlds(n int) int }

type plain struct{}

func (plain) worlds(n int) (c int) {
	for range rt.Subsets(n) { // reached through an interface
		c++
	}
	return c
}

//lift:gen Count // want `lint_lift.go is missing`
func count(n int) int { return counter(plain{}).worlds(n) }

func Forgotten(n int) (c int) {
	for range rt.Subsets(n) { // want `no //lift:gen directive reaches this rt.Subsets`
		c++
	}
	return c
}

//lift:naive to show how slow it is
func Deliberate(n int) (c int) {
	for range rt.Subsets(n) {
		c += count(n)
	}
	return c
}
