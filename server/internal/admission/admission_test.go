package admission

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const mebibyte = 1 << 20

// A rig is a controller of four cores and 64 MiB, on a fake clock, whose one token is "secret".
type rig struct {
	*Controller
	t         *testing.T
	tokenFile string
}

func onRig(t *testing.T, test func(rig), adjust ...func(*Config)) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "tokens")
	must(t, os.WriteFile(file, []byte("secret"), 0o600))
	synctest.Test(t, func(t *testing.T) {
		tokens, err := LoadTokens(file)
		must(t, err)
		config := Config{Memory: 64 * mebibyte, MaxCalls: 100, MaxStreams: 100, MaxConns: 1000, Tokens: tokens, Log: slog.New(slog.DiscardHandler)}
		for _, change := range adjust {
			change(&config)
		}
		c := New(config)
		c.cores = 4
		c.server, c.public = newAccounts(config, c.cores)
		go c.Run(t.Context())
		test(rig{Controller: c, t: t, tokenFile: file})
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](r rig, what string, got, want T) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

type testConn struct {
	*Conn
	rig    rig
	closed atomic.Bool
}

func (c *testConn) Close() error {
	c.closed.Store(true)
	return nil
}

func (r rig) open() *testConn {
	conn := &testConn{rig: r}
	var err error
	conn.Conn, err = r.Open(conn)
	must(r.t, err)
	return conn
}

type testCall struct {
	*Call
	ctx          context.Context
	cancel       context.CancelCauseFunc
	writeAborted atomic.Bool
}

func (c *testCall) Cancel(cause error, abortWrite bool) {
	c.writeAborted.Store(abortWrite)
	c.cancel(cause)
}

var (
	backend     = Header{Authorization: []string{"Bearer secret"}}
	backendSees = Header{Authorization: backend.Authorization, Method: Method{Stream: true}}
	simulation  = Header{Authorization: backend.Authorization, Method: Method{Stream: true, ClientStream: true, LongLived: true}}
	player      = Header{Method: Method{Public: true}}
	spectator   = Header{Method: Method{Public: true, Stream: true}}
)

func (c *testConn) begin(header Header) *testCall {
	call := &testCall{}
	ctx, cancel := context.WithCancelCause(c.rig.t.Context())
	call.cancel = cancel
	call.ctx, call.Call = c.Begin(ctx, header, call)
	return call
}

// tryCall returns nil if the call is refused.
func (c *testConn) tryCall(header Header, game string) *testCall {
	call := c.begin(header)
	if call.Received(0, game) != nil {
		call.End()
		return nil
	}
	return call
}

func (c *testConn) call(header Header, game string) *testCall {
	c.rig.t.Helper()
	call := c.tryCall(header, game)
	if call == nil {
		c.rig.t.Fatal("a call was refused")
	}
	return call
}

// fill makes calls until one is refused, and counts them.
func (c *testConn) fill(header Header, game string) (count int) {
	for c.tryCall(header, game) != nil {
		count++
	}
	return count
}

// A job is one Do on a goroutine of its own, whose work lasts until it is finished.
type job struct {
	began  atomic.Bool
	finish context.CancelFunc
	err    chan error
}

func (c *testCall) start(cost Cost) *job {
	working, finish := context.WithCancel(c.ctx)
	j := &job{finish: finish, err: make(chan error, 1)}
	go func() {
		j.err <- Do(c.ctx, cost, func() error {
			j.began.Store(true)
			<-working.Done()
			return nil
		})
	}()
	synctest.Wait()
	return j
}

// keep reports whether the call got memory to keep at once.
func (c *testCall) keep(bytes int) bool {
	j := c.start(Cost{Kept: bytes})
	j.finish()
	synctest.Wait()
	return j.began.Load()
}

func (c *testCall) leaveUnread(bytes int) {
	c.keep(bytes)
	c.Queued(bytes)
	c.End()
}

var (
	long  = Cost{Temporary: 2 * mebibyte}
	short = Cost{Spare: mebibyte}
)

// running starts count jobs, each in a call of its own, and counts those that begin.
func (c *testConn) running(count int, header Header, cost Cost) (began int) {
	for i := range count {
		if c.call(header, fmt.Sprint(i)).start(cost).began.Load() {
			began++
		}
	}
	return began
}

func TestCallsWithoutATokenShareHalf(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		want(r, "slots", conn.running(4, player, long), 2)
		want(r, "watches of one game", conn.fill(spectator, "first"), 10)
		want(r, "watches of that game, on another connection", r.open().fill(spectator, "first"), 0)
		streams := 10
		for game := range 100 {
			streams += conn.fill(spectator, fmt.Sprint(game))
		}
		want(r, "watches of any number of games", streams, 50)
		want(r, "watches with a token", conn.fill(backendSees, "first"), 50)
		want(r, "slots with a token", conn.running(4, backend, long), 2)
	})
}

