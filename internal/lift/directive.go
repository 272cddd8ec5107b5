package lift

import (
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The verbs of the directives.
const (
	Gen    = "gen"
	Monoid = "monoid"
	Naive  = "naive"
)

var verbs = []string{Gen, Monoid, Naive}

// A Directive is a well-formed //lift: comment on a function.
type Directive struct {
	Pos  token.Pos
	Verb string
	Name string // of the twin
	Decl *ast.FuncDecl
}

// A Scanned file has directives, or comments that were meant to be.
type Scanned struct {
	File        *ast.File
	Directives  []Directive
	Diagnostics []Diagnostic
	Marked      []*ast.FuncDecl // the functions that have either
}

func directiveError(pos token.Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Pos: pos, Category: CategoryDirective, Message: fmt.Sprintf(format, args...)}
}

// Scan finds the directives in the files of one package. It needs no types.
func Scan(fset *token.FileSet, files []*ast.File) (scans []Scanned) {
	declared := sync.OnceValue(func() map[string]token.Pos { return declarations(slices.DeleteFunc(slices.Clone(files), IsOutput)) })
	for _, file := range files {
		scan := Scanned{File: file}
		for _, group := range file.Comments {
			for _, c := range group.List {
				if mentionsLift(c.Text) && !IsOutput(file) {
					scan.comment(c, documented(file, group), func(d Directive) string { return claim(fset, declared(), d) })
				}
			}
		}
		if len(scan.Directives)+len(scan.Diagnostics) > 0 {
			scans = append(scans, scan)
		}
	}
	return scans
}

// mentionsLift is the quick test that nearly every comment fails.
func mentionsLift(comment string) bool {
	text := strings.TrimPrefix(strings.TrimLeft(comment[2:], " \t"), "go:")
	return len(text) > len("lift") && strings.EqualFold(text[:len("lift")], "lift")
}

// documented returns the function whose doc comment is group, or nil.
func documented(file *ast.File, group *ast.CommentGroup) *ast.FuncDecl {
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc == group {
			return fn
		}
	}
	return nil
}

// nearMiss matches a comment that has nothing but what a directive would have,
// and so is no prose.
var nearMiss = regexp.MustCompile(`(?i)^(/[/*]\s*(?:go:)?lift(?:gen)?\s*:\s*([a-z]+)(?:\s+([\pL_][\pL\pN_]*))?(?:\s*\*/)?)\s*(?://.*)?$`)

// comment adds to s the directive that c is on fn, or what is wrong with it.
func (s *Scanned) comment(c *ast.Comment, fn *ast.FuncDecl, claim func(Directive) string) {
	parsed, ok := ast.ParseDirective(c.Slash, c.Text)
	isDirective := ok && parsed.Tool == "lift"
	m := nearMiss.FindStringSubmatch(c.Text)
	if !isDirective && (m == nil || closestVerb(m[2]) == "" && !strings.HasPrefix(c.Text, "//lift:")) {
		return
	}
	if fn != nil {
		s.Marked = append(s.Marked, fn)
	}
	text, _, _ := strings.Cut(parsed.Args, "//")
	d, args := Directive{Pos: c.Slash, Verb: parsed.Name, Decl: fn}, strings.Fields(text)
	var problem Diagnostic
	switch {
	case isDirective && slices.Contains(verbs, d.Verb):
		if problem.Message = d.fill(args); problem.Message == "" && d.Verb == Gen {
			problem.Message = claim(d)
		}
	case m == nil || closestVerb(m[2]) == "":
		problem.Message = "unknown directive; this liftgen knows //lift:" + strings.Join(verbs, ", //lift:")
	default:
		problem.Fix = &Fix{c.Slash, c.Slash + token.Pos(len(m[1])), strings.TrimSpace("//lift:" + closestVerb(m[2]) + " " + m[3])}
		problem.Message = fmt.Sprintf("%q is not a directive; write %s", m[1], problem.Fix.Text)
	}
	if problem.Message == "" {
		s.Directives = append(s.Directives, d)
	} else {
		problem.Pos, problem.Category = c.Slash, CategoryDirective
		s.Diagnostics = append(s.Diagnostics, problem)
	}
}

