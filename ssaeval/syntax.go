package ssaeval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// syntaxOf returns the innermost loop statement that holds all of loop's code
// and is not that of an inner loop.
func (g *graph) syntaxOf(fn *ssa.Function, loop *region, loops []*region) (found ast.Node) {
	var lo, hi token.Pos
	for _, b := range loop.blocks {
		for _, instr := range b.Instrs {
			if _, isPhi := instr.(*ssa.Phi); !isPhi && instr.Pos().IsValid() {
				if hi = max(hi, instr.Pos()); !lo.IsValid() || instr.Pos() < lo {
					lo = instr.Pos()
				}
			}
		}
	}
	if fn.Syntax() == nil {
		return nil
	}
	ast.Inspect(fn.Syntax(), func(n ast.Node) bool {
		if n == nil || lo < n.Pos() || hi >= n.End() || slices.ContainsFunc(loops, func(r *region) bool { return r.syntax == n }) {
			return false
		}
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			found = n
		}
		return true
	})
	return found
}

// describeLoop returns the head of a loop statement, as in "for x := range n".
func describeLoop(n ast.Node) string {
	switch n := n.(type) {
	case *ast.RangeStmt:
		if n.Key == nil {
			return "for range " + types.ExprString(n.X)
		}
		return "for " + describeList(n.Key, n.Value) + " " + n.Tok.String() + " range " + types.ExprString(n.X)
	case *ast.ForStmt:
		if n.Init != nil || n.Post != nil {
			return "for " + describeStmt(n.Init) + "; " + describeList(n.Cond) + "; " + describeStmt(n.Post)
		}
		return strings.TrimSpace("for " + describeList(n.Cond))
	}
	return "for"
}

func describeStmt(s ast.Stmt) string {
	switch s := s.(type) {
	case *ast.AssignStmt:
		return describeList(s.Lhs...) + " " + s.Tok.String() + " " + describeList(s.Rhs...)
	case *ast.IncDecStmt:
		return types.ExprString(s.X) + s.Tok.String()
	case *ast.ExprStmt:
		return types.ExprString(s.X)
	}
	return ""
}

func describeList(exprs ...ast.Expr) string {
	var texts []string
	for _, e := range exprs {
		if e != nil {
			texts = append(texts, types.ExprString(e))
		}
	}
	return strings.Join(texts, ", ")
}
