package loadtest

import (
	"sync"
	"syscall"
	"testing"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// BenchmarkManyLargeGames makes one call on each of 1,000 games of 1000 x 1000, all at once
// and right after a start, so each needs a load. It reports the server's peak memory, with
// default flags, for a first reveal with include_game and then for GetGame.
func BenchmarkManyLargeGames(b *testing.B) {
	server := servertest.Start(b)
	c := connect(b, server)
	ids := make([]string, 1000)
	for i := range ids {
		ids[i] = c.New(&pb.NewGameRequest{Spec: largeSpec()}).GameId
	}
	atOnce := func(name string, call func(c servertest.Client, id string) error) {
		server.Stop(syscall.SIGTERM)
		server.Restart()
		c := connect(b, server)
		var callers sync.WaitGroup
		for _, id := range ids {
			callers.Go(func() {
				if err := call(c, id); err != nil {
					b.Error(err)
				}
			})
		}
		callers.Wait()
		_, peak := server.Memory()
		b.ReportMetric(peak/mebibyte, name+":peak-MiB")
	}
	atOnce("deal", func(c servertest.Client, id string) error {
		_, err := c.Play(b.Context(), &pb.PlayRequest{GameId: id, Moves: servertest.Moves("reveal 500,500"), IncludeGame: true})
		return err
	})
	atOnce("read", func(c servertest.Client, id string) error {
		_, err := c.GetGame(b.Context(), &pb.GetGameRequest{GameId: id})
		return err
	})
	b.ReportMetric(0, "ns/op")
}

func largeSpec() *pb.BoardSpec {
	return &pb.BoardSpec{Rows: new(int32(1000)), Cols: new(int32(1000)), Mines: new(int32(200_000))}
}
