package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/minesweeper/minesweeper/client/internal/boardfile"
)

// inputFlags belong to the commands that read a board file.
type inputFlags struct {
	InputFormat boardfile.Format `enum:"auto,layout,leetcode,grid,kata,exercism,mbf,link,matrix,mine,position" default:"auto" placeholder:"F" help:"Read the file as layout, leetcode, grid, kata, exercism, mbf, link, matrix, mine or position, whatever it looks like."`
}

// outputFlags belong to the commands that write one.
type outputFlags struct {
	Format boardfile.Format `enum:"layout,leetcode,grid,kata,exercism,mbf,link" default:"grid" placeholder:"F" help:"Write grid (the default), layout, leetcode, kata, exercism, mbf or link."`
}

// readFile reads the named file, or standard input for "-".
func (c *console) readFile(name string, flags inputFlags) (*boardfile.File, error) {
	in := c.in
	if name != "-" {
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

func fileError(name string, err error) error {
	if name == "-" {
		name = "standard input"
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // without a second copy of the name
	}
	return fmt.Errorf("%s: %w", name, err)
}

// readLayout reads a file that holds one board.
func (c *console) readLayout(name string, flags inputFlags) ([]string, error) {
	file, err := c.readFile(name, flags)
	if err != nil {
		return nil, err
	}
	layout, err := file.Layout()
	if err != nil {
		return nil, fileError(name, err)
	}
	c.note(file.Notes...)
	return layout, nil
}

// printBoards prints boards that are encoded in the format of the flags.
func (c *console) printBoards(encoded string, flags outputFlags) error {
	if flags.Format == boardfile.MBF && isTerminal(c.out) {
		return usageError("mbf is binary, so send it to a file or a pipe")
	}
	return c.print(encoded)
}
