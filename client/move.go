package main

import (
	"context"
	"time"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	"github.com/minesweeper/minesweeper/client/internal/recent"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// cellArgs are the ROW COL of a move.
type cellArgs struct {
	Row int32 `arg:"" help:"From 0, at the top."`
	Col int32 `arg:"" help:"From 0, at the left."`
}

type revealCmd struct{ cellArgs }

func (*revealCmd) Help() string { return "Example:\n\n\tminesweeper reveal 3 4" }

func (c *revealCmd) Run(ctx context.Context, s *session, keys recent.Keys) error {
	reply, err := s.reveal(ctx, keys.GameID, c.cellArgs)
	if err != nil {
		return err
	}
	return s.printMove(reply, reply.GetOutcome())
}

// moveCmd is each of the moves on a cell that have no call of their own.
type moveCmd struct {
	cellArgs
	name   string
	action pb.Action
}

func (c *moveCmd) Help() string { return "Example:\n\n\tminesweeper " + c.name + " 3 4" }

func (c *moveCmd) Run(ctx context.Context, s *session, keys recent.Keys) error {
	return s.move(ctx, keys.GameID, &pb.Move{Action: c.action, Row: &c.Row, Col: &c.Col})
}

type resignCmd struct{}

func (*resignCmd) Help() string { return "Example:\n\n\tminesweeper resign" }

func (*resignCmd) Run(ctx context.Context, s *session, keys recent.Keys) error {
	return s.move(ctx, keys.GameID, &pb.Move{Action: pb.Action_ACTION_RESIGN})
}

func (s *session) move(ctx context.Context, id string, move *pb.Move) error {
	reply, err := s.play(ctx, id, move)
	if err != nil {
		return err
	}
	return s.printMove(reply, reply.GetOutcomes()...)
}

// reveal opens a cell as the session's player. The reply holds the whole game.
func (s *session) reveal(ctx context.Context, id string, cell cellArgs) (*pb.RevealResponse, error) {
	return s.client.Reveal(ctx, &pb.RevealRequest{GameId: id, Row: &cell.Row, Col: &cell.Col, Player: s.flags.Player, IncludeGame: true})
}

// play makes moves as the session's player. The reply holds the whole game.
func (s *session) play(ctx context.Context, id string, moves ...*pb.Move) (*pb.PlayResponse, error) {
	return s.client.Play(ctx, &pb.PlayRequest{GameId: id, Moves: moves, Player: s.flags.Player, IncludeGame: true})
}

func (s *session) printMove(reply gameReply, outcomes ...pb.Outcome) error {
	game := reply.GetGame()
	if why := draw.NoEffect(outcomes...); why != "" {
		defer note(why)
		return s.reply(reply, theme.Game(game, time.Now()))
	}
	return s.reply(reply, theme.Game(game, game.GetUpdateTime().AsTime())) // the server's clock is the one that counts
}
