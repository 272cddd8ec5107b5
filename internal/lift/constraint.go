package lift

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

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

// A condition says which builds have a file. The zero condition is all of them.
type condition struct {
	suffix string // of its name, as in "_linux_amd64"
	line   string // its //go:build line
}

func conditionOf(path string, file *ast.File) condition {
	_, suffix := splitName(filepath.Base(path))
	return condition{suffix, Constraint(file)}
}

// implies reports whether every build with c has d.
func (c condition) implies(d condition) bool {
	return d == c || d == condition{} || !c.someBuild(d, false)
}

// meets reports whether some build has both c and d.
func (c condition) meets(d condition) bool {
	return d == c || d == condition{} || c.someBuild(d, true)
}

// maxTags limits the search of someBuild, which tries every set of tags.
const maxTags = 10

// someBuild reports whether there may be a build with c in which d is as wanted.
func (c condition) someBuild(d condition, want bool) bool {
	systems, archs, tags := []string{other}, []string{other}, []string(nil)
	for _, word := range slices.Compact(slices.Sorted(slices.Values(append(c.words(), d.words()...)))) {
		switch {
		case word == "ignore": // by convention no build sets it
		case word == "unix" || isSystem("_"+word):
			systems = append(systems, word)
		case isPlatform("_" + word):
			archs = append(archs, word)
		default:
			tags = append(tags, word)
		}
	}
	if len(tags) > maxTags {
		return true
	}
	for set := range 1 << len(tags) {
		var b build.Context
		for i, tag := range tags {
			if set>>i&1 == 1 {
				b.BuildTags = append(b.BuildTags, tag)
			}
		}
		for _, b.GOOS = range systems {
			for _, b.GOARCH = range archs {
				if c.holds(b) && d.holds(b) == want {
					return true
				}
			}
		}
	}
	return false
}

// words returns the tags that c mentions.
func (c condition) words() []string {
	text := strings.ReplaceAll(c.suffix, "_", " ") + strings.TrimPrefix(c.line, "//go:build")
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("!&|()", r) })
}

// holds leaves the verdict to go/build, which knows that linux is a unix.
func (c condition) holds(b build.Context) bool {
	b.OpenFile = func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(c.line + "\n\npackage p")), nil
	}
	ok, err := b.MatchFile("", "x"+c.suffix+".go")
	return ok && err == nil
}

// other stands for a system or an architecture that no file mentions.
const other = "?"

// splitName splits a file's name, less .go and _test, before the suffix that
// constrains it: an operating system, an architecture, or both in that order.
func splitName(name string) (stem, suffix string) {
	stem = strings.TrimSuffix(strings.TrimSuffix(name, ".go"), "_test")
	if last := lastWord(stem); isPlatform(last) {
		stem, suffix = strings.TrimSuffix(stem, last), last
		if system := lastWord(stem); !isSystem(last) && isSystem(system) {
			stem, suffix = strings.TrimSuffix(stem, system), system+last
		}
	}
	return stem, suffix
}

// lastWord returns name from its last underscore on, or "".
func lastWord(name string) string {
	if i := strings.LastIndex(name, "_"); i >= 0 {
		return name[i:]
	}
	return ""
}

func isPlatform(suffix string) bool {
	return strings.Count(suffix, "_") == 1 && !condition{suffix: suffix}.holds(build.Context{GOOS: other, GOARCH: other})
}

func isSystem(suffix string) bool {
	return isPlatform(suffix) && !condition{suffix: suffix + "_amd64"}.holds(build.Context{GOOS: other, GOARCH: "amd64"})
}
