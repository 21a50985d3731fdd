package main

import (
	"context"
	"errors"

	"github.com/minesweeper/minesweeper/client/internal/recent"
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

var errNoMove = errors.New("there is no move to take back")

func (c *undoCmd) Run(ctx context.Context, s *session) error {
	keys, game, err := s.currentGame(ctx)
	if err != nil {
		return err
	}
	trail := keys.TrailBefore(game.GetProgress().GetVersion())
	if c.To != nil {
		trail = keys.TrailTo(*c.To)
	}
	fork, made, err := s.fork(ctx, keys, trail, nil)
	if err != nil {
		return err
	}
	return s.printNewGame(fork, made)
}

// fork starts a game at the end of a trail. With nil for rules, they stay as they were.
func (s *session) fork(ctx context.Context, from recent.Keys, trail []recent.Position, rules *pb.Rules) (recent.Keys, *pb.NewGameResponse, error) {
	if len(trail) == 0 {
		return recent.Keys{}, nil, errNoMove
	}
	end := trail[len(trail)-1]
	keys, made, err := s.newGame(ctx, &pb.NewGameRequest{
		Fork:            &pb.Fork{GameId: end.ID, Version: &end.Version},
		Rules:           rules,
		KeepMinesHidden: from.KeepMinesHidden,
	})
	keys.ForkedFrom = trail
	return keys, made, err
}
