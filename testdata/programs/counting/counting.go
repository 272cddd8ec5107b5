// Package counting has every form of counting loop.
package counting

import "iter"

type Node int32

type Port uint16

//lift:gen Down // O(1)
func down(n, alice int) (c int) {
	for x := n - 1; x >= 0; x-- {
		if x != alice {
			c += 2
		}
	}
	return c
}

//lift:gen FromOne // O(1)
func fromOne(n, alice int) (c int) {
	for x := 1; x <= n; x++ {
		if x == alice {
			c += 10
		} else {
			c++
		}
	}
	return c
}

//lift:gen Between // O(1)
func between(lo, hi, alice int) (c int) {
	for x := lo; hi > x; x += 1 {
		if x != alice {
			c++
		}
	}
	return c
}

//lift:gen Stride // O(1)
func stride(n, alice int) (c int) {
	for x := 1; x < 3*n; x += 3 {
		if x != alice {
			c++
		}
	}
	return c
}

//lift:gen While // O(1)
func while(n, alice int) (c int) {
	left := n
	for left > 0 {
		left--
		if left != alice {
			c++
		}
	}
	return c + left
}

//lift:gen DoWhile // O(1)
func doWhile(n, alice int) (c int) {
	x := 0
	for {
		if x != alice {
			c++
		}
		if x++; x >= n {
			break
		}
	}
	return c
}

//lift:gen NotEqual // O(1)
func notEqual(n, alice uint) (c uint) {
	for x := uint(0); x != n; x++ {
		if x != alice {
			c += 3
		}
	}
	return c
}

//lift:gen NamedTypes // O(1)
func namedTypes(nodes, leader Node, ports, ssh Port) (open int64) {
	for n := range nodes {
		for p := Port(0); p < ports; p++ {
			if n == leader || p == ssh {
				open++
			}
		}
	}
	return open
}

//lift:gen UnsignedDown // O(1)
func unsignedDown(n, alice uint64) (c uint64) {
	for x := n; x > 0; x-- {
		if x-1 != alice {
			c += 7
		}
	}
	return c
}

//lift:gen Goto // O(1)
func withGoto(n, alice int) (c int) {
	x := 0
again:
	if x < n {
		if x != alice {
			c++
		}
		x++
		goto again
	}
	return c
}

//lift:gen TwoCounters // O(1)
func twoCounters(n, alice int) (c int) {
	for i, j := 0, n-1; i < n; i, j = i+1, j-1 {
		if i == alice || j == alice {
			c++
		}
	}
	return c
}

//lift:gen Constants // O(1)
func constants(n int) (c int) {
	const admin = 2
	for x := range n {
		switch x {
		case 0, 1:
			c += 5
		case admin:
			c += 100
			fallthrough
		default:
			c++
		}
	}
	return c
}

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n; i++ {
			if !yield(i) {
				return
			}
		}
	}
}

func distinctPairs(n int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for x := range upTo(n) {
			for y := range upTo(n) {
				if x != y && !yield(x, y) {
					return
				}
			}
		}
	}
}

//lift:gen Iterators // O(1)
func iterators(n, hub int) (c int) {
	for x, y := range distinctPairs(n) {
		if x == hub || y == hub {
			continue
		}
		c++
	}
	return c
}

//lift:gen Captured // O(1)
func captured(n, alice int) (c int) {
	for x := 0; x < n; x++ {
		isAlice := func() bool { return x == alice }
		for y := range upTo(n) {
			if !isAlice() && y != x {
				c++
			}
		}
	}
	return c
}

//lift:gen Triangle // O(1)
func triangle(n, alice int) (c int) {
	for x := range n {
		for y := x + 1; y < n; y++ {
			for z := range y {
				if z != alice {
					c += x
				}
			}
		}
	}
	return c
}

//lift:gen Thresholds // O(1)
func thresholds(n, m, lo int) (c int) {
	for x := range n {
		for y := range m {
			if x == y || x >= lo {
				c++
			}
		}
	}
	return c
}

//lift:gen OverSlice // O(1)
func overSlice(people []string, skip int) (c int) {
	for i := range people {
		for j := range len(people) {
			if i != j && j != skip {
				c++
			}
		}
	}
	return c
}

//lift:gen Generic // O(1)
func generic[N ~int | ~int32 | ~uint64, W ~int | ~float64](n, alice N, w W) (total W) {
	for x := N(0); x < n; x++ {
		if x != alice {
			total += w
		}
	}
	return total
}
