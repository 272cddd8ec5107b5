package lift

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/liftgen/liftgen/internal/term"
)

// A twin is made from one build, and is then compiled into every build that has
// its source. This file refuses a source that may mean something else in one of
// those. It works on syntax, since constants have no names left in SSA form.

// unportable says why the twin of d would not suit every build that has f.
func (l *lifter) unportable(f *userFile, d Directive) *term.Refusal {
	refusal := func(pos token.Pos, format string, args ...any) *term.Refusal {
		return &term.Refusal{Site: &term.Site{Pos: pos}, Category: term.Unsupported, Reason: fmt.Sprintf(format, args...)}
	}
	if name, at := l.hiddenBuiltin(f); name != "" {
		return refusal(d.Decl.Name.Pos(), "the package declares its own %s, at %v, and a twin needs Go's; rename it", name, at)
	}
	w := &walker{lifter: l, source: f, seen: map[visit]bool{}, methods: map[string]bool{}}
	w.walk(declaration{file: f, node: d.Decl}, true)
	if v := w.varying; v != nil {
		return refusal(v.use, "it depends on %s, at %v, which some builds of %s leave out, and one twin cannot suit them all; "+
			"pass it in as an argument, or move %s to a file with the same build constraints",
			v.name, v.declaration, filepath.Base(f.path), d.Decl.Name.Name)
	}
	return nil
}

// hiddenBuiltin returns a predeclared name that generated code may use, and that
// the package declares as something else.
func (l *lifter) hiddenBuiltin(f *userFile) (string, declaration) {
	for _, name := range types.Universe.Names() {
		builtin, isType := types.Universe.Lookup(name).(*types.TypeName)
		if !isType && !slices.Contains([]string{"true", "false", "nil", "len", "new", "panic"}, name) {
			continue
		}
		for _, d := range l.index.lookup(f, name) {
			if d.isPackageLevel() && (!isType || !isAlias(d, builtin.Type())) {
				return name, d
			}
		}
	}
	return "", declaration{}
}

// isAlias reports whether d only restates t, as "type any = interface{}" does.
func isAlias(d declaration, t types.Type) bool {
	spec, ok := d.node.(*ast.TypeSpec)
	if !ok || !spec.Assign.IsValid() {
		return false
	}
	value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, types.ExprString(spec.Type))
	return err == nil && types.Identical(value.Type, t)
}

// A walker visits the declarations in the module that a source depends on.
type walker struct {
	*lifter
	source *userFile
	use    token.Pos // the latest mention in the source's own package
	seen   map[visit]bool
	// Any method that is mentioned may be called, by way of an interface or an
	// embedded field, on any of the package's types that are.
	methods   map[string]bool
	typeNames []string
	varying   *varying // the first found
}

type visit struct {
	index *index
	name  string
	runs  bool
}

// A varying declaration is missing from some build that has the source.
type varying struct {
	declaration
	name string
	use  token.Pos
}

// walk visits what d mentions. Unless runs is set, only its type matters.
func (w *walker) walk(d declaration, runs bool) {
	root := d.node
	if d.isVar { // the twin reads it when called
		if runs = false; root.(*ast.ValueSpec).Type != nil {
			root = root.(*ast.ValueSpec).Type
		}
	}
	typed := d.file.fset == w.Fset
	var inspect func(n ast.Node) bool
	inspect = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			return runs
		case *ast.Field: // its names mention nothing, but for an interface's methods
			for _, name := range n.Names {
				if _, ok := w.Info.Defs[name].(*types.Func); ok {
					w.method(name.Name)
				}
			}
			ast.Inspect(n.Type, inspect)
			return false
		case *ast.SelectorExpr:
			if !typed {
				if x, ok := n.X.(*ast.Ident); !ok || !w.imported(d.file, x.Name, n.Sel.Name) {
					ast.Inspect(n.X, inspect)
				}
				return false
			}
		case *ast.Ident:
			if typed {
				w.mention(n, runs)
			} else if !w.imported(d.file, ".", n.Name) {
				w.visit(w.indexOf(filepath.Dir(d.file.path)), n.Name, false)
			}
		}
		return true
	}
	ast.Inspect(root, inspect)
}

