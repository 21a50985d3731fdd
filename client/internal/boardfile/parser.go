package boardfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A parser takes a text file apart into fields.
type parser struct {
	text     source
	format   Format
	fields   []*field
	numbered bool
	Notes    []string // tell the user what has been skipped or hidden
}

// allows reports whether the file may be read in one of the formats.
func (p *parser) allows(formats ...Format) bool {
	return p.format == Auto || slices.Contains(formats, p.format)
}

// heading starts each board of UVa 10189's answer, and of any series that this package writes.
var heading = regexp.MustCompile(`^(?i)[ \t]*field[ \t]*#\d+:[ \t]*$`)

func isHeading(l line) bool { return strings.Contains(l.text, ":") && heading.MatchString(l.text) }
func isFence(l line) bool   { return l.hasPrefix("```") || l.hasPrefix("~~~") && !l.hasPrefix("~~~~") }

// readPage reads what lies in a Markdown fence, or else all the lines.
func (p *parser) readPage(lines []line) error {
	above, opening := cutAt(lines, isFence)
	inside, closing := cutAt(opening[min(1, len(opening)):], isFence)
	if len(closing) == 0 {
		return p.readSeries(append(above, inside...))
	}
	below, second := cutAt(closing[1:], isFence)
	if len(second) > 0 {
		return p.text.errorf(second[0].at, "a second Markdown block starts here; keep one")
	}
	return cmp.Or(p.skipProse(above), p.readSeries(inside), p.skipProse(below))
}

// readSeries reads what lies under each heading, or else all the lines.
func (p *parser) readSeries(lines []line) error {
	section, rest := cutAt(lines, isHeading)
	if len(rest) == 0 {
		return p.readSection(section, 0)
	}
	p.numbered = true
	err := p.skipProse(section)
	for err == nil && len(rest) > 0 {
		at := rest[0].at
		section, rest = cutAt(rest[1:], isHeading)
		err = p.readSection(section, at)
	}
	return err
}

// readSection reads lines that begin at the given offset and hold no heading.
func (p *parser) readSection(lines []line, at int) error {
	if len(lines) == 0 {
		return p.text.errorf(at, "the board is empty")
	}
	first, start, isList := findList(lines)
	isRow := func(l line) bool { return !hasLink(l) && mayBeRow(l) }
	isHexDump := func(l line) bool { return hexDump.MatchString(l.text[:min(len(l.text), 80)]) } // its start tells
	switch {
	case isList && p.allows(LeetCode, Exercism, Matrix, Typed):
		return cmp.Or(p.skipProse(lines[:first]), p.readList(lines, start))
	case p.allows(Link) && slices.ContainsFunc(lines, hasLink) && !slices.ContainsFunc(lines, isRow):
		return p.readEncoded(lines, linkQuery, decodeLink) // above rows, a link is only a title
	case p.allows(MBF) && slices.ContainsFunc(lines, isHexDump):
		return p.readEncoded(lines, hexDump, decodeHexDump)
	case !p.allows(Layout, Grid, Kata, Matrix, Mine, Typed):
		return p.text.errorf(at, "found no board in the %s format; a link has b=SIZE&m=DATA, mbf is bytes, and leetcode and exercism are lists", p.format)
	}
	return p.readRows(lines)
}

// readEncoded decodes each match of a pattern as a board, whatever stands around it.
func (p *parser) readEncoded(lines []line, pattern *regexp.Regexp, decode func(string) (*field, error)) error {
	start := lines[0].at
	text := string(p.text[start:lines[len(lines)-1].end()])
	for _, match := range pattern.FindAllStringIndex(text, -1) {
		f, err := decode(text[match[0]:match[1]])
		if err != nil {
			return p.text.errorf(start+match[0], "%v", err)
		}
		p.fields = append(p.fields, f)
	}
	return nil
}
