package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A scratch game is one that a command makes for its own use and leaves no trace of.

// untilInterrupt turns a signal into a cancellation, for commands that have games
// to discard. The others are simply ended by it.
func untilInterrupt(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// newScratchGame starts a game that the caller will discard. An interrupt does not
// cut the call short at once, since that could lose the ID of a game that was made.
func (s *session) newScratchGame(ctx context.Context, request *pb.NewGameRequest) (*pb.NewGameResponse, error) {
	ctx, cancel := withGrace(ctx)
	defer cancel()
	return s.client.NewGame(ctx, request)
}

// discard deletes a scratch game, even after an interrupt.
func (s *session) discard(ctx context.Context, made *pb.NewGameResponse) {
	ctx, cancel := withGrace(ctx)
	defer cancel()
	if _, err := s.client.DeleteGame(ctx, &pb.DeleteGameRequest{OwnerId: made.GetOwnerId()}); err != nil {
		s.note("a scratch game is left to expire: " + s.flags.explain(err))
	}
}

// withGrace returns a context that ends a little later than ctx does.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	late, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(3*time.Second, cancel) })
	return late, func() {
		stop()
		cancel()
	}
}
