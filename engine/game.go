package engine

import (
	"cmp"
	"crypto/rand"
)

// State is whether a game goes on, or how it ended.
type State uint8

// The states of a game.
const (
	Playing  State = iota // moves are accepted
	Won                   // every safe cell is open
	Lost                  // a mine took the last life, or the time ran out
	Resigned              // a player gave up
)

// String returns the state as a lower-case word.
func (s State) String() string {
	return nameOf(s, "playing", "won", "lost", "resigned")
}

// Game is one game of Minesweeper. Make one with [New], [Deal] or [FromLayout].
// Any number of goroutines may read it, but a move needs it alone.
type Game struct {
	grid
	spec          Spec
	rules         Rules
	safeCellsLeft int
	exploded      int
	flags         int
	state         State
	dealt         bool
}

// New returns a game whose mines are placed at its first reveal. The error is a
// [*FieldError].
func New(spec Spec) (*Game, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	if spec.Seed == "" {
		spec.Seed = rand.Text() // now and not at the deal, so that a clone deals the same board
	}
	return &Game{grid: newGrid(spec.Rows, spec.Cols), spec: spec, safeCellsLeft: spec.Rows*spec.Cols - spec.Mines}, nil
}

// Clone returns a copy of g that shares nothing with it.
func (g *Game) Clone() *Game {
	c := *g
	c.grid = g.clone()
	return &c
}

// Rows returns the height in cells.
func (g *Game) Rows() int { return g.rows }

// Cols returns the width in cells.
func (g *Game) Cols() int { return g.cols }

// Mines returns how many mines the board holds.
func (g *Game) Mines() int { return g.spec.Mines }

// State returns whether the game goes on, or how it ended.
func (g *Game) State() State { return g.state }

// Dealt reports whether the mines have been placed.
func (g *Game) Dealt() bool { return g.dealt }

// ProtectsNextReveal reports whether the mines are yet to be placed, and will be kept
// off the cell that is revealed first.
func (g *Game) ProtectsNextReveal() bool {
	return !g.dealt && g.spec.Promise() != FirstRevealUnprotected
}

// SafeCellsLeft returns how many safe cells are not yet open.
func (g *Game) SafeCellsLeft() int { return g.safeCellsLeft }

// MinesLeft returns the mines minus the flags and, with two or more lives, minus
// the exploded mines. It may be negative, and is 0 after a win.
func (g *Game) MinesLeft() int {
	switch {
	case g.state == Won:
		return 0
	case g.rules.Lives > 1:
		return g.spec.Mines - g.flags - g.exploded
	default:
		return g.spec.Mines - g.flags
	}
}

func (g *Game) showsMines() bool {
	return g.state == Won || g.state != Playing && g.dealt && !g.rules.KeepMinesHidden
}

func (g *Game) checkCell(rowField, colField string, c Cell) error {
	return cmp.Or(checkRange(rowField, c.Row, 0, g.rows-1), checkRange(colField, c.Col, 0, g.cols-1))
}
