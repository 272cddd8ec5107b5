package randprog_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/liftgen/liftgen/emit"
	"github.com/liftgen/liftgen/internal/lift"
	"github.com/liftgen/liftgen/internal/plan"
	"github.com/liftgen/liftgen/internal/randprog"
	"github.com/liftgen/liftgen/internal/term"
)

// A verdict is what liftgen makes of one spelling.
type verdict struct {
	source   []byte
	twin     []byte // if it was asked for
	cost     string // if it lifts
	refusal  string // if it does not
	hopeless bool   // whether that is for want of budget, which takes seconds to find
	fault    failure
}

func (v verdict) lifted() bool { return v.cost != "" }

func (v verdict) String() string {
	if v.lifted() {
		return "lifts in " + v.cost
	}
	return "is refused: " + v.refusal
}

// A lifter runs liftgen in this process. It holds the packages that programs import, by path.
type lifter map[string]*types.Package

func newLifter(t *testing.T) lifter {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, randprog.Imports...)
	require.NoError(t, err)
	l := lifter{}
	for _, pkg := range pkgs {
		require.Empty(t, pkg.Errors)
		l[pkg.PkgPath] = pkg.Types
	}
	return l
}

func (l lifter) Import(path string) (*types.Package, error) { return l[path], nil }

// try lifts the spellings of a program, and keeps the last to be run.
func (l lifter) try(tr *trial) {
	defer func(start time.Time) { tr.lifting = time.Since(start) }(time.Now())
	var plain verdict
	for i := range *spellings + 1 {
		var spelling randprog.Spelling
		if i > 0 {
			spelling = randprog.Spelling{Seed: uint64(tr.seed)<<8 + uint64(i), Vary: randprog.Choices}
		}
		tr.verdict = l.judge(tr.program, spelling, i == *spellings)
		switch {
		case tr.fault != failure{}:
			tr.failures = append(tr.failures, tr.fault)
			return
		case i == 0 && tr.hopeless:
			return
		case i == 0:
			plain = tr.verdict
		case tr.cost != plain.cost && tr.failures == nil:
			spelling, other := l.blame(tr.program, spelling, plain, tr.verdict)
			tr.fail(disagreement, "by %q\nThis one %v\n%s\nThis one %v\n%s", spelling.Vary, plain, plain.source, other, other.source)
		}
	}
	if tr.lifted() && tr.family.Promise == randprog.Refuses {
		tr.fail("not refused", "it %v", tr.verdict)
	}
}

// blame makes as many choices plainly as it can while the verdict is still not the plain one.
func (l lifter) blame(p *randprog.Program, s randprog.Spelling, plain, other verdict) (randprog.Spelling, verdict) {
	for _, choice := range s.Vary {
		if other.hopeless {
			break
		}
		fewer := s
		fewer.Vary = slices.DeleteFunc(slices.Clone(s.Vary), func(c randprog.Choice) bool { return c == choice })
		if v := l.judge(p, fewer, false); v.cost != plain.cost {
			s, other = fewer, v
		}
	}
	return s, other
}

// judge lifts one spelling, and outlasts a panic or a hang.
func (l lifter) judge(p *randprog.Program, spelling randprog.Spelling, generate bool) verdict {
	source, err := spelling.Source("main", p)
	if err != nil {
		return verdict{fault: failure{"the grammar is wrong", err.Error()}}
	}
	done := make(chan verdict, 1)
	go func() {
		defer func() {
			if r := recover(); r != nil {
				done <- verdict{fault: failure{"liftgen panics", fmt.Sprintf("%v\n%s", r, debug.Stack())}}
			}
		}()
		done <- l.lift(p.Name, source, generate)
	}()
	v := verdict{fault: failure{"liftgen hangs", "for " + patience.String()}}
	select {
	case v = <-done:
	case <-time.After(*patience):
	}
	v.source = source
	return v
}

func (l lifter) lift(name string, source []byte, generate bool) (v verdict) {
	pkg, err := l.check(name, source)
	if err != nil {
		return verdict{fault: failure{"the grammar is wrong", err.Error()}}
	}
	file := lift.Files(pkg, lift.Options{})[0]
	if len(file.Diagnostics) > 0 {
		d := file.Diagnostics[0]
		v.refusal, v.hopeless = d.Message, d.Category == string(term.Budget)
		if d.Category == string(term.Internal) {
			v.fault = failure{"internal error", d.Message}
		}
		return v
	}
	v.cost = canonical(file.Twins[0].Plan.After)
	if file.Twins[0].Plan.After.Exponential() {
		v.fault = failure{"the twin is exponential", v.cost}
	} else if generate {
		if v.twin, err = emit.File(file); err != nil {
			v.fault = failure{"internal error", err.Error()}
		}
	}
	return v
}

// canonical writes a cost with its terms in a fixed order.
func canonical(cost plan.Cost) string {
	return plan.Cost(slices.SortedFunc(slices.Values(cost), slices.Compare)).String()
}

func (l lifter) check(name string, source []byte) (*lift.Package, error) {
	pkg := &lift.Package{Fset: token.NewFileSet(), Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
	}}
	// liftgen reads the files beside a source, so it goes where there are none.
	file, err := parser.ParseFile(pkg.Fset, filepath.Join(os.DevNull, name+".go"), source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	pkg.Files = []*ast.File{file}
	pkg.Types, err = (&types.Config{Importer: l, GoVersion: "go" + goVersion}).Check(batchModule, pkg.Fset, pkg.Files, pkg.Info)
	return pkg, err
}

// reason returns the gist of a refusal, without the loop that it names.
func (v verdict) reason() string {
	_, reason, _ := strings.Cut(v.refusal[max(strings.Index(v.refusal, "prog"), 0):], ": ")
	reason, _, _ = strings.Cut(reason, ";")
	return reason
}
