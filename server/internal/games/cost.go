package games

import (
	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// BoardBytes estimates the memory of one [engine.Game].
func BoardBytes(spec engine.Spec) int { return 48*boardWords(spec) + 256 }

// boardWords counts the groups of 64 cells in which the engine keeps a board.
func boardWords(spec engine.Spec) int { return (spec.Rows + 2) * (spec.Cols/64 + 1) }

// TextBytes estimates the memory of a rectangle of cells, as strings or in a message.
func TextBytes(rows, cols int) int { return rows * (cols + 20) }

// replayBytes is what a replay takes: its own board, and one more to work out the 3BV.
func replayBytes(spec engine.Spec) int { return 2 * BoardBytes(spec) }

// buildBytes is what it takes to deal a board and pack it, or to unpack one.
func buildBytes(spec engine.Spec) int { return 2*BoardBytes(spec) + 3*TextBytes(spec.Rows, spec.Cols) }

// isLarge reports whether a board is too large to build without a turn.
func isLarge(spec engine.Spec) bool { return buildBytes(spec) > admission.SmallBytes }

// renderCost is the cost of a reply with a rectangle of cells, at any version. The call
// keeps the text, and then its encoded copy as well.
func renderCost(spec engine.Spec, rows, cols int) admission.Cost {
	return admission.Cost{Temporary: replayBytes(spec), Kept: 2 * TextBytes(rows, cols)}
}

// arrivalCost is the cost of bringing a game into memory. The call keeps room for the
// game, which the cache cannot evict while the call uses it, and for a reply about it.
func arrivalCost(spec engine.Spec, temporary int) admission.Cost {
	return admission.Cost{
		Temporary: buildBytes(spec) + temporary,
		Kept:      BoardBytes(spec) + 2*TextBytes(spec.Rows, spec.Cols),
	}
}
