// Epidemic runs a naive model beside its twin, and then the twin alone on a
// population of two billion. The model is from Kiselyov and Shan's "Lifted
// inference: normalizing loops by evaluation".
package main

import (
	"fmt"
	"time"
)

const alice, bob = 0, 1

//lift:naive to show how slow it is
func main() {
	const row = "%13v  %-14v %10v  %-14v %8v\n"
	fmt.Printf(row, "people", "naive", "time", "lifted", "time")
	for _, n := range []int{3, 10, 20, 23} {
		naive, naiveTime := timed(bobSick, n)
		lifted, liftedTime := timed(BobSick, n)
		fmt.Printf(row, n, naive, naiveTime, lifted, liftedTime)
	}
	const huge = 2_000_000_000
	lifted, liftedTime := timed(BobSick, huge)
	fmt.Printf(row, huge, "-", "-", lifted, liftedTime)
}

// timed returns the model's answer and the mean time that it takes.
func timed(model func(n, alice, bob int) float64, n int) (answer string, mean time.Duration) {
	var p float64
	var calls time.Duration
	start := time.Now()
	for ; time.Since(start) < 20*time.Millisecond; calls++ {
		p = model(n, alice, bob)
	}
	mean = time.Since(start) / calls
	unit := time.Duration(1)
	for mean/unit >= 1000 {
		unit *= 10
	}
	return fmt.Sprintf("%.12f", p), mean.Round(unit)
}
