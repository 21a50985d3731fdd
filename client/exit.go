package main

import (
	"errors"
	"regexp"

	"github.com/alecthomas/kong"
)

// A usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

const (
	exitFailure = 1
	exitUsage   = 2
)

// negativeNumber is how the parser refuses one that stands where an argument should.
var negativeNumber = regexp.MustCompile(`^unknown flag -\d`)

func (f globalFlags) reportParseError(err *kong.ParseError) int {
	command := err.Context
	switch {
	case command.Selected() == nil && command.Error == nil: // there is no command, and nothing else is wrong
		_ = command.PrintUsage(false) // the status is the same either way
		return exitUsage
	case negativeNumber.MatchString(err.Error()):
		return f.report(command, usageError("no argument can be negative, and rows and columns count from 0"))
	}
	return f.report(command, usageError(err.Error()))
}

// report prints a command's error, if it has one, and returns the exit status.
func (f globalFlags) report(command *kong.Context, err error) int {
	if err == nil {
		return 0
	}
	usage, ok := errors.AsType[usageError](err)
	if !ok {
		note("minesweeper: " + f.explain(err))
		return exitFailure
	}
	help := "minesweeper --help"
	if command != nil && command.Selected() != nil {
		help = "minesweeper " + command.Selected().Name + " --help"
	}
	note("minesweeper: " + usage.Error() + "; see `" + help + "`")
	return exitUsage
}
