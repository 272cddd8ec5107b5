package liftable

import "fmt"

func Pairs(n, hub int) (c int) {
	for x := range n { // want `Pairs takes O\(n²\), and lifted it would take O\(1\)`
		for y := range n {
			if x != y && y != hub {
				c++
			}
		}
	}
	return c
}

// Sum must read each element, so there is nothing to gain.
func Sum(xs []int) (total int) {
	for _, x := range xs {
		total += x
	}
	return total
}

func Few() (c int) {
	for range 3 {
		c++
	}
	return c
}

func Prints(n int) (c int) {
	for range n {
		c, _ = fmt.Println()
	}
	return c
}
