package games

import (
	"errors"
	"fmt"

	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// commit stores the record of a draft that began at s, and then publishes the next state.
// It fails with [store.ErrConflict] if another replica was first. The caller holds g.writer.
func (m *Manager) commit(g *game, s state, draft *gamelog.Draft, events *gamelog.EventBuffer) (state, error) {
	entry := store.Entry{
		Key:     g.key,
		Seq:     s.end.Length,
		Data:    store.EncodeRecord(*draft.Record()),
		Expires: draft.Position().Status().Expires,
		After:   s.end.Checksum[:],
	}
	if err := m.batcher.Append(entry); err != nil {
		g.markStale()
		return state{}, g.storeFailed(err)
	}
	s.log, s.end = new(s.log.Append(draft)), entry.End()
	g.publish(s, encodeUpdates(events.Events))
	return s, nil
}

// storeFailed forgets the game if err is one that lasts, and returns the error to report.
func (g *game) storeFailed(err error) error {
	switch {
	case errors.Is(err, ErrCorrupt), errors.Is(err, ErrNewerFormat):
		err = fmt.Errorf("game %s: %w", WatchID(g.key), err)
		g.forget(err)
	case errors.Is(err, ErrNotFound):
		g.forget(err)
	}
	return err
}
