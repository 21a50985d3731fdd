// Package draw turns games, moves and odds into text for a terminal or a pipe.
package draw

import "charm.land/lipgloss/v2"

// Theme is a way to draw. Nothing is told by colour alone, so the zero Theme,
// which writes ASCII with no escape codes, loses no information.
type Theme struct {
	Colour bool
}

// The colours are mid-tones of the 256-colour palette, which stand out on black
// and on white alike, so the terminal need not be asked for its background.
var (
	plain = lipgloss.NewStyle()

	blue, green, red     = colour("33"), colour("28"), colour("196")
	violet, maroon, teal = colour("99"), colour("130"), colour("30")
	grey, orange         = colour("244"), colour("166")
)

// The tones, which give the role of a piece of text.
var (
	Faint   = grey
	Strong  = plain.Bold(true)
	Good    = green.Bold(true)
	Bad     = red.Bold(true)
	Notable = orange.Bold(true)
)

func colour(index string) lipgloss.Style { return plain.Foreground(lipgloss.Color(index)) }

// Paint returns one line of text in a tone.
func (t Theme) Paint(tone lipgloss.Style, text string) string {
	if !t.Colour {
		return text
	}
	return tone.Render(text)
}

// Shade is Paint with the tone as the background, which sets odds apart from counts.
func (t Theme) Shade(tone lipgloss.Style, text string) string {
	return t.Paint(tone.Reverse(true), text)
}

// A glyph is a cell as each theme draws it, one column wide.
type glyph struct{ plain, coloured string }

func newGlyph(char string, style lipgloss.Style) glyph {
	return glyph{plain: char, coloured: style.Render(char)}
}

var glyphs = [256]glyph{
	'E': {plain: "#", coloured: grey.Render("■")},
	'B': {plain: ".", coloured: grey.Render("·")},
	'F': {plain: "F", coloured: orange.Render("⚑")},
	'?': newGlyph("?", plain.Bold(true)),
	'M': newGlyph("*", plain.Bold(true)),
	'X': newGlyph("X", red.Bold(true).Reverse(true)),
	'W': newGlyph("W", orange.Reverse(true)),
	'1': newGlyph("1", blue.Bold(true)),
	'2': newGlyph("2", green.Bold(true)),
	'3': newGlyph("3", red.Bold(true)),
	'4': newGlyph("4", violet.Bold(true)),
	'5': newGlyph("5", maroon.Bold(true)),
	'6': newGlyph("6", teal.Bold(true)),
	'7': newGlyph("7", plain.Bold(true)),
	'8': newGlyph("8", grey.Bold(true)),
}

// Cell draws one character of the contract's notation, one column wide.
func (t Theme) Cell(c byte) string {
	g := glyphs[c]
	switch {
	case g.plain == "":
		return "!" // never the byte itself, which the server chose
	case t.Colour:
		return g.coloured
	default:
		return g.plain
	}
}
