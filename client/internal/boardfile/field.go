package boardfile

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/minesweeper/minesweeper/engine"
)

// A field is one board of a file. It remembers where each cell was written. Once the
// parser has added it, it is a rectangle of cells in the contract's notation, with ? for
// each hidden cell that may hold a mine.
type field struct {
	text     source
	cells    []byte  // in reading order
	offsets  []int32 // of each cell in text
	rows     []row
	notation *notation
	mines    *int32 // as a header or a status line declares
}

type row struct{ at, width int }

// layoutField returns a field of E and M. Nothing can be wrong with it, so it needs no text.
func layoutField(cells []byte, width int) *field {
	return &field{cells: cells, rows: []row{{width: width}}, notation: binaryNotation}
}

func (f *field) width() int { return f.rows[0].width }

func (f *field) board() []string {
	var rows []string
	for row := range slices.Chunk(f.cells, f.width()) {
		rows = append(rows, string(row))
	}
	return rows
}

// addCells adds each character of chars, which start at the given offset, to the last row.
func (f *field) addCells(chars string, at int) error {
	last := &f.rows[len(f.rows)-1]
	last.width += utf8.RuneCountInString(chars)
	if max(len(f.rows), last.width) > engine.MaxSide {
		return f.text.errorf(last.at, "a side may be at most %d cells, and this row goes past that", engine.MaxSide)
	}
	for i, r := range chars {
		f.cells = append(f.cells, byte(min(r, utf8.RuneSelf))) // RuneSelf is in no notation
		f.offsets = append(f.offsets, int32(at+i))
	}
	return nil
}

// cellError blames the cell with index i, quoting it as the file has it.
func (f *field) cellError(i int, cause string) error {
	at := int(f.offsets[i])
	r, _ := utf8.DecodeRuneInString(string(f.text[at:]))
	return f.text.errorf(at, "%q %s", r, cause)
}

// add checks f against the best of the candidate notations, and keeps it.
func (p *parser) add(f *field, candidates []*notation) error {
	n := p.chooseNotation(candidates, f.cells)
	if i := slices.IndexFunc(f.cells, func(c byte) bool { return n.meaning[c] == 0 }); i >= 0 {
		if f.cells[i] == 'I' && n == mineNotation {
			return f.cellError(i, "belongs to the packed form of the mine format, whose counts mean something else")
		}
		return f.cellError(i, "is not a cell of the "+string(n.format)+" format, which has "+n.legend)
	}
	for i, c := range f.cells {
		f.cells[i] = n.meaning[c]
	}
	if i := bytes.IndexByte(f.cells, 'X'); i >= 0 && n != hashNotation {
		return f.cellError(i, "is an exploded mine, so this game is finished; write M to play the board again")
	}
	for _, r := range f.rows {
		if r.width != f.width() {
			return f.text.errorf(r.at, "this row is %d wide, but the first is %d wide", r.width, f.width())
		}
	}
	f.notation = n
	p.fields = append(p.fields, f)
	return nil
}

// layout returns a field that shows all its mines, once its counts agree with them.
func (f *field) layout() ([]string, error) {
	if i := bytes.IndexAny(f.cells, "F?X"); i >= 0 || f.mines != nil {
		return nil, f.cellError(max(i, 0), "belongs to a position, which only hint reads; write a mine as * or M, and a safe cell as . or E")
	}
	hidden := hide(f.board(), openCells)
	game, err := engine.FromLayout(hidden)
	if err != nil {
		return nil, err
	}
	for i, want := range []byte(strings.Join(game.Solution(), "")) {
		if f.cells[i] != 'E' && f.cells[i] != want {
			return nil, f.cellError(i, "disagrees with the mines around it, which number "+strings.Replace(string(want), "B", "0", 1))
		}
	}
	if f.notation.isSolution() {
		return hidden, nil
	}
	return f.board(), nil
}

// isPosition reports whether the field may hide more mines than the given number, which
// is how many it shows as a sound layout. Among * and counts, that takes a cell that is left
// untold: a dot, or Exercism's space where a count belongs.
func (f *field) isPosition(shown int32) bool {
	if !f.notation.isSolution() {
		return shown == 0
	}
	game, _ := engine.FromLayout(hide(f.board(), openCells)) // a rectangle of E and M is always sound
	for i, want := range []byte(strings.Join(game.Solution(), "")) {
		if f.cells[i] == 'E' && (want != 'B' || f.notation != exercismNotation) {
			return bytes.ContainsAny(f.cells, openCells)
		}
	}
	return false
}

const openCells = "B12345678"

// hide returns the board with E in place of each of the given cells.
func hide(board []string, cells string) []string {
	var pairs []string
	for _, cell := range cells {
		pairs = append(pairs, string(cell), "E")
	}
	return strings.Split(strings.NewReplacer(pairs...).Replace(strings.Join(board, "\n")), "\n")
}
