package solver

import (
	"context"

	"github.com/minesweeper/minesweeper/engine"
)

// ExplainWithin is Explain with a budget of its own.
func ExplainWithin(ctx context.Context, board []string, mines int, cell *engine.Cell, steps int) ([]Deduction, error) {
	return explain(board, mines, cell, newBudget(ctx, steps))
}
