package plan

import (
	"slices"

	"github.com/liftgen/liftgen/internal/term"
)

// vertexKinds numbers the classes of vertices. A class is a side, the outcome of each
// test that an outer loop has a say in, and a group of individuals with the same data.
type vertexKinds struct {
	*graphSurvey
	tests  []*term.Term // of x
	groups *term.Term   // nil if there is one
	count  *term.Term
}

// maxVertexTests bounds the tests of which each combination is a class.
const maxVertexTests = 4

// kindsOf returns the classes that t tells apart, or nil if it tells each individual from the rest.
func (s *graphSurvey) kindsOf(t *term.Term) *vertexKinds {
	x, y := s.net.x, s.net.y
	k, t := &vertexKinds{graphSurvey: s}, s.Tuple(t, s.net.swapped(t))
	isLocal := func(v *term.Term) bool { return v != x && !isParameter(v) && !s.net.body.Uses(v) }
	outer := false
	term.Walk(t, func(u *term.Term) bool {
		if u.Kind() == term.Bool && u.Op != term.If && u.Uses(x) && !slices.ContainsFunc(u.Free(), isLocal) {
			if moves := varies(s.Subst(u, x, s.anyone)); moves || !readsData(u, x) {
				k.tests, outer = append(k.tests, u), outer || moves
			}
			return false
		}
		return u.Uses(x)
	})
	if !outer || len(k.tests) > maxVertexTests { // the groups can tell the others, in a pass over everyone
		k.tests = slices.DeleteFunc(k.tests, func(u *term.Term) bool { return !varies(s.Subst(u, x, s.anyone)) })
	}
	reads, ok := s.readsOf(x, t, func(v *term.Term) bool { return !isParameter(v) }, func(u *term.Term) bool { return slices.Contains(k.tests, u) })
	if !ok || len(k.tests) > maxVertexTests || term.Find(t, x, func(u *term.Term) bool { return isIntTest(u) && u.Args[0] == s.Sub(x, y) }) != nil {
		return nil
	}
	if k.count = s.Int(1 << len(k.tests)); s.columns[0] != nil {
		k.count = s.Add(k.count, k.count)
	}
	if len(reads) > 0 {
		k.groups = s.groupsOf(s.net.n, reads)
		k.count = s.Mul(k.count, s.eachGroup(k.groups).Domain.Args[0])
	}
	return k
}

// digits returns new variables for the digits of a class: its tests, its side, and its group.
func (k *vertexKinds) digits(end int) (digits []*term.Term) {
	for range k.tests {
		digits = append(digits, k.Element("test", k.Population(term.Range, k.Int(2))))
	}
	if k.columns[end] != nil {
		digits = append(digits, k.columns[end])
	}
	if k.groups != nil {
		digits = append(digits, k.eachGroup(k.groups))
	}
	return digits
}

// place adds to values and to tests what a class says of x, or of y if end is 1.
func (k *vertexKinds) place(end int, class *term.Term, values, tests map[*term.Term]*term.Term) {
	who, digits := []*term.Term{k.net.x, k.net.y}[end], k.digits(end)
	k.digitsOf(class, digits, values)
	for i, test := range k.tests {
		atom := k.Subst(test, k.net.x, who)
		tests[atom.Top()] = k.Eq(k.Less(k.Int(0), values[digits[i]]), k.Bool(atom == atom.Top()))
	}
	if k.groups != nil {
		values[who] = term.Named(k.IntMethod(k.groups, "First", values[digits[len(digits)-1]]), who.Name+".first")
	}
}

// numbers returns the closure from an individual to its class.
func (k *vertexKinds) numbers() *term.Term {
	x, class := k.net.x, k.Int(0)
	if k.groups != nil {
		class = k.IntMethod(k.groups, "Of", x)
	}
	for _, test := range slices.Backward(k.tests) {
		class = k.Add(class, class, k.Indicator(test))
	}
	return k.ForEach(k.Int(1), x, k.ToInt64(class))
}

// sizes returns the closure from a class to its size.
func (k *vertexKinds) sizes() *term.Term {
	class, digits, values := k.Element("class", k.Population(term.Range, k.count)), k.digits(0), map[*term.Term]*term.Term{}
	k.digitsOf(class, digits, values)
	x := k.net.x
	var size func(i int, member *term.Term) *term.Term
	size = func(i int, member *term.Term) *term.Term {
		switch {
		case i < len(k.tests):
			return k.If(k.Less(k.Int(0), values[digits[i]]), size(i+1, k.And(member, k.tests[i])), size(i+1, k.And(member, k.Not(k.tests[i]))))
		case k.groups != nil && i == 0:
			return k.IntMethod(k.groups, "Size", values[digits[len(digits)-1]])
		case k.groups != nil:
			member = k.And(member, k.Eq(k.IntMethod(k.groups, "Of", x), values[digits[len(digits)-1]]))
		}
		return k.individuals(sum, x, k.Indicator(member), false)
	}
	return k.ForEach(k.Int(1), class, k.ToInt64(size(0, k.True)))
}
