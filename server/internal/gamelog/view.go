package gamelog

import (
	"time"

	"github.com/minesweeper/minesweeper/engine"
)

// The types here are all that callers of the service see of a game. None depends on where
// hidden mines lie before the game's end.

// View is a whole game at one version.
type View struct {
	WatchID           string
	Rows, Cols, Mines int
	Board             []string
	Progress          Progress
	NoGuess, Forked   bool
	Difficulty        uint8
	Rules             engine.Rules
	// Updated is when this version was made.
	Updated, Created time.Time
	FirstReveal      engine.FirstReveal
	// Start is the protected cell, once the board is dealt.
	Start *engine.Cell
}

// Progress is where a game stands at one version.
type Progress struct {
	State                             engine.State
	Version, SafeCellsLeft, MinesLeft int
	// LivesLeft means something only if HasLives, which tells that the rules set them.
	LivesLeft int
	HasLives  bool
	// Started is zero until the clock starts.
	Started time.Time
	// Summary is nil until the game ends.
	Summary *Summary
}

// Summary is the record of a finished game.
type Summary struct {
	Duration time.Duration
	// BBBV is nil if it is unknown or withheld.
	BBBV *int
	// Seed is empty unless the server picked it.
	Seed     string
	TimedOut bool
}

// Update is a change to a game.
type Update struct {
	BaseVersion int
	Progress    Progress
	// Patch holds the rows of the changed rectangle, whose top left cell is Corner.
	Patch  []string
	Corner engine.Cell
}

// Event is what made one version, as watchers see it.
type Event struct {
	Update
	// Move is zero if the time ran out.
	Move   engine.Move
	Player string
	Time   time.Time
}

// Reply is what a request did.
type Reply struct {
	Update Update
	// Outcomes has one item for each move; [Skipped] for those after the game's end.
	Outcomes []engine.Outcome
	Game     *View
}
