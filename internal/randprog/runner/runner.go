// Package runner is the main function of a batch of random programs. It
// compares each twin with its source, and prints a line of JSON for each.
package runner

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/liftgen/liftgen/rt"
	"github.com/liftgen/liftgen/rt/twintest"
)

// A Pair is a source and its twin.
type Pair struct {
	Source, Twin any
	MaxSize      int
}

// A Result is what comparing one pair came to.
type Result struct {
	Compared, Panicked              int    // inputs, as in [twintest.Tally]
	Unsupported, TooLarge, Overflow int    // inputs that the twin declined
	Declined                        string // one of those, unsupported only if all are
	Difference                      string
	Took                            time.Duration
}

// Main compares pairs in order. If one hangs or crashes the process ends, and
// the caller can start another from the next pair.
func Main(pairs []Pair) {
	from := flag.Int("from", 0, "the first pair to compare")
	cases := flag.Int("cases", 1, "inputs of each size")
	patience := flag.Duration("patience", time.Minute, "how long a pair may take")
	flag.Parse()
	debug.SetMaxStack(64 << 20)
	debug.SetTraceback("all")
	out := json.NewEncoder(os.Stdout)
	for _, pair := range pairs[*from:] {
		watchdog := time.AfterFunc(*patience, func() { panic("the comparison hangs") })
		if err := out.Encode(compare(pair, *cases)); err != nil {
			log.Fatal(err)
		}
		watchdog.Stop()
	}
}

func compare(pair Pair, cases int) Result {
	start := time.Now()
	tally, err := twintest.Compare(context.Background(), pair.Source, pair.Twin, twintest.Effort{MaxSize: pair.MaxSize, Cases: cases})
	r := Result{Compared: tally.Compared, Panicked: tally.Panicked, Took: time.Since(start)}
	if err != nil {
		r.Difference = err.Error()
	}
	for _, err := range slices.Backward(tally.Declined) {
		if !errors.Is(err, errors.ErrUnsupported) || r.Overflow+r.TooLarge == 0 {
			r.Declined = err.Error()
		}
		switch {
		case errors.Is(err, rt.ErrOverflow):
			r.Overflow++
		case errors.Is(err, rt.ErrTooLarge):
			r.TooLarge++
		default:
			r.Unsupported++
		}
	}
	return r
}
