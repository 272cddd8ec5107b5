package randprog_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/internal/randprog"
	"github.com/liftgen/liftgen/internal/randprog/runner"
)

var (
	programs  = flag.Int("programs", 300, "how many programs to try")
	firstSeed = flag.Int("seed", 1, "the seed of the first program; the rest count up from it")
	family    = flag.String("family", "", "try only the families whose names start with one of these, separated by commas")
	spellings = flag.Int("spellings", 2, "how many random spellings to hold against the plain one")
	cases     = flag.Int("cases", 40, "how many inputs of each size to try; with 0, nothing is compiled")
	keep      = flag.String("keep", "", "keep the generated packages in this `directory`")
	refusals  = flag.Bool("refusals", false, "list the liftable programs that are refused, and the twins that decline inputs")
	patience  = flag.Duration("patience", 2*time.Minute, "how long lifting or running one program may take")
)

const (
	// maxBatch is the most programs in a package: enough to make linking cheap.
	maxBatch = 250
	// minLifted is the share of the liftable programs that must lift.
	minLifted = 0.95
)

// A trial is one program, and what became of it.
type trial struct {
	family  randprog.Family
	seed    int
	program *randprog.Program

	verdict  // of the spelling that is run
	result   runner.Result
	failures []failure
	lifting  time.Duration
}

// A failure is a broken promise.
type failure struct{ kind, detail string }

func (tr *trial) fail(kind, format string, args ...any) {
	tr.failures = append(tr.failures, failure{kind, fmt.Sprintf(format, args...)})
}

func (tr *trial) command() string {
	return fmt.Sprintf("go test ./internal/randprog -run Programs -family %s -seed %d -programs 1 -spellings %d -cases %d", tr.family.Name, tr.seed, *spellings, *cases)
}

func chosenFamilies() []randprog.Family {
	return slices.DeleteFunc(slices.Clone(randprog.Families), func(f randprog.Family) bool {
		return !slices.ContainsFunc(strings.Split(*family, ","), func(prefix string) bool { return strings.HasPrefix(f.Name, prefix) })
	})
}

func TestPrograms(t *testing.T) {
	families := chosenFamilies()
	require.NotEmpty(t, families, "no family is named %s", *family)
	require.GreaterOrEqual(t, *firstSeed, 0)
	dir, err := filepath.Abs(*keep)
	require.NoError(t, err)
	if *keep == "" {
		dir = t.TempDir()
	}
	// Lifting makes much garbage and keeps little, so collect it seldom.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(int64(runtime.GOMAXPROCS(0)) << 30))
	lifter := newLifter(t)
	report := newReport(t, families)

	workers := runtime.GOMAXPROCS(0)
	size, end := min(maxBatch, (*programs+workers-1)/workers), *firstSeed+*programs
	starts := make(chan int)
	var wg sync.WaitGroup
	for range workers {
		wg.Go(func() {
			for start := range starts {
				b := &batch{dir: filepath.Join(dir, fmt.Sprint("from", start)), patience: *patience}
				for seed := start; seed < min(start+size, end); seed++ {
					f := families[seed%len(families)]
					tr := &trial{family: f, seed: seed, program: f.Program(seed)}
					lifter.try(tr)
					b.trials = append(b.trials, tr)
				}
				if *cases > 0 {
					assert.NoError(t, b.run(t.Context()))
				}
				report.add(b)
			}
		})
	}
	for start := *firstSeed; start < end; start += size {
		starts <- start
	}
	close(starts)
	wg.Wait()
	report.finish()
}

func TestASeedFixesTheSource(t *testing.T) {
	for seed, f := range randprog.Families {
		spelling := randprog.Spelling{Seed: uint64(seed), Vary: randprog.Choices}
		first, err := spelling.Source("p", f.Program(seed))
		require.NoError(t, err)
		second, err := spelling.Source("p", f.Program(seed))
		require.NoError(t, err)
		assert.Equal(t, string(first), string(second))
	}
}
