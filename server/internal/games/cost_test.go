package games

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

func TestOnlyCostlyWorkIsScheduledAndNoneOfItUsesTheStore(t *testing.T) {
	s := newTestStore(t)
	h := newHost(t, s, roomyCache)
	large := func() ID { return h.create(square(300, engine.Rules{})) }
	played, undealt, ending, small := large(), large(), large(), h.create(square(30, engine.Rules{}))
	cold := newHost(t, s, roomyCache).create(square(300, engine.Rules{}))
	first := one(engine.Reveal, 150, 150)
	first.ID = "first"
	h.play(played, first)
	h.play(ending, first)
	fair := h.create(square(30, engine.Rules{PunishNeedlessGuesses: true}))
	live := h.watch(played, 1)
	h.next(live)

	play := func(id ID, request *gamelog.Request) func(context.Context) error {
		return func(ctx context.Context) error { return errOf(h.Play(ctx, id, request)) }
	}
	next := func(cursor *Cursor) func(context.Context) error {
		return func(ctx context.Context) error { return errOf(cursor.Next(ctx, time.Hour)) }
	}
	scheduled := false
	s.beforeRead = func(store.Key, int) { want(t, "a read as costly work", scheduled, false) }
	s.afterAppend = func([]error) { want(t, "an append as costly work", scheduled, false) }
	for _, call := range []struct {
		name   string
		costly bool
		run    func(context.Context) error
	}{
		{"a small move on a large board", false, play(played, toggles(1))},
		{"its update", false, next(live)},
		{"a small deal", false, play(small, one(engine.Reveal, 0, 0))},
		{"a small snapshot", false, next(h.watch(small, 0))},
		{"a protected reveal by fair rules", false, play(fair, one(engine.Reveal, 0, 0))},
		{"a guess by them", true, play(fair, one(engine.Reveal, 29, 29))},
		{"many moves on a small board", true, play(small, toggles(1000))},
		{"a large deal", true, play(undealt, first)},
		{"a large patch", true, play(ending, one(engine.Resign, 0, 0))},
		{"include_game", true, play(played, &gamelog.Request{Moves: toggles(2).Moves, IncludeGame: true})},
		{"a retry", true, play(played, first)},
		{"a load", true, play(cold, toggles(1))},
		{"a large snapshot", true, next(h.watch(played, 0))},
		{"Get", true, func(ctx context.Context) error { return errOf(h.Get(ctx, played)) }},
		{"Create", true, func(ctx context.Context) error { return errOf(h.Create(ctx, square(300, engine.Rules{}))) }},
	} {
		costly := false
		must(t, call.run(withScheduler(t.Context(), func(work func() error) error {
			costly, scheduled = true, true
			defer func() { scheduled = false }()
			return work()
		})))
		want(t, call.name+" is costly", costly, call.costly)
	}
}

func TestAMoveThatFailsOrPanicsChangesNothing(t *testing.T) {
	errFailed := errors.New("it failed")
	for name, fail := range map[string]func() error{
		"an error": func() error { return errFailed },
		"a panic":  func() error { panic(errFailed) },
	} {
		h := newHost(t, newTestStore(t), roomyCache)
		id := h.create(square(30, engine.Rules{}))
		h.play(id, one(engine.Flag, 1, 1))
		before := h.get(id)
		request := toggles(1001)
		request.ID = "once"

		failAfterTheMoves := withScheduler(t.Context(), func(work func() error) error { return errors.Join(work(), fail()) })
		func() {
			defer func() { _ = recover() }()
			wantError(t, errOf(h.Play(failAfterTheMoves, id, request)), errFailed)
		}()
		want(t, "the game after "+name, h.get(id), before)
		want(t, "the next try's version", h.play(id, request).Update.Progress.GetVersion(), 1002)
	}
}
