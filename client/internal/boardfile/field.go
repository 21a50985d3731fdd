package boardfile

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/minesweeper/minesweeper/engine"
)

// A field is one board of a file: a rectangle of cells in the contract's notation, with ?
// for each hidden cell that may hold a mine. It remembers where each cell was written.
type field struct {
	text     source
	cells    []byte  // in reading order
	offsets  []int32 // of each cell in text
	width    int
	notation *notation
	mines    *int32 // as a header or a status line declares
}

// layoutField returns a field of E and M. Nothing can be wrong with it, so it needs no text.
func layoutField(cells []byte, width int) *field {
	return &field{cells: cells, width: width, notation: binaryNotation}
}

func (f *field) board() []string {
	var rows []string
	for row := range slices.Chunk(f.cells, f.width) {
		rows = append(rows, string(row))
	}
	return rows
}

// cellError blames the cell with index i, quoting it as the file has it.
func (f *field) cellError(i int, cause string) error {
	at := int(f.offsets[i])
	r, _ := utf8.DecodeRuneInString(string(f.text[at:]))
	return f.text.errorf(at, "%q %s", r, cause)
}

// solution returns each cell as M, B or 1-8, as if the field showed all its mines.
func (f *field) solution() string {
	game, _ := engine.FromLayout(hide(f.board(), openCells+"F?X")) // a rectangle of E and M is always sound
	return strings.Join(game.Solution(), "")
}

// isSolvedWithBlanks reports whether f would be a whole solution if its hidden cells were blanks.
func (f *field) isSolvedWithBlanks() bool {
	solved := strings.NewReplacer("E", "B", "?", "B", "F", "M").Replace(string(f.cells))
	return solved == layoutField([]byte(solved), f.width).solution()
}

// layout returns a field that shows all its mines, once its counts agree with them.
func (f *field) layout() ([]string, error) {
	if i := bytes.IndexAny(f.cells, "F?X"); i >= 0 || f.mines != nil {
		return nil, f.cellError(max(i, 0), "belongs to a position, which only hint reads; write a mine as * or M, and a safe cell as . or E")
	}
	for i, want := range []byte(f.solution()) {
		if f.cells[i] != 'E' && f.cells[i] != want {
			return nil, f.cellError(i, "disagrees with the mines around it, which number "+strings.Replace(string(want), "B", "0", 1))
		}
	}
	if f.notation.isSolution() {
		return hide(f.board(), openCells), nil
	}
	return f.board(), nil
}

// isPosition reports whether the field may hide more mines than those that it shows as a sound
// layout. Among * and counts, that takes a dot, or Exercism's space where a count belongs.
func (f *field) isPosition(shown int32) bool {
	if !f.notation.isSolution() {
		return shown == 0
	}
	spacesAreBlanks := f.notation == exercismNotation && f.isSolvedWithBlanks()
	return bytes.ContainsRune(f.cells, 'E') && !spacesAreBlanks && bytes.ContainsAny(f.cells, openCells)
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
