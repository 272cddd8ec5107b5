package randprog_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/internal/randprog"
)

// TestSpellingsMeanTheSame has a random spelling play the twin of the plain one.
func TestSpellingsMeanTheSame(t *testing.T) {
	spell := func(s randprog.Spelling, p randprog.Program) []byte {
		source, err := s.Source("main", &p)
		require.NoError(t, err)
		return bytes.ReplaceAll(source, []byte("Record struct"), []byte("Record = struct")) // so that both have one signature
	}
	b := &batch{dir: t.TempDir(), patience: *patience}
	for seed := range 4 * len(randprog.Families) {
		f := randprog.Families[seed%len(randprog.Families)]
		if f.Promise == randprog.Refuses {
			continue
		}
		program := f.Program(seed)
		twin := *program
		twin.Name = program.Twin()
		b.trials = append(b.trials, &trial{program: program, verdict: verdict{
			source: spell(randprog.Spelling{}, *program),
			twin:   spell(randprog.Spelling{Seed: uint64(seed), Vary: randprog.Choices}, twin),
		}})
	}
	require.NoError(t, b.run(t.Context()))
	for _, tr := range b.trials {
		assert.Empty(t, tr.failures, "%s\n%s", tr.source, tr.twin)
	}
}

func TestBadTwinsAreCaught(t *testing.T) {
	twins := []struct{ body, kind string }{
		{"return max(n, 0)", differs},
		{"for {}", hangs},
		{"return missing", uncompilable},
		{"return 1 / n * n", differs},
		{"return Prog4(n)", hangs},
		{"return n", ""},
	}
	b := &batch{dir: t.TempDir(), patience: 2 * time.Second}
	for i, twin := range twins {
		b.trials = append(b.trials, &trial{program: &randprog.Program{Name: fmt.Sprint("prog", i), MaxSize: 3}, verdict: verdict{
			source: fmt.Appendf(nil, "package main\nfunc prog%d(n int) int { return n }", i),
			twin:   fmt.Appendf(nil, "package main\nfunc Prog%d(n int) int { %s }", i, twin.body),
		}})
	}
	require.NoError(t, b.run(t.Context()))
	for i, twin := range twins {
		var kind string
		for _, f := range b.trials[i].failures {
			kind += f.kind
		}
		assert.Equal(t, twin.kind, kind, twin.body)
	}
}
