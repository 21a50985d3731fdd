package engine

import "strconv"

// Action is a kind of move.
type Action uint8

// The kinds of move. Each has a method of the same name on [Game].
const (
	Reveal Action = iota + 1
	Chord
	Flag
	Question
	Unmark
	Resign
)

// String returns the action as a lower-case word.
func (a Action) String() string {
	return nameOf(a, "0", "reveal", "chord", "flag", "question", "unmark", "resign")
}

// Move is one thing that a player does. [Resign] ignores the cell.
type Move struct {
	Action Action
	Cell
}

// Outcome is what came of a move. Only [Applied] changes the game.
type Outcome uint8

// The outcomes of a move.
const (
	Applied     Outcome = iota + 1 // the move changed the game
	AlreadyOpen                    // a reveal or a mark on an open cell or an exploded mine
	Flagged                        // a reveal on a flagged cell
	SameMark                       // the cell already had that mark
	NoChord                        // a chord on a hidden cell or an exploded mine, with the wrong count of flags, or with nothing to open
)

// String returns the outcome in lower-case words.
func (o Outcome) String() string {
	return nameOf(o, "0", "applied", "already open", "flagged", "same mark", "no chord")
}

// Change is what a move did.
type Change struct {
	Outcome Outcome
	// Area is the smallest rectangle that holds every cell whose character changed.
	// [Game.Region] returns its text.
	Area Rect
}

func nameOf[T ~uint8](value T, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return strconv.Itoa(int(value))
}
