package main

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/minesweeper/minesweeper/client/internal/boardfile"
	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type showCmd struct {
	Format *boardfile.Format `enum:"${written}" placeholder:"F" help:"Print a finished game's layout as grid, layout, leetcode, kata, exercism, mbf or link."`
}

func (*showCmd) Help() string {
	return `Without colour, # is a hidden cell, . an open one with no mine around it, F a flag and ? a question mark. At the end, * is a mine, X one that exploded and W a wrong flag.

Example:

	minesweeper show
	minesweeper show --format link
	minesweeper show --game ID --json`
}

func (c *showCmd) Run(ctx context.Context, s *session) error {
	if c.Format != nil && s.flags.JSON {
		return usageError("--format and --json cannot be used together, but the leetcode and exercism formats are JSON")
	}
	ref, err := s.currentGame(ctx)
	if err != nil {
		return err
	}
	if c.Format != nil {
		return c.printLayout(ctx, s, ref.GameID, ref.Game)
	}
	return s.reply(&pb.GetGameResponse{Game: ref.Game}, theme.Game(ref.Game, time.Now()))
}

func (c *showCmd) printLayout(ctx context.Context, s *session, id string, game *pb.Game) error {
	summary := game.GetProgress().GetSummary()
	switch {
	case summary == nil:
		return errors.New("the game is not over, so its mines are secret; finish it, or use `minesweeper resign`")
	case draw.AwaitsFirstReveal(game):
		return errors.New("the game ended before its first reveal, so its mines were never dealt")
	case summary.Bbbv == nil:
		return errors.New("the game keeps its mines hidden unless it is won, or it ended before they were dealt")
	}
	first, err := s.gameAt(ctx, id, 0)
	if err != nil {
		return err
	}
	board, err := boardfile.Encode(layoutOf(first.GetBoard(), game.GetBoard()), *c.Format)
	if err != nil {
		return err
	}
	if game.GetNoGuess() && game.GetStart() != nil {
		note("start at " + draw.CellName(game.GetStart()))
	}
	return printBoards(board, *c.Format)
}

// layoutOf joins the open cells of a game's first board to the mines of its last,
// on which every F is a mine.
func layoutOf(first, last []string) []string {
	layout := make([]string, min(len(first), len(last)))
	for row := range layout {
		cells := make([]byte, min(len(first[row]), len(last[row])))
		for col := range cells {
			switch {
			case strings.IndexByte("MXF", last[row][col]) >= 0:
				cells[col] = 'M'
			case draw.IsOpen(first[row][col]):
				cells[col] = first[row][col]
			default:
				cells[col] = 'E'
			}
		}
		layout[row] = string(cells)
	}
	return layout
}
