package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/liftgen/liftgen/internal/lift"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"liftgen": main})
}

func root(t *testing.T) string {
	dir, err := filepath.Abs("../..")
	require.NoError(t, err)
	return dir
}

// goMod is the go.mod of a user's module that depends on this checkout.
func goMod(t *testing.T, name string) []byte {
	return []byte("module " + name + "\n\ngo 1.26.0\n\nrequire " + lift.Module + " v0.0.0\n\nreplace " + lift.Module + " => \"" + filepath.ToSlash(root(t)) + "\"\n")
}

// writeModule makes dir a user's module that may also use gonum.
func writeModule(t *testing.T, dir, name string) error {
	sums, err := os.ReadFile(filepath.Join(root(t), "go.sum"))
	if err != nil {
		return err
	}
	gonum := "\nrequire " + goCommand(t, "list", "-m", "gonum.org/v1/gonum") + "\n"
	return errors.Join(os.WriteFile(filepath.Join(dir, "go.mod"), append(goMod(t, name), gonum...), 0o666), os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666))
}

func goCommand(t *testing.T, args ...string) string {
	out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
	require.NoError(t, err, "go %s\n%s", strings.Join(args, " "), out)
	return strings.TrimSpace(string(out))
}

// TestScripts runs the transcripts in testdata/script, with the real go command.
func TestScripts(t *testing.T) {
	goCommand(t, "mod", "download") // the scripts run offline, and vendor what other systems need too
	var env []string
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		env = append(env, name+"="+goCommand(t, "env", name))
	}
	mod := goMod(t, "example.com/m")
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(root(t), "testdata", "script"),
		Setup: func(e *testscript.Env) error {
			e.Vars = append(e.Vars, append(env, "LIFTGEN="+root(t), "GOPROXY=off", "GOFLAGS=-buildvcs=false", "GOTOOLCHAIN=local", "GOOS="+runtime.GOOS)...)
			for _, dir := range filepath.SplitList(e.Getenv("PATH"))[:1] {
				e.Setenv("VETTOOL", filepath.Join(dir, "liftgen"+e.Getenv("exe")))
			}
			if _, err := os.Stat(filepath.Join(e.WorkDir, "no-module")); err == nil {
				return nil
			} else if _, err := os.Stat(filepath.Join(e.WorkDir, "with-gonum")); err == nil {
				return writeModule(t, e.WorkDir, "example.com/m")
			}
			return os.WriteFile(filepath.Join(e.WorkDir, "go.mod"), mod, 0o666)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": exitStatus, "windows": saveAsOnWindows, "replace": replaceInFile, "snapshot": snapshot, "touched": touched,
		},
	})
}

// TestPrograms generates twins for the programs in testdata/programs, compiles
// them, and runs them against their sources. A comment after a directive gives
// the cost that its twin must have.
func TestPrograms(t *testing.T) {
	for _, e := range testCorpus(t, "programs") {
		if want := commentOn(t, e); strings.HasPrefix(want, "O(") {
			assert.Equal(t, want, e.After, "%s in %s", e.Twin, e.File)
		}
	}
}

// TestModels is TestPrograms for testdata/models. There the comment gives the type of the posterior.
func TestModels(t *testing.T) {
	for _, e := range testCorpus(t, "models") {
		if want := commentOn(t, e); want != "" {
			assert.Equal(t, want, e.Posterior, "%s in %s", e.Twin, e.File)
		}
	}
}

// commentOn returns the comment after a function's directive.
func commentOn(t *testing.T, e explanation) string {
	text, err := os.ReadFile(e.File)
	require.NoError(t, err)
	_, comment, _ := strings.Cut(strings.Split(string(text), "\n")[e.Line-2], " // ")
	return comment
}

// testCorpus generates and tests a copy of a module in testdata, and leaves the test in it.
func testCorpus(t *testing.T, name string) []explanation {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(root(t), "testdata", name))))
	require.NoError(t, writeModule(t, dir, name))
	t.Chdir(dir)

	liftgen := func(args ...string) []byte {
		var stdout, stderr bytes.Buffer
		require.Equal(t, success, run(args, &stdout, &stderr), stderr.String())
		return stdout.Bytes()
	}
	liftgen("-test", "./...")
	liftgen("check", "-test", "./...") // a second run gives the same bytes
	goCommand(t, "vet", "./...")
	goCommand(t, "test", "-short", "./...")

	var explained struct{ Functions []explanation }
	require.NoError(t, json.Unmarshal(liftgen("explain", "-json", "./..."), &explained))
	require.NotEmpty(t, explained.Functions)

	t.Run("32 bits", func(t *testing.T) {
		t.Setenv("GOARCH", "386")
		goCommand(t, "build", "./...")
	})
	return explained.Functions
}

func TestEveryCategoryIsInTheManual(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(root(t), "docs", "findings.md"))
	require.NoError(t, err)
	for _, c := range lift.Categories {
		assert.Contains(t, string(page), "\n### "+c.Name+"\n")
	}
}