// fill gives d its arguments, or says what is wrong with it.
func (d *Directive) fill(args []string) (problem string) {
	switch {
	case d.Decl == nil:
		return fmt.Sprintf("//lift:%s is not in the doc comment of a function; put it on the line above one", d.Verb)
	case d.Verb == Naive: // anything after it is the reason
	case d.Decl.Body == nil || d.Decl.Name.Name == "_" || d.Decl.Name.Name == "init" && d.Decl.Recv == nil:
		return fmt.Sprintf("//lift:%s needs a function that has a Go body and can be called", d.Verb)
	case d.Verb == Monoid && len(args) > 0:
		return "//lift:monoid takes no name, since it generates nothing; remove " + args[0]
	case d.Verb == Monoid:
	case len(args) != 1 || !token.IsIdentifier(args[0]) || slices.Contains([]string{"_", "init", "main"}, args[0]):
		return "//lift:gen needs one name for the twin, as in //lift:gen Fast"
	case types.Universe.Lookup(args[0]) != nil && d.Decl.Recv == nil:
		return fmt.Sprintf("the name %s is taken, by Go itself; give the twin another", args[0])
	default:
		d.Name = args[0]
	}
	return ""
}

// closestVerb returns the verb that word is a slip for, or "".
func closestVerb(word string) string {
	word = strings.ToLower(word)
	for _, verb := range verbs {
		rest := []rune(word) // what is left after taking out the verb's letters
		missing := 0
		for _, r := range verb {
			if i := slices.Index(rest, r); i >= 0 {
				rest = slices.Delete(rest, i, i+1)
			} else {
				missing++
			}
		}
		if missing <= 1 && len(rest) <= 1 || strings.HasPrefix(word, verb) {
			return verb
		}
	}
	return ""
}

// claim reserves the name of d's twin, or says who has it.
func claim(fset *token.FileSet, declared map[string]token.Pos, d Directive) (problem string) {
	name := qualified(d.Decl, d.Name)
	if pos, taken := declared[name]; taken {
		return fmt.Sprintf("the name %s is taken, at %s; give the twin another", name, shortPosition(fset, pos))
	}
	declared[name] = d.Pos
	return ""
}

// declarations returns the names that a twin cannot have: those at package
// level or of imports, and as T.m the methods and fields of each type.
func declarations(files []*ast.File) map[string]token.Pos {
	declared := map[string]token.Pos{}
	for _, file := range files {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				if isStub := n.Doc != nil && n.Doc.List[0].Text == Header; !isStub {
					declared[qualified(n, n.Name.Name)] = n.Name.Pos()
				}
			case *ast.ValueSpec:
				for _, name := range n.Names {
					declared[name.Name] = name.Pos()
				}
			case *ast.ImportSpec:
				path := strings.Trim(n.Path.Value, "`\"")
				if name := path[strings.LastIndex(path, "/")+1:]; n.Name == nil {
					declared[name] = n.Pos()
				} else {
					declared[n.Name.Name] = n.Pos()
				}
			case *ast.TypeSpec:
				declared[n.Name.Name] = n.Name.Pos()
				if s, ok := n.Type.(*ast.StructType); ok {
					for _, field := range s.Fields.List {
						for _, name := range field.Names {
							declared[n.Name.Name+"."+name.Name] = name.Pos()
						}
					}
				}
			case *ast.File, *ast.GenDecl:
				return true
			}
			return false
		})
	}
	return declared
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

// Constraint returns the //go:build line of a file, or "".
func Constraint(file *ast.File) string {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if c.Pos() < file.Package && constraint.IsGoBuild(c.Text) {
				if expr, err := constraint.Parse(c.Text); err == nil {
					return "//go:build " + expr.String()
				}
			}
		}
	}
	return ""
}
