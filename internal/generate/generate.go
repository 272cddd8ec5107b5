// Package generate works out which files liftgen would write or remove.
package generate

import (
	"bytes"
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/liftgen/liftgen/emit"
	"github.com/liftgen/liftgen/internal/lift"
	"github.com/liftgen/liftgen/internal/load"
)

// A Finding is something to tell the user of.
type Finding struct {
	Position token.Position
	Category string
	Message  string
	Related  []Related
	Diff     string // for output that is not as it should be
}

// Related is a step on the way to a finding.
type Related struct {
	Position token.Position
	Message  string
}

// A Result is what generating one directory comes to.
type Result struct {
	Findings []Finding
	Changes  []Change
}

// Dir generates the outputs of a directory, in memory. A source file's test is
// kept up to date if it exists, and made if tests is set.
func Dir(dir *load.Dir, tests bool) (r Result) {
	r.Findings = Errors(dir)
	if len(r.Findings) > 0 {
		return r
	}
	for _, path := range dir.Orphans {
		r.update(path, token.Position{}, false, func([]byte) ([]byte, error) { return nil, nil })
	}
	for _, source := range dir.Excluded {
		r.excluded(source)
	}
	for _, pkg := range dir.Packages {
		for _, f := range lift.Files(pkg.Package, pkg.Options()) {
			r.file(pkg.Fset, f, tests)
		}
	}
	return r
}

func (r *Result) file(fset *token.FileSet, f *lift.File, tests bool) {
	if len(f.Diagnostics) > 0 { // its earlier output stays as it is
		r.Findings = append(r.Findings, Diagnostics(fset, f.Diagnostics)...)
		return
	}
	source := fset.Position(f.Pos)
	before := len(r.Findings)
	if len(f.Twins) > 0 {
		r.update(lift.OutputPath(f.Path), source, true, func([]byte) ([]byte, error) { return emit.File(f) })
	}
	if len(f.Twins)+len(f.Monoids) > 0 && len(r.Findings) == before {
		r.update(lift.TestPath(f.Path), source, tests, func([]byte) ([]byte, error) { return emit.Test(f) })
	}
}

// excluded gives the outputs of a source that this build leaves out the source's
// constraint, so that they are left out too. Their code is not ours to judge.
func (r *Result) excluded(source load.Excluded) {
	for _, path := range []string{lift.OutputPath(source.Path), lift.TestPath(source.Path)} {
		r.update(path, token.Position{Filename: source.Path, Line: 1, Column: 1}, false, func(old []byte) ([]byte, error) {
			file, err := parser.ParseFile(token.NewFileSet(), path, old, parser.PackageClauseOnly|parser.ParseComments)
			if err != nil {
				return nil, nil // only a build that has the source can write it again
			}
			if lift.Constraint(file) == source.Constraint {
				return old, nil
			}
			return slices.Concat([]byte(lift.Preamble(source.Constraint)+"\n\n"), old[file.Package-file.FileStart:]), nil
		})
	}
}

// update records the change, if any, that gives path the content that generate
// returns. It does not create the file unless required is set.
func (r *Result) update(path string, source token.Position, required bool, generate func(old []byte) ([]byte, error)) {
	fail := func(err error) {
		r.Findings = append(r.Findings, Finding{Position: source, Category: lift.CategoryOutput, Message: err.Error()})
	}
	old, err := os.ReadFile(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case !required && (missing || err == nil && !lift.Owns(path, old)):
		return
	case err != nil && !missing:
		fail(err)
		return
	case !missing && !lift.Owns(path, old):
		fail(fmt.Errorf("%s is in the way: liftgen did not write it, so it will not replace it; rename it", filepath.Base(path)))
		return
	}
	old = lift.Normalise(old)
	text, err := generate(old)
	if err != nil {
		fail(err)
	} else if text == nil || !bytes.Equal(old, text) {
		r.Changes = append(r.Changes, Change{path, source, old, text})
	}
}

// Diagnostics returns diagnostics as findings.
func Diagnostics(fset *token.FileSet, diagnostics []lift.Diagnostic) (findings []Finding) {
	for _, d := range diagnostics {
		f := Finding{Position: fset.Position(d.Pos), Category: d.Category, Message: d.Message}
		for _, related := range d.Related {
			f.Related = append(f.Related, Related{fset.Position(related.Pos), related.Message})
		}
		findings = append(findings, f)
	}
	return findings
}

// Errors returns the reasons why a directory did not load.
func Errors(dir *load.Dir) (findings []Finding) {
	if len(dir.Errors) > 0 { // a bad directive leaves its twin undefined
		findings = Diagnostics(dir.Fset, dir.Diagnostics)
	}
	for _, err := range dir.Errors {
		f := Finding{Position: token.Position{Filename: dir.Path}, Category: lift.CategoryBuild, Message: err.Error()}
		if e, ok := errors.AsType[types.Error](err); ok {
			f.Position, f.Message = e.Fset.Position(e.Pos), strings.TrimSpace(e.Msg)
		} else if e, ok := errors.AsType[*scanner.Error](err); ok {
			f.Position, f.Message = e.Pos, e.Msg
		}
		findings = append(findings, f)
	}
	return findings
}
