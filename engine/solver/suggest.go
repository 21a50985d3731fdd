package solver

import (
	"context"
	"errors"
)

// suggest returns the best guess in a position with no safe cell, or nil if all
// that is left is mines. c is the position's counter.
func suggest(ctx context.Context, p *position, c *counter) (*CellOdds, error) {
	if p.mines == p.undecided {
		return nil, nil
	}
	markCertainMines(p, c)
	i, err := chooseGuess(ctx, p, c)
	if err != nil {
		return nil, err
	}
	return &CellOdds{p.locate(i), c.probability(i)}, nil
}

// markCertainMines records the mines that only counting could find, so that
// every undecided cell may be safe.
func markCertainMines(p *position, c *counter) {
	for i := range p.all() {
		if p.cells[i].fact == undecided && c.probability(i) == 1 {
			p.markMined(i)
		}
	}
}

// chooseGuess tries the ways to choose that are provably best before the one
// that is a heuristic.
func chooseGuess(ctx context.Context, p *position, c *counter) (int, error) {
	if isEndgame(p, c) {
		if i, err := solveEndgame(p, c, newBudget(ctx, endgameSteps)); !errors.Is(err, ErrTooHard) {
			return i, err
		}
	}
	if i, ok := findTossUp(p); ok {
		return i, nil
	}
	return lookAhead(p, c, newBudget(ctx, lookAheadSteps))
}
