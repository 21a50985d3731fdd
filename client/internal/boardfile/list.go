package boardfile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// listName is what may stand before a list, such as "board = ", "new char[][]" or a word.
	listName = `^(?:|[^#]*?(?:[=:(]|\[\]\w*|\pL\pL)\**)[ \t]*`
	// listOpening is a bracket before a row or the end of the line, or an empty list.
	listOpening = `([\[{][ \t]*(?:[\[{]|#\D|#?$)|\[[ \t]*["']|\[\][ \t;]*$)`
	// quotedSpace stands for a space that is a cell. Read lets no text hold it.
	quotedSpace = '\x00'
)

var (
	listStart  = regexp.MustCompile(listName + listOpening)
	nestedList = regexp.MustCompile(`[\[{]\s*[\[{"']`)
	listGap    = regexp.MustCompile(`^(?:[\s,]|#.*)*`)
	// listEnd matches punctuation, comments and a click such as [3,0].
	listEnd = regexp.MustCompile(`^(?:[\s,;).。*]|#.*|[\[{]\s*\d+\s*,\s*\d+\s*[\]}])*`)
	closers = map[byte]string{'[': "]", '{': "}", '"': `"`, '\'': "'"}
)

// findList returns the index of the line on which a list of rows opens, and its bracket's offset.
func findList(lines []line) (index, at int, found bool) {
	const longestName = 1000 // spares the pattern a list of megabytes on one line
	for index, l := range lines {
		if !strings.ContainsAny(l.text, "[{") {
			continue
		}
		if match := listStart.FindStringSubmatchIndex(l.text[:min(len(l.text), longestName)]); match != nil {
			return index, l.at + match[2], !slices.ContainsFunc(lines[:index], isMineHeader) // below one, it is a message
		}
	}
	return 0, 0, false
}

// readList reads the list that opens at start. Words may follow it, in any language.
func (p *parser) readList(lines []line, start int) error {
	text := p.text[:lines[len(lines)-1].end()]
	rows, end, err := text.splitList(start)
	if err != nil {
		return err
	}
	end += len(listEnd.FindString(string(text[end:])))
	if next, _, _ := strings.Cut(string(text[end:]), "\n"); next != "" && (strings.IndexFunc(next, unicode.IsLetter) != 0 || onlyCells(next)) {
		return text.errorf(end, "this lies outside the list of rows, which only a click or words may follow")
	}
	f, err := p.addRows(rows, listNotations...)
	if err != nil {
		return err
	}
	spellsRows := f.notation == exercismNotation || f.notation == kataNotation
	if !rows[0].inBrackets && !spellsRows && f.width == 1 && len(rows) > 1 {
		return text.errorf(start, "it is unclear whether this is one row or one column; put each row in brackets of its own")
	}
	if later := nestedList.FindStringIndex(string(text[end:])); later != nil && !f.isAnsweredAt(text, end+later[0]) {
		return text.errorf(end+later[0], "this list is a second board, or another follows it; keep one")
	}
	_, below := cutAt(lines, func(l line) bool { return l.at >= end })
	p.noteSkipped(below)
	return nil
}

// isAnsweredAt reports whether the list at start may be a judge's answer to f: it is the last
// in text, and it has f's mines, or else is no board.
func (f *field) isAnsweredAt(text source, start int) bool {
	rows, end, err := text.splitList(start)
	_, positionErr := f.layout()
	if err != nil || positionErr != nil || nestedList.MatchString(string(text[end:])) {
		return false
	}
	answer, err := (&parser{text: text, format: Auto}).addRows(rows, listNotations...)
	return err != nil || answer.width == f.width && answer.solution() == f.solution()
}

// splitList returns the rows of the list that opens at start, and the offset past it. A row
// is a string or an inner list. Commas are optional, since NumPy prints none.
func (s source) splitList(start int) (rows []line, end int, err error) {
	for at := start + 1; ; {
		at += len(listGap.FindString(string(s[at:])))
		switch {
		case at == len(s):
			return nil, 0, s.errorf(start, "this bracket is never closed")
		case (s[at] == ']' || s[at] == '}') && len(rows) == 0:
			return nil, 0, s.errorf(start, "the board is empty")
		case s[at] == ']' || s[at] == '}':
			return rows, at + 1, nil
		}
		cells, _, isClosed := strings.Cut(string(s[at+1:]), closers[s[at]])
		if closers[s[at]] == "" || !isClosed {
			return nil, 0, s.errorf(at, "expected a row between brackets or quotes, but found %.20q", s[at:])
		}
		rows = append(rows, listRow(cells, at+1, s[at] == '[' || s[at] == '{'))
		at += len(cells) + 2
	}
}

// listRow returns a row of a list as one line, in which only spaces between quotes are cells.
func listRow(cells string, at int, inBrackets bool) line {
	isQuoted := !inBrackets
	cells = strings.Map(func(r rune) rune {
		isQuoted = isQuoted != (r == '"' || r == '\'')
		if isQuoted && r == ' ' {
			return quotedSpace
		}
		return r
	}, cells)
	cells = strings.TrimRight(strings.ReplaceAll(booleans.Replace(cells), "\n", " "), " \t")
	return line{text: strings.TrimSuffix(cells, ","), at: at, inBrackets: inBrackets}
}
