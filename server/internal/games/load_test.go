package games

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// createLong makes a game whose log has the given number of pages.
func (h host) createLong(pages int) ID {
	id := h.create(square(200, engine.Rules{}))
	for range 3*pages - 1 {
		h.play(id, toggles(store.PageBytes/8)) // three to a page
	}
	return id
}

func TestALoadGoesOnFromWhereItsLastCallerGaveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const pages = 5
		s := newTestStore(t)
		writer := newHost(t, s, roomyCache)
		long, small := writer.createLong(pages), writer.create(square(9, engine.Rules{}))
		s.beforeRead = func(key store.Key, _ int) {
			if key == long.key() {
				time.Sleep(time.Second)
			}
		}

		h := newHost(t, s, roomyCache)
		for range pages - 1 {
			hasty, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
			wantError(t, errOf(h.Get(hasty, long)), context.DeadlineExceeded)
			cancel()
		}
		began := time.Now()
		h.get(small)
		want(t, "the wait for another game", time.Since(began), 0)
		want(t, "the long game", h.get(long), writer.get(long))
		want(t, "the wait for its last page, which is read twice", time.Since(began), 2*time.Second)
	})
}

func TestCallersShareALoad(t *testing.T) {
	const pages = 3
	s := newTestStore(t)
	id := newHost(t, s, roomyCache).createLong(pages)
	h := newHost(t, s, roomyCache)
	var callers sync.WaitGroup
	for range 10 {
		callers.Go(func() { wantError(t, errOf(h.Get(t.Context(), id)), nil) })
	}
	callers.Wait()
	want(t, "reads: one to tell that it is long, and its pages", s.reads.Load(), 1+pages)
}

func TestLoadsTogetherExceedTheCacheByOneGameAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const games = 4
		s := newTestStore(t)
		writer := newHost(t, s, roomyCache)
		var ids []ID
		for range games {
			ids = append(ids, writer.createLong(5))
		}
		all := writer.Cached().Bytes
		oneGame := all / games

		h := newHost(t, s, oneGame)
		var (
			mu      sync.Mutex
			peak    int
			callers sync.WaitGroup
		)
		s.beforeRead = func(store.Key, int) {
			time.Sleep(time.Second) // so that the loads keep in step
			mu.Lock()
			defer mu.Unlock()
			bytes := h.Cached().Bytes
			peak = max(peak, bytes)
		}
		for _, id := range ids {
			callers.Go(func() { wantError(t, errOf(h.Get(t.Context(), id)), nil) })
		}
		callers.Wait()
		if peak < oneGame || peak > oneGame*11/4 {
			t.Errorf("the cache held %d bytes; its size is that of one game, %d, and each load may read one page more", peak, oneGame)
		}
	})
}
