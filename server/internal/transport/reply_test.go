package transport_test

import (
	"bytes"
	"context"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"
	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/test/bufconn"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestUnreadRepliesStayCharged(t *testing.T) {
	read := func(call grpc.ClientStream, _ context.CancelFunc, _ *grpc.ClientConn) {
		_ = call.RecvMsg(&pb.GetGameResponse{})
	}
	cancel := func(_ grpc.ClientStream, cancel context.CancelFunc, _ *grpc.ClientConn) { cancel() }
	hangUp := func(_ grpc.ClientStream, _ context.CancelFunc, conn *grpc.ClientConn) { _ = conn.Close() }
	for _, compressor := range []string{"identity", gzip.Name} {
		for _, end := range []func(grpc.ClientStream, context.CancelFunc, *grpc.ClientConn){read, cancel, hangUp} {
			synctest.Test(t, func(t *testing.T) {
				observe, stats := observed()
				conn := serveOnPipes(t, observe)()
				id := servertest.Over(t, conn).New(&pb.NewGameRequest{Layout: servertest.CornerMine(1000)}).GameId
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				call := begin(ctx, t, conn, pb.MinesweeperService_GetGame_FullMethodName, grpc.UseCompressor(compressor))
				servertest.Must(t, call.SendMsg(&pb.GetGameRequest{GameId: id}))
				synctest.Wait()
				if held := stats().Bytes; held < 1_000_000 || held > 1_100_000 {
					t.Errorf("%s: an unread board is charged as %d bytes", compressor, held)
				}
				end(call, cancel, conn)
				<-time.After(time.Second) // on the fake clock, for a sweep
				if held := stats().Bytes; held != 0 {
					t.Errorf("%s: %d bytes stay charged", compressor, held)
				}
			})
		}
	}
}

// A slowConn reads 10,000 bytes a second.
type slowConn struct {
	net.Conn
}

func (c slowConn) Read(buffer []byte) (int, error) {
	<-time.After(100 * time.Millisecond)
	return c.Conn.Read(buffer[:min(len(buffer), 1000)])
}

func TestASlowReaderIsNotCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener := bufconn.Listen(1 << 20)
		servertest.Serve(t, servertest.OpenStore(t, vfs.NewMem()), listener)
		conn := servertest.Dial(t, "pipe", grpc.WithStaticStreamWindowSize(64<<10), grpc.WithStaticConnWindowSize(64<<10),
			grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
				conn, err := listener.DialContext(ctx)
				return slowConn{conn}, err
			}))
		c := servertest.Over(t, conn)
		id := c.New(&pb.NewGameRequest{Layout: servertest.CornerMine(1000)}).GameId
		began := time.Now()
		stream, _ := c.Follow(id, nil)
		if took := time.Since(began); took < 2*admission.StallTimeout {
			t.Fatalf("the snapshot took only %v", took)
		}
		c.Move(id, "flag 0,0")
		_, err := stream.Recv()
		servertest.Must(t, err)

		servertest.Must(t, conn.Close())
		<-time.After(time.Second) // on the fake clock, for the last read
	})
}

func TestCancelledCallsLeaveNothingCharged(t *testing.T) {
	observe, stats := observed()
	c := servertest.Connect(t, servertest.ServeInMemory(t, observe))
	request := &pb.GetGameRequest{GameId: c.NewLayout("EM").GameId}
	charged := metadata.AppendToOutgoingContext(t.Context(), "large", strings.Repeat("x", 5000))
	var callers sync.WaitGroup
	for range 16 {
		callers.Go(func() {
			for i := range 500 {
				ctx, cancel := context.WithCancel(charged)
				time.AfterFunc(time.Duration(i)*2*time.Microsecond, cancel)
				_, _ = c.GetGame(ctx, request)
			}
		})
	}
	callers.Wait()
	servertest.Eventually(t, "nothing is charged", func() bool { return stats().Bytes == 0 })
}

func TestACallerThatReadsNothingIsNotHeard(t *testing.T) {
	t.Parallel()
	conn, framer := serveRawFrames(t)
	var block bytes.Buffer
	headers := hpack.NewEncoder(&block)
	for call := range uint32(100_000) {
		block.Reset()
		for _, field := range [][2]string{{":method", "POST"}, {":path", "/no/method"}, {":authority", "test"}, {"content-type", "application/grpc"}} {
			servertest.Must(t, headers.WriteField(hpack.HeaderField{Name: field[0], Value: field[1]}))
		}
		servertest.Must(t, conn.SetWriteDeadline(time.Now().Add(500*time.Millisecond)))
		if framer.WriteHeaders(http2.HeadersFrameParam{StreamID: 2*call + 1, BlockFragment: block.Bytes(), EndHeaders: true, EndStream: true}) != nil {
			return
		}
	}
	t.Error("the server took every call, and has queued their refusals")
}
