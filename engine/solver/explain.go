package solver

import (
	"context"
	"fmt"
	"slices"

	"github.com/minesweeper/minesweeper/engine"
)

// A Deduction is one step of a proof. It takes as known the exploded mines, what
// earlier steps have decided, and flags that the position proves right, unless on
// the cell in question. Its lists are in reading order.
type Deduction struct {
	// Numbers lists the open cells whose numbers it uses. It needs each of them.
	Numbers []engine.Cell
	// UsesMineTotal is whether it also needs the count of all mines.
	UsesMineTotal bool
	// Safe and Mines list the cells that it decides.
	Safe, Mines []engine.Cell
	// Text is the step in plain English. Its wording may change.
	Text string
}

// Explain returns the simplest proof that a hidden cell is safe or a mine. If cell
// is nil, it explains the safe cell that is easiest to see. The proof is empty if
// the position proves nothing of the cell, or no cell safe. The board and mines
// are as for [Analyze].
//
// The last step decides the cell. No step, and no number in a step, can be dropped.
// The hardest step is as easy as it can be: fewer numbers are easier than more, up
// to five, and any numbers alone are easier than the mine total. Among such proofs,
// Explain looks for the one that cites the fewest numbers. An exploded mine gets
// one step, which cites none.
//
// The error is an [*engine.FieldError] for malformed input or an open cell, or
// matches [ErrImpossible], [ErrTooHard] or the error of ctx.
func Explain(ctx context.Context, board []string, mines int, cell *engine.Cell) ([]Deduction, error) {
	return explain(board, mines, cell, newBudget(ctx, oddsSteps))
}

func explain(board []string, mines int, cell *engine.Cell, b *budget) ([]Deduction, error) {
	p, err := parse(board, mines)
	if err != nil {
		return nil, err
	}
	pr := &prover{board: board, mines: mines, budget: b}
	if cell != nil {
		if err := checkHidden(board, *cell); err != nil {
			return nil, err
		}
		pr.target = p.index(cell.Row, cell.Col)
	}
	pr.known.copyFrom(p)
	if err := pr.counter.count(p, b); err != nil {
		return nil, err
	}
	markCertain(p, &pr.counter)

	switch {
	case cell == nil && len(p.safe) == 0, p.cells[pr.target].fact == undecided:
		return nil, nil
	case pr.known.cells[pr.target].fact == mined:
		return []Deduction{{Mines: []engine.Cell{*cell}, Text: "The mine at " + pr.place(pr.target) + " has exploded."}}, nil
	}
	pr.takeFlags(p)
	pr.explore()
	proof := pr.describe(pr.trim(pr.split(pr.shortest())))
	if pr.err != nil {
		return nil, pr.err
	}
	return proof, nil
}

func checkHidden(board []string, c engine.Cell) error {
	if err := checkCell("cell.", c, len(board), len(board[0])); err != nil {
		return err
	}
	if facts[board[c.Row][c.Col]] == open {
		return &engine.FieldError{Field: "cell", Problem: fmt.Sprintf("row %d, column %d is open; give a hidden cell", c.Row, c.Col)}
	}
	return nil
}

// takeFlags gives the prover each flag on a mine of solved, except on the target.
func (pr *prover) takeFlags(solved *position) {
	for row, line := range pr.board {
		for col := range len(line) {
			if i := solved.index(row, col); line[col] == 'F' && solved.cells[i].fact == mined && i != pr.target {
				pr.known.markMined(i)
			}
		}
	}
}

// describe turns the steps of a proof into deductions.
func (pr *prover) describe(steps []evidence) []Deduction {
	proof := make([]Deduction, len(steps))
	for k, goals := range pr.purposes(steps) {
		if !pr.spend(10 * stepsPerNumber) {
			return nil
		}
		step, mark := steps[k], len(pr.trail)
		slices.Sort(step.numbers)
		d := Deduction{UsesMineTotal: step.total, Text: pr.argue(step, goals)}
		for _, n := range step.numbers {
			d.Numbers = append(d.Numbers, pr.known.locate(n))
		}
		for _, f := range slices.SortedFunc(slices.Values(pr.trail[mark:]), byCell) {
			if f.fact == safe {
				d.Safe = append(d.Safe, pr.known.locate(f.cell))
			} else {
				d.Mines = append(d.Mines, pr.known.locate(f.cell))
			}
		}
		proof[k] = d
	}
	return proof
}
