package main

import (
	"context"
	"fmt"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	"github.com/minesweeper/minesweeper/client/internal/screen"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type newCmd struct {
	Board                 boardFlags `embed:"" group:"Board"`
	KeepMinesHidden       bool       `group:"Board" help:"Do not show the mines after a loss, for races on one board."`
	Rules                 rulesFlags `embed:"" group:"Rules"`
	StartClockAtFirstMove bool       `group:"Rules" help:"On a board that begins with open cells, start the clock at the first move, not at once."`
}

func (*newCmd) Help() string {
	return `Later commands use this game unless --game names another. The default board is 10 x 10 with 10 mines.

Example:

	minesweeper new --preset expert --lives 3 --time-limit 5m
	minesweeper new --rows 8 --cols 12 --mines 15 --seed friday --start 0,0
	minesweeper new --file board.txt`
}

func (c *newCmd) Run(ctx context.Context, s *session) error {
	rules := c.Rules.rules()
	if c.StartClockAtFirstMove {
		rules = withClockAtFirstMove(rules)
	}
	request, err := c.Board.request(rules)
	if err != nil {
		return err
	}
	request.KeepMinesHidden = c.KeepMinesHidden
	ref, err := s.newGame(ctx, request)
	if err != nil {
		return err
	}
	return s.printNewGame(ref)
}

// printNewGame remembers a game, and prints its IDs and its board.
func (s *session) printNewGame(ref screen.GameRef) error {
	if err := s.remember(ref.Keys); err != nil {
		note(err.Error())
	}
	ids := fmt.Sprintf("game_id:  %s\nwatch_id: %s\nowner_id: %s\n\n",
		draw.Escape(ref.GameID), draw.Escape(ref.Game.GetWatchId()), draw.Escape(ref.OwnerID))
	reply := &pb.NewGameResponse{GameId: ref.GameID, OwnerId: ref.OwnerID, Game: ref.Game}
	return s.reply(reply, ids+theme.Game(ref.Game, ref.Game.GetUpdateTime().AsTime()))
}
