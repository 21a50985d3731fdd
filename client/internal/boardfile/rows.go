package boardfile

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/minesweeper/minesweeper/engine"
)

// readRows reads the formats that have one line to a row.
func (p *parser) readRows(lines []line) error {
	first := lines[0]
	for i, l := range lines {
		lines[i].text = booleans.Replace(l.text)
	}
	board := takeSample(lines)
	lines = p.dropProse(lines, board)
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
	if err := p.checkOneBoard(lines, board); err != nil {
		return err
	}
	f, err := p.addRows(lines, rowNotations...)
	if err != nil {
		return err
	}
	return checkGaps(f, lines)
}

// addRows adds the field that has one row in each line, in the best of the notations.
func (p *parser) addRows(lines []line, notations ...*notation) (*field, error) {
	f := &field{text: p.text}
	var shapeErr error // waits, since what is no cell also puts its row out of shape
	for i, l := range lines {
		if err := f.addCells(l); err != nil {
			return nil, err
		}
		if i == 0 {
			f.width = len(f.cells)
		}
		switch width := len(f.cells) - i*f.width; {
		case max(i+1, f.width) > engine.MaxSide:
			return nil, p.text.errorf(l.at, "a side may be at most %d cells, and this row goes past that", engine.MaxSide)
		case shapeErr == nil && l.emptyCell() >= 0:
			shapeErr = p.text.errorf(l.emptyCell(), "this cell is empty; fill it in, or remove its column and the separator beside it")
		case shapeErr == nil && width != f.width:
			shapeErr = p.text.errorf(l.at, "this row is %d wide, but the first is %d wide", width, f.width)
		}
	}
	dot, hasZero := bytes.IndexByte(f.cells, '.'), bytes.ContainsRune(f.cells, '0')
	f.notation = p.chooseNotation(notations, f.cells)
	if err := cmp.Or(f.translate(), shapeErr); err != nil {
		return nil, err
	}
	// In a position, a dot stands for whichever of 0 and # it lacks. If it lacks both, the counts decide.
	if dot >= 0 && (f.notation == hashNotation && hasZero || f.notation == dotNotation && !hasZero && f.isSolvedWithBlanks()) {
		return nil, f.cellError(dot, "may be a blank or a hidden cell; write 0 for each blank, and # for each hidden cell")
	}
	p.fields = append(p.fields, f)
	return f, nil
}

// addCells adds the characters of a row. They are all run together, or else all stand apart.
func (f *field) addCells(l line) error {
	isApart := l.inBrackets || strings.ContainsAny(strings.Trim(l.text, separators), separators)
	hasText, end := !onlyCells(l.text), 0
	for part := range l.parts() {
		start := end + strings.Index(l.text[end:], part)
		end = start + len(part)
		if isApart && len(part) > 1 && wholeNumber.MatchString(part) {
			part = part[:1]
		}
		if isApart && utf8.RuneCountInString(part) > 1 && hasText != onlyCells(part) { // blames text before cells
			return f.text.errorf(l.at+start, `%.20q is not a cell: cells that stand apart are one character each, and a remark starts with "# "`, part)
		}
		for i, r := range part {
			f.cells = append(f.cells, byte(min(r, utf8.RuneSelf))) // RuneSelf is in no notation
			f.offsets = append(f.offsets, int32(l.at+start+i))
		}
	}
	return nil
}

// translate turns the field's characters into the contract's.
func (f *field) translate() error {
	for i, c := range f.cells {
		if f.cells[i] = f.notation.meaning[c]; f.cells[i] == 0 {
			return f.cellError(i, "is not a cell of the "+string(f.notation.format)+" format, which has "+f.notation.legend)
		}
	}
	if i := bytes.IndexByte(f.cells, 'X'); i >= 0 && f.notation != hashNotation {
		return f.cellError(i, "is an exploded mine, so this game is finished; write M to play the board again")
	}
	return nil
}

// delimiter returns what parts l's cells if it is a spreadsheet's row, or else "". Tabs that
// stand only at its edges are indentation.
func (l line) delimiter() string {
	row := strings.TrimSpace(l.text)
	if i := strings.IndexAny(row, ",;\t"); i >= 0 {
		return row[i : i+1]
	}
	return ""
}

// emptyCell returns the offset of l's first empty cell, or -1.
func (l line) emptyCell() int {
	at := l.at
	for cell := range strings.SplitSeq(l.text, cmp.Or(l.delimiter(), "\n")) {
		if strings.Trim(cell, separators) == "" {
			return at
		}
		at += len(cell) + 1
	}
	return -1
}

// checkGaps refuses a board whose gaps may have been meant as cells: a position with uneven
// gaps, nothing but mines that do not line up, or a board that writes no blank beside an empty row.
func checkGaps(f *field, lines []line) error {
	first, last := lines[0].text, lines[len(lines)-1]
	nearby := string(f.text[max(lines[0].at-len(first)-2, 0):min(last.end()+len(first)+2, len(f.text))])
	emptyRow := cmp.Or(strings.Repeat(lines[0].delimiter(), f.width-1), strings.Repeat(" ", len(first)))
	mayLackRow := len(first) > 1 && !bytes.ContainsAny(f.cells, "BE") && strings.Contains("\n"+nearby+"\n", "\n"+emptyRow+"\n")
	onlyMines := f.notation == gridNotation && len(bytes.Trim(f.cells, "M")) == 0
	for _, l := range lines {
		linesUp := strings.TrimRight(l.text, separators) == strings.TrimRight(first, separators)
		if mayLackRow || onlyMines && !linesUp || f.notation.format == Typed && hasUnevenGaps(l) {
			return f.text.errorf(l.at, "it is unclear whether the gaps or empty rows are cells; write . for a safe cell, or in a position 0 for a blank")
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
