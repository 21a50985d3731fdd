package games

import (
	"errors"
	"fmt"

	"github.com/minesweeper/minesweeper/engine"
)

// Besides these, a [Manager] returns the errors of package store,
// [engine.ErrGameOver], an [*engine.FieldError], and the error of a context that ended.
var (
	ErrVersionMismatch = errors.New("the game is at another version")
	ErrFutureVersion   = errors.New("the game has not reached that version")
	ErrGameNotOver     = errors.New("the game has not ended")
	ErrRequestIDReused = errors.New("request_id: it was used for other moves or another player; give each request its own")
	ErrSecretReused    = errors.New("owner_secret: a different request made a game with it; delete that game or use another secret")
	ErrTooManyMarks    = errors.New("the game takes no more flags or question marks")
)

// NotAllowedError means that a call needs a stronger ID.
type NotAllowedError struct {
	Has, Needs Role
}

func (e *NotAllowedError) Error() string {
	return fmt.Sprintf("this call needs the game's %v, not its %v", e.Needs, e.Has)
}

// MoveError means that one move of a request does not fit the board.
type MoveError struct {
	Index int
	Cause *engine.FieldError
}

func (e *MoveError) Error() string { return fmt.Sprintf("moves[%d].%v", e.Index, e.Cause) }
