package prob

import (
	"errors"
	"fmt"
)

// ErrImpossible is the error for evidence of probability zero. Tiny is not zero.
var ErrImpossible = errors.New("prob: the evidence is impossible under the model")

// A ParameterError reports a value that a statement of the model cannot take.
type ParameterError struct {
	Position string // of the statement, as in "model.go:12"
	Name     string // as in "distuv.Normal's Sigma"
	Value    float64
	Want     string // as in "positive"
}

func (e *ParameterError) Error() string {
	return fmt.Sprintf("%s: %s is %v, and must be %s", e.Position, e.Name, e.Value, e.Want)
}
