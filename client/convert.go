package main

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
	file, err := readFile(c.File, c.inputFlags)
	if err != nil {
		return err
	}
	boards, err := file.Convert(c.Format)
	if err != nil {
		return fileError(c.File, err)
	}
	note(file.Notes...)
	return printBoards(boards, c.Format)
}
