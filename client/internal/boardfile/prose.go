package boardfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/minesweeper/minesweeper/engine"
)

// This file tells a board from the text around it. Dropping a row would misread the
// board, so every doubt is settled in favour of the row, whose typo then gets an error.

// skipProse notes lines that lie outside the board, and refuses any that may be a row.
func (p *parser) skipProse(lines []line) error {
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.hasPrefix("#") })
	if i := slices.IndexFunc(lines, mayBeRow); i >= 0 {
		return p.text.errorf(lines[i].at, "this line looks like a row, but lies outside the board; remove it or start it with #")
	}
	p.noteSkipped(lines)
	return nil
}

func (p *parser) noteSkipped(lines []line) {
	if len(lines) == 1 {
		text := strings.TrimSpace(string(p.text[lines[0].at:lines[0].end()]))
		p.Notes = append(p.Notes, fmt.Sprintf("skipped line %d as a title or remark: %.40q", lines[0].number, text))
	} else if len(lines) > 1 {
		p.Notes = append(p.Notes, fmt.Sprintf("skipped lines %d to %d as a title or remark", lines[0].number, lines[len(lines)-1].number))
	}
}

// dropProse returns the rows among lines, and any header, without titles, comments and remarks.
func (p *parser) dropProse(lines []line, board sample) []line {
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.hasPrefix("#") && board.isText(l) })
	for i, l := range lines {
		hashIsCell := board.mayBeTyped && (!hasWord(l) || strings.Count(l.text, "#") > 1)
		if !hashIsCell && !l.hasPrefix("#") {
			lines[i] = withoutRemark(l)
		}
	}
	lines = slices.DeleteFunc(lines, line.isEmptyRow)
	titles, rows := cutAt(lines, func(l line) bool { return onlyCells(l.text) })
	if len(rows) == 0 || !isMineHeader(rows[0]) && !startsWithSize(rows) { // only a header shows that no row lies above it
		titles, rows = cutAt(lines, func(l line) bool { return !board.isText(l) })
	}
	p.noteSkipped(titles)
	return rows
}

var markdownHeading = regexp.MustCompile(`\n[ \t]*\n[ \t]*#+ +\pL\pL`)

// checkOneBoard refuses rows that a heading parts: a title, or a comment after a blank line.
func (p *parser) checkOneBoard(lines []line, board sample) error {
	for i, above := range lines[:min(len(lines)-1, engine.MaxSide)] {
		if !onlyCells(above.text) && hasWord(above) && board.isText(above) || markdownHeading.MatchString(string(p.text[above.end():lines[i+1].at])) {
			return p.text.errorf(lines[i+1].at, `a second board starts here, under a heading; keep one, or head each like "Field #2:"`)
		}
	}
	return nil
}

// A sample describes a board by those of its lines that hold nothing but cells.
type sample struct {
	shape             // of the first that cannot be a size or a comment, or else of the last
	chars      string // the cells that they use
	mayBeTyped bool   // whether it may be a typed position, in which # and - are cells
}

func takeSample(lines []line) sample {
	var s sample
	var first line
	for _, l := range lines[:min(len(lines), engine.MaxSide)] {
		l = withoutRemark(l)
		if l.isEmptyRow() || !onlyCells(l.text) || underline.MatchString(l.text) {
			continue
		}
		if first.text == "" || first.hasPrefix("#") || sizeLine.MatchString(first.text) {
			first = l
		}
		for _, r := range cellChars {
			if strings.ContainsRune(l.text, r) && !strings.ContainsRune(s.chars, r) {
				s.chars += string(r)
			}
		}
		s.mayBeTyped = s.mayBeTyped || !l.hasPrefix("#") && strings.ContainsAny(l.text, "#-")
	}
	s.shape = first.shape()
	s.mayBeTyped = s.mayBeTyped || !strings.ContainsAny(s.chars, "EMBHXembhx*")
	return s
}

// isText reports whether l is surely no row of the board, not even a mistyped one.
func (s sample) isText(l line) bool {
	own := l.shape()
	switch {
	case underline.MatchString(l.text):
		return strings.Contains(l.text, "=") || s.parts > 1 || !s.mayBeTyped
	case hasWord(l) && l.hasPrefix("#"):
		return (own.parts != s.parts || !s.fillsHalfARow(l)) && (!s.mayBeTyped || !s.startsWithRow(l, "#F*.012345678"))
	case hasWord(l) && s.width == 0: // each row has text beside it
		return !slices.ContainsFunc(slices.Collect(l.parts()), onlyCells)
	case hasWord(l):
		return !l.isMostly(s.chars) && !s.fillsHalfARow(l) && !s.startsWithRow(l, s.chars)
	case l.hasPrefix("#"):
		isRowShaped := s.hasRowWidth(l) && l.isMostly(cellChars) && (own.parts == 1 || own.parts == own.width)
		isLoneMark := own.width == 1 && s.width > 2
		return isLoneMark || !isRowShaped && !s.mayBeTyped
	}
	return s.width > 0 && !l.isMostly(cellChars) && !s.hasRowWidth(l) && !mayBeRow(l)
}

func (s sample) startsWithRow(l line, cells string) bool {
	rest := line{text: strings.TrimLeft(l.text, cells+separators)}
	return l.shape().width-rest.shape().width >= max(s.width, 3)
}

// hasRowWidth allows for one missing cell, except in a line as short as "Q1".
func (s sample) hasRowWidth(l line) bool {
	width := l.shape().width
	return width == s.width || width == s.width-1 && width > 2
}

// fillsHalfARow reports whether half of a row could be made from l's parts. Each must
// be as long as a row's, be a spreadsheet's cell or have a character of the board, and be no word in a sentence.
func (s sample) fillsHalfARow(l line) bool {
	fitting, isSheet := 0, l.delimiter() != ""
	for part := range l.parts() {
		isInSentence := hasWord(line{text: part}) && part != strings.Trim(l.text, separators)
		if !isInSentence && utf8.RuneCountInString(part)*s.parts == s.width && (isSheet && onlyCells(part) || part != "#" && strings.ContainsAny(part, s.chars)) {
			fitting++
		}
	}
	return fitting > 0 && 2*fitting >= s.parts
}

// hashInCell matches a spreadsheet's row whose first # is a cell, or starts one such as #N/A.
var hashInCell = regexp.MustCompile(`^[^#]*([,;]"?#\S|#[ "]*[,;\t])`)

// withoutRemark cuts a comment off the end of a row. A # with nothing but cells
// after it may be meant as a cell, so it stays.
func withoutRemark(l line) line {
	row, remark, _ := strings.Cut(l.text, "#")
	if !onlyCells(remark) && !hashInCell.MatchString(l.text) {
		l.text = strings.TrimRight(row, separators)
	}
	return l
}

var underline = regexp.MustCompile(`^[ \t]*[-=_]{3,}[ \t]*$`)

// mayBeRow reports whether l may be a row of some board, perhaps with a typo or with
// a character that could not be decoded.
func mayBeRow(l line) bool {
	return onlyCells(l.text) && !underline.MatchString(l.text) || !hasWord(l) && strings.ContainsAny(l.text, "EM*\ufffd")
}

func onlyCells(text string) bool { return strings.TrimLeft(text, cellChars+separators) == "" }

// hasWord reports whether a part of l has two different letters that are no cells. One is a typo.
func hasWord(l line) bool {
	for part := range l.parts() {
		letters := slices.DeleteFunc([]rune(part), func(r rune) bool { return !unicode.IsLetter(r) || strings.ContainsRune(cellChars, r) })
		if len(slices.Compact(letters)) > 1 {
			return true
		}
	}
	return false
}
