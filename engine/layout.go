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

type layoutKind uint8

const (
	notACell layoutKind = iota
	hiddenSafe
	hiddenMine
	alreadyOpen
)

var layoutKinds = func() (kinds [256]layoutKind) {
	kinds['E'], kinds['.'], kinds['M'], kinds['*'] = hiddenSafe, hiddenSafe, hiddenMine, hiddenMine
	for _, c := range "B12345678" {
		kinds[c] = alreadyOpen
	}
	return kinds
}()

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
