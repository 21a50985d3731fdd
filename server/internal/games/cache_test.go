package games

import (
	"runtime"
	"strconv"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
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
	if bytes := h.Cached().Bytes; bytes > cacheSize {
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

func TestTheCacheCountsALongHistory(t *testing.T) {
	const requests, mostBytesEach = 100_000, 80
	h := newHost(t, discardingStore{newTestStore(t)}, roomyCache)
	id := h.create(square(300, engine.Rules{}))
	before := liveHeap()
	for i := range requests {
		h.play(id, &gamelog.Request{Moves: toggles(2).Moves[i%2:][:1], ID: strconv.Itoa(i), Player: "player " + strconv.Itoa(i%3)})
	}
	held := liveHeap() - before
	if counted := h.Cached().Bytes; held > counted*5/4 || counted > requests*mostBytesEach {
		t.Errorf("%d requests hold %d bytes, and the cache counts %d", requests, held, counted)
	}
}

func TestAGameLargerThanTheCacheIsNotLoadedForEachCall(t *testing.T) {
	s := newTestStore(t)
	h := newHost(t, s, 1)
	id := h.create(square(300, engine.Rules{}))
	h.play(id, toggles(2))
	h.get(id)
	want(t, "reads of the store", s.reads.Load(), 0)
}
