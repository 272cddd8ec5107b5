package directives

// Prose about lift:gen is left alone, and so is an example:
//
//	//lift:gen Fast
//
// Lift: general remarks.

//lift:gne Count // want `"//lift:gne Count" is not a directive; write //lift:gen Count`
func a() {}

// lift:gen Count // want `write //lift:gen Count`
func b() {}

// Lift:Gen Count // want `write //lift:gen Count`
func c() {}

// lift: gen Count // want `write //lift:gen Count`
func d() {}

//liftgen:generate Count // want `write //lift:gen Count`
func e() {}

//lift:frobnicate // want `unknown directive`
func f() {}

//lift:gen // want `needs one name`
func g() {}

//lift:gen One Two // want `needs one name`
func h() {}

//lift:gen Detached // want `not in the doc comment of a function`

func i() {
	//lift:gen Inner // want `not in the doc comment of a function`
}

//lift:monoid // want `needs a func\(T, T\) T`
func j(a int, b float64) int { return a }

//liftgen Count // want `write //lift:gen Count`
func k() {}

// lift gen Count // want `write //lift:gen Count`
func l() {}

// Here is prose that ends in a call of
// liftgen check
func m() {}

//lift:gen init // want `the name init is for a function that Go calls itself`
func n() {}

//lift:gen func // want `the name func is a keyword`
func o() {}

//lift:gen 2x // want `the name 2x is not a Go identifier`
func p() {}
