// Package overload puts heavy and careless callers on a server process, beside ordinary
// ones. Tests run its cases small, and a benchmark at their full size.
package overload

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// Case is one kind of load.
type Case struct {
	Name string
	// Calls is the full size, and FewCalls is still many times a small bound.
	Calls, FewCalls int
	Connections     int
	// MustServe tells that every call must succeed.
	MustServe bool
	// OnlyHTTP and OnlyGRPC mark a load that the other listener cannot take.
	OnlyHTTP, OnlyGRPC bool

	// call makes one call, or begins one that it leaves unfinished or repeats.
	call func(*load, *grpc.ClientConn) error
	// prepare makes the game that the calls name, if that is not a large one.
	prepare func(*load, servertest.Client) string
	dial    []grpc.DialOption
	// atOnce limits the calls under way, if it is set.
	atOnce int
	// behindProxy puts the ordinary callers on the load's own connection.
	behindProxy bool
	// fillsConnections sets --max-connections below Calls, as few hosts let a test open 50,000.
	fillsConnections bool
}

// Options is how to run a case.
type Options struct {
	Calls int
	// HTTP aims the load and the ordinary callers at the HTTP listener. Most loads speak
	// gRPC's framing there, which the same handlers serve.
	HTTP bool
	// Linger is how long the ordinary callers go on once all calls are made.
	Linger time.Duration
	Flags  []string
}

// Result is what a case did to the server and the ordinary callers.
type Result struct {
	PeakBytes float64
	// Connections and Streams are how many were open at the end.
	Connections, Streams float64
	MoveP99              time.Duration
	// SlowestSolve is that of a small Analyze or a no-guess expert NewGame.
	SlowestSolve time.Duration
	// Newcomer is how long it took at the end to connect and get another game's snapshot.
	Newcomer time.Duration
}

// A load is what the calls of a case share.
type load struct {
	tb testing.TB
	// anonymous carries no token, and authorized does.
	anonymous, authorized context.Context
	address, game         string
	afterCalls            func() // may be nil
	running               sync.WaitGroup
}

// repeat makes a call again and again, until the load ends.
func (l *load) repeat(call func()) {
	l.running.Go(func() {
		for l.anonymous.Err() == nil {
			call()
		}
	})
}

// Run runs a case on a server of its own, with tokens and public play. It fails if a call of
// the ordinary callers does, or if SIGTERM does not stop the server under the load.
func (c Case) Run(tb testing.TB, options Options) (result Result) {
	const token = "overload"
	tokens := filepath.Join(tb.TempDir(), "tokens")
	servertest.Must(tb, os.WriteFile(tokens, []byte(token), 0o600))
	httpAddress := servertest.FreeAddress(tb)
	flags := []string{"--token-file", tokens, "--public-play", "--http-listen", httpAddress, "--metrics-listen", "127.0.0.1:0", "--shutdown-timeout", "200ms"}
	if c.fillsConnections {
		flags = append(flags, "--max-connections", strconv.Itoa(options.Calls/2))
	}
	server := servertest.Start(tb, append(flags, options.Flags...)...)
	address, connect := server.Addr, func() servertest.Client { return servertest.Connect(tb, server.Addr) }
	if options.HTTP {
		address, connect = httpAddress, func() servertest.Client { return servertest.ConnectHTTP(tb, httpAddress) }
	}

	ctx, cancel := context.WithCancel(tb.Context())
	l := &load{tb: tb, address: address, anonymous: ctx, authorized: metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)}
	defer l.running.Wait()
	defer cancel()
	conns, client := c.connect(l), connect()
	if c.behindProxy {
		client = servertest.Over(tb, conns[0])
	}
	if c.prepare == nil {
		c.prepare = largeGame
	}
	l.game = c.prepare(l, client)

	others := startOthers(l, client)
	if err := c.makeCalls(l, conns, options.Calls); c.MustServe && err != nil {
		tb.Errorf("a call of the load failed: %v", err)
	}
	if l.afterCalls != nil {
		l.afterCalls()
	}
	time.Sleep(options.Linger)
	result.Newcomer = others.timeNewcomer(connect())
	result.MoveP99, result.SlowestSolve = others.stop()

	result.Connections, result.Streams = server.Metric("minesweeper_connections"), server.Metric("minesweeper_watchers")
	_, result.PeakBytes = server.Memory()
	server.Stop(syscall.SIGTERM)
	return result
}

func (c Case) connect(l *load) []*grpc.ClientConn {
	conns := make([]*grpc.ClientConn, max(1, c.Connections))
	options := append([]grpc.DialOption{grpc.WithStaticStreamWindowSize(64 << 10), grpc.WithStaticConnWindowSize(4 << 20)}, c.dial...)
	for i := range conns {
		conns[i] = servertest.Dial(l.tb, l.address, options...)
	}
	return conns
}

// makeCalls returns one of the calls' errors.
func (c Case) makeCalls(l *load, conns []*grpc.ClientConn, calls int) error {
	callers := calls
	if c.atOnce > 0 {
		callers = min(c.atOnce, calls)
	}
	errs := make(chan error, 1)
	var calling sync.WaitGroup
	for caller := range callers {
		calling.Go(func() {
			for i := caller; i < calls; i += callers {
				runtime.Gosched() // the ordinary callers share this process, and must not wait for its time slices
				if err := c.call(l, conns[i%len(conns)]); err != nil {
					select {
					case errs <- fmt.Errorf("call %d: %w", i, err):
					default:
					}
				}
			}
		})
	}
	calling.Wait()
	close(errs)
	return <-errs
}

func (l *load) newGame(client servertest.Client, request *pb.NewGameRequest) (id string) {
	made, err := client.NewGame(l.authorized, request)
	servertest.Must(l.tb, err)
	return made.GameId
}
