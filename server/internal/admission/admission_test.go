package admission

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const mebibyte = 1 << 20

// onFakeClock runs a test with a controller of 64 MiB, of which work has 48, and 4 cores.
func onFakeClock(t *testing.T, test func(*testing.T, *Controller)) {
	synctest.Test(t, func(t *testing.T) {
		c := New(Config{Memory: 64 * mebibyte, MaxCalls: 256, MaxStreams: 256, MaxConns: 256, Log: slog.New(slog.DiscardHandler)})
		c.cores = 4
		go c.Run(t.Context())
		test(t, c)
	})
}

// A caller is a connection whose calls end when it is closed, as a transport's do.
type caller struct {
	t      *testing.T
	conn   *Conn
	ctx    context.Context
	cancel context.CancelFunc
}

func connect(t *testing.T, c *Controller) *caller {
	k := &caller{t: t}
	k.ctx, k.cancel = context.WithCancel(t.Context())
	var err error
	k.conn, err = c.Open(k, 1)
	must(t, err)
	return k
}

func (k *caller) Close() error {
	k.cancel()
	k.conn.SocketClosed()
	return nil
}

func (k *caller) isClosed() bool {
	synctest.Wait()
	return k.ctx.Err() != nil
}

// A wholeRequest has arrived, and is its size.
type wholeRequest int

func (wholeRequest) Read() error { return nil }

func (wholeRequest) Interrupt(error) {}

func (r wholeRequest) Decode() (Size, error) { return Size{Bytes: int(r), Wire: int(r)}, nil }

// An unfinishedRequest goes on arriving until its connection closes.
type unfinishedRequest struct {
	wholeRequest
	ctx context.Context
}

func (r unfinishedRequest) Read() error {
	<-r.ctx.Done()
	return r.ctx.Err()
}

// tryCall begins a call whose request has the given size.
func (k *caller) tryCall(bytes int) (context.Context, *Call, error) {
	ctx, call, err := k.conn.Admit(k.ctx, Header{})
	if err != nil {
		return nil, nil, err
	}
	err = call.Receive(ctx, wholeRequest(bytes))
	return ctx, call, err
}

func (k *caller) call() (context.Context, *Call) {
	ctx, call, err := k.tryCall(0)
	must(k.t, err)
	return ctx, call
}

// work starts a call that works for a time, and then calls done with its result.
func (k *caller) work(cost Cost, duration time.Duration, done func(*Call)) {
	ctx, call := k.call()
	go func() {
		defer call.End()
		err := Do(ctx, cost, func() error {
			<-time.After(duration)
			return nil
		})
		if err == nil {
			done(call)
		}
	}()
	synctest.Wait()
}

// keep starts a call that keeps memory for good, as a simulation does.
func (k *caller) keep(bytes int) context.Context {
	ctx, _ := k.call()
	must(k.t, Do(ctx, Cost{Kept: bytes}, func() error { return nil }))
	return ctx
}

// leaveUnread starts calls whose replies take a mebibyte each, and are never written.
func (k *caller) leaveUnread(calls int) {
	for range calls {
		k.work(Cost{Kept: mebibyte}, 0, func(call *Call) { call.Queued(mebibyte) })
	}
}

// timeWork returns how long one piece of work that takes no time has to wait.
func (k *caller) timeWork(cost Cost) time.Duration {
	began, done := time.Now(), make(chan struct{})
	k.work(cost, 0, func(*Call) { close(done) })
	<-done
	return time.Since(began)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

var solve = Cost{Temporary: mebibyte}

// timeSolves returns how long some solves of a second each take together.
func (k *caller) timeSolves(count int) time.Duration {
	began := time.Now()
	var solving sync.WaitGroup
	for range count {
		solving.Add(1)
		k.work(solve, time.Second, func(*Call) { solving.Done() })
	}
	solving.Wait()
	return time.Since(began)
}

func TestCostlyWorkLeavesACoreOnlyToOtherConnections(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		bot, player := connect(t, c), connect(t, c)
		keepMoving := func(k *caller) {
			for ticks := time.Tick(100 * time.Millisecond); k.ctx.Err() == nil; {
				_, call := k.call()
				call.End()
				select {
				case <-ticks:
				case <-k.ctx.Done():
				}
			}
		}
		go keepMoving(bot)
		want(t, "12 solves beside the same caller's moves", bot.timeSolves(12), 3*time.Second)
		go keepMoving(player)
		synctest.Wait()
		want(t, "12 solves beside another's moves", bot.timeSolves(12), 4*time.Second)
		want(t, "the wait of cheap work", player.timeWork(Cost{Kept: SmallBytes}), 0)
	})
}

