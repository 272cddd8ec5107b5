package lift

import (
	"go/ast"
	"go/token"

	"github.com/liftgen/liftgen/internal/plan"
	"github.com/liftgen/liftgen/internal/term"
)

// suggestionSteps is the budget for a function that nobody asked to lift. It is
// ample for the loops that people write without meaning to have them lifted.
const suggestionSteps = term.MaxSteps / 50

// A Suggestion is a function that lifting would make asymptotically faster.
type Suggestion struct {
	Name          string
	Loop          token.Pos // its first
	Before, After plan.Cost
}

// Suggestions tries to lift each function among decls that has a loop.
func Suggestions(pkg *Package, decls []ast.Decl) (suggestions []Suggestion) {
	l := newLifter(pkg, Options{})
	l.steps = suggestionSteps
	for _, decl := range decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Type.Results == nil || fn.Name.Name == "_" {
			continue
		}
		if loop := firstLoop(fn); loop.IsValid() {
			if twin, refusal := l.lift(Directive{Decl: fn}); refusal == nil && twin.Plan.After.Below(twin.Plan.Before) {
				suggestions = append(suggestions, Suggestion{fn.Name.Name, loop, twin.Plan.Before, twin.Plan.After})
			}
		}
	}
	return suggestions
}

func firstLoop(fn *ast.FuncDecl) token.Pos {
	for n := range ast.Preorder(fn) {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return n.Pos()
		}
	}
	return token.NoPos
}
