package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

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
	opened    int // how many of known.safe have been opened since
	counter   counter
	stepsLeft int
}

// Risk is the chance that a move takes. It is zero for a move that is proved safe.
type Risk struct {
	// MineProbability is the highest chance of a mine among the move's cells.
	MineProbability float64
	// LowestProbability is the lowest chance of a mine in any hidden cell.
	LowestProbability float64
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
	if err := cmp.Or(t.checkCell(corner), t.checkCell(last)); err != nil {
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
			t.opened++
		}
		return p.cells[i].fact == open
	}
	return true
}

func (t *Tracker) checkCell(c engine.Cell) error {
	return cmp.Or(checkRange("row", c.Row, t.known.rows-1), checkRange("col", c.Col, t.known.cols-1))
}

// Risk returns the risk of opening all the given cells at once.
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
	provedSafe := true
	for _, c := range cells {
		if err := t.checkCell(c); err != nil {
			return Risk{}, err
		}
		f := p.cells[p.index(c.Row, c.Col)].fact
		provedSafe = provedSafe && (f == safe || f == open)
	}
	if provedSafe {
		return Risk{}, nil
	}
	return t.countRisk(ctx, cells)
}

// countRisk counts the position's layouts, and pays for that from the budget.
func (t *Tracker) countRisk(ctx context.Context, cells []engine.Cell) (Risk, error) {
	if t.stepsLeft <= 0 {
		return Risk{}, ErrTooHard
	}
	b := newBudget(ctx, t.stepsLeft)
	if err := t.counter.count(t.known, b); err != nil {
		if errors.Is(err, ErrTooHard) {
			t.stepsLeft = b.left
		}
		t.counter = counter{}
		return Risk{}, err
	}
	spent := t.stepsLeft - b.left
	risk := t.countedRisk(cells)
	if risk.MineProbability == 0 {
		// The player is following logic, so the next moves are likely among these cells.
		markProved(t.known, &t.counter)
		spent += len(t.known.cells)
	}
	t.stepsLeft -= spent
	if spent > keepCounterSteps {
		t.counter = counter{}
	}
	return risk, nil
}

func (t *Tracker) countedRisk(cells []engine.Cell) Risk {
	p := t.known
	var risk Risk
	if len(p.safe) == t.opened {
		risk.LowestProbability = t.counter.lowestProbability()
	}
	for _, c := range cells {
		i := p.index(c.Row, c.Col)
		switch p.cells[i].fact {
		case mined:
			risk.MineProbability = 1
		case undecided:
			risk.MineProbability = max(risk.MineProbability, t.counter.probability(i))
		}
	}
	return risk
}
