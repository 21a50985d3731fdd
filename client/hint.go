package main

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/minesweeper/minesweeper/client/internal/boardfile"
	"github.com/minesweeper/minesweeper/client/internal/draw"
	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type hintCmd struct {
	File  nonEmpty `arg:"" optional:"" completion-predictor:"file" help:"A position, a link, or - for standard input; by default the game."`
	Mines *int32   `placeholder:"N" help:"All the mines on the file's board, flagged or not."`
	Cell  cellFlag `placeholder:"ROW,COL" help:"Explain this cell, or give its odds if nothing is proved of it."`
	inputFlags
}

func (*hintCmd) Help() string {
	return `The odds are exact, and come from the open cells alone: a flag may be wrong, so it counts as a hidden cell. In a file, write # for a hidden cell and 0 for a blank.

Example:

	minesweeper hint
	minesweeper hint --cell 3,4
	printf '0 1 #\n0 1 #\n' | minesweeper hint - --mines 1`
}

func (c *hintCmd) Run(ctx context.Context, s *session) error {
	game, err := c.position(ctx, s)
	if err != nil {
		return err
	}
	asked := c.Cell.cell
	if s.flags.JSON && asked == nil {
		analysis, err := s.analyze(ctx, game)
		if err != nil {
			return err
		}
		return printJSON(analysis)
	}
	hint, err := s.hint(ctx, game, asked)
	if err != nil {
		return err
	}
	if asked != nil && len(hint.Proof) == 0 {
		odds := &pb.CellOdds{Row: asked.Row, Col: asked.Col, MineProbability: new(float64(hint.Chance()))}
		return s.reply(odds, theme.Hint(hint))
	}
	return s.reply(&pb.ExplainResponse{Steps: hint.Proof}, theme.Hint(hint))
}

// position returns the game that the hint is for.
func (c *hintCmd) position(ctx context.Context, s *session) (*pb.Game, error) {
	if c.File != "" {
		return c.fromFile()
	}
	if c.Mines != nil {
		return nil, usageError("--mines goes with a file, since a game knows its own")
	}
	ref, err := s.currentGame(ctx)
	if err != nil {
		return nil, err
	}
	game := ref.Game
	if game.GetProgress().GetState() != pb.State_STATE_PLAYING {
		note("the game is over, so these are the odds that its last board gives")
	} else if draw.AwaitsFirstReveal(game) {
		note(draw.FirstRevealIsSafe)
	}
	return game, nil
}

// fromFile returns a position as a game that has only a board and a number of mines.
func (c *hintCmd) fromFile() (*pb.Game, error) {
	game, err := readFile(string(c.File), c.inputFlags, func(file *boardfile.File) (*pb.Game, error) {
		board, mines, err := file.Position(c.Mines)
		return &pb.Game{Board: board, Mines: mines, FirstReveal: pb.FirstReveal_FIRST_REVEAL_UNPROTECTED}, err
	})
	switch _, isUnreadable := errors.AsType[syscall.Errno](err); {
	case isUnreadable:
		return nil, err
	case err != nil:
		// A position in an unknown notation is refused as the format that it is most like, which alone would mislead.
		return nil, fmt.Errorf("%w; `minesweeper hint --help` shows how to write a position", err)
	case game.Mines == nil:
		return nil, usageError("the file does not say how many mines there are, so pass --mines N")
	}
	return game, nil
}

func (s *session) analyze(ctx context.Context, game *pb.Game) (*pb.AnalyzeResponse, error) {
	return s.client.Analyze(ctx, &pb.AnalyzeRequest{Board: game.GetBoard(), Mines: game.Mines})
}

// prove returns the proof of a cell or, for nil, of the safe cell that is easiest to
// see. A proof that is too hard is left out, since the verdict stands without it.
func (s *session) prove(ctx context.Context, game *pb.Game, cell *pb.Cell) ([]*pb.Deduction, error) {
	reply, err := s.client.Explain(ctx, &pb.ExplainRequest{Board: game.GetBoard(), Mines: game.Mines, Cell: cell})
	if minesweeper.Reason(err) == pb.ErrorReason_ERROR_REASON_TOO_HARD {
		return nil, nil
	}
	return reply.GetSteps(), err
}

// hint explains a cell. For nil, it chooses the safe cell that is easiest to see, or else the best guess.
func (s *session) hint(ctx context.Context, game *pb.Game, cell *pb.Cell) (draw.Hint, error) {
	analysis, err := s.analyze(ctx, game)
	if err != nil {
		return draw.Hint{}, err
	}
	proof, err := s.prove(ctx, game, cell)
	if err != nil {
		return draw.Hint{}, err
	}
	hint := draw.Hint{Game: game, Analysis: analysis, Proof: proof}
	switch {
	case cell != nil:
		hint.Cell, hint.Asked = cell, true
	case len(proof) > 0 && len(proof[len(proof)-1].GetSafe()) > 0:
		hint.Cell = proof[len(proof)-1].GetSafe()[0]
	case analysis.GetSuggestion() != nil:
		hint.Cell = &pb.Cell{Row: analysis.Suggestion.Row, Col: analysis.Suggestion.Col}
	}
	return hint, nil
}
