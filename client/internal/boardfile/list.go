package boardfile

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// listName is what may stand before a list, such as "board = ", "new char[][]" or "array(".
	listName = `^(?:|[^#]*?(?:[=:(]|\[\]\w*))[ \t]*`
	// listOpening is a bracket before a row or the end of the line, or an empty list.
	listOpening = `([\[{][ \t]*(?:[\[{#]|$)|\[[ \t]*["']|\[\][ \t;]*$)`
	// click is the cell to reveal in LeetCode's examples.
	click = `(int\[\]\s*)?(click\s*[=:]\s*)?[\[{]\s*\d+\s*,\s*\d+\s*[\]}]`
)

var (
	listStart = regexp.MustCompile(listName + listOpening)
	// listSuffix matches what may follow a list: punctuation, comments, NumPy's type, and
	// the rest of a LeetCode example.
	listSuffix = regexp.MustCompile(`^(?i)(?:[\s,;)]|#.*|dtype=[^)]*|` + click + `)*(?s:\**(?:output|explanation)\b.*)?`)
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

// readList reads the list that opens at start. Its rows are strings, or lists of cells.
func (p *parser) readList(start, end int) error {
	f := &field{text: p.text}
	at, err := f.addList(start, end)
	if err != nil {
		return err
	}
	if len(f.cells) == 0 {
		return p.text.errorf(start, "the board is empty")
	}
	if err := p.add(f, listNotations); err != nil {
		return err
	}
	suffix := listSuffix.FindString(string(p.text[at:end]))
	if at+len(suffix) < end || strings.Contains(suffix, "Input:") {
		return p.text.errorf(at, "the list of rows ends here, and only a click and its output may follow it")
	}
	isNested := strings.ContainsAny(string(p.text[start+1:at]), "[{")
	spellsRows := f.notation == exercismNotation || f.notation == kataNotation
	if !isNested && !spellsRows && f.width() == 1 && len(f.rows) > 1 {
		return p.text.errorf(start, "it is unclear whether this is one row or one column; put each row in brackets of its own")
	}
	return nil
}

// addList returns the offset past the list. Commas are optional, since NumPy prints none.
func (f *field) addList(start, end int) (int, error) {
	depth, previous := 0, ""
	for at := start; at < end; {
		token := firstToken(string(f.text[at:end]))
		switch {
		case strings.ContainsAny(token[:1], " \t\n#"):
			at += len(token)
			continue
		case token == "," && (previous == "," || previous == "[" || previous == "{"):
			return 0, f.text.errorf(at, "the cell or row before this comma is missing")
		case token == ",":
		case (token == "[" || token == "{") && depth < 2:
			depth++
			if depth == 2 {
				f.rows = append(f.rows, row{at: at})
			}
		case token == "]" || token == "}":
			depth--
			if depth == 0 {
				return at + 1, nil
			}
		default:
			if err := f.addItem(token, at, depth == 1); err != nil {
				return 0, err
			}
		}
		at, previous = at+len(token), token
	}
	return 0, f.text.errorf(start, "this bracket is never closed")
}

// firstToken returns the comment, quoted string, bare word or single mark that text starts with.
func firstToken(text string) string {
	n := max(strings.IndexAny(text, " \t\n,[]{}#\"'"), 1)
	switch text[0] {
	case '#':
		comment, _, _ := strings.Cut(text, "\n")
		return comment
	case '"', '\'':
		n = strings.IndexAny(text[1:], text[:1]+"\n") + 2
	}
	return text[:n]
}

// addItem adds a token of a list: either a whole row in quotes, or one cell.
func (f *field) addItem(token string, at int, isRow bool) error {
	chars := token
	if quote := token[:1]; quote == `"` || quote == "'" {
		if len(token) < 2 || !strings.HasSuffix(token, quote) {
			return f.text.errorf(at, "this quote is never closed")
		}
		chars = token[1 : len(token)-1]
		at++
	} else if isRow {
		return f.text.errorf(at, "expected a row in brackets or quotes, but found %.20q", token)
	}
	if isRow {
		f.rows = append(f.rows, row{at: at})
		return f.addCells(chars, at)
	}
	if utf8.RuneCountInString(chars) != 1 {
		chars = withoutFraction(strings.TrimSpace(booleans.Replace(chars)))
	}
	if utf8.RuneCountInString(chars) != 1 {
		return f.text.errorf(at, "a cell is one character, and %.20q is not", chars)
	}
	return f.addCells(chars, at)
}
