package transport_test

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/wrapperspb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// begin sends only the headers of a call.
func begin(ctx context.Context, t *testing.T, conn *grpc.ClientConn, method string, options ...grpc.CallOption) grpc.ClientStream {
	t.Helper()
	call, err := conn.NewStream(ctx, &grpc.StreamDesc{}, method, options...)
	servertest.Must(t, err)
	return call
}

// wantEnd wants a call to fail with a code and a reason, and its trailer to agree.
func wantEnd(t *testing.T, call grpc.ClientStream, code, reason string) {
	t.Helper()
	servertest.WantVerdict(t, call.RecvMsg(&pb.WatchResponse{}), code+" "+reason)
	if got := call.Trailer().Get("minesweeper-reason"); len(got) != 1 || got[0] != reason {
		t.Errorf("the trailer is %q, want %s", got, reason)
	}
}

func TestACallIsRefusedUnread(t *testing.T) {
	file := filepath.Join(t.TempDir(), "tokens")
	servertest.Must(t, os.WriteFile(file, []byte("secret"), 0o600))
	tokens, err := admission.LoadTokens(file)
	servertest.Must(t, err)
	conn := servertest.Dial(t, servertest.ServeInMemory(t, func(c *servertest.Config) { c.Tokens = tokens }))
	for _, method := range pb.MinesweeperService_ServiceDesc.Methods {
		wantEnd(t, begin(t.Context(), t, conn, "/minesweeper.v1.MinesweeperService/"+method.MethodName), "Unauthenticated", "BAD_TOKEN")
	}
	for _, method := range pb.MinesweeperService_ServiceDesc.Streams {
		wantEnd(t, begin(t.Context(), t, conn, "/minesweeper.v1.MinesweeperService/"+method.StreamName), "Unauthenticated", "BAD_TOKEN")
	}
}

func TestARequestThatDoesNotArriveIsEndedAndHoldsNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := serveOnPipes(t, func(c *servertest.Config) { c.MaxCalls, c.MaxStreams = 1, 1 })()
		began := time.Now()
		var calls []grpc.ClientStream
		for range 10 {
			for _, method := range []string{healthpb.Health_Check_FullMethodName, pb.MinesweeperService_Play_FullMethodName, pb.MinesweeperService_Watch_FullMethodName} {
				calls = append(calls, begin(t.Context(), t, conn, method))
			}
		}
		synctest.Wait()
		c := servertest.Over(t, conn)
		c.Follow(c.NewLayout("EM").GameId, nil)
		if waited := time.Since(began); waited > time.Second {
			t.Errorf("calls on the same connection took %v", waited)
		}
		for _, call := range calls {
			wantEnd(t, call, "Unavailable", "TRY_AGAIN")
		}
		if waited := time.Since(began); waited.Truncate(time.Second) != admission.RequestTimeout {
			t.Errorf("they ended after %v, want %v", waited, admission.RequestTimeout)
		}
	})
}

func TestAnHTTPRequestMayWaitLongToBeRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener := bufconn.Listen(1 << 16)
		slow := hooked{Store: servertest.OpenStore(t, vfs.NewMem()), beforeRead: func() { <-time.After(2 * time.Second) }}
		servertest.Serve(t, slow, bufconn.Listen(1), func(c *servertest.Config) { c.HTTP, c.Memory = listener, 16<<20 })
		c := servertest.Over(t, servertest.Dial(t, "pipe",
			grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) })))
		large := &pb.GetGameRequest{GameId: uncachedID}
		large.ProtoReflect().SetUnknown(protowire.AppendBytes(protowire.AppendTag(nil, 999, protowire.BytesType), make([]byte, 2<<20)))

		began := time.Now()
		var calls sync.WaitGroup
		for range 20 {
			calls.Go(func() {
				_, err := c.GetGame(t.Context(), large)
				servertest.WantVerdict(t, err, "NotFound GAME_NOT_FOUND")
			})
			synctest.Wait()
		}
		calls.Wait()
		if took := time.Since(began); took < 3*admission.RequestTimeout/2 {
			t.Errorf("the last request waited only %v", took)
		}
	})
}

func TestAMalformedRequestBlamesTheCaller(t *testing.T) {
	conn := servertest.Dial(t, servertest.ServeInMemory(t))
	notUTF8 := wrapperspb.Bytes([]byte{0xff}) // its field has the number of game_id
	err := conn.Invoke(t.Context(), pb.MinesweeperService_GetGame_FullMethodName, notUTF8, &pb.GetGameResponse{})
	servertest.WantVerdict(t, err, "InvalidArgument INVALID_FIELD request")
}

func TestOneConnectionCarriesEveryStream(t *testing.T) {
	const streams = 3000
	c := servertest.Connect(t, servertest.ServeInMemory(t, func(c *servertest.Config) { c.MaxStreams = 2 * streams }))
	request := &pb.WatchRequest{GameId: c.NewLayout("EM").GameId}
	errs := make(chan error)
	for range streams {
		go func() {
			stream, err := c.Watch(t.Context(), request)
			if err == nil {
				_, err = stream.Recv()
			}
			errs <- err
		}()
	}
	for range streams {
		servertest.WantVerdict(t, <-errs, "OK")
	}
}

// observed returns an option, and a function that gives the figures of the server that has it.
func observed() (option func(*servertest.Config), stats func() admission.Stats) {
	var controller *admission.Controller
	option = func(c *servertest.Config) { c.Observe = func(made *admission.Controller) { controller = made } }
	return option, func() admission.Stats { return controller.Stats() }
}

func TestLargeHeadersAreCharged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		observe, stats := observed()
		conn := serveOnPipes(t, observe)()
		begin(metadata.AppendToOutgoingContext(t.Context(), "large", strings.Repeat("x", 30_000)), t, conn, pb.MinesweeperService_Play_FullMethodName)
		synctest.Wait()
		if held := stats().Bytes; held < 30_000 || held > 32_000 {
			t.Errorf("they are charged as %d bytes", held)
		}
	})
}

// A countingConn counts what has been written to it.
type countingConn struct {
	net.Conn
	written *atomic.Int64
}

func (c countingConn) Write(data []byte) (int, error) {
	n, err := c.Conn.Write(data)
	c.written.Add(int64(n))
	return n, err
}

func TestLargeRequestsAreReadAFewAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener := bufconn.Listen(1 << 16)
		servertest.Serve(t, servertest.OpenStore(t, vfs.NewMem()), listener)
		var written atomic.Int64
		conn := servertest.Dial(t, "pipe", grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			conn, err := listener.DialContext(ctx)
			return countingConn{conn, &written}, err
		}))
		large := &pb.NewGameRequest{}
		large.ProtoReflect().SetUnknown(protowire.AppendBytes(protowire.AppendTag(nil, 999, protowire.BytesType), make([]byte, 4_000_000)))
		var calls []grpc.ClientStream
		for range 12 { // none ends its request yet
			call, err := conn.NewStream(t.Context(), &grpc.StreamDesc{ClientStreams: true}, pb.MinesweeperService_NewGame_FullMethodName)
			servertest.Must(t, err)
			servertest.Must(t, call.SendMsg(large))
			calls = append(calls, call)
		}
		synctest.Wait()
		if got := written.Load(); got < 20_000_000 || got > 25<<20 {
			t.Errorf("the server took %d bytes, want about an eighth of its 192 MiB", got)
		}
		for _, call := range calls {
			servertest.Must(t, call.CloseSend())
		}
		for _, call := range calls {
			servertest.Must(t, call.RecvMsg(&pb.NewGameResponse{}))
		}
	})
}
