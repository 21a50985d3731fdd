package main

import (
	"context"
	"strings"

	"github.com/minesweeper/minesweeper/client/internal/boardfile"
	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type updateCmd struct {
	File string `arg:"" completion-predictor:"file" help:"A board file, a link, or - for standard input."`
	cellArgs
	inputFlags
}

func (*updateCmd) Help() string {
	return `E is a hidden cell, M a hidden mine, B or a digit an open cell, and X the mine that the click hit.

Example:

	echo '[["E","E","E"],["E","E","M"]]' | minesweeper update - 0 0`
}

func (c *updateCmd) Run(ctx context.Context, s *session) error {
	layout, err := readFile(c.File, c.inputFlags, (*boardfile.File).Layout)
	if err != nil {
		return err
	}
	ctx, stop := untilInterrupt(ctx)
	defer stop()
	return s.withScratchGame(ctx, &pb.NewGameRequest{Layout: layout}, func(made *pb.NewGameResponse) error {
		reply, err := s.reveal(ctx, made.GetGameId(), c.cellArgs)
		if err != nil {
			return err
		}
		return s.reply(reply, withMines(reply.GetGame().GetBoard(), layout))
	})
}

// withMines spaces out a board and puts back the hidden mines, which the service never shows.
func withMines(board, layout []string) string {
	var out strings.Builder
	for row := range min(len(board), len(layout)) {
		var line []byte
		for col := range min(len(board[row]), len(layout[row])) {
			cell := board[row][col]
			if cell == 'E' && layout[row][col] == 'M' {
				cell = 'M'
			}
			line = append(line, cell, ' ')
		}
		out.WriteString(draw.Escape(strings.TrimSuffix(string(line), " ")) + "\n")
	}
	return out.String()
}
