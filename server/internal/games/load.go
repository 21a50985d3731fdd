package games

import (
	"context"
	"errors"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

const (
	// maxLongLoads bounds the half-loaded games, which the cache does not count yet.
	maxLongLoads = 4
	// pageBytes is about what a full page of the store takes in memory.
	pageBytes = 2*store.PageBytes + 128*store.PageEntries
)

// A load brings a large or long game into memory, one page in each turn. All who need the
// game wait for the same load, and it goes on if they give up.
type load struct {
	done chan struct{}
	err  error // set when done is closed
}

// wait returns nil when the caller should look at the game again.
func (l *load) wait(ctx context.Context) error {
	select {
	case <-l.done:
		return l.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// startLoad takes over g's state, if it has one, and reads on from there. The load uses
// the turns of the call in caller for as long as that lasts. The caller holds g's lock.
func (m *Manager) startLoad(caller context.Context, g *game, spec engine.Spec, long bool) {
	l := &load{done: make(chan struct{})}
	d := &draft{state: g.state}
	g.unload()
	g.loading = l
	m.cache.pin(g.key)
	m.running.Go(func() {
		defer close(l.done)
		defer m.cache.unpin(g)
		if long {
			m.longLoads <- struct{}{}
			defer func() { <-m.longLoads }()
		}
		readAt, err := m.readPages(caller, g.key, d, arrivalCost(spec, pageBytes))

		g.locked <- struct{}{}
		defer g.unlock()
		g.loading = nil
		switch {
		case err == nil:
			l.err = m.install(g, d, readAt)
		case errors.Is(err, store.ErrNotFound), errors.Is(err, store.ErrConflict):
			// The game was removed meanwhile. Its key may have returned since, so each
			// waiter must ask the store.
		default:
			l.err = g.storeFailed(err)
		}
	})
}

// readPages advances d to the end of its log, and returns when the last read began.
func (m *Manager) readPages(caller context.Context, key store.Key, d *draft, cost admission.Cost) (readAt time.Time, err error) {
	more := true
	addPage := func() error {
		page, err := m.readPage(m.background, key, &d.history)
		if err != nil {
			return err
		}
		more, readAt = page.full, page.readAt
		return d.addStored(page.entries)
	}
	for more {
		if err := m.background.Err(); err != nil {
			return time.Time{}, err
		}
		if err := m.inTurn(caller, cost, addPage); err != nil {
			return time.Time{}, err
		}
	}
	return readAt, nil
}

// inTurn runs work in a turn of the call in caller. If there is no call, or it ends
// before its turn comes, work runs in the one turn that all background work shares.
func (m *Manager) inTurn(caller context.Context, cost admission.Cost, work func() error) error {
	if caller != m.background && caller.Err() == nil {
		began := false
		err := admission.Do(caller, cost, func() error {
			began = true
			return work()
		})
		if began {
			return err
		}
	}
	m.backgroundTurn.Lock()
	defer m.backgroundTurn.Unlock()
	return work()
}
