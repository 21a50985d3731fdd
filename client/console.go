package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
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

// A console is the three standard streams. Results go to out and all else to err.
type console struct {
	in, out, err *os.File
	// coloured writes to out in the colours that its terminal has. It is nil if
	// there is to be no colour.
	coloured io.Writer
}

func newConsole() *console {
	c := &console{in: os.Stdin, out: os.Stdout, err: os.Stderr}
	if isTerminal(c.out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" {
		c.coloured = lipgloss.Writer
	}
	return c
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func (c *console) theme() draw.Theme { return draw.Theme{Colour: c.coloured != nil} }

// print writes a result. Whatever part of it came from outside must be escaped already.
func (c *console) print(text string) error {
	_, err := io.WriteString(cmp.Or(c.coloured, io.Writer(c.out)), text)
	return err
}

// note writes lines that are not results, and escapes them.
func (c *console) note(lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(c.err, draw.Escape(line))
	}
}

// printJSON writes a reply on one line.
func (c *console) printJSON(reply proto.Message) error {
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
	return c.print(line.String() + "\n")
}
