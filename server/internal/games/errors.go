package games

import (
	"errors"
	"fmt"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Besides these, a [Manager] returns the errors of packages gamelog and engine, of its
// [Scheduler], and of a context that ended.
var (
	ErrNotAllowed   = errors.New("not allowed")
	ErrGameNotOver  = errors.New("the game has not ended")
	ErrSecretReused = errors.New("owner_secret: a different request made a game with it; delete that game or use another secret")

	// These are the errors of the store that reach callers.

	ErrNotFound    = store.ErrNotFound
	ErrUnavailable = store.ErrUnavailable
	ErrCorrupt     = store.ErrCorrupt
	ErrNewerFormat = store.ErrNewerFormat
)

func notAllowed(has, needs Role) error {
	return fmt.Errorf("%w: this call needs the game's %v, not its %v", ErrNotAllowed, needs, has)
}
