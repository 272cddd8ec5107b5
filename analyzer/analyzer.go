// Package analyzer reports the functions marked //lift:gen that liftgen cannot lift.
package analyzer

import (
	"golang.org/x/tools/go/analysis"

	"github.com/liftgen/liftgen/internal/lift"
)

// Analyzer gives the same verdict as the generator.
var Analyzer = &analysis.Analyzer{
	Name: "liftgen",
	Doc:  "report loops that liftgen cannot lift",
	Run:  run,
}

func run(pass *analysis.Pass) (any, error) {
	for _, f := range lift.Files(&lift.Package{Fset: pass.Fset, Files: pass.Files, Types: pass.Pkg, Info: pass.TypesInfo}, lift.Options{}) {
		for _, d := range f.Diagnostics {
			diagnostic := analysis.Diagnostic{Pos: d.Pos, Category: d.Category, Message: d.Message}
			pass.Report(diagnostic)
		}
	}
	return nil, nil
}
