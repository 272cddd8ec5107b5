// Package load finds and type-checks the packages that have directives.
//
// Code may call a twin before it exists, and old output may be broken. So the
// packages are loaded as if their output were empty, and as if each source file
// ended with a stub for each of its twins. Dependencies come from export data,
// which makes loading about as fast as go vet's.
package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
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
	// Errors say why a package could not be loaded.
	Errors []error

	importPath     string
	sources, tests bool // whether those files have directives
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
		dir := &Dir{Path: pkg.Dir, importPath: pkg.ImportPath}
		dir.scan(pkg, config.Overlay)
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
	pkgs, err := packages.Load(config, annotated...)
	if err != nil {
		return nil, err
	}
	for _, pkg := range pkgs {
		i := slices.IndexFunc(dirs, func(d *Dir) bool { return d.importPath == pkg.ID || d.importPath == pkg.ForTest })
		if tests := pkg.ForTest != ""; i >= 0 && (tests && dirs[i].tests || !tests && dirs[i].sources) {
			checked, errs := check(pkg, config.Overlay)
			if dirs[i].Errors = append(dirs[i].Errors, errs...); len(errs) == 0 {
				dirs[i].Packages = append(dirs[i].Packages, Package{checked, tests})
			}
		}
	}
	return dirs, nil
}

// scan finds the directory's directives and orphans, and adds its stubs to overlay.
func (d *Dir) scan(pkg listing, overlay map[string][]byte) {
	fset := token.NewFileSet()
	texts := map[*ast.File][]byte{}
	byPackage := map[string][]*ast.File{}
	var outputs, wanted []string
	for _, name := range pkg.files() {
		path := filepath.Join(d.Path, name)
		text, err := os.ReadFile(path)
		if err != nil {
			d.Errors = append(d.Errors, err)
			continue
		}
		if lift.HasHeader(text) {
			outputs = append(outputs, path)
			overlay[path] = []byte("//go:build ignore\n\npackage ignored\n")
			continue
		}
		file, err := parser.ParseFile(fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
		switch ignored := slices.Contains(pkg.IgnoredGoFiles, name); {
		case ignored || err != nil: // its output is not ours to judge
			if bytes.Contains(text, []byte("//lift:")) {
				wanted = append(wanted, lift.OutputPath(path), lift.TestPath(path))
			}
			if !ignored && bytes.Contains(text, []byte("//lift:")) {
				d.Errors = append(d.Errors, syntaxErrors(err)...)
			}
		default:
			texts[file], byPackage[file.Name.Name] = text, append(byPackage[file.Name.Name], file)
		}
	}
	for _, files := range byPackage {
		for _, scan := range lift.Scan(fset, files) {
			path := fset.File(scan.File.Pos()).Name()
			isTest := lift.IsTest(path)
			d.tests, d.sources = d.tests || isTest, d.sources || !isTest
			stubs := stubsOf(fset, scan, texts[scan.File])
			if len(stubs) > 0 || len(scan.Diagnostics) > 0 {
				wanted = append(wanted, lift.OutputPath(path))
			}
			wanted = append(wanted, lift.TestPath(path))
			overlay[path] = slices.Concat(texts[scan.File], stubs)
		}
	}
	d.Orphans = slices.DeleteFunc(outputs, func(path string) bool { return slices.Contains(wanted, path) })
}

// stubsOf declares a file's twins. Appended to that file, the stubs have its
// imports and its build constraints, and move none of its positions.
func stubsOf(fset *token.FileSet, scan lift.Scanned, text []byte) (stubs []byte) {
	offset := func(pos token.Pos) int { return fset.File(pos).Offset(pos) }
	for _, d := range scan.Directives {
		if fn := d.Decl; d.Verb == lift.Gen {
			stubs = fmt.Appendf(stubs, "\n\n%s\n%s%s%s{ for {} }\n", lift.Header,
				text[offset(fn.Pos()):offset(fn.Name.Pos())], d.Name, text[offset(fn.Name.End()):offset(fn.Body.Pos())])
		}
	}
	return stubs
}

func syntaxErrors(err error) (errs []error) {
	list, ok := errors.AsType[scanner.ErrorList](err)
	if !ok {
		return []error{err}
	}
	for _, e := range list {
		errs = append(errs, e)
	}
	return errs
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
		Error: func(err error) { errs = append(errs, err) },
		Importer: importer.ForCompiler(checked.Fset, "gc", func(path string) (io.ReadCloser, error) {
			imported := pkg.Imports[path]
			if imported == nil || imported.ExportFile == "" {
				return nil, importError(pkg, imported)
			}
			return os.Open(imported.ExportFile)
		}),
	}
	if pkg.Module != nil && pkg.Module.GoVersion != "" {
		config.GoVersion = "go" + pkg.Module.GoVersion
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
