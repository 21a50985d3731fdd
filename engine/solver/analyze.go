package solver

import (
	"context"
	"slices"

	"github.com/minesweeper/minesweeper/engine"
)

// oddsSteps is the budget for the odds of one position.
const oddsSteps = 400_000_000

// CellOdds is a hidden cell's chance of holding a mine.
type CellOdds struct {
	engine.Cell
	// MineProbability is exactly 0 or 1 only if the cell is proved safe or
	// mined, never by rounding.
	MineProbability float64
}

// Analysis gives the exact odds of a position, with every layout that fits it
// equally likely. Its lists are in reading order.
type Analysis struct {
	// Safe lists the hidden cells that cannot hold a mine, and CertainMines
	// those that must. Both cover the interior as well as the frontier.
	Safe, CertainMines []engine.Cell
	// Frontier lists every hidden cell that touches an open cell.
	Frontier []CellOdds
	// InteriorCells is the number of other hidden cells.
	InteriorCells int
	// InteriorProbability is the chance of a mine in each of those, or 0 if
	// there are none.
	InteriorProbability float64
	// Suggestion is the cell to reveal next, or nil if every hidden cell is a
	// mine.
	Suggestion *CellOdds
}

// Analyze returns the odds of a position and suggests a move: a safe cell if
// there is one, and otherwise the guess that it judges likeliest to win the
// game, which need not be the safest.
//
// The board has one string per row, as from [engine.Game.Board]. B and 1-8 are
// open cells, and X is a known mine, which is listed in CertainMines. E, F, ?, M
// and W all count as hidden, since a flag may be wrong. mines is the total on the
// board, whether flagged, exploded or neither.
//
// The error is an [*engine.FieldError] for malformed input, or matches
// [ErrImpossible], [ErrTooHard] or the error of ctx.
func Analyze(ctx context.Context, board []string, mines int) (Analysis, error) {
	return AnalyzeWith(ctx, board, mines, Options{})
}

// Options changes what [AnalyzeWith] does. The zero value changes nothing.
type Options struct {
	// ExplodedAreMines has no effect.
	//
	// Deprecated: An X always counts as a mine.
	ExplodedAreMines bool
	// SkipSuggestion leaves Suggestion nil. Where no cell is safe, choosing one
	// costs far more than the odds do.
	SkipSuggestion bool
}

// AnalyzeWith is [Analyze] with options.
func AnalyzeWith(ctx context.Context, board []string, mines int, options Options) (Analysis, error) {
	p, err := parse(board, mines)
	if err != nil {
		return Analysis{}, err
	}
	c := new(counter)
	if err := c.count(p, newBudget(ctx, oddsSteps)); err != nil {
		return Analysis{}, err
	}
	a := report(board, mines, p, c)
	if options.SkipSuggestion {
		return a, nil
	}
	if len(a.Safe) > 0 {
		a.Suggestion = &CellOdds{Cell: a.Safe[0]}
		return a, nil
	}
	a.Suggestion, err = suggest(ctx, p, c)
	if err != nil {
		return Analysis{}, err
	}
	return a, nil
}

// report lists the odds of every hidden cell of a board, whose position c has
// counted.
func report(board []string, mines int, p *position, c *counter) Analysis {
	a := Analysis{InteriorCells: c.interiorCells, InteriorProbability: c.interiorProbability}
	deducedMines := mines - p.mines
	a.Safe = slices.Grow(a.Safe, len(p.safe))
	a.CertainMines = slices.Grow(a.CertainMines, deducedMines)
	a.Frontier = slices.Grow(a.Frontier, len(p.safe)+deducedMines+c.cells)
	for row := range p.rows {
		for col := range p.cols {
			i := p.index(row, col)
			odds := CellOdds{Cell: engine.Cell{Row: row, Col: col}}
			var touchesOpen bool
			switch p.cells[i].fact {
			case offBoard, open:
				continue
			case safe:
				touchesOpen = true // deduction only decides cells that touch a clue
			case mined:
				odds.MineProbability = 1
				touchesOpen = board[row][col] != 'X' || p.where(i, open) != 0
			case undecided:
				odds.MineProbability = c.probability(i)
				touchesOpen = c.groupOf(i) != nil
			}
			if touchesOpen {
				a.Frontier = append(a.Frontier, odds)
			}
			switch odds.MineProbability {
			case 0:
				a.Safe = append(a.Safe, odds.Cell)
			case 1:
				a.CertainMines = append(a.CertainMines, odds.Cell)
			}
		}
	}
	return a
}
