package randprog

import (
	"fmt"
	"go/format"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/liftgen/liftgen/internal/lift"
)

// A Choice is one respect in which spellings differ.
type Choice string

const (
	chooseClause   Choice = "three-clause or range"
	chooseElement  Choice = "index or range value"
	chooseMembers  Choice = "All or Has"
	chooseContinue Choice = "continue or nested if"
	chooseSwitch   Choice = "switch or if"
	chooseInverse  Choice = "branches exchanged"
	chooseNesting  Choice = "&& or nested if"
	chooseDeMorgan Choice = "De Morgan"
	chooseSwap     Choice = "comparison swapped"
	chooseOutline  Choice = "function or inline"
	chooseFlag     Choice = "flag or early exit"
	chooseUpdate   Choice = "form of an update"
)

// Choices lists every choice.
var Choices = []Choice{
	chooseClause, chooseElement, chooseMembers, chooseContinue, chooseSwitch, chooseInverse,
	chooseNesting, chooseDeMorgan, chooseSwap, chooseOutline, chooseFlag, chooseUpdate,
}

// A Spelling is a way to print programs. All spellings of a program return the
// same results and panic on the same inputs. The zero Spelling is the plainest.
type Spelling struct {
	Seed uint64
	Vary []Choice // the other choices are made plainly
}

// Source returns a file of the given package that declares the program under
// its name. The files of different programs can share a package.
func (s Spelling) Source(pkg string, program *Program) ([]byte, error) {
	p := &printer{program: program, dice: map[Choice]*rand.Rand{}, aliases: map[string]string{}, scope: slices.Clone(program.params)}
	for _, c := range s.Vary {
		// Each choice has its own stream, so that it falls much the same when varied alone.
		stream := fnv.New64()
		fmt.Fprint(stream, c)
		p.dice[c] = rand.New(rand.NewPCG(s.Seed, stream.Sum64()))
	}
	var results []string
	for _, r := range program.results {
		results = append(results, string(r.typ()))
	}
	body := p.block(append(slices.Clone(program.body), leave{}), position{})
	text := fmt.Sprintf("//lift:gen %s\nfunc %s(%s) (%s) {\n%s}\n%s",
		program.Twin(), program.Name, p.parameters(program.params), strings.Join(results, ", "), body, p.helpers.String())
	if record := p.typ(recordType); mentions(text, record) {
		text += fmt.Sprintf("\ntype %s %s\n", record, recordFields)
	}
	return format.Source([]byte("package " + pkg + "\n\n" + imports(text) + text))
}

// Imports lists the packages that programs may import.
var Imports = []string{"cmp", "math", "math/big", "slices", lift.Module + "/rt"}

func imports(text string) string {
	var lines string
	for _, path := range Imports {
		if mentions(text, path[strings.LastIndex(path, "/")+1:]) {
			lines += fmt.Sprintf("%q\n", path)
		}
	}
	if lines == "" {
		return ""
	}
	return "import (\n" + lines + ")\n\n"
}

// mentions reports whether text has the identifier. Names are unique, so that
// is all that the printer needs to know of what is used where.
func mentions(text, name string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if word == name {
			return true
		}
	}
	return false
}

type printer struct {
	program *Program
	dice    map[Choice]*rand.Rand
	scope   []variable
	aliases map[string]string // range values, by the element that each stands for
	helpers strings.Builder
	outline int // the number of helpers
}

// choose returns one of n alternatives, of which 0 is the plain one.
func (p *printer) choose(c Choice, n int) int {
	if dice := p.dice[c]; dice != nil {
		return dice.IntN(n)
	}
	return 0
}

func (p *printer) declare(vars ...variable) { p.scope = append(p.scope, vars...) }

func (p *printer) typ(t typ) string {
	return strings.ReplaceAll(string(t), string(recordType), p.program.Name+"Record")
}

func (p *printer) parameters(vars []variable) string {
	var list []string
	for _, v := range vars {
		list = append(list, v.name+" "+p.typ(v.t))
	}
	return strings.Join(list, ", ")
}

// function returns a call of a new helper or closure that has this body.
func (p *printer) function(result typ, body string) string {
	if p.choose(chooseOutline, 2) == 1 {
		return fmt.Sprintf("func() %s {\n%s}()", result, body)
	}
	var free []variable
	var args []string
	for _, v := range p.scope {
		if mentions(body, v.name) {
			free, args = append(free, v), append(args, v.name)
		}
	}
	p.outline++
	name := fmt.Sprint(p.program.Name, "Part", p.outline)
	fmt.Fprintf(&p.helpers, "\nfunc %s(%s) %s {\n%s}\n", name, p.parameters(free), result, body)
	return name + "(" + strings.Join(args, ", ") + ")"
}
