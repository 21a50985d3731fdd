package games

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// read returns a cursor's next messages until it has count of them.
func (h host) read(cursor *Cursor, count int) (messages []string) {
	h.t.Helper()
	for len(messages) < count {
		messages = append(messages, h.next(cursor)...)
	}
	return messages
}

func TestACursorFromAnyVersionSeesWhatALiveOneSaw(t *testing.T) {
	for _, side := range sides {
		s, random := newTestStore(t), rand.New(rand.NewPCG(2, 2))
		live := newHost(t, s, roomyCache)
		id := live.create(square(side, manyLives))
		cursor := live.watch(id, 0)
		seen := live.next(cursor) // seen[v] is the message of version v
		snapshots := map[int]string{0: seen[0]}
		for i := range 80 {
			request := randomRequest(random, side, i)
			if i == 79 {
				request = one(engine.Resign, 0, 0)
			}
			version := int(live.play(id, request).Update.Progress.GetVersion())
			seen = append(seen, live.read(cursor, version+1-len(seen))...)
			if i%8 == 7 {
				snapshots[version] = snapshotText(live.get(id))
			}
		}

		for _, h := range []host{live, newHost(t, s, roomyCache)} {
			for from, snapshot := range snapshots {
				count := min(300, len(seen)-from)
				got := h.read(h.watch(id, from), count)
				want(t, fmt.Sprint("the snapshot at ", from), got[0], snapshot)
				want(t, fmt.Sprint("the updates from ", from), got[1:count], seen[from+1:from+count])
			}
			_, err := h.Watch(t.Context(), id, new(int32(len(seen))))
			wantError(t, err, gamelog.ErrFutureVersion)
		}
	}
}

func TestWatchersShareWhatOneOfThemRendered(t *testing.T) {
	h := newHost(t, newTestStore(t), roomyCache)
	id := h.create(square(300, engine.Rules{}))
	first, second := h.watch(id, 0), h.watch(id, 0)
	h.play(id, toggles(1000))
	h.play(id, one(engine.Reveal, 9, 9))
	h.play(id, one(engine.Resign, 0, 0)) // a patch of the whole board
	for final := false; !final; {
		mine, err := first.Next(t.Context(), time.Minute)
		must(t, err)
		theirs, err := second.Next(t.Context(), time.Minute)
		must(t, err)
		if mine != theirs {
			t.Errorf("the batch up to version %d was rendered twice", mine.Version)
		}
		if len(mine.Messages) > 1 && mine.bytes > smallBytes+128 {
			t.Errorf("a batch of %d messages has %d bytes", len(mine.Messages), mine.bytes)
		}
		final = mine.Final
	}
}

func TestAQuietCursorGetsAnEmptyBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, newTestStore(t), roomyCache)
		id := h.create(square(9, engine.Rules{}))
		h.play(id, toggles(3))
		cursor := h.watch(id, 3)
		h.next(cursor)
		began := time.Now()
		batch, err := cursor.Next(t.Context(), time.Second)
		must(t, err)
		want(t, "the batch", fmt.Sprint(len(batch.Messages), batch.Version, time.Since(began)), "0 3 1s")
	})
}

func TestACursorGetsTheLastMoveBeforeTheDelete(t *testing.T) {
	h := newHost(t, newTestStore(t), roomyCache)
	id := h.create(square(9, engine.Rules{}))
	cursor := h.watch(id, 0)
	h.next(cursor)
	h.play(id, toggles(1))
	must(t, h.Delete(t.Context(), id))
	want(t, "updates", len(h.next(cursor)), 1)
	_, err := cursor.Next(t.Context(), time.Minute)
	wantError(t, err, store.ErrNotFound)
}
