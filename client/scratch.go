package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// untilInterrupt turns a signal into a cancellation, for commands that have games
// to delete. The others are simply ended by it.
func untilInterrupt(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// withScratchGame starts a game, uses it and deletes it. The first and the last call
// outlast an interrupt for a moment, so that it leaves no game behind.
func (s *session) withScratchGame(ctx context.Context, request *pb.NewGameRequest, use func(*pb.NewGameResponse) error) error {
	late, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(3*time.Second, cancel) })
	defer stop()
	made, err := s.client.NewGame(late, request)
	if err != nil {
		return err
	}
	err = use(made)
	if _, err := s.client.DeleteGame(late, &pb.DeleteGameRequest{OwnerId: made.GetOwnerId()}); err != nil {
		note("a scratch game is left to expire: " + s.flags.explain(err))
	}
	return err
}
