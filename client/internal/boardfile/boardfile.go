// Package boardfile reads and writes the board files that Minesweeper programs
// and exercises use.
//
// Reading tells the format from the content and forgives the ways in which people
// save text. It never guesses: whatever is unclear is refused with its line,
// column and cause.
//
// A text file is cut into lines (line.go) and rid of what surrounds its boards
// (prose.go). A board's rows (rows.go), also those of a list (list.go), then become
// a field (field.go) in the notation that fits them best (notation.go).
package boardfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the length in bytes past which a file is refused.
const MaxSize = 32 << 20

// Format is a way to write a board down.
type Format string

// The formats. All are read, and all but Matrix, Mine and Typed are written.
const (
	Auto     Format = "auto"     // for reading: tell the format from the content
	Layout   Format = "layout"   // rows of E, M, B and 1-8
	LeetCode Format = "leetcode" // [["E","M"],["B","1"]]
	Grid     Format = "grid"     // three characters a cell: " * ", " x " or " 2 "
	Kata     Format = "kata"     // rows of * and ., as in UVa 10189
	Exercism Format = "exercism" // a JSON array of strings of * and spaces
	MBF      Format = "mbf"      // binary: the size, then each mine's place
	Link     Format = "link"     // a URL with b=SIZE&m=DATA
	Matrix   Format = "matrix"   // 0 and 1, false and true, or counts with 9 for a mine
	Mine     Format = "mine"     // a position: WIDTHxHEIGHTxMINES, then rows of 0-8, H and F
	Typed    Format = "position" // a position: counts, with #, - or ? for a hidden cell
)

// A File is a board file that has been read. It holds at least one board.
type File struct{ parser }

// Read reads a file in the given format.
func Read(r io.Reader, format Format) (*File, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > MaxSize:
		return nil, fmt.Errorf("the file is over the limit of %d MiB", MaxSize>>20)
	case len(data) == 0:
		return nil, errors.New("the file is empty")
	}
	// MBF has no signature, but text that happens to have the right length fails its other checks.
	mbf, mbfErr := readMBF(data)
	if mbfErr == nil && (format == MBF || format == Auto) {
		return &File{parser{fields: []*field{mbf}}}, nil
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil || strings.ContainsRune(text, 0) {
		asMBF := cmp.Or(mbfErr, errors.New("it reads as mbf"))
		return nil, fmt.Errorf("the file is binary, or text that must be saved as UTF-8; %w", asMBF)
	}
	file := &File{parser{text: normalize(text), format: format}}
	err = file.readPage(file.text.lines())
	if err != nil && strings.ContainsRune(text, utf8.RuneError) {
		return nil, fmt.Errorf("%w; the file is in another encoding, so save it as UTF-8", err)
	}
	return file, err
}

// Layout returns the file's one board, which must show all its mines, as rows of E, M, B and 1-8.
func (f *File) Layout() ([]string, error) {
	if len(f.fields) > 1 {
		return nil, fmt.Errorf("the file holds %d fields, and only convert takes several; keep one", len(f.fields))
	}
	return f.fields[0].layout()
}

// Position returns the file's one board as a player sees it: rows of E, F, B, 1-8, and X
// for a mine that has exploded. The number of mines is the given one, or else the file's, or nil.
func (f *File) Position(given *int32) (board []string, mines *int32, err error) {
	only := f.fields[0]
	layout, err := f.Layout()
	shown := int32(strings.Count(strings.Join(layout, ""), "M"))
	if len(f.fields) == 1 && only.isPosition(shown) {
		return hide(only.board(), "M?"), cmp.Or(given, only.mines), nil
	}
	mines = cmp.Or(given, &shown)
	if err == nil && only.notation.isSolution() && bytes.ContainsAny(only.cells, openCells) {
		if *mines != shown {
			return nil, nil, fmt.Errorf("the board has no hidden cell, and its mines number %d, not %d", shown, *mines)
		}
		f.Notes = append(f.Notes, "the file is a whole solution, so its counts are hidden; in a position, write # for a hidden cell")
	}
	return hide(layout, "M"), mines, err
}
