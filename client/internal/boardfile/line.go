package boardfile

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A source is the whole text of a file.
type source string

// plainChars undoes what editors, word processors and our own colour theme do to plain text.
var plainChars = strings.NewReplacer(
	"\r\n", "\n", "\r", "\n", "\u2028", "\n", "\ufeff", "", "\u200b", "",
	"“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", "×", "x", "&amp;", "&",
	"■", "#", "·", ".", "⚑", "F",
)

var colourCode = regexp.MustCompile(`\x1b\[[\d;]*m`)

// normalize gives text plain spaces, quotes, dots and line ends, and no colours.
func normalize(text string) source {
	text = plainChars.Replace(norm.NFKC.String(colourCode.ReplaceAllString(text, "")))
	return source(strings.TrimSuffix(text, "\x1a")) // DOS's end of file
}

// errorf returns an error that starts with the line and column of a byte offset.
func (s source) errorf(at int, format string, args ...any) error {
	before := string(s[:at])
	number := strings.Count(before, "\n") + 1
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Errorf("line %d, column %d: %s", number, column, fmt.Sprintf(format, args...))
}

// A line is a line of a source, without its line end.
type line struct {
	text       string
	at         int  // the offset of its first byte in the source
	number     int  // from 1
	inBrackets bool // it is a row of a nested list, so its cells are never run together
}

// lines returns the lines that are not blank.
func (s source) lines() []line {
	lines := make([]line, 0, strings.Count(string(s), "\n")+1)
	at, number := 0, 1
	for text := range strings.SplitSeq(string(s), "\n") {
		if strings.Trim(text, " \t") != "" {
			lines = append(lines, line{text: text, at: at, number: number})
		}
		at += len(text) + 1
		number++
	}
	return lines
}

func (l line) end() int { return l.at + len(l.text) }

func (l line) hasPrefix(prefix string) bool {
	return strings.HasPrefix(strings.TrimLeft(l.text, " \t"), prefix)
}

// isMostly reports whether more than half of l, separators aside, is among the given characters.
func (l line) isMostly(chars string) bool {
	found := 0
	for _, r := range chars {
		found += strings.Count(l.text, string(r))
	}
	return 2*found > l.shape().width
}

// separators may stand between the cells of a row. Quotes may, because spreadsheets
// put them around cells.
const separators = " \t,;\"'"

// isEmptyRow reports whether l is separators alone, as a spreadsheet saves an empty row.
func (l line) isEmptyRow() bool { return strings.Trim(l.text, separators) == "" }

// parts yields the runs of characters between separators.
func (l line) parts() iter.Seq[string] {
	return strings.FieldsFuncSeq(l.text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// A shape is how many cells a line would hold as a row, and in how many parts.
type shape struct{ width, parts int }

func (l line) shape() shape {
	var s shape
	for part := range l.parts() {
		s.width += utf8.RuneCountInString(part)
		s.parts++
	}
	return s
}

// cutAt splits lines before the first that matches, or at their end.
func cutAt(lines []line, matches func(line) bool) (before, rest []line) {
	if i := slices.IndexFunc(lines, matches); i >= 0 {
		return lines[:i], lines[i:]
	}
	return lines, nil
}
