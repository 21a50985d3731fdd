package main

import (
	"context"
	"fmt"
	"time"

	"github.com/minesweeper/minesweeper/client/internal/boardfile"
	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type newCmd struct {
	Spec            specFlags  `embed:"" group:"Board"`
	File            nonEmpty   `group:"Board" placeholder:"FILE" completion-predictor:"file" help:"Play the board in this file, or in standard input for -."`
	Input           inputFlags `embed:"" group:"Board"`
	KeepMinesHidden bool       `group:"Board" help:"Do not show the mines after a loss, for races on one board."`
	Rules           rulesFlags `embed:"" group:"Rules"`
}

func (*newCmd) Help() string {
	return `Later commands use this game unless --game names another. The default board is 10 x 10 with 10 mines.

Example:

	minesweeper new --preset expert --lives 3 --time-limit 5m
	minesweeper new --rows 8 --cols 12 --mines 15 --seed friday --start 0,0
	minesweeper new --file board.txt`
}

func (c *newCmd) Run(ctx context.Context, s *session) error {
	request, err := c.request(s)
	if err != nil {
		return err
	}
	if _, err := s.connect(); err != nil {
		return err
	}
	made, err := s.client.NewGame(ctx, request)
	if err != nil {
		return err
	}
	if err := s.remember(made); err != nil {
		s.note(err.Error())
	}
	ids := fmt.Sprintf("game_id:  %s\nwatch_id: %s\nowner_id: %s\n\n",
		draw.Escape(made.GetGameId()), draw.Escape(made.GetGame().GetWatchId()), draw.Escape(made.GetOwnerId()))
	return s.reply(made, ids+s.theme().Game(made.GetGame(), time.Now()))
}

func (c *newCmd) request(s *session) (*pb.NewGameRequest, error) {
	if c.File == "" {
		if c.Input.InputFormat != boardfile.Auto {
			return nil, usageError("--input-format goes with --file")
		}
		return &pb.NewGameRequest{Spec: c.Spec.spec(), KeepMinesHidden: c.KeepMinesHidden, Rules: c.Rules.rules()}, nil
	}
	if c.Spec.given() {
		return nil, usageError("--file gives the whole board, so it cannot be used with the flags that deal one")
	}
	layout, err := s.readLayout(string(c.File), c.Input)
	return &pb.NewGameRequest{Layout: layout, KeepMinesHidden: c.KeepMinesHidden, Rules: c.Rules.rules()}, err
}
