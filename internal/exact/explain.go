package exact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/liftgen/liftgen/internal/plan"
	"github.com/liftgen/liftgen/internal/term"
)

// A Section says how one number was found.
type Section struct {
	Of    string // "log evidence", or a part of the result
	Is    string // its formula, or its type
	Steps []Step
}

// A Step says what became of one draw, given those that went after it.
type Step struct {
	Site *term.Site
	Text string
}

// A step is a Step before it is put in words. The last of a query says what that is.
type step struct {
	query  string
	of     *latent // nil for the last
	format string
	args   []*term.Term
}

// show writes a term as it is when no check fails.
func (s *solver) show(t *term.Term) string {
	return plan.Describe(s.Builder, s.Rewrite(s.plainly(t), func(t *term.Term, show func(*term.Term) *term.Term) *term.Term {
		i := slices.IndexFunc(t.Args, func(u *term.Term) bool { return u == s.Never || u.Op == term.Trap })
		if t.Op == term.If && t.Kind() == term.Real && i > 0 {
			return show(t.Args[3-i])
		}
		return nil
	}))
}

func (s *solver) note(x *term.Term, format string, args ...*term.Term) {
	s.steps = append(s.steps, step{s.query, s.latents[x], format, args})
}

// describe ends the steps of a query.
func (s *solver) describe(format string, args ...*term.Term) {
	s.steps = append(s.steps, step{s.query, nil, format, args})
}

func (s *solver) noteFit(x *term.Term, m *fit, params []*term.Term) {
	h := shapeOf(s.shape(m, m.env.Eval(s.Algebra, cmp.Or(m.Unit, "1")), params))
	format, args := "~ ", []*term.Term(nil)
	if h.shift != s.Zero {
		format, args = format+"%v + ", append(args, h.shift)
	}
	if h.scale != s.One {
		format, args = format+"(%v)·", append(args, h.scale)
	}
	var names []string
	for _, p := range m.Params {
		names = append(names, p.Name+": %v")
	}
	format, args = format+m.Name+"("+strings.Join(names, ", ")+")", append(args, params...)
	if m.truncated {
		format, args = format+" from %v to %v", append(args, h.least, h.greatest)
	}
	s.note(x, format, args...)
}

func (s *solver) sections() (all []Section) {
	var steps []Step
	for _, st := range s.steps {
		var words []any
		for _, arg := range st.args {
			words = append(words, s.show(arg))
		}
		text := fmt.Sprintf(st.format, words...)
		if st.of == nil {
			all, steps = append(all, Section{cmp.Or(st.query, "log evidence"), text, steps}), nil
		} else if one := (Step{st.of.site, st.of.name + " " + text}); !slices.ContainsFunc(steps, func(old Step) bool { return old.Text == one.Text }) {
			steps = append(steps, one)
		}
	}
	return all
}
