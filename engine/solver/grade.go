package solver

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/minesweeper/minesweeper/engine"
)

// ErrNeedsGuess means that logic alone does not clear a board.
var ErrNeedsGuess = errors.New("the board cannot be cleared without a guess")

// A Difficulty is the least logic that clears a board from its start.
type Difficulty uint8

// The values are those of the service's contract, and are stored with games.
const (
	// AnyDifficulty asks for a board that needs no guess, whatever its grade.
	AnyDifficulty Difficulty = iota
	// Easy needs one number at a time: it has all its mines, or needs all its
	// hidden neighbours. Once every mine is found, the rest is safe.
	Easy
	// Medium needs, somewhere, what two numbers prove together.
	Medium
	// Hard needs, somewhere, what only three or more numbers, or the mine
	// total, prove.
	Hard
)

// String returns "any", "easy", "medium" or "hard".
func (d Difficulty) String() string {
	if d > Hard {
		return "Difficulty(" + strconv.Itoa(int(d)) + ")"
	}
	return [...]string{AnyDifficulty: "any", Easy: "easy", Medium: "medium", Hard: "hard"}[d]
}

// Grade returns the least logic that clears a layout once start is revealed:
// [Easy], [Medium] or [Hard]. The layout is as [engine.FromLayout] takes it, and
// any cells that it has open are known from the start.
//
// The error is an [*engine.FieldError] for a bad layout or a start that is not
// a safe cell, or matches [ErrNeedsGuess], [ErrTooHard] or the error of ctx.
func Grade(ctx context.Context, layout []string, start engine.Cell) (Difficulty, error) {
	pl, err := playerFor(layout, start)
	if err != nil {
		return AnyDifficulty, err
	}
	b := newBudget(ctx, oddsSteps)
	for !pl.play(Medium) {
		found, err := pl.findSafeByCounting(b)
		if err != nil {
			return AnyDifficulty, err
		}
		if !found {
			return AnyDifficulty, ErrNeedsGuess
		}
	}
	return pl.needed, nil
}

// playerFor checks a layout and its start, and returns a player about to open it.
func playerFor(layout []string, start engine.Cell) (*player, error) {
	if len(layout) > 0 && len(layout[0]) > MaxCells/len(layout) {
		return nil, &engine.FieldError{Field: "layout", Problem: tooLarge(len(layout), len(layout[0]))}
	}
	game, err := engine.FromLayout(layout)
	if err != nil {
		return nil, err
	}
	g := newGrid(game.Rows(), game.Cols())
	if err := checkStart(start, g.rows, g.cols); err != nil {
		return nil, err
	}
	solution := game.Solution()
	if solution[start.Row][start.Col] == 'M' {
		return nil, &engine.FieldError{Field: "start", Problem: fmt.Sprintf("row %d, column %d holds a mine", start.Row, start.Col)}
	}

	pl := newPlayer(g, game.Mines())
	for row, line := range solution {
		for col := range len(line) {
			if line[col] == 'M' {
				continue
			}
			i := g.index(row, col)
			pl.numbers[i] = int8(numberOn(line[col]))
			if facts[layout[row][col]] == open || start == (engine.Cell{Row: row, Col: col}) {
				pl.known.markSafe(i)
			}
		}
	}
	return &pl, nil
}

// A player clears a layout by logic, and notes the hardest kind that it needed.
// It turns to harder logic only when the easier is stuck. Whatever follows from
// what is open still follows once more is, so the order of play does not matter.
type player struct {
	numbers []int8    // the mines around each cell of the layout
	known   *position // learns only the numbers that it opens
	counter counter
	needed  Difficulty
}

func newPlayer(g grid, mines int) player {
	return player{numbers: make([]int8, g.size()), known: newPosition(g, mines), needed: Easy}
}

// play opens every cell that the single rule proves safe and, unless limit is
// Easy, the pair rule. It reports whether that wins. The numbers come from a
// layout, so deduction cannot find them broken.
func (pl *player) play(limit Difficulty) (won bool) {
	p := pl.known
	for {
		for len(p.safe) > 0 {
			i := pop(&p.safe)
			p.show(i, int(pl.numbers[i]))
			p.deduceSingles()
		}
		if p.isSettled() {
			return true
		}
		if limit == Easy {
			p.deduceSingles()
		} else {
			pl.needed = max(pl.needed, Medium)
			p.deduce()
		}
		if len(p.safe) == 0 {
			return p.isSettled()
		}
	}
}

// findSafeByCounting reports whether all the numbers and the mine total
// together prove a cell safe. If so, it marks every cell that they decide.
func (pl *player) findSafeByCounting(b *budget) (found bool, err error) {
	p, c := pl.known, &pl.counter
	if err := c.count(p, b); err != nil {
		return false, err
	}
	if c.lowestProbability() > 0 {
		return false, nil
	}
	if err := b.spend(len(p.cells)); err != nil {
		return false, err
	}
	pl.needed = Hard
	markProved(p, c)
	return true, nil
}

// isSettled reports whether the undecided cells are all safe or all mines.
func (p *position) isSettled() bool { return p.mines == 0 || p.mines == p.undecided }

// lowestProbability returns the lowest chance of a mine in an undecided cell,
// or 1 if there is none.
func (c *counter) lowestProbability() float64 {
	lowest := 1.0
	if c.interiorCells > 0 {
		lowest = c.interiorProbability
	}
	for g := range c.groups {
		lowest = min(lowest, c.groups[g].probability)
	}
	return lowest
}

// markProved records in p the cells that c, which has counted it, has decided.
func markProved(p *position, c *counter) {
	for i := range p.all() {
		if p.cells[i].fact != undecided {
			continue
		}
		switch c.probability(i) {
		case 0:
			p.markSafe(i)
		case 1:
			p.markMined(i)
		}
	}
}
