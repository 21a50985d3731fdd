package loadtest

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// BenchmarkFanOut counts the updates that reach a game's watchers while one player
// moves as fast as it can. Bare streams send an encoded message for each move.
func BenchmarkFanOut(b *testing.B) {
	for _, batch := range []int{1, 100} {
		b.Run(fmt.Sprint("batch-", batch), func(b *testing.B) {
			compare(b, "updates/s", fanOut(b, "bare", batch, startNoop(b)), fanOut(b, "game", batch, servertest.Start(b)))("game", "bare")
		})
	}
}

func fanOut(b *testing.B, name string, batch int, server *servertest.Server) contender {
	const watchers, updates = 1000, 500
	c, player := connect(b, server), servertest.Connect(b, server.Addr)
	moves := slices.Repeat(servertest.Moves("flag 0,0; unmark 0,0"), updates/2)
	return contender{name, func() float64 {
		id := c.New(&pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}}).GameId
		ctx, leave := context.WithCancel(b.Context())
		defer leave()
		var reading sync.WaitGroup
		for range watchers {
			stream, err := c.Watch(ctx, &pb.WatchRequest{GameId: id})
			servertest.Must(b, err)
			servertest.Must(b, stream.RecvMsg(&pb.WatchResponse{}))
			reading.Go(func() { receive(b, stream, updates) })
		}
		began := time.Now()
		for some := range slices.Chunk(moves, batch) {
			_, err := player.Play(ctx, &pb.PlayRequest{GameId: id, Moves: some})
			servertest.Must(b, err)
		}
		reading.Wait()
		return watchers * updates / time.Since(began).Seconds()
	}}
}

func receive(b *testing.B, stream servertest.Stream, updates int) {
	for updates > 0 {
		message, err := stream.Recv()
		if err != nil {
			b.Error(err)
			return
		}
		if message.GetUpdate() != nil {
			updates--
		}
	}
}
