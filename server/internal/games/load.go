package games

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// load brings s up to the end of the stored log. Each page is published as it is read,
// so the cache counts it, and the next caller goes on from where one gave up. The caller
// holds g.writer.
//
// Loads evict other games as they grow. Once only pinned games are left, one load at a
// time may go on, so loads exceed the cache by at most one game.
func (m *Manager) load(ctx context.Context, g *game, s state) (state, error) {
	l := loader{Manager: m, game: g, state: s, resumed: s.log != nil}
	overflowing := false
	for {
		if err := l.loadPage(ctx); err != nil {
			return state{}, err
		}
		if l.done {
			return l.state, nil
		}
		if !m.cache.evict(g) && !overflowing {
			if err := m.overflow.Acquire(ctx, 1); err != nil {
				return state{}, err
			}
			defer m.overflow.Release(1)
			overflowing = true
		}
	}
}

type loader struct {
	*Manager
	game  *game
	state state

	resumed  bool // it began from a state, so any new entry is another writer's
	reserved bool // the call keeps memory for the game and a page
	done     bool
}

// loadPage takes one step towards the end of the log.
func (l *loader) loadPage(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// A page begins with the header, or with the last entry that the state has.
	readAt, known := time.Now(), l.state.end
	page, err := l.config.Store.Read(ctx, l.game.key, max(0, known.Length-1))
	if known.Length > 0 && (errors.Is(err, ErrNotFound) || err == nil && page[0].End() != known) {
		// The stored log no longer holds what the state does. Loading from the start will tell why.
		l.state, l.resumed = state{}, false
		l.game.unload()
		return nil
	}
	var header gamelog.Header
	if err == nil && known.Length == 0 {
		header, err = store.DecodeHeader(page[0].Data)
	}
	if err != nil {
		return err
	}
	cost, size := l.pageCost(page, header)
	if size > smallBytes && !l.reserved {
		// A large page is dropped and read again, so that no call holds one while it waits for memory.
		l.reserved = true
		return l.config.Scheduler.Do(ctx, cost, func() error { return nil })
	}
	return l.config.Scheduler.Do(ctx, cost, func() error { return l.apply(page, header, readAt) })
}

// pageCost returns the cost of applying a page, and the size of its new entries.
func (l *loader) pageCost(page []store.Entry, header gamelog.Header) (cost Cost, size int) {
	const (
		entryOverhead       = 96
		decodedBytesPerByte = 12 // a move of three bytes takes 32 once it is decoded and played
	)
	if l.state.log == nil {
		cost, size = loadCost(header.Spec), len(page[0].Data)
	}
	for _, entry := range page[1:] {
		size += len(entry.Data) + entryOverhead
		cost.Temporary = max(cost.Temporary, decodedBytesPerByte*len(entry.Data))
	}
	cost.Kept += size
	return cost, size
}

// apply adds a page to the state, and publishes that. It needs the header only for the first.
func (l *loader) apply(page []store.Entry, header gamelog.Header, readAt time.Time) (err error) {
	g, s := l.game, l.state
	events := g.newEventBuffer(s)
	g.withdrawPosition()
	var log gamelog.Log
	if s.log != nil {
		log = *s.log
	} else if log, s.position, err = gamelog.New(WatchID(g.key), header); err != nil {
		return corrupt(err)
	}
	for _, entry := range page[1:] {
		record, err := store.DecodeRecord(entry.Data)
		if err != nil {
			return err
		}
		draft, err := s.position.Replay(record, events)
		if err != nil {
			return corrupt(err)
		}
		log = log.Append(&draft)
	}

	l.done = !store.PageIsFull(page)
	s.log, s.end, s.readAt = &log, page[len(page)-1].End(), time.Time{}
	s.contended = s.contended || (l.resumed && len(page) > 1)
	if l.done {
		s.readAt = readAt
	}
	err = l.checkHistory(page, log.Header().Nonce)
	g.publish(s, encodeUpdates(events.Events))
	l.state = s
	return err
}

// corrupt blames the store for an error, which must not pass for one of the caller's input.
func corrupt(err error) error { return fmt.Errorf("%w: %s", ErrCorrupt, err.Error()) }

// checkHistory forgets what was known of the game, and ends its watchers, if the stored log
// does not hold that. It fails if moves were lost, which its caller may have been shown.
func (l *loader) checkHistory(page []store.Entry, nonce uint64) error {
	g := l.game
	known := g.latestKnown()
	last := known.end.Length - 1 - page[0].Seq // where the page should hold the last known entry
	switch {
	case last < 0:
	case known.nonce != nonce:
		g.forget(ErrNotFound) // their game is gone, and its ID was reused
	case last < len(page) && page[last].End() != known.end, last >= len(page) && l.done:
		err := fmt.Errorf("%w: it has lost moves of game %s, which starts again from what is left", ErrUnavailable, WatchID(g.key))
		l.config.Log.Error("the store went back in time", "error", err)
		g.forget(err)
		return err
	}
	return nil
}
