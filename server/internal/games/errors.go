package games

import (
	"errors"
	"fmt"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Besides these, a [Manager] returns the errors of packages gamelog and engine, of its
// [Scheduler], and of a context that ended.
var (
	ErrGameNotOver  = errors.New("the game has not ended")
	ErrSecretReused = errors.New("owner_secret: a different request made a game with it; delete that game or use another secret")

	// These are the errors of the store that reach callers.

	ErrNotFound    = store.ErrNotFound
	ErrUnavailable = store.ErrUnavailable
	ErrCorrupt     = store.ErrCorrupt
	ErrNewerFormat = store.ErrNewerFormat
)

// FullError means that the store takes no new games.
type FullError = store.FullError

// NotAllowedError means that a call needs a stronger ID.
type NotAllowedError struct {
	Has, Needs Role
	// Unless names the case in which a weaker one would do, if there is one.
	Unless string
}

func (e *NotAllowedError) Error() string {
	message := fmt.Sprintf("this call needs the game's %v, not its %v", e.Needs, e.Has)
	if e.Unless != "" {
		message += ", unless " + e.Unless
	}
	return message
}