func TestACallerAloneGetsEverything(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		want(r, "watches", conn.fill(backendSees, "game"), 100)
		call, began := conn.call(backend, ""), 0
		for range 5 {
			if call.start(Cost{Kept: 8 * mebibyte}).began.Load() {
				began++
			}
		}
		want(r, "slots of one call", began, 4)
		want(r, "what it keeps", r.Stats().Bytes, 8*mebibyte)
	})
}

func TestOneGamesCallsLeaveRoomForOthers(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		want(r, "calls on one game", conn.fill(backend, "busy"), 95)
		conn.call(backend, "other")
	})
}

func TestLongWorkLeavesACoreWhileThereAreShortCalls(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		conn.call(backend, "game").End()
		want(r, "long slots", conn.running(4, backend, long), 3)
		passing := conn.call(backend, "").start(short)
		want(r, "short work runs", passing.began.Load(), true)
		passing.finish()
		pass(patience + 2*sweepInterval)
		want(r, "work that waits a while later", r.Stats().Waiting, 0)
	})
}

func TestShortWorkGoesFirstAndNothingStarves(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		conn.running(3, backend, long)
		last := conn.call(backend, "").start(long)
		var (
			mu    sync.Mutex
			order []string
		)
		queue := func(name string, call *testCall, cost Cost) {
			go func() {
				_ = Do(call.ctx, cost, func() error {
					mu.Lock()
					defer mu.Unlock()
					order = append(order, name)
					return nil
				})
			}()
			synctest.Wait()
		}
		used := conn.call(backend, "")
		used.cpuTime = time.Second
		queue("has run long", used, short)
		queue("public and long", conn.call(player, "a"), long)
		queue("larger", conn.call(backend, ""), Cost{Temporary: 3 * mebibyte})
		queue("long", conn.call(backend, ""), long)
		queue("public", conn.call(player, "b"), short)
		for range 7 {
			queue("short", conn.call(backend, ""), short)
		}
		last.finish()
		synctest.Wait()
		wanted := append(slices.Repeat([]string{"short"}, 7), "has run long", "public", "long", "larger", "public and long")
		want(r, "the order", fmt.Sprint(order), fmt.Sprint(wanted))
	})
}

func TestWaitingWorkKeepsNoMoveOut(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		refused := 0
		for i := range 200 {
			call := conn.call(backend, fmt.Sprint(i))
			if j := call.start(long); len(j.err) > 0 && errors.Is(<-j.err, ErrOverloaded) {
				refused++
				call.End()
			}
		}
		want(r, "refused", refused, 149)
		want(r, "short work is refused", len(conn.call(backend, "").start(short).err), 0)
	})
}

func TestLongLivedWorkIsRefusedAtItsShareAndCostsNoConnection(t *testing.T) {
	onRig(t, func(r rig) {
		proxy := r.open()
		for range 2 {
			call := proxy.call(simulation, "")
			want(r, "a simulation fits", call.keep(10*mebibyte), true)
			call.Queued(3 * mebibyte)
		}
		third := r.open().call(simulation, "").start(Cost{Kept: 10 * mebibyte})
		want(r, "a reply fits", proxy.call(backend, "game").keep(8*mebibyte), true)
		pass(2 * patience)
		want(r, "the third is refused", errors.Is(<-third.err, ErrOverloaded), true)
		want(r, "the connection is closed", proxy.closed.Load(), false)
	})
}

