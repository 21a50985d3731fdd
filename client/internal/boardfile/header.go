package boardfile

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file reads boards that follow a header: a size, or the ruler of the show command.

var (
	// sizeLine matches ROWS COLS, the side of a square, or a count of cases.
	sizeLine   = regexp.MustCompile(`^[ \t"]*(\d{1,9})(?:[ \t,;"]+(\d{1,9}))?[ \t,;"]*$`)
	mineHeader = regexp.MustCompile(`^[ \t"]*(\d{1,9})[xX](\d{1,9})[xX](\d{1,9})[ \t,;"]*$`)
	unitsRuler = regexp.MustCompile(`^[ \t]*0( +1( +2( +3.*)?)?)?[ \t]*$`)
	minesLeft  = regexp.MustCompile(`^(?i)[ \t]*playing: (-?\d{1,9}) mine`)
)

// numbers returns the numbers of a line that matches header, or nil.
func numbers(header *regexp.Regexp, l line) []int {
	var found []int
	for i, digits := range header.FindStringSubmatch(l.text) {
		if n, err := strconv.Atoi(digits); i > 0 && err == nil {
			found = append(found, n)
		}
	}
	return found
}

func isMineHeader(l line) bool { return mineHeader.MatchString(l.text) }

// readMine reads the mine format, whose writers put messages below the board.
func (p *parser) readMine(lines []line) error {
	header := numbers(mineHeader, lines[0])
	cols, rows, mines := header[0], header[1], int32(header[2])
	rest, err := p.addSized(lines, rows, cols, mineNotation)
	if err != nil {
		return err
	}
	p.fields[len(p.fields)-1].mines = &mines
	p.noteSkipped(rest)
	return nil
}

// startsWithSize tells a size or a count of cases from a first row of counts.
func startsWithSize(lines []line) bool {
	size, below := numbers(sizeLine, lines[0]), lines[1:]
	if len(size) == 0 || len(below) == 0 || slices.Min(size) == 0 || len(size) == 1 && size[0] > len(below) {
		return false
	}
	first := lines[0].shape()
	if below[0].shape() != first || len(size) == 1 && below[len(below)-1].shape() != first {
		return true
	}
	// It is shaped like a row, but counts go neither with hidden dots nor with a matrix of 0 and 1.
	chars := takeSample(below).chars
	hasHiddenDots := strings.Contains(chars, ".") && !strings.Contains(chars, "#")
	isBinary := strings.Trim(chars, "01") == "" && slices.Max(size) > 1
	return first.width == len(size) && (hasHiddenDots || isBinary)
}

// readSized reads a judge's input: perhaps a count of cases, and then fields that each
// follow their size, up to the end or to a size of 0.
func (p *parser) readSized(lines []line) error {
	top, count, found := lines[0], numbers(sizeLine, lines[0]), 0
	// The first row of a square of digits looks like a size too, but a case takes two lines or more.
	isSquare := lines[1].shape().width == count[0] && len(lines) <= 2*count[0]
	hasCount := len(count) == 1 && sizeLine.MatchString(lines[1].text) && !isSquare
	if hasCount {
		lines = lines[1:]
	}
	for ; len(lines) > 0; found++ {
		size := numbers(sizeLine, lines[0])
		if size == nil {
			return p.text.errorf(lines[0].at, "the field above has all the rows that its size promised, and only the size of another may follow")
		}
		if slices.Max(size) == 0 && found > 0 {
			break
		}
		rest, err := p.addSized(lines, size[0], size[len(size)-1], rowNotations...)
		if err != nil {
			return err
		}
		lines = rest
		p.numbered = p.numbered || hasCount || len(rest) > 0
	}
	if len(lines) > 1 {
		return p.text.errorf(lines[1].at, "nothing may follow the closing size of 0")
	}
	if hasCount && found != count[0] {
		return p.text.errorf(top.at, "this line promises %d cases, but the file has %d", count[0], found)
	}
	return nil
}

// addSized adds the field whose size lines[0] gives, and returns the lines below it.
func (p *parser) addSized(lines []line, rows, cols int, notations ...*notation) ([]line, error) {
	header, below := lines[0], lines[1:]
	n := min(rows, len(below))
	f, err := p.addRows(below[:n], notations...)
	if err != nil {
		return nil, err
	}
	if n == 0 || n != rows || f.width != cols {
		return nil, p.text.errorf(header.at, "this line promises %d x %d cells (rows x columns), but %d x %d follow", rows, cols, n, f.width)
	}
	return below[n:], nil
}

// rulerHeight returns how many of the first lines number the columns, one line for
// each decimal place, or 0.
func rulerHeight(lines []line) int {
	for height := 1; height <= 4 && height < len(lines); height++ {
		units, firstRow := lines[height-1], lines[height]
		cols := units.shape().parts
		isRuler := unitsRuler.MatchString(units.text) && len(strconv.Itoa(cols-1)) == height
		if isRuler && firstRow.hasPrefix("0 ") && firstRow.shape().parts == cols+1 {
			return height
		}
	}
	return 0
}

// readShown reads numbered rows below a ruler, and the status line that the show command adds.
func (p *parser) readShown(lines []line) error {
	var rows []line
	for i, l := range lines {
		cells, isRow := strings.CutPrefix(strings.TrimLeft(l.text, " \t"), strconv.Itoa(i)+" ")
		if !isRow {
			break
		}
		rows = append(rows, line{text: cells, at: l.at + len(l.text) - len(cells)})
	}
	below, notations := lines[len(rows):], typedNotations
	if len(below) > 0 && strings.Contains(below[0].text, ", version ") {
		notations = []*notation{hashNotation} // only show prints that, even when no # is left
	}
	f, err := p.addRows(rows, notations...)
	if err != nil || len(below) == 0 {
		return err
	}
	if left := numbers(minesLeft, below[0]); left != nil {
		f.mines = new(int32(left[0] + bytes.Count(f.cells, []byte("F")) + bytes.Count(f.cells, []byte("X"))))
		below = below[1:]
	}
	return p.skipProse(below)
}
