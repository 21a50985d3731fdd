package transport_test

import (
	"context"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"golang.org/x/net/http2"
	"google.golang.org/grpc"
	"google.golang.org/grpc/test/bufconn"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// onFakeClock runs a test whose time passes only while all of it waits. A socket
// would stop that clock, so its connection is a pipe.
func onFakeClock(t *testing.T, test func(*testing.T, servertest.Client)) {
	synctest.Test(t, func(t *testing.T) { test(t, servertest.Over(t, serveOnPipes(t)())) })
}

func serveOnPipes(t *testing.T, adjust ...func(*servertest.Config)) (dial func() *grpc.ClientConn) {
	listener := bufconn.Listen(1 << 16)
	servertest.Serve(t, servertest.OpenStore(t, vfs.NewMem()), listener, adjust...)
	return func() *grpc.ClientConn {
		return servertest.Dial(t, "pipe", grpc.WithStaticStreamWindowSize(64<<10),
			grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))
	}
}

func TestAQuietStreamGetsHeartbeats(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c servertest.Client) {
		id := c.NewLayout("EEM").GameId
		stream, _ := c.Follow(id, nil)
		<-time.After(10 * time.Second)
		c.Move(id, "flag 0,0")
		_, err := stream.Recv()
		servertest.Must(t, err)
		for range 2 {
			since := time.Now()
			message, err := stream.Recv()
			if quiet := time.Since(since); message.GetHeartbeat().GetVersion() != 1 || quiet != 15*time.Second {
				t.Errorf("got %v, %v after %v; want a heartbeat at version 1 after 15s", message, err, quiet)
			}
		}
	})
}

func TestAStreamThatTakesNothingIsCutOff(t *testing.T) {
	for pause, want := range map[time.Duration]string{25 * time.Second: "OK", 35 * time.Second: "Unavailable TRY_AGAIN"} {
		onFakeClock(t, func(t *testing.T, c servertest.Client) {
			id := c.New(&pb.NewGameRequest{Layout: servertest.CornerMine(1000)}).GameId
			stream, err := c.Watch(t.Context(), &pb.WatchRequest{GameId: id})
			servertest.Must(t, err)
			<-time.After(pause)
			c.Move(id, "resign")
			_, err = servertest.Drain(stream)
			servertest.WantVerdict(t, err, want)
		})
	}
}

func TestSlowReplaysShareTheServer(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c servertest.Client) {
		id := c.New(&pb.NewGameRequest{Layout: servertest.CornerMine(1000)}).GameId
		c.Move(id, strings.Repeat("flag 0,0; unmark 0,0; ", 4999)+"resign")
		began, got := time.Now(), make(chan int32)
		const readers = 8
		for range readers {
			stream, _ := c.Follow(id, new(int32(0)))
			go func() {
				var updates int32
				for message, err := stream.Recv(); err == nil; message, err = stream.Recv() {
					if message.GetUpdate().GetProgress().GetVersion() == updates+1 {
						updates++
					}
					<-time.After(time.Millisecond)
				}
				got <- updates
			}()
		}
		if waited := time.Since(began); waited > 5*time.Second {
			t.Errorf("the last snapshot came after %v, and a whole replay takes 10s", waited)
		}
		for range readers {
			if updates := <-got; updates != 9999 {
				t.Errorf("a reader got %d updates in order, want 9999", updates)
			}
		}
	})
}

func TestAMovePutsExpiryOff(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c servertest.Client) {
		id := c.NewLayout("EEM").GameId
		<-time.After(servertest.Retention - time.Second)
		c.Move(id, "flag 0,0")
		<-time.After(servertest.Retention - time.Second)
		c.Move(id, "flag 0,0") // changes nothing
		<-time.After(time.Second)
		_, err := c.GetGame(t.Context(), &pb.GetGameRequest{GameId: id})
		servertest.WantVerdict(t, err, "NotFound GAME_NOT_FOUND")
	})
}

// serveRawFrames returns a connection to a new server, for a test that speaks HTTP/2 itself.
func serveRawFrames(t *testing.T) (net.Conn, *http2.Framer) {
	listener := bufconn.Listen(1 << 16)
	servertest.Serve(t, servertest.OpenStore(t, vfs.NewMem()), listener)
	conn, err := listener.Dial()
	servertest.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	_, err = io.WriteString(conn, http2.ClientPreface)
	servertest.Must(t, err)
	framer := http2.NewFramer(conn, conn)
	servertest.Must(t, framer.WriteSettings())
	return conn, framer
}

// gRPC's own client pings at most every 10 s, so this one writes its frames itself.
func TestAClientMayPingAboutEveryFiveSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, framer := serveRawFrames(t)
		for range 10 {
			servertest.Must(t, framer.WritePing(false, [8]byte{}))
			for answered := false; !answered; {
				frame, err := framer.ReadFrame()
				servertest.Must(t, err)
				answered = frame.Header().Type == http2.FramePing
			}
			<-time.After(4 * time.Second)
		}
	})
}
