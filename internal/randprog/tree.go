package randprog

import "go/token"

// A typ is a Go type, as it is written.
type typ string

const (
	boolType     typ = "bool"
	intType      typ = "int"
	int64Type    typ = "int64"
	uint8Type    typ = "uint8"
	uint64Type   typ = "uint64"
	floatType    typ = "float64"
	float32Type  typ = "float32"
	stringType   typ = "string"
	bigIntType   typ = "*big.Int"
	bigRatType   typ = "*big.Rat"
	setType      typ = "rt.Set"
	assignType   typ = "rt.Assignment"
	graphType    typ = "rt.Graph"
	relationType typ = "rt.Relation"
	recordType   typ = "record" // declared beside each program that uses it
)

const recordFields = "struct {\nAge, Kind int\nScore float64\nName string\nOK bool\n}"

func (t typ) isFloat() bool { return t == floatType || t == float32Type }
func (t typ) isBig() bool   { return t == bigIntType || t == bigRatType }

// An expr is an expression. It has no effect, though it may panic.
type expr interface{ typ() typ }

type (
	// A variable has a name that no other in its program has.
	variable struct {
		name string
		t    typ
	}
	literal struct {
		text string
		t    typ
	}
	binary struct {
		x  expr
		op token.Token
		y  expr
	}
	negation struct{ x expr }
	// A call is that of a function or a conversion, or of a method if it has a receiver.
	call struct {
		receiver expr
		name     string
		args     []expr
		t        typ
	}
	element   struct{ of, index expr }
	selection struct {
		of   expr
		name string
		t    typ
	}
	pointee struct{ of expr }
)

func (e variable) typ() typ  { return e.t }
func (e literal) typ() typ   { return e.t }
func (e negation) typ() typ  { return boolType }
func (e call) typ() typ      { return e.t }
func (e element) typ() typ   { return elementType(e.of.typ()) }
func (e selection) typ() typ { return e.t }
func (e pointee) typ() typ   { return e.of.typ()[1:] }

func (e binary) typ() typ {
	if e.op.Precedence() <= token.EQL.Precedence() {
		return boolType
	}
	return e.x.typ()
}

// A stmt is a statement. It says what is computed, and leaves how to a [Spelling].
type stmt interface {
	spell(*printer, position) string
}

type (
	let struct {
		v     variable
		value expr
	}
	// A lookUp declares a map's element, and whether it is there.
	lookUp struct {
		v, ok variable
		in    element
	}
	assign struct{ target, value expr }
	// A fold updates a total.
	fold struct {
		target expr
		op     foldOp
		value  expr
	}
	branch struct {
		cond            expr
		then, otherwise []stmt
	}
	// A loop is known by its variable.
	loop struct {
		x    variable
		over domain
		body []stmt
	}
	// A jump breaks or continues the loop over x.
	jump struct {
		keyword token.Token
		x       variable
	}
	// A leave returns the given values, or else the program's results as they stand.
	leave struct{ values []expr }
	// A compute declares v and works it out. Its body changes nothing else and
	// jumps nowhere else, so it could be a function.
	compute struct {
		v     variable
		start expr
		body  []stmt
	}
	// A search declares whether cond holds in any turn, after the loop's body.
	search struct {
		found variable
		in    loop
		cond  expr
	}
)

// A domain is what a loop runs over.
type domain interface {
	// spell returns the loop's clause, and its body.
	spell(*printer, loop) (clause, body string)
}

type (
	// A span is from, or else 0, up to but not including to.
	span struct {
		from, to expr
		backward bool
	}
	// A membership is the members of a subset of 0..size-1.
	membership struct{ set, size expr }
	// A sequence is an iterator, or a slice or map with a variable for its elements.
	sequence struct {
		of    expr
		value variable
	}
)

// A foldOp is the operation of a fold, as Go writes it.
type foldOp string

const (
	sum     foldOp = "+"
	product foldOp = "*"
	least   foldOp = "min"
	most    foldOp = "max"
	every   foldOp = "&&"
	some    foldOp = "||"
	bitXor  foldOp = "^"
	bitAnd  foldOp = "&"
	bitOr   foldOp = "|"
)
