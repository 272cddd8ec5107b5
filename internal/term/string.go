package term

import (
	"fmt"
	"strconv"
	"strings"
)

// String writes t as an S-expression, for tests and for reports of faults.
func (t *Term) String() string {
	var s strings.Builder
	t.write(&s)
	return s.String()
}

// maxText keeps String short: as a tree, a term may be exponentially large.
const maxText = 4000

func (t *Term) write(s *strings.Builder) {
	switch {
	case s.Len() > maxText:
		s.WriteString("…")
	case t.Op == Const && t.Kind() == Bool:
		s.WriteString(strconv.FormatBool(t.N != 0))
	case t.Op == Const && t.Kind() == String:
		s.WriteString(strconv.Quote(t.Text))
	case t.Op == Const:
		s.WriteString(t.Text)
	case t.Op == Var:
		s.WriteString(t.Name)
	case t.Op == Import:
		t.Args[0].write(s)
	default:
		fmt.Fprintf(s, "(%v", t.Op)
		switch {
		case t.Op == Fold:
			fmt.Fprintf(s, ":%v", t.Monoid)
		case t.Op == Proj:
			fmt.Fprintf(s, ":%d", t.N)
		case t.Obj != nil:
			fmt.Fprintf(s, ":%s", t.Obj.Name())
		}
		if len(t.Vars) > 0 {
			fmt.Fprintf(s, " %v", t.Vars)
		}
		for _, arg := range t.Args {
			s.WriteByte(' ')
			arg.write(s)
		}
		s.WriteByte(')')
	}
}
