package solver

import (
	"cmp"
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
		if !pl.findSafeByCounting(b) {
			return AnyDifficulty, cmp.Or(b.err, ErrNeedsGuess)
		}
	}
	return pl.needed, nil
}

// playerFor checks a layout and its start, and returns a player about to open it.
func playerFor(layout []string, start engine.Cell) (*player, error) {
	game, err := gameOn(layout)
	if err != nil {
		return nil, err
	}
	g := newGrid(game.Rows(), game.Cols())
	if err := checkCell("start.", start, g.rows, g.cols); err != nil {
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
