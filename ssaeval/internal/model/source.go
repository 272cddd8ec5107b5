// Package model holds plain Go versions of generic functions of the standard
// library. The evaluator follows these as it follows the user's own helpers.
// SlicesMax stands in for slices.Max, and has the same type parameters.
package model

import _ "embed"

// Source is the text of the models. It imports nothing.
//
//go:embed model.go
var Source string
