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

// readFile reads the named file, standard input for "-", or a link that stands for one,
// and returns what take makes of it. It prints the file's notes, and names it in an error.
func readFile[T any](name string, flags inputFlags, take func(*boardfile.File) (T, error)) (result T, err error) {
	var in io.Reader
	switch {
	case name == "-":
		name, in = "standard input", os.Stdin
	case isLink(name):
		name, in, flags.InputFormat = "the link", strings.NewReader(name), boardfile.Link
	default:
		opened, err := os.Open(name)
		if err != nil {
			return result, fileError(name, err)
		}
		defer opened.Close() //nolint:errcheck // nothing was written
		in = opened
	}
	file, err := boardfile.Read(in, flags.InputFormat)
	if err == nil {
		result, err = take(file)
	}
	if err != nil {
		return result, fileError(name, err)
	}
	note(file.Notes...)
	return result, nil
}

var linkStart = regexp.MustCompile(`(?i)^https?://|\b[bm]=\w*&`)

// isLink reports whether an argument looks like a link, and no file has that name.
func isLink(name string) bool {
	_, err := os.Stat(name)
	return err != nil && linkStart.MatchString(name)
}

func fileError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // without a second copy of the name
	}
	return fmt.Errorf("%s: %w", name, err)
}

// printBoards prints boards that are encoded in the given format.
func printBoards(encoded string, format boardfile.Format) error {
	if format == boardfile.MBF && isTerminal(os.Stdout) {
		return usageError("mbf is binary, so send it to a file or a pipe")
	}
	return printText(encoded)
}