func TestUnreadRepliesCostAConnectionOnlyWhenOthersLackTheirMemory(t *testing.T) {
	onRig(t, func(r rig) {
		stuck := r.open()
		for range 3 {
			stuck.call(backend, "a").leaveUnread(4 * mebibyte)
		}
		want(r, "something smaller fits", r.open().call(backend, "b").keep(mebibyte), true)
		own := stuck.call(backend, "a").start(Cost{Kept: 4 * mebibyte})
		pass(maxWait + time.Second)
		want(r, "it is closed for its own calls", stuck.closed.Load(), false)
		want(r, "which are refused", errors.Is(<-own.err, ErrOverloaded), true)

		other := r.open().call(backend, "b").start(Cost{Kept: 4 * mebibyte})
		pass(2 * sweepInterval)
		want(r, "it is closed for another's", stuck.closed.Load(), true)
		want(r, "which gets the memory", other.began.Load(), true)
	})
}

func TestAConnectionThatTakesOtherRepliesGetsLonger(t *testing.T) {
	onRig(t, func(r rig) {
		proxy := r.open()
		proxy.call(backend, "a").leaveUnread(15 * mebibyte)
		r.open().call(backend, "b").start(Cost{Kept: 4 * mebibyte})
		watch, began := proxy.call(backendSees, "c"), time.Now()
		for !proxy.closed.Load() {
			watch.Queued(10)
			watch.Written(10)
			pass(patience / 2)
		}
		want(r, "it lasted", time.Since(began).Truncate(time.Second), StallTimeout)
	})
}

func TestSmallUnreadRepliesCountAsCalls(t *testing.T) {
	onRig(t, func(r rig) {
		stuck, other := r.open(), r.open()
		for i := range 100 {
			stuck.call(backend, fmt.Sprint(i)).leaveUnread(10)
		}
		pass(2 * patience)
		want(r, "one more is refused", other.tryCall(backend, "game"), nil)
		other.call(Header{Method: Method{Public: true, Health: true}}, "")
		pass(2 * sweepInterval)
		other.call(backend, "game")
	})
}

func TestUnreadErrorsDoNot(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		for i := range 2 * maxPending {
			call := conn.call(player, fmt.Sprint("unknown ", i))
			call.Failed()
			call.Queued(10)
		}
		want(r, "those that still wait", r.pending[publicCalls].Len(), maxPending)
	})
}

func TestCallsThatWantMoreOfWhatTheyHoldAllFinish(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		var calls []*testCall
		for i := range 14 {
			calls = append(calls, conn.call(backend, fmt.Sprint(i)))
			want(r, "a call keeps a little", calls[i].keep(mebibyte), true)
		}
		var growing sync.WaitGroup
		for _, call := range calls {
			growing.Go(func() {
				defer call.End()
				for _, kept := range []int{4 * mebibyte, 8 * mebibyte} {
					_ = Do(call.ctx, Cost{Kept: kept}, func() error {
						want(r, "over the share by more than one call", r.Stats().Bytes > (16+8)*mebibyte, false)
						time.Sleep(time.Millisecond)
						return nil
					})
				}
			})
		}
		growing.Wait()
		want(r, "what is left", r.Stats(), Stats{Conns: 1})
		want(r, "flows", len(r.flows), 0)
	})
}

func TestAStreamThatKeepsMemoryGetsPastThoseThatWaitForIt(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		loaded := conn.call(backendSees, "game")
		want(r, "a watcher keeps its board", loaded.keep(12*mebibyte), true)
		for range maxQueuedStreams {
			waiting := conn.call(backendSees, "game")
			go func() { _ = Do(waiting.ctx, Cost{Kept: 12 * mebibyte}, func() error { return nil }) }()
		}
		synctest.Wait()
		want(r, "it gets a slot for its snapshot", loaded.keep(4*mebibyte), true)
	}, func(c *Config) { c.MaxStreams = 2 * maxQueuedStreams })
}

func TestPendingCallsGiveWayAndTimeOut(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		trusted, first := conn.begin(backend), conn.begin(player)
		for range maxPending - 1 {
			conn.begin(player)
		}
		synctest.Wait()
		want(r, "the oldest without a token", context.Cause(first.ctx), errDisplaced)
		conn.call(player, "game")

		first.Queued(10) // its refusal is not read
		pass(RequestTimeout)
		want(r, "the one with a token", trusted.Err(), nil)
		pass(sweepInterval)
		want(r, "and later", context.Cause(trusted.ctx), ErrSlowRequest)
		want(r, "the unread refusal is given up", first.writeAborted.Load(), true)
	})
}

