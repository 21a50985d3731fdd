package gamelog

import "errors"

// The reasons for which a request is refused, besides those of package engine and a [*LimitError].
var (
	ErrVersionMismatch = errors.New("the game is at another version")
	ErrFutureVersion   = errors.New("the game has not reached that version")
	ErrRequestIDReused = errors.New("request_id: it was used for other moves or another player; give each request its own")
)

// LimitError means that a limit was reached which waiting does not lift.
type LimitError struct {
	// Limit is its name in the contract, and Cause gives the figures.
	Limit, Cause string
}

func (e *LimitError) Error() string { return e.Cause }
