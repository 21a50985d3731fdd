package servertest

import (
	"context"
	"log/slog"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/api"
	"github.com/minesweeper/minesweeper/server/internal/games"
	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/store/pebblestore"
	"github.com/minesweeper/minesweeper/server/internal/transport"
)

// Retention is that of the games of [Serve].
const Retention = time.Hour

var quiet = slog.New(slog.DiscardHandler)

// Config holds the limits of a server of [Serve].
type Config struct {
	admission.Config
	MaxCells int
	// HTTP, if it is set, is served as well.
	HTTP net.Listener
	// Observe is given the server's controller.
	Observe func(*admission.Controller)
}

// Serve runs the service inside the test's process, for tests that need their own
// disk, clock or limits. It closes the store when it stops, at the test's end or before.
func Serve(tb testing.TB, s store.Store, listener net.Listener, adjust ...func(*Config)) (stop func()) {
	manager := games.NewManager(games.Config{
		Store: s, Retention: Retention, CacheSize: 16 << 20,
		Scheduler: api.Scheduler{}, OnCommit: func(int, time.Duration) {}, Log: quiet,
	})
	config := Config{
		Config:   admission.Config{Memory: 192 << 20, MaxCalls: 1000, MaxStreams: 1000, MaxConns: 1000, Log: quiet},
		MaxCells: 1_000_000,
		Observe:  func(*admission.Controller) {},
	}
	for _, change := range adjust {
		change(&config)
	}
	controller := admission.New(config.Config)
	config.Observe(controller)
	server := transport.NewServer(transport.Config{
		Service: api.NewService(manager, config.MaxCells), Admission: controller, Ping: s.Ping, Log: quiet,
	})
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- server.Serve(ctx, listener, config.HTTP, 0) }()
	stop = sync.OnceFunc(func() {
		cancel()
		Must(tb, <-served)
		manager.Close()
		Must(tb, s.Close())
	})
	tb.Cleanup(stop)
	return stop
}

// ServeInMemory is [Serve] with a store and an address of its own, which it returns.
func ServeInMemory(tb testing.TB, adjust ...func(*Config)) string {
	listener := Listen(tb, "127.0.0.1:0")
	Serve(tb, OpenStore(tb, vfs.NewMem()), listener, adjust...)
	return listener.Addr().String()
}

// OpenStore opens the embedded store at the root of a disk.
func OpenStore(tb testing.TB, disk vfs.FS) store.Store {
	s, err := pebblestore.Open(pebblestore.Options{FS: disk, Log: quiet})
	Must(tb, err)
	return s
}

// Listen listens on a TCP address.
func Listen(tb testing.TB, address string) net.Listener {
	listener, err := net.Listen("tcp", address)
	Must(tb, err)
	return listener
}
