package main

import (
	"context"

	"github.com/minesweeper/minesweeper/client/internal/boardfile"
	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type generateCmd struct {
	Spec specFlags `embed:"" group:"Board"`
	outputFlags
}

func (*generateCmd) Help() string {
	return `The default board is 10 x 10 with 10 mines. In the grid format, * is a mine and x a cell with no mine around it.

Example:

	minesweeper generate
	minesweeper generate --preset expert --format mbf > expert.mbf`
}

func (c *generateCmd) Run(ctx context.Context, s *session) error {
	reply, err := s.client.GenerateBoard(ctx, &pb.GenerateBoardRequest{Spec: c.Spec.spec()})
	if err != nil {
		return err
	}
	if s.flags.JSON {
		return printJSON(reply)
	}
	board, err := boardfile.Encode(reply.GetLayout(), c.Format)
	if err != nil {
		return err
	}
	if err := printBoards(board, c.Format); err != nil {
		return err
	}
	// Most formats cannot hold the start, and the board's promise depends on it.
	if start := reply.GetStart(); start != nil && c.Spec.Start.cell == nil {
		note("start at " + draw.CellName(start))
	}
	return nil
}
