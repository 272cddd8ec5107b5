package bench

import (
	"math/big"

	"github.com/liftgen/liftgen/rt"
)

// These are the models that ship with the model counter WFOMC, written as loops.

//lift:gen Friends
func friends(n int, weight *big.Rat) *big.Rat {
	z := new(big.Rat)
	for smokes := range rt.Subsets(n) {
		for g := range rt.Graphs(n) {
			if anyAlone(n, g) {
				continue
			}
			w := big.NewRat(1, 1)
			for x := range n {
				for y := range n {
					if !g.Has(x, y) || !smokes.Has(x) || smokes.Has(y) {
						w.Mul(w, weight)
					}
				}
			}
			z.Add(z, w)
		}
	}
	return z
}

func anyAlone(n int, g rt.Graph) bool {
next:
	for x := range n {
		for y := range n {
			if g.Has(x, y) {
				continue next
			}
		}
		return true
	}
	return false
}

//lift:gen Coloured
func coloured(n, colours int) *big.Int {
	total := new(big.Int)
	for colour := range rt.Assignments(n, colours) {
		for g := range rt.Graphs(n) {
			if proper(n, g, colour) {
				total.Add(total, big.NewInt(1))
			}
		}
	}
	return total
}

func proper(n int, g rt.Graph, colour rt.Assignment) bool {
	for x := range n {
		for y := range n {
			if g.Has(x, y) && colour.At(x) == colour.At(y) {
				return false
			}
		}
	}
	return true
}

//lift:gen Derangements
func derangements(n int) *big.Int {
	total := new(big.Int)
	for r := range rt.Relations(n, n) {
		ok := true
		for x := range n {
			out, in := 0, 0
			for y := range n {
				if r.Has(x, y) {
					out++
				}
				if r.Has(y, x) {
					in++
				}
			}
			if out != 1 || in != 1 || r.Has(x, x) {
				ok = false
			}
		}
		if ok {
			total.Add(total, big.NewInt(1))
		}
	}
	return total
}

//lift:gen Regular
func regular(n, d int) *big.Int {
	total := new(big.Int)
graphs:
	for g := range rt.Graphs(n) {
		for x := range n {
			if degree(n, g, x) != d {
				continue graphs
			}
		}
		total.Add(total, big.NewInt(1))
	}
	return total
}

func degree(n int, g rt.Graph, x int) (d int) {
	for y := range n {
		if g.Has(x, y) {
			d++
		}
	}
	return d
}
