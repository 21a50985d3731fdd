package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf16"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/client/internal/draw"
)

// theme has colour only on a terminal.
var theme = draw.Theme{Colour: isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// printText writes a result to standard output. Whatever part of it came from outside
// must be escaped already.
func printText(text string) error {
	write := fmt.Print
	if theme.Colour {
		write = lipgloss.Print // in the colours that the terminal has
	}
	_, err := write(text)
	return err
}

// note writes lines that are not results to standard error, and escapes them.
func note(lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(os.Stderr, draw.Escape(line))
	}
}

// printJSON writes a reply on one line.
func printJSON(reply proto.Message) error {
	loose, err := protojson.Marshal(reply)
	if err != nil {
		return err
	}
	var compact bytes.Buffer // protojson varies its spacing on purpose
	if err := json.Compact(&compact, loose); err != nil {
		return err
	}
	// JSON lets some control characters through that a terminal would obey.
	var line strings.Builder
	for _, r := range compact.String() {
		if unicode.IsGraphic(r) {
			line.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&line, `\u%04x`, unit)
		}
	}
	return printText(line.String() + "\n")
}
