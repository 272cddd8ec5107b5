package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/liftgen/liftgen/internal/lift"
)

// scan finds a directory's directives and orphans, and adds its stubs to overlay.
func scan(pkg listing, overlay map[string][]byte) *Dir {
	fset := token.NewFileSet()
	d := &Dir{Path: pkg.Dir, Fset: fset, importPath: pkg.ImportPath}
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
		if lift.Owns(path, text) {
			outputs = append(outputs, path)
			overlay[path] = []byte("//go:build ignore\n\npackage ignored\n")
			continue
		}
		file, err := parser.ParseFile(fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
		switch ignored := slices.Contains(pkg.IgnoredGoFiles, name); {
		case !ignored && err == nil:
			texts[file], byPackage[file.Name.Name] = text, append(byPackage[file.Name.Name], file)
		case !bytes.Contains(text, []byte("//lift:")):
		case ignored:
			wanted = append(wanted, lift.OutputPath(path), lift.TestPath(path))
			if file.Package.IsValid() {
				d.Excluded = append(d.Excluded, Excluded{path, lift.Constraint(file)})
			}
		default:
			d.Errors = append(d.Errors, syntaxErrors(err)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byPackage)) {
		for _, scan := range lift.Scan(fset, byPackage[name]) {
			d.Diagnostics = append(d.Diagnostics, scan.Diagnostics...)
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
	return d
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
