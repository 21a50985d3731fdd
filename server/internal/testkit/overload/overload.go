// Package overload puts heavy and careless callers on a server process, beside an
// ordinary player. Tests run its cases small, and a benchmark at their full size.
package overload

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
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

	// call makes one call, or begins one that it leaves unfinished.
	call func(*load, *grpc.ClientConn) error
	dial []grpc.DialOption
	// atOnce limits the calls under way, if it is set.
	atOnce int
}

// Options is how to run a case.
type Options struct {
	Calls int
	// HTTP aims the load and the player at the HTTP listener. The load speaks gRPC's
	// framing there, which the same handlers serve.
	HTTP bool
	// Solve makes the player ask for small solves, as well as move.
	Solve bool
	// Linger is how long the player goes on once all calls are made.
	Linger time.Duration
	Flags  []string
}

// Result is what a case did to the server and the player.
type Result struct {
	PeakBytes                 float64
	SlowestMove, SlowestSolve time.Duration
}

// A load is what the calls of a case share.
type load struct {
	// anonymous carries no token, and authorized does.
	anonymous, authorized context.Context
	largeGame             string
	running               sync.WaitGroup
}

// Run runs a case on a server of its own, with tokens on. It fails if one of the
// player's calls does, or if SIGTERM does not stop the server under the load.
func (c Case) Run(tb testing.TB, options Options) Result {
	const token = "overload"
	tokens := filepath.Join(tb.TempDir(), "tokens")
	servertest.Must(tb, os.WriteFile(tokens, []byte(token), 0o600))
	httpAddress := servertest.FreeAddress(tb)
	flags := []string{"--token-file", tokens, "--http-listen", httpAddress, "--shutdown-timeout", "1s"}
	server := servertest.Start(tb, append(flags, options.Flags...)...)
	address, player := server.Addr, servertest.Connect(tb, server.Addr)
	if options.HTTP {
		address, player = httpAddress, servertest.ConnectHTTP(tb, httpAddress)
	}

	ctx, cancel := context.WithCancel(tb.Context())
	l := &load{anonymous: ctx, authorized: metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)}
	defer l.running.Wait()
	defer cancel()
	made, err := player.NewGame(l.authorized, &pb.NewGameRequest{Spec: largeSpec()})
	servertest.Must(tb, err)
	l.largeGame = made.GameId

	playing, stopPlaying := context.WithCancel(ctx)
	var (
		result            Result
		beside            sync.WaitGroup
		moveErr, solveErr error
	)
	move := mover(l.authorized, tb, player)
	beside.Go(func() { result.SlowestMove, moveErr = slowest(playing, move) })
	if options.Solve {
		beside.Go(func() { result.SlowestSolve, solveErr = slowest(playing, solver(l.authorized, player)) })
	}
	callErr := c.makeCalls(tb, l, address, options.Calls)
	time.AfterFunc(options.Linger, stopPlaying)
	beside.Wait()

	if moveErr != nil || solveErr != nil {
		tb.Errorf("the player's moves ended with %v, and its solves with %v", moveErr, solveErr)
	}
	if c.MustServe && callErr != nil {
		tb.Errorf("a call of the load failed: %v", callErr)
	}
	_, result.PeakBytes = server.Memory()
	server.Stop(syscall.SIGTERM)
	return result
}

// makeCalls returns one of the calls' errors.
func (c Case) makeCalls(tb testing.TB, l *load, address string, calls int) error {
	conns := make([]*grpc.ClientConn, max(1, c.Connections))
	options := append([]grpc.DialOption{grpc.WithStaticStreamWindowSize(64 << 10), grpc.WithStaticConnWindowSize(4 << 20)}, c.dial...)
	for i := range conns {
		conns[i] = servertest.Dial(tb, address, options...)
	}
	callers := calls
	if c.atOnce > 0 {
		callers = min(c.atOnce, calls)
	}
	errs := make(chan error, 1)
	var calling sync.WaitGroup
	for caller := range callers {
		calling.Go(func() {
			for i := caller; i < calls; i += callers {
				if err := c.call(l, conns[i%len(conns)]); err != nil {
					select {
					case errs <- err:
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

// slowest repeats a call, as a quick person would, until ctx ends.
func slowest(ctx context.Context, call func() error) (longest time.Duration, err error) {
	pace := time.Tick(20 * time.Millisecond)
	for ctx.Err() == nil {
		began := time.Now()
		if err := call(); err != nil {
			return longest, err
		}
		longest = max(longest, time.Since(began))
		<-pace
	}
	return longest, nil
}

// mover returns a function that makes the next move of an expert game.
func mover(ctx context.Context, tb testing.TB, player servertest.Client) func() error {
	made, err := player.NewGame(ctx, &pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}})
	servertest.Must(tb, err)
	version := int32(0)
	return func() error {
		moves := servertest.Moves([]string{"flag 0,0", "unmark 0,0"}[version%2])
		reply, err := player.Play(ctx, &pb.PlayRequest{GameId: made.GameId, Moves: moves})
		version++
		if err == nil && reply.Update.Progress.GetVersion() != version {
			return fmt.Errorf("a move made version %d, not %d", reply.Update.Progress.GetVersion(), version)
		}
		return err
	}
}

func solver(ctx context.Context, player servertest.Client) func() error {
	return func() error {
		_, err := player.Analyze(ctx, &pb.AnalyzeRequest{Board: []string{"1E", "EE"}, Mines: new(int32(1))})
		return err
	}
}
