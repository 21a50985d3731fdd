package games

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// latestHistory returns g's history, with every move that was acknowledged anywhere
// before the call.
func (m *Manager) latestHistory(ctx context.Context, g *game) (*history, error) {
	var h history
	err := m.withLatest(ctx, g, func() error {
		h = g.state.history
		return nil
	})
	return &h, err
}

// withLatest runs use under g's lock, once g holds every move that was acknowledged
// anywhere before the call, and its time-out if that is due.
func (m *Manager) withLatest(ctx context.Context, g *game, use func() error) error {
	arrived := time.Now()
	return g.withLock(ctx, admission.Cost{}, func() error {
		err := m.untilNoConflict(ctx, g, arrived, func() error { return m.timeOutIfDue(g, now()) })
		if err != nil {
			return err
		}
		return use()
	})
}

// untilNoConflict refreshes g and calls write, and does both again for as long as
// another replica appends first. The caller holds g's lock.
func (m *Manager) untilNoConflict(ctx context.Context, g *game, since time.Time, write func() error) error {
	for {
		if err := m.refresh(ctx, g, since); err != nil {
			return err
		}
		if err := write(); !errors.Is(err, store.ErrConflict) {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

// timeOutIfDue ends the game if its deadline has come by at. The record is the same
// whoever writes it, and whenever.
func (m *Manager) timeOutIfDue(g *game, at time.Time) error {
	deadline := g.head.deadline
	if deadline.IsZero() || at.Before(deadline) {
		return nil
	}
	d := m.newDraft(g)
	if _, err := d.play(timeOut, "", deadline); err != nil {
		return err
	}
	return m.commit(g, &d, &store.Record{Time: deadline, TimeOut: true})
}

// refresh makes sure that g is loaded, has not expired, and is no older than the store
// was at since. Callers that queue behind one read of the store share it.
func (m *Manager) refresh(ctx context.Context, g *game, since time.Time) error {
	if g.loading != nil {
		return errLoading
	}
	if !g.loaded() || m.mayBeStale(g, since) {
		err := m.catchUp(ctx, g)
		if errors.Is(err, store.ErrConflict) {
			// The stored log does not continue the cached one. Loading it will tell why.
			g.unload()
			err = m.catchUp(ctx, g)
		}
		if err != nil {
			return g.storeFailed(err)
		}
	}
	if passed(g.head.expires) {
		g.forget(store.ErrNotFound)
		return store.ErrNotFound
	}
	return nil
}

func (m *Manager) mayBeStale(g *game, since time.Time) bool {
	return g.readAt.IsZero() || (m.shared != nil && !g.readAt.After(since))
}

// catchUp reads the entries that g lacks, and plays them if that is cheap. Otherwise it
// starts a load, and returns errLoading.
func (m *Manager) catchUp(ctx context.Context, g *game) error {
	d := m.newDraft(g)
	page, err := m.readPage(ctx, g.key, &d.history)
	if err != nil {
		return err
	}
	if len(page.entries) == 0 {
		g.readAt = page.readAt
		return nil
	}

	header := d.header
	if g.loaded() {
		g.writtenElsewhere = m.shared != nil
	} else {
		decoded, err := store.DecodeHeader(page.entries[0].Data)
		if err != nil {
			return err
		}
		header = &decoded
	}
	mayBuildBoard := !g.loaded() || d.board.Empty()
	if page.full || (mayBuildBoard && isLarge(header.Spec)) {
		m.startLoad(ctx, g, header.Spec, page.full)
		return errLoading
	}
	if err := d.addStored(page.entries); err != nil {
		return err
	}
	return m.install(g, &d, page.readAt)
}

// A page is some of the entries that follow a history.
type page struct {
	entries []store.Entry
	full    bool // more may follow
	readAt  time.Time
}

// readPage reads the entries that follow h. It reads h's last entry too, and fails with
// [store.ErrConflict] if the store has lost that, or holds another game by now.
func (m *Manager) readPage(ctx context.Context, key store.Key, h *history) (page, error) {
	readAt := time.Now()
	entries, err := m.config.Store.Read(ctx, key, max(0, len(h.entries)-1))
	if err != nil {
		return page{}, err
	}
	if len(entries) == 0 {
		return page{}, store.ErrConflict
	}
	full := store.PageIsFull(entries)
	if len(h.entries) > 0 {
		last := h.end().Checksum
		if !bytes.Equal(store.Checksum(entries[0].Data), last[:]) {
			return page{}, store.ErrConflict
		}
		entries = entries[1:]
	}
	return page{entries: entries, full: full, readAt: readAt}, nil
}

// install publishes a draft that holds what the store held at readAt. If that does not
// continue what g's watchers have seen, it ends them first.
func (m *Manager) install(g *game, d *draft, readAt time.Time) (err error) {
	switch {
	case g.head.end.Length == 0:
	case g.head.nonce != d.header.Nonce:
		g.forget(store.ErrNotFound) // their game is gone, and its key has returned
	case !d.continues(g.head.end):
		err = fmt.Errorf("%w: it has lost moves of game %s, which starts again from what is left", store.ErrUnavailable, WatchID(g.key))
		m.config.Log.Error("the store went back in time", "error", err)
		g.forget(err)
	}
	g.readAt = readAt
	g.publish(&d.state, d.updates)
	return err
}

// storeFailed forgets the game if err is one that lasts, and returns the error to report.
func (g *game) storeFailed(err error) error {
	switch {
	case errors.Is(err, store.ErrCorrupt), errors.Is(err, store.ErrNewerFormat):
		err = fmt.Errorf("game %s: %w", WatchID(g.key), err)
		g.forget(err)
	case errors.Is(err, store.ErrNotFound):
		g.forget(err)
	}
	return err
}
