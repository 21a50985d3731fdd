package servertest

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// PlayPastStalledWatchers puts watchers that never read on a 1000 x 1000 game, each
// from a version of its own, so that no two share a snapshot. It wants moves and a
// reading watcher to carry on, and, after linger, SIGTERM to end the server. It
// returns the server's peak memory, and the wait of a watcher that came last.
func PlayPastStalledWatchers(tb testing.TB, server *Server, watchers int, linger func()) (peak float64, wait time.Duration) {
	c := Connect(tb, server.Addr)
	id := c.New(&pb.NewGameRequest{Layout: CornerMine(1000)}).GameId
	reading, _ := c.Follow(id, nil)
	move := func(moves string) {
		version := c.Move(id, moves).Update.Progress.GetVersion()
		for message := (&pb.WatchResponse{}); message.GetUpdate().GetProgress().GetVersion() != version; {
			Must(tb, reading.RecvMsg(message))
		}
	}

	const perConnection = 50
	var stalled Client
	for i := range watchers {
		if i%perConnection == 0 { // a snapshot is 16 times this window
			stalled = Over(tb, Dial(tb, server.Addr, grpc.WithStaticStreamWindowSize(64<<10)))
		}
		_, err := stalled.Watch(tb.Context(), &pb.WatchRequest{GameId: id, FromVersion: new(int32(i))})
		Must(tb, err)
		move(fmt.Sprintf("flag %d,%d", i/500, i%500))
	}
	move("reveal 500,500") // a patch of the whole board
	began := time.Now()
	late, _ := c.Follow(id, nil)
	wait = time.Since(began)
	move("flag 999,999")
	_, err := late.Recv()
	Must(tb, err)

	linger()
	_, peak = server.Memory()
	server.Stop(syscall.SIGTERM)
	_, err = Drain(reading)
	WantVerdict(tb, err, "Unavailable TRY_AGAIN")
	return peak, wait
}
