package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// These are the commands that the scripts have besides testscript's own.

// exitStatus is "status N program args...": the program must exit with N.
func exitStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// saveAsOnWindows is "windows file": it adds a byte-order mark and CRLF.
func saveAsOnWindows(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte("\uFEFF"+strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")), 0o666))
}

// replaceInFile is "replace file old new", where \n in new is a line break.
func replaceInFile(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not contain %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], strings.ReplaceAll(args[2], `\n`, "\n"), 1)), 0o666))
}

// touched is "touched file link": the file must have been replaced since the
// command "touched file link" first made the link.
func touched(ts *testscript.TestScript, negated bool, args []string) {
	file, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	link, err := os.Stat(ts.MkAbs(args[1]))
	if errors.Is(err, fs.ErrNotExist) {
		ts.Check(os.Link(ts.MkAbs(args[0]), ts.MkAbs(args[1])))
	} else if os.SameFile(file, link) != negated {
		ts.Fatalf("%s: replaced is %v", args[0], negated)
	}
}

// snapshot is "snapshot dir": it copies there what it takes to build liftgen.
func snapshot(ts *testscript.TestScript, _ bool, args []string) {
	from, to := ts.Getenv("LIFTGEN"), ts.MkAbs(args[0])
	for _, dir := range []string{"analyzer", "cmd", "emit", "internal", "rt", "ssaeval"} {
		ts.Check(os.CopyFS(filepath.Join(to, dir), os.DirFS(filepath.Join(from, dir))))
	}
	for _, file := range []string{"go.mod", "go.sum"} {
		ts.Check(os.WriteFile(filepath.Join(to, file), []byte(ts.ReadFile(filepath.Join(from, file))), 0o666))
	}
}
