package engine

import (
	"fmt"
	"time"
)

const (
	maxLives     = 1_000_000
	minTimeLimit = 100 * time.Millisecond
	maxTimeLimit = 365 * 24 * time.Hour
)

// Rules are a game's departures from the classic rules, which are the zero value.
type Rules struct {
	// Lives is how many exploded mines lose the game, up to 1,000,000; 0 means 1.
	// Until then an exploded mine shows X, and counts as flagged.
	Lives int
	// TimeLimit is from 0.1 seconds to 365 days, or 0 for none. The engine reads no
	// clock: whoever keeps the time calls [Game.TimeOut] when it has passed.
	TimeLimit time.Duration
	// StartClockAtFirstMove tells whoever keeps the time that a game which begins
	// with open cells is timed from its first move, and not from its creation.
	StartClockAtFirstMove bool
	// KeepMinesHidden makes a loss or a resignation show exploded mines and nothing
	// else, for races in which others still play the same board.
	KeepMinesHidden bool
	// ForgiveForcedGuesses makes a reveal or chord safe if it could be, while no
	// hidden cell is proved safe. The engine proves nothing, so make the game's moves
	// with solver.Play. [Game.Play] leaves the mines where they lie.
	ForgiveForcedGuesses bool
	// PunishNeedlessGuesses makes a reveal or chord hit a mine if it could, while some
	// hidden cell is proved safe. It too needs solver.Play.
	PunishNeedlessGuesses bool
}

// Validate returns a [*FieldError] if a rule is out of its range.
func (r Rules) Validate() error {
	if r.TimeLimit != 0 && (r.TimeLimit < minTimeLimit || r.TimeLimit > maxTimeLimit) {
		return &FieldError{
			Field:   "rules.time_limit",
			Problem: fmt.Sprintf("%v is not in the range 0.1 seconds to 365 days", r.TimeLimit),
		}
	}
	return checkRange("rules.lives", r.Lives, 0, maxLives)
}

// Rules returns the rules that the game is played by.
func (g *Game) Rules() Rules { return g.rules }

// SetRules replaces all the game's rules. Call it before the first move. The error
// is that of [Rules.Validate].
func (g *Game) SetRules(rules Rules) error {
	if err := rules.Validate(); err != nil {
		return err
	}
	g.rules = rules
	return nil
}

// KeepMinesHidden sets [Rules.KeepMinesHidden], and leaves the other rules as they are.
func (g *Game) KeepMinesHidden() { g.rules.KeepMinesHidden = true }

// MinesExploded returns how many mines have exploded.
func (g *Game) MinesExploded() int { return g.exploded }

// LivesLeft returns the lives minus the exploded mines, but at least 0.
func (g *Game) LivesLeft() int { return max(max(g.rules.Lives, 1)-g.exploded, 0) }

// TimeOut ends the game as [Lost] because its time ran out. It costs no life. The
// error is [ErrGameOver].
func (g *Game) TimeOut() (Change, error) {
	if g.state != Playing {
		return Change{}, ErrGameOver
	}
	return Change{Outcome: Applied, Area: g.end(Lost)}, nil
}

// TimedOut reports whether [Game.TimeOut] ended the game.
func (g *Game) TimedOut() bool { return g.state == Lost && g.LivesLeft() > 0 }