func TestConnectionsShareTheCPUByTime(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		c.cores = 1
		slow, quick := connect(t, c), connect(t, c)
		var slowDone, quickDone atomic.Int32
		for range 100 {
			slow.work(solve, time.Second, func(*Call) { slowDone.Add(1) })
			quick.work(solve, 100*time.Millisecond, func(*Call) { quickDone.Add(1) })
		}
		<-time.After(10*time.Second + time.Millisecond)
		want(t, "slow and quick turns in 10 s", [...]int32{slowDone.Load(), quickDone.Load()}, [...]int32{5, 50})
		if wait := connect(t, c).timeWork(solve); wait > 1100*time.Millisecond {
			t.Errorf("a newcomer waited %v, which is more than one turn of each", wait)
		}
		_, _ = slow.Close(), quick.Close()
		<-time.After(time.Second)
		want(t, "what is left", c.Stats(), Stats{Conns: 1})
	})
}

func TestOneConnectionLeavesRoomForOthers(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		deaf := connect(t, c)
		deaf.leaveUnread(100)
		want(t, "mebibytes held", c.Stats().Bytes/mebibyte, 16)
		want(t, "another's wait", connect(t, c).timeWork(Cost{Kept: 15 * mebibyte}), 0)

		<-time.After(longPatience - time.Second)
		want(t, "closed early", deaf.isClosed(), false)
		<-time.After(2 * time.Second)
		want(t, "closed", deaf.isClosed(), true)
		want(t, "what is left", c.Stats(), Stats{Conns: 1, ClosedConns: 1})
	})
}

func TestUnreadRepliesGoOnlyWhenTheirRoomIsWanted(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		reader, large, small := connect(t, c), connect(t, c), connect(t, c)
		_, slowRead := reader.call()
		slowRead.Queued(10 * mebibyte)
		large.leaveUnread(5)
		small.leaveUnread(2)
		<-time.After(time.Hour)
		want(t, "closed while there is room", c.Stats().ClosedConns, 0)

		slowRead.Progressed()
		if wait := connect(t, c).timeWork(Cost{Kept: 20 * mebibyte}); wait > reclaimInterval {
			t.Errorf("work waited %v", wait)
		}
		want(t, "which are closed", [...]bool{reader.isClosed(), large.isClosed(), small.isClosed()}, [...]bool{false, true, false})
	})
}

func TestMemoryThatIsKeptForGoodIsTakenBack(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		simulator := connect(t, c)
		simulator.keep(30 * mebibyte)
		player := connect(t, c)
		want(t, "the wait", player.timeWork(Cost{Kept: 20 * mebibyte}), longPatience)
		want(t, "closed", simulator.isClosed(), true)
	})
}

func TestACallThatKeepsMemoryPassesThoseThatWaitForIt(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		k, nothing := connect(t, c), func() error { return nil }
		ctx, _ := k.call()
		must(t, Do(ctx, Cost{Kept: 30 * mebibyte}, nothing))
		var order []string
		k.work(Cost{Kept: 20 * mebibyte}, 0, func(*Call) { order = append(order, "waiter") })
		must(t, Do(ctx, Cost{Kept: 25 * mebibyte}, nothing))
		want(t, "mebibytes held", c.Stats().Bytes/mebibyte, 30)
		order = append(order, "keeper")
		Release(ctx)
		synctest.Wait()
		want(t, "in order", slices.Equal(order, []string{"keeper", "waiter"}), true)
	})
}

func TestAConnectionWithFewCallsGetsPastAFullHouse(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		admitted := func(k *caller) (count int) {
			for {
				_, _, err := k.tryCall(0)
				if err != nil {
					want(t, "overloaded", errors.Is(err, ErrOverloaded), true)
					return count
				}
				count++
			}
		}
		want(t, "the first connection's calls", admitted(connect(t, c)), 256)
		for range 128 {
			want(t, "a later connection's calls", admitted(connect(t, c)), 2)
		}
		want(t, "calls past twice the limit", admitted(connect(t, c)), 0)
	})
}

func TestRequestsThatOverflowCostTheLargestHolder(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		upload := func(k *caller, requests int) {
			for range requests {
				ctx, call, err := k.conn.Admit(k.ctx, Header{})
				must(t, err)
				go func() {
					defer call.End()
					_ = call.Receive(ctx, unfinishedRequest{ctx: ctx})
				}()
			}
			<-time.After(2 * bulkWindow)
			k.conn.SocketRead(requests * MaxRequestBytes)
		}
		large, small := connect(t, c), connect(t, c)
		upload(large, 10)
		want(t, "mebibytes held", c.Stats().Bytes/mebibyte, 40)
		_, _, err := large.tryCall(0)
		want(t, "its next call is refused", errors.Is(err, ErrOverloaded), true)
		upload(small, 7)
		want(t, "which are closed", [...]bool{large.isClosed(), small.isClosed()}, [...]bool{true, false})
	})
}

