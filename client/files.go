package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/minesweeper/minesweeper/client/internal/boardfile"
)

// inputFlags belong to the commands that read a board file.
type inputFlags struct {
	InputFormat boardfile.Format `enum:"auto,layout,leetcode,grid,kata,exercism,mbf,link,matrix,mine,position" default:"auto" placeholder:"F" help:"Read the file as layout, leetcode, grid, kata, exercism, mbf, link, matrix, mine or position, whatever it looks like."`
}

// outputFlags belong to the commands that write one.
type outputFlags struct {
	Format boardfile.Format `enum:"${written}" default:"grid" placeholder:"F" help:"Write grid (the default), layout, leetcode, kata, exercism, mbf or link."`
}

// readFile reads the named file, standard input for "-", or a link that stands for one.
func readFile(name string, flags inputFlags) (*boardfile.File, error) {
	var in io.Reader = os.Stdin
	if isLink(name) {
		in = strings.NewReader(name)
		flags.InputFormat = boardfile.Link
	} else if name != "-" {
		opened, err := os.Open(name)
		if err != nil {
			return nil, fileError(name, err)
		}
		defer opened.Close() //nolint:errcheck // nothing was written
		in = opened
	}
	file, err := boardfile.Read(in, flags.InputFormat)
	if err != nil {
		return nil, fileError(name, err)
	}
	return file, nil
}

var linkStart = regexp.MustCompile(`(?i)^https?://|\b[bm]=\w*&`)

// isLink reports whether an argument looks like a link, and no file has that name.
func isLink(name string) bool {
	_, err := os.Stat(name)
	return err != nil && linkStart.MatchString(name)
}

func fileError(name string, err error) error {
	if name == "-" {
		name = "standard input"
	} else if isLink(name) {
		name = "the link"
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // without a second copy of the name
	}
	return fmt.Errorf("%s: %w", name, err)
}

// readLayout reads a file that holds one board.
func readLayout(name string, flags inputFlags) ([]string, error) {
	file, err := readFile(name, flags)
	if err != nil {
		return nil, err
	}
	layout, err := file.Layout()
	if err != nil {
		return nil, fileError(name, err)
	}
	note(file.Notes...)
	return layout, nil
}

// printBoards prints boards that are encoded in the given format.
func printBoards(encoded string, format boardfile.Format) error {
	if format == boardfile.MBF && isTerminal(os.Stdout) {
		return usageError("mbf is binary, so send it to a file or a pipe")
	}
	return printText(encoded)
}
