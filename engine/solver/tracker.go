package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/minesweeper/minesweeper/engine"
)

// A tracker keeps a counter's memory for the next position only after a count of
// at most keepCounterSteps, so that it stays small between calls.
const keepCounterSteps = 100_000

// A Tracker follows the visible board of one game, and tells the risk of each
// move as [Analyze] would, to within rounding. It keeps what it has proved,
// so most moves need no count of layouts.
//
// The work budget of one analysis covers the whole game. A Tracker is not safe
// for concurrent use.
type Tracker struct {
	known     *position
	counter   counter
	stepsLeft int
}

// Risk is the chance that a move takes. It is zero for a move that is proved safe.
type Risk struct {
	// MineProbability is the chance that at least one of the move's cells is a mine.
	// It is exactly 0 or 1 only if that is proved.
	MineProbability float64
	// LowestProbability is the lowest chance of a mine in any hidden cell.
	LowestProbability float64
	// SafeCell is the proved safe cell nearest to the move in a straight line, the
	// first in reading order among equals. It is nil if no hidden cell is proved safe.
	SafeCell *engine.Cell
}

// NewTracker starts from a board and its mine total, as [Analyze] takes them.
// The error is an [*engine.FieldError].
func NewTracker(board []string, mines int) (*Tracker, error) {
	p, err := parse(board, mines)
	if err != nil {
		return nil, err
	}
	return &Tracker{known: p, stepsLeft: oddsSteps}, nil
}

// Update learns the open cells and exploded mines of a patch, which is a
// rectangle of the board as from [engine.Game.Region], with its top left cell at
// corner. The error is an [*engine.FieldError], or matches [ErrImpossible], after
// which t is of no use.
func (t *Tracker) Update(corner engine.Cell, patch []string) error {
	if len(patch) == 0 {
		return nil
	}
	if err := checkBoard(patch); err != nil {
		return err
	}
	p := t.known
	last := engine.Cell{Row: corner.Row + len(patch) - 1, Col: corner.Col + len(patch[0]) - 1}
	if err := cmp.Or(checkCell("", corner, p.rows, p.cols), checkCell("", last, p.rows, p.cols)); err != nil {
		return err
	}
	for row, line := range patch {
		first := p.index(corner.Row+row, corner.Col)
		for col := range len(line) {
			if !t.learn(first+col, line[col]) {
				return fmt.Errorf("%w: the earlier board rules out %c at row %d, column %d",
					ErrImpossible, line[col], corner.Row+row, corner.Col+col)
			}
		}
	}
	return nil
}

// learn records what cell i shows, and reports whether that fits what is known.
func (t *Tracker) learn(i int, char byte) bool {
	p := t.known
	switch {
	case char == 'X':
		if p.cells[i].fact == undecided {
			p.markMined(i)
		}
		return p.cells[i].fact == mined
	case facts[char] == open:
		if p.cells[i].fact == undecided {
			p.markSafe(i)
		}
		if p.cells[i].fact == safe {
			p.show(i, numberOn(char))
		}
		return p.cells[i].fact == open
	}
	return true
}

// Risk returns the risk of a move that opens all the given cells at once, which
// [engine.Game.Targets] lists. The move counts as made at the first. An open cell adds
// no risk, so put a chord's own cell in front.
//
// The error is an [*engine.FieldError] for a cell off the board, or matches
// [ErrImpossible], [ErrTooHard] or the error of ctx. After ErrTooHard, a later
// position may still have an answer. A call that ctx ends uses up no budget, so
// it can be made again without changing any answer.
func (t *Tracker) Risk(ctx context.Context, cells []engine.Cell) (Risk, error) {
	p := t.known
	if broken, ok := p.deduce(); !ok {
		return Risk{}, impossibleError{p: p, clue: broken}
	}
	for _, c := range cells {
		if err := checkCell("", c, p.rows, p.cols); err != nil {
			return Risk{}, err
		}
	}
	if doubtful, anyMined := p.undecidedAmong(cells); len(doubtful) == 0 && !anyMined {
		return Risk{}, nil
	}
	if t.stepsLeft <= 0 {
		return Risk{}, ErrTooHard
	}

	b := newBudget(ctx, t.stepsLeft)
	risk, err := t.countRisk(cells, b)
	if err != nil || t.stepsLeft-b.left > keepCounterSteps {
		t.counter = counter{}
	}
	if err == nil || errors.Is(err, ErrTooHard) {
		t.stepsLeft = b.left
	}
	return risk, err
}

// countRisk counts the position's layouts, and keeps the cells that this decides.
func (t *Tracker) countRisk(cells []engine.Cell, b *budget) (Risk, error) {
	p, c := t.known, &t.counter
	doubtful, anyMined := p.undecidedAmong(cells)
	var allSafe weight // the layouts with no mine in cells, if several are in doubt
	if !anyMined && len(doubtful) > 1 && c.count(p.supposingSafe(doubtful), b) == nil {
		allSafe = c.layouts
	}
	if err := c.count(p, b); err != nil {
		return Risk{}, err
	}
	chance := 1.0
	if !anyMined {
		chance = c.chanceOfAnyMine(doubtful, allSafe)
	}
	markCertain(p, c)
	if chance == 0 {
		return Risk{}, nil
	}
	p.safe = slices.DeleteFunc(p.safe, func(i int) bool { return p.cells[i].fact == open })
	if len(p.safe) == 0 {
		return Risk{MineProbability: chance, LowestProbability: c.lowestProbability()}, nil
	}
	b.left -= len(p.safe) // not spend, as a call must not fail once it has changed p
	return Risk{MineProbability: chance, SafeCell: new(p.nearest(cells[0], p.safe))}, nil
}

// chanceOfAnyMine returns the chance that one of some undecided cells is a mine. If
// there are several, allSafe is the layouts in which none is.
func (c *counter) chanceOfAnyMine(cells []int, allSafe weight) float64 {
	riskiest := 0.0
	for _, i := range cells {
		riskiest = max(riskiest, c.probability(i))
	}
	switch {
	case len(cells) == 1 || riskiest == 0:
		return riskiest
	case allSafe.isZero():
		return 1
	}
	// The subtraction rounds, and must give neither 0 nor 1.
	return min(max(1-allSafe.over(c.layouts), riskiest), belowOne)
}
