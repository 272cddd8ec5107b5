package analyzer

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/liftgen/liftgen/internal/lift"
	"github.com/liftgen/liftgen/ssaeval"
)

// unreached returns the declarations that run as they are written, and perhaps
// should not: those outside tests and generated code that no function with a
// directive refers to, directly or through others.
func (c *checker) unreached() (decls []ast.Decl) {
	funcs := map[types.Object]*ast.FuncDecl{}
	methods := map[string][]types.Object{} // by name, which is how an interface finds them
	for _, file := range c.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				obj := c.TypesInfo.Defs[fn.Name]
				if funcs[obj] = fn; fn.Recv != nil {
					methods[fn.Name.Name] = append(methods[fn.Name.Name], obj)
				}
			}
		}
	}
	reached := map[ast.Decl]bool{}
	var visit func(fn *ast.FuncDecl)
	visit = func(fn *ast.FuncDecl) {
		if fn == nil || reached[fn] {
			return
		}
		reached[fn] = true
		c.eachFunc(fn, func(_ *ast.Ident, callee *types.Func) {
			visit(funcs[callee])
			if receiver := callee.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
				for _, method := range methods[callee.Name()] {
					visit(funcs[method])
				}
			}
		})
	}
	for _, f := range c.files {
		for _, fn := range f.Marked {
			visit(fn)
		}
	}
	for _, file := range c.Files {
		if !lift.IsTest(c.path(file)) && !ast.IsGenerated(file) {
			decls = append(decls, slices.DeleteFunc(slices.Clone(file.Decls), func(decl ast.Decl) bool { return reached[decl] })...)
		}
	}
	return decls
}

// eachFunc calls f for each mention of a function in n.
func (c *checker) eachFunc(n ast.Node, f func(*ast.Ident, *types.Func)) {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok {
			if fn, ok := c.TypesInfo.Uses[id].(*types.Func); ok {
				f(id, fn.Origin())
			}
		}
	}
}

// checkExponential reports where decls would run a loop over worlds.
func (c *checker) checkExponential(decls []ast.Decl) {
	twins := map[*types.Func]*lift.Twin{}
	for _, f := range c.files {
		for _, twin := range f.Twins {
			if twin.Plan.Before.Exponential() && twin.Declared != nil {
				twins[twin.Source] = twin
			}
		}
	}
	const optOut = "or mark this function //lift:naive"
	for _, decl := range decls {
		c.eachFunc(decl, func(id *ast.Ident, fn *types.Func) {
			if twin := twins[fn]; twin != nil {
				c.report(lift.Diagnostic{Pos: id.Pos(), Category: lift.CategoryExponential,
					Message: fmt.Sprintf("%s takes %v, where its twin takes %v; call %s, %s", fn.Name(), twin.Plan.Before, twin.Plan.After, twin.Name, optOut),
					Related: []lift.Related{{Pos: twin.Pos, Message: "the twin is declared here"}},
					Fix:     c.useTwin(id, twin)})
			} else if fn.Pkg() != c.Pkg && ssaeval.LoopsOverWorlds(fn) {
				c.report(lift.Diagnostic{Pos: id.Pos(), Category: lift.CategoryUnreached,
					Message: fmt.Sprintf("no //lift:gen directive reaches this rt.%s, so it takes exponential time; add one, %s", fn.Name(), optOut)})
			}
		})
	}
}

// useTwin returns the fix that puts the twin's name in place of id, unless that
// name means something else there.
func (c *checker) useTwin(id *ast.Ident, twin *lift.Twin) *lift.Fix {
	_, meant := c.Pkg.Scope().Innermost(id.Pos()).LookupParent(twin.Name, id.Pos())
	for selector, selection := range c.TypesInfo.Selections {
		if selector.Sel == id {
			meant, _, _ = types.LookupFieldOrMethod(selection.Recv(), true, c.Pkg, twin.Name)
		}
	}
	if fn, ok := meant.(*types.Func); !ok || fn.Origin() != twin.Declared {
		return nil
	}
	return &lift.Fix{Pos: id.Pos(), End: id.End(), Text: twin.Name}
}

// suggest reports the functions among decls that would gain by a directive.
func (c *checker) suggest(pkg *lift.Package, decls []ast.Decl) {
	for _, s := range lift.Suggestions(pkg, decls) {
		c.report(lift.Diagnostic{Pos: s.Loop, Category: lift.CategoryLiftable,
			Message: fmt.Sprintf("%s takes %v, and lifted it would take %v; mark it //lift:gen", s.Name, s.Before, s.After)})
	}
}
