package games

import (
	"context"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

func TestAGameInPlayStaysCachedBesideIdleWatchers(t *testing.T) {
	const cacheSize = 1 << 20 // about a dozen of these games
	s := newTestStore(t)
	h := newHost(t, s, cacheSize)
	inPlay := h.create(square(300, engine.Rules{}))
	var (
		idle    []ID
		cursors []*Cursor
	)
	for range 50 {
		id := h.create(square(300, engine.Rules{}))
		cursor := h.watch(id, 0)
		h.next(cursor)
		idle, cursors = append(idle, id), append(cursors, cursor)
		h.play(inPlay, toggles(2))
	}
	want(t, "reads of the store", s.reads.Load(), 0)
	if _, bytes := h.Cached(); bytes > cacheSize {
		t.Errorf("the cache holds %d bytes, and its size is %d", bytes, cacheSize)
	}

	h.play(idle[0], toggles(1))
	want(t, "the first idle game was unloaded", s.reads.Load() > 0, true)
	want(t, "its watcher's updates", len(h.next(cursors[0])), 1)
}

func liveHeap() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// Each game here has checkpoints, and a feed for a watcher that never reads.
func TestTheCacheCountsWhatGamesAndTheirFeedsHold(t *testing.T) {
	const cacheSize = 4 << 20
	h := newHost(t, discardingStore{newTestStore(t)}, cacheSize)
	before := liveHeap()
	for range 20 {
		id := h.create(square(300, engine.Rules{}))
		h.watch(id, 0)
		for range 30 {
			h.play(id, toggles(100))
		}
	}
	if held := liveHeap() - before; held < cacheSize/2 || held > cacheSize*5/4 {
		t.Errorf("a full cache of %d bytes holds %d", cacheSize, held)
	}
}

// A discardingStore takes every write and keeps none.
type discardingStore struct{ store.Store }

func (discardingStore) Append(entries []store.Entry) []error { return make([]error, len(entries)) }

func TestALoadIsSharedAndOutlivesItsFirstCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const pages = 5
		s := newTestStore(t)
		writer := newHost(t, s, roomyCache)
		long, small := writer.create(square(200, engine.Rules{})), writer.create(square(9, engine.Rules{}))
		for range 3*pages - 1 {
			writer.play(long, toggles(store.PageBytes/8)) // three to a page
		}
		s.beforeRead = func(key store.Key, _ int) {
			if key == long.key() {
				time.Sleep(time.Second)
			}
		}

		h := newHost(t, s, roomyCache)
		for range 2 {
			hasty, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
			_, err := h.Get(hasty, long)
			cancel()
			wantError(t, err, context.DeadlineExceeded)
		}
		began := time.Now()
		h.get(small)
		want(t, "the wait for another game", time.Since(began), 0)

		time.Sleep(time.Minute)
		began = time.Now()
		want(t, "the long game", h.get(long), writer.get(long))
		want(t, "the wait for it", time.Since(began), 0)
		want(t, "reads: one to tell that it is long, its pages, and the small game's", s.reads.Load(), 1+pages+1)
	})
}
