package boardfile

import (
	"bytes"
	"strings"
)

// readRows reads the formats that have one line to a row.
func (p *parser) readRows(lines []line) error {
	first := lines[0]
	digits := booleans.Replace(string(p.text[first.at:lines[len(lines)-1].end()]))
	for i, l := range lines {
		lines[i].text = digits[l.at-first.at : l.end()-first.at]
	}
	lines = p.dropProse(lines)
	switch {
	case len(lines) == 0:
		return p.text.errorf(first.at, "no line is a row of cells or a link with b=SIZE&m=DATA; the first is %.30q", first.text)
	case p.allows(Mine) && isMineHeader(lines[0]):
		return p.readMine(lines)
	case p.format == Mine:
		return p.text.errorf(lines[0].at, "the mine format starts with WIDTHxHEIGHTxMINES, such as 30x16x99")
	case p.allows(Typed) && rulerHeight(lines) > 0:
		return p.readShown(lines[rulerHeight(lines):])
	case p.format != Grid && startsWithSize(lines):
		return p.readSized(lines)
	}
	f, err := p.addRows(lines, rowNotations...)
	if err != nil {
		return err
	}
	return checkSpaces(f, lines)
}

func (p *parser) addRows(lines []line, notations ...*notation) (*field, error) {
	f := &field{text: p.text}
	for _, l := range lines {
		if delimiters(l.leading(separators).text) != delimiters(lines[0].leading(separators).text) {
			return nil, p.text.errorf(l.at, "this row and the first start in different columns, so a cell is empty")
		}
		if err := f.addRow(l); err != nil {
			return nil, err
		}
	}
	return f, p.add(f, notations)
}

func delimiters(gap string) int { return strings.Count(gap, ",") + strings.Count(gap, ";") }

func (f *field) addRow(l line) error {
	f.rows = append(f.rows, row{at: l.at})
	isSpaced := strings.ContainsAny(strings.Trim(l.text, separators), separators)
	end := 0
	for part := range l.parts() {
		gap, _, _ := strings.Cut(l.text[end:], part)
		at := l.at + end + len(gap)
		if end > 0 && max(delimiters(gap), strings.Count(gap, "\t")) > 1 {
			return f.text.errorf(at, "the cell before this one is empty")
		}
		end += len(gap) + len(part)
		if isSpaced && part == "-1" {
			return f.text.errorf(at, "-1 may be a mine or a hidden cell; write 9 for a mine, or # for a hidden cell")
		}
		if isSpaced {
			part = withoutFraction(part)
		}
		if err := f.addCells(part, at); err != nil {
			return err
		}
	}
	return nil
}

// checkSpaces refuses a board whose spaces may have been meant as cells: a position
// with uneven gaps, or nothing but mines that do not line up or that lie beside a row of spaces.
func checkSpaces(f *field, lines []line) error {
	first, last := lines[0].text, lines[len(lines)-1]
	nearby := string(f.text[max(lines[0].at-len(first)-2, 0):min(last.end()+len(first)+2, len(f.text))])
	hasRowOfSpaces := strings.Contains("\n"+nearby+"\n", "\n"+strings.Repeat(" ", len(first))+"\n")
	onlyMines := f.notation == gridNotation && len(bytes.Trim(f.cells, "M")) == 0
	for _, l := range lines {
		linesUp := strings.TrimRight(l.text, separators) == strings.TrimRight(first, separators)
		if onlyMines && (hasRowOfSpaces || !linesUp) || f.notation.format == Typed && hasUnevenGaps(l) {
			return f.text.errorf(l.at, "it is unclear whether the gaps are cells; write . for a safe cell, or in a position 0 for a blank")
		}
	}
	return nil
}

// hasUnevenGaps reports whether spaces alone part a row's cells, and not by the same number throughout.
func hasUnevenGaps(l line) bool {
	row := strings.TrimSpace(l.text)
	cells := strings.Split(strings.ReplaceAll(row, " ", ""), "")
	gap := strings.Repeat(" ", strings.Count(row, " ")/max(len(cells)-1, 1))
	return !strings.ContainsAny(row, "\t,;\"") && row != strings.Join(cells, gap)
}
