package boardfile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// A notation is the set of characters in which a format writes cells.
type notation struct {
	format Format
	// meaning gives each character's cell in the contract's notation, or 0.
	meaning [256]byte
	// legend lists the characters for error messages.
	legend string
}

var (
	layoutNotation   = newNotation(Layout, "E, M, B or 1-8", "E=E M=M B=B F=F ?=? X=X")
	leetCodeNotation = newNotation(LeetCode, "E, M, B or 1-8", "E=E M=M B=B F=F ?=? X=X")
	gridNotation     = newNotation(Grid, "*, x or 1-8", "*=M X=B")
	kataNotation     = newNotation(Kata, "*, . or 0-8", "*=M .=E 0=B")
	exercismNotation = newNotation(Exercism, "*, a space or 1-8", "*=M \x00=E")
	binaryNotation   = newNotation(Matrix, "0 and 1, or 0-8 and 9 for a mine", "0=E 1=M")
	nineNotation     = newNotation(Matrix, binaryNotation.legend, "0=B 9=M")
	mineNotation     = newNotation(Mine, "0-8, H, F, M or ?; its packed form, with I, is not read", "0=B H=? ?=? F=F M=F m=?")

	// A position has one character for a hidden cell, since a second might mean a blank.
	// hashNotation is also what the show command prints.
	positionLegend   = "0-8, F, *, and one of #, -, ? and . for a hidden cell; beside #, . may stand for 0"
	dotNotation      = newNotation(Typed, positionLegend, ".=? 0=B F=F *=M")
	hashNotation     = newNotation(Typed, positionLegend, "#=? 0=B F=F *=M .=B ?=? W=F X=X")
	dashNotation     = newNotation(Typed, positionLegend, "-=? 0=B F=F *=M")
	questionNotation = newNotation(Typed, positionLegend, "?=? 0=B F=F *=M")

	// These are in the order in which a tie is settled.
	digitNotations = []*notation{binaryNotation, nineNotation}
	typedNotations = []*notation{questionNotation, dashNotation, dotNotation, hashNotation}
	rowNotations   = slices.Concat(digitNotations, []*notation{gridNotation, layoutNotation, kataNotation}, typedNotations)
	listNotations  = slices.Concat(digitNotations, []*notation{leetCodeNotation, exercismNotation, kataNotation}, typedNotations)
)

// newNotation takes meanings as CHARACTER=CELL, with a space after each. A capital stands
// for its small letter too, and 1-8 are counts, unless a later pair says otherwise.
func newNotation(format Format, legend, meanings string) *notation {
	n := &notation{format: format, legend: legend}
	if !strings.Contains(meanings, "1=") {
		copy(n.meaning['1':], "12345678")
	}
	for pair := range slices.Chunk([]byte(meanings), len("E=E ")) {
		n.meaning[pair[0]] = pair[2]
		n.meaning[bytes.ToLower(pair)[0]] = pair[2]
	}
	return n
}

// isSolution reports whether the notation cannot write an unknown cell. Its counts then start hidden.
func (n *notation) isSolution() bool { return !bytes.ContainsRune(n.meaning[:], '?') }

// chooseNotation returns the first allowed candidate that knows the most cells, so that
// an error blames the odd one out. hashNotation must have a # to be chosen, because
// without one a dot or an x may well be a hidden cell.
func (p *parser) chooseNotation(candidates []*notation, cells []byte) *notation {
	if p.format == Auto && len(bytes.Trim(cells, "012345678")) == 0 {
		return candidates[0] // counts need a mine, so a stray 2 among 0 and 1 is a typo
	}
	hasHash := bytes.ContainsRune(cells, '#')
	best, most := candidates[0], -1
	for _, n := range candidates {
		known := 0
		for _, c := range cells {
			if n.meaning[c] != 0 {
				known++
			}
		}
		if known > most && p.allows(n.format) && (n != hashNotation || hasHash) {
			best, most = n, known
		}
	}
	return best
}

// cellChars are the digits and the cells of all notations but Exercism's space.
const cellChars = "EMBFHWXembfhwx*.#-?0123456789"

// booleans writes a matrix's truth values as digits, and leaves each cell in its column.
var booleans = strings.NewReplacer("true", "1   ", "True", "1   ", "TRUE", "1   ", "false", "0    ", "False", "0    ", "FALSE", "0    ")

// wholeNumber matches a matrix's cell such as "1.0".
var wholeNumber = regexp.MustCompile(`^\d(\.0*)?([eE]\+00)?$`)
