package lift

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/liftgen/liftgen/internal/term"
)

// SumPrefix starts the line of a twin's doc comment that holds its [Twin.Sum].
const SumPrefix = "//lift:sum "

// Sums returns the sum of each twin in an output, by the twin's full name.
func Sums(output *ast.File) map[string]string {
	sums := map[string]string{}
	for _, decl := range output.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc != nil {
			if sum, ok := strings.CutPrefix(fn.Doc.List[len(fn.Doc.List)-1].Text, SumPrefix); ok {
				sums[qualified(fn, fn.Name.Name)] = sum
			}
		}
	}
	return sums
}

// Sum identifies what the twin computes, and the names that it takes from its
// source. Comments and positions have no part in it. With it the analyzer can
// tell that a twin is stale without generating it.
func (t *Twin) Sum() string {
	hash := sha256.New()
	qualifier := func(p *types.Package) string { return p.Name() }
	fmt.Fprintln(hash, types.ObjectString(t.Source, qualifier), t.Plan.Before, t.Plan.After)

	numbers := map[*term.Term]int{}
	var write func(u *term.Term) int
	write = func(u *term.Term) int {
		if n, ok := numbers[u]; ok {
			return n
		}
		var parts []int
		for _, v := range u.Vars {
			parts = append(parts, write(v))
		}
		for _, arg := range u.Args {
			parts = append(parts, write(arg))
		}
		fmt.Fprintf(hash, "%v %d %q %q %v %v", u.Op, u.Kind(), u.Name, u.Text, u.Monoid, parts)
		if !u.IsPlain() && !u.Allocates() { // its N is no part of its meaning
			fmt.Fprint(hash, " ", u.N)
		}
		for _, typ := range []types.Type{u.Type.Go, u.Go} {
			if typ != nil {
				fmt.Fprint(hash, " ", types.TypeString(typ, qualifier))
			}
		}
		if u.Obj != nil {
			fmt.Fprint(hash, " ", types.ObjectString(u.Obj, qualifier))
		}
		if u.Func != nil {
			fmt.Fprint(hash, " ", u.Func.Name, u.Func.Fields)
		}
		numbers[u] = len(numbers)
		return numbers[u]
	}
	write(t.Plan.Body)
	for _, f := range t.Plan.Funcs {
		for _, p := range f.Params {
			write(p)
		}
		write(f.Body)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
