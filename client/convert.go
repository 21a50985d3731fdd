package main

import "github.com/minesweeper/minesweeper/client/internal/boardfile"

type convertCmd struct {
	File string `arg:"" completion-predictor:"file" help:"A board file, a link, or - for standard input."`
	inputFlags
	outputFlags
}

func (*convertCmd) Help() string {
	return `Given the input of UVa 10189, --format kata prints that problem's answer.

Example:

	minesweeper convert expert.mbf --format layout
	minesweeper convert expert.mbf --format link
	printf '*..\n...\n' | minesweeper convert -`
}

func (c *convertCmd) Run(flags globalFlags) error {
	if flags.JSON {
		return usageError("convert has no reply for --json to print, but the leetcode and exercism formats are JSON")
	}
	boards, err := readFile(c.File, c.inputFlags, func(file *boardfile.File) (string, error) { return file.Convert(c.Format) })
	if err != nil {
		return err
	}
	return printBoards(boards, c.Format)
}
