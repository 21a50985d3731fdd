package gamelog

import (
	"errors"
	"fmt"

	"github.com/minesweeper/minesweeper/engine"
)

// The reasons for which a request is refused, besides [engine.ErrGameOver] and a [*MoveError].
var (
	ErrVersionMismatch = errors.New("the game is at another version")
	ErrFutureVersion   = errors.New("the game has not reached that version")
	ErrRequestIDReused = errors.New("request_id: it was used for other moves or another player; give each request its own")
	ErrTooManyMarks    = errors.New("the game takes no more flags or question marks")
)

// MoveError means that one move of a request does not fit the board.
type MoveError struct {
	Index int
	Cause *engine.FieldError
}

func (e *MoveError) Error() string { return fmt.Sprintf("moves[%d].%v", e.Index, e.Cause) }
