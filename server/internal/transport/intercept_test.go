package transport_test

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"go.uber.org/goleak"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("os/signal.NotifyContext.func1")) // fuzzing leaves it
}

// hooked is a store that calls a function before each read.
type hooked struct {
	store.Store
	beforeRead func()
}

func (h hooked) Read(ctx context.Context, key store.Key, from int) ([]store.Entry, error) {
	h.beforeRead()
	return h.Store.Read(ctx, key, from)
}

func serveHooked(t *testing.T, beforeRead func(), adjust ...func(*servertest.Config)) string {
	listener := servertest.Listen(t, "127.0.0.1:0")
	servertest.Serve(t, hooked{servertest.OpenStore(t, vfs.NewMem()), beforeRead}, listener, adjust...)
	return listener.Addr().String()
}

// uncachedID is well formed, so a call with it reads the store.
var uncachedID = "g" + strings.Repeat("a", 26)

func TestAPanicCostsOnlyItsCall(t *testing.T) {
	c := servertest.Connect(t, serveHooked(t, func() { panic("a private detail") }))
	_, unaryErr := c.GetGame(t.Context(), &pb.GetGameRequest{GameId: uncachedID})
	stream, err := c.Watch(t.Context(), &pb.WatchRequest{GameId: uncachedID})
	servertest.Must(t, err)
	_, streamErr := stream.Recv()
	for _, err := range []error{unaryErr, streamErr} {
		if servertest.WantVerdict(t, err, "Internal SERVER_FAULT"); strings.Contains(err.Error(), "private") {
			t.Errorf("the cause reached the caller: %v", err)
		}
	}
	c.Move(c.NewLayout("EM").GameId, "resign")
}

func TestOverloadIsShedWithoutWaiting(t *testing.T) {
	reading, release := make(chan struct{}), make(chan struct{})
	conn := servertest.Dial(t, serveHooked(t, func() { close(reading); <-release }, func(c *servertest.Config) { c.MaxCalls = 1 }))
	c := servertest.Over(t, conn)
	id := c.NewLayout("EM").GameId

	var slow sync.WaitGroup
	slow.Go(func() {
		_, err := c.GetGame(t.Context(), &pb.GetGameRequest{GameId: uncachedID})
		servertest.WantVerdict(t, err, "NotFound GAME_NOT_FOUND")
	})
	<-reading
	_, err := c.GetGame(t.Context(), &pb.GetGameRequest{GameId: id})
	servertest.WantVerdict(t, err, "Unavailable TRY_AGAIN")
	c.Follow(id, nil) // streams have a limit of their own
	_, err = healthpb.NewHealthClient(conn).Check(t.Context(), &healthpb.HealthCheckRequest{})
	servertest.WantVerdict(t, err, "OK")

	close(release)
	slow.Wait()
	c.Get(id)
}
