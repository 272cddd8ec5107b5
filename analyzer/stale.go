package analyzer

import (
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"slices"

	"github.com/liftgen/liftgen/internal/lift"
)

// checkOutputs compares the sum in each generated twin with that of its source.
func (c *checker) checkOutputs() {
	outputs := map[string]*ast.File{}
	for _, file := range c.Files {
		if lift.IsOutput(c.path(file), file) && len(lift.Sums(file)) > 0 {
			outputs[c.path(file)] = file
		}
	}
	for _, f := range c.files {
		path := lift.OutputPath(f.Path)
		if len(f.Diagnostics) == 0 && len(f.Twins) > 0 {
			c.checkOutput(f, filepath.Base(path), outputs[path])
		}
		if len(f.Diagnostics)+len(f.Twins) > 0 {
			delete(outputs, path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(outputs)) {
		d := lift.Diagnostic{Pos: c.visible(outputs[path]).Package, Category: lift.CategoryOrphaned, Message: lift.Orphaned(filepath.Base(path))}
		if slices.Contains(c.IgnoredFiles, lift.SourcePath(path)) { // their constraints differ
			d.Category, d.Message = lift.CategoryStale, lift.Stale(filepath.Base(path))
		}
		c.report(d)
	}
}

// visible returns the file on which to report a finding about output. Drivers
// such as golangci-lint hide findings in generated files.
func (c *checker) visible(output *ast.File) *ast.File {
	for _, file := range c.Files {
		// A package is analyzed with and without its tests, and both must agree.
		if !ast.IsGenerated(file) && (!lift.IsTest(c.path(file)) || lift.IsTest(c.path(output))) {
			return file
		}
	}
	return output
}

func (c *checker) checkOutput(f *lift.File, name string, output *ast.File) {
	if output == nil {
		c.report(lift.Diagnostic{Pos: f.Pos, Category: lift.CategoryMissing, Message: lift.Missing(name)})
		return
	}
	sums, fresh := lift.Sums(output), true
	for _, twin := range f.Twins {
		if sums[twin.FullName()] != twin.Sum() {
			fresh = false
			c.report(lift.Diagnostic{Pos: twin.Pos, Category: lift.CategoryStale,
				Message: fmt.Sprintf("%s is stale: %s does not match %s; run go generate", name, twin.Name, twin.Source.Name())})
		}
	}
	if fresh && (len(sums) != len(f.Twins) || lift.Constraint(output) != f.Constraint) {
		c.report(lift.Diagnostic{Pos: f.Pos, Category: lift.CategoryStale, Message: lift.Stale(name)})
	}
}