func TestAFloodOfHeadersDisplacesOnlyItsOwnCalls(t *testing.T) {
	onRig(t, func(r rig) {
		for _, connections := range []int{1, 40, maxPending / 2} {
			slow := r.open().begin(player)
			if connections <= 40 {
				pass(5 * time.Second)
			}
			for range connections {
				flood := r.open()
				for range 2 * maxPending / connections {
					flood.begin(player)
				}
			}
			want(r, fmt.Sprint("a move beside ", connections, " connections"), slow.Received(0, "game"), nil)
		}
	}, func(c *Config) { c.MaxConns = maxPending })
}

func TestSilentCallsGiveWayToAProxysBurst(t *testing.T) {
	onRig(t, func(r rig) {
		for range maxPending {
			r.open().begin(player)
		}
		pass(patience + sweepInterval)
		proxy := r.open()
		for _, call := range []*testCall{proxy.begin(player), proxy.begin(player), proxy.begin(player)} {
			want(r, "a call of the burst", call.Received(0, "game"), nil)
		}
	}, func(c *Config) { c.MaxConns = 2 * maxPending })
}

func TestABackendOpensThousandsOfStreamsAtOnce(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		var calls []*testCall
		for range 2 * maxPending {
			calls = append(calls, conn.begin(backendSees))
		}
		for _, call := range calls {
			must(r.t, call.Received(0, "game"))
		}
		want(r, "streams", r.Stats().Streams, len(calls))
	}, func(c *Config) { c.MaxStreams = 4 * maxPending })
}

func TestWaitingForMemoryIsNotTheCallersDelay(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		first, second := conn.begin(backend), conn.begin(backend)
		must(r.t, first.Reserve(first.ctx, 6*mebibyte))
		must(r.t, first.Received(6*mebibyte, ""))
		time.AfterFunc(RequestTimeout*3/2, first.End)
		must(r.t, second.Reserve(second.ctx, 4*mebibyte))
		pass(RequestTimeout - time.Second)
		must(r.t, second.Received(0, ""))
	})
}

func TestANewConnectionTakesThePlaceOfTheLeastUsed(t *testing.T) {
	onRig(t, func(r rig) {
		conns := []*testConn{r.open(), r.open(), r.open(), r.open()}
		conns[0].call(backendSees, "game")
		conns[1].call(spectator, "game")
		conns[2].call(player, "game").End()
		for _, next := range []int{3, 2, 1} {
			r.open().call(backendSees, "game")
			synctest.Wait()
			want(r, fmt.Sprint("closed ", next), conns[next].closed.Load(), true)
			want(r, "closed in all", r.Stats().ClosedConns, 4-next)
		}
		_, err := r.Open(nil)
		want(r, "one more is refused", errors.Is(err, ErrOverloaded), true)
	}, func(c *Config) { c.MaxConns = 4 })
}

func TestFewConnectionsMayBeInLargeHeaders(t *testing.T) {
	onRig(t, func(r rig) {
		uploading, ordinary := r.open(), r.open()
		uploading.call(player, "game")
		uploading.InLargeHeaders()
		for range 500 {
			r.open().InLargeHeaders()
		}
		synctest.Wait()
		want(r, "open", r.Stats().Conns, 2+maxInLargeHeaders)
		want(r, "the others are closed", uploading.closed.Load() || ordinary.closed.Load(), false)
	})
}

func TestAReadableTokenFileIsTheTruth(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		save := func(text string) {
			must(r.t, os.WriteFile(r.tokenFile, []byte(text), 0o600))
			pass(2 * reloadInterval)
		}
		stream := conn.call(backendSees, "game")
		save("other\nsecret\ntwo words")
		must(r.t, os.Remove(r.tokenFile))
		pass(2*reloadInterval - rewriteTime/2)
		must(r.t, os.WriteFile(r.tokenFile, nil, 0o600)) // as an editor begins to save it
		pass(rewriteTime)
		save("secret")
		want(r, "the stream, with its token in a changed, a missing and a half-written file", stream.Err(), nil)

		save("#secret")
		want(r, "the stream, with no token in the file", context.Cause(stream.ctx), ErrBadToken)
		want(r, "a new call", conn.begin(backend).Err(), ErrBadToken)
		save("secret")
		conn.call(backend, "game")
	})
}
