// Minesweeper is the command-line client of the Minesweeper service. It holds no
// rules of its own: each command is a few calls and a way to draw the reply.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

const description = `Play Minesweeper on a server. Rows and columns count from 0.

Example:

	minesweeper new --preset beginner
	minesweeper reveal 4 4`

type cli struct {
	globalFlags

	Play     playCmd     `cmd:"" group:"Play" help:"Play full-screen, alone or together."`
	New      newCmd      `cmd:"" group:"Play" help:"Start a game."`
	Reveal   revealCmd   `cmd:"" group:"Play" help:"Open a cell."`
	Chord    moveCmd     `cmd:"" group:"Play" help:"Open the cells around a number that has all its flags."`
	Flag     moveCmd     `cmd:"" group:"Play" help:"Flag a cell."`
	Question moveCmd     `cmd:"" group:"Play" help:"Put a question mark on a cell."`
	Unmark   moveCmd     `cmd:"" group:"Play" help:"Remove a flag or a question mark."`
	Undo     undoCmd     `cmd:"" group:"Play" help:"Take a move back, also after a loss."`
	Resign   resignCmd   `cmd:"" group:"Play" help:"Give up."`
	Show     showCmd     `cmd:"" group:"Play" help:"Print the game."`
	Watch    watchCmd    `cmd:"" group:"Play" help:"Follow a game to its end."`
	Review   reviewCmd   `cmd:"" group:"Play" help:"Look back over a finished game: its guesses, statistics and players."`
	Delete   deleteCmd   `cmd:"" group:"Play" help:"Remove the game from the server."`
	Update   updateCmd   `cmd:"" group:"Boards" help:"Print a board file after one click, as LeetCode 529 asks."`
	Generate generateCmd `cmd:"" group:"Boards" help:"Print a random solved board."`
	Convert  convertCmd  `cmd:"" group:"Boards" help:"Print a board file in another format. Needs no server."`
	Hint     hintCmd     `cmd:"" group:"Solver" help:"Show the safe cells, the certain mines and the odds, and say why."`
	Solve    solveCmd    `cmd:"" group:"Solver" help:"Let the solver play, and report how it did."`

	Completion completionCmd `cmd:"" group:"Shell" help:"Print the script that completes commands and flags."`
}

func newCLI() *cli {
	return &cli{
		Chord:    moveCmd{name: "chord", action: pb.Action_ACTION_CHORD},
		Flag:     moveCmd{name: "flag", action: pb.Action_ACTION_FLAG},
		Question: moveCmd{name: "question", action: pb.Action_ACTION_QUESTION},
		Unmark:   moveCmd{name: "unmark", action: pb.Action_ACTION_UNMARK},
	}
}

func main() {
	dropEmptyVariables()
	os.Exit(run(os.Args[1:]))
}

func newParser(cli *cli) *kong.Kong {
	return kong.Must(cli,
		kong.Name("minesweeper"),
		kong.Description(description),
		kong.Vars{"version": "minesweeper " + version(), "addr": defaultAddr, "written": "layout,leetcode,grid,kata,exercism,mbf,link"},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, WrapUpperBound: 100}),
		kong.KindMapper(reflect.Int32, decimal),
		kong.BindFor(context.Background()),
		// The parser works out only what a command's Run asks for. So a command that takes
		// no session has no client, and one that takes no game needs none to exist.
		kong.BindSingletonProvider(newSession),
		kong.BindToProvider((*session).gameKeys),
		kong.BindToProvider((*session).currentGame),
	)
}

// run carries out one command line and returns its exit status.
func run(args []string) int {
	cli := newCLI()
	for _, arg := range args {
		if !utf8.ValidString(arg) { // the parser would replace the bad bytes, and so change a seed
			return cli.report(nil, usageError(fmt.Sprintf("%q is not UTF-8", arg)))
		}
	}
	parser := newParser(cli)
	completeIfAsked(parser)
	command, err := parser.Parse(args)
	if parseErr, ok := errors.AsType[*kong.ParseError](err); ok { // Parse returns no other kind
		return cli.reportParseError(parseErr)
	}
	return cli.report(command, command.Run(cli.globalFlags))
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
