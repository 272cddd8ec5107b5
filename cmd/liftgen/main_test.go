package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(root(t), "testdata", "programs"))))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), goMod(t, "programs"), 0o666))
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
	directive := regexp.MustCompile(`^//lift:gen \w+ // (O\(.*\))$`)
	for _, e := range explained.Functions {
		text, err := os.ReadFile(e.File)
		require.NoError(t, err)
		if m := directive.FindStringSubmatch(strings.Split(string(text), "\n")[e.Line-2]); m != nil {
			assert.Equal(t, m[1], e.After, "%s in %s", e.Twin, e.File)
		}
	}

	t.Run("32 bits", func(t *testing.T) {
		t.Setenv("GOARCH", "386")
		goCommand(t, "build", "./...")
	})
}

func TestEveryCategoryIsInTheManual(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(root(t), "docs", "findings.md"))
	require.NoError(t, err)
	for _, c := range lift.Categories {
		assert.Contains(t, string(page), "\n### "+c.Name+"\n")
	}
}
