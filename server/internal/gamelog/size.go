package gamelog

import "github.com/minesweeper/minesweeper/engine"

// BoardBytes estimates the memory of one [engine.Game].
func BoardBytes(spec engine.Spec) int { return 48*boardWords(spec) + 256 }

// boardWords counts the groups of 64 cells in which the engine keeps a board.
func boardWords(spec engine.Spec) int { return (spec.Rows + 2) * (spec.Cols/64 + 1) }

// TextBytes estimates the memory of a rectangle of cells, as strings or in a message.
func TextBytes(rows, cols int) int { return rows * (cols + 20) }

// ReplayBytes is what it takes to reach a version: a board, and one more to work out the 3BV.
func ReplayBytes(spec engine.Spec) int { return 2 * BoardBytes(spec) }
