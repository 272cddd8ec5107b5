package density

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"strconv"

	"github.com/liftgen/liftgen/internal/algebra"
	"github.com/liftgen/liftgen/internal/term"
)

// An Env gives the names in a formula their values.
type Env map[string]*term.Term

// Parse returns the syntax of a formula. Those are liftgen's own, so it panics if that fails.
func Parse(formula string) ast.Expr {
	e, err := parser.ParseExpr(formula)
	if err != nil {
		panic(err)
	}
	return e
}

// Eval returns the value of a formula: a Real or a Bool. The empty formula is 0.
func (env Env) Eval(a *algebra.Algebra, formula string) *term.Term {
	if formula == "" {
		return a.Zero
	}
	return env.EvalExpr(a, Parse(formula))
}

// EvalExpr is Eval for a formula that has been parsed.
func (env Env) EvalExpr(a *algebra.Algebra, e ast.Expr) *term.Term {
	switch e := e.(type) {
	case *ast.BasicLit:
		f, _ := strconv.ParseFloat(e.Value, 64)
		return a.Real(f)
	case *ast.Ident:
		if t := env[e.Name]; t != nil {
			return t
		} else if t := (Env{"pi": a.Pi(), "inf": a.Real(math.Inf(1)), "false": a.False})[e.Name]; t != nil {
			return t
		}
	case *ast.ParenExpr:
		return env.EvalExpr(a, e.X)
	case *ast.UnaryExpr:
		return a.Negative(env.EvalExpr(a, e.X))
	case *ast.BinaryExpr:
		return operate(a, e.Op, env.EvalExpr(a, e.X), env.EvalExpr(a, e.Y))
	case *ast.CallExpr:
		return apply(a, e.Fun.(*ast.Ident).Name, env.EvalExpr(a, e.Args[0]), env.EvalExpr(a, e.Args[len(e.Args)-1]))
	}
	panic(fmt.Sprintf("unexpected %#v in a formula", e))
}

func operate(a *algebra.Algebra, op token.Token, x, y *term.Term) *term.Term {
	switch op {
	case token.ADD:
		return a.Sum(x, y)
	case token.SUB:
		return a.Minus(x, y)
	case token.MUL:
		return a.Product(x, y)
	case token.QUO:
		return a.Ratio(x, y)
	case token.LSS:
		return a.Less(x, y)
	case token.GTR:
		return a.Less(y, x)
	case token.LEQ:
		return a.LessEq(x, y)
	case token.NEQ:
		return a.Not(a.Eq(x, y))
	case token.LAND:
		return a.And(x, y)
	case token.LOR:
		return a.Or(x, y)
	}
	panic(fmt.Sprintf("unexpected %v in a formula", op))
}

// apply calls a function of x, or of x and y.
func apply(a *algebra.Algebra, name string, x, y *term.Term) *term.Term {
	switch name {
	case "log":
		return a.Log(x)
	case "exp":
		return a.Exp(x)
	case "sqrt":
		return a.Root(x)
	case "abs":
		return a.Magnitude(x)
	case "lgamma":
		return a.Lgamma(x)
	case "erfc":
		return a.Node(term.Special, term.RealType, term.Attr{Text: "Erfc"}, x)
	case "pow":
		return a.Product(a.Pow(x, y))
	case "max":
		return a.Max(x, y)
	case "min":
		return a.Min(x, y)
	case "fractional":
		if a.Whole(x) != nil {
			return a.False
		}
		return a.Not(a.Eq(a.Unary(term.Floor, x), x))
	}
	panic("unexpected " + name + " in a formula")
}
