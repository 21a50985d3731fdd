package main

import (
	"context"
	"errors"

	"github.com/minesweeper/minesweeper/client/internal/recent"
	"github.com/minesweeper/minesweeper/client/internal/screen"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type undoCmd struct {
	To *int32 `placeholder:"VERSION" help:"Go back to this version of the game, not just one move."`
}

func (*undoCmd) Help() string {
	return `The game itself does not change: undo starts a fork of it, which later commands use. A running game other than the remembered one takes its owner_id in --game.

Example:

	minesweeper undo
	minesweeper undo --to 0`
}

func (c *undoCmd) Run(ctx context.Context, s *session, ref screen.GameRef) error {
	trail := ref.TrailBefore(ref.Game.GetProgress().GetVersion())
	if c.To != nil {
		trail = ref.TrailTo(*c.To)
	}
	fork, err := s.fork(ctx, trail, nil)
	if err != nil {
		return err
	}
	return s.printNewGame(fork)
}

// fork starts a game at the end of a trail. With nil for rules, they stay as they were.
func (s *session) fork(ctx context.Context, trail []recent.Position, rules *pb.Rules) (screen.GameRef, error) {
	if len(trail) == 0 {
		return screen.GameRef{}, errors.New("there is no move to take back")
	}
	end := trail[len(trail)-1]
	fork, err := s.newGame(ctx, &pb.NewGameRequest{Fork: &pb.Fork{GameId: end.ID, Version: &end.Version}, Rules: rules})
	fork.ForkedFrom = trail
	return fork, err
}
