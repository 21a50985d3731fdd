package engine

import (
	"errors"
	"fmt"
)

// ErrGameOver is the result of any move on a game that has ended.
var ErrGameOver = errors.New("the game is over")

// FieldError reports input that the rules refuse. The call changed nothing.
type FieldError struct {
	// Field names the input as the gRPC contract does, such as "mines" or "layout".
	Field string
	// Problem gives the value and what is allowed.
	Problem string
}

// Error returns the field and its problem.
func (e *FieldError) Error() string { return e.Field + ": " + e.Problem }

func checkRange(field string, value, lowest, highest int) error {
	if value < lowest || value > highest {
		return &FieldError{Field: field, Problem: fmt.Sprintf("%d is not in the range %d to %d", value, lowest, highest)}
	}
	return nil
}
