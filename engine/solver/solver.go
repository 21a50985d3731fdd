// Package solver works out the exact odds of a Minesweeper position, suggests
// a move, judges the moves of a game, plays by the fair rules, and deals and
// grades boards that logic alone clears.
//
// A position is what a player sees: one string per row, with B and 1-8 for open
// cells, and the number of mines on the board. Odds, suggestions and risks
// come from the position alone, never from where the mines lie.
//
// Work and memory are bounded by budgets that count steps, not time, so a call
// gives the same answer, or the same [ErrTooHard], on every machine. No answer
// is approximate. Calls share nothing and may run concurrently.
package solver

import "errors"

// MaxCells is the size of the largest board that the solver accepts.
const MaxCells = 65536

var (
	// ErrImpossible means that no layout of mines fits a position.
	ErrImpossible = errors.New("no layout of mines fits the position")

	// ErrTooHard means that the work budget ran out. The same call always
	// fails in the same way, so a retry does not help.
	ErrTooHard = errors.New("the solver's work budget ran out")
)
