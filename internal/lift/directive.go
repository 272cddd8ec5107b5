package lift

import (
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// The verbs of the directives.
const (
	Gen    = "gen"
	Monoid = "monoid"
)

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
}

func directiveError(pos token.Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Pos: pos, Category: CategoryDirective, Message: fmt.Sprintf(format, args...)}
}

// Scan finds the directives in the files of one package. It needs no types.
func Scan(fset *token.FileSet, files []*ast.File) (scans []Scanned) {
	files = slices.DeleteFunc(slices.Clone(files), IsOutput)
	var declared map[string]token.Pos
	for _, file := range files {
		scan := Scanned{File: file}
		for _, group := range file.Comments {
			for _, c := range group.List {
				d, problem := parseDirective(file, group, c)
				if problem == "" && d.Verb == Gen {
					if declared == nil {
						declared = declarations(files)
					}
					problem = claim(fset, declared, d)
				}
				if problem != "" {
					scan.Diagnostics = append(scan.Diagnostics, directiveError(c.Slash, "%s", problem))
				} else if d.Verb != "" {
					scan.Directives = append(scan.Directives, d)
				}
			}
		}
		if len(scan.Directives)+len(scan.Diagnostics) > 0 {
			scans = append(scans, scan)
		}
	}
	return scans
}

// nearMiss matches a comment that has nothing but what a directive would have,
// and so is no prose.
var nearMiss = regexp.MustCompile(`(?i)^/[/*]\s*(?:go:)?lift(?:gen)?\s*:\s*([a-z]+)(?:\s+([\pL_][\pL\pN_]*))?\s*(?:\*/|//.*)?$`)

// parseDirective returns the directive that c is, or what is wrong with it.
// Any other comment yields neither.
func parseDirective(file *ast.File, group *ast.CommentGroup, c *ast.Comment) (d Directive, problem string) {
	if len(c.Text) > 200 && !strings.HasPrefix(c.Text, "//lift:") || !strings.Contains(c.Text, ":") {
		return d, ""
	}
	parsed, ok := ast.ParseDirective(c.Slash, c.Text)
	if !ok || parsed.Tool != "lift" {
		if m := nearMiss.FindStringSubmatch(c.Text); m != nil && (closestVerb(m[1]) != "" || strings.HasPrefix(c.Text, "//lift:")) {
			return d, fmt.Sprintf("this is not a directive as it stands; write %s", spelling(m[1], m[2]))
		}
		return d, ""
	}
	text, _, _ := strings.Cut(parsed.Args, "//")
	args := strings.Fields(text)
	d = Directive{Pos: c.Slash, Verb: parsed.Name}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc == group {
			d.Decl = fn
		}
	}
	switch {
	case d.Verb != Gen && d.Verb != Monoid:
		if closestVerb(d.Verb) == "" {
			return d, fmt.Sprintf("unknown directive //lift:%s; this liftgen knows //lift:gen and //lift:monoid", d.Verb)
		}
		return d, fmt.Sprintf("unknown directive //lift:%s; write %s", d.Verb, spelling(d.Verb, strings.Join(args, " ")))
	case d.Decl == nil:
		return d, fmt.Sprintf("//lift:%s is not in the doc comment of a function; put it on the line above one", d.Verb)
	case d.Decl.Body == nil || d.Decl.Name.Name == "_" || d.Decl.Name.Name == "init" && d.Decl.Recv == nil:
		return d, fmt.Sprintf("//lift:%s needs a function that has a Go body and can be called", d.Verb)
	case d.Verb == Monoid && len(args) > 0:
		return d, "//lift:monoid takes no name, since it generates nothing; remove " + args[0]
	case d.Verb == Monoid:
		return d, ""
	case len(args) != 1 || !token.IsIdentifier(args[0]) || slices.Contains([]string{"_", "init", "main"}, args[0]):
		return d, "//lift:gen needs one name for the twin, as in //lift:gen Fast"
	}
	d.Name = args[0]
	return d, ""
}

// spelling is the directive that a near miss was meant to be.
func spelling(verb, name string) string {
	if closestVerb(verb) == Monoid {
		return "//lift:monoid"
	}
	return strings.TrimSpace("//lift:gen " + name)
}

// closestVerb returns the verb that word is a slip for, or "".
func closestVerb(word string) string {
	word = strings.ToLower(word)
	for _, verb := range []string{Gen, Monoid} {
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

// constraintOf returns the //go:build line of a file, or "".
func constraintOf(file *ast.File) string {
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
