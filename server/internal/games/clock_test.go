package games

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

var oneMinute = engine.Rules{TimeLimit: time.Minute}

func TestWhoeverLooksFirstFindsTheSameTimeOut(t *testing.T) {
	for name, look := range map[string]func(host, ID){
		"Get":   func(h host, id ID) { h.get(id) },
		"Watch": func(h host, id ID) { h.watch(id, 2) },
		"Play":  func(h host, id ID) { wantError(h.t, h.tryPlay(id, toggles(1)), engine.ErrGameOver) },
	} {
		synctest.Test(t, func(t *testing.T) {
			first, second := newReplicas(t)
			id := first.create(square(20, oneMinute))
			time.Sleep(10 * time.Minute) // the clock has not started
			reveal := &gamelog.Request{ID: "reveal", Moves: one(engine.Reveal, 9, 9).Moves}
			reply, deadline := first.play(id, reveal), time.Now().Add(time.Minute)
			time.Sleep(10 * time.Minute)

			look(second, id)
			log, err := store.ReadAll(t.Context(), first.config.Store, id.key())
			must(t, err)
			want(t, "the entries after "+name, len(log), 3)
			want(t, "the reply to a retry", first.play(id, reveal), reply)
			view := first.get(id)
			want(t, "the end", fmt.Sprint(view.Progress.State, view.Progress.GetVersion(), view.Progress.Summary.TimedOut), "STATE_LOST 2 true")
			want(t, "its duration", view.Progress.Summary.Duration.AsDuration(), time.Minute)
			want(t, "its time", view.UpdateTime.AsTime(), deadline)
			want(t, "the other replica's game", second.get(id), view)
		})
	}
}

func TestTheWaitForALargeDealIsNoPlayingTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, newTestStore(t), roomyCache)
		id := h.create(square(300, oneMinute))
		slowly := withScheduler(t.Context(), func(work func() error) error {
			time.Sleep(time.Minute)
			return work()
		})
		must(t, errOf(h.Play(slowly, id, one(engine.Reveal, 9, 9))))
		want(t, "the start of the clock", h.get(id).Progress.StartTime.AsTime(), time.Now())
	})
}

func TestAMoveIsTakenUntilTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, newTestStore(t), roomyCache)
		id := h.create(square(20, oneMinute))
		h.play(id, one(engine.Reveal, 9, 9))
		time.Sleep(time.Minute - time.Microsecond)
		h.play(id, toggles(2))
		time.Sleep(time.Microsecond)
		wantError(t, h.tryPlay(id, toggles(2)), engine.ErrGameOver)
	})
}

func TestAWatcherHearsOfTheTimeOutAtTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const limit = 1234 * time.Millisecond // between two polls
		h := newHost(t, newTestStore(t), 1)
		id := h.create(square(200, engine.Rules{TimeLimit: limit}))
		cursor := h.watch(id, 0)
		h.play(id, one(engine.Reveal, 9, 9))
		began := time.Now()
		h.read(cursor, 2)
		h.create(square(9, engine.Rules{}))
		want(t, "the watched game is loaded", cursor.game.current().log != nil, false)

		batch, err := cursor.Next(t.Context(), time.Minute)
		must(t, err)
		want(t, "the batch", fmt.Sprint(batch.Version, batch.Final, time.Since(began)), fmt.Sprint(2, true, limit))
	})
}

func TestAGameOutlivesItsRetentionWhileItsClockRuns(t *testing.T) {
	const limit, retention = 10 * time.Minute, time.Minute
	for _, looked := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			writer, reader := newReplicas(t)
			request := square(20, engine.Rules{TimeLimit: limit})
			request.Header.Retention = retention
			id := writer.create(request)
			writer.play(id, one(engine.Reveal, 9, 9))
			time.Sleep(limit - time.Second)
			want(t, "the state before the deadline", reader.get(id).Progress.State, pb.State_STATE_PLAYING)
			time.Sleep(retention)
			if looked {
				want(t, "the state after it", reader.get(id).Progress.State, pb.State_STATE_LOST)
			}
			time.Sleep(time.Second)
			wantError(t, errOf(reader.Get(t.Context(), id)), ErrNotFound)
		})
	}
}

// A fullStore refuses moves, as the embedded store does on a full disk.
type fullStore struct{ store.Store }

func (s fullStore) Append(entries []store.Entry) []error {
	if entries[0].Seq > 0 {
		return slices.Repeat([]error{store.ErrUnavailable}, len(entries))
	}
	return s.Store.Append(entries)
}

func TestAGameWhoseTimeOutCannotBeStoredCanBeDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestStore(t)
		writer, full := newHost(t, s, roomyCache), newHost(t, fullStore{s}, roomyCache)
		id := writer.create(square(20, oneMinute))
		writer.play(id, one(engine.Reveal, 9, 9))
		time.Sleep(time.Minute)
		wantError(t, errOf(full.Get(t.Context(), id)), store.ErrUnavailable)
		must(t, full.Delete(t.Context(), id))
		wantError(t, errOf(full.Get(t.Context(), id)), store.ErrNotFound)
	})
}
