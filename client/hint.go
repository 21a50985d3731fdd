package main

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type hintCmd struct {
	File  nonEmpty `arg:"" optional:"" completion-predictor:"file" help:"A position, a link, or - for standard input; by default the game."`
	Mines *int32   `placeholder:"N" help:"All the mines on the file's board, flagged or not."`
	inputFlags
}

func (*hintCmd) Help() string {
	return `The odds are exact, and come from the open cells alone: a flag may be wrong, so it counts as a hidden cell. In a file, write # for a hidden cell and 0 for a blank.

Example:

	minesweeper hint
	printf '0 1 #\n0 1 #\n' | minesweeper hint - --mines 1`
}

func (c *hintCmd) Run(ctx context.Context, s *session) error {
	load := c.fromFile
	if c.File == "" {
		load = c.fromGame
	}
	position, err := load(ctx, s)
	if err != nil {
		return err
	}
	client, err := s.connect()
	if err != nil {
		return err
	}
	analysis, err := client.Analyze(ctx, position)
	if err != nil {
		return err
	}
	return s.reply(analysis, s.theme().Hint(position, analysis))
}

func (c *hintCmd) fromGame(ctx context.Context, s *session) (*pb.AnalyzeRequest, error) {
	if c.Mines != nil {
		return nil, usageError("--mines goes with a file, since a game knows its own")
	}
	client, id, err := s.connectToGame()
	if err != nil {
		return nil, err
	}
	reply, err := client.GetGame(ctx, &pb.GetGameRequest{GameId: id})
	if err != nil {
		return nil, err
	}
	if reply.GetGame().GetProgress().GetState() != pb.State_STATE_PLAYING {
		s.note("the game is over, so these are the odds that its last board gives")
	} else if draw.AwaitsFirstReveal(reply.GetGame()) {
		s.note(draw.FirstRevealIsSafe)
	}
	return draw.Position(reply.GetGame()), nil
}

func (c *hintCmd) fromFile(_ context.Context, s *session) (*pb.AnalyzeRequest, error) {
	file, err := s.readFile(string(c.File), c.inputFlags)
	if err != nil {
		return nil, withPositionHelp(err)
	}
	board, mines, err := file.Position(c.Mines)
	if err != nil {
		return nil, withPositionHelp(fileError(string(c.File), err))
	}
	if mines == nil {
		return nil, usageError("the file does not say how many mines there are, so pass --mines N")
	}
	s.note(file.Notes...)
	return &pb.AnalyzeRequest{Board: board, Mines: mines}, nil
}

// withPositionHelp adds where to learn the notation. A position in an unknown one is
// refused as the format that it is most like, which alone would mislead.
func withPositionHelp(err error) error {
	if _, isUnreadable := errors.AsType[syscall.Errno](err); isUnreadable {
		return err
	}
	return fmt.Errorf("%w; `minesweeper hint --help` shows how to write a position", err)
}
