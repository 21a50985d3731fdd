package engine

import (
	"fmt"
	"unicode/utf8"
)

// FromLayout returns a game on an exact board: E or . for a hidden safe cell, M or *
// for a hidden mine, and B or 1-8 for a cell that is already open. The rows must
// form a rectangle whose open cells agree with its mines; if not, a [*FieldError]
// names the first bad cell. The first reveal is not protected.
func FromLayout(rows []string) (*Game, error) {
	if err := checkShape(rows); err != nil {
		return nil, err
	}
	spec := Spec{Rows: len(rows), Cols: len(rows[0]), FirstReveal: FirstRevealUnprotected}
	g := &Game{grid: newGrid(spec.Rows, spec.Cols), spec: spec, dealt: true}
	for row, text := range rows {
		for col := range len(text) {
			b, bit := g.locate(Cell{row, col})
			switch layoutKinds[text[col]] {
			case hiddenSafe:
				g.safeCellsLeft++
			case hiddenMine:
				b.mine |= bit
				g.spec.Mines++
			default:
				b.open |= bit
			}
		}
	}
	g.findBlanks()
	if g.safeCellsLeft+g.spec.Mines < spec.Rows*spec.Cols {
		if err := g.checkOpenCells(rows); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// MoveMines puts the mines where a layout has them, and leaves open cells and marks
// as they are. Before the deal, it takes the place of the deal and its promise.
//
// The layout is as [FromLayout] takes it. It must have the game's size and mine total,
// and change nothing that [Game.Board] shows. If not, the error is a [*FieldError].
func (g *Game) MoveMines(layout []string) error {
	source, err := FromLayout(layout)
	if err != nil {
		return err
	}
	if source.rows != g.rows || source.cols != g.cols || source.Mines() != g.Mines() {
		return badLayout(fmt.Sprintf("is %d x %d with %d mines, but the game is %d x %d with %d",
			source.rows, source.cols, source.Mines(), g.rows, g.cols, g.Mines()))
	}
	moved := g.Clone()
	moved.dealt = true
	for i, b := range source.blocks {
		moved.blocks[i].mine, moved.blocks[i].blank = b.mine, b.blank
	}
	before, after := g.Board(), moved.Board()
	for c := range g.bounds().cells {
		if shown, changed := before[c.Row][c.Col], after[c.Row][c.Col]; shown != changed {
			return badLayout(fmt.Sprintf("row %d, column %d shows %c, but the layout makes it %c", c.Row, c.Col, shown, changed))
		}
	}
	*g = *moved
	return nil
}

type layoutKind uint8

const (
	notACell layoutKind = iota
	hiddenSafe
	hiddenMine
	alreadyOpen
)

var layoutKinds = [256]layoutKind{
	'E': hiddenSafe, '.': hiddenSafe, 'M': hiddenMine, '*': hiddenMine, 'B': alreadyOpen,
	'1': alreadyOpen, '2': alreadyOpen, '3': alreadyOpen, '4': alreadyOpen, '5': alreadyOpen, '6': alreadyOpen, '7': alreadyOpen, '8': alreadyOpen,
}

func checkShape(rows []string) error {
	if len(rows) < 1 || len(rows) > MaxSide {
		return badLayout(fmt.Sprintf("has %d rows; 1 to %d are allowed", len(rows), MaxSide))
	}
	for row, text := range rows {
		for col := range len(text) {
			if layoutKinds[text[col]] == notACell {
				found, _ := utf8.DecodeRuneInString(text[col:])
				return badLayout(fmt.Sprintf("row %d, column %d is %+q; a cell is one of E . M * B 1-8", row, col, found))
			}
		}
		if len(text) < 1 || len(text) > MaxSide {
			return badLayout(fmt.Sprintf("row %d has %d cells; 1 to %d are allowed", row, len(text), MaxSide))
		}
		if len(text) != len(rows[0]) {
			return badLayout(fmt.Sprintf("row %d has %d cells, but row 0 has %d; all must be equally long", row, len(text), len(rows[0])))
		}
	}
	return nil
}

func (g *Game) checkOpenCells(rows []string) error {
	for row, want := range g.Solution() {
		for col, found := range []byte(rows[row]) {
			if found != want[col] && layoutKinds[found] == alreadyOpen {
				return badLayout(fmt.Sprintf("row %d, column %d is %c, but the mines around it make it %c", row, col, found, want[col]))
			}
		}
	}
	return nil
}

func badLayout(problem string) error { return &FieldError{Field: "layout", Problem: problem} }
