package solver

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/minesweeper/minesweeper/engine"
)

// facts gives the meaning of each character of a board; offBoard is none.
var facts = [256]fact{
	'E': undecided, 'F': undecided, '?': undecided, 'M': undecided, 'X': undecided, 'W': undecided,
	'B': open, '1': open, '2': open, '3': open, '4': open, '5': open, '6': open, '7': open, '8': open,
}

// parse checks a visible board and its mine total, and returns their position.
func parse(board []string, mines int) (*position, error) {
	if err := checkBoard(board); err != nil {
		return nil, err
	}
	if err := checkRange("mines", mines, len(board)*len(board[0])); err != nil {
		return nil, err
	}
	return positionOf(board, mines), nil
}

// positionOf is parse for a board that is known to be well formed.
func positionOf(board []string, mines int) *position {
	p := newPosition(newGrid(len(board), len(board[0])), mines)
	for row, line := range board {
		cells := p.cells[p.index(row, 0):][:len(line)]
		for col := range cells {
			cells[col].fact = facts[line[col]]
			p.undecided -= oneIf(cells[col].fact == open)
		}
	}
	for row, line := range board {
		for col := range len(line) {
			switch char := line[col]; {
			case facts[char] == open:
				p.show(p.index(row, col), numberOn(char))
			case char == 'X':
				p.markMined(p.index(row, col))
			}
		}
	}
	return p
}

// numberOn returns the count of mines that an open cell's character gives.
func numberOn(char byte) int {
	if char == 'B' {
		return 0
	}
	return int(char - '0')
}

func checkBoard(board []string) error {
	if len(board) == 0 || board[0] == "" {
		return badBoard("no cells in row 0; a board has at least one row and one column")
	}
	rows, cols := len(board), len(board[0])
	if cols > MaxCells/rows {
		return badBoard(tooLarge(rows, cols))
	}
	for row, line := range board {
		for col := range len(line) {
			if facts[line[col]] == offBoard {
				char, _ := utf8.DecodeRuneInString(line[col:])
				return badBoard(fmt.Sprintf("%q at row %d, column %d is not one of B, 1-8, E, F, ?, M, X or W", char, row, col))
			}
		}
		if len(line) != cols {
			return badBoard(fmt.Sprintf("row %d has %d cells; every row needs %d, like row 0", row, len(line), cols))
		}
	}
	return nil
}

// gameOn returns a game on a layout, unless that is malformed or too large to solve.
func gameOn(layout []string) (*engine.Game, error) {
	if len(layout) > 0 && len(layout[0]) > MaxCells/len(layout) {
		return nil, &engine.FieldError{Field: "layout", Problem: tooLarge(len(layout), len(layout[0]))}
	}
	return engine.FromLayout(layout)
}

func checkCell(fieldPrefix string, c engine.Cell, rows, cols int) error {
	return cmp.Or(checkRange(fieldPrefix+"row", c.Row, rows-1), checkRange(fieldPrefix+"col", c.Col, cols-1))
}

func checkRange(field string, value, highest int) error {
	if value < 0 || value > highest {
		return &engine.FieldError{Field: field, Problem: fmt.Sprintf("%d is not in the range 0 to %d", value, highest)}
	}
	return nil
}

func badBoard(problem string) error {
	return &engine.FieldError{Field: "board", Problem: problem}
}

func tooLarge(rows, cols int) string {
	return fmt.Sprintf("%d x %d cells are too many; the solver takes at most %d", rows, cols, MaxCells)
}
