package admission

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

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
