// Package load finds and type-checks the packages that have directives.
//
// Code may call a twin before it exists, and old output may be broken. So the
// packages are loaded as if their output were empty, and as if each source file
// ended with a stub for each of its twins. Dependencies come from export data,
// which makes loading about as fast as go vet's.
package load

import (
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/liftgen/liftgen/internal/lift"
)

// A Dir is a directory of Go files: a package, with its tests.
type Dir struct {
	Path string
	// Packages are those of its variants that have directives, each with the
	// source files that it is responsible for.
	Packages []Package
	// Orphans are the outputs whose source is gone, or has no twins.
	Orphans []string
	// Excluded are the sources that this build leaves out.
	Excluded []Excluded
	// Errors say why a package could not be loaded.
	Errors []error
	// Diagnostics are the faults in its directives, which may explain Errors.
	Diagnostics []lift.Diagnostic
	Fset        *token.FileSet // of Diagnostics

	importPath     string
	sources, tests bool      // whether those files have directives
	models         []stubbed // the files whose stubs have yet to get their types
	refusals       []error   // of the models in those
}

// An Excluded file has directives, and build constraints that do not hold.
type Excluded struct {
	Path       string
	Constraint string // its //go:build line, if any
}

// A Package is a type-checked package.
type Package struct {
	*lift.Package
	tests bool
}

// Options picks the files that this variant of the package is responsible for.
func (p Package) Options() lift.Options {
	return lift.Options{Only: func(path string) bool { return lift.IsTest(path) == p.tests }}
}

// Dirs loads the packages that match the patterns.
func Dirs(tags string, patterns ...string) ([]*Dir, error) {
	config := &packages.Config{
		Mode:       packages.NeedName | packages.NeedFiles,
		BuildFlags: []string{"-tags=" + tags},
		Overlay:    map[string][]byte{},
	}
	if tags == "" { // leave those in GOFLAGS alone
		config.BuildFlags = nil
	}
	listed, err := list(config, patterns)
	if err != nil {
		return nil, err
	}
	var dirs []*Dir
	var annotated []string
	for _, pkg := range listed {
		dir := scan(pkg, config.Overlay)
		if dirs = append(dirs, dir); len(dir.Errors) == 0 && (dir.sources || dir.tests) {
			annotated = append(annotated, pkg.ImportPath)
			config.Tests = config.Tests || dir.tests
		}
	}
	if len(annotated) == 0 {
		return dirs, nil
	}

	config.Mode |= packages.NeedCompiledGoFiles | packages.NeedImports | packages.NeedDeps | packages.NeedExportFile |
		packages.NeedModule | packages.NeedForTest | packages.NeedTypesSizes
	pkgs, dependencies, err := loadWithStubs(config, dirs, annotated)
	if err != nil {
		return nil, err
	}
	for _, pkg := range pkgs {
		i := slices.IndexFunc(dirs, func(d *Dir) bool { return d.importPath == pkg.ID || d.importPath == pkg.ForTest })
		if tests := pkg.ForTest != ""; i >= 0 && (tests && dirs[i].tests || !tests && dirs[i].sources) {
			checked, errs := check(pkg, config.Overlay)
			if len(errs) > 0 {
				errs = append(refusalsBehind(pkg, dependencies), errs...)
			}
			if dirs[i].Errors = append(dirs[i].Errors, errs...); len(errs) == 0 {
				dirs[i].Packages = append(dirs[i].Packages, Package{checked, tests})
			}
		}
	}
	return dirs, nil
}

// loadWithStubs loads packages. If a dependency in the user's modules does not
// compile, its own twins may be at fault, since go generate may not have reached
// it yet. Then it gets stubs too, and is among the dependencies.
func loadWithStubs(config *packages.Config, scanned []*Dir, paths []string) (pkgs []*packages.Package, dependencies []*Dir, err error) {
	if pkgs, err = packages.Load(config, paths...); err != nil {
		return nil, nil, err
	}
	var more []string
	broken := false
	for p := range packages.Postorder(pkgs) {
		if p.Module != nil && p.Module.Main && p.Dir != "" && !slices.ContainsFunc(scanned, func(d *Dir) bool { return d.Path == p.Dir }) {
			more, broken = append(more, p.Dir), broken || p.ExportFile == ""
		}
	}
	if broken {
		listed, err := list(config, more)
		if err != nil {
			return pkgs, nil, nil // their own errors say more
		}
		for _, pkg := range listed {
			dependencies = append(dependencies, scan(pkg, config.Overlay))
		}
	}
	for ; err == nil && (broken || solveImported(pkgs, slices.Concat(scanned, dependencies), config.Overlay)); broken = false {
		pkgs, err = packages.Load(config, paths...)
	}
	return pkgs, dependencies, err
}

// check type-checks pkg against the export data of its imports.
func check(pkg *packages.Package, overlay map[string][]byte) (*lift.Package, []error) {
	checked := &lift.Package{Fset: token.NewFileSet(), Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
	}}
	var errs []error
	for _, path := range pkg.CompiledGoFiles {
		var text any // nil has the parser read the file
		if overlaid, ok := overlay[path]; ok {
			text = overlaid
		}
		file, err := parser.ParseFile(checked.Fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, syntaxErrors(err)
		}
		checked.Files = append(checked.Files, file)
	}
	config := &types.Config{
		Sizes: pkg.TypesSizes,
		Error: func(err error) {
			if checked.Unsolved = checked.Unsolved || isUnsolved(err); !isUnsolved(err) {
				errs = append(errs, err)
			}
		},
		Importer: importer.ForCompiler(checked.Fset, "gc", func(path string) (io.ReadCloser, error) {
			imported := pkg.Imports[path]
			if imported == nil || imported.ExportFile == "" {
				return nil, importError(pkg, imported)
			}
			return os.Open(imported.ExportFile)
		}),
	}
	if pkg.Module != nil {
		if checked.Module = pkg.Module.Path; pkg.Module.GoVersion != "" {
			config.GoVersion = "go" + pkg.Module.GoVersion
		}
	}
	checked.Types, _ = config.Check(pkg.PkgPath, checked.Fset, checked.Files, checked.Info) // errs has them all
	if len(checked.Files) == 0 {
		errs = append(errs, importError(pkg, nil))
	}
	return checked, errs
}

// importError returns the go command's reason why imported, or else pkg, is not built.
func importError(pkg, imported *packages.Package) error {
	roots := []*packages.Package{pkg}
	if imported != nil {
		roots = []*packages.Package{imported, pkg}
	}
	for p := range packages.Postorder(roots) {
		if len(p.Errors) > 0 {
			return errors.New(p.Errors[0].Msg)
		}
	}
	return errors.New("it does not compile")
}
