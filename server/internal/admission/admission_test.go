package admission

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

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
