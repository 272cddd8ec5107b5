package lift

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// An index holds what the user's files in one directory declare. It covers tests
// and the files that this build leaves out, since an output is committed and
// must suit every build that has it.
type index struct {
	dir   string
	files []*userFile
	decls map[string][]declaration // by name, or as T.m for methods and fields
}

// A userFile is a Go file that liftgen did not write.
type userFile struct {
	*ast.File
	fset      *token.FileSet
	path      string
	condition condition
}

// A declaration is that of one name.
type declaration struct {
	file  *userFile
	pos   token.Pos
	node  ast.Node // a FuncDecl, Field or Spec
	isVar bool
}

func (d declaration) String() string {
	return fmt.Sprintf("line %d of %s", d.file.fset.Position(d.pos).Line, filepath.Base(d.file.path))
}

// isPackageLevel reports whether the package has this name, and not just a file or a type.
func (d declaration) isPackageLevel() bool {
	switch n := d.node.(type) {
	case *ast.ImportSpec, *ast.Field:
		return false
	case *ast.FuncDecl:
		return n.Recv == nil
	}
	return true
}

func pathOf(fset *token.FileSet, file *ast.File) string { return fset.Position(file.Package).Filename }

// newIndex indexes dir. It parses those of its files that are not given.
func newIndex(dir string, fset *token.FileSet, given []*ast.File) *index {
	x := &index{dir: dir, decls: map[string][]declaration{}}
	seen := map[string]bool{}
	for _, file := range given {
		seen[pathOf(fset, file)] = true
		x.add(fset, file)
	}
	entries, _ := os.ReadDir(dir) // what cannot be read or parsed is for the compiler to report
	fset = token.NewFileSet()     // the caller's may be shared
	for _, entry := range entries {
		name := entry.Name()
		if path := filepath.Join(dir, name); !seen[path] && strings.HasSuffix(name, ".go") && name[0] != '_' && name[0] != '.' {
			if file, _ := parser.ParseFile(fset, path, nil, parser.ParseComments|parser.SkipObjectResolution); file != nil && file.Package.IsValid() {
				x.add(fset, file)
			}
		}
	}
	slices.SortFunc(x.files, func(f, g *userFile) int { return strings.Compare(f.path, g.path) })
	for _, f := range x.files {
		x.declare(f)
	}
	return x
}

func (x *index) add(fset *token.FileSet, file *ast.File) {
	if path := pathOf(fset, file); !IsOutput(path, file) {
		x.files = append(x.files, &userFile{file, fset, path, conditionOf(path, file)})
	}
}

// declare adds the declarations of f.
func (x *index) declare(f *userFile) {
	var keyword token.Token
	add := func(name string, at, node ast.Node) {
		x.decls[name] = append(x.decls[name], declaration{f, at.Pos(), node, keyword == token.VAR})
	}
	var values *ast.ValueSpec // the last that had any, which a bare constant repeats
	ast.Inspect(f.File, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			keyword = token.FUNC
			if isStub := n.Doc != nil && n.Doc.List[0].Text == Header; !isStub {
				add(qualified(n, n.Name.Name), n.Name, n)
			}
		case *ast.ValueSpec:
			if n.Type != nil || n.Values != nil || values == nil {
				values = n
			}
			for _, name := range n.Names {
				add(name.Name, name, values)
			}
		case *ast.ImportSpec:
			if n.Name == nil {
				add(path.Base(importPath(n)), n, n)
			} else {
				add(n.Name.Name, n, n)
			}
		case *ast.TypeSpec:
			add(n.Name.Name, n.Name, n)
			if s, ok := n.Type.(*ast.StructType); ok {
				for _, field := range s.Fields.List {
					for _, name := range field.Names {
						add(n.Name.Name+"."+name.Name, name, field)
					}
				}
			}
		case *ast.GenDecl:
			keyword = n.Tok
			return true
		case *ast.File:
			return true
		}
		return false
	})
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "`\"") }

// file returns the entry of one of the files that x was given.
func (x *index) file(file *ast.File) *userFile {
	return x.files[slices.IndexFunc(x.files, func(f *userFile) bool { return f.File == file })]
}

// beside reports whether some build compiles f and g together.
func (f *userFile) beside(g *userFile) bool {
	return f.Name.Name == g.Name.Name && f.condition.meets(g.condition)
}

// lookup returns the declarations of name that some build compiles with f.
func (x *index) lookup(f *userFile, name string) []declaration {
	return slices.DeleteFunc(slices.Clone(x.decls[name]), func(d declaration) bool { return !f.beside(d.file) })
}

// names returns the package-level names that some build compiles with f, with
// those of twins. The ones that only its tests add are apart.
func (x *index) names(f *userFile) (names, testNames []string) {
	lists := map[*userFile]*[]string{}
	for _, g := range x.files {
		if !f.beside(g) {
			continue
		}
		if lists[g] = &names; IsTest(g.path) && !IsTest(f.path) {
			lists[g] = &testNames
		}
		for _, d := range scanFile(g.File, func(Directive) string { return "" }).Directives {
			if d.Name != "" && d.Decl.Recv == nil {
				*lists[g] = append(*lists[g], d.Name)
			}
		}
	}
	for name, decls := range x.decls {
		for _, d := range decls {
			if list := lists[d.file]; list != nil && d.isPackageLevel() {
				*list = append(*list, name)
			}
		}
	}
	return names, testNames
}

// qualified puts the receiver's type, if fn has one, before name.
func qualified(fn *ast.FuncDecl, name string) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return name
	}
	for n := range ast.Preorder(fn.Recv.List[0].Type) {
		if id, ok := n.(*ast.Ident); ok {
			return id.Name + "." + name
		}
	}
	return name
}