// mention visits what an identifier in the source's own package refers to.
func (w *walker) mention(id *ast.Ident, runs bool) {
	obj := w.Info.Uses[id]
	if obj == nil {
		return
	}
	w.use = id.Pos()
	if fn, ok := obj.(*types.Func); ok {
		if source := w.eval.Sources[fn.Origin()]; source != nil {
			obj = source
		}
		if fn.Signature().Recv() != nil {
			w.method(obj.Name())
			return
		}
	}
	switch {
	case obj.Pkg() == nil: // another build may declare its own
		w.visit(w.index, obj.Name(), runs)
	case obj.Parent() != obj.Pkg().Scope():
	case obj.Pkg() != w.Types:
		if x := w.indexOfImport(obj.Pkg().Path()); x != nil {
			w.visit(x, obj.Name(), false)
		}
	default:
		w.visit(w.index, obj.Name(), runs)
		if _, ok := obj.(*types.TypeName); ok && !slices.Contains(w.typeNames, obj.Name()) {
			w.typeNames = append(w.typeNames, obj.Name())
			for _, method := range slices.Sorted(maps.Keys(w.methods)) {
				w.visit(w.index, obj.Name()+"."+method, true)
			}
		}
	}
}

// method visits the methods of that name.
func (w *walker) method(name string) {
	w.methods[name] = true
	for _, typ := range w.typeNames {
		w.visit(w.index, typ+"."+name, true)
	}
}

// imported visits qualifier.name, if f imports it from within the module.
func (w *walker) imported(f *userFile, qualifier, name string) bool {
	for _, spec := range f.Imports {
		if spec.Name != nil && spec.Name.Name != qualifier || spec.Name == nil && qualifier == "." {
			continue
		}
		x := w.indexOfImport(importPath(spec))
		if x != nil && slices.ContainsFunc(x.decls[name], func(d declaration) bool { return spec.Name != nil || d.file.Name.Name == qualifier }) {
			w.visit(x, name, false)
			return true
		}
	}
	return false
}

// visit walks the declaration of name that every build of the source has.
func (w *walker) visit(x *index, name string, runs bool) {
	if w.varying != nil || w.seen[visit{x, name, runs}] {
		return
	}
	w.seen[visit{x, name, runs}] = true
	var partial []declaration
	for _, d := range x.decls[name] {
		switch _, isImport := d.node.(*ast.ImportSpec); {
		case isImport || !w.sees(x, d.file):
		case w.source.condition.implies(d.file.condition):
			use := w.use
			w.walk(d, runs)
			w.use = use
			return
		default:
			partial = append(partial, d)
		}
	}
	if partial != nil {
		w.varying = &varying{partial[0], name, w.use}
	}
}

// sees reports whether some build of the source has f, which is one of x's files.
func (w *walker) sees(x *index, f *userFile) bool {
	if IsTest(f.path) && (!IsTest(w.source.path) || filepath.Dir(f.path) != filepath.Dir(w.source.path)) {
		return false
	}
	return (f.Name.Name == w.source.Name.Name || x != w.index) && w.source.condition.meets(f.condition)
}

// indexOfImport returns the index of a package in the same module, or else nil.
func (l *lifter) indexOfImport(path string) *index {
	if l.Module == "" || !strings.HasPrefix(path+"/", l.Module+"/") {
		return nil
	}
	own := l.Types.Path()
	if strings.HasSuffix(l.Types.Name(), "_test") {
		own = strings.TrimSuffix(own, "_test")
	}
	way, err := filepath.Rel(own, path)
	if err != nil {
		return nil
	}
	return l.indexOf(filepath.Join(l.index.dir, way))
}

func (l *lifter) indexOf(dir string) *index {
	if l.imports[dir] == nil {
		l.imports[dir] = newIndex(dir, nil, nil)
	}
	return l.imports[dir]
}
