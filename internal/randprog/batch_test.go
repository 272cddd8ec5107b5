package randprog_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/liftgen/liftgen/internal/lift"
)

const (
	goVersion = "1.26.0"
	// batchModule lies under liftgen's path, so that it may import the runner.
	batchModule = lift.Module + "/batch"
	executable  = "batch.exe"
)

// The ways in which a twin fails.
const (
	uncompilable = "the twin does not compile"
	differs      = "the twin differs"
	hangs        = "the twin hangs or crashes"
	silent       = "the twin answers no input"
)

// A batch is the programs that are compiled together.
type batch struct {
	dir                string
	trials             []*trial
	patience           time.Duration
	compiling, running time.Duration
}

// run compares the twins with their sources. A fault of one program is recorded in its trial.
func (b *batch) run(ctx context.Context) error {
	if *keep == "" {
		defer os.RemoveAll(b.dir) //nolint:errcheck // the test's own cleanup reports it
	}
	start := time.Now()
	compiled, err := b.compile(ctx)
	if b.compiling = time.Since(start); err != nil {
		return err
	}
	for from := 0; from < len(compiled) && err == nil; {
		from, err = b.compare(ctx, compiled, from)
	}
	b.running = time.Since(start) - b.compiling
	return err
}

// compile builds as many of the twins as compile, and returns their trials.
func (b *batch) compile(ctx context.Context) ([]*trial, error) {
	trials := slices.DeleteFunc(slices.Clone(b.trials), func(tr *trial) bool { return tr.twin == nil })
	for len(trials) > 0 {
		if err := b.write(trials); err != nil {
			return nil, err
		}
		// Optimising the twins would take longer than running them.
		build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-gcflags=-N -l -e -dwarf=false", "-ldflags=-s -w", "-o", executable)
		build.Dir = b.dir
		out, err := build.CombinedOutput()
		if err == nil {
			break
		}
		before := len(trials)
		trials = slices.DeleteFunc(trials, func(tr *trial) bool {
			complaints := regexp.MustCompile(`\b`+tr.program.Name+`_lift\.go:.*`).FindAll(out, -1)
			if complaints != nil {
				tr.fail(uncompilable, "%s", bytes.Join(complaints, []byte("\n")))
			}
			return complaints != nil
		})
		if len(trials) == before {
			return nil, fmt.Errorf("building %s: %w\n%s", b.dir, err, out)
		}
	}
	return trials, nil
}

// write fills the directory with a module that compares these trials. The go
// command ignores the files of the rest, whose names start with an underscore.
func (b *batch) write(trials []*trial) error {
	root, err := filepath.Abs("../..")
	if err != nil {
		return err
	}
	var pairs strings.Builder
	for _, tr := range trials {
		fmt.Fprintf(&pairs, "\t\t{Source: %s, Twin: %s, MaxSize: %d},\n", tr.program.Name, tr.program.Twin(), tr.program.MaxSize)
	}
	files := map[string][]byte{
		"go.mod": fmt.Appendf(nil, "module %s\n\ngo %s\n\nrequire %s v0.0.0\n\nreplace %[3]s => %q\n", batchModule, goVersion, lift.Module, filepath.ToSlash(root)),
		"main.go": fmt.Appendf(nil, "package main\n\nimport %q\n\nfunc main() {\n\trunner.Main([]runner.Pair{\n%s\t})\n}\n",
			lift.Module+"/internal/randprog/runner", &pairs),
	}
	for _, tr := range b.trials {
		name := tr.program.Name + ".go"
		if !slices.Contains(trials, tr) {
			name = "_" + name
		}
		if files[name] = tr.source; tr.twin != nil {
			files[lift.OutputPath(name)] = tr.twin
		}
	}
	err = errors.Join(os.RemoveAll(b.dir), os.MkdirAll(b.dir, 0o777))
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(b.dir, name), text, 0o666))
	}
	return err
}

// compare runs the trials from an index until one ends the process, and returns the index after it.
func (b *batch) compare(ctx context.Context, trials []*trial, from int) (int, error) {
	cmd := exec.CommandContext(ctx, filepath.Join(b.dir, executable), fmt.Sprint("-from=", from), fmt.Sprint("-cases=", *cases), fmt.Sprint("-patience=", b.patience))
	cmd.Env = append(os.Environ(), "GOGC=400")
	out, err := cmd.Output()
	for line := range bytes.Lines(out) {
		tr := trials[from]
		if err := json.Unmarshal(line, &tr.result); err != nil {
			return from, err
		}
		if tr.result.Difference != "" {
			tr.fail(differs, "%s", tr.result.Difference)
		} else if tr.result.Compared == 0 {
			tr.fail(silent, "%s", tr.result.Declined)
		}
		from++
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && from < len(trials) {
		trials[from].fail(hangs, "%v\n%.4000s", err, exit.Stderr)
		return from + 1, nil
	}
	return from, err
}
