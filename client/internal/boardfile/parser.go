package boardfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A document is a text file that has been taken apart into fields.
type document struct {
	text     string
	format   Format
	fields   []*field
	numbered bool
	notes    []string
}

// A fault is something wrong at a byte offset of a document's text.
type fault struct {
	at    int
	cause string
}

func (f *fault) Error() string { return f.cause }

// locate puts a fault's line and column in front of it.
func (d *document) locate(err error) error {
	f, ok := errors.AsType[*fault](err)
	if !ok {
		return err
	}
	before := d.text[:f.at]
	number := strings.Count(before, "\n") + 1
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Errorf("line %d, column %d: %w", number, column, f)
}

// parse returns a document with at least one field.
func parse(text string, format Format) (*document, error) {
	d := &document{text: text, format: format}
	if err := d.readFields(splitLines(text)); err != nil {
		return nil, d.locate(err)
	}
	return d, nil
}

// fieldHeading parts the boards of UVa 10189's answer, and of any series that this
// package writes.
var fieldHeading = regexp.MustCompile(`^(?i)[ \t]*field[ \t]*#\d+:[ \t]*$`)

func isFieldHeading(l line) bool { return fieldHeading.MatchString(l.text) }

func (d *document) readFields(lines []line) error {
	lines, err := d.unfence(lines)
	if err != nil {
		return err
	}
	next := slices.IndexFunc(lines, isFieldHeading)
	if next < 0 {
		return d.readSection(lines, 0)
	}
	d.numbered = true
	if err := d.skipProse(lines[:next]); err != nil {
		return err
	}
	for lines = lines[next:]; len(lines) > 0; lines = lines[next:] {
		heading := lines[0]
		lines = lines[1:]
		if next = slices.IndexFunc(lines, isFieldHeading); next < 0 {
			next = len(lines)
		}
		if err := d.readSection(lines[:next], heading.at); err != nil {
			return err
		}
	}
	return nil
}

// readSection reads lines that begin at the given offset and hold no heading.
func (d *document) readSection(lines []line, at int) error {
	lines, comments := splitComments(lines)
	if len(lines) == 0 {
		return &fault{at, "the board is empty"}
	}
	first, column, isList := findList(lines)
	wantList := d.format == LeetCode || d.format == Exercism
	switch {
	case isList && (wantList || d.format == Auto):
		if err := d.skipProse(lines[:first]); err != nil {
			return err
		}
		return d.readList(lines[first:], column)
	case wantList:
		return &fault{lines[0].at, fmt.Sprintf("the %s format is a list in brackets, and there is none", d.format)}
	}
	return d.readRows(lines, comments)
}
