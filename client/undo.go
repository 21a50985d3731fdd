package main

import (
	"context"
	"errors"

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
	fork, err := s.undo(ctx, ref, c.To, nil)
	if err != nil {
		return err
	}
	return s.printNewGame(fork)
}

// undo forks a game at a version or, for nil, one move back. With nil for rules, they stay as they were.
func (s *session) undo(ctx context.Context, ref screen.GameRef, to *int32, rules *pb.Rules) (screen.GameRef, error) {
	trail := ref.TrailBefore(ref.Game.GetProgress().GetVersion())
	if to != nil {
		trail = ref.TrailTo(*to)
	}
	if len(trail) == 0 {
		return screen.GameRef{}, errors.New("there is no move to take back")
	}
	end := trail[len(trail)-1]
	fork, err := s.newGame(ctx, &pb.NewGameRequest{Fork: &pb.Fork{GameId: end.ID, Version: &end.Version}, Rules: rules})
	fork.ForkedFrom = trail
	return fork, err
}
