package games

import (
	"context"
	"io"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/admission"
)

func TestOnlyCostlyWorkWaitsForATurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestStore(t)
		h := newHost(t, s, roomyCache)
		large := func() ID { return h.create(square(300, engine.Rules{})) }
		played, undealt, ending, small := large(), large(), large(), h.create(square(30, engine.Rules{}))
		cold := newHost(t, s, roomyCache).create(square(300, engine.Rules{}))
		first := one(engine.Reveal, 150, 150)
		first.ID = "first"
		h.play(played, first)
		h.play(ending, first)
		live := h.watch(played, 1)
		h.next(live)

		play := func(id ID, request *Request) func(context.Context) error {
			return func(ctx context.Context) error { return errOf(h.Play(ctx, id, request)) }
		}
		next := func(cursor *Cursor) func(context.Context) error {
			return func(ctx context.Context) error { return errOf(cursor.Next(ctx, time.Hour)) }
		}
		calls := []struct {
			name   string
			costly bool
			run    func(context.Context) error
		}{
			{"a small move on a large board", false, play(played, toggles(1))},
			{"its update", false, next(live)},
			{"a small deal", false, play(small, one(engine.Reveal, 0, 0))},
			{"a small snapshot", false, next(h.watch(small, 0))},
			{"a large deal", true, play(undealt, first)},
			{"a large patch", true, play(ending, one(engine.Resign, 0, 0))},
			{"include_game", true, play(played, &Request{Moves: toggles(2).Moves, IncludeGame: true})},
			{"a retry", true, play(played, first)},
			{"a load", true, play(cold, toggles(1))},
			{"a large snapshot", true, next(h.watch(played, 0))},
			{"Get", true, func(ctx context.Context) error { return errOf(h.Get(ctx, played)) }},
			{"Create", true, func(ctx context.Context) error { return errOf(h.Create(ctx, square(300, engine.Rules{}))) }},
		}

		controller := admission.New(admission.Config{Memory: 1 << 30, MaxCalls: 1000, MaxConns: 1, Log: quiet})
		conn, err := controller.Open(io.NopCloser(nil), 1)
		must(t, err)
		var unfinished atomic.Int32
		start := func(run func(context.Context) error) {
			ctx, call, err := conn.Admit(t.Context(), admission.Header{})
			must(t, err)
			unfinished.Add(1)
			go func() {
				wantError(t, run(ctx), nil)
				call.End()
				unfinished.Add(-1)
			}()
			synctest.Wait()
		}
		release := make(chan struct{})
		for range runtime.GOMAXPROCS(0) {
			start(func(ctx context.Context) error {
				return admission.Do(ctx, admission.Cost{Temporary: 1 << 20}, func() error {
					<-release
					return nil
				})
			})
		}
		for _, call := range calls {
			before := unfinished.Load()
			start(call.run)
			want(t, call.name+" waits", unfinished.Load() > before, call.costly)
		}
		close(release)
		synctest.Wait()
		want(t, "unfinished calls", unfinished.Load(), 0)
		want(t, "bytes still charged", controller.Stats().Bytes, 0)
	})
}

func errOf[Result any](_ Result, err error) error { return err }