func TestTrafficThatIsNoRequestDoesNotAddUp(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		k := connect(t, c)
		k.conn.SocketRead(100 * mebibyte)
		want(t, "what is held", c.Stats(), Stats{Conns: 1})
	})
}

// A sentRequest arrives when it is sent one.
type sentRequest struct {
	wholeRequest
	sent chan struct{}
}

func (r sentRequest) Read() error {
	if _, open := <-r.sent; !open {
		return io.EOF
	}
	return nil
}

func TestTrafficBesideBusyStreamsDoesNotAddUp(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		k := connect(t, c)
		var streams []chan struct{}
		for range 20 {
			ctx, call := k.call()
			request := sentRequest{sent: make(chan struct{})}
			defer close(request.sent)
			streams = append(streams, request.sent)
			go func() {
				for call.Receive(ctx, request) == nil {
					Release(ctx)
				}
			}()
		}
		for step := range 1000 {
			k.conn.SocketRead(10_000)
			streams[step%len(streams)] <- struct{}{}
			synctest.Wait()
		}
		if held := c.Stats().Bytes; held > 3*mebibyte {
			t.Errorf("10 MB of other traffic left %d bytes charged", held)
		}
	})
}

func TestSmallRepliesAreNotTakenForUnreadOnes(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		simulator, player := connect(t, c), connect(t, c)
		simulator.keep(30 * mebibyte)
		for range 64 {
			_, call := player.call()
			call.Queued(1000)
			call.End()
		}
		connect(t, c).timeWork(Cost{Kept: 20 * mebibyte})
		want(t, "which are closed", [...]bool{simulator.isClosed(), player.isClosed()}, [...]bool{true, false})
	})
}

func TestNewConnectionsDoNotStarveAnOldOne(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		c.cores = 1
		old := connect(t, c)
		old.timeSolves(1)
		var callers sync.WaitGroup
		for range 4 {
			callers.Go(func() {
				for range 50 {
					ctx, call := connect(t, c).call()
					_ = Do(ctx, solve, func() error { <-time.After(time.Second); return nil })
					call.End()
				}
			})
		}
		synctest.Wait()
		if wait := old.timeWork(solve); wait > 10*time.Second {
			t.Errorf("it waited %v behind 4 callers with turns of a second", wait)
		}
		callers.Wait()
	})
}

func TestWorkThatWaitsForItsOwnConnectionIsRefused(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		simulator := connect(t, c)
		simulator.keep(30 * mebibyte)
		want(t, "the wait of work that keeps little", simulator.timeWork(solve), 0)
		ctx, _ := simulator.call()
		err := Do(ctx, Cost{Kept: mebibyte}, func() error { return nil })
		want(t, "overloaded", errors.Is(err, ErrOverloaded), true)
		want(t, "closed", simulator.isClosed(), false)
	})
}

func TestALaterTurnWithoutRoomClosesNoConnection(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		ctx := connect(t, c).keep(mebibyte)
		connect(t, c).keep(20 * mebibyte)
		connect(t, c).keep(20 * mebibyte)
		must(t, Do(ctx, Cost{Temporary: 30 * mebibyte}, func() error {
			_, _, err := connect(t, c).tryCall(mebibyte)
			return err
		}))
		want(t, "closed connections", c.Stats().ClosedConns, 0)
	})
}

func TestAStreamThatHasEndedKeepsItsPlaceUntilItIsRead(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		for _, end := range []func(*Call){
			func(call *Call) { call.Written(10_000) },
			(*Call).Dropped,
			func(call *Call) { call.conn.SocketClosed(); call.Dropped() },
		} {
			ctx, call, err := connect(t, c).conn.Admit(t.Context(), Header{Stream: true})
			must(t, err)
			must(t, call.Receive(ctx, wholeRequest(0)))
			call.Queued(10_000)
			call.End()
			want(t, "streams and bytes", [...]int{c.Stats().Streams, c.Stats().Bytes}, [...]int{1, 0})
			end(call)
			want(t, "streams", c.Stats().Streams, 0)
		}
	})
}

func TestWaitingForAReadSlotIsNotTheCallersDelay(t *testing.T) {
	onFakeClock(t, func(t *testing.T, c *Controller) {
		k := connect(t, c)
		var calls sync.WaitGroup
		for range 20 {
			calls.Go(func() {
				_, call, err := k.tryCall(MaxRequestBytes)
				want(t, "the error", err, nil)
				<-time.After(RequestTimeout)
				call.End()
			})
			synctest.Wait()
		}
		calls.Wait()
	})
}
