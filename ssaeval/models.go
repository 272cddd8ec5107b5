package ssaeval

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/liftgen/liftgen/ssaeval/internal/model"
)

// modelOf returns the Go code that stands in for a function of the standard
// library, or nil. Imported functions have no bodies under go vet.
func modelOf(fn *types.Func) *ssa.Function {
	path := fn.Pkg().Path()
	if fn.Signature().Recv() != nil || !slices.Contains([]string{"cmp", "maps", "slices", "sort"}, path) {
		return nil
	}
	return models().Func(strings.ToUpper(path[:1]) + path[1:] + fn.Name())
}

var models = sync.OnceValue(func() *ssa.Package {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "model.go", model.Source, parser.SkipObjectResolution)
	if err != nil {
		panic(err)
	}
	pkg, _, err := ssautil.BuildPackage(&types.Config{}, fset, types.NewPackage("model", "model"), []*ast.File{file}, 0)
	if err != nil {
		panic(err)
	}
	return pkg
})

// calleeName is the name by which the user knows fn.
func calleeName(fn *ssa.Function, pkg *Package) string {
	name := fn.Name()
	if fn.Prog == pkg.SSA.Prog {
		return name
	}
	i := 1 + strings.IndexFunc(name[1:], unicode.IsUpper)
	return strings.ToLower(name[:i]) + "." + name[i:]
}
