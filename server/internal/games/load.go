package games

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// withLatest runs use under g's lock, with g holding every move that was
// acknowledged anywhere before the call.
func (m *Manager) withLatest(ctx context.Context, g *game, use func() error) error {
	arrived := time.Now()
	if err := g.lock(ctx); err != nil {
		return err
	}
	defer g.unlock()
	if err := m.confirm(ctx, g, arrived); err != nil {
		return err
	}
	return use()
}

// confirm makes sure that g is alive and no older than the store was at since.
// Callers that queue behind one read of the store share it.
func (m *Manager) confirm(ctx context.Context, g *game, since time.Time) error {
	if g.gone == nil && (g.current == nil || m.mayBeStale(g, since)) {
		if err := m.load(ctx, g); err != nil {
			return err
		}
	}
	if g.gone == nil && expired(g.expires) {
		m.retire(g, store.ErrNotFound)
	}
	return g.gone
}

func (m *Manager) mayBeStale(g *game, since time.Time) bool {
	return m.shared != nil && !g.checked.After(since)
}

// load reads the entries that g lacks, and plays them.
func (m *Manager) load(ctx context.Context, g *game) error {
	began := time.Now()
	entries, err := m.readPast(ctx, g.key, &g.history)
	if err == nil {
		if len(entries) > 0 && g.history.header != nil {
			g.roaming = m.shared != nil
		}
		err = m.catchUp(ctx, g, entries)
	}
	switch {
	case err == nil:
		g.checked = began
		return nil
	case errors.Is(err, store.ErrConflict):
		err = fmt.Errorf("%w: it has lost moves of game %s, which starts again from what is left", store.ErrUnavailable, WatchID(g.key))
		m.config.Log.Error("the store went back in time", "error", err)
	case errors.Is(err, store.ErrCorrupt), errors.Is(err, store.ErrNewerFormat):
		err = fmt.Errorf("game %s: %w", WatchID(g.key), err)
	case !errors.Is(err, store.ErrNotFound):
		return err
	}
	m.retire(g, err)
	return err
}

// readPast returns the entries that follow h. It reads h's last record too, in case the
// store has lost it and holds another in its place.
func (m *Manager) readPast(ctx context.Context, key store.Key, h *history) ([]store.Entry, error) {
	if h.header == nil {
		return store.ReadAll(ctx, m.config.Store, key)
	}
	var entries []store.Entry
	for last := h.lastRecord(); ; last = entries[len(entries)-1].Data {
		page, err := m.config.Store.Read(ctx, key, h.length()+len(entries)-1)
		if err != nil {
			return nil, err
		}
		if len(page) == 0 || last != nil && !bytes.Equal(page[0].Data, last) {
			return nil, store.ErrConflict
		}
		entries = append(entries, page[1:]...)
		if !store.PageIsFull(page) {
			return entries, nil
		}
	}
}

func (m *Manager) catchUp(ctx context.Context, g *game, entries []store.Entry) error {
	h := g.history
	if h.header == nil {
		header, err := store.DecodeHeader(entries[0].Data)
		if err != nil {
			return err
		}
		h = history{key: g.key, header: &header, board: header.Board, bytes: len(entries[0].Data)}
		entries = entries[1:]
	}
	known := h
	for _, entry := range entries {
		record, err := store.DecodeRecord(entry.Data)
		if err != nil {
			return err
		}
		g.remember(&h, &record, entry.Data)
	}
	if g.history.header == nil {
		known = h // on a first load, nothing is news
	}

	r, news := &replay{position: g.current, next: len(known.records)}, g.newsRing()
	if r.position == nil || !r.follows(&h) {
		// Giving up halfway would waste the work, and leave g.requests ahead of the history.
		var err error
		if r, err = h.replay(context.WithoutCancel(ctx), known.version); err != nil {
			return err
		}
	}
	for r.version < h.version {
		move, change, err := r.step(&h)
		if err != nil {
			return err
		}
		if news != nil {
			news.add(m.turnMessage(r.position, move, r.record.Player, change))
		}
	}
	g.advance(r.position, h, news)
	return nil
}

// retire ends g's watchers with cause, and takes it out of the cache. The next call
// for its key asks the store again.
func (m *Manager) retire(g *game, cause error) {
	g.mu.Lock()
	g.gone = cause
	g.feed.wakeAll()
	g.mu.Unlock()
	m.cache.remove(g)
}
